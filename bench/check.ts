/** `check` beside promptfoo, beside bare parsing, and at a million cases. */

import { REPORT_FORMATS } from "../lib/reporters/formats.ts";
import { formatCount, plural } from "../lib/text/wording.ts";
import {
  caseLine,
  CONTRACT,
  distinctContract,
  failuresAmong,
  writeForBoth,
  writeLines,
} from "./inputs.ts";
import {
  agentproof,
  denoRun,
  expectOutput,
  type Job,
  measure,
  type Measurement,
  printRatio,
  type Setting,
} from "./measure.ts";

function checkJob(label: string, cases: number, ...args: string[]): Job {
  return { label, command: agentproof("check", ...args), exits: Math.sign(failuresAmong(cases)) };
}

function expectVerdicts(measurement: Measurement, cases: number): void {
  expectOutput(measurement, new RegExp(` ${cases - failuresAmong(cases)}/${cases} cases passed`));
}

export async function besidePromptfoo({ folder, promptfoo }: Setting): Promise<void> {
  for (const cases of [1, 10_000]) {
    console.log(`check, ${plural(cases, "case")}`);
    writeForBoth(folder, cases);
    const [ours, empty] = await measure(
      [
        checkJob("agentproof", cases, "suite.json"),
        { label: "an empty Deno script", command: denoRun("bench/floors/empty.ts") },
      ],
      21,
      folder,
    );
    expectVerdicts(ours, cases);
    if (cases === 1) printRatio(ours, empty, "an empty script");
    if (!promptfoo) {
      console.log("  promptfoo is absent; name it with --promptfoo");
      continue;
    }
    const flags = "--no-write --no-cache --no-table --no-progress-bar --no-share -j 4".split(" ");
    const command = [promptfoo, "eval", "-c", "promptfoo.json", ...flags];
    const [theirs] = await measure(
      [{ label: "promptfoo", command, exits: cases > 1 ? 100 : 0 }],
      3,
      folder,
    );
    expectOutput(theirs, new RegExp(` ${formatCount(cases - failuresAmong(cases))} passed`));
    printRatio(theirs, ours, "as fast as promptfoo");
  }
}

export async function besideParsing({ folder }: Setting): Promise<void> {
  const cases = 100_000;
  for (
    const [kind, contract] of [["equal", () => CONTRACT], ["different", distinctContract]] as const
  ) {
    console.log(`check, 100,000 JSON Lines cases, each with its own contract, all ${kind}`);
    writeLines(
      `${folder}/suite.jsonl`,
      cases,
      (number) => caseLine(number, contract(number)),
    );
    const [ours, bare] = await measure(
      [
        checkJob("agentproof", cases, "suite.jsonl"),
        {
          label: "reading and JSON.parse",
          command: denoRun("bench/floors/parse_lines.ts", "suite.jsonl"),
        },
      ],
      15,
      folder,
    );
    expectVerdicts(ours, cases);
    printRatio(ours, bare, "bare parsing");
  }
}

export async function aMillionCases({ folder }: Setting): Promise<void> {
  const sizes = [100_000, 1_000_000];
  for (const cases of sizes) {
    writeLines(
      `${folder}/${cases}.jsonl`,
      cases,
      (number) => caseLine(number, distinctContract(number)),
    );
  }
  for (const format of Object.keys(REPORT_FORMATS)) {
    console.log(`check --format ${format}`);
    const jobs = sizes.map((cases) =>
      checkJob(plural(cases, "case"), cases, `${cases}.jsonl`, "--format", format)
    );
    const [usual, large] = await measure(jobs, 1, folder);
    if (format === "text") expectVerdicts(large, sizes[1]);
    printRatio(large, usual, "the time for ten times the cases");
  }
}
