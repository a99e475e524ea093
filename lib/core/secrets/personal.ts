/**
 * Finds personal data that has a format: e-mail addresses, phone numbers, payment cards, IBANs and
 * US social security numbers. Checksums and labels keep order numbers, dates and prices out.
 */

import { decodeBase64Runs, decodePercents, OVERSIZED } from "./_encodings.ts";
import type { Decoded, Layers } from "./_encodings.ts";
import { type NumberLabel, saysNumberIs, textBefore } from "./_labels.ts";
import { withoutOverlaps } from "./credentials.ts";
import type { Match } from "./match.ts";

/** What is said of a number where it stands. */
interface Setting {
  /** Whether a label says that it is this. */
  is(kind: NumberLabel): boolean;
  readonly after: string;
}

interface Kind {
  readonly rule: string;
  readonly pattern: RegExp;
  /** How much of a candidate is the real thing: all, its beginning, or 0. */
  measure(candidate: string, setting: Setting): number;
}

const SHORTEST = "a@b.co".length;
// Norway's IBAN and a local phone number have the fewest digits.
const SOME_DIGITS = /\d(?:\D{0,3}\d){6}|[A-Za-z]{2}\d\d/;
const REACH_AFTER = 12;

/** The personal data in `text`, which may stand under a `label`, in order and not overlapping. */
export function findPersonalData(text: string, label = ""): Match[] {
  if (text.length < SHORTEST) return [];
  const found = search(text, label, []);
  return found.length === 0 ? found : withoutOverlaps(found);
}

function search(text: string, label: string, layers: Layers): Match[] {
  const found = text.includes("@") ? findEmails(text) : [];
  if (SOME_DIGITS.test(text)) findNumbers(text, label, found);
  const addWithin = ({ text, label = "", layers, original, unopened }: Decoded) => {
    const inner = search(text, label, layers);
    if (unopened === OVERSIZED) inner.push({ rule: unopened, start: 0, end: 0 });
    for (const match of inner) found.push({ rule: match.rule, ...original(match) });
  };
  decodeBase64Runs(text, 0, text.length, layers, addWithin);
  decodePercents(text, label, layers, addWithin);
  return found;
}

function findNumbers(text: string, label: string, found: Match[]): void {
  for (const { rule, pattern, measure } of kinds ??= numberKinds()) {
    pattern.lastIndex = 0;
    for (let match; (match = pattern.exec(text));) {
      const { 0: candidate, index: start } = match;
      const is = (kind: NumberLabel) => {
        // The text of a ticket may well open with a phone number, which its key must not excuse.
        const isExcuse = (kind === "other" || kind === "id") && candidate !== text;
        return saysNumberIs(kind, textBefore(text, start, isExcuse ? "" : label));
      };
      const end = start + candidate.length;
      const length = measure(candidate, { is, after: text.slice(end, end + REACH_AFTER) });
      if (length > 0) found.push({ rule, start, end: start + length });
      pattern.lastIndex = start + (length || 1);
    }
  }
}

// Latin, Greek and Cyrillic, and accents that are stored apart from their letters. Scripts that are
// written without spaces would swallow the sentence.
const LETTER = "A-Za-z\\u00c0-\\u024f\\u0300-\\u052f";
const ADDRESS = new RegExp(
  `@(?<=([${LETTER}\\d_](?:[${LETTER}\\d_.%+-]|(?<=\\w)'){0,63})@)` +
    `(?:[${LETTER}\\d-]{1,63}\\.){1,8}([${LETTER}]{2,24})(?![${LETTER}\\d])`,
  "g",
);
const FILE_ENDING = /^(?:png|jpe?g|gif|svg|webp|avif|ico|css|m?js|ts|json|ya?ml|html?|txt|tgz)$/i;

