/**
 * Our own entries in a transcript that was made from traffic: what belongs to another thread than
 * the user's, the tools that were offered, and what the traffic leaves open.
 *
 * ```json
 * { "agentproof_thread": 1, "entries": [], "lacks": { "user": "why" } }
 * ```
 */

import type { Json } from "../../base/json/value.ts";
import type { Gaps } from "../results/trial.ts";
import { assembled } from "./_assemble.ts";
import type { Reader } from "./_reader.ts";

const KEY = "agentproof_thread";
const GAPS: readonly (keyof Gaps)[] = ["calls", "usage", "ending", "output", "thread", "user"];

export const threadEntry: Reader = {
  recognises: (entry) => entry.has(KEY),

  read(entry, conversation, readEntry) {
    conversation.inThread(entry.get(KEY).count(), () => {
      for (const each of assembled(entry.get("entries").items())) readEntry(each, conversation);
    });
    for (const tool of entry.get("offered").items()) conversation.offered.add(tool.text());
    for (const gap of GAPS) {
      if (entry.get("lacks").has(gap)) {
        conversation.lacks({ [gap]: entry.get("lacks").get(gap).text() });
      }
    }
  },
};

export function inThread(thread: number, entries: readonly Json[]): Json[] {
  return thread === 0 ? [...entries] : [{ [KEY]: thread, entries }];
}

export function offering(tools: readonly string[]): Json[] {
  return tools.length === 0 ? [] : [{ [KEY]: 0, offered: [...new Set(tools)] }];
}

export function lacking(gaps: Gaps): Json[] {
  const lacks = Object.entries(gaps).filter(([, reason]) => reason !== undefined);
  return lacks.length === 0 ? [] : [{ [KEY]: 0, lacks: Object.fromEntries(lacks) }];
}
