/** An HTTP server that only this machine can reach. */

export const LOOPBACK = "127.0.0.1";

export interface Server {
  readonly port: number;
  close(): Promise<void>;
}

/** A `port` of 0 takes any free one. It rejects with the runtime's own error if it cannot listen. */
export async function serve(
  port: number,
  handle: (request: Request) => Response | Promise<Response>,
  onError: (error: unknown) => Response,
): Promise<Server> {
  let onListen!: (address: { port: number }) => void;
  const listening = new Promise<{ port: number }>((resolve) => onListen = resolve);
  const server = Deno.serve({ hostname: LOOPBACK, port, onListen, onError }, handle);
  await Promise.race([listening, server.finished]);
  return { port: (await listening).port, close: () => server.shutdown() };
}
