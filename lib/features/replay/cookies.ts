/** Tells a cookie that may be a login from a setting, and from one that only a network needs. */

/** Load balancers, shields against bots and analytics set these, anew in every response. */
const OF_THE_NETWORK =
  /^(__?cf|cf_|AWS[AE]LB|ARRAffinity|GCLB|BIGipServer|(visid_)?incap_|ak_bmsc|bm_|_abck|datadome|NID=|_g(a|id))/;
export const LOGIN_NAME = /sess|sid|auth|token|key|pass|secret|jwt|[cx]srf|login/i;
/** Ten letters and digits in a row are a token already. */
const SHORT_OR_A_TIME = /^(?!(?=.*\d)(?=.*[a-z])\w{10}).{0,15}$|^\d{4}-\d\d-\d\d[\dT :.+%AZ-]*$/i;

/** The name and the value in each line of `Set-Cookie`. */
export const SET_COOKIE = /^([^=;\n]*)="?([^;"\n]+)"?/gm;
/** The same for each of those in `Cookie`. */
const COOKIE = /([^=;\s]+)="?([^;"]+)/g;

/** Such as `lang=de`. */
export function isSetting(name: string, value: string): boolean {
  return !LOGIN_NAME.test(name) && SHORT_OR_A_TIME.test(value);
}

/** The cookies of a request that are no settings. */
export function cookiesIn(headers: Headers): { name: string; value: string }[] {
  const all = [...headers.get("cookie")?.matchAll(COOKIE) ?? []];
  return all.map(([, name, value]) => ({ name, value }))
    .filter(({ name, value }) => !isSetting(name, value));
}

/**
 * A `Set-Cookie` without the network's cookies, unless the agent has made use of one, and without a
 * day after which a client would drop one. A day that is past deletes its cookie, and stays.
 */
export function steadyCookies(header: string, isEchoed: (value: string) => boolean): string {
  return header.split("\n")
    .filter((line) => !OF_THE_NETWORK.test(line) || isEchoed(/=([^;]*)/.exec(line)?.[1] ?? ""))
    .join("\n")
    .replace(/; *expires=([^;\n]*)/gi, (all, day) => Date.parse(day) > Date.now() ? "" : all);
}
