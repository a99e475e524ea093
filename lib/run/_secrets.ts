/** Keeps the target's own keys out of everything that is written, whatever their format. */

import { mapTexts } from "../json/texts.ts";
import type { Json } from "../json/value.ts";

/** What people give a server that wants no key. Hiding these would blot ordinary words out. */
const PLACEHOLDER = /^(.{0,2}|x+|key|none|empty|test|dummy|ollama|lm-studio)$/is;

export class Secrets {
  /** Each secret in every spelling that an echo is likely to have, longest first. */
  readonly spellings: readonly string[];

  constructor(secrets: readonly string[]) {
    const spellings = secrets.filter((secret) => !PLACEHOLDER.test(secret)).flatMap((secret) => {
      const escaped = JSON.stringify(secret).slice(1, -1);
      return [secret, escaped, escaped.replaceAll("/", "\\/"), encodeURIComponent(secret)];
    });
    this.spellings = [...new Set(spellings)].sort((a, b) => b.length - a.length);
  }

  /** A copy with these secrets hidden, and nothing else. */
  hide<T extends Json>(value: T): T {
    const hideIn = (text: string) =>
      this.spellings.reduce((text, secret) => text.replaceAll(secret, "[masked:secret]"), text);
    return mapTexts(value, hideIn) as T;
  }
}
