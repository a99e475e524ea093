/** Works out who is asked and how, and whether every case can be put to them. */

import type { Json } from "../../base/json/value.ts";
import type { Pattern } from "../../base/regex/pattern.ts";
import { word } from "../../base/shape/scalars.ts";
import { Reading } from "../../base/shape/shape.ts";
import { plural } from "../../base/text/wording.ts";
import { PRICE_LIST } from "../../core/assertions/packages.ts";
import type { Case } from "../../core/engine/case.ts";
import { listPrice } from "../../core/engine/price_list.ts";
import { statIfExists } from "../../core/io/files.ts";
import { folderOf, joinPath } from "../../core/io/paths.ts";
import type { Mistakes } from "../../core/records/mistakes.ts";
import { chargeFor } from "../../core/results/usage.ts";
import { type Prompts, readPrompts } from "../../core/suite/prompts.ts";
import { type SuiteFile, workingFolderOf } from "../../core/suite/suite.ts";
import { hosts, HTTP_CASSETTES, ignoredPatterns } from "../../core/suite/target.ts";
import type { TargetConfig } from "../../core/suite/target.ts";
import { MAX_STEPS } from "./_model.ts";
import { sendsInput, variable, variablesIn } from "./_prompt.ts";
import type { CassetteMode, CassetteOptions, RunOptions } from "./options.ts";

export const CASSETTE_MODES = ["replay", "update", "record", "off"] as const;

export interface CassettePlan {
  readonly mode: Exclude<CassetteMode, "off">;
  readonly folder: string;
  readonly ignore: readonly Pattern[];
  readonly live: readonly string[];
  readonly drop: readonly string[];
}

export interface TargetPlan {
  /** Every case is run on each. An agent need not be told of any. */
  readonly models: readonly (string | undefined)[];
  readonly prompts: Prompts;
  readonly cassettes?: CassettePlan;
  /** The tasks go straight to a model, and no agent makes requests of its own. */
  readonly isModel: boolean;
}

/** It is `undefined` if there is no target, which is then among the `mistakes`. */
export async function planTarget(
  suite: SuiteFile,
  options: RunOptions,
  mistakes: Mistakes,
): Promise<TargetPlan | undefined> {
  const { target, recordings } = suite.header;
  const fault = (key: string, message: string, help: string) =>
    void mistakes.add("suite", message, suite.place([key]), help);
  if (options.record !== undefined && recordings?.map) {
    const message = 'the suite reads its recordings through a "map", and could not replay these';
    fault("recordings", message, 'remove "map", or do without --record');
  }
  if (!options.target && !target) {
    const help = 'add "target": {"provider": "anthropic", "model": "claude-haiku-5-5"}';
    return fault("target", 'the suite has no "target" to send its tasks to', help);
  }
  const named = [...new Set([options.model ?? target?.model ?? []].flat())];
  const models = named.length > 0 ? named : target?.model ?? [undefined];
  if (options.record !== undefined && models.length > 1) {
    const message = "--record cannot tell the answers of several models apart";
    mistakes.add("usage", message, undefined, "record one at a time, with --model");
  }
  const config = modelConfig(suite, options);
  const prompts = options.target ? { files: [] } : await readPrompts(suite, mistakes);
  const cassettes = planCassettes(suite, options, mistakes);

  await PRICE_LIST.load();
  if (options.maxCost !== undefined && cassettes?.mode !== "replay") {
    const isUnpriced = (model?: string) =>
      !chargeFor({ model, input: 1, output: 1 }, { prices: suite.prices, list: listPrice }).source;
    for (const model of config ? models.filter(isUnpriced) : []) {
      const help = `add "prices": {"${model}": {"input": USD, "output": USD}}, per million tokens`;
      fault("prices", `--max-cost needs a price for ${model}`, help);
    }
    // A function's answer is never taken for a record unasked; a program's or a server's may be.
    const returns = options.target
      ? options.returns ?? "output"
      : (target as { returns?: string }).returns;
    if (returns === "output" && !cassettes) {
      const help = 'set "returns": "record", and have it give metrics.cost_usd';
      fault("target", "--max-cost needs an agent that reports its cost", help);
    }
  }
  if (target?.provider === "command" && !statIfExists(workingFolderOf(suite))?.isDirectory) {
    mistakes.add(
      "suite",
      '"cwd" is no folder',
      suite.place(["target", "cwd"]),
      "give a path from the suite's folder",
    );
  }
  if (cassettes && !options.target && target?.provider === "command") {
    const [, option] = ISOLATED_PYTHON.exec([target.command].flat().join(" ")) ?? [];
    if (option) {
      const message = `under ${option}, Python skips the script by which its tools are replayed`;
      mistakes.add("suite", message, suite.place(["target", "command"]), `remove ${option}`);
    }
  }
  return { models, prompts, cassettes, isModel: config !== undefined };
}

