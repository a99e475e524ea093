/**
 * Finds sensitive text within a value, where its place may be all that gives it away: the key above
 * it, the name beside it, or the lines around it. The leak checks, the masks and `sanitize` all
 * read a value through this, so that they agree.
 */

import { parseJson } from "../../base/json/parse.ts";
import { child } from "../../base/json/path.ts";
import { isList, isNumber, isObject, type Json, type Pointer } from "../../base/json/value.ts";
import { formsOf, hasOtherForms } from "../../base/text/forms.ts";
import { isTelling, LISTED_HEADER, LOGIN_SCHEME, SECRET_NAMES } from "./_labels.ts";
import { KEY_LABEL } from "./_private_keys.ts";
import { findCredentials, withoutOverlaps } from "./credentials.ts";
import type { Match } from "./match.ts";
import { findPersonalData } from "./personal.ts";

export { isTelling, LISTED_HEADER, LOGIN_SCHEME, SECRET_NAMES };

/** Finds sensitive text. The `label` is the key or the name that the text stands under. */
export type Finder = (text: string, label?: string) => Match[];

/** Finds credentials and personal data. */
export const findSensitive: Finder = (text, label) => {
  const [credentials, personal] = [findCredentials(text, label), findPersonalData(text, label)];
  return credentials.length === 0 ? personal : [...credentials, ...personal];
};

/** What `find` finds in any form of a text, so that no escape or typography hides it. */
export function findInAnyForm(written: string, find: Finder, label?: string): Match[] {
  if (!hasOtherForms(written)) return find(written, label);
  return formsOf(written).flatMap(({ text, original, isTooDeep }) =>
    isTooDeep
      ? { start: 0, end: written.length, rule: "escaped" }
      : find(text, label).map((match) => ({ ...original(match), rule: match.rule }))
  );
}

// What these keys hold is whatever their holder is, as in `{"phone": {"home": "..."}}`.
const PART_OF_HOLDER =
  /^(?:(?:string|int|array)?_?values?|number|num|text|home|work|office|primary|secondary|main|const|enum)$/i;
const NAME_OF_PAIR = /^(?:name|key|header|field|label|type|system)$/i;
const LONGEST_NAME = 40;
const OPENS_WITH_VALUE = /^\W*(?:value\W+)?(?:\d|(?:\w+ )?[\w+/.=-]{16})/i;
const GROUP = /(?:headers|cookies)(?:\[\])?$/i;

/** The label of what is at `step` in a `holder`, which itself has `label`. */
function labelOf(holder: Json | undefined, step: string | number, label: string): string {
  const isGroup = GROUP.test(label);
  if (typeof step === "number") {
    const previous = isList(holder) ? holder[step - 1] : undefined;
    if (typeof previous !== "string") return isGroup && !label.endsWith("]") ? `${label}[]` : label;
    const isPair = isGroup && step % 2 === 1 && /\]$|raw_?headers$/i.test(label);
    if (isPair) return inGroup(label, previous);
    return mayLabel(previous, (holder as readonly Json[])[step]) && isTelling(previous)
      ? previous
      : label;
  }
  if (isGroup && !label.endsWith("]")) return inGroup(label, step);
  if (step === "cookies" && isObject(holder) && "headers" in holder) return "headers cookies";
  if (!PART_OF_HOLDER.test(step)) return step;
  for (const key in isObject(holder) && /value/i.test(step) ? holder : {}) {
    const name = child(holder, key);
    if (typeof name !== "string" || !NAME_OF_PAIR.test(key)) continue;
    if (isGroup) return inGroup(label, name);
    if (isTelling(name)) return name;
  }
  return label;
}

/** Reading the end of every message in a conversation would be slow, and nearly always in vain. */
function mayLabel(previous: string, item: Json): boolean {
  return previous.length <= LONGEST_NAME ||
    (typeof item === "string" && OPENS_WITH_VALUE.test(item.slice(0, 2 * LONGEST_NAME)));
}

function inGroup(group: string, name: string): string {
  return /cookies/i.test(group) ? group.replace(/s(?:\[\])?$/i, "") : `headers ${name}`;
}

/** The label of what is at `pointer` within a value that has `label`. */
export function labelAt(value: Json | undefined, pointer: Pointer, label = ""): string {
  for (const step of pointer) {
    const isIndex = !isObject(value) && /^-?\d+$/.test(String(step));
    label = labelOf(value, isIndex ? Number(step) : String(step), label);
    value = child(value, String(step));
  }
  return label;
}

/** Is shown all that a value holds. Each `pointer` changes as the walk goes on. */
export interface PlaceVisitor {
  /** A key comes with the pointer of its object. */
  key?(key: string, pointer: Pointer): void;
  scalar(value: string | number | bigint, label: string, pointer: Pointer): void;
  /** A list of texts, in which a private key or wrapped base64 may run from one to the next. */
  lines(lines: readonly string[], pointer: Pointer): void;
}

const NARROWEST_WRAP = 60;
const FULL_LINE = /^[\w+/-]+\s*$/;

