import type { Command } from "./command.ts";

/** Every command, in the order of `--help`. Each is loaded only when it is used. */
export const COMMANDS: Readonly<Record<string, () => Promise<Command>>> = {
  check: async () => (await import("./commands/check.ts")).check,
  approve: async () => (await import("./commands/approve.ts")).approve,
  compare: async () => (await import("./commands/compare.ts")).compare,
  mutate: async () => (await import("./commands/mutate.ts")).mutate,
  scan: async () => (await import("./commands/scan.ts")).scan,
  sanitize: async () => (await import("./commands/sanitize.ts")).sanitize,
  show: async () => (await import("./commands/show.ts")).show,
  init: async () => (await import("./commands/init.ts")).init,
  run: async () => (await import("./commands/run.ts")).run,
  mcp: async () => (await import("./commands/mcp.ts")).mcp,
  guard: async () => (await import("./commands/guard.ts")).guard,
  review: async () => (await import("./commands/review.ts")).review,
  report: async () => (await import("./commands/report.ts")).report,
  completions: async () => (await import("./commands/completions.ts")).completions(allCommands),
};

/** Every command with its name. */
export function allCommands(): Promise<(readonly [string, Command])[]> {
  return Promise.all(
    Object.entries(COMMANDS).map(async ([name, load]) => [name, await load()] as const),
  );
}
