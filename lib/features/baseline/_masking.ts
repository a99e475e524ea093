/** Masking for what is stored, and masking it again under a contract that has since changed. */

import { child } from "../../base/json/path.ts";
import { canonical } from "../../base/json/stringify.ts";
import { isList, isNumber, isObject, type Json, setField } from "../../base/json/value.ts";
import { fingerprint } from "../../base/text/hash.ts";
import { fitsPieces } from "../../base/text/wildcard.ts";
import type { Case } from "../../core/engine/case.ts";
import { concealments } from "../../core/engine/contract.ts";
import { FORBIDDEN, type Mask, maskCredentials } from "../../core/secrets/mask.ts";
import { type Masked, maskTexts, ours } from "../../core/secrets/masked.ts";
import { Redactor } from "../../core/secrets/redactor.ts";
import { mapLabels } from "./_marks.ts";
import { byText, type Output, type Snapshot } from "./snapshot.ts";

/** A baseline is committed and a comparison is posted, so both hide personal data too. */
export function baselineRedactor(): Redactor {
  return new Redactor({ personal: true });
}

/** An id or a tag as it is stored. Two that are masked alike must still differ. */
export function storedName(name: string, mask: Mask): Masked {
  const masked = mask.value(name);
  return masked === name ? masked : ours`${masked} ${maskCredentials(fingerprint(name))}`;
}

/** The mask for what is stored of a case. The same results must give the same bytes in any order. */
export function storageMask(
  { contract }: Case,
  source: Json,
  redactor: Redactor,
  matched?: readonly string[],
): Mask {
  return redactor.steadyMask([...concealments(contract.checks), { matched }], source);
}

/** A copy of an output with every recorded text rewritten, but none of the format's own keys. */
export function mapOutput(
  { actual, tool_calls, requests }: Output,
  rewrite: (text: string) => Masked,
): Masked<Output> {
  // Keys that are masked alike get numbers, which must not depend on the order they came in.
  const rewritten = (value?: Json) =>
    value === undefined ? undefined : maskTexts(withSortedKeys(value), rewrite);
  return {
    actual: rewritten(actual),
    tool_calls: tool_calls?.map(({ name, args, raw_args, failed }) => ({
      name: rewrite(name),
      args: rewritten(raw_args === undefined ? args ?? {} : undefined),
      raw_args: maskTexts(raw_args, rewrite),
      failed: failed || undefined,
    })),
    ...requests?.length && { requests: requests.map((each) => rewritten(each)!) },
  };
}

function withSortedKeys(value: Json): Json {
  if (isList(value)) return value.map(withSortedKeys);
  if (!isObject(value)) return value;
  const sorted: Record<string, Json> = {};
  for (const key of Object.keys(value).sort()) setField(sorted, key, withSortedKeys(value[key]));
  return sorted;
}

/** Each output once, in an order that does not depend on the recordings'. */
export function distinct<T extends Output>(outputs: readonly T[]): T[] {
  if (outputs.length < 2) return [...outputs];
  const byContent = new Map(outputs.map((output) => [canonical(output), output]));
  return [...byContent].sort(([a], [b]) => byText(a, b)).map(([, output]) => output);
}

/** A snapshot without what `forbidden` found in any case of the command. */
export function withoutLeaks(snapshot: Masked<Snapshot>, redactor: Redactor): Masked<Snapshot> {
  if (!redactor.hasLeaks) return snapshot;
  const hide = (text: string) => redactor.withoutLeaks(redactor.names(text));
  return {
    ...snapshot,
    failed_checks: redactor.withoutLeaks(snapshot.failed_checks, { rule: "name", key: "name" }),
    scores: snapshot.scores?.map((scored) => (
      { ...scored, marks: scored.marks.map((mark) => mapLabels(mark, hide)) }
    )),
    outputs: snapshot.outputs && distinct(snapshot.outputs.map((each) => mapOutput(each, hide))),
  };
}

/**
 * Today's value, masked wherever the approved one has a word masked and otherwise agrees. A baseline hides what
 * leaked in other cases, which today's command may not find.
 */
export function maskedAs(approved: Json | undefined, today: Json): Json {
  if (isList(today)) return today.map((item, index) => maskedAs(child(approved, `${index}`), item));
  if (isObject(today)) {
    const keys = isObject(approved) ? Object.keys(approved) : [];
    return Object.fromEntries(
      Object.entries(today).map(([own, item]) => {
        const key = keys.includes(own)
          ? own
          : keys.find((key) => !(key in today) && hides(key, own)) ?? own;
        return [key, item === undefined ? item : maskedAs(child(approved, key), item)];
      }),
    );
  }
  const isText = typeof today === "string" || isNumber(today);
  return isText && typeof approved === "string" && hides(approved, String(today))
    ? approved
    : today;
}

function hides(masked: string, text: string): boolean {
  const words = (each: string) => each.split(/\s/).length;
  return masked.includes(FORBIDDEN) && words(masked) === words(text) &&
    fitsPieces(text, masked.split(FORBIDDEN));
}
