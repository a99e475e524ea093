/**
 * The part of Deno's API that the library's `lib/core/io` uses, made from Node's. The npm build imports
 * it into those files under the name `Deno`, so the program that uses the library sees no global.
 * It uses the global `process`, because importing `node:process` opens the standard streams.
 *
 * @module
 */

export * from "./command.ts";
export * from "./files.ts";
export * from "./process.ts";
export * from "./serve.ts";
export * from "./sockets.ts";
