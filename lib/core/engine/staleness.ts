/** Tells whether a record answers the task that its case has today. */

import { jsonEquals } from "../../base/json/equals.ts";
import { tryParseJson } from "../../base/json/parse.ts";
import { canonical, type Writable } from "../../base/json/stringify.ts";
import { stringsIn } from "../../base/json/texts.ts";
import { isList, isObject, type Json } from "../../base/json/value.ts";
import { plainForm } from "../../base/text/forms.ts";
import { fingerprint } from "../../base/text/hash.ts";
import { fitsPieces } from "../../base/text/wildcard.ts";
import type { Trial } from "../results/trial.ts";
import { Mask } from "../secrets/mask.ts";
import type { Case, Script } from "./case.ts";
import type { Recorded } from "./recorded.ts";

/** What `run` marks a record with. Unlike the input itself, `sanitize` leaves it as it is. */
export function inputHash(input: Json): string {
  return fingerprint(canonical(input));
}

/** The same for the rest of what a case says, if there is any. */
export function scriptHash(script: Script | undefined): string | undefined {
  return script && fingerprint(canonical(script as Writable));
}

/** The same for the models that the suite names, whichever `--model` has put in their place. */
export function modelsHash(models: readonly string[] | undefined): string | undefined {
  return models && fingerprint(canonical(models));
}

/** What stands for the suite's target, as far as it has one. */
export interface TargetHashes {
  /** Its prompts, tools and settings. */
  readonly targetHash?: string;
  readonly modelsHash?: string;
}

export function staleness(
  { input, script, contract }: Case,
  { input: answered = null, agentproof }: Recorded,
  today: TargetHashes,
): Trial["stale"] {
  if (hasChanged(agentproof?.target_hash, today.targetHash)) return "target";
  if (hasChanged(agentproof?.models_hash, today.modelsHash)) return "target";
  if (input === undefined) return undefined;
  if (agentproof?.input_hash !== undefined) {
    const isSame = agentproof.input_hash === inputHash(input) || jsonEquals(input, answered);
    return isSame && agentproof.script_hash === scriptHash(script) ? undefined : "input";
  }
  if (answered === null || answered === "" || jsonEquals(input, answered)) return undefined;
  return contract.waivers?.includes("other_input") ? undefined : difference(input, answered);
}

function hasChanged(before?: string, now?: string): boolean {
  return before !== undefined && now !== undefined && before !== now;
}

type Difference = "other_input" | "perhaps" | undefined;

/** It is `"perhaps"` if the `logged` input may be this one in a template, in part, escaped or masked. */
function difference(input: Json, logged: Json): Difference {
  if (typeof input === "object" && typeof logged === "string") {
    logged = tryParseJson(logged) ?? logged;
  }
  if (isObject(input) && isObject(logged) && Object.keys(input).some((key) => key in logged)) {
    const keys = Object.keys({ ...input, ...logged });
    return worst(
      keys.map((key) =>
        key in input && key in logged ? difference(input[key], logged[key]) : "perhaps"
      ),
    );
  }
  // A list of messages may have gained a system prompt, but any other list is the task itself.
  if (isList(input) && isList(logged) && (input.length === logged.length || !isObject(input[0]))) {
    if (input.length !== logged.length) return "other_input";
    return worst(input.map((item, at) => difference(item, logged[at])));
  }
  const [asked, texts] = [input, logged].map((value) =>
    stringsIn(value, { numbers: true, booleans: true })
      .map((text) => plainForm(text).trim().replace(/\s+/g, " "))
  );
  // A log often has the task within the request that carried it.
  if (input === logged || (typeof input !== "object" && texts.includes(asked[0]))) return undefined;
  if (typeof input === "string" && texts.some((text) => isSanitized(text, asked[0]))) {
    return undefined;
  }
  const isPart = typeof logged === "string" && asked.includes(texts[0]);
  const isWithin = asked.every((part) =>
    texts.some((text) => mayHold(text, part) || mayHold(unescaped(text), part) || isCut(text, part))
  );
  return isPart || isWithin ? "perhaps" : "other_input";
}

function worst(all: readonly Difference[]): Difference {
  return all.includes("other_input") ? "other_input" : all.find(Boolean);
}

/** What a mask, `sanitize` or another program leaves in the place of a text. */
const HIDDEN = /\[(?:masked|redacted|[a-z]+-(?=[\da-f]+\]))[\w:-]*\]/gi;

function blanked(text: string): string {
  return new Mask({ personal: true }).value(text).replace(HIDDEN, "[]");
}

function isSanitized(text: string, from: string): boolean {
  return text.search(HIDDEN) !== -1 && text.replace(HIDDEN, "[]") === blanked(from);
}

function isCut(text: string, from: string): boolean {
  const opening = /^(.+?) ?(?:\.{3}|…)$/.exec(text)?.[1];
  return opening !== undefined && from.startsWith(opening);
}

const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"', "#34": '"', "#39": "'", "#x27": "'" };
const ENTITY = new RegExp(`&(${Object.keys(ENTITIES).join("|")});`, "g");

function unescaped(html: string): string {
  return html.replace(ENTITY, (_, name: keyof typeof ENTITIES) => ENTITIES[name]);
}

function mayHold(text: string, part: string): boolean {
  const [inText, inPart] = [text, part].map((each) => each.split(HIDDEN));
  if (inText.length + inPart.length === 2) return hasWords(text, part);
  return hasWords(blanked(text), blanked(part)) ||
    (inText.length > 1 && fitsPieces(part, inText)) ||
    (inPart.length > 1 && fitsPieces(text, inPart));
}

const TWO_OF_A_WORD = /^[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{N}]{2}$/u;

/** In any letter case. "Order 1" is not in "Order 17". */
function hasWords(text: string, words: string): boolean {
  [text, words] = [text.toLowerCase(), words.toLowerCase()];
  const cutsWord = (at: number) => TWO_OF_A_WORD.test(text.charAt(at - 1) + text.charAt(at));
  for (let at = text.indexOf(words); at !== -1; at = text.indexOf(words, at + 1)) {
    if (!cutsWord(at) && !cutsWord(at + words.length)) return true;
  }
  return false;
}
