/** The boundary between recorded text and what may be shown or stored. */

import { mapStrings, mapTexts, someText, visitTexts } from "../../base/json/texts.ts";
import type { Json } from "../../base/json/value.ts";
import { getOrInsert } from "../../base/maps.ts";
import { type Pattern, UndecidedPattern } from "../../base/regex/pattern.ts";
import type { Concealment } from "../../base/shape/shape.ts";
import { formsOf } from "../../base/text/forms.ts";
import type { Span } from "../../base/text/span.ts";
import { KnownTexts, SHORTEST_KNOWN } from "./_known.ts";
import { findCredentials } from "./credentials.ts";
import { isDistinct } from "./echoes.ts";
import { type Masked, maskTexts, ours } from "./masked.ts";
import type { Match } from "./match.ts";
import {
  echoesOf,
  type Finder,
  findInAnyForm,
  findInValue,
  findSensitive,
  visitPlaces,
} from "./places.ts";

// Past so many matches of a pattern in one text, the rest of the text is hidden unsearched.
const MOST_MATCHES = 10_000;

const MAY_NAME_A_SECRET = /key|token|secret|passw|authorization|curl|mysql|mariadb/i;

export const FORBIDDEN: Masked = ours`[masked:forbidden]`;
export const PART: Masked = ours`[masked:part]`;

export const PLACEHOLDER: RegExp = /\[masked:[a-z\d-]+\]/g;
const PLACEHOLDER_RUN = /(\[masked:[a-z\d-]+\])(?:\[masked:[a-z\d-]+\])+/g;
// Unicode sets these 32 code points aside for a program's own use.
const STAND_INS = /[\ufdd0-\ufdef]/g;
const FIRST_STAND_IN = 0xfdd0;
const MOST_STAND_INS = 32;
// Hiding one match can lay bare the edge of another, as `\bcat` does in `catcat`.
const MOST_PASSES = 4;
/** So many letters and digits in a row tell that a value was taken from a hidden text. */
const TELLING = 4;

/** The essence of a source: the pieces of what is hidden in it, and all the rest. */
interface Split {
  readonly hidden: ReadonlySet<string>;
  readonly shown: string;
}

export class Mask {
  readonly #concealment: Concealment;
  readonly #find: Finder;
  /** Texts from this trial, to hide wherever they recur in it. */
  readonly #echoes = new KnownTexts();
  /** The texts that a pattern matched in or labels, to hide where a message quotes them. */
  readonly #withheld = new KnownTexts();
  readonly #keys?: KnownTexts;
  readonly #leaks?: KnownTexts;
  readonly #sources = new Map<Json, Split>();

