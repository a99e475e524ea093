/** Takes logins out of addresses, forms and JSON, by the names that they stand under. */

import { Buffer } from "node:buffer";
import { isList, isObject, type Json } from "../../base/json/value.ts";
import type { TapedResponse } from "../../core/cassettes/cassette.ts";
import { LISTED_HEADER, SECRET_NAMES } from "../../core/secrets/places.ts";
import { secretsInHeader } from "../../core/suite/target.ts";

export const BLANK = "[masked:secret]";

const SURE_NAME = new RegExp(
  `(${SECRET_NAMES}|(id|security).?token|signature|credential|assertion|code.?verifier|passphrase)\\W*$|` +
    "^(secret|sig|appid|pwd|(subscription|access).?key)$",
  "i",
);
/** These also name what is no secret, as in `?key=colour`, so the value must look like one. */
const LIKELY_NAME = /^(token|jwt|auth|session(.?id)?)$/i;
const LIKELY_IN_QUERY = /^(key|code)$/i;
const RANDOM = /^(?=.*\d)[\w+=~.-]{16,}$/;

/** Is given each login that is taken out. */
type Note = (login: string) => void;

function isLogin(name: string, value: string, isInQuery: boolean): boolean {
  if (value === "" || SURE_NAME.test(name)) return value !== "";
  return (LIKELY_NAME.test(name) || (isInQuery && LIKELY_IN_QUERY.test(name))) &&
    (RANDOM.test(value) || value === BLANK);
}

/** The rest of an address or a form stays as it was written. A model's `key` is always a login. */
export function queryWithoutLogins(text: string, note: Note, isModels = false): string {
  return text.replace(/(?<=^|[?&#])([^?&#=]+)=([^&#]*)/g, (written, shown) => {
    const [[name, value]] = new URLSearchParams(written);
    if (!isLogin(name, value, true) && !(isModels && name === "key")) return written;
    note(value);
    return `${shown}=${BLANK}`;
  });
}

export function withoutLogins(value: Json, note: Note, name = ""): Json {
  if (isList(value)) return value.map((item) => withoutLogins(item, note, name));
  if (isObject(value)) {
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, withoutLogins(item, note, key)]),
    );
  }
  if (typeof value !== "string") return value;
  if (/^https?:\/\/\S+\?/.test(value)) return queryWithoutLogins(value, note);
  if (!isLogin(name, value, false)) return value;
  note(value);
  return BLANK;
}

/** The logins in headers. A cache's key is none, and a prompt may well have its words. */
export function loginsIn(headers: Headers): string[] {
  return [...headers].filter(([name]) =>
    LISTED_HEADER.test(`header ${name}`) || /auth$/i.test(name)
  )
    .flatMap(([name, value]) => {
      const basic = /^basic +(\S+)$/i.exec(value)?.[1];
      // Stripe's key is the user's name, with no password.
      const [user, password] = Buffer.from(basic ?? "", "base64").toString().split(/:(.*)/s);
      const cookies = name === "cookie" ? value.match(/(?<==)[^;]+/g) ?? [] : [];
      return [
        ...secretsInHeader(name, value),
        ...cookies.filter((each) => RANDOM.test(each)),
        password || user,
      ];
    });
}

/** Of a cookie, only the name and the attributes stay. */
export function responseWithoutLogins(response: TapedResponse, note: Note): TapedResponse {
  const { type, body, text, headers: { "set-cookie": cookies, ...others } = {} } = response;
  const headers = withoutLogins(others, note) as Record<string, string>;
  for (const name in headers) if (LISTED_HEADER.test(`header ${name}`)) headers[name] = BLANK;
  if (cookies) headers["set-cookie"] = cookies.replace(/^([^=;\n]*=)[^;\n]+/gm, `$1${BLANK}`);
  return {
    ...response,
    headers,
    ...body !== undefined && { body: withoutLogins(body, note) },
    ...text && FORM_TYPE.test(type) && { text: queryWithoutLogins(text, note) },
  };
}

export const FORM_TYPE = /^application\/x-www-form-urlencoded/i;
