/** `check` beside promptfoo, beside bare parsing, and at a million cases. */

import { REPORT_FORMATS } from "../lib/core/reporters/check/formats.ts";
import { formatCount, plural } from "../lib/base/text/wording.ts";
import {
  caseLine,
  CONTRACT,
  contractInTurn,
  distinctContract,
  failuresOf,
  type Load,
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

function checkJob(label: string, load: Load, ...args: string[]): Job {
  return { label, command: agentproof("check", ...args), exits: Math.sign(failuresOf(load)) };
}

function expectVerdicts(measurement: Measurement, load: Load): void {
  expectOutput(
    measurement,
    new RegExp(` ${load.cases - failuresOf(load)}/${load.cases} cases passed`),
  );
}

const PROMPTFOO_FLAGS = "--no-write --no-cache --no-table --no-progress-bar --no-share -j 4".split(
  " ",
);

export async function besidePromptfoo({ folder, promptfoo, installed }: Setting): Promise<void> {
  // The load with failures shows that the two agree on more than that everything passes.
  for (const load of [{ cases: 1 }, { cases: 10_000 }, { cases: 10_000, failsOneIn: 100 }]) {
    console.log(`check, ${plural(load.cases, "case")}, ${failuresOf(load)} failing`);
    writeForBoth(folder, load);
    const peer: Job[] = promptfoo === undefined ? [] : [{
      label: "promptfoo",
      command: [promptfoo, "eval", "-c", "promptfoo.json", ...PROMPTFOO_FLAGS],
      exits: failuresOf(load) > 0 ? 100 : 0,
    }];
    const jobs = [
      { label: "an empty Deno script", command: denoRun("bench/floors/empty.ts") },
      {
        ...checkJob("agentproof", load, "suite.json"),
        ...installed && { command: [installed, "check", "suite.json"] },
      },
      ...peer,
    ];
    const [empty, ours, theirs] = await measure(jobs, load.cases === 1 ? 15 : 5, folder);
    expectVerdicts(ours, load);
    if (load.cases === 1) printRatio(ours, empty, "an empty script");
    if (!promptfoo) {
      console.log("  promptfoo is absent; name it with --promptfoo");
      continue;
    }
    expectOutput(theirs, new RegExp(` ${formatCount(load.cases - failuresOf(load))} passed`));
    printRatio(theirs, ours, "as fast as promptfoo");
  }
}

export async function besideParsing({ folder }: Setting): Promise<void> {
  const load = { cases: 100_000 };
  const contracts = {
    "all equal": () => CONTRACT,
    "three in turn": contractInTurn,
    "all different": distinctContract,
  };
  for (const [kind, contract] of Object.entries(contracts)) {
    console.log(`check, 100,000 JSON Lines cases, each with its own contract, ${kind}`);
    writeLines(`${folder}/suite.jsonl`, load.cases, (number) => caseLine(number, contract(number)));
    const [ours, bare, streamed] = await measure(
      [
        checkJob("agentproof", load, "suite.jsonl"),
        {
          label: "JSON.parse in the tightest loop",
          command: denoRun("bench/floors/parse_lines.ts", "suite.jsonl"),
        },
        {
          label: "JSON.parse over node:readline",
          command: denoRun("bench/floors/stream_lines.ts", "suite.jsonl"),
        },
      ],
      15,
      folder,
    );
    expectVerdicts(ours, load);
    printRatio(ours, bare, "the tightest loop");
    printRatio(ours, streamed, "readline");
  }
}

export async function aMillionCases({ folder }: Setting): Promise<void> {
  const loads = [100_000, 1_000_000].map((cases) => ({ cases, failsOneIn: 100 }));
  for (const { cases, failsOneIn } of loads) {
    writeLines(
      `${folder}/${cases}.jsonl`,
      cases,
      (number) => caseLine(number, CONTRACT, failsOneIn),
    );
  }
  for (const format of Object.keys(REPORT_FORMATS)) {
    console.log(`check --format ${format}, one case in a hundred failing`);
    const jobs = loads.map((load) =>
      checkJob(plural(load.cases, "case"), load, `${load.cases}.jsonl`, "--format", format)
    );
    const [usual, large] = await measure(jobs, 1, folder);
    if (format === "text") expectVerdicts(large, loads[1]);
    printRatio(large, usual, "the time for ten times the cases");
  }
}