export function visitPlaces(value: Json, label: string, visitor: PlaceVisitor): void {
  const pointer: (string | number)[] = [];
  const visit = (value: Json, label: string): void => {
    if (typeof value === "string" || isNumber(value)) visitor.scalar(value, label, pointer);
    else if (isList(value)) {
      if (value.length > 1 && value.some(mayRunOn)) {
        visitor.lines(value.map((item) => typeof item === "string" ? item : "\0"), pointer);
      }
      for (let index = 0; index < value.length; index++) {
        pointer.push(index);
        visit(value[index], labelOf(value, index, label));
        pointer.pop();
      }
    } else if (isObject(value)) {
      for (const key in value) {
        visitor.key?.(key, pointer);
        pointer.push(key);
        visit(value[key], labelOf(value, key, label));
        pointer.pop();
      }
    }
  };
  visit(value, label);
}

function mayRunOn(line: Json): boolean {
  return typeof line === "string" && (line.includes(KEY_LABEL) ||
    (line.length >= NARROWEST_WRAP && FULL_LINE.test(line.slice(-NARROWEST_WRAP))));
}

/** Something sensitive that runs over several lines of a list. Never print the `secret`. */
export interface AcrossLines {
  readonly rule: string;
  readonly secret: string;
  /** Its share of each line, with that line's index. */
  readonly pieces: readonly { index: number; start: number; end: number }[];
}

/** Notebooks keep the line break at the end of each line, and most other writers do not. */
export function findAcrossLines(lines: readonly string[], find: Finder): AcrossLines[] {
  const ended = lines.map((line) => line.endsWith("\n") ? line : `${line}\n`);
  const text = ended.join("");
  let [first, firstStart] = [0, 0];
  return withoutOverlaps(findInAnyForm(text, find)).flatMap(({ rule, start, end }) => {
    while (firstStart + ended[first].length <= start) firstStart += ended[first++].length;
    const pieces = [];
    for (let [index, from] = [first, firstStart]; from < end; from += ended[index++].length) {
      const piece = { start: Math.max(0, start - from), end: end - from };
      pieces.push({ index, ...piece, end: Math.min(piece.end, lines[index].length) });
    }
    return pieces.length > 1 ? [{ rule, secret: text.slice(start, end), pieces }] : [];
  });
}

/** The list or object that a text spells, as a tool call's arguments do. */
export function jsonIn(text: string): { value: Json; repeatsKey: boolean } | undefined {
  if (!/^\s*(?:\{\s*"|\[\s*["{[\d])/.test(text)) return undefined;
  try {
    let repeatsKey = false;
    const value = parseJson(text, () => repeatsKey = true);
    return { value, repeatsKey };
  } catch {
    return undefined;
  }
}

/** Something sensitive in a value. Never print the `secret`. */
export interface Placed {
  readonly rule: string;
  readonly secret: string;
  /** The text that holds it or where it begins; for a key, the key's object. */
  readonly pointer: Pointer;
  readonly isKey: boolean;
}

/** How a secret may recur: each line of a list is shown by itself, and a token without its scheme. */
export function echoesOf(secret: string, rule: string): string[] {
  const tokens = rule === "header" && secret.match(/[^\s;,="]{8,}=*(?![^\s;,"])/g) || [];
  return [secret, ...secret.split("\n"), ...tokens].map((text) => text.trim());
}

// Deeper than this, JSON within a string is searched as text, so that the stack holds.
const DEEPEST_OPENED = 100;

/**
 * All that `find` finds in a value that has `label`. With `onlyPlaced`, it skips the texts whose
 * places add nothing to what a search of the text alone would find.
 */
export function findInValue(
  value: Json,
  find: Finder,
  { label = "", onlyPlaced = false } = {},
): Placed[] {
  const found: Placed[] = [];
  const search = (value: Json, label: string, depth: number, within?: Pointer) => {
    const add = (text: string, label: string, pointer: Pointer, isKey = false) => {
      for (const { rule, start, end } of findInAnyForm(text, find, label)) {
        const secret = text.slice(start, end);
        found.push({ rule, secret, pointer: within ?? [...pointer], isKey: isKey && !within });
      }
    };
    visitPlaces(value, label, {
      key: onlyPlaced ? undefined : (key, pointer) => add(key, "", pointer, true),
      scalar(value, label, pointer) {
        if (typeof value !== "string") {
          // Beside a comma, in JSON that is read as text, a number may pass for a fraction.
          if (!onlyPlaced || Math.abs(Number(value)) >= 1e6) add(String(value), label, pointer);
          return;
        }
        const inner = depth + pointer.length < DEEPEST_OPENED ? jsonIn(value) : undefined;
        if (inner) search(inner.value, label, depth + pointer.length + 1, within ?? [...pointer]);
        // Parsing keeps only the last value of a repeated key.
        if (inner?.repeatsKey === false) return;
        if (!onlyPlaced || isTelling(label)) add(value, label, pointer);
      },
      lines(lines, pointer) {
        for (const { rule, secret, pieces: [{ index }] } of findAcrossLines(lines, find)) {
          found.push({ rule, secret, pointer: within ?? [...pointer, index], isKey: false });
        }
      },
    });
  };
  search(value, label, 0);
  return found;
}