function findEmails(text: string): Match[] {
  const found: Match[] = [];
  for (const { 0: domain, 1: name, 2: ending, index } of text.matchAll(ADDRESS)) {
    let start = index - name.length;
    if (text[start - 1] === "\\") start += /^(?:[nrt]|u[\da-f]{4})(?=.)|/i.exec(name)![0].length;
    const isLogin = name === "git" ||
      /:\/\/[^\s/"?#,]*$/.test(text.slice(Math.max(0, start - 80), start));
    const isPackage = /^@v?\d+\.\d+\./.test(domain) || FILE_ENDING.test(ending);
    if (!isLogin && !isPackage) found.push({ rule: "email", start, end: index + domain.length });
  }
  return found;
}

// A number stands alone: it is no part of a word, a decimal, an id with dashes, or a price.
// Only a phone's extension or label may touch it.
const OPENS = String.raw`(?:(?<![\w+$€£]|\d\.|\w-)|(?<=\\[nrt]))`;
const CLOSES = String.raw`(?!(?!x\d)\w|\.\d|-(?![Ff]ax|[Oo]ffice)\w|(?:,\d\d)?\s?€(?!\d))`;
// A comma after digits ends a field of a row, unless the two numbers are alone and make a decimal.
const NO_FRACTION = String.raw`(?:(?=,\S)|(?<!(?<![\w,])\d{1,6},\d{13,16}))`;
// Every space, hyphen and dash of Unicode's that digits are grouped by.
const SPACES = String.raw` \u00a0\u1680\u2000-\u200a\u202f\u205f\u3000`;
const HYPHENS = String.raw`\u00ad\u2010-\u2015\u2212\ufe58\ufe63\uff0d-`;
const SPACE = `[${SPACES}]`;
const HYPHEN = `[${HYPHENS}]`;
const GAP = `[${SPACES}${HYPHENS}]`;
const BREAK = `[.${SPACES}${HYPHENS}]`;
// After a label, the groups may be parted in any way.
const ANY_BREAK = `(?:${SPACE}?[./${HYPHENS}]${SPACE}?|${SPACE}{1,2})`;
// Or else every digit of a table would be tried as the first of a labelled number.
const NOT_MIDWAY = String.raw`(?<!\b\d{1,20}[./()${SPACES}${HYPHENS}]{1,3})`;

const DATE = /^(?:(?:19|20)\d\d\D[01]?\d\D[0-3]?\d|[0-3]?\d\D[0-3]?\d\D(?:19|20)\d\d)(?!\d)/;
// As a signature writes it: `0311 234 567 (mobile)`.
const PHONE_AFTER = /^(?:x\d{1,5})?[ (-]{1,2}(?:fax|mobile|cell|office)(?![ -]?\w)/i;

let kinds: Kind[] | undefined;

function numberKinds(): Kind[] {
  const kind = (rule: string, source: string, measure: Kind["measure"]): Kind => ({
    rule,
    pattern: new RegExp(`${OPENS}(?:${source})${CLOSES}`, "g"),
    measure,
  });
  const unlessLabelled: Kind["measure"] = (candidate, { is }) => is("other") ? 0 : candidate.length;
  return [
    kind(
      "iban",
      String.raw`[A-Z]{2}\d\d(?:${GAP}?[A-Z\d]){11,30}|[a-z]{2}\d\d[a-z\d]{11,30}`,
      ibanLength,
    ),
    kind(
      "card",
      String.raw`[2-6]\d{3}(?:\d{9,12}${NO_FRACTION}|(?:${GAP}\d{3,6}){2,4})`,
      (candidate, { is }) => {
        const length = cardLength(candidate, COMMON_CARD);
        return length === 0 || is("other") || (/^\d+$/.test(candidate) && is("id")) ? 0 : length;
      },
    ),
    kind("card", String.raw`${NOT_MIDWAY}\d(?:${ANY_BREAK}?\d){11,25}`, (candidate, { is }) => {
      const length = cardLength(candidate, ANY_CARD);
      return length > 0 && is("card") ? length : 0;
    }),
    kind(
      "ssn",
      String.raw`(?!000|666|9)\d{3}${HYPHEN}(?!00)\d\d${HYPHEN}(?!0000)\d{4}`,
      unlessLabelled,
    ),
    kind(
      "ssn",
      String.raw`${NOT_MIDWAY}\d(?:${ANY_BREAK}?\d){8}`,
      (candidate, { is }) => /[1-9]/.test(candidate) && is("ssn") ? candidate.length : 0,
    ),
    kind(
      "phone",
      String.raw`\+[1-9](?:(?:${BREAK}?\(|\)${BREAK}?|${BREAK})?\d){7,14}`,
      internationalLength,
    ),
    kind(
      "phone",
      String
        .raw`(?:(?:00)?1${BREAK})?(?:\(\d{3}\)${GAP}?|[2-9]\d\d[.${HYPHENS}])\d{3}${BREAK}\d{4}`,
      unlessLabelled,
    ),
    kind(
      "phone",
      String
        .raw`(?<!\d_)(?:[2-9]\d\d_[2-9]\d\d_\d{4}|(?:0[1-9]\d{1,3}_|\(0[1-9]\d{0,3}\)_?)\d{3,4}_?\d{3,4}|0[1-9](?:(?:_|\.)\d\d){4})(?!_\d)`
        .replaceAll("_", SPACE),
      unlessLabelled,
    ),
    kind(
      "phone",
      String
        .raw`${NOT_MIDWAY}\(?\+?\d(?:(?:${ANY_BREAK}?\(|\)${ANY_BREAK}?|${ANY_BREAK})?\d){6,14}`,
      (candidate, { is, after }) =>
        !DATE.test(candidate) && (is("phone") || PHONE_AFTER.test(after)) ? candidate.length : 0,
    ),
  ];
}

function digitsOf(text: string): string {
  return text.replace(/\D/g, "");
}

/** A plus sign also opens amounts and offsets, which have a decimal point or too few digits. */
function internationalLength(candidate: string): number {
  const digits = digitsOf(candidate);
  if (/^\+\d+\.\d+$|^\+\d{1,3}(?:[ .]000)+$|^\+\d{4}-\d\d-\d\d/.test(candidate)) return 0;
  if (digits[0] === "1") return /^\+1(?:\D*\d){10}(?!\d)/.exec(candidate)?.[0].length ?? 0;
  return digits.length >= (/^\+\d+$/.test(candidate) ? 10 : 9) ? candidate.length : 0;
}

// Visa, Mastercard, American Express, Diners Club, JCB, Discover and UnionPay, with their lengths.
const COMMON_CARD =
  /^(?:4\d{12}(?:\d{3}){0,2}|(?:5[1-5]\d|22[2-9]|2[3-6]\d|27[0-2])\d{13}|3[47]\d{13}|3[0689]\d{12}|35\d{14}|6(?:011|[245]\d\d)\d{12}(?:\d{3})?)$/;
// With Maestro, Mir, RuPay, Troy, UATP and the old JCB, but not a time, which opens with 1.
const ANY_CARD = /^(?:[2-689]\d{11,18}|0604\d{8,15}|1\d{14})$/;

/** The groups that follow a card may be its expiry date or its code, so they are dropped in turn. */
function cardLength(candidate: string, issued: RegExp): number {
  for (let card = candidate; card.length >= 12; card = card.replace(/\D*\d+$/, "")) {
    const digits = digitsOf(card);
    if (issued.test(digits) && passesLuhn(digits)) return card.length;
  }
  return 0;
}

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let at = 0; at < digits.length; at++) {
    const value = Number(digits[at]) * ((digits.length - at) % 2 === 0 ? 2 : 1);
    sum += value > 9 ? value - 9 : value;
  }
  return sum % 10 === 0;
}

