/** Node's streams as the web's. On Node 20, its own adapters can crash a program that cancels. */

import type { Readable, Writable } from "node:stream";

export function readableFrom(source: Readable): ReadableStream<Uint8Array> {
  const chunks = source[Symbol.asyncIterator]();
  return new ReadableStream({
    type: "bytes",
    async pull(controller) {
      const { done, value } = await chunks.next();
      // The stream takes over a chunk's memory, which a Buffer may share with others.
      if (!done) return controller.enqueue(new Uint8Array(value));
      controller.close();
      controller.byobRequest?.respond(0);
    },
    cancel: () => void source.destroy(),
  });
}

export function writableFrom(sink: Writable): WritableStream<Uint8Array> {
  // The write that failed is told of it too.
  sink.on("error", () => {});
  return new WritableStream({
    write: (bytes) =>
      new Promise((resolve, reject) => {
        sink.write(bytes, (error) => error ? reject(error) : resolve());
      }),
    close: () => void sink.end(),
    abort: () => void sink.destroy(),
  });
}
