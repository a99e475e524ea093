/** An HTTP server that speaks in `Request` and `Response`. */

import type { IncomingMessage, ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { builtin } from "./_builtin.ts";
import { readableFrom, writableFrom } from "./_streams.ts";

export interface ServeOptions {
  /** An IPv4 address. */
  readonly hostname: string;
  readonly port: number;
  readonly cert?: string;
  readonly key?: string;
  onListen(address: { port: number }): void;
  onError(error: unknown): Response;
}

export function serve(
  { hostname, port, cert, key, onListen, onError }: ServeOptions,
  handle: (
    request: Request,
    info: { remoteAddr: { hostname: string; port: number } },
  ) => Response | Promise<Response>,
): { readonly finished: Promise<void>; shutdown(): Promise<void> } {
  const underWay = new Set<Promise<void>>();
  const answer = (incoming: IncomingMessage, outgoing: ServerResponse) => {
    const { remoteAddress = "", remotePort = 0 } = incoming.socket;
    const remoteAddr = { hostname: remoteAddress, port: remotePort };
    const answering = Promise.resolve()
      .then(() => handle(requestOf(incoming, `http://${hostname}:${port}`), { remoteAddr }))
      .catch(onError)
      .then((response) => send(response, outgoing))
      .catch(() => void outgoing.destroy())
      .finally(() => underWay.delete(answering));
    underWay.add(answering);
  };
  const server = cert
    ? builtin("https").createServer({ cert, key }, answer)
    : builtin("http").createServer(answer);
  server.listen(port, hostname, () => {
    ({ port } = server.address() as AddressInfo);
    onListen({ port });
  });
  return {
    finished: new Promise((resolve, reject) => server.on("close", resolve).on("error", reject)),
    async shutdown() {
      const closed = new Promise((resolve) => server.close(resolve));
      await Promise.all(underWay);
      server.closeAllConnections();
      await closed;
    },
  };
}

function requestOf(incoming: IncomingMessage, origin: string): Request {
  const { method, url, headersDistinct } = incoming;
  const headers = Object.entries(headersDistinct)
    .flatMap(([name, values = []]) => values.map((value): [string, string] => [name, value]));
  const hasBody = method !== "GET" && method !== "HEAD";
  const content = hasBody && { body: readableFrom(incoming), duplex: "half" as const };
  // A request to a proxy has its whole address.
  return new Request(url!.startsWith("/") ? origin + url : url!, { method, headers, ...content });
}

/** A client that goes away cancels the body, and a body that breaks off breaks the connection. */
async function send({ status, headers, body }: Response, outgoing: ServerResponse): Promise<void> {
  if (outgoing.destroyed) return await body?.cancel();
  const gone = new AbortController();
  const closed = new Promise((resolve) => outgoing.on("close", resolve)).then(() => gone.abort());
  outgoing.writeHead(status, [...headers].flat()).flushHeaders();
  if (body === null) outgoing.end();
  else await body.pipeTo(writableFrom(outgoing), { signal: gone.signal });
  await closed;
}

/** Node's `fetch` takes its further authorities from NODE_EXTRA_CA_CERTS alone. */
export function createHttpClient(_options: { caCerts: string[] }): { close(): void } {
  return { close() {} };
}
