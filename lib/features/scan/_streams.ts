/**
 * Finds the secrets that are split over the events of a stream. It picks the pieces out of text
 * and parses nothing, so a file of any size and format will do: JSON in JSON, in YAML or in CSV.
 */

import { asWritten, rewritten } from "../../base/text/forms.ts";
import type { Span } from "../../base/text/span.ts";
import type { Credential } from "../../core/secrets/match.ts";
import { SIGN_OF_PIECES, TEXT_KEYS } from "../../core/traffic/pieces.ts";
import type { Window } from "./_windows.ts";

interface Piece {
  readonly text: string;
  readonly line: number;
  /** How many windows, signs of an event and ends of a response came before it. */
  readonly window: number;
  readonly signs: number;
  readonly ends: number;
}

const OPENS_PIECE = new RegExp(
  String.raw`"(${[...TEXT_KEYS].join("|")})(\\{0,7}"|"")\s*:\s*\2`,
);

/** A text's key, the index that tells it from others, the end of a response, or a sign of an event. */
const FIELD = new RegExp(
  [
    OPENS_PIECE.source,
    String.raw`[iI]ndex\\*"+:\s*(\d+)\b(?!,\s*\\*"+token\\*"+:\s*\{)`,
    String.raw`(eason\\*"+:\s*\\*"|_stop\\*"|\.done\\*"|"done\\*"+:\s*true)`,
    SIGN_OF_PIECES.source,
  ].join("|"),
  "g",
);
/** YAML folds a quoted text anywhere. */
const FOLD = /\\\r?\n[ \t]*(?:\\(?= ))?/g;
/** Claude Code names the sub-agent after each event. */
const AGENT = /[^\n]{0,500}?"parent_tool_use_id": ?"([\w-]+)/y;
/** The events of one secret may be spread over this many windows, which is half a megabyte. */
const REACH = 2;

/** A stream has signs of events, and pieces of text. Much code has one or the other, such as "done". */
export type StreamPart = "sign" | "piece";

/** Takes the windows of one file in order. */
export class StreamSearch {
  /** Each with the line where it begins. */
  readonly found: { credential: Credential; line: number }[] = [];
  readonly #find: (text: string) => Credential[];
  readonly #texts = new Map<string, Piece[]>();
  #index = "0";
  #window = 0;
  #signs = 0;
  #ends = 0;

  constructor(find: (text: string) => Credential[]) {
    this.#find = find;
  }

  /** Adds the parts of a stream that the window has to `seen`. */
  read(window: Window, seen?: Set<StreamPart>): void {
    if (SIGN_OF_PIECES.test(window.text)) {
      this.#collect(window);
      seen?.add("sign");
    }
    if (seen && (this.#texts.size > 0 || OPENS_PIECE.test(window.text))) seen.add("piece");
    if (++this.#window % (2 * REACH) === 0) this.#search(this.#window - REACH);
  }

  close(): this {
    this.#search(Infinity);
    return this;
  }

  #collect({ text: written, start, end, lineAt }: Window): void {
    const plain = asWritten(written);
    const { text, original } = written.includes("\\") && rewritten(plain, FOLD, () => "") || plain;
    const hasAgents = text.includes('"parent_tool_use_id"');
    let [line, lineEnd] = [lineAt(start), written.indexOf("\n", start)];
    FIELD.lastIndex = 0;
    for (let field; (field = FIELD.exec(text));) {
      const at = original({ start: field.index, end: field.index + 1 }).start;
      if (at >= end) break;
      if (at < start) continue;
      const { 1: key, 2: quote, 3: index, 4: ending } = field;
      if (index) this.#index = index;
      else if (ending) this.#ends++;
      else if (!key || key.endsWith("elta")) this.#signs++;
      if (!key) continue;
      const piece = text.slice(FIELD.lastIndex, closing(text, FIELD.lastIndex, quote));
      // A recorded response holds its whole stream as one string.
      if (piece === "" || piece.includes('"') && SIGN_OF_PIECES.test(piece)) continue;
      AGENT.lastIndex = FIELD.lastIndex += piece.length;
      for (; lineEnd !== -1 && lineEnd < at; line++) lineEnd = written.indexOf("\n", lineEnd + 1);
      const name = key + this.#index + (hasAgents && AGENT.exec(text)?.[1] || "");
      const pieces = this.#texts.get(name) ?? this.#texts.set(name, []).get(name)!;
      pieces.push({
        text: piece,
        line,
        window: this.#window,
        signs: this.#signs,
        ends: this.#ends,
      });
    }
  }

  /** Reports what begins before a window, and lets go of the pieces up to there. */
  #search(before: number): void {
    for (const [name, pieces] of this.#texts) {
      // An event has one piece of a text. More are its alternatives, or are not of a stream.
      for (const events of runsOf(pieces, (last, next) => last.signs !== next.signs)) {
        // An end is only a hint: it may be another choice's, and Gemini has put one in each event.
        const responses = runsOf(events, (last, next) => last.ends === next.ends);
        const taken = new Set<Piece>();
        if (responses[0]?.length !== events.length) responses.push(events);
        for (const run of responses) this.#searchRun(run, taken, before);
      }
      const later = pieces.filter(({ window }) => window >= before);
      if (later.length > 0) this.#texts.set(name, later);
      else this.#texts.delete(name);
    }
  }

  #searchRun(pieces: readonly Piece[], taken: Set<Piece>, before: number): void {
    const whole = pieces.map(({ text }) => text).join("");
    let [index, from] = [0, 0];
    for (const credential of this.#find(whole).sort((a, b) => a.start - b.start)) {
      while (from + pieces[index].text.length <= credential.start) {
        from += pieces[index++].text.length;
      }
      const first = pieces[index];
      const beginsAlike = ({ start }: Span) => from + start === credential.start;
      // What is in one piece has been found as plain text.
      const isSplit = credential.end > from + first.text.length &&
        !this.#find(first.text).some(beginsAlike);
      if (!isSplit || first.window >= before || taken.has(first)) continue;
      taken.add(first);
      this.found.push({ credential, line: first.line });
    }
  }
}

/** The runs of two or more pieces that each `follow` the last. */
function runsOf(
  pieces: readonly Piece[],
  follow: (last: Piece, next: Piece) => boolean,
): Piece[][] {
  const runs: Piece[][] = [];
  for (let [start, end] = [0, 1]; start < pieces.length; end++) {
    if (end < pieces.length && follow(pieces[end - 1], pieces[end])) continue;
    if (end - start > 1) runs.push(pieces.slice(start, end));
    start = end;
  }
  return runs;
}

/** Where the string ends that `quote` opened, at any depth of escapes. If it does not, it is empty. */
function closing(text: string, from: number, quote: string): number {
  const depth = quote === '""' ? 0 : quote.length - 1;
  for (let at = text.indexOf('"', from); at !== -1; at = text.indexOf('"', at + 1)) {
    let escapes = 0;
    while (text[at - escapes - 1] === "\\") escapes++;
    if (escapes < depth) break;
    if (escapes % (2 * depth + 2) === depth) return at - depth;
    if (quote === '""') at++;
  }
  return from;
}

/** The split secrets in a text that is whole, such as a body that was unpacked. */
export function findSplit(text: string, find: (text: string) => Credential[]): Credential[] {
  const search = new StreamSearch(find);
  search.read({ text, start: 0, end: text.length, lineAt: () => 1 });
  return search.close().found.map(({ credential }) => credential);
}
