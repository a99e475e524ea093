/** Compiles and evaluates CEL expressions over a trial, in bounded work. */

import type { Json } from "../../../base/json/value.ts";
import { Memo } from "../../../base/memo.ts";
import { PatternError, pythonPattern } from "../../../base/regex/pattern.ts";
import { suggest } from "../../../base/text/spelling.ts";
import { ROOTS, type Trial } from "../../results/trial.ts";
import type { ASTNode, Environment } from "./_cel.ts";
import { environmentWith, isInternal } from "./_functions.ts";
import { Rewriter } from "./_rewrite.ts";
import { current, Run } from "./_run.ts";
import { asJson, forLibrary } from "./_values.ts";

/** An expression cannot be used. */
export class ExpressionError extends Error {
  constructor(message: string, readonly help?: string) {
    super(message);
  }
}

/** How an expression came out: its value, or the error that it ran into. */
export interface Evaluation {
  readonly value?: Json;
  readonly error?: string;
  /** The parts of the expression that were read or compared, each with its last value. */
  seen(): [text: string, value: Json][];
}

interface Expression {
  /** The `@` names that it reads. */
  readonly roots: readonly string[];
  /** `open` gives the JSON in a tool's result. It throws only if the work is over its limit. */
  evaluate(trial: Trial, open: (result: string) => Json | undefined): Evaluation;
}

const VARIABLES = ["it", ...Array.from(ROOTS.keys(), (root) => root.slice(1))];
/** Made on first use, since the library loads this module before the package. */
let environment: Environment | undefined;

const RAW_PATTERN = 'put r before the quotes of a pattern, as in r"\\bword\\b"';

const MOST_SHOWN = 100;

const compiled = new Memo<string, Expression>(2000);

/** Throws an {@linkcode ExpressionError}. */
export function compileExpression(source: string): Expression {
  return compiled.get(source) ?? compiled.keep(source, compile(source));
}

/** A text in quotes, and then what the library does not read: `.5`, and a field in back-quotes. */
const TOKEN = /("""|'''|["'])(?:\\[^]|[^\\])*?\1|\/\/.*|(?<![\w)\]])(\.\d)|\.\s*`([\w./ -]+)`/g;

function compile(written: string): Expression {
  const source = written.replace(
    TOKEN,
    (token, _quotes, fraction, key) => fraction ? `0${fraction}` : key ? `["${key}"]` : token,
  );
  const rewriter = new Rewriter(source, VARIABLES);
  const program = parse(rewriter.write(parse(source).ast));
  const internal = [...rewriter.functions].find(isInternal);
  if (internal) throw new ExpressionError(`there is no function "${internal}"`);
  const { error } = program.check();
  if (error) throw mistake(error);
  if (rewriter.texts.some((text) => text.includes("\b"))) {
    throw new ExpressionError("\\b in quotes is a backspace, and no word boundary", RAW_PATTERN);
  }
  for (const pattern of rewriter.patterns) {
    try {
      pythonPattern(pattern);
    } catch (error) {
      throw error instanceof PatternError
        ? new ExpressionError(`a pattern in it is not valid: ${error.message}`)
        : error;
    }
  }
  const variables = VARIABLES.filter((name) => rewriter.variables.has(name));
  const { probes } = rewriter;
  const parts = new Map([...rewriter.parts].map(([part, written]) => [part, parse(written)]));
  const partFor = (part: ASTNode, it: unknown): unknown => {
    try {
      return parts.get(part)!({ it });
    } catch {
      // The loop's own body meets the error again, if it gets to this item.
      return undefined;
    }
  };
  return {
    roots: variables.filter((name) => name !== "it").map((name) => `@${name}`),
    evaluate(trial, open) {
      const values = Object.fromEntries(
        variables.map((
          name,
        ) => [name, name === "it" ? trial.actual : ROOTS.get(`@${name}`)!(trial)]),
      );
      const work = trial.scope?.work ?? { steps: 0 };
      let run: Run;
      const attempt = (adapt: (value: unknown) => unknown): unknown => {
        run = current.run = new Run(rewriter, partFor, (result) => adapt(open(result)), work);
        try {
          return program(adapt(values) as typeof values);
        } catch (error) {
          // Few trials have a key "constructor", so none is searched for one until it gets in the way.
          const isMisread = (error as CelError).code === "unsupported_type" && adapt !== forLibrary;
          if (!isMisread || run.fatal) throw error;
          return attempt(forLibrary);
        }
      };
      const seen = (): [string, Json][] => [
        ...new Map(
          probes.flatMap(({ shown }, at) =>
            shown && at in run.seen ? [[shown, asJson(shortened(run.seen[at]))] as const] : []
          ),
        ),
      ];
      let outcome: Omit<Evaluation, "seen">;
      try {
        outcome = { value: asJson(attempt((value) => value)) };
      } catch (error) {
        outcome = { error: failure(error as CelError) };
      }
      if (run!.fatal) throw run!.fatal;
      return { ...outcome, seen };
    },
  };
}

/** Each of thousands of failures may have read a list of thousands, of which a report shows the start. */
function shortened(value: unknown): unknown {
  return Array.isArray(value) && value.length > MOST_SHOWN
    ? [...value.slice(0, MOST_SHOWN), `and ${value.length - MOST_SHOWN} more`]
    : value;
}

/** What the library's errors have beyond their message, which quotes the whole expression. */
interface CelError extends Error {
  readonly code?: string;
  readonly summary?: string;
  readonly range?: { readonly start: number };
  readonly node?: { readonly args?: unknown };
}

function parse(source: string): ReturnType<Environment["parse"]> {
  try {
    return (environment ??= environmentWith(VARIABLES)).parse(source);
  } catch (error) {
    const { summary, message, range } = error as CelError;
    const where = range ? ` at character ${range.start + 1}` : "";
    const help = source.includes("@")
      ? 'in an expression, names have no "@": write input, not @input'
      : /escape/i.test(summary ?? message)
      ? RAW_PATTERN
      : undefined;
    throw new ExpressionError(`${lowered(summary ?? message)}${where}`, help);
  }
}

function mistake({ code, node, summary, message }: CelError): ExpressionError {
  if (code !== "unknown_variable") return new ExpressionError(lowered(summary ?? message));
  const name = String(node?.args);
  const meant = suggest(name, VARIABLES);
  const help = meant.startsWith("did")
    ? meant
    : `a field of the output or the call is it.${name}; otherwise ${meant}`;
  return new ExpressionError(`there is no variable "${name}"`, help);
}

function failure({ code, node, summary, message }: CelError): string {
  if (code !== "unknown_variable") return lowered(summary ?? message);
  return node?.args === "earlier"
    ? "there is no such earlier call"
    : `the trial has no "${node?.args}"`;
}

/** The library's sentence as a part of ours, with functions named as the expression names them. */
function lowered(sentence: string): string {
  return sentence.replace(/(?<=[a-z])_\(/, "(").replace(
    /^[A-Z](?=[a-z])/,
    (letter) => letter.toLowerCase(),
  );
}
