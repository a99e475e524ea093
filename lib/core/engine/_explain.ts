/** Turns violations into problems: masked first, then laid out and cut to size. */

import { differences } from "../../base/json/differences.ts";
import { formatPointer } from "../../base/json/path.ts";
import { inline } from "../../base/json/stringify.ts";
import { isObject, type Json, type Pointer } from "../../base/json/value.ts";
import { plural } from "../../base/text/wording.ts";
import type { Fact, Violation } from "../assertions/assertion.ts";
import type { Check } from "../assertions/check.ts";
import type { Evidence } from "../results/diagnostic.ts";
import { contrast, listCalls, preview, previewEnd, SHORT_VALUE } from "../results/evidence.ts";
import type { Problem, Validation } from "../results/report.ts";
import { ROOTS, type Trial } from "../results/trial.ts";
import { cutSafely } from "../secrets/cut.ts";
import { type Mask, PART } from "../secrets/mask.ts";
import { type Case, placeOf } from "./case.ts";
import type { Finding } from "./judge.ts";
import { textsOf } from "./trial.ts";

const MESSAGE_WIDTH = 300;
const INDEX = /^(-?\d{1,3}|\*)$/;

/** A `*` over a long list may fail for every item; this many say all that there is to say. */
const MOST_PROBLEMS_PER_CHECK = 50;
const MOST_FACTS = 12;
const MOST_PER_WAY = 3;
const MOST_LINES = 60;
/** Where more fields than this differ, the object as a whole is wrong. */
const MOST_FIELDS = 5;

/** Gives a masked value as text, or nothing if there is no room for it. */
type LayOut = (masked: Json) => string | undefined;

export class Explainer {
  readonly #subject: Case;
  readonly #trial: Trial;
  readonly #mask: Mask;
  /** Makes a mask that hides personal data too. */
  readonly #makeStrictMask: () => Mask;
  #strictMask?: Mask;
  readonly #layOut?: LayOut;
  /** Several checks may show the same large output, which is masked only once. */
  readonly #masked = new Map<Json, Json>();
  /** The derived values that would give something away. */
  readonly #withheld = new Set<Json>();
  #texts?: Json;

  /** With `layOut`, the evidence ends with the whole of each value that it cuts. */
  constructor(subject: Case, trial: Trial, mask: Mask, strictMask: () => Mask, layOut?: LayOut) {
    this.#layOut = layOut;
    this.#makeStrictMask = strictMask;
    this.#subject = subject;
    this.#trial = trial;
    this.#mask = mask;
  }

