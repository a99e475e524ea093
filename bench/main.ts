/**
 * Runs the benchmarks. They make their own inputs.
 *
 * usage: deno task bench [NAME...] [--promptfoo PATH] [--gitleaks PATH] [--repository PATH]
 *   [--installed PATH]
 */

import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { proxying, replaying } from "./cassettes.ts";
import { aMillionCases, besideParsing, besidePromptfoo } from "./check.ts";
import { aLargeArray, conversationsBesideParsing } from "./conversations.ts";
import { aMillionRows } from "./datasets.ts";
import { atTenTimesTheSize } from "./growth.ts";
import { decisions } from "./guard.ts";
import type { Setting } from "./measure.ts";
import { mutantsOfAPolicy, oneLongSession } from "./mutate.ts";
import { underAPolicy } from "./rules.ts";
import { againstAMock } from "./run.ts";
import { aGigabyteOfLogs } from "./show.ts";
import { aRealHistory, besideGitleaks, manySmallCommits } from "./scan.ts";

const BENCHMARKS: Record<string, (setting: Setting) => Promise<void>> = {
  check: besidePromptfoo,
  lines: besideParsing,
  million: aMillionCases,
  rules: underAPolicy,
  guard: decisions,
  mutate: mutantsOfAPolicy,
  session: oneLongSession,
  conversations: conversationsBesideParsing,
  array: aLargeArray,
  show: aGigabyteOfLogs,
  rows: aMillionRows,
  scan: besideGitleaks,
  history: aRealHistory,
  commits: manySmallCommits,
  run: againstAMock,
  replay: replaying,
  proxy: proxying,
  growth: atTenTimesTheSize,
};

const { values, positionals } = parseArgs({
  args: Deno.args,
  allowPositionals: true,
  options: {
    promptfoo: { type: "string" },
    gitleaks: { type: "string" },
    repository: { type: "string" },
    installed: { type: "string" },
  },
});
const unknown = positionals.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown !== undefined) {
  console.error(
    `There is no benchmark "${unknown}". Choose from: ${Object.keys(BENCHMARKS).join(", ")}.`,
  );
  Deno.exit(2);
}

const paths = Object.fromEntries(
  Object.entries(values).map(([name, path]) => [name, resolve(path!)]),
);
console.log(
  `Deno ${Deno.version.deno}, ${Deno.build.target}, ${navigator.hardwareConcurrency} cores\n`,
);
for (const name of positionals.length > 0 ? positionals : Object.keys(BENCHMARKS)) {
  const folder = Deno.makeTempDirSync({ prefix: "agentproof-bench-" });
  try {
    await BENCHMARKS[name]({ folder, ...paths });
  } finally {
    Deno.removeSync(folder, { recursive: true });
  }
  console.log();
}
