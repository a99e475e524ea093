/** What the commands that read a logs folder share. */

import { baseName, joinPath } from "../core/io/paths.ts";
import { DEFAULT_LOGS } from "../features/journal/journal.ts";
import type { Arguments, Flags } from "./arguments.ts";
import { reportFiles } from "./output.ts";

export const LOGS_FLAG: Flags = {
  logs: { value: "DIR", help: `The folder of run logs; ${DEFAULT_LOGS} by default` },
};

/** The stored files that the command's reports could replace, found without listing the folder. */
export function logsAtRisk(args: Arguments): string[] {
  const logs = args.text("logs") ?? DEFAULT_LOGS;
  return reportFiles(args)
    .map(({ file }) => baseName(file))
    // Names begin with the time, so a report that was saved there before may still be replaced.
    .filter((name) => /^\d.*\.json$/.test(name))
    .flatMap((name) => [name, `decisions/${name}`, `outbox/${name}`])
    .map((path) => joinPath(logs, path));
}
