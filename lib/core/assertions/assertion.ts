/** What a check is. Validation, editor help and spelling help all follow from its definition. */

import type { Json, Pointer } from "../../base/json/value.ts";
import type { Lazy } from "../../base/lazy.ts";
import { anything } from "../../base/shape/scalars.ts";
import type { Concealment, Mistake, Reading, Shape, Slip } from "../../base/shape/shape.ts";
import type { Place } from "../results/diagnostic.ts";
import type { MarkedCall } from "../results/evidence.ts";
import type { Trial } from "../results/trial.ts";

/**
 * One part of what tells a failure from the others of its check in a baseline: something that the
 * suite says, or a place in the trial. Indexes and the values found play no part, so a failure
 * stays the same one when a list is reordered. Baselines hold hashes of these, so they cannot change.
 * @internal
 */
export type IdentityPart =
  | { readonly key: Json; readonly label?: string }
  | { readonly recorded: Pointer };

/**
 * Something that helps to explain a violation: `text` of ours, then a `value`, which is masked.
 * @internal
 */
export interface Fact {
  readonly label: string;
  readonly text?: string;
  readonly value?: Json;
  /** No check has asked to show the value, so personal data is always masked in it. */
  readonly aside?: boolean;
  /** It was cut or worked out from recorded text, so no detector would know a secret in it. */
  readonly derived?: boolean;
  /** Of a long text, the end matters most. */
  readonly ending?: boolean;
}

/** One way in which a trial does not meet a check. The engine masks it and lays it out. */
export interface Violation {
  /** A stable word for how the check failed, such as `missing`; `failed` if it is left out. */
  readonly code?: string;
  /** What is wrong. With a `path` it continues from there: `is missing`. */
  readonly message: string;
  /** Where in the trial: `["citations", 0, "id"]`, or `[]` for the whole output. */
  readonly path?: Pointer;
  /** Where in the check's own configuration. */
  readonly at?: Pointer;
  /** The value that was wanted. Beside `actual`, the two are diffed. */
  readonly expected?: Json;
  /** The values of which any would have done. */
  readonly allowed?: readonly Json[];
  /** The value that was found. Put recorded values here, whole, and not in the message. */
  readonly actual?: Json;
  /** Which part `expected` and `actual` are of, where the message does not say. */
  readonly within?: Pointer;
  /** Anything else that helps. */
  readonly note?: string;
  /** Lists the trial's tool calls, with one of them marked. */
  readonly calls?: true | MarkedCall;
  /** What the check reads is missing or has the wrong type. Nothing turns that into a pass. */
  readonly undecidable?: boolean;

  /**
   * The failures that it stands for, each as its parts.
   * @internal
   */
  readonly identities?: readonly (readonly IdentityPart[])[];
  /**
   * Where to point instead of at the check, when it is a recording's file that must change.
   * @internal
   */
  readonly place?: Place;
  /**
   * It only follows from another check's failure, and is no problem of its own.
   * @internal
   */
  readonly blocked?: boolean;
  /**
   * The check holds, but only by a probable slip in the suite. Unless that is waived, it is undecidable.
   * @internal
   */
  readonly slip?: boolean;
  /**
   * It is that of a security check within a rule.
   * @internal
   */
  readonly security?: boolean;
  /**
   * What to show before its own values, and after them.
   * @internal
   */
  readonly context?: readonly Fact[];
  /** @internal */
  readonly facts?: readonly Fact[];
  /**
   * For a check with alternatives, why each did not hold.
   * @internal
   */
  readonly ways?: readonly (readonly Violation[])[];
}

/** Judges one trial, synchronously. An empty list is a pass. */
export type Judge = (trial: Trial) => readonly Violation[];

/**
 * A judge that can tell more than its verdict.
 * @internal
 */
export type TellingJudge = Judge & {
  /** The values that it reads, where the paths in its configuration do not say. */
  values?(trial: Trial): Fact[];
  /** Whether a trial has anything for it to judge. */
  appliesTo?(trial: Trial): boolean;
  /**
   * Present if it can judge a call before it is made. It tells whether that takes the conversation
   * so far, for a call of this tool, or for the call in focus if there is a `trial`.
   */
  looksBack?(tool: string, trial?: Trial): boolean;
  /** In a rule with `each_call`, it judges that call alone. */
  keepsToScope?: boolean;
  /** Where it is broken, a guard asks a person. */
  asks?: boolean;
  /** Once it holds, no further call could break it. */
  holdsOfMoreCalls?: boolean;
};

