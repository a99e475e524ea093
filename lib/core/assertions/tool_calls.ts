import { isSubset } from "../../base/json/differences.ts";
import { jsonEquals } from "../../base/json/equals.ts";
import { differOnlyInType } from "../../base/json/mistyped.ts";
import { canonical, textOf } from "../../base/json/stringify.ts";
import type { Pointer } from "../../base/json/value.ts";
import { increment } from "../../base/maps.ts";
import type { Pattern } from "../../base/regex/pattern.ts";
import { described, either, object, refine } from "../../base/shape/combinators.ts";
import { boolean, pattern, word } from "../../base/shape/scalars.ts";
import type { ToolCall } from "../results/trial.ts";
import { CallIndex } from "./_call_index.ts";
import { isAmong, judgeCalls, type ToolName, toolOf, watchedTool } from "./_calls.ts";
import { explainUnpaired, type NumberedCall } from "./_closest_call.ts";
import { type ExpectedCall, expectedCalls } from "./_expected_calls.ts";
import { withinCondition } from "./_nested.ts";
import { pairInAnyOrder, pairInOrder } from "./_pairing.ts";
import { referable, someOf } from "./_references.ts";
import { type Assertion, defineAssertion, type IdentityPart, type Violation } from "./assertion.ts";
import { identity, named } from "./violation.ts";

const options = object({
  expect: described(
    "The calls that must be made, each needing a call of its own.",
    referable(expectedCalls),
  ),
  order: described("Whether they must come in the listed order.", word("any", "listed")),
  args: described("Whether a call may have more arguments than listed.", word("subset", "exact")),
  extra: described("Which further calls may be made.", word("other_tools", "allow", "forbid")),
  only: described(
    "The tools to consider; calls of any other are left out.",
    someOf(watchedTool),
  ),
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
  readonly only?: readonly ToolName[];
  readonly ignore_failed?: boolean | Pattern;
  /** Where the list of expected calls is written. */
  readonly listAt: Pointer;
  /** It asks whether the calls were made, and one that was made twice was. */
  readonly isCondition: boolean;
}

export const toolCalls: Assertion = defineAssertion<Config>({
  key: "tool_calls",
  description: "The expected calls were made, and by default no other call of the same tools.",
  config: refine(
    either(
      refine(referable(expectedCalls), (expect) => ({ expect, listAt: [] })),
      refine(options, (options) => ({ ...options, listAt: ["expect"] })),
    ),
    (config, reading) => ({ ...config, isCondition: withinCondition.has(reading) }),
  ),
  whole: true,
  reads: ["@calls"],
  compile(config, reading) {
    if (config.expect.length === 0 && config.extra === undefined) {
      const help = 'to require that nothing is called, write {"expect": [], "extra": "forbid"}';
      reading.reject('an empty list of calls needs "extra" spelled out', help);
    }
    if (config.isCondition) config = { extra: "allow", ...config };
    const { only } = config;
    const expect = config.expect.flatMap((call, index) => {
      const { name, fromData } = call;
      if (!only || isAmong(only, name.text) || only.some(({ text }) => name.test(text))) {
        return { ...call, index };
      }
      const message = `${name.text} is expected, but "only" leaves it out`;
      if (!fromData) {
        reading.reject(message, 'add it to "only", or remove it here', [...config.listAt, index]);
      }
      return [];
    });
    const judged = judgeCalls((calls) => judge(config, expect, considered(config, calls)));
    return Object.assign(judged, { holdsOfMoreCalls: config.extra === "allow" });
  },
});

function considered({ only, ignore_failed }: Config, calls: readonly ToolCall[]): NumberedCall[] {
  const hasFailed = ({ failed, result }: ToolCall) =>
    failed || (typeof ignore_failed === "object" && result !== undefined &&
      ignore_failed.test(textOf(result)));
  return calls.map((call, index) => ({ ...call, index }))
    .filter((call) => (!only || isAmong(only, call.name)) && !(ignore_failed && hasFailed(call)));
}

// Shared among the unpaired calls, so that a thousand failures do not take a thousand squared.
const MOST_COMPARISONS = 50_000;

/** `index` is where each expected call is in the whole list. */
function judge(
  config: Config,
  expect: readonly (ExpectedCall & { readonly index: number })[],
  calls: readonly NumberedCall[],
): Violation[] {
  const { order = "any", args: mode = "subset", extra = "other_tools" } = config;
  const agrees = mode === "exact" ? jsonEquals : isSubset;
  const fits = (expected: number, call: number) => {
    const [wanted, { name, args, failed }] = [expect[expected], calls[call]];
    return wanted.name.test(name) && !failed &&
      (wanted.args === undefined || (args !== undefined && agrees(wanted.args, args)));
  };

  const known = new CallIndex(calls);
  const pairing = pairInAnyOrder(expect.length, calls.length, fits, (at) => known.like(expect[at]));
  const paired = new Set(pairing);
  const spare = new Set(calls.filter((_, index) => !paired.has(index)));
  const mostCompared = Math.ceil(MOST_COMPARISONS / pairing.filter((call) => call === -1).length);
  let identities: IdentityPart[][] | undefined;
  const identityOf = (expected: number) => (identities ??= identify(expect))[expected];
  const violations = pairing.flatMap((call, index): Violation[] => {
    if (call !== -1) return [];
    const rivals: NumberedCall[] = [];
    for (const at of known.of(expect[index].name)) {
      if (spare.has(calls[at]) && rivals.push(calls[at]) === mostCompared) break;
    }
    const violation = explainUnpaired(expect[index], rivals, known, spare, mode);
    const at = [...config.listAt, expect[index].index, ...violation.at ?? []];
    const wanted = expect[index].args;
    const undecidable = violation.undecidable || (wanted !== undefined &&
      rivals.some(({ args = null, failed }) => !failed && differOnlyInType(wanted, args, mode)));
    return [{ ...violation, at, undecidable, identities: [identityOf(index)] }];
  });

  if (violations.length === 0 && order === "listed") {
    const early = pairInOrder(expect.length, calls.length, fits).indexOf(-1);
    if (early !== -1) {
      violations.push({
        code: "out_of_order",
        message: `${expect[early].name.text} was not called after ${expect[early - 1].name.text}`,
        identities: identity(...identityOf(early), named("out of order")),
        at: [...config.listAt, expect[early].index],
        calls: { index: calls[pairing[early]].index, remark: "out of order" },
      });
    }
  }

  const names = expect.map(({ name }) => name);
  const expectedTools = new Set(
    spare.size === 0 ? [] : [...known.tools].filter((tool) => isAmong(names, tool)),
  );
  for (const call of extra === "allow" ? [] : spare) {
    const isExpected = expectedTools.has(call.name);
    if (extra === "other_tools" && !isExpected) continue;
    violations.push({
      code: "unexpected_call",
      message: `${call.name} was called ${isExpected ? "more often than" : "but not"} expected`,
      calls: { index: call.index, remark: "unexpected" },
      identities: identity(toolOf(call), named("unexpected")),
    });
  }
  return violations;
}

/** Each expected call goes by what it says, and by how often the list has said that so far. */
function identify(expect: readonly ExpectedCall[]): IdentityPart[][] {
  const repeats = new Map<string, number>();
  return expect.map(({ name, args }) => {
    const call = canonical({ name: name.text, args });
    return [named(name.text), { key: [call, increment(repeats, call)] }];
  });
}
