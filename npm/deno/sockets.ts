/** TCP connections, as the web's streams. */

import { on, once } from "node:events";
import type { AddressInfo, Socket } from "node:net";
import { builtin } from "./_builtin.ts";
import { readableFrom, writableFrom } from "./_streams.ts";

interface Address {
  readonly hostname: string;
  readonly port: number;
}

export interface TcpConn {
  readonly localAddr: Address;
  readonly readable: ReadableStream<Uint8Array>;
  readonly writable: WritableStream<Uint8Array>;
  setNoDelay(noDelay: boolean): void;
  close(): void;
}

function connectionOf(socket: Socket): TcpConn {
  return {
    localAddr: { hostname: socket.localAddress ?? "", port: socket.localPort ?? 0 },
    readable: readableFrom(socket),
    writable: writableFrom(socket),
    setNoDelay: (noDelay) => void socket.setNoDelay(noDelay),
    close: () => void socket.destroy(),
  };
}

export async function connect({ hostname, port }: Address): Promise<TcpConn> {
  const socket = builtin("net").connect(port, hostname);
  await once(socket, "connect");
  return connectionOf(socket);
}

export async function listen(
  { hostname, port }: Address,
): Promise<AsyncIterable<TcpConn> & { readonly addr: { port: number }; close(): void }> {
  const server = builtin("net").createServer().listen(port, hostname);
  const closed = new AbortController();
  const arrivals = on(server, "connection", { signal: closed.signal });
  await once(server, "listening");
  return {
    addr: server.address() as AddressInfo,
    close() {
      server.close();
      closed.abort();
    },
    async *[Symbol.asyncIterator]() {
      try {
        for await (const [socket] of arrivals) yield connectionOf(socket);
      } catch (error) {
        if (!closed.signal.aborted) throw error;
      }
    },
  };
}
