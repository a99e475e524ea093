/** Masking for what is stored, and masking it again under a contract that has since changed. */

import { type Case, maskFor } from "../engine/case.ts";
import { mapTexts, someText } from "../json/texts.ts";
import { isList, isObject, type Json, setField } from "../json/value.ts";
import { type Pattern, UndecidedPattern } from "../regex/pattern.ts";
import type { Trial } from "../results/trial.ts";
import { Mask } from "../secrets/mask.ts";
import { hashText } from "../text/hash.ts";
import type { Output } from "./snapshot.ts";

/** A baseline is committed and a comparison is posted, so both hide personal data too. */
export const PERSONAL = { personal: true };
const WITHOUT_PATTERNS = new Mask(PERSONAL);

/** Sixteen hexadecimal digits that stand for a text. Baselines hold them, so they must not change. */
export function fingerprint(text: string): string {
  return ([0, 1] as const).map((seed) => hashText(text, seed).toString(16).padStart(8, "0")).join(
    "",
  );
}

/** An id or a tag as it is stored. Two that are masked alike must still differ. */
export function storedName(name: string): string {
  const masked = WITHOUT_PATTERNS.text(name);
  return masked === name ? name : `${masked} ${fingerprint(name)}`;
}

/** The mask for all that is stored of a trial. */
export function storageMask({ contract }: Case, trial: Trial): Mask {
  return maskFor(contract, trial, PERSONAL);
}

/** A copy of an output with every recorded text rewritten, but none of the format's own keys. */
export function mapOutput(
  { actual, tool_calls }: Output,
  rewrite: (text: string) => string,
): Output {
  // Keys that are masked alike get numbers, which must not depend on the order they came in.
  const rewritten = (value?: Json) =>
    value === undefined ? undefined : mapTexts(withSortedKeys(value), rewrite);
  return {
    actual: rewritten(actual),
    tool_calls: tool_calls?.map(({ name, args, raw_args, failed }) => ({
      name: rewrite(name),
      args: rewritten(args),
      raw_args: raw_args && rewrite(raw_args),
      failed: failed || undefined,
    })),
  };
}

function withSortedKeys(value: Json): Json {
  if (isList(value)) return value.map(withSortedKeys);
  if (!isObject(value)) return value;
  const sorted: Record<string, Json> = {};
  for (const key of Object.keys(value).sort()) setField(sorted, key, withSortedKeys(value[key]));
  return sorted;
}

function recordedTexts(
  { input = null, actual = null, replies = [], calls = [], error }: Trial,
): Json {
  return [input, actual, replies, calls, error ?? null];
}

/** The texts of a trial in which the contract's patterns match: all that a later mask needs of it. */
export function forbiddenTexts({ contract }: Case, trial: Trial): string[] {
  const patterns = contract.checks.flatMap(({ concealment }) => concealment?.patterns ?? []);
  const texts: string[] = [];
  if (patterns.length === 0) return texts;
  someText(recordedTexts(trial), (text) => {
    if (patterns.some((pattern) => mayMatch(pattern, text))) texts.push(text);
    return false;
  });
  return texts;
}

function mayMatch(pattern: Pattern, text: string): boolean {
  try {
    return pattern.test(text);
  } catch (error) {
    if (error instanceof UndecidedPattern) return true;
    throw error;
  }
}

const PLACEHOLDER = /\[masked:[a-z\d-]+\]/g;
const PLACEHOLDER_RUN = /(\[masked:[a-z\d-]+\])(?:\[masked:[a-z\d-]+\])+/g;
// Unicode sets these 32 code points aside for a program's own use.
const STAND_INS = /[\ufdd0-\ufdef]/g;
const FIRST_STAND_IN = 0xfdd0;
const MOST_STAND_INS = 32;
// Hiding one match can lay bare the edge of another, as `\bcat` does in `catcat`.
const MOST_PASSES = 4;

/**
 * Masks text that is masked already, by today's contract and by what its patterns match in
 * `source`. Text comes out the same whether or not it had been masked by this contract before.
 */
export function remasker(subject: Case, source: Json): (text: string) => string {
  const mask = storageMask(subject, { actual: source, metrics: {} });
  return (text) => {
    for (let pass = 0, before; pass < MOST_PASSES && text !== before; pass++) {
      before = text;
      text = aroundPlaceholders(text, mask).replace(PLACEHOLDER_RUN, "$1");
    }
    return text;
  };
}

/** Each placeholder becomes one character meanwhile, so that a pattern like `mask` passes it by. */
function aroundPlaceholders(text: string, mask: Mask): string {
  const held = [...new Set([...text.match(STAND_INS) ?? [], ...text.match(PLACEHOLDER) ?? []])]
    .slice(0, MOST_STAND_INS);
  const standIn = (piece: string) =>
    held.includes(piece) ? String.fromCharCode(FIRST_STAND_IN + held.indexOf(piece)) : piece;
  return mask.text(text.replace(STAND_INS, standIn).replace(PLACEHOLDER, standIn))
    .replace(STAND_INS, (character) => held[character.charCodeAt(0) - FIRST_STAND_IN]);
}
