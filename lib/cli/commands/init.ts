import { valueAt } from "../../base/json/path.ts";
import { inline } from "../../base/json/stringify.ts";
import { shellWord } from "../../base/text/shell.ts";
import { capitalised, formatCount, plural } from "../../base/text/wording.ts";
import { statIfExists } from "../../core/io/files.ts";
import { ownLines, printErr, printOut } from "../../core/io/terminal.ts";
import { writeAtomically } from "../../core/io/write.ts";
import type { Masked } from "../../core/secrets/masked.ts";
import { defaultFile, type Draft, draftFrom } from "../../features/draft/draft.ts";
import { layOut } from "../../features/draft/layout.ts";
import { STARTER } from "../../features/draft/starter.ts";
import { scorePhrases } from "../../features/mutate/report/phrases.ts";
import { type Arguments, usageError } from "../arguments.ts";
import type { Command, ExitCode } from "../command.ts";
import { withProgress } from "../judging.ts";
import { givenMap, MAP_FLAG } from "../map_flag.ts";
import { warn } from "../printing.ts";

const STARTER_FILE = "example.suite.json";

export const init: Command = {
  summary: "Write a starter suite, or draft one from recordings",
  operands: "[RECORDINGS...]",
  arity: [0, Infinity],
  description: `On its own, writes ${STARTER_FILE}, a small suite that passes.

    Given files, folders or globs of recordings, drafts the contract that they meet: required
    fields, a schema, labels, allowed tools, leak guards, budgets with headroom, and how the tools
    are used. A YAML draft has the evidence beside each line. It copies no id and no free text. If
    the recordings hold a credential or an errored trial, the draft is written but fails on them,
    and the exit code is 1. It ends with the draft's mutation score.

    An agent's log, a stream, a cassette or an Inspect log is read whole, with no map. With
    --as-case, it becomes a test for today's agent instead.`,
  flags: {
    output: { value: "FILE", short: "o", help: "Where to write it, as JSON or YAML; - is stdout" },
    ...MAP_FLAG,
    "as-case": { help: "Make a case for run of each conversation, with its tools' results" },
    force: { help: "Replace the file if it exists" },
  },
  examples: [
    ["Start from an example", ""],
    ["Draft a contract from real outputs", "out.jsonl --output evals/triage.suite.yaml"],
    ["Turn an incident into a test", "incident.jsonl --as-case --output evals/incident.suite.yaml"],
    ["Say where another program keeps its output", "runs.json --map actual=result.answer"],
  ],
  needs: (args) => args.text("output") === "-" ? [] : ["write"],
  run: (args) =>
    args.has("as-case")
      ? writeCases(args)
      : args.operands.length === 0
      ? writeStarter(args)
      : writeDraft(args),
};

async function writeCases(args: Arguments): Promise<ExitCode> {
  if (args.operands.length === 0) {
    throw usageError("--as-case needs a log", "write agentproof init LOG --as-case");
  }
  const file = destination(args, defaultFile(args.operands));
  const { casesFrom } = await import("../../features/draft/as_case.ts");
  const { text, cases, notes } = await casesFrom(args.operands, file, givenMap(args));
  const lost = notes.length > 0
    ? ["", "Not carried over:", ...notes.map((note) => `  ${note}`)]
    : [];
  if (args.text("output") === "-") printErr(ownLines(...lost.slice(1)));
  save(args, file, text, [
    `Wrote ${file}, with ${plural(cases, "case")}.`,
    ...lost,
    "",
    "Next:",
    '  1. Name your agent under "command", and add checks for what should have happened.',
    "  2. Put its tools behind recordedTool or agentproof mcp, so that the case can answer for them.",
    `  3. Record it:  agentproof run ${shellWord(file)} --cassettes update`,
  ]);
  return 0;
}

async function writeStarter(args: Arguments): Promise<ExitCode> {
  if (args.has("map")) {
    throw usageError("--map needs recordings", "write agentproof init RECORDINGS --map KEY=PATH");
  }
  const file = destination(args, STARTER_FILE);
  save(args, file, await layOut(STARTER, file), [
    `Wrote ${file}, with two cases that pass.`,
    "",
    "Next:",
    `  1. Check it:  agentproof check ${shellWord(file)}`,
    '  2. Change an "actual" in it and check again, to see a failure.',
    "  3. Draft a contract from outputs of your own:  agentproof init out.jsonl",
  ]);
  return 0;
}

async function writeDraft(args: Arguments): Promise<ExitCode> {
  const file = destination(args, defaultFile(args.operands));
  const map = givenMap(args);
  const draft = await withProgress((_, onProgress) =>
    draftFrom(args.operands, { file, map, onProgress })
  );
  warn(draft.diagnostics);
  if (draft.diagnostics.length > 0) printErr(ownLines(""));
  save(args, file, draft.text, describe(draft));
  // Standard output is then the draft alone.
  if (args.text("output") === "-") printErr(ownLines(...scoreLines(draft)));
  return draft.report.status === "passed" ? 0 : 1;
}

function destination(args: Arguments, usual: string): string {
  const output = args.text("output");
  if (output === "-") return usual;
  const file = output ?? usual;
  const existing = statIfExists(file);
  if (existing?.isDirectory) throw usageError(`${file} is a folder`, "give --output a file");
  if (existing?.isFile && !args.has("force")) {
    throw usageError(
      `${file} exists`,
      "name another file with --output, or replace it with --force",
    );
  }
  return file;
}

function save(args: Arguments, file: string, text: Masked, account: readonly string[]): void {
  if (args.text("output") === "-") return printOut(text);
  writeAtomically(file, text);
  printOut(ownLines(...account));
}

function describe(draft: Draft): string[] {
  const { file, suite, report: { summary } } = draft;
  const names = (...path: string[]) => Object.keys(valueAt(suite, path) ?? {}).join(", ");
  const map = valueAt(suite, ["recordings", "map"]);
  const rows = Object.entries({
    map: map && inline(map),
    parse: valueAt(suite, ["defaults", "parse"]),
    assert: names("defaults", "assert"),
    warn: names("defaults", "warn"),
    budgets: names("budgets"),
    scores: names("scores"),
  }).filter(([, text]) => text);
  const passing = `${formatCount(summary.passed)}/${plural(summary.cases, "case")}`;
  return [
    `Wrote ${file} from ${plural(summary.trials, "trial")} · ${passing} passed`,
    ...rows.map(([name, text]) => `  ${name.padEnd(7)}  ${text}`),
    "",
    "Next:",
    "  1. Read it, and add what a right answer must say. It knows only what was recorded.",
    `  2. Check it:  agentproof check ${shellWord(file)}`,
    ...!draft.mutation ? [] : [
      `  3. See what it would miss:  agentproof mutate ${shellWord(file)}`,
      "",
      ...scoreLines(draft),
    ],
  ];
}

function scoreLines({ mutation }: Draft): string[] {
  if (!mutation) return [];
  const { sample, cases } = mutation.suites[0];
  const sampled = sample
    ? [`in a sample of ${formatCount(sample.cases)} of ${plural(cases, "case")}`]
    : [];
  return [capitalised([...scorePhrases(mutation.summary), ...sampled].join(" · "))];
}
