/** Takes logins out of addresses, forms and JSON, by the names that they stand under. */

import { Buffer } from "node:buffer";
import { isList, isObject, type Json } from "../../base/json/value.ts";
import type { TapedResponse } from "../../core/cassettes/cassette.ts";
import { findCredentials } from "../../core/secrets/credentials.ts";
import { LISTED_HEADER, LOGIN_SCHEME, SECRET_NAMES } from "../../core/secrets/places.ts";
import { secretsInHeader } from "../../core/secrets/variables.ts";
import { isWebAddress } from "../../core/suite/target.ts";
import { pathOf } from "../../core/traffic/models.ts";
import { isSetting, SET_COOKIE } from "./cookies.ts";

export const BLANK = "[masked:secret]";

const SURE_NAME = new RegExp(
  `(${SECRET_NAMES}|(id|security|client).?token|code.?verifier|passphrase)\\W*$|` +
    "^(secret|pwd|client_assertion|(subscription|access|app).?key)$",
  "i",
);
const SURE_IN_QUERY = /^((x-\w+-|oauth_)?(signature|sig|credential|assertion)|appid)$/i;
/** These also name what is no secret, such as a card or a file, so the value must look like one. */
const DOUBTFUL_NAME = /^(token|jwt|auth|session(.?id)?|key|code|signature)$/i;
const RANDOM = /^(?=.*\d)(?!.*\.[a-z]{2,4}$)[\w+=~.-]{16,}$/;

/** For a value that is named like a token. One with no digit must be as random as the detector's keys. */
export function isRandom(token: string): boolean {
  return RANDOM.test(token.replace(/[/!|:$*%]/g, "")) ||
    findCredentials(`api_key=${token}`).length > 0;
}

/** Is told of each value that may be a login, and says whether to take it out. */
export type IsLogin = (value: string, isSure: boolean, name: string) => boolean;

function hides(name: string, value: string, isLogin: IsLogin, isSure = false): boolean {
  if (value === "" || value === BLANK) return false;
  if (isSure || SURE_NAME.test(name)) return isLogin(value, true, name);
  return DOUBTFUL_NAME.test(name) && RANDOM.test(value) && isLogin(value, false, name);
}

/** The rest of an address or a form stays as it was written. A model's `key` is always a login. */
export function queryWithoutLogins(text: string, isLogin: IsLogin, isModels = false): string {
  return text.replace(/(?<=^|[?&#;])([^?&#;=]+)=([^&#]*)/g, (written, shown) => {
    const [[name, value]] = new URLSearchParams(written);
    const isSure = SURE_IN_QUERY.test(name) || (isModels && name === "key");
    return hides(name, value, isLogin, isSure) ? `${shown}=${BLANK}` : written;
  });
}

export function withoutLogins(value: Json, isLogin: IsLogin, name = ""): Json {
  if (isList(value)) return value.map((item) => withoutLogins(item, isLogin, name));
  if (isObject(value)) {
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, withoutLogins(item, isLogin, key)]),
    );
  }
  if (typeof value !== "string") return value;
  if (hides(name, value, isLogin)) return BLANK;
  return value.replace(
    /https?:\/\/[^\s"'<>?]+\?[^\s"'<>]+/g,
    (url) => queryWithoutLogins(url, isLogin),
  );
}

/** The secrets in the path of an address, as a webhook's has. */
export function secretsInAddress(value = ""): string[] {
  const steps = isWebAddress(value) ? pathOf(value).split("/") : [];
  return steps.filter((step) =>
    step.length >= 20 && RANDOM.test(step) && !/[a-z]{4}[-_][a-z]{4}/.test(step)
  );
}

/** The logins in headers, cookies aside. A cache's key is none, and a prompt may well have its words. */
export function loginsIn(headers: Headers): string[] {
  return [...headers].filter(([name]) =>
    LISTED_HEADER.test(`header ${name}`) || /auth$/i.test(name)
  )
    .flatMap(([name, value]) => {
      if (name === "cookie" && value.includes("=")) return [];
      const basic = /^basic +(\S+)$/i.exec(value)?.[1];
      // Stripe's key is the user's name, with no password.
      const [user, password] = Buffer.from(basic ?? "", "base64").toString().split(/:(.*)/s);
      return [...secretsInHeader(name, value), password || user];
    });
}

/** The mask learns the logins. A header keeps its scheme, and a cookie its name and attributes. */
export function responseWithoutLogins(
  response: TapedResponse,
  mask: { learn(login: string): boolean; isMadeUp(value: string): boolean },
): TapedResponse {
  const { type, body, events, text, headers: { "set-cookie": cookies, ...others } = {} } = response;
  const isLogin: IsLogin = (value, isSure) => isSure && mask.learn(value);
  const blanked = (value: string) =>
    (isRandom(value) ? mask.learn(value) : !mask.isMadeUp(value)) ? BLANK : value;
  const headers = withoutLogins(others, isLogin) as Record<string, string>;
  for (const name in headers) {
    if (!LISTED_HEADER.test(`header ${name}`)) continue;
    const [scheme = ""] = LOGIN_SCHEME.exec(headers[name]) ?? [];
    headers[name] = scheme + blanked(headers[name].slice(scheme.length));
  }
  // The mask does not learn a cookie, which may be an id that the agent needs, such as a cart's.
  const hidden = cookies?.replace(
    SET_COOKIE,
    (cookie, name, value) =>
      isSetting(name, value) || mask.isMadeUp(value) ? cookie : `${name}=${BLANK}`,
  );
  if (hidden) headers["set-cookie"] = hidden;
  const ofText = FORM_TYPE.test(type) ? queryWithoutLogins : withoutLogins;
  return {
    ...response,
    headers,
    ...body !== undefined && { body: withoutLogins(body, isLogin) },
    ...events && { events: withoutLogins(events, isLogin) as typeof events },
    ...text && { text: ofText(text, isLogin) as string },
  };
}

export const FORM_TYPE = /^application\/x-www-form-urlencoded/i;
