/**
 * Finds the text that a reader did not take from what a model wrote. It goes by no format, so a
 * field that no reader has heard of is still searched, and still puts the reply in doubt.
 */

import { tryParseJson } from "../../base/json/parse.ts";
import { stringsIn } from "../../base/json/texts.ts";
import { field, isList, isObject, type Json } from "../../base/json/value.ts";
import { quoted, snakeCase } from "./_node.ts";

/** The one list of what is no evidence: by the last words of a key, and by the type of a part. */
const NO_EVIDENCE = {
  keys: new RegExp(`(?:^|_)(?:${
    [
      // Ids, labels and signatures
      "ids?|uuid|type|kind|role|name|model|provider|status|state|outcome|(?:finish|stop|done)_reason",
      "phase|source|requestor|namespace|timestamp|time|at|version|tier|fingerprint",
      "signature|encrypted_content",
      // A provider's own reasoning field
      "reasoning(?:_content|_details|_text)?|thinking(?:_blocks)?",
      // What others measured, looked up or drew
      "usage|view|logprobs|headers|annotations|citations|sources|(?:grounding|citation|response)_metadata",
      // Media
      "(?:inline|file)_data|images?|image_url|files?",
    ].join("|")
  })_*$`),
  types:
    /^(?:(?:redacted_)?thinking|reasoning|thought|compaction|data-|source|(?:image|file)(?:_url)?$)/,
};

/** Under these keys even one word may be an answer, or an action. */
export const SPEECH_KEY = /^(?:text|message|response|output|answer|content|value)$/;
const ACTION_KEY = /^(?:actions?|commands?|tool)$/;

export interface LeftOver {
  readonly texts: string[];
  /** The key of one that may have been said to the user, as a message names it. */
  maySpeak?: string;
  /** The key of one that may have been carried out. */
  mayAct?: string;
}

/** `taken` are the texts, arguments and results that were read. The `ignored` keys are not the model's. */
export function leftOver(
  entry: Json | undefined,
  taken: readonly (Json | undefined)[],
  ignored: readonly string[],
): LeftOver {
  const left: LeftOver = { texts: [] };
  let known: Set<string> | undefined;
  const isTaken = (text: string): boolean => {
    known ??= new Set(stringsIn(taken.map((each) => each ?? null)));
    // Parts are joined, and arguments are parsed.
    if (known.has(text) || taken.some((each) => typeof each === "string" && each.includes(text))) {
      return true;
    }
    const inner = /^\s*[[{"]/.test(text) ? tryParseJson(text) : undefined;
    return inner !== undefined && stringsIn(inner).every(isTaken);
  };
  const visit = (value: Json | undefined, key: string): void => {
    if (isList(value)) { for (const item of value) visit(item, key); }
    else if (isObject(value)) {
      if (isNoEvidence(value)) return;
      for (const own in value) {
        const isOthers = value === entry && ignored.includes(own);
        if (!isOthers && !NO_EVIDENCE.keys.test(snakeCase(own))) visit(value[own], own);
      }
    } else if (typeof value === "string" && value.trim() !== "") {
      // An action is often quoted in the text, and is no less unread for that.
      if (ACTION_KEY.test(key) && !taken.some((each) => typeof each === "object")) {
        left.mayAct ??= quoted(key);
      }
      if (isTaken(value) || (key === "data" && BASE64.test(value))) return;
      left.texts.push(value);
      if (SPEECH_KEY.test(key) || /\p{L}\s+\p{L}/u.test(value)) left.maySpeak ??= quoted(key);
    }
  };
  visit(entry, "");
  return left;
}

const BASE64 = /^[\w+/-]{100,}=*$/;

function isNoEvidence(part: Json): boolean {
  const type = field(part, "type") ?? field(part, "part_kind");
  return field(part, "thought") === true ||
    (typeof type === "string" && NO_EVIDENCE.types.test(type));
}
