/** Lays values out as labelled lines. They must be masked first: cutting could split a secret. */

import { differences } from "../../base/json/differences.ts";
import { jsonEquals } from "../../base/json/equals.ts";
import { formatPointer } from "../../base/json/path.ts";
import { inline } from "../../base/json/stringify.ts";
import { isList, isObject, type Json, type Pointer, typeOf } from "../../base/json/value.ts";
import { commonPrefix, diffLines, excerpt } from "../../base/text/diff.ts";
import { plainForm } from "../../base/text/forms.ts";
import { foldCase } from "../../base/text/unicode.ts";
import { formatCount, listed, plural, truncate } from "../../base/text/wording.ts";
import { laidOut, type Masked, ours } from "../secrets/masked.ts";
import type { Diagnostic, Evidence } from "./diagnostic.ts";
import { maskedCall, type ToolCall } from "./trial.ts";

/** A value this short is never cut. */
export const SHORT_VALUE = 80;
const PREVIEW_WIDTH = 200;
const MOST_DIFFERENCES = 8;
const MOST_CALLS = 12;
const MOST_LINES = 60;

/** A value on one line, cut to size. */
export function preview(value: Json, width: number = PREVIEW_WIDTH): string {
  if (typeof value !== "string" || value.length <= width) return truncate(inline(value), width);
  return `${inline(truncate(value, width))} (${plural(value.length, "character")})`;
}

/** The same, but of a long text it is the beginning that is left out. */
export function previewEnd(value: Json): string {
  if (typeof value !== "string" || value.length <= PREVIEW_WIDTH) return preview(value);
  return inline(`…${value.slice(1 - PREVIEW_WIDTH).replace(/^[\udc00-\udfff]/, "")}`);
}

/** Two values that should have been equal: side by side if short, and otherwise as a diff. */
export function contrast(expected: Json, actual: Json, subject = ""): Evidence[] {
  const pair = (left: string, right: string): Evidence[] => [
    { label: "expected", text: subject ? `${subject}  ${left}` : left },
    { label: "actual", text: subject ? `${subject}  ${right}` : right },
  ];
  const note = (text?: string): Evidence[] => text ? [{ label: "note", text }] : [];
  const diff = (lines: string[]): Evidence[] => [
    { label: `diff${subject && ` of ${subject}`} (- expected, + actual)`, lines },
  ];
  const [left, right] = [preview(expected), preview(actual)];
  const short = Math.max(left.length, right.length) <= SHORT_VALUE;

  if (jsonEquals(expected, actual)) {
    return [...pair(left, right), ...note("they differ only in text that is masked")];
  }
  if (typeOf(expected) !== typeOf(actual)) {
    const width = short ? Math.max(left.length, right.length) : 0;
    const typed = (text: string, value: Json) => `${text.padEnd(width)}  (${typeOf(value)})`;
    return pair(typed(left, expected), typed(right, actual));
  }
  if (typeof expected === "string" && typeof actual === "string") {
    const subtlety = note(subtleDifference(expected, actual));
    if (short) return [...pair(left, right), ...subtlety];
    if (expected.includes("\n") || actual.includes("\n")) {
      return [...diff(diffLines(expected, actual)), ...subtlety];
    }
    const same = commonPrefix(expected, actual);
    return [
      ...pair(inline(excerpt(expected, same)), inline(excerpt(actual, same))),
      ...note(`they first differ at character ${formatCount(same + 1)}`),
      ...subtlety,
    ];
  }
  const nested = isList(expected) || isObject(expected);
  return short || !nested ? pair(left, right) : diff(diffFields(expected, actual));
}

/** A `-` and a `+` line for each innermost field that differs. Both values are `at` one place. */
export function diffFields(before: Json, after: Json, at: Pointer = []): string[] {
  const lines: string[] = [];
  let count = 0;
  for (const { pointer, expected, actual } of differences(before, after, "exact", at)) {
    if (++count > MOST_DIFFERENCES) continue;
    const texts = typeof expected === "string" && typeof actual === "string";
    const show = (value: Json) =>
      texts
        ? inline(excerpt(value as string, commonPrefix(expected, actual)))
        : preview(value, 100);
    const path = truncate(formatPointer(pointer), PREVIEW_WIDTH);
    if (expected !== undefined) lines.push(`- ${path}: ${show(expected)}`);
    if (actual !== undefined) lines.push(`+ ${path}: ${show(actual)}`);
  }
  const unseen = count - MOST_DIFFERENCES;
  return unseen > 0 ? [...lines, `  … and ${plural(unseen, "more difference")}`] : lines;
}

