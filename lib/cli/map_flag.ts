/** `--map`, for the commands that read recordings with no suite. */

import { type Arguments, type Flags, usageError } from "./arguments.ts";

export const MAP_FLAG: Flags = {
  map: {
    value: "KEY=PATH",
    repeatable: true,
    help: "Where a record keeps its id, actual, expected or transcript, if the guess is wrong",
  },
};

export function givenMap(args: Arguments): Record<string, string> {
  return Object.fromEntries(
    args.list("map").map((entry) => {
      const [, key, path] = /^([^=]+)=(.+)$/s.exec(entry) ?? [];
      if (!key) throw usageError("--map needs a key and a path", "write --map id=task_id");
      return [key, path];
    }),
  );
}
