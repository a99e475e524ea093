/**
 * The values of `format` that are asserted. Each check reads its text a fixed number of times: a
 * pattern here either repeats only single characters or is given text of bounded length.
 */

/** A kind of text. */
export interface StringFormat {
  /** As a message says it. */
  readonly expects: string;
  test(text: string): boolean;
}

/** The runtime's parser is not linear on every pattern, and no real one comes near this length. */
const LONGEST_REGEX = 10_000;

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const DURATION_TIME = String.raw`T(\d+H(\d+M(\d+S)?)?|\d+M(\d+S)?|\d+S)`;
const DURATION_DATE = String.raw`(\d+Y(\d+M(\d+D)?)?|\d+M(\d+D)?|\d+D)`;
const DURATION = new RegExp(
  String.raw`^P(${DURATION_DATE}(${DURATION_TIME})?|${DURATION_TIME}|\d+W)$`,
);

const CHECKS: Record<string, readonly [expects: string, StringFormat["test"]]> = {
  "date-time": ["a date and time with an offset, such as 2025-01-31T09:30:00Z", isDateTime],
  "date": ["a date such as 2025-01-31", isDate],
  "time": ["a time with an offset, such as 09:30:00Z", isTime],
  "duration": ["a duration such as P3DT12H", (text) => DURATION.test(text)],
  "email": ["an e-mail address", (text) => isAscii(text) && isEmail(text)],
  "idn-email": ["an e-mail address", isEmail],
  "hostname": ["a host name", (text) => isAscii(text) && isHostname(text)],
  "idn-hostname": ["a host name", isHostname],
  "ipv4": ["an IPv4 address", isIpv4],
  "ipv6": ["an IPv6 address", isIpv6],
  "uri": ["a URI with a scheme", (text) => isAscii(text) && isIri(text, true)],
  "uri-reference": ["a URI or a relative one", (text) => isAscii(text) && isIri(text, false)],
  "iri": ["an IRI with a scheme", (text) => isIri(text, true)],
  "iri-reference": ["an IRI or a relative one", (text) => isIri(text, false)],
  "uri-template": ["a URI template", isUriTemplate],
  "uuid": ["a UUID", (text) => UUID.test(text)],
  "json-pointer": ["a JSON Pointer", isPointer],
  "relative-json-pointer": ["a relative JSON Pointer", isRelativePointer],
  "regex": ["a regular expression of at most 10,000 characters", isRegex],
};

export const FORMATS: ReadonlyMap<string, StringFormat> = new Map(
  Object.entries(CHECKS).map(([name, [expects, test]]) => [name, { expects, test }]),
);

function isAscii(text: string): boolean {
  return !/[\u0080-\uffff]/.test(text);
}

function isDateTime(text: string): boolean {
  return (text[10] === "T" || text[10] === "t") && isDate(text.slice(0, 10)) &&
    isTime(text.slice(11));
}

function isDate(text: string): boolean {
  if (!/^\d{4}-\d\d-\d\d$/.test(text)) return false;
  const [year, month, day] = [+text.slice(0, 4), +text.slice(5, 7), +text.slice(8)];
  const leap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const days = [31, leap ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1] ?? 0;
  return day >= 1 && day <= days;
}

const TIME =
  /^([01]\d|2[0-3]):([0-5]\d):([0-5]\d|60)(?:\.\d+)?(?:z|([+-])([01]\d|2[0-3]):([0-5]\d))$/i;

function isTime(text: string): boolean {
  const match = TIME.exec(text);
  if (match?.[3] !== "60") return match !== null;
  // A leap second ends a day in UTC.
  const [, hour, minute, , sign, offsetHour = 0, offsetMinute = 0] = match;
  const offset = (sign === "-" ? -1 : 1) * (60 * +offsetHour + +offsetMinute);
  return (60 * +hour + +minute + 1 - offset) % (24 * 60) === 0;
}