  /**
   * What the patterns match anywhere in `source` is hidden wherever it recurs, even where the
   * pattern itself, for want of its context, would not match. So are the command's `keys`,
   * and the `leaks` of other trials.
   */
  constructor(
    concealment: Concealment = {},
    source: Json = null,
    keys?: KnownTexts,
    leaks?: KnownTexts,
  ) {
    this.#concealment = concealment;
    this.#find = concealment.personal ? findSensitive : findCredentials;
    this.#keys = keys;
    this.#leaks = leaks;
    for (const secret of concealment.secrets ?? []) this.#echoes.add(secret, "secret");
    for (const match of concealment.matched ?? []) this.#echoes.add(match, "forbidden");
    for (const value of [source, ...concealment.written ?? []]) this.#learnPlaced(value);
    visitTexts(source, (text) => this.#learnNamed(text));
    if (!concealment.patterns?.length) return;
    someText(source, (written) => {
      for (const { text } of formsOf(written)) {
        for (const { start, end } of this.#forbidden(text)) {
          this.#echoes.add(text.slice(start, end), "forbidden");
          this.#withheld.add(written, "forbidden");
        }
      }
      return false;
    });
  }

  /** What the patterns matched in the source. */
  get matched(): string[] {
    return [...this.#echoes.rules].flatMap(([echo, rule]) => rule === "forbidden" ? [echo] : []);
  }

  /**
   * Whether a value that was cut or worked out from `source` gives away some of what is hidden
   * there. No detector knows half a key. If it is a text or a number, it is hidden from now on.
   */
  trace(value: Json, source: Json): boolean {
    const { hidden, shown } = getOrInsert(this.#sources, source, () => this.#split(source));
    if (hidden.size === 0) return false;
    const left = essence(this.value(value));
    if (left.length < SHORTEST_KNOWN || shown.includes(left)) return false;
    const isTaken = left.length < TELLING
      ? [...hidden].some((piece) => piece.includes(left))
      : piecesOf(left).some((piece) => hidden.has(piece));
    if (isTaken && typeof value !== "object") this.#echoes.add(String(value), "part");
    return isTaken;
  }

  #split(source: Json): Split {
    const hidden = new Set<string>();
    const masked = mapTexts(source, (text) =>
      hide(text, (form) => {
        const matches = this.#hidden(form);
        for (const { start, end } of matches) {
          for (const piece of piecesOf(essence(form.slice(start, end)))) hidden.add(piece);
        }
        return matches;
      }));
    return { hidden, shown: hidden.size > 0 ? essence(masked) : "" };
  }

  /** Masks every key, string and number of a recorded value. */
  value<T extends Json | undefined>(value: T): Masked<T> {
    if (typeof value === "object") this.#learnPlaced(value);
    return maskTexts(value, (text) => this.#text(text));
  }

  /**
   * Masks the strings in something of our own, such as a sentence or a result that quotes a name.
   * Patterns are not run on it: one like `[a-z]` would leave nothing.
   */
  wording<T>(own: T): Masked<T> {
    return mapStrings(own, (text) => hide(text, (form) => this.#recognised(form))) as Masked<T>;
  }

  /** Masks text that may be masked already. It comes out the same whether or not it was. */
  again(text: string): Masked {
    // An older file has the rest of a text around the place of a match.
    if (this.#concealment.patterns?.length && text.includes(FORBIDDEN)) return FORBIDDEN;
    for (let pass = 0, before; pass < MOST_PASSES && text !== before; pass++) {
      before = text;
      text = aroundPlaceholders(text, (text) => this.#text(text));
    }
    return text as Masked;
  }

  #text(text: string): Masked {
    return hide(text, (form) => this.#hidden(form)) as Masked;
  }

  /** What only its place gives away is hidden wherever it recurs, since it may be shown alone. */
  #learnPlaced(value: Json): void {
    if (this.#concealment.patterns?.length) this.#learnLabelled(value);
    for (const { secret, rule } of findInValue(value, this.#find, { onlyPlaced: true })) {
      for (const text of echoesOf(secret, rule)) this.#echoes.add(text, rule);
    }
  }

  /** A path into a result, or the words of a command, can show a secret apart from its name. */
  #learnNamed(text: string): void {
    if (!MAY_NAME_A_SECRET.test(text)) return;
    for (const { start, end, rule } of findCredentials(text)) {
      for (const echo of echoesOf(text.slice(start, end), rule)) {
        if (isDistinct(echo, rule)) this.#echoes.add(echo, rule);
      }
    }
  }

  /** Under the pattern "password", what matters in `{"password": "hunter2"}` is the value. */
  #learnLabelled(value: Json): void {
    const known = new Map<string, boolean>();
    const matches = (label: string | number) =>
      typeof label === "string" && label !== "" &&
      (label.includes(FORBIDDEN) ||
        getOrInsert(known, label, () => this.#forbidden(label).length > 0));
    visitPlaces(value, "", {
      scalar: (text, label, pointer) => {
        if (matches(label) || pointer.some(matches)) this.#withheld.add(String(text), "forbidden");
      },
      lines() {},
    });
  }

  #hidden(text: string): Match[] {
    // A pattern such as "password" often matches only the label of what it is there to protect.
    if (this.#forbidden(text).length > 0) {
      return [{ start: 0, end: text.length, rule: "forbidden" }];
    }
    return [...this.#recognised(text), ...this.#leaks?.find(text) ?? []];
  }

  #forbidden(text: string): Match[] {
    return (this.#concealment.patterns ?? []).flatMap((pattern) => spansOrAll(pattern, text))
      .map(({ start, end }) => ({ start, end, rule: "forbidden" }));
  }

  #recognised(text: string): Match[] {
    return [
      ...this.#withheld.find(text),
      ...this.#find(text),
      ...this.#keys?.find(text) ?? [],
      ...this.#echoes.find(text),
    ];
  }
}

/** The letters and digits of a value, which survive a change of case, a split and a join. */
function essence(value: Json): string {
  let all = "";
  visitTexts(value, (text) => all += text);
  return all.replace(PLACEHOLDER, "").toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
}

function piecesOf(text: string): string[] {
  const length = Math.max(1, text.length - TELLING + 1);
  return Array.from({ length }, (_, start) => text.slice(start, start + TELLING));
}

/** Replaces what `find` finds in any form of a text, so that no escape or typography hides it. */
export function hide(written: string, find: (text: string) => Match[]): string {
  return replaceMatches(written, findInAnyForm(written, find));
}

/** Each placeholder becomes one character meanwhile, so that a pattern like `mask` passes it by. */
export function aroundPlaceholders(text: string, mask: (text: string) => string): string {
  const held = [...new Set([...text.match(STAND_INS) ?? [], ...text.match(PLACEHOLDER) ?? []])]
    .slice(0, MOST_STAND_INS);
  const standIn = (piece: string) =>
    held.includes(piece) ? String.fromCharCode(FIRST_STAND_IN + held.indexOf(piece)) : piece;
  return mask(text.replace(STAND_INS, standIn).replace(PLACEHOLDER, standIn))
    .replace(STAND_INS, (character) => held[character.charCodeAt(0) - FIRST_STAND_IN])
    .replace(PLACEHOLDER_RUN, "$1");
}

const PERSONAL_RULE = /^(?:email|phone|card|iban|ssn)$/;

/** Where a mask has hidden personal data, or a credential that was known by its form or place. */
export function findMasked(text: string, kind: "personal" | "credential"): Match[] {
  return [...text.matchAll(/\[masked:(?!(?:secret|forbidden|part)\])([a-z\d-]+)\]/g)]
    .map(({ 0: { length }, 1: rule, index }) => ({ rule, start: index, end: index + length }))
    .filter(({ rule }) => PERSONAL_RULE.test(rule) === (kind === "personal"));
}

/** Masks something of our own that belongs to no command's trials, such as an error. */
export function maskCredentials<T>(own: T): Masked<T> {
  return new Mask().wording(own);
}

/** Whatever was not searched, or could not be decided, might match. */
function spansOrAll(pattern: Pattern, text: string): Span[] {
  try {
    const spans = pattern.spans(text, MOST_MATCHES);
    if (spans.length === MOST_MATCHES) spans.push({ start: spans.at(-1)!.end, end: text.length });
    return spans.filter(({ start, end }) => end > start);
  } catch (error) {
    if (error instanceof UndecidedPattern) return [{ start: 0, end: text.length }];
    throw error;
  }
}

/** Matches that overlap or touch become one placeholder, so that their lengths do not show. */
function replaceMatches(text: string, matches: Match[]): string {
  if (matches.length === 0) return text;
  let masked = "";
  let done = -1;
  for (const { start, end, rule } of matches.sort((a, b) => a.start - b.start)) {
    if (start > done) masked += `${text.slice(Math.max(0, done), start)}[masked:${rule}]`;
    done = Math.max(done, end);
  }
  return masked + text.slice(done);
}
