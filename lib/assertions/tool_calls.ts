import { jsonEquals } from "../json/equals.ts";
import { isSubset } from "../json/differences.ts";
import { stringify } from "../json/stringify.ts";
import type { Pointer } from "../json/value.ts";
import type { Pattern } from "../regex/pattern.ts";
import type { ToolCall } from "../results/trial.ts";
import { described, either, listOf, object, oneOrMore, refine } from "../shape/combinators.ts";
import { anything, boolean, name, pattern, word } from "../shape/scalars.ts";
import { judgeCalls } from "./_calls.ts";
import { type ExpectedCall, explainUnpaired, type NumberedCall } from "./_closest_call.ts";
import { pairInAnyOrder, pairInOrder } from "./_pairing.ts";
import { type Assertion, defineAssertion, type Violation } from "./assertion.ts";

const expectedCalls = listOf<ExpectedCall>(
  either(object({ name, args: anything }, ["name"]), refine(name, (name) => ({ name }))),
);

const options = object({
  expect: described("The calls that must be made, each needing a call of its own.", expectedCalls),
  order: described("Whether they must come in the listed order.", word("any", "listed")),
  args: described("Whether a call may have more arguments than listed.", word("subset", "exact")),
  extra: described("Which further calls may be made.", word("other_tools", "allow", "forbid")),
  only: described("The tools to consider; calls of any other are left out.", oneOrMore(name)),
  ignore_failed: described(
    "Leave out failed calls; a pattern also leaves out calls whose result it matches.",
    either(boolean, pattern),
  ),
}, ["expect"]);

interface Config {
  readonly expect: readonly ExpectedCall[];
  readonly order?: "any" | "listed";
  readonly args?: "subset" | "exact";
  readonly extra?: "other_tools" | "allow" | "forbid";
  readonly only?: readonly string[];
  readonly ignore_failed?: boolean | Pattern;
  /** Where the list of expected calls is written. */
  readonly listAt: Pointer;
}

export const toolCalls: Assertion = defineAssertion<Config>({
  key: "tool_calls",
  description: "The expected calls were made, and by default no other call of the same tools.",
  config: either(
    refine(expectedCalls, (expect) => ({ expect, listAt: [] })),
    refine(options, (options) => ({ ...options, listAt: ["expect"] })),
  ),
  whole: true,
  compile(config, reading) {
    if (config.expect.length === 0 && config.extra === undefined) {
      const help = 'to require that nothing is called, write {"expect": [], "extra": "forbid"}';
      reading.reject('an empty list of calls needs "extra" spelled out', help);
    }
    config.expect.forEach(({ name }, index) => {
      if (!config.only || config.only.includes(name)) return;
      const message = `${name} is expected, but "only" leaves it out`;
      reading.reject(message, 'add it to "only", or remove it here', [...config.listAt, index]);
    });
    return judgeCalls((calls) => judge(config, considered(config, calls)));
  },
});

function considered({ only, ignore_failed }: Config, calls: readonly ToolCall[]): NumberedCall[] {
  const hasFailed = ({ failed, result }: ToolCall) =>
    failed || (typeof ignore_failed === "object" && result !== null &&
      ignore_failed.test(typeof result === "string" ? result : stringify(result)));
  return calls.map((call, index) => ({ ...call, index }))
    .filter((call) => (!only || only.includes(call.name)) && !(ignore_failed && hasFailed(call)));
}

// Shared among the unpaired calls, so that a thousand failures do not take a thousand squared.
const MOST_COMPARISONS = 50_000;

function judge(config: Config, calls: readonly NumberedCall[]): Violation[] {
  const { expect, order = "any", args: mode = "subset", extra = "other_tools" } = config;
  const agrees = mode === "exact" ? jsonEquals : isSubset;
  const fits = (expected: number, call: number) => {
    const [wanted, { name, args, failed }] = [expect[expected], calls[call]];
    return name === wanted.name && !failed &&
      (wanted.args === undefined || (args !== undefined && agrees(wanted.args, args)));
  };

  const pairing = pairInAnyOrder(expect.length, calls.length, fits);
  const paired = new Set(pairing);
  const spare = new Set(calls.filter((_, index) => !paired.has(index)));
  const mostCompared = Math.ceil(MOST_COMPARISONS / pairing.filter((call) => call === -1).length);
  const violations = pairing.flatMap((call, index): Violation[] => {
    if (call !== -1) return [];
    const violation = explainUnpaired(expect[index], calls, spare, mode, mostCompared);
    return [{ ...violation, at: [...config.listAt, index, ...violation.at ?? []] }];
  });

  if (violations.length === 0 && order === "listed") {
    const early = pairInOrder(expect.length, calls.length, fits).indexOf(-1);
    if (early !== -1) {
      violations.push({
        message: `${expect[early].name} was not called after ${expect[early - 1].name}`,
        at: [...config.listAt, early],
        calls: { index: calls[pairing[early]].index, remark: "out of order" },
      });
    }
  }

  const expectedTools = new Set(expect.map(({ name }) => name));
  for (const { name, index } of extra === "allow" ? [] : spare) {
    if (extra === "other_tools" && !expectedTools.has(name)) continue;
    violations.push({
      message: `${name} was called ${
        expectedTools.has(name) ? "more often than" : "but not"
      } expected`,
      calls: { index, remark: "unexpected" },
    });
  }
  return violations;
}
