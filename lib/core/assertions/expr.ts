import type * as Expressions from "./expressions/compile.ts";
import { describeType } from "../../base/json/value.ts";
import { Lazy } from "../../base/lazy.ts";
import { oneOrMore, refine } from "../../base/shape/combinators.ts";
import { name } from "../../base/shape/scalars.ts";
import type { Trial } from "../results/trial.ts";
import { defineAssertion } from "./assertion.ts";
import type { Assertion, Fact, TellingJudge, Violation } from "./assertion.ts";
import { CEL } from "./packages.ts";
import { COST, noteCallFields, openedResult, OUTCOME, startsAtCall } from "./path.ts";
import { identity } from "./violation.ts";

export const EXPRESSIONS: Lazy<typeof Expressions> = new Lazy(() =>
  import("./expressions/compile.ts")
);

const TOOL_NAMED = /(?:(?<![\w.])(\w+)\.name\s*[!=]=|\.results\()\s*["']([\w*-]+)["']/g;

const expression = refine({ ...name, expects: "an expression" }, (source, reading) => {
  const { compileExpression, ExpressionError } = EXPRESSIONS.code;
  try {
    const { roots, evaluate } = compileExpression(source);
    for (const name of roots) reading.note({ kind: "root", name, surely: true });
    if ([...roots].includes("@metrics")) reading.note({ kind: "root", name: COST });
    noteCallFields(source, reading);
    for (const [, variable, name] of source.matchAll(TOOL_NAMED)) {
      const isCall = variable === "it" ? startsAtCall.get(reading) : roots.length > 0;
      if (isCall) reading.note({ kind: "tool", name, silent: true });
    }
    if (/\bit\s*(\.\s*|\[\s*["'])(result|failed)\b|(result|failed)["']\s*in\s+it\b/.test(source)) {
      reading.note({ kind: "root", name: OUTCOME });
    }
    const text = source.trim().replace(/\s*\n\s*/g, " ");
    return {
      text,
      evaluate: (trial: Trial) => evaluate(trial, (result) => openedResult(trial, result)),
    };
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error;
    return reading.reject(`the expression is not valid: ${error.message}`, error.help);
  }
});

export const expr: Assertion = defineAssertion({
  key: "expr",
  description: "Each CEL expression is true. it is the output, or the call or value in scope.",
  config: oneOrMore(expression),
  needs: [EXPRESSIONS, CEL],
  compile(expressions): TellingJudge {
    const judge: TellingJudge = (trial) =>
      expressions.flatMap(({ text, evaluate }, index) => {
        const evaluation = evaluate(trial);
        if (evaluation.value === true) return [];
        const identities = identity({ key: text.replace(/\s/g, ""), label: text });
        return { ...faultOf(text, evaluation), at: [index], identities };
      });
    judge.values = (trial) => expressions.flatMap(({ evaluate }) => factsOf(evaluate(trial)));
    return judge;
  },
});

function faultOf(text: string, evaluation: Expressions.Evaluation): Violation {
  const { value, error } = evaluation;
  const facts = factsOf(evaluation);
  if (value === false) return { code: "false", message: `${text} is false`, facts };
  if (value !== undefined) {
    const message = `${text} is ${describeType(value)}, not true or false`;
    return { code: "wrong_type", message, facts, undecidable: true };
  }
  // The library's words may quote what the expression read.
  const why = { label: "error", value: error, aside: true, derived: true };
  return {
    code: "not_evaluated",
    message: `${text} could not be worked out`,
    facts: [why, ...facts],
    undecidable: true,
  };
}

function factsOf({ seen }: Expressions.Evaluation): Fact[] {
  return seen().map(([text, value]) => ({
    label: "read",
    text: `${text} is`,
    value,
    derived: true,
  }));
}
