/**
 * Decides which recorded words a draft may repeat. No detector knows a person's name or a password
 * from any other word, so a word is copied only if it looks like part of a program's vocabulary.
 */

import { findCredentials } from "../../core/secrets/credentials.ts";
import { findPersonalData } from "../../core/secrets/personal.ts";
import { GIVEN_NAMES } from "./_given_names.ts";

/** Longer names than this are refused by the providers' own tool definitions. */
const NAME = /^[@$_]{0,2}\p{L}[\p{L}\p{M}\d_ .:/-]{0,63}$/u;
/** `sha256` and `line_2` are names; more digits than that make an id. */
const FEW_DIGITS = /^\D*(\d{1,3}\D*)?$/;
const IDENTIFIER = /^[@$_]*[\p{Ll}\p{Lo}]\S*$/u;
const FULL_NAME = /\p{Lu}\S* .*\p{Lu}/u;

const LONGEST_LABEL = 32;
const PLAIN_LABEL = /^([a-z]+([_-][a-z]+){0,3}|[A-Z]+(_[A-Z]+){0,3})\d?$/;
const WORDY_LABEL = /^\p{L}+([ _/-]\p{L}+){0,2}\d?$/u;

function words(list: string): ReadonlySet<string> {
  return new Set(list.split(/\s+/));
}

/** A field whose name ends in one of these holds labels. */
const LABEL_FIELDS = words(`action category class classification currency decision department grade
  intent kind label language level mode outcome priority queue rating risk role sentiment severity
  status tag tier tone topic type urgency verdict`);

/** A field with one of these in its path may hold people, places or secrets. */
const PRIVATE_FIELDS = words(`account address agent alias applicant approver assigned assignee
  attendee auth author buyer by caller candidate cc city client code company contact cookie creator
  credential customer doctor driver email employee employer first firstname from given guest handle
  host id key last lastname lead location login manager member name nickname operator owner
  participant pass passcode passenger passphrase passwd password patient people person phone pin pwd
  recipient rep reporter requester reviewer secret seller sender session signature speaker street
  student surname to token town user username who`);

/** Whether a credential or personal data can be recognised in a text. */
export function isSensitive(text: string): boolean {
  return findCredentials(text).length > 0 || findPersonalData(text).length > 0;
}

/** The words of `firstName` or `first_name`, in lower case. */
function wordsOf(text: string): string[] {
  return text.split(/[^\p{L}]+|(?<=\p{Ll})(?=\p{Lu})/u).map((word) => word.toLowerCase());
}

/** `maria` and `john_smith` have the form of a label or a field. */
function opensWithGivenName(text: string): boolean {
  return GIVEN_NAMES.has(wordsOf(text)[0]);
}

/** Whether a key or a tool's name reads as a name that a programmer chose. */
export function isName(text: string): boolean {
  return NAME.test(text) && FEW_DIGITS.test(text) && !isSensitive(text);
}

/** Whether a tool's name may be copied. */
export function isToolName(text: string): boolean {
  return isName(text) && !text.includes(" ");
}

/** How a key was met. */
interface Sighting {
  /** The keys above it. */
  readonly above: readonly string[];
  /** Every object there has it. */
  readonly always: boolean;
  /** More than one case has it. */
  readonly recurs: boolean;
  /** The objects there are records with fields, and not tables with data for keys. */
  readonly inRecord: boolean;
}

/** Whether a key names a field, and so may be copied, or is data, as in `{"Jane Doe": 3}`. */
export function isFieldName(key: string, { above, always, recurs, inRecord }: Sighting): boolean {
  if (!isName(key) || opensWithGivenName(key)) return false;
  if (!always) return recurs && inRecord && IDENTIFIER.test(key);
  if (IDENTIFIER.test(key)) return true;
  return above.length === 0 ? recurs || !FULL_NAME.test(key) : recurs && !FULL_NAME.test(key);
}

/** Whether a text is short enough to be worth counting as a label. */
export function mayBeLabel(text: string): boolean {
  return text.length <= LONGEST_LABEL;
}

/** Whether the texts found under these keys are labels. `Billing` is one only where a key says so. */
export function areLabels(texts: readonly string[], keys: readonly string[]): boolean {
  const path = keys.flatMap(wordsOf);
  const isAmong = (list: ReadonlySet<string>, word = "") =>
    [word, word.replace(/s$/, ""), word.replace(/es$/, ""), word.replace(/ies$/, "y")]
      .some((form) => list.has(form));
  const declared = isAmong(LABEL_FIELDS, path.at(-1));
  if (!declared && path.some((word) => isAmong(PRIVATE_FIELDS, word))) return false;
  return texts.every((text) =>
    (PLAIN_LABEL.test(text) || (declared && WORDY_LABEL.test(text))) && !isSensitive(text) &&
    !opensWithGivenName(text)
  );
}