  problems(findings: readonly Finding[], withEvidence: boolean): Problem[] {
    const problems: Problem[] = [];
    const counts = new Map<Check, number>();
    for (const { violation } of findings) this.#trace(violation);
    for (const { check, violation } of findings) {
      const count = counts.set(check, (counts.get(check) ?? 0) + 1).get(check)!;
      if (count > MOST_PROBLEMS_PER_CHECK) continue;
      const evidence = withEvidence ? this.#evidence(violation) : [];
      if (this.#layOut) evidence.push(...this.#wholeValues(violation, evidence, this.#layOut));
      problems.push({
        rule: check.name,
        severity: check.severity,
        code: violation.code ?? "failed",
        ...this.#statement(violation),
        ...this.#fields(violation),
        evidence: evidence.length > 0 ? evidence : undefined,
        place: violation.place ?? placeOf(this.#subject, check, violation.at),
      });
    }
    for (const [check, count] of counts) {
      if (count <= MOST_PROBLEMS_PER_CHECK) continue;
      problems.push({
        rule: check.name,
        severity: check.severity,
        code: "more",
        message: `the check fails in ${plural(count - MOST_PROBLEMS_PER_CHECK, "more place")}`,
        place: placeOf(this.#subject, check),
      });
    }
    return problems;
  }

  /** Before anything is shown, since a derived value may also stand in a message or as `expected`. */
  #trace({ path, expected, allowed, context = [], facts = [], ways = [] }: Violation): void {
    // What a reference supplies is labelled only by the path that it is expected at.
    const wanted = expected ?? allowed;
    if (path && wanted !== undefined) this.#mask.value({ [path.join(".")]: wanted });
    for (const { derived, value } of [...context, ...facts]) {
      if (!derived || value === undefined) continue;
      if (this.#mask.trace(value, this.#texts ??= textsOf(this.#trial))) this.#withheld.add(value);
    }
    for (const violation of ways.flat()) this.#trace(violation);
  }

  slip({ check, violation: { code, message, note, at } }: Finding): Problem {
    return {
      rule: check.name,
      severity: "warning",
      code: code!,
      message: this.#sentence(message),
      place: placeOf(this.#subject, check, at),
      help: note && this.#sentence(note),
    };
  }

  /** How each rule came out. A default and a case's own check of one name are one rule. */
  validations(findings: readonly Finding[]): Validation[] {
    const { preamble, checks } = this.#subject.contract;
    const validations = new Map<string, Validation>();
    for (const check of [...preamble, ...checks]) {
      const { name: rule, severity } = check;
      const own = findings.filter(({ check: { name, severity: weight }, violation }) =>
        name === rule && weight === severity && !violation.slip
      ).map(({ violation }) => violation);
      const violation = own.find(({ blocked }) => !blocked) ?? own[0];
      // The engine's own checks are worth a line only when they fail.
      if (!violation && !check.source && !check.holds) continue;
      const outcome = violation
        ? { passed: false, ...this.#failure(violation) }
        : { passed: true, message: check.holds?.(this.#trial) ?? "the check holds" };
      validations.set(`${severity} ${rule}`, { rule, severity, ...outcome });
    }
    return [...validations.values()];
  }

  #failure(violation: Violation): Pick<Validation, "code" | "message"> {
    const { code = "failed", blocked } = violation;
    const { error } = this.#trial;
    const message = code === "error" && error !== undefined
      ? cutSafely(this.#mask.text(error), MESSAGE_WIDTH)
      : this.#statement(violation).message;
    return { code: blocked ? "blocked" : code, message };
  }

  #sentence(text: string): string {
    return cutSafely(this.#mask.message(text), MESSAGE_WIDTH);
  }

  #statement(violation: Violation): Pick<Problem, "message" | "path"> {
    const path = violation.path && this.#path(violation.path);
    const subject = path === undefined ? "" : `${path === "$" ? "the output" : path} `;
    return { message: subject + this.#sentence(violation.message), path };
  }

  #fields({ path, within, expected, actual }: Violation): Pick<Problem, "fields"> | undefined {
    if (!path || within || !isObject(expected) || !isObject(actual)) return undefined;
    if (this.#withheld.has(expected) || this.#withheld.has(actual)) return undefined;
    const fields: string[] = [];
    for (const { pointer } of differences(expected, actual, "exact", path)) {
      if (fields.push(this.#path(pointer)) > MOST_FIELDS) return undefined;
    }
    return fields.length > 0 ? { fields } : undefined;
  }

  #value(value: Json): Json {
    if (this.#withheld.has(value)) return PART;
    if (!this.#masked.has(value)) this.#masked.set(value, this.#mask.value(value));
    return this.#masked.get(value)!;
  }

  /** Keys come from the output, so they are masked like any of its text. */
  #path(pointer: Pointer): string {
    const steps = pointer.map((step) =>
      typeof step === "number" || INDEX.test(step) || ROOTS.has(step) ? step : this.#mask.text(step)
    );
    return cutSafely(formatPointer(steps), MESSAGE_WIDTH);
  }

  #fact({ label, text, value, aside, ending }: Fact): Evidence {
    const masked = value === undefined
      ? value
      : aside && !this.#withheld.has(value)
      ? (this.#strictMask ??= this.#makeStrictMask()).value(value)
      : this.#value(value);
    const parts = [
      text && this.#sentence(text),
      masked !== undefined && (ending ? previewEnd : preview)(masked),
    ];
    return { label, text: parts.filter(Boolean).join(" ") };
  }

  /** The context of a violation is left out, since that is in the conversation. */
  #wholeValues(violation: Violation, evidence: readonly Evidence[], layOut: LayOut): Evidence[] {
    const seen = new Set<Json>();
    return valuesOf(violation).flatMap(({ label, value }) => {
      if (value === undefined || seen.size === seen.add(value).size) return [];
      const masked = this.#value(value);
      const line = inline(masked);
      const isWhole = evidence.some(({ text = "", lines = [text] }) =>
        lines.some((each) => each.includes(line))
      );
      if (line.length <= SHORT_VALUE || isWhole) return [];
      const text = layOut(masked);
      return text === undefined ? [] : [{ label, text, whole: true }];
    });
  }

  /** Why each alternative failed, numbered, with its own evidence set in below it. */
  #ways(ways: readonly (readonly Violation[])[]): Evidence {
    const lines = ways.flatMap((way, index) =>
      way.slice(0, MOST_PER_WAY).flatMap((violation, at) => [
        `${at === 0 ? `${index + 1}.` : ""}`.padEnd(3) + this.#statement(violation).message,
        ...this.#evidence(violation).flatMap(({ label, text, lines = [] }) => [
          `     ${label}:${text === undefined ? "" : ` ${text}`}`,
          ...lines.map((line) => `       ${line}`),
        ]),
      ])
    );
    const unseen = lines.length - MOST_LINES;
    return {
      label: "why",
      lines: unseen > 0
        ? [...lines.slice(0, MOST_LINES), `… and ${plural(unseen, "more line")}`]
        : lines,
    };
  }

  #evidence(violation: Violation): Evidence[] {
    const { expected, allowed, actual, within, note, calls, context = [], facts = [], ways } =
      violation;
    const subject = within ? this.#path(within) : "";
    const shown = (label: string, value: Json | undefined, lead = subject && `${subject}  `) =>
      value === undefined ? [] : [{ label, text: lead + preview(this.#value(value)) }];
    const values: Evidence[] = expected !== undefined && actual !== undefined
      ? contrast(this.#value(expected), this.#value(actual), subject)
      : [
        ...shown("expected", expected),
        ...shown("expected", allowed, "one of "),
        ...shown("actual", actual),
      ];
    if (note !== undefined) values.push({ label: "note", text: this.#sentence(note) });
    values.push(...facts.slice(0, MOST_FACTS).map((fact) => this.#fact(fact)));
    if (ways) values.push(this.#ways(ways));
    const marked = calls === true ? undefined : calls;
    if (calls && !marked?.shown) {
      values.push(listCalls(this.#trial.calls ?? [], (value) => this.#value(value), marked));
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
