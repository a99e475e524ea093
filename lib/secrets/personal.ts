/**
 * Finds personal data that has a format: e-mail addresses, phone numbers, payment cards, IBANs and
 * US social security numbers. Checksums and labels keep order numbers, dates and prices out.
 */

import { type Match, withoutOverlaps } from "./credentials.ts";

interface Kind {
  readonly rule: string;
  readonly pattern: RegExp;
  /** How much of a candidate is the real thing: all, its beginning, or 0. */
  measure(candidate: string, before: string): number;
}

const SHORTEST = "a@b.co".length;
const LABEL_REACH = 32;

/** The personal data in `text`, in order and not overlapping. */
export function findPersonalData(text: string): Match[] {
  if (text.length < SHORTEST) return [];
  const found = text.includes("@") ? findEmails(text) : [];
  if (!/\d\d/.test(text)) return found;
  for (const { rule, pattern, measure } of kinds ??= numberKinds()) {
    pattern.lastIndex = 0;
    for (let match; (match = pattern.exec(text));) {
      const start = match.index;
      const length = measure(match[0], text.slice(Math.max(0, start - LABEL_REACH), start));
      if (length > 0) found.push({ rule, start, end: start + length });
      pattern.lastIndex = start + (length || 1);
    }
  }
  return withoutOverlaps(found);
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
  return withoutOverlaps(found);
}

// A number stands alone: it is no part of a word, a decimal, an id with dashes, or a price.
// Only a phone's extension may touch it.
const OPENS = String.raw`(?:(?<![\w+$€£]|\d\.|\w-)|(?<=\\[nrt]))`;
const CLOSES = String.raw`(?!(?!x\d)\w|\.\d|-\w|(?:,\d\d)?\s?€(?!\d))`;
// A comma after digits ends a field of a row, unless the two numbers are alone and make a decimal.
const NO_FRACTION = String.raw`(?:(?=,\S)|(?<!(?<![\w,])\d{1,6},\d{13,16}))`;
const GAP = String.raw`[ \u00a0\u2011\u2013-]`;
const BREAK = String.raw`[ .\u00a0\u2011\u2013-]`;

// Models dress labels and values in Markdown.
const LABEL_END = String
  .raw`(?:[-_ ]?(?:number|num|no|id))?s?(?: is| was)?[\s"'\\:=#.*\x60(]{0,8}$`;
const OTHER_LABEL = new RegExp(
  "(?:order|invoice|tracking|ticket|confirmation|ref|reference|serial|sku|(?<![a-z])part|isbn|imei|" +
    `transaction)${LABEL_END}`,
  "i",
);
const PHONE_LABEL = new RegExp(
  `(?:phone|mobile|\\btel|\\bcell|\\bfax|call me at)${LABEL_END}`,
  "i",
);
const SSN_LABEL = new RegExp(`(?:ssn|social[-_ ]security)${LABEL_END}`, "i");

let kinds: Kind[] | undefined;

function numberKinds(): Kind[] {
  const kind = (rule: string, source: string, measure: Kind["measure"]): Kind => ({
    rule,
    pattern: new RegExp(`${OPENS}(?:${source})${CLOSES}`, "g"),
    measure,
  });
  const unlessLabelled: Kind["measure"] = (candidate, before) =>
    OTHER_LABEL.test(before) ? 0 : candidate.length;
  const ifLabelled = (label: RegExp): Kind["measure"] => (candidate, before) =>
    label.test(before) ? candidate.length : 0;
  const ssn = (gap: string) => String.raw`(?!000|666|9)\d{3}${gap}(?!00)\d\d${gap}(?!0000)\d{4}`;
  return [
    kind(
      "iban",
      String.raw`[A-Z]{2}\d\d(?:${GAP}?[A-Z\d]){11,30}|[a-z]{2}\d\d[a-z\d]{11,30}`,
      ibanLength,
    ),
    kind(
      "card",
      String.raw`[2-6]\d{3}(?:\d{9,12}${NO_FRACTION}|(?:${GAP}\d{3,6}){2,4})`,
      cardLength,
    ),
    kind("ssn", ssn("-"), unlessLabelled),
    kind("ssn", ssn(" ?"), ifLabelled(SSN_LABEL)),
    kind(
      "phone",
      String.raw`\+[1-9](?:(?:${BREAK}?\(|\)${BREAK}?|${BREAK})?\d){7,14}`,
      internationalLength,
    ),
    kind(
      "phone",
      String
        .raw`(?:1${BREAK})?(?:\([2-9]\d\d\)${GAP}?|[2-9]\d\d[-.\u2011\u2013])\d{3}${BREAK}\d{4}`,
      unlessLabelled,
    ),
    kind(
      "phone",
      String
        .raw`(?<!\d )(?:[2-9]\d\d [2-9]\d\d \d{4}|0[1-9]\d{1,3} \d{3,4} ?\d{3,4}|0[1-9](?:[ .]\d\d){4})(?! \d)`,
      unlessLabelled,
    ),
    kind("phone", String.raw`\(?\d(?:(?:\) ?|${BREAK})?\d){6,14}`, ifLabelled(PHONE_LABEL)),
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
const CARD =
  /^(?:4\d{12}(?:\d{3}){0,2}|(?:5[1-5]\d|22[2-9]|2[3-6]\d|27[0-2])\d{13}|3[47]\d{13}|3[0689]\d{12}|35\d{14}|6(?:011|[245]\d\d)\d{12}(?:\d{3})?)$/;

/** The groups that follow a card may be its expiry date or its code, so they are dropped in turn. */
function cardLength(candidate: string, before: string): number {
  if (OTHER_LABEL.test(before)) return 0;
  for (let card = candidate; card.length >= 13; card = card.replace(/\D?\d+$/, "")) {
    const digits = digitsOf(card);
    if (CARD.test(digits) && passesLuhn(digits)) return card.length;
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
