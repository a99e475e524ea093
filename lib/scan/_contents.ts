/** Searches the contents of files for credentials and for the user's own rules. */

import { UndecidedPattern } from "../regex/pattern.ts";
import { inputError } from "../results/diagnostic.ts";
import { type Credential, isJudgedByLine, readCredentials } from "../secrets/credentials.ts";
import type { Span } from "../text/span.ts";
import { newUnits } from "./_revisions.ts";
import { asUtf16, asUtf8, type Window } from "./_windows.ts";
import type { OwnRule } from "./config.ts";

/** A distinct secret. One search gives the same object wherever it meets the same secret. */
export type Secret = Pick<Credential, "rule" | "value" | "account">;

/** A secret on a line of a file. */
export interface Hit {
  readonly secret: Secret;
  readonly line: number;
}

const ALLOW_COMMENT = "agentproof:allow";
// A comment excuses what stands beside it, not the rest of a line of a million characters.
const ALLOW_REACH = 200;

// Below this, comparing saves nothing; above it, a second copy costs too much memory.
const COMPARED_FROM = 2048;
const COMPARED_TO = 32 * 1024 * 1024;

// Anything shorter could be guessed from its hash, so it is treated as a password.
const SHORTEST_UNGUESSABLE = 16;

/** Searches one file after another, and remembers the last clean one to skip what they share. */
export class ContentSearch {
  readonly #rules: readonly OwnRule[];
  readonly #secrets = new Map<string, Secret>();
  #store = new Uint8Array();
  #clean?: { readonly path: string; readonly bytes: Uint8Array };

  constructor(rules: readonly OwnRule[]) {
    this.#rules = rules;
  }

  /** The secrets in a file. Revisions of one `path` are quickest straight after one another. */
  search(bytes: Uint8Array, path?: string): Hit[] {
    const compared = path !== undefined && bytes.length >= COMPARED_FROM &&
      bytes.length <= COMPARED_TO;
    const known = compared && this.#clean?.path === path ? this.#clean.bytes : undefined;
    // The shortcut only ever says that a file is clean. Any doubt, and all of it is searched.
    let outcome = known && this.#searchWhole(newUnits(bytes, known));
    if (!outcome?.isCleanByLine) outcome = this.#searchWhole(bytes);
    if (compared && outcome.isCleanByLine) {
      if (this.#store.length < bytes.length) this.#store = new Uint8Array(bytes.length * 1.25);
      this.#store.set(bytes);
      this.#clean = { path, bytes: this.#store.subarray(0, bytes.length) };
    }
    return outcome.hits;
  }

  /** The secrets that are part of a path or of a ref's name. */
  searchName(name: string): Secret[] {
    const found = [name, name.replaceAll("/", " ")].flatMap((text) => this.#find(text));
    return [...new Set(found.map((credential) => this.#intern(credential)))];
  }

  /** The matches of the user's rules, each within one line. */
  findOwn(text: string): Credential[] {
    if (this.#rules.length === 0) return [];
    const found: Credential[] = [];
    let offset = 0;
    for (const written of text.split("\n")) {
      const line = written.endsWith("\r") ? written.slice(0, -1) : written;
      for (const rule of this.#rules) {
        for (const { start, end } of spansOf(rule, line)) {
          if (start === end) continue;
          found.push({
            rule: rule.id,
            start: offset + start,
            end: offset + end,
            value: line.slice(start, end),
            account: rule.password || end - start < SHORTEST_UNGUESSABLE ? "" : undefined,
          });
        }
      }
      offset += written.length + 1;
    }
    return found;
  }

  #find(text: string): Credential[] {
    return readCredentials(text).filter(({ doubtful }) => !doubtful).concat(this.findOwn(text));
  }

  #searchWhole(bytes: Uint8Array): { hits: Hit[]; isCleanByLine: boolean } {
    const hits: Hit[] = [];
    let [isBinary, isByLine] = [false, true];
    const searchWindows = (windows: Iterable<Window>) => {
      let line = 1;
      for (const { text, start, end } of windows) {
        isBinary ||= text.includes("\0");
        isByLine &&= isJudgedByLine(text);
        let lineEnd = text.indexOf("\n", start);
        const moveTo = (offset: number) => {
          for (; lineEnd !== -1 && lineEnd < offset; line++) {
            lineEnd = text.indexOf("\n", lineEnd + 1);
          }
        };
        for (const found of this.#find(text).sort((a, b) => a.start - b.start)) {
          if (found.start < start || found.start >= end || isAllowed(text, found)) continue;
          moveTo(found.start);
          hits.push({ secret: this.#intern(found), line });
        }
        if (end < text.length) moveTo(end);
      }
    };
    searchWindows(asUtf8(bytes));
    if (isBinary) asUtf16(bytes).forEach(searchWindows);
    return { hits, isCleanByLine: hits.length === 0 && isByLine && !isBinary };
  }

  #intern({ rule, value, account }: Credential): Secret {
    const key = JSON.stringify([rule, value, account]);
    let secret = this.#secrets.get(key);
    if (!secret) {
      // A copy, because a slice would keep the whole file's text in memory.
      this.#secrets.set(key, secret = structuredClone({ rule, value, account }));
    }
    return secret;
  }
}

function spansOf({ id, pattern }: OwnRule, line: string): Span[] {
  try {
    return pattern.spans(line);
  } catch (error) {
    if (!(error instanceof UndecidedPattern)) throw error;
    throw inputError("config", `the pattern of rule "${id}" ${error.message}`, {
      help: "simplify it: avoid back-references and large counts on groups",
    });
  }
}

function isAllowed(text: string, { start, end }: Span): boolean {
  const before = text.slice(Math.max(0, start - ALLOW_REACH), start).split("\n").at(-1)!;
  const [after] = text.slice(end, end + ALLOW_REACH).split("\n", 1);
  return before.includes(ALLOW_COMMENT) || after.includes(ALLOW_COMMENT);
}
