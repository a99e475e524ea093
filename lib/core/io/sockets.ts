/** Connections that carry bytes, for the proxy. */

import { LOOPBACK } from "./serve.ts";

export class Link {
  /** Our own end of it, as a server sees that: an address and a port. */
  readonly end: string;
  readonly #socket: Socket;
  readonly #reader: ReadableStreamDefaultReader<Uint8Array>;
  readonly #writer: WritableStreamDefaultWriter<Uint8Array>;

  constructor(socket: Socket) {
    socket.setNoDelay(true);
    this.end = `${socket.localAddr.hostname}:${socket.localAddr.port}`;
    this.#socket = socket;
    [this.#reader, this.#writer] = [socket.readable.getReader(), socket.writable.getWriter()];
  }

  static async to(hostname: string, port: number): Promise<Link> {
    return new Link(await Deno.connect({ hostname, port }));
  }

  /** It rejects once the other side has ended. */
  async read(): Promise<Uint8Array> {
    const { value } = await this.#reader.read();
    if (!value) throw new Error("the connection has ended");
    return value;
  }

  write(content: Uint8Array | string): Promise<void> {
    return this.#writer.write(
      typeof content === "string" ? new TextEncoder().encode(content) : content,
    );
  }

  /** Passes bytes both ways, and rejects when either side has ended. */
  async join(other: Link): Promise<never> {
    const copy = async (from: Link, to: Link): Promise<never> => {
      for (;;) await to.write(await from.read());
    };
    return await Promise.race([copy(this, other), copy(other, this)]);
  }

  close(): void {
    try {
      this.#socket.close();
    } catch {
      // It is closed already.
    }
  }
}

type Socket = Pick<Deno.TcpConn, "localAddr" | "readable" | "writable" | "setNoDelay" | "close">;

/** Listens on any free port of this machine's own. */
export async function listen(
  onLink: (link: Link) => void,
): Promise<{ readonly port: number; close(): Promise<void> }> {
  // Node knows its port only later.
  const listener = await Deno.listen({ hostname: LOOPBACK, port: 0 });
  const accepting = (async () => {
    for await (const socket of listener) onLink(new Link(socket));
  })();
  return { port: listener.addr.port, close: () => (listener.close(), accepting) };
}
