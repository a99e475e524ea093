import type { Command } from "./command.ts";

/**
 * Every command, in the order of `--help`. Each is loaded only when it is used. Before it starts,
 * Deno opens every file that a plain `import()` leads to, which would cost `check` a sixth of its
 * time. It does not see through `as string`, though the bundler does.
 */
export const COMMANDS: Readonly<Record<string, () => Promise<Command>>> = {
  check: async () => (await import("./commands/check.ts")).check,
  approve: async () => (await import("./commands/approve.ts" as string)).approve,
  compare: async () => (await import("./commands/compare.ts" as string)).compare,
  mutate: async () => (await import("./commands/mutate.ts" as string)).mutate,
  scan: async () => (await import("./commands/scan.ts" as string)).scan,
  sanitize: async () => (await import("./commands/sanitize.ts" as string)).sanitize,
  show: async () => (await import("./commands/show.ts" as string)).show,
  init: async () => (await import("./commands/init.ts" as string)).init,
  run: async () => (await import("./commands/run.ts" as string)).run,
  mcp: async () => (await import("./commands/mcp.ts" as string)).mcp,
  guard: async () => (await import("./commands/guard.ts" as string)).guard,
  review: async () => (await import("./commands/review.ts" as string)).review,
  report: async () => (await import("./commands/report.ts" as string)).report,
  completions: async () =>
    (await import("./commands/completions.ts" as string)).completions(allCommands),
};

/** Every command with its name. */
export function allCommands(): Promise<(readonly [string, Command])[]> {
  return Promise.all(
    Object.entries(COMMANDS).map(async ([name, load]) => [name, await load()] as const),
  );
}