const ISOLATED_PYTHON = /\bpython[\d.]*(?:\.exe)?(?: -[bBOqsu]+)* (-[bBOqsu]*[IES])/;

/** The target, if the tasks go straight to a model. */
function modelConfig(
  { header: { target } }: SuiteFile,
  options: RunOptions,
): TargetConfig<"anthropic" | "openai"> | undefined {
  const isModel = target?.provider === "anthropic" || target?.provider === "openai";
  return isModel && !options.target ? target : undefined;
}

function planCassettes(
  suite: SuiteFile,
  { cassettes: asked, target: agent }: RunOptions,
  mistakes: Mistakes,
): CassettePlan | undefined {
  const { target } = suite.header;
  const own = target?.cassettes;
  const given: CassetteOptions = typeof asked === "string" ? { mode: asked } : asked ?? {};
  const reading = new Reading();
  const mode = reading.child("cassettes", word(...CASSETTE_MODES), given.mode ?? "replay");
  const ignore = given.ignore && reading.child("ignore", ignoredPatterns, given.ignore as Json);
  const [live, drop] = (["live", "drop"] as const).map((key) =>
    (given[key] ? reading.child(key, hosts, given[key]) : own?.[key]) ?? []
  );
  for (const { message, help } of reading.mistakes) mistakes.add("usage", message, undefined, help);
  if (mode === undefined || mode === "off" || (asked ?? own) === undefined) return undefined;

  const place = suite.place(["target"]);
  const folder = given.dir ?? (own && joinPath(folderOf(suite.file), own.dir));
  if (!agent && target!.provider === "http") {
    mistakes.add("usage", HTTP_CASSETTES[0], place, HTTP_CASSETTES[1]);
  } else if (folder === undefined) {
    const help = agent
      ? 'pass cassettes: { dir: "cassettes" }'
      : 'name their folder in the target: "cassettes": "cassettes"';
    mistakes.add("usage", `the target has no cassettes to ${mode}`, place, help);
  } else return { mode, folder, ignore: ignore ?? own?.ignore ?? [], live, drop };
}

/** Notes what would stop a conversation, before any is begun. */
export function checkScripts(
  suite: SuiteFile,
  cases: readonly Case[],
  { prompts: { prompt } }: TargetPlan,
  options: RunOptions,
  mistakes: Mistakes,
): void {
  const config = modelConfig(suite, options);
  const paths = [...new Set(variablesIn(prompt ?? ""))];
  const sent = cases.filter(({ skip, input }) => skip === undefined && input !== undefined);
  if (prompt !== undefined && paths.length === 0 && sent.filter(sendsInput).length > 1) {
    const message = '"prompt" has no {{variable}}, so every case would send the same message';
    const help = 'put {{$}} where the input belongs, or make it the "system" prompt';
    mistakes.add("suite", message, suite.place(["target", "prompt"]), help);
  }
  for (const subject of sent) {
    const { id, input, script: { follow_ups = [], tool_results, http_results } = {} } = subject;
    const fault = (key: string, message: string, help: string) =>
      mistakes.add("suite", `${message} in case ${id}`, subject.place([key]), help);
    for (const path of sendsInput(subject) ? paths : []) {
      if (variable(path, input!) !== undefined) continue;
      const help = typeof input === "object"
        ? "add it to the input; \\{{ stands for the two braces themselves"
        : "{{$}} stands for an input that is text";
      fault("input", `the input has no value for {{${path}}}`, help);
    }
    if (
      (tool_results ?? http_results) && !options.target && suite.header.target?.provider === "http"
    ) {
      const key = tool_results ? "tool_results" : "http_results";
      fault(key, `an http target cannot be given "${key}"`, HTTP_CASSETTES[1]);
    }
    const most = config?.max_steps ?? MAX_STEPS;
    if (config && follow_ups.length >= most) {
      const message = `${plural(follow_ups.length, "follow-up")} cannot be sent in ${
        plural(most, "request")
      }`;
      fault("follow_ups", message, 'raise the target\'s "max_steps"');
    }
  }
}
