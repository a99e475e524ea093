/** Puts a verdict into words, for when it is shown: masked first, then laid out and cut to size. */

import { differences } from "../../base/json/differences.ts";
import { formatPointer } from "../../base/json/path.ts";
import { inline } from "../../base/json/stringify.ts";
import { isObject, type Json, type Pointer } from "../../base/json/value.ts";
import { UndecidedPattern } from "../../base/regex/pattern.ts";
import type { Concealment } from "../../base/shape/shape.ts";
import { plural, truncate } from "../../base/text/wording.ts";
import type { Fact, Violation } from "../assertions/assertion.ts";
import { type Check, isSecurity } from "../assertions/check.ts";
import { type Evidence, type InputError, inputError } from "../results/diagnostic.ts";
import {
  contrast,
  listCalls,
  listWays,
  preview,
  previewEnd,
  SHORT_VALUE,
} from "../results/evidence.ts";
import type { Problem, Validation } from "../results/report.ts";
import { ROOTS, type Trial } from "../results/trial.ts";
import { cutSafely } from "../secrets/cut.ts";
import { type Mask, PART } from "../secrets/mask.ts";
import { joined, laidOut, type Masked, ours } from "../secrets/masked.ts";
import type { Redactor } from "../secrets/redactor.ts";
import { type Case, placeOf } from "./case.ts";
import { concealments } from "./contract.ts";
import type { Verdict } from "./judge.ts";
import { textsOf, withAnswerTraced } from "./trial.ts";

const MESSAGE_WIDTH = 300;
const INDEX = /^(-?\d{1,3}|\*)$/;

/** A `*` over a long list may fail for every item; this many say all that there is to say. */
const MOST_PROBLEMS_PER_CHECK = 50;
const MOST_FACTS = 12;
const MOST_PER_WAY = 3;
/** Where more fields than this differ, the object as a whole is wrong. */
const MOST_FIELDS = 5;

/** A verdict and, if something did not hold or that was asked for, what may be shown of it. */
export interface Explained extends Verdict {
  readonly problems?: Masked<Problem[]>;
  /** How each check came out. */
  readonly validations?: Masked<Validation[]>;
  /** Its case is among the first to fail for some reason, so reports show it however many fail. */
  readonly isExample?: boolean;
}

/** The mask for whatever is shown of a trial: what its contract conceals, and `more`. */
export function maskFor(
  subject: Case,
  trial: Trial,
  redactor: Redactor,
  more: Concealment = {},
): Mask {
  const all = [more, ...concealments(subject.contract.checks)];
  return withAnswerTraced(redactor.mask(all, textsOf(trial)), trial);
}

/** How a page shows a trial. It gives a value whole, or nothing if there is no room for it. */
type Page = (value: Masked<Json>) => Masked | undefined;

export class Explainer {
  readonly #subject: Case;
  readonly #verdict: Verdict;
  readonly #redactor: Redactor;
  readonly #mask: Mask;
  /** It hides personal data too. */
  #strictMask?: Mask;
  readonly #page?: Page;
  /** Several checks may show the same large output, which is masked only once. */
  readonly #masked = new Map<Json, Masked<Json>>();
  /** The derived values that would give something away. */
  readonly #withheld = new Set<Json>();
  #texts?: Json;

  /** For a `page`, personal data is masked, and the evidence ends with each value that it cuts. */
  constructor(subject: Case, verdict: Verdict, redactor: Redactor, page?: Page) {
    this.#subject = subject;
    this.#verdict = verdict;
    this.#redactor = redactor;
    this.#page = page;
    this.#mask = maskFor(subject, verdict.trial, redactor, { personal: page !== undefined });
  }

