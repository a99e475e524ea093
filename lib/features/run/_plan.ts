/** Decides which cases to send, and finds every mistake that can be found before paying. */

import { amount, numberFrom } from "../../base/shape/scalars.ts";
import { Reading, type Shape } from "../../base/shape/shape.ts";
import { hashText } from "../../base/text/hash.ts";
import type { Case } from "../../core/engine/case.ts";
import { withOwnAssertions } from "../../core/engine/plugins.ts";
import { Mistakes } from "../../core/records/mistakes.ts";
import { findSuites } from "../../core/suite/files.ts";
import type { Selection } from "../../core/suite/selection.ts";
import { SuiteFile } from "../../core/suite/suite.ts";
import { LONGEST_TIMEOUT_MS } from "../../core/suite/target.ts";
import { checkScripts, planTarget, type TargetPlan } from "./_target_plan.ts";
import type { RunOptions } from "./options.ts";

const TASK_ID = "task";

export interface Plan extends TargetPlan {
  readonly suite: SuiteFile;
  /** The cases of this shard that the filters select, skipped ones included. */
  readonly cases: readonly Case[];
  /** The suite's other cases. */
  readonly others: readonly Case[];
  /** The ids of both, in the suite's order. */
  readonly ids: readonly string[];
}

/** What a run is to do: the suites to send, and those that have no target and are only checked. */
export interface Plans {
  readonly plans: readonly Plan[];
  readonly checked: readonly SuiteFile[];
}

/** With `task`, that one input takes the place of the suite's cases. Throws an `InputError`. */
export async function makePlans(
  sources: readonly (string | SuiteFile)[],
  options: RunOptions,
  selection: Selection,
  task?: string,
): Promise<Plans> {
  const mistakes = new Mistakes();
  const suites = sources.filter((source) => typeof source !== "string");
  for (const file of findSuites(sources.filter((source) => typeof source === "string"), mistakes)) {
    const suite = await SuiteFile.open(file, withOwnAssertions(options.assertions), mistakes);
    if (suite) suites.push(suite);
  }
  checkNumbers(options, mistakes);
  const forOne = task !== undefined ? "--task" : options.record !== undefined && "--record";
  if (forOne && suites.length > 1) {
    mistakes.add("usage", `${forOne} is for one suite`, undefined, "name one");
  }
  const isSent = ({ header }: SuiteFile) =>
    Boolean(header.target ?? options.target ?? (forOne || undefined));
  const plans: Plan[] = [];
  for (const suite of suites.filter(isSent)) {
    // Among several suites, some may do without cassettes. To replay those would be to go live.
    const lacksThem = suites.length > 1 && !suite.header.target?.cassettes &&
      typeof options.cassettes === "string" && options.cassettes !== "replay";
    const own = lacksThem ? { ...options, cassettes: undefined } : options;
    const plan = await makePlan(suite, own, selection, mistakes, task);
    if (plan) plans.push(plan);
  }
  mistakes.throwIfAny();
  return { plans, checked: suites.filter((suite) => !isSent(suite)) };
}

async function makePlan(
  suite: SuiteFile,
  options: RunOptions,
  selection: Selection,
  mistakes: Mistakes,
  task?: string,
): Promise<Plan | undefined> {
  // A target that is merely misspelt is not missing as well.
  const target = mistakes.count === 0 ? await planTarget(suite, options, mistakes) : undefined;
  const all: Case[] = [];
  const selected = task === undefined
    ? await selectCases(suite, selection, mistakes, all)
    : [adHocCase(suite, task, mistakes)];
  if (task !== undefined) {
    // The suite's own cases still count for its budgets, and keep their records.
    await suite.forEachCase(new Mistakes(), (each) => each.id !== TASK_ID && all.push(each));
    all.push(...selected);
  }
  if (task !== undefined && target?.cassettes) {
    mistakes.add(
      "usage",
      "a --task has no cassette",
      undefined,
      "send it live with --cassettes off",
    );
  }
  if (!target) return undefined;
  checkScripts(suite, selected, target, options, mistakes);
  const [index, count] = options.shard ?? [1, 1];
  // By its id alone, so that adding or moving a case moves no other to another shard.
  const cases = selected.filter(({ id }) => hashText(id, 0) % count === index - 1);
  const taken = new Set(cases);
  const ids = all.map(({ id }) => id);
  return { ...target, suite, cases, others: all.filter((each) => !taken.has(each)), ids };
}

/** `all` is filled with every case, selected or not. */
async function selectCases(
  suite: SuiteFile,
  selection: Selection,
  mistakes: Mistakes,
  all: Case[],
): Promise<Case[]> {
  const cases: Case[] = [];
  let runnable = 0;
  await suite.forEachCase(mistakes, (subject) => {
    const { id, skip, input } = subject;
    if (skip === undefined) runnable++;
    all.push({ ...subject, recorded: [] });
    if (!selection.includes(subject)) return;
    cases.push(all.at(-1)!);
    if (skip === undefined && input === undefined) {
      const help = subject.script?.messages
        ? 'end its "messages" with one of the user\'s'
        : suite.caseFiles.length > 0
        ? 'say where the task is in the suite: "cases": {"map": {"input": "COLUMN"}}'
        : 'give it the task to send, or "skip" it';
      mistakes.add("suite", `there is no "input" in case ${id}`, subject.place([]), help);
    }
  });
  if (mistakes.count === 0 && runnable === 0) {
    const help = 'add one with an "input", or remove a "skip"';
    mistakes.add("suite", "the suite has no case to run", suite.place(["cases"]), help);
  }
  return cases;
}

function adHocCase(suite: SuiteFile, input: string, mistakes: Mistakes): Case {
  const subject = suite.reader.implied({ id: TASK_ID }, {
    value: null,
    place: () => suite.place([]),
  });
  if (suite.reader.isVacuous(subject.contract)) {
    const help = 'add "harness": true, or checks in "defaults"';
    mistakes.add("suite", "the suite has no checks for a task of its own", suite.place([]), help);
  }
  const place: Case["place"] = (pointer, inherited) =>
    inherited ? suite.place(["defaults", ...pointer]) : undefined;
  return { ...subject, input, place };
}

const whole = (min: number, max?: number) => numberFrom(min, max, true);

/** What each numeric option may be. The command line reads its flags by the same shapes. */
export const NUMBERS = {
  concurrency: whole(1, 10_000),
  repeat: whole(1, 10_000),
  retries: whole(0, 100),
  timeoutMs: numberFrom(1, LONGEST_TIMEOUT_MS),
  maxCost: amount,
} satisfies Record<string, Shape<number>>;

function checkNumbers(options: RunOptions, mistakes: Mistakes): void {
  const reading = new Reading();
  for (const [key, shape] of Object.entries(NUMBERS)) {
    const value = options[key as keyof typeof NUMBERS];
    if (value !== undefined) reading.child(key, shape, value);
  }
  if (options.shard) {
    const [index, count] = options.shard;
    if (reading.child("shard", whole(1), count)) reading.child("shard", whole(1, count), index);
  }
  for (const { message } of reading.mistakes) mistakes.add("usage", message);
}