/** What `plainForm` takes away, as a message names it. */
export const TYPOGRAPHY = "typographic quotes, dashes or invisible characters";

/** Names a difference that the eye would miss. */
export function subtleDifference(expected: string, actual: string): string | undefined {
  const trailingSpace = `${expected} ` === actual || foldCase(`${expected} `) === foldCase(actual);
  const blurs: [string, (text: string) => string][] = [
    ["letter case", foldCase],
    [
      trailingSpace ? "a trailing space" : "white space",
      (text) => text.trim().replace(/\s+/g, " "),
    ],
    ["Unicode normalisation", (text) => text.normalize()],
  ];
  const blurred = (text: string) => blurs.reduce((text, [, blur]) => blur(text), text);
  if (blurred(expected) !== blurred(actual)) blurs.unshift([TYPOGRAPHY, plainForm]);
  const alike = (used: typeof blurs) =>
    used.reduce((text, [, blur]) => blur(text), expected) ===
      used.reduce((text, [, blur]) => blur(text), actual);
  if (!alike(blurs)) return undefined;
  const needed = blurs.filter((blur) => !alike(blurs.filter((other) => other !== blur)));
  return needed.length > 0
    ? `they differ only in ${listed(needed.map(([name]) => name))}`
    : undefined;
}

/**
 * One call singled out in a list.
 * @internal
 */
export interface MarkedCall {
  /** Its index among the trial's calls. */
  readonly index: number;
  /** Why, in a word or two. */
  readonly remark: string;
  /** The violation shows the call itself, so the others need not be listed. */
  readonly shown?: boolean;
}

/** A numbered list of calls, or of those around the marked one. Only they are passed to `mask`. */
export function listCalls(
  calls: readonly ToolCall[],
  mask: (value: Json) => Masked<Json>,
  marked?: Masked<MarkedCall>,
): Masked<Evidence> {
  if (calls.length === 0) return { label: ours`calls`, text: ours`none` };
  const centred = (marked?.index ?? 0) - MOST_CALLS / 2;
  const first = Math.max(0, Math.min(centred, calls.length - MOST_CALLS));
  const shown = calls.slice(first, first + MOST_CALLS).map((call) =>
    maskedCall({ ...call, result: undefined }, mask)
  );
  return { label: ours`calls`, lines: laidOut(callLines, shown, first, calls.length, marked) };
}

/** `shown` are the calls from number `first` on, of `total`. */
function callLines(
  shown: readonly ToolCall[],
  first: number,
  total: number,
  marked?: MarkedCall,
): string[] {
  const names = shown.map(({ name }) => truncate(name, 60));
  const nameWidth = Math.max(...names.map((name) => name.length));
  const numberWidth = String(first + shown.length).length;
  const lines = shown.map((call, offset) => {
    const isMarked = first + offset === marked?.index;
    return [
      `${isMarked ? ">" : " "} ${String(first + offset + 1).padStart(numberWidth)}`,
      names[offset].padEnd(nameWidth),
      preview(call.raw_args ?? call.args ?? null, 100),
      call.raw_args !== undefined && "(not JSON)",
      call.thread > 0 && `(thread ${call.thread})`,
      call.failed && "(failed)",
      isMarked && marked.remark,
    ].filter(Boolean).join("  ");
  });
  const later = total - first - shown.length;
  if (first > 0) lines.unshift(`  … ${plural(first, "earlier call")}`);
  if (later > 0) lines.push(`  … ${plural(later, "later call")}`);
  return lines;
}

/** Why each alternative failed, numbered, with its own evidence set in below it. */
export function listWays(
  ways: readonly (readonly Pick<Diagnostic, "message" | "evidence">[])[],
): Evidence {
  const lines = ways.flatMap((way, index) =>
    way.flatMap(({ message, evidence = [] }, at) => [
      `${at === 0 ? `${index + 1}.` : ""}`.padEnd(3) + message,
      ...evidence.flatMap(({ label, text, lines = [] }) => [
        `     ${label}:${text === undefined ? "" : ` ${text}`}`,
        ...lines.map((line) => `       ${line}`),
      ]),
    ])
  );
  const unseen = lines.length - MOST_LINES;
  if (unseen > 0) lines.splice(MOST_LINES, unseen, `… and ${plural(unseen, "more line")}`);
  return { label: "why", lines };
}
