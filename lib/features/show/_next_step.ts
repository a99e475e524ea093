/** The commands that an overview ends with. */

import { canonical } from "../../base/json/stringify.ts";
import { commandLine } from "../../base/text/shell.ts";
import { statIfExists, STDIN } from "../../core/io/files.ts";
import { expandGlob } from "../../core/io/glob.ts";
import { extensionOf, joinPath } from "../../core/io/paths.ts";
import { globsOf } from "../draft/files.ts";
import type { WrittenMap } from "../draft/map.ts";
import type { Logs } from "./_logs.ts";
import type { Overview } from "./results.ts";

/** More names than this are no command to read. */
const MOST_NAMED = 8;

export function readCommand({ paths, map }: Logs, id: string): string {
  return commandLine("show", paths, { map: entriesOf(map), case: [id] });
}

/** A draft takes one map, and no file that cannot be read. So it may not take them all. */
export function initFor({ paths, map, maps }: Logs): Overview["init"] {
  const saved = [...maps.keys()].filter((file) => file !== STDIN && statIfExists(file)?.isFile);
  // What `run` logged has a suite already, and a pipe is gone.
  if (saved.length === 0) return undefined;
  const [files] = [...Map.groupBy(saved, (file) => canonical(maps.get(file)!)).values()]
    .sort((a, b) => b.length - a.length);
  const extensions = new Set(files.map(extensionOf));
  const deep = paths.flatMap((path) =>
    statIfExists(path)?.isDirectory
      ? [...extensions].map((each) => joinPath(path, `**/*${each}`))
      : path
  );
  const wanted = new Set(files);
  const findsThem = (operands: readonly string[]) => {
    const found = globsOf(operands).map((glob) => expandGlob(glob));
    const all = new Set(found.flat());
    return found.every(({ length }) => length > 0) && all.size === wanted.size &&
      [...all].every((file) => wanted.has(file));
  };
  const whole = [paths, deep].find(findsThem);
  const named = whole ?? files.slice(0, MOST_NAMED);
  return {
    command: commandLine("init", named, { map: entriesOf(map) }),
    files: whole ? files.length : named.length,
  };
}

function entriesOf(map: WrittenMap): string[] {
  return Object.entries(map).map(([key, path]) => `${key}=${path}`);
}
