/** Tells what only looks like a secret: fillers, vendors' examples, templates and plain words. */

import { STAND_IN_END } from "./masked.ts";

const FILLER = /x{8}|X{8}|0{8}/;
const LABEL = /EXAMPLE|[Ee]xample|PLACEHOLDER|[Pp]laceholder|REDACTED|[Rr]edacted/;
const INSTRUCTION = /(?:^|[-_])(?:your|insert|replace|paste)[-_][a-z]{2,}[-_]/i;

// Parts of the secrets in GitHub's, Google's, Microsoft's, MongoDB's and Svix's own manuals.
const DOCUMENTED = [
  "16C7e42F292c6912E771",
  "1B4a2e77838347a7E420",
  "DaGmWKa4JsXZ-HjGw7IS",
  "Eby8vdM02xNOcqFlqUwJ",
  "C2y6yDjf5/R+ob0N8A7C",
  "D1fficultP",
  "MfKQ9r8GKYqrTwjUPD8I",
];

// For each letter from a to z, the letters that often follow it in English words.
const FOLLOWERS = (
  "bcdfgiklmnprstuvwxy aeijlorsuy acehiklortuy adeilorsuy abcdefgilmnpqrstvwxy aefilortu " +
  "aeghilnorsu aeiortu abcdefglmnoprstvxz aeosu eis adeilostuvy abeimopsu acdefgiklnostuvy " +
  "abcdfgiklmnoprstuvwx aehiloprstu u acdegikmnorstuvy acehikopstuy acehiloprstuy " +
  "abcdegilmnprst aeio aehinors ceipt eilmnops aei"
).split(" ");

// A token that opens with this much randomness is real, whatever was written straight after it.
const OPENING_LENGTH = 43;
const LONGEST_SAMPLE = 200;
const COUNTING = "01234567890abcdefghijklmnopqrstuvwxyz 9a";

/** Whether the part of a token after its prefix is clearly not random. */
export function isPlaceholder(body: string): boolean {
  const opening = body.slice(0, OPENING_LENGTH);
  return FILLER.test(opening) || INSTRUCTION.test(opening) || isMostlyOneCharacter(opening) ||
    LABEL.test(body.slice(0, LONGEST_SAMPLE)) || body.endsWith(STAND_IN_END) ||
    DOCUMENTED.some((part) => opening.includes(part)) || isMadeOfWords(opening);
}

/** Whether the characters mostly count up, as in `1234567890abcdef`. */
export function isCounting(body: string): boolean {
  const opening = body.slice(0, OPENING_LENGTH).toLowerCase().replace(/[^a-z\d]/g, "");
  let steps = 0;
  for (let at = 1; at < opening.length; at++) {
    if (COUNTING.includes(opening.slice(at - 1, at + 1))) steps++;
  }
  return steps > opening.length * 0.6;
}

function isMostlyOneCharacter(body: string): boolean {
  let repeats = 0;
  for (let at = 1; at < body.length; at++) if (body[at] === body[at - 1]) repeats++;
  return repeats > body.length * 0.6;
}

/** Whether neighbouring letters pair up as they do in words, which random ones seldom do. */
export function isMadeOfWords(text: string): boolean {
  let [natural, odd, humps] = [0, 0, 0];
  for (let at = 1; at < text.length; at++) {
    const [first, second] = [text[at - 1], text[at]];
    if ("-_./".includes(first) || "-_./".includes(second)) continue;
    const followers = FOLLOWERS[(first.charCodeAt(0) | 0x20) - 0x61];
    if (followers && first >= "a" && second >= "A" && second <= "Z") humps++;
    else if (followers?.includes(second.toLowerCase())) natural++;
    else odd++;
  }
  const pairs = natural + odd + humps;
  return natural >= pairs * 0.65 && odd <= pairs * 0.15;
}

const TEMPLATE =
  /^[$%:@][A-Za-z_]+%?$|^\$\d$|\$\{.*\}|[$%]\([\w.-]+\)|^#?(?:<.*>|\[.*\]|\{.*\}|\([\w-]+\))$|\{\{|\.\.\.|…|\*\*\*/;
const STOCK_WORDS = new RegExp(
  "pass(?:w[o0]rd|wd|phrase)?|p(?:@|%40)ss(?:w[o0]rd)?|ps?wd?|secret|token|auth|key|api|" +
    "user(?:name)?|admin|root|guest|test(?:ing)?|demo|dev|local|default|dummy|fake|sample|" +
    "change|me|it|my|your|the|some|super|top|very|strong|secure|random|new|here|not|real|" +
    "postgres|mysql|mongo|redis|database|db|app|foo|bar|baz|abc|xyz|qwerty|tiger",
  "gi",
);

/** Whether a password is a template, a filler, or one of those that manuals use. */
export function isStockPassword(password: string, user: string): boolean {
  if (
    password === user || [TEMPLATE, FILLER, LABEL, INSTRUCTION].some((sign) => sign.test(password))
  ) return true;
  if (DOCUMENTED.some((part) => password.includes(part))) return true;
  if (/^(.)\1*$|^[A-Z]+(?:_[A-Z]+)+$/.test(password)) return true;
  return /^[-_.!]*(?:1|12|123|1234|12345|123456|12345678)?[-_.!]*$/
    .test(password.replace(STOCK_WORDS, ""));
}

/** Whether a word is code that fetches a value, such as `settings.db_password` or `getSecret()`. */
export function isVariable(word: string): boolean {
  const [name] = /^[$@]?[A-Za-z_]+\d?(?:(?:\.|->|::)[A-Za-z_]+\d?)*(?=[[(]|[,)]*$)/.exec(word) ??
    [];
  return name !== undefined && /[._[(>]|[a-z][A-Z]/.test(word) && isMadeOfWords(name);
}

const BLANKED =
  /^(?:|[$%][A-Za-z_]\w*%?|\$?\{.*\}|\$\(.*\)|(?:[a-z]{2,4}[-_]){0,2}(?:<.*>|\[[^"]*\])|[\w-]*(?:\*\*\*|\.\.\.|…|xxxx|XXXX)[\w*.-]*|(.)\1{2,}|[A-Z]+(?:_[A-Z]+)+)$/;
const NOTHING =
  /^(?:deleted|none|null|undefined|not.needed|your[-_a-z]*|bearer|token|(?:api.?)?key)$/i;
const BLANKING_WORD =
  /^(?:redacted|filtered|scrubbed|saniti[sz]ed|censored|obfuscated|masked|hidden|removed|omitted|placeholder|dummy|fake|mock|test)$/i;
const PLAIN_WORD = /^(?:[A-Z]?[a-z]{0,12}|[A-Z]{1,12})\d{0,3}$/;
const LONGEST_BLANKED = 48;

/** Whether all of a value is a template, or what a recorder leaves in a secret's place. */
export function isBlanked(value: string): boolean {
  if (BLANKED.test(value) || NOTHING.test(value) || value.endsWith(STAND_IN_END)) return true;
  if (value.length > LONGEST_BLANKED) return false;
  // Such as `sk-ant-REDACTED` or `test_openai_api_key`, but not `test_` before a real key.
  const words = value.split(/[-_*() ]+/);
  return words.some((word) => BLANKING_WORD.test(word)) &&
    words.every((word) => PLAIN_WORD.test(word));
}