/** The ways in which a value breaks a JSON Schema. */
export type Validator = (value: Json) => Violation[];

/**
 * What a check may ask for while it compiles.
 * @internal
 */
export interface Resources extends Files {
  /** The shape of a contract within the check's own configuration. */
  readonly contract: Shape<Nested>;
}

/**
 * A contract within a check.
 * @internal
 */
export interface Nested {
  /** Its violations point into the contract, and their identities name its checks. */
  readonly judge: Judge;
  /** Its checks that judge every call, whichever is in scope, and the rest, if it has any such. */
  readonly parts?: { readonly everyCall: Judge; readonly rest: Judge };
  /** The values that it reads in a trial. */
  values(trial: Trial): Fact[];
  /** It has a security check. */
  readonly security: boolean;
}

/**
 * The files and schemas that a suite names.
 * @internal
 */
export interface Files {
  /** The contents of a JSON file that the suite names. */
  file(name: string): { readonly value: Json } | { readonly mistakes: readonly Mistake[] };
  /** The validator of a JSON Schema, given inline or by file name. */
  schema(schema: Json):
    | { readonly validate: Validator; readonly slips: readonly (Slip & { at: Pointer })[] }
    | { readonly mistakes: readonly Mistake[] };
}

/** A check, as {@linkcode defineAssertion} takes it. */
export interface AssertionDefinition<Config> {
  /** Its key under `assert` and `warn`. */
  readonly key: string;
  /** When it holds, in a sentence. */
  readonly description: string;
  /** The shape of its configuration. Without one, any JSON value is passed on as it is. */
  readonly config?: Shape<Config>;
  /** No pass rate forgives a failure. */
  readonly security?: boolean;
  /**
   * The configuration is one statement, not a collection of entries: an empty one still checks
   * something, and a case's replaces the default's instead of adding to it.
   */
  readonly whole?: boolean;
  /**
   * The code that must be loaded before it is compiled.
   * @internal
   */
  readonly needs?: readonly Lazy<unknown>[];
  /**
   * The contracts within its configuration, whose checks may need code too.
   * @internal
   */
  nests?(written: Json): readonly (Json | undefined)[];
  /** The `@` names that it reads, besides those of the paths in its configuration. */
  readonly reads?: readonly string[];
  /**
   * Its configuration is that of one entry, and each entry is a check that goes by its own name.
   * @internal
   */
  readonly named?: boolean;
  /**
   * It shows no value that it reads.
   * @internal
   */
  readonly discreet?: boolean;
  /**
   * It holds only where it finds what it names, so a slip in a path, text or name would fail it.
   * @internal
   */
  readonly demanding?: boolean;
  /** What must be masked wherever a trial under this check is shown. */
  conceals?(config: Config): Concealment;
  /** Prepares the judge, once for each contract. Mistakes in `config` are noted in `reading`. */
  compile(config: Config, reading: Reading, resources: Resources, written: Json): Judge;
}

/** A check that a suite can use. */
export interface Assertion extends AssertionDefinition<unknown> {
  /** The shape of its configuration. */
  readonly config: Shape<unknown>;
}

/**
 * The checks that a suite can use, by key.
 * @internal
 */
export type Catalogue = ReadonlyMap<string, Lazy<Assertion>>;

/**
 * Defines a check. Pass it as one of `assertions`, or make it the default export of a plugin.
 *
 * @example
 * ```ts
 * import { assertContract, defineAssertion, shapes } from "@agentproof/cli";
 *
 * const endsWith = defineAssertion({
 *   key: "ends_with",
 *   description: "The output is text with this ending.",
 *   config: shapes.text,
 *   compile: (ending) => ({ actual }) =>
 *     typeof actual === "string" && actual.endsWith(ending)
 *       ? []
 *       : [{ path: [], message: "has another ending", actual }],
 * });
 *
 * assertContract("Can I help?", { ends_with: "?" }, { assertions: [endsWith] });
 * ```
 */
export function defineAssertion<Config = Json>(definition: AssertionDefinition<Config>): Assertion {
  return { ...definition, config: definition.config ?? anything } as Assertion;
}

/** The verdict of a judge that found nothing. */
export const HOLDS: readonly Violation[] = [];
