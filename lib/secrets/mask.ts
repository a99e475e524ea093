/** The one place where sensitive text is hidden, before anything is diffed, cut or stored. */

import { mapTexts, someText } from "../json/texts.ts";
import type { Json } from "../json/value.ts";
import { type Pattern, UndecidedPattern } from "../regex/pattern.ts";
import type { Span } from "../text/span.ts";
import { findCredentials, type Match } from "./credentials.ts";
import { namedCredentials } from "./named.ts";
import { findPersonalData } from "./personal.ts";

/**
 * What to hide besides credentials, which are always hidden.
 * @internal
 */
export interface Concealment {
  /** Whatever these match. */
  readonly patterns?: readonly Pattern[];
  /** Personal data. */
  readonly personal?: boolean;
  /** Secrets known by their value, such as the key that a run was given. */
  readonly secrets?: readonly string[];
}

// A shorter match would blot out parts of every word. The patterns still hide those in values.
const SHORTEST_ECHO = 3;
// Each echo is looked for in every text shown, so their number must not grow with the output.
const MOST_ECHOES = 256;
// Past so many matches of a pattern in one text, the rest of the text is hidden unsearched.
const MOST_MATCHES = 10_000;

export class Mask {
  readonly #concealment: Concealment;
  /** Exact texts to hide, with the name that stands in for each. */
  readonly #echoes = new Map<string, string>();
  /** Credentials that only their keys gave away, with their rules. */
  readonly #named = new Map<string, string>();
  /** There was no room for an echo that its pattern alone would miss, so any text might be one. */
  readonly #hidesAll: boolean = false;

  /**
   * What the patterns match anywhere in `source` is hidden wherever it recurs, even where the
   * pattern itself, for want of its context, would not match.
   */
  constructor(concealment: Concealment = {}, source: Json = null) {
    this.#concealment = concealment;
    for (const secret of concealment.secrets ?? []) this.#remember(secret, "secret");
    this.#learnNamed(source);
    if (!concealment.patterns?.length) return;
    this.#hidesAll = someText(source, (text) => {
      for (const { start, end } of this.#forbidden(text)) {
        const match = text.slice(start, end);
        if (this.#echoes.size < MOST_ECHOES) this.#remember(match, "forbidden");
        else if (!this.#hidesAlone(match)) return true;
      }
      return false;
    });
  }

  /** What the patterns matched in the source. */
  get matched(): string[] {
    return [...this.#echoes].flatMap(([echo, rule]) => rule === "forbidden" ? [echo] : []);
  }

  /** Masks recorded text. */
  text(text: string): string {
    if (this.#named.has(text)) return `[masked:${this.#named.get(text)}]`;
    if (this.#hidesAll && text.length >= SHORTEST_ECHO) return "[masked:forbidden]";
    return replaceMatches(text, [...this.#forbidden(text), ...this.#recognised(text)]);
  }

  /** Masks every key, string and number of a recorded value. */
  value(value: Json): Json {
    this.#learnNamed(value);
    return mapTexts(value, (text) => this.text(text));
  }

  /** Masks a sentence of ours. Patterns are not run on it: one like `[a-z]` would leave nothing. */
  message(message: string): string {
    return replaceMatches(message, this.#recognised(message));
  }

  #learnNamed(value: Json): void {
    for (const { secret, rule } of namedCredentials(value)) {
      this.#named.set(secret, rule);
      if (this.#echoes.size < MOST_ECHOES) this.#remember(secret, rule);
    }
  }

  #remember(text: string, rule: string): void {
    if (text.length < SHORTEST_ECHO) return;
    this.#echoes.set(text, rule).set(JSON.stringify(text).slice(1, -1), rule);
  }

  #hidesAlone(match: string): boolean {
    return match.length < SHORTEST_ECHO || this.#echoes.has(match) ||
      this.#forbidden(match).some(({ start, end }) => end - start === match.length);
  }

  #forbidden(text: string): Match[] {
    return (this.#concealment.patterns ?? []).flatMap((pattern) => spansOrAll(pattern, text))
      .map(({ start, end }) => ({ start, end, rule: "forbidden" }));
  }

  #recognised(text: string): Match[] {
    const personal = this.#concealment.personal ? findPersonalData(text) : [];
    const matches = [...findCredentials(text), ...personal];
    for (const [echo, rule] of this.#echoes) {
      for (let start = text.indexOf(echo); start !== -1;) {
        matches.push({ start, end: start + echo.length, rule });
        start = text.indexOf(echo, start + echo.length);
      }
    }
    return matches;
  }
}

/** Masks the credentials in a text. */
export function maskCredentials(text: string): string {
  return replaceMatches(text, findCredentials(text));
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