const DOTTED_NAME =
  /^[-\w!#$%&'*+/=?^`{|}~\u0080-\uffff]+(\.[-\w!#$%&'*+/=?^`{|}~\u0080-\uffff]+)*$/;
const QUOTED_NAME = /^"([ !#-[\]-~\u0080-\uffff]|\\[ -~])*"$/;

/** A mailbox of RFC 5321, with the further characters of RFC 6531. */
function isEmail(text: string): boolean {
  const at = text.lastIndexOf("@");
  if (at < 1 || at > 64) return false;
  const [name, domain] = [text.slice(0, at), text.slice(at + 1)];
  if (!DOTTED_NAME.test(name) && !QUOTED_NAME.test(name)) return false;
  const literal = /^\[(IPv6:)?(.*)\]$/i.exec(domain);
  return literal ? (literal[1] ? isIpv6 : isIpv4)(literal[2]) : isHostname(domain);
}

// Besides letters, marks and digits, IDNA allows these few signs and joiners.
const LABEL = /^(?![-\p{M}])[-\p{L}\p{M}\p{Nd}·͵׳״་・۽۾〇\p{Join_Control}]{1,63}(?<!-)$/u;

/** Checks the lengths and kinds of characters, but not IDNA's tables or rules of context. */
function isHostname(text: string): boolean {
  return text.length <= 253 && text.split(/[.。．｡]/).every((label) => LABEL.test(label));
}

function isIpv4(text: string): boolean {
  return /^((25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(\.(?!$)|$)){4}$/.test(text);
}

function isIpv6(text: string): boolean {
  if (text.length > 45) return false;
  const tail = text.lastIndexOf(":") + 1;
  const halves = (isIpv4(text.slice(tail)) ? `${text.slice(0, tail)}0:0` : text).split("::");
  const groups = halves.flatMap((half) => half === "" ? [] : half.split(":"));
  return (halves.length === 1 ? groups.length === 8 : halves.length === 2 && groups.length < 8) &&
    groups.every((group) => /^[\da-f]{1,4}$/i.test(group));
}

const BAD_PERCENT = /%(?![\da-f]{2})/i;
const NOT_IN_IRI = /[^-\w.~!$&'()*+,;=:@/?#[\]%\u00a0-\ufdcf\ufdf0-\uffef]/;
const IRI_PARTS = /^(?:([^:/?#]*):)?(?:\/\/([^/?#]*))?/;
const AUTHORITY = /^(?:[^@[\]]*@)?(?:\[([^\]]*)\]|[^@:[\]]*)(?::\d*)?$/;

/** RFC 3987, which for ASCII text is RFC 3986. */
function isIri(text: string, needsScheme: boolean): boolean {
  if (NOT_IN_IRI.test(text) || BAD_PERCENT.test(text)) return false;
  const [start, scheme, authority = ""] = IRI_PARTS.exec(text)!;
  if (scheme === undefined ? needsScheme : !/^[a-z][-a-z\d+.]*$/i.test(scheme)) return false;
  if (/[[\]]/.test(text.slice(start.length))) return false;
  if (text.indexOf("#") !== text.lastIndexOf("#")) return false;
  const host = AUTHORITY.exec(authority);
  if (host?.[1] === undefined) return host !== null;
  return isIpv6(host[1]) || /^v[\da-f]+\.[-\w.~!$&'()*+,;=:]+$/i.test(host[1]);
}

/** RFC 6570. */
function isUriTemplate(text: string): boolean {
  const isVariable = (variable: string) =>
    /^[\w%][\w%.]*(?<!\.)(:[1-9]\d{0,3}|\*)?$/.test(variable) && !variable.includes("..");
  // Splitting leaves the literal text at even indexes and the expressions at odd ones.
  return !BAD_PERCENT.test(text) &&
    text.split(/\{[+#./;?&=,!@|]?([^{}]*)\}/).every((part, index) =>
      index % 2 ? part.split(",").every(isVariable) : !/[^!#-;=?-[\]_a-z~\u00a0-\uffff]/.test(part)
    );
}

function isPointer(text: string): boolean {
  return (text === "" || text[0] === "/") && !/~(?![01])/.test(text);
}

function isRelativePointer(text: string): boolean {
  const rest = text.replace(/^(0|[1-9]\d*)/, "");
  return rest.length < text.length && (rest === "#" || isPointer(rest));
}

function isRegex(text: string): boolean {
  if (text.length > LONGEST_REGEX) return false;
  try {
    new RegExp(text, "u");
    return true;
  } catch {
    return false;
  }
}
