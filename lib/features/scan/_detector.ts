/** What a scan looks for: the credentials that are beyond doubt, and the user's own rules. */

import { getOrInsert } from "../../base/maps.ts";
import { UndecidedPattern } from "../../base/regex/pattern.ts";
import type { Span } from "../../base/text/span.ts";
import { inputError } from "../../core/results/diagnostic.ts";
import { isUnopened, readCredentials } from "../../core/secrets/credentials.ts";
import type { Credential } from "../../core/secrets/match.ts";
import { findSplit } from "./_streams.ts";
import type { OwnRule } from "./config.ts";

/** A distinct secret. One detector gives the same object wherever it meets the same secret. */
export type Secret = Pick<Credential, "rule" | "value" | "account">;

// Anything shorter could be guessed from its hash, so it is treated as a password.
const SHORTEST_UNGUESSABLE = 16;

/** Applies the rules of one scan. */
export class Detector {
  readonly #rules: readonly OwnRule[];
  readonly #secrets = new Map<string, Secret>();

  constructor(rules: readonly OwnRule[]) {
    this.#rules = rules;
  }

  /** All matches in `text`, in no order. What could not be unpacked goes to `onUnopened`. */
  find(text: string, onUnopened?: (span: Span) => void): Credential[] {
    const all = readCredentials(text, (decoded) => findSplit(decoded, readCredentials));
    for (const match of all) if (isUnopened(match)) onUnopened?.(match);
    return all.filter(({ doubtful }) => !doubtful).concat(this.findOwn(text));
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

  /** The secrets that are part of a path or of a ref's name. */
  secretsInName(name: string): Secret[] {
    const found = [name, name.replaceAll("/", " ")].flatMap((text) => this.find(text));
    return [...new Set(found.map((credential) => this.secretOf(credential)))];
  }

  /** The one object that stands for a match's secret. */
  secretOf({ rule, value, account }: Credential): Secret {
    const key = JSON.stringify([rule, value, account]);
    // A copy, because a slice would keep all the text around it in memory.
    return getOrInsert(this.#secrets, key, () => structuredClone({ rule, value, account }));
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
