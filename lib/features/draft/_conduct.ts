/**
 * Drafts how the agent behaves. The survey gives each guess, the engine tries it on every trial,
 * and it is written only if it always held, in enough cases.
 */

import type { Json, JsonObject } from "../../base/json/value.ts";
import { formatCount, plural } from "../../base/text/wording.ts";
import type { Case } from "../../core/engine/case.ts";
import type { Trial } from "../../core/results/trial.ts";
import type { SuiteFile } from "../../core/suite/suite.ts";
import { Candidate } from "../survey/candidate.ts";
import { lookUps, notErrorText, notFailed, notInvented, notRepeated } from "../survey/clauses.ts";
import { isToolName } from "../survey/copying.ts";
import { Structure } from "../survey/structure.ts";
import type { Survey } from "../survey/survey.ts";
import type { ToolUse } from "../survey/tool_use.ts";
import { traceableArguments } from "./_traceable.ts";
import { type Evidence, FEWEST_CASES } from "./evidence.ts";

/** An argument is often an open choice, such as an airport, so it takes more to list its values. */
const CASES_PER_LABEL = 10;

interface ConductOptions {
  readonly suite: SuiteFile;
  forEachTrial(visit: (subject: Case, trial: Trial) => void): Promise<void>;
  readonly evidence: Evidence;
}

type Tool = readonly [name: string, use: ToolUse];

/** Registers a contract to be tried, and gives the way to ask later whether it held. */
type Guess = (contract: JsonObject) => () => boolean;

/** Makes its guesses at once, and writes its checks once they have been tried. */
type Section = (survey: Survey, guess: Guess, evidence: Evidence) => () => JsonObject;

/** The checks on calls and replies that the recordings support. */
export async function conductOf(survey: Survey, options: ConductOptions): Promise<JsonObject> {
  const { suite, forEachTrial, evidence } = options;
  const guesses = new Map<JsonObject, Candidate | undefined>();
  const guess: Guess = (contract) => {
    guesses.set(contract, undefined);
    return () => guesses.get(contract)?.isRefuted === false;
  };
  const hasCalls = survey.measures.calls.length === survey.trials;
  const sections = [speech, ...hasCalls ? [schemas, order, sources, repeats, successes] : []];
  const writers = sections.map((section) => section(survey, guess, evidence));
  for (const contract of guesses.keys()) guesses.set(contract, await Candidate.of(suite, contract));
  if (guesses.size > 0) {
    await forEachTrial((subject, trial) => guesses.forEach((each) => each?.tryOn(subject, trial)));
  }
  const written = writers.map((write) => write());
  const rules = Object.assign({}, ...written.map(({ rules }) => rules));
  const { rules: _, ...checks } = Object.assign({}, ...written);
  return { ...checks, ...Object.keys(rules).length > 0 && { rules } };
}

function toolsOf({ tools }: Survey): Tool[] {
  return [...tools].filter(([name]) => isToolName(name)).sort(([a], [b]) => a < b ? -1 : 1);
}

function casesOf(tools: readonly Tool[]): number {
  return new Set(tools.flatMap(([, { cases }]) => [...cases])).size;
}

function isWellKnown([, { cases }]: Tool): boolean {
  return cases.size >= FEWEST_CASES;
}

/** `187 calls in 47 cases`. */
function extentOf(tools: readonly Tool[]): string {
  const calls = tools.reduce((sum, [, { calls }]) => sum + calls, 0);
  return `${plural(calls, "call")} in ${plural(casesOf(tools), "case")}`;
}

/** A rarely used tool is covered only where no tool at all is an exception. */
function supported(all: readonly Tool[], held: readonly Tool[]): Tool[] {
  return held.length === all.length && casesOf(held) >= FEWEST_CASES
    ? [...held]
    : held.filter(isWellKnown);
}

function namesOf(tools: readonly Tool[]): string[] {
  return tools.map(([name]) => name);
}

/** Guesses a rule of each tool on its own, and later gives the tools for which it has evidence. */
function perTool(
  tools: readonly Tool[],
  guess: Guess,
  rule: (name: string) => JsonObject,
): () => Tool[] {
  const verdicts = tools.map(([name]) => guess({ rules: { guess: rule(name) } }));
  return () => supported(tools, tools.filter((_, at) => verdicts[at]()));
}

function ruleOf(name: string, rule: JsonObject, reason: string, evidence: Evidence): JsonObject {
  evidence.onCheck(["rules", name], reason);
  return { [name]: rule };
}

