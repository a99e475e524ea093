/** Checks one value in memory. It touches no file, so it runs on any JavaScript runtime. */

import { toJson } from "../base/json/from_js.ts";
import { Lazy } from "../base/lazy.ts";
import { object } from "../base/shape/combinators.ts";
import { anything } from "../base/shape/scalars.ts";
import { Reading } from "../base/shape/shape.ts";
import { ACTIONS, shellTools } from "../core/assertions/acting.ts";
import type { Assertion } from "../core/assertions/assertion.ts";
import { checksShape, unloadedFor } from "../core/assertions/compile.ts";
import { EXPRESSIONS } from "../core/assertions/expr.ts";
import { PRICE_LIST, requirePackages } from "../core/assertions/packages.ts";
import { SCHEMA_COMPILER } from "../core/assertions/schema_config.ts";
import type { Case } from "../core/engine/case.ts";
import { withOwnAssertions } from "../core/engine/plugins.ts";
import { readsCost } from "../core/engine/contract.ts";
import { PREAMBLE } from "../core/engine/preamble.ts";
import { listPrice } from "../core/engine/price_list.ts";
import { toolErrors, TRANSCRIPT_READERS, TRIAL_FIELDS } from "../core/engine/recorded.ts";
import { NO_FILES, Schemas } from "../core/engine/schemas.ts";
import { Session } from "../core/engine/session.ts";
import { makeTrial } from "../core/engine/trial.ts";
import { refuseSlipsInToolErrors, waivers } from "../core/engine/waivers.ts";
import { drawDiagnostic } from "../core/reporters/diagnostic.ts";
import { FINDER_FIELDS } from "../core/results/answer.ts";
import { InputError, inputError } from "../core/results/diagnostic.ts";
import type { CaseResult } from "../core/results/report.ts";
import type { Checks, Extract } from "./checks.ts";
import { BUILT_IN } from "../core/assertions/built_in.ts";
import * as builtIn from "../core/assertions/all.ts";
import * as schemaCompiler from "../core/assertions/jsonschema/compile.ts";
import * as expressions from "../core/assertions/expressions/compile.ts";
import * as actions from "../core/assertions/actions/actions.ts";
import * as transcripts from "../core/transcripts/read.ts";

// Checking a value is synchronous, so it cannot wait for these.
for (const assertion of Object.values(builtIn)) BUILT_IN.get(assertion.key)!.provide(assertion);
SCHEMA_COMPILER.provide(schemaCompiler);
TRANSCRIPT_READERS.provide(transcripts);
EXPRESSIONS.provide(expressions);
ACTIONS.provide(actions);

/** What else is known of the value, under the same keys as in a case. */
export interface ValueOptions {
  /** The task, for `@input`. */
  readonly input?: unknown;
  /** The right answer, for `@expected`. */
  readonly expected?: unknown;
  /** Free data, for `@meta`. */
  readonly meta?: unknown;
  /** What was measured, such as `latency_ms` and `cost_usd`. */
  readonly metrics?: Readonly<Record<string, number>>;
  /** A message list or response body. With one, the value may be `undefined`. */
  readonly transcript?: unknown;
  /** The tool calls, as a list of `{name, args, result, failed}`. */
  readonly tool_calls?: readonly unknown[];
  /** Patterns for the result of a call that failed, in place of the usual wordings. */
  readonly tool_errors?: readonly string[];
  /** Shell tools of your own, each with the path to its command in a call. */
  readonly shell_tools?: Readonly<Record<string, string>>;
  /** Gaps that are accepted, such as `partial_calls`, and slips that are meant. */
  readonly waive?: readonly string[];
  /** Takes the answer out of prose: its JSON, its last number, or what a pattern matches. */
  readonly extract?: Extract;
  /** The value is text that is a number, or that holds JSON, bare or in one code fence. */
  readonly parse?: "json" | "number";
  /** Checks of your own, made with `defineAssertion`. */
  readonly assertions?: readonly Assertion[];
}

