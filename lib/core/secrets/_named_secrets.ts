/** Long random values of no known format, under a name such as `api_key`. */

import type { Span } from "../../base/text/span.ts";
import { ASSIGNS, SECRET_NAMES } from "./_labels.ts";
import { isBlanked, isCounting, isPlaceholder, isVariable } from "./_placeholders.ts";
import type { Credential } from "./match.ts";

export const NAMED_SECRET = "named-secret";

const LABEL = new RegExp(`(?:${SECRET_NAMES})(?:${ASSIGNS})?$`, "i");
// Read backwards from the value, which rules out most runs at the first letter.
const AFTER_NAME = new RegExp(`(?<=(?:${SECRET_NAMES})(${ASSIGNS}))`, "iy");
// On a command line a space assigns too.
const AFTER_OPTION = new RegExp(
  String.raw`(?<=(?:^|\s)--?(?!-?no-)[\w-]{0,40}(?:${SECRET_NAMES}) {1,4}\\?["']?)`,
  "iy",
);
const CURL_PASSWORD = /(?<=\bcurl\b[^|;&]{0,500}\s(?:-u|--user)[ =]\\?["']?[^\s:"']{1,100}:)/y;
const MYSQL_PASSWORD = /-p(?<=\b(?:mysql|mariadb)[^\n|;&]{0,200} -p)/y;
// A password may go on with signs that no token has.
const TAIL = /[\w+/.~!#$%*@^=-]{0,64}/y;
// Paths; dates; publishable keys; and JWTs, of which their own rule has passed only the public ones.
const NO_SECRET = /^(?:[.~]*\/[a-z.]+\/|\d{4}-\d\d-|pk[-_.]|phc_|eyJ)|\.[a-z]{3,4}$/;
const IDENTIFIER = /[a-z]{2}[A-Z]{0,3}(?:Key|Token|Secret|Password)(?![a-z])/;
const SANITIZED = /^[a-z-]+-[\da-f]{1,12}$/;

/** The secret that begins with a long `run` of token characters, if its name says it is one. */
export function namedSecretAt(text: string, run: Span, label: string): Credential | undefined {
  const atRun = (sticky: RegExp) => {
    sticky.lastIndex = run.start;
    return sticky.exec(text);
  };
  const mysqlOption = atRun(MYSQL_PASSWORD)?.[0] ?? "";
  const [start, end] = [run.start + mysqlOption.length, run.end];
  const isNamed = start === 0
    ? label !== "" && LABEL.test(label)
    : mysqlOption || atRun(AFTER_OPTION) || atRun(CURL_PASSWORD) ||
      /[:=>]|["'], ?\\*["']|^ is/.test(atRun(AFTER_NAME)?.[1] ?? "");
  if (!isNamed) return undefined;
  TAIL.lastIndex = end;
  const value = (text.slice(start, end) + TAIL.exec(text)![0]).replace(/[.!*]{1,3}$/, "");
  if (!isRandom(value) || [NO_SECRET, IDENTIFIER, SANITIZED].some((sign) => sign.test(value))) {
    return undefined;
  }
  return { rule: NAMED_SECRET, start, end: start + value.length, value, doubtful: true };
}

function isRandom(value: string): boolean {
  const isMixed = /[a-z]/i.test(value) && (/\d/.test(value) || /[a-z][A-Z]/.test(value));
  return isMixed && ![isPlaceholder, isCounting, isVariable, isBlanked].some((is) => is(value));
}
