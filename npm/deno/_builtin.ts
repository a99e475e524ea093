/**
 * Node's modules that would cost a program something to import. Most are slow to load, and on Node 24
 * importing `node:util` opens the standard error stream, which requiring it does not.
 */

import { createRequire } from "node:module";

interface Builtins {
  child_process: typeof import("node:child_process");
  http: typeof import("node:http");
  https: typeof import("node:https");
  module: typeof import("node:module");
  net: typeof import("node:net");
  util: typeof import("node:util");
  zlib: typeof import("node:zlib");
}

export function builtin<Name extends keyof Builtins>(name: Name): Builtins[Name] {
  return createRequire(import.meta.url)(`node:${name}`);
}