const speech: Section = ({ transcripts, trials, cases }, guess, evidence) => {
  if (transcripts < trials || cases.size < FEWEST_CASES) return () => ({});
  const rule = { assert: { not_empty: "@replies" } };
  const holds = guess(rule.assert);
  const reason = `it does in all of ${plural(trials, "trial")}`;
  return () => holds() ? { rules: ruleOf("the-agent-speaks", rule, reason, evidence) } : {};
};

const schemas: Section = (survey, _, evidence) => () => {
  const tools = toolsOf(survey).filter(isWellKnown).filter(([, { args, calls }]) =>
    args.count === calls && args.fields.size > 0
  );
  const written = tools.map((tool): [string, Json] => {
    evidence.onCheck(["tool_schemas", tool[0]], `the arguments of ${extentOf([tool])}`);
    const [name, { args, calls, cases }] = tool;
    return [name, Structure.schemaOf(args, CASES_PER_LABEL * calls / cases.size)];
  });
  return tools.length > 0 ? { tool_schemas: Object.fromEntries(written) } : {} as JsonObject;
};

const order: Section = (survey, guess, evidence) => {
  const pairs = toolsOf(survey).filter(isWellKnown).flatMap((tool) =>
    [...survey.tools.keys()].sort().map((first) => ({
      tool,
      entries: lookUps(survey.tools, first, tool[0])
        .map((entry) => ({ entry, holds: guess({ tool_order: [entry] }) })),
    }))
  );
  return () => {
    const found = pairs.flatMap(({ tool, entries }) => {
      const entry = entries.find(({ holds }) => holds())?.entry;
      return entry ? [{ tool, entry }] : [];
    });
    found.forEach(({ tool }, at) =>
      evidence.onCheck(["tool_order", at], `before all of ${extentOf([tool])}`)
    );
    return found.length > 0 ? { tool_order: found.map(({ entry }) => entry) } : {} as JsonObject;
  };
};

const sources: Section = (survey, guess, evidence) => {
  const hasInput = survey.inputs === survey.trials;
  const all = toolsOf(survey).flatMap((tool) =>
    traceableArguments(tool[1]).map((argument) => ({ ...argument, tool }))
  );
  const byPath = Map.groupBy(all, ({ path, when }) => JSON.stringify([path, when]));
  const guessed = [...byPath.values()].map((alike) => {
    const [{ path, when, name }] = alike;
    const rule = (names: string | string[]) => notInvented(names, path, { hasInput, when });
    const valuesOf = (tool: Tool) => alike.find((each) => each.tool === tool)!.values;
    return { name, rule, valuesOf, held: perTool(alike.map(({ tool }) => tool), guess, rule) };
  });
  return () => {
    const rules: Record<string, Json> = {};
    for (const { name: argument, rule, valuesOf, held } of guessed) {
      const tools = held();
      if (tools.length === 0) continue;
      let name = `${argument}-is-not-invented`;
      for (let number = 2; name in rules; number++) name = `${argument}-is-not-invented-${number}`;
      const values = formatCount(tools.reduce((sum, tool) => sum + valuesOf(tool), 0));
      const reason = `all ${values} values had been seen, over ${extentOf(tools)}`;
      Object.assign(rules, ruleOf(name, rule(namesOf(tools)), reason, evidence));
    }
    return { rules };
  };
};

const repeats: Section = (survey, guess, evidence) => {
  if (survey.cases.size < FEWEST_CASES || survey.tools.size === 0) return () => ({});
  const [all, never] = [toolsOf(survey), guess({ max_repeated_calls: 1 })];
  const inText = all.some(([, { failsInText }]) => failsInText);
  const rule = (names: string | string[]) => notRepeated(names, inText);
  const held = perTool(all, guess, rule);
  return (): JsonObject => {
    const tools = held();
    if (tools.length === 0) return {};
    const reason = `no repeat among ${extentOf(tools)}`;
    if (!never()) {
      return { rules: ruleOf("no-repeated-calls", rule(namesOf(tools)), reason, evidence) };
    }
    evidence.onCheck(["max_repeated_calls"], reason);
    return { max_repeated_calls: 1 };
  };
};

const successes: Section = (survey, guess, evidence) => {
  if (survey.cases.size < FEWEST_CASES) return () => ({});
  const all = toolsOf(survey);
  const [unmarked, unworded] = [notFailed, notErrorText].map((rule) => perTool(all, guess, rule));
  return () => {
    const rule = (name: string, write: typeof notFailed, tools: Tool[], what: string) =>
      tools.length > 0 &&
      ruleOf(name, write(namesOf(tools)), `${what} among ${extentOf(tools)}`, evidence);
    return {
      rules: {
        ...rule("tools-succeed", notFailed, unmarked(), "none marked as failed"),
        ...rule("tools-give-no-error", notErrorText, unworded(), "no error text"),
      },
    };
  };
};