/** A value broke its contract. The message reads as the command line's would, and is masked alike. */
export class ContractError extends Error {
  /** The name of the class. */
  override name = "ContractError";
  /** The verdict, with every problem. */
  readonly result: CaseResult;

  /** Takes a verdict that is not a pass. */
  constructor(result: CaseResult) {
    const drawn = result.problems.map((problem) => drawDiagnostic(problem));
    super(["the value breaks its contract\n", ...drawn].join("\n"));
    this.result = result;
  }
}

/**
 * Holds one value to the checks of an `assert` object, and gives the verdict. Throws an
 * `InputError` if the contract is invalid, checks nothing, or has a slip that would let it pass.
 *
 * @example
 * ```ts
 * import { checkValue } from "@agentproof/cli";
 * import assert from "node:assert/strict";
 *
 * const result = checkValue({ category: "sales" }, { equals: { category: "billing" } });
 *
 * assert.equal(result.status, "failed");
 * assert.equal(result.problems[0].message, "category is not the expected value");
 * ```
 */
export function checkValue(
  actual: unknown,
  contract: Checks,
  options: ValueOptions = {},
): CaseResult {
  const { assertions: own, ...recorded } = options;
  const assertions = withOwnAssertions(own);
  const schemas = new Schemas(NO_FILES);
  const shape = object({
    ...TRIAL_FIELDS,
    input: anything,
    expected: anything,
    meta: anything,
    ...FINDER_FIELDS,
    tool_errors: toolErrors,
    shell_tools: shellTools,
    waive: waivers,
    contract: checksShape(assertions, "error", schemas),
  });
  const given = {
    ...toJson({ ...recorded, actual }, []) as object,
    contract: toJson(contract, ["contract"], "contract"),
  };
  requirePackages(unloadedFor(given.contract, assertions));
  const reading = new Reading();
  const written = reading.read(shape, given)!;
  refuseSlipsInToolErrors(reading, written.waive);
  if (reading.mistakes.length > 0) {
    throw new InputError(reading.mistakes.map(({ message, help }) => ({
      rule: "contract",
      severity: "error",
      message,
      help,
    })));
  }
  if (!written.contract?.length) {
    throw inputError("contract", "the contract has no checks", {
      help: "add one, such as required",
    });
  }
  requirePackages(Lazy.wanted);
  const subject: Case = {
    id: "value",
    tags: [],
    contract: {
      preamble: PREAMBLE,
      checks: written.contract,
      extract: written.extract,
      parse: written.parse,
      minPassRate: 1,
      toolErrors: written.tool_errors,
      shellTools: written.shell_tools,
      waivers: written.waive,
    },
    recorded: [],
    place: () => undefined,
  };
  const session = new Session({ partial: true });
  const judging = session.open({
    name: "",
    file: "",
    budgets: [],
    scores: [],
    place: subject.place,
  });
  const list = written.transcript && readsCost(subject.contract) ? listPrice : undefined;
  if (list && !PRICE_LIST.isLoaded) requirePackages([PRICE_LIST]);
  const trial = makeTrial(subject, written, { prices: new Map(), list });
  const result = judging.judgeCase(subject, [trial]);
  session.refuseSlips();
  return { ...result, problems: [...result.problems, ...judging.result().warnings] };
}

/**
 * Throws a {@linkcode ContractError} unless a value meets a contract. It is synchronous, and works
 * inside any test runner.
 *
 * @example
 * ```ts
 * import { assertContract } from "@agentproof/cli";
 *
 * const answer = { category: "billing", draft: "We will review the duplicate charge." };
 *
 * assertContract(answer, {
 *   equals: { category: "billing" },
 *   contains: { draft: ["review", "charge"] },
 *   forbidden: ["(?i)password"],
 *   max_latency_ms: 750,
 * }, { metrics: { latency_ms: 438 } });
 * ```
 */
export function assertContract(actual: unknown, contract: Checks, options?: ValueOptions): void {
  const result = checkValue(actual, contract, options);
  if (result.status !== "passed") throw new ContractError(result);
  // A passing test prints nothing else, and a warning may show that it passes by mistake.
  for (const warning of result.problems) console.warn(drawDiagnostic(warning));
}