  /** What a security check has found in the trial, to be hidden in every other one too. */
  get leaks(): string[] {
    const hasLeaked = this.#verdict.violations.some(({ check, violation }) =>
      isSecurity(check, violation) && concealments([check]).some(({ patterns }) => patterns)
    );
    return hasLeaked ? this.#mask.matched : [];
  }

  /** Why the command cannot go on, if a check threw. */
  crash({ check, error }: NonNullable<Verdict["crash"]>): InputError {
    const [place, where] = [placeOf(this.#subject, check), `in case ${this.#subject.id}`];
    if (error instanceof UndecidedPattern) {
      const source = truncate(this.#redactor.names(error.source), 200);
      const help = "simplify its back-references or its nested counts";
      return inputError(check.name, `the pattern ${source} ${error.message} ${where}`, {
        place,
        help,
      });
    }
    const reason = this.#mask.value(error instanceof Error ? error.message : String(error));
    const message = `the check could not be made ${where}: ${truncate(reason, 300)}`;
    return inputError(check.name, message, { place });
  }

  problems(withEvidence: boolean): Masked<Problem[]> {
    const { violations } = this.#verdict;
    const problems: Masked<Problem>[] = [];
    const counts = new Map<Check, number>();
    for (const { violation } of violations) this.#trace(violation);
    for (const { check, violation } of violations) {
      const count = counts.set(check, (counts.get(check) ?? 0) + 1).get(check)!;
      if (count > MOST_PROBLEMS_PER_CHECK) continue;
      const evidence = withEvidence ? this.#evidence(violation) : [];
      if (this.#page) evidence.push(...this.#wholeValues(violation, evidence, this.#page));
      problems.push({
        ...this.#origin(check, violation),
        ...this.#statement(violation),
        ...this.#fields(violation),
        evidence: evidence.length > 0 ? evidence : undefined,
      });
    }
    for (const [check, count] of counts) {
      if (count <= MOST_PROBLEMS_PER_CHECK) continue;
      const more = laidOut(plural, count - MOST_PROBLEMS_PER_CHECK, ours`more place`);
      problems.push({
        ...this.#origin(check, { code: "more" }),
        message: ours`the check fails in ${more}`,
      });
    }
    return problems;
  }

  /** How each rule came out. A default and a case's own check of one name are one rule. */
  validations(): Masked<Validation[]> {
    const { preamble, checks } = this.#subject.contract;
    const { trial, violations, remarks = [] } = this.#verdict;
    const validations = new Map<string, Masked<Validation>>();
    for (const check of [...preamble, ...checks]) {
      const { name, severity } = check;
      const violation = [...violations, ...remarks].find((each) =>
        each.check.name === name && each.check.severity === severity
      )?.violation;
      // The engine's own checks are worth a line only when they fail.
      if (!violation && !check.source && !check.holds) continue;
      const rule = this.#redactor.names(name);
      validations.set(
        `${severity} ${name}`,
        violation ? { rule, severity, passed: false, ...this.#failure(violation) } : {
          rule,
          severity,
          passed: true,
          message: this.#redactor.names(check.holds?.(trial) ?? "the check holds"),
        },
      );
    }
    return [...validations.values()];
  }

  /** Before anything is shown, since a derived value may also stand in a message or as `expected`. */
  #trace({ path, expected, allowed, context = [], facts = [], ways = [] }: Violation): void {
    // What a reference supplies is labelled only by the path that it is expected at.
    const wanted = expected ?? allowed;
    if (path && wanted !== undefined) this.#mask.value({ [path.join(".")]: wanted });
    for (const { derived, value } of [...context, ...facts]) {
      if (!derived || value === undefined) continue;
      if (this.#mask.trace(value, this.#texts ??= textsOf(this.#verdict.trial))) {
        this.#withheld.add(value);
      }
    }
    for (const violation of ways.flat()) this.#trace(violation);
  }

  #origin(
    check: Check,
    { code = "failed", place, at }: Partial<Violation>,
  ): Masked<Pick<Problem, "rule" | "severity" | "code" | "place">> {
    place ??= placeOf(this.#subject, check, at);
    return this.#redactor.names({ rule: check.name, severity: check.severity, code, place });
  }

  #failure(violation: Violation): Masked<Pick<Validation, "code" | "message">> {
    const { code = "failed", blocked } = violation;
    const { error } = this.#verdict.trial;
    const message = code === "error" && error !== undefined
      ? laidOut(cutSafely, this.#mask.value(error), MESSAGE_WIDTH)
      : this.#statement(violation).message;
    return { code: this.#redactor.names(blocked ? "blocked" : code), message };
  }

  #sentence(text: string): Masked {
    return laidOut(cutSafely, this.#mask.wording(text), MESSAGE_WIDTH);
  }

  #statement(violation: Violation): Masked<Pick<Problem, "message" | "path">> {
    const path = violation.path && this.#path(violation.path);
    const message = this.#sentence(violation.message);
    if (path === undefined) return { message };
    return { message: ours`${path === "$" ? ours`the output` : path} ${message}`, path };
  }

  #fields({ path, within, expected, actual }: Violation): { fields: Masked[] } | undefined {
    if (!path || within || !isObject(expected) || !isObject(actual)) return undefined;
    if (this.#withheld.has(expected) || this.#withheld.has(actual)) return undefined;
    const fields: Masked[] = [];
    for (const { pointer } of differences(expected, actual, "exact", path)) {
      if (fields.push(this.#path(pointer)) > MOST_FIELDS) return undefined;
    }
    return fields.length > 0 ? { fields } : undefined;
  }

  #value(value: Json): Masked<Json> {
    if (this.#withheld.has(value)) return PART;
    if (!this.#masked.has(value)) this.#masked.set(value, this.#mask.value(value));
    return this.#masked.get(value)!;
  }

  /** Keys come from the output, so they are masked like any of its text. */
  #path(pointer: Pointer): Masked {
    const steps = pointer.map((step) =>
      typeof step === "number" || INDEX.test(step) || ROOTS.has(step)
        ? this.#redactor.names(step)
        : this.#mask.value(step)
    );
    return laidOut(cutSafely, laidOut(formatPointer, steps), MESSAGE_WIDTH);
  }

  #fact({ label, text, value, aside, ending }: Fact): Masked<Evidence> {
    const parts = text ? [this.#sentence(text)] : [];
    if (value !== undefined) {
      const masked = aside && !this.#withheld.has(value)
        ? this.#strictly(value)
        : this.#value(value);
      parts.push(laidOut(ending ? previewEnd : preview, masked));
    }
    return { label: this.#redactor.names(label), text: joined(parts, ours` `) };
  }

  #strictly(value: Json): Masked<Json> {
    this.#strictMask ??= this.#page
      ? this.#mask
      : maskFor(this.#subject, this.#verdict.trial, this.#redactor, { personal: true });
    return this.#strictMask.value(value);
  }

  /** The context of a violation is left out, since that is in the conversation. */
  #wholeValues(
    violation: Violation,
    evidence: readonly Evidence[],
    page: Page,
  ): Masked<Evidence>[] {
    const seen = new Set<Json>();
    return valuesOf(violation).flatMap(({ label, value }) => {
      if (value === undefined || seen.size === seen.add(value).size) return [];
      const masked = this.#value(value);
      const line = inline(masked);
      const isWhole = evidence.some(({ text = "", lines = [text] }) =>
        lines.some((each) => each.includes(line))
      );
      if (line.length <= SHORT_VALUE || isWhole) return [];
      const text = page(masked);
      return text === undefined ? [] : [{ label: this.#redactor.names(label), text, whole: true }];
    });
  }

  #evidence(violation: Violation): Masked<Evidence>[] {
    const { expected, allowed, actual, within, note, calls, context = [], facts = [], ways } =
      violation;
    const subject = within ? this.#path(within) : ours``;
    const shown = (
      label: Masked,
      value: Json | undefined,
      lead = within ? ours`${subject}  ` : subject,
    ) =>
      value === undefined
        ? []
        : [{ label, text: ours`${lead}${laidOut(preview, this.#value(value))}` }];
    const values: Masked<Evidence>[] = expected !== undefined && actual !== undefined
      ? [...laidOut(contrast, this.#value(expected), this.#value(actual), subject)]
      : [
        ...shown(ours`expected`, expected),
        ...shown(ours`expected`, allowed, ours`one of `),
        ...shown(ours`actual`, actual),
      ];
    if (note !== undefined) values.push({ label: ours`note`, text: this.#sentence(note) });
    values.push(...facts.slice(0, MOST_FACTS).map((fact) => this.#fact(fact)));
    if (ways) {
      const explained = ways.map((way) =>
        way.slice(0, MOST_PER_WAY).map((each) => (
          { message: this.#statement(each).message, evidence: this.#evidence(each) }
        ))
      );
      values.push(laidOut(listWays, explained));
    }
    const marked = calls === true ? undefined : calls;
    if (calls && !marked?.shown) {
      const mask = (value: Json) => this.#value(value);
      values.push(listCalls(this.#verdict.trial.calls ?? [], mask, this.#redactor.names(marked)));
    }
    return [...context.map((fact) => this.#fact(fact)), ...values];
  }
}

/** The values that a violation shows, with those of its alternatives under their numbers. */
function valuesOf({ expected, allowed, actual, facts = [], ways = [] }: Violation): Fact[] {
  return [
    { label: "expected", value: expected === undefined ? allowed : expected },
    { label: "actual", value: actual },
    ...facts.slice(0, MOST_FACTS),
    ...ways.flatMap((way, index) =>
      way.slice(0, MOST_PER_WAY).flatMap(valuesOf)
        .map((fact) => ({ ...fact, label: `${index + 1}. ${fact.label}` }))
    ),
  ];
}
