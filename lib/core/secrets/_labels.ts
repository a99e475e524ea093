/**
 * The words that say what a value is. A label may stand before the value in a text, or be the key
 * or the name that the value has in a document. Both are read alike, as the text before the value.
 */

import { Memo } from "../../base/memo.ts";
import { NAMED_FORMATS } from "./formats.ts";

/** How many characters before a value are read for its label. */
export const LABEL_REACH = 128;

/** A label and its value may be so many lines apart, as in an indented OTLP attribute. */
export const MOST_LINES_APART = 2;

/** What stands before `start`, within reach. A text that has a `label` reads as `label: text`. */
export function textBefore(text: string, start: number, label = ""): string {
  const own = text.slice(Math.max(0, start - LABEL_REACH), start);
  const before = label === "" || start >= LABEL_REACH
    ? own
    : `${label.slice(-LABEL_REACH)}: ${own}`;
  return before.includes("\n")
    ? before.split("\n").slice(-1 - MOST_LINES_APART).join("\n")
    : before;
}

const SIGNS = String.raw`(?:[\s"'\x60:=>,[\]{*-]|\\[nr]?){1,60}`;

/** What lies between a credential's name and its value in JSON, YAML, code or a pair of fields. */
export const ASSIGNS: string = String.raw`(?: is)?${SIGNS}(?:(?:string_?)?value${SIGNS}){0,2}`;

/** The headers that log a client in, wherever their names are met. */
export const HEADER_NAMES: string = "authorization|cookies?|(?:api|subscription|functions)-key|" +
  "x[-_]api_?key|(?:auth|access|private|security|api|session|csrf)-token";

/** What stands before the secret itself in the value of a header or a variable. */
export const LOGIN_SCHEME: RegExp = /^(?:bearer|basic|token) +/i;

/** The names that say a value is a secret, though not whose. Plain `key` and `token` do not. */
export const SECRET_NAMES: string = "(?:api|secret|private)[-_ ]?key|passw(?:or)?d|" +
  "(?:access|refresh|auth|api|bearer|session)[-_ ]?token|" +
  "(?:client|api|app|consumer|signing|webhook|jwt)[-_ ]?secret";

/** The label of what is known to be one of a list of headers, or of cookies. */
export const LISTED_HEADER: RegExp =
  /headers?[ .]\S*(?:authorization|cookies?|key|token|secret)(?<!(?:idempotency|websocket|cache|surrogate|partition|routing|public).key|(?:page|continuation|next|session-id).token)$/i;

// Models dress labels and values in Markdown, and people put a few small words between them.
const MARKS = String.raw`(?:[\s"'\x60\\:=#.*([\]{|>?-]|(?<=["']),)`;
const SMALL_WORDS = "numbers?|num|nos?|nr|is|was|it['’]s|it|on file|on record|of record|" +
  "(?:string |int )?value";
const LEADS_TO = String.raw`s? ?\d?(?:${MARKS}{0,16}(?:${SMALL_WORDS})){0,4}${MARKS}{0,24}$`;
const IDENTIFIES = String
  .raw`s?(?:[- ]?(?:number|num|no|id))?s?(?: is| was)?[\s"'\\:=#.*\x60([]{0,8}$`;

const SOURCES = {
  phone: String.raw`(?:(?<!\bi ?|head|ear|micro|smart|mega)phone|\b(?:mobile|tel|cell|fax|` +
    String.raw`landline|whats ?app|msisdn|sms|dial|contact n(?:o|umber)|(?:can|please) call|` +
    String.raw`(?:call|ring|text|reach|contact) (?:me|us|him|her|them)(?: back)?(?: at| on)?|` +
    String.raw`(?:reached|answering|reachable) (?:at|on)|(?:messages|texts) to))${LEADS_TO}`,
  ssn: String.raw`(?:(?<!i)ssn|\bss ?#|social[- ]?security)${LEADS_TO}`,
  card: String.raw`\b(?:(?:credit|debit|bank|master)?card|cc|ccn|pan|visa|amex|american express|` +
    String.raw`maestro|jcb|diners(?: club)?|union ?pay)${LEADS_TO}`,
  /** What has numbers of its own, in any layout. */
  other: String.raw`(?:order|invoice|tracking|ticket|confirmation|ref|reference|serial|sku|` +
    String.raw`\bpart|isbn|imei|transaction)${IDENTIFIES}`,
  /** What programs number, in plain digits. */
  id: String.raw`(?:(?<!card )\bid|\b(?:time|timestamp|ts|created|updated|(?:created|updated) at|` +
    String.raw`seed|nonce|hash|count|bytes))${IDENTIFIES}`,
};

/** What a label may say that a number is. */
export type NumberLabel = keyof typeof SOURCES;

const compiled: Partial<Record<NumberLabel, RegExp>> = {};

/** Whether the text `before` a number ends in a label of this kind. */
export function saysNumberIs(kind: NumberLabel, before: string): boolean {
  return (compiled[kind] ??= new RegExp(SOURCES[kind], "i")).test(inWords(before));
}

function inWords(text: string): string {
  return text.replace(/(?<=[a-z])(?=[A-Z])|_|\\[nrt]/g, " ");
}

const LONGEST_REMEMBERED = 40;
const remembered = new Memo<string, boolean>(2000);
let telling: readonly [credential: RegExp, number: RegExp] | undefined;

/** Whether a key, a name or the end of a line could change what the value after it is taken for. */
export function isTelling(label: string): boolean {
  if (label === "") return false;
  if (label.length > LONGEST_REMEMBERED) return tells(label.slice(-LABEL_REACH));
  return remembered.get(label) ?? remembered.keep(label, tells(label));
}

function tells(label: string): boolean {
  const [credential, number] = telling ??= compileTelling();
  return LISTED_HEADER.test(label) || credential.test(label) || number.test(inWords(label));
}

function compileTelling(): [credential: RegExp, number: RegExp] {
  const names = [HEADER_NAMES, SECRET_NAMES, ...NAMED_FORMATS.map(({ name }) => name)];
  return [
    new RegExp(
      `(?:${names.join("|")})(?:${ASSIGNS})?$`,
      "i",
    ),
    new RegExp(Object.values(SOURCES).join("|"), "i"),
  ];
}
