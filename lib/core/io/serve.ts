/** An HTTP server that only this machine can reach, and a client for others. */

export const LOOPBACK = "127.0.0.1";

export interface Server {
  readonly port: number;
  close(): Promise<void>;
}

/** A certificate and its key, in PEM. */
export interface Identity {
  readonly cert: string;
  readonly key: string;
}

/**
 * A `port` of 0 takes any free one. `handle` is also told the client's address and port. It rejects
 * with the runtime's own error if it cannot listen.
 */
export async function serve(
  port: number,
  handle: (request: Request, client: string) => Response | Promise<Response>,
  onError: (error: unknown) => Response,
  tls?: Identity,
): Promise<Server> {
  let onListen!: (address: { port: number }) => void;
  const listening = new Promise<{ port: number }>((resolve) => onListen = resolve);
  const server = Deno.serve(
    { hostname: LOOPBACK, port, onListen, onError, ...tls },
    (request, { remoteAddr }) => handle(request, `${remoteAddr.hostname}:${remoteAddr.port}`),
  );
  await Promise.race([listening, server.finished]);
  return { port: (await listening).port, close: () => server.shutdown() };
}

/** A `fetch` that trusts the authorities in `pem` as well as the usual ones, and what ends it. */
export function fetchTrusting(pem: string): { fetch: typeof fetch; close(): void } {
  const client = pem === "" ? undefined : Deno.createHttpClient({ caCerts: [pem] });
  return {
    fetch: (url, init) => fetch(url, Object.assign({ client }, init as RequestInit)),
    close: () => client?.close(),
  };
}