const IBAN_COUNTRIES: Record<number, string> = {
  15: "NO",
  16: "BE",
  18: "DK FI FK FO GL NL SD",
  19: "MK SI",
  20: "AT BA EE KZ LT LU MN XK",
  21: "CH HR LI LV",
  22: "BG BH CR DE GB GE IE ME RS VA",
  23: "AE GI IL IQ OM SO TL",
  24: "AD CZ ES MD PK RO SA SE SK TN VG",
  25: "LY PT ST",
  26: "IS TR",
  27: "BI DJ FR GR IT MC MR SM",
  28: "AL AZ BY CY DO GT HN HU LB NI PL SV",
  29: "BR EG PS QA UA",
  30: "JO KW MU YE",
  31: "MT SC",
  32: "LC",
  33: "RU",
};

/** An IBAN has its country's length, and leaves 1 when divided by 97. */
function ibanLength(candidate: string): number {
  const country = candidate.slice(0, 2).toUpperCase();
  const length = Object.keys(IBAN_COUNTRIES).find((key) => IBAN_COUNTRIES[+key].includes(country));
  const [written] = length && new RegExp(`^(?:\\W?\\w){${length}}(?!\\w)`).exec(candidate) || [""];
  const compact = written.replace(/\W/g, "");
  let remainder = 0;
  for (const character of compact.slice(4) + compact.slice(0, 4)) {
    const value = parseInt(character, 36);
    remainder = (remainder * (value > 9 ? 100 : 10) + value) % 97;
  }
  return remainder === 1 ? written.length : 0;
}
