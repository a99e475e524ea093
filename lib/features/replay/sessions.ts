/**
 * Finds the session ids and tokens that servers issue. Each gets a made-up id of its own, and not a
 * mask, since an agent may echo one, pass it on in any encoding, or send back the wrong one of two.
 */

import { createHash } from "node:crypto";
import { stringify } from "../../base/json/stringify.ts";
import { findCredentials } from "../../core/secrets/credentials.ts";
import { STAND_IN_END } from "../../core/secrets/masked.ts";
import { SECRET_NAMES } from "../../core/secrets/places.ts";
import { sentText } from "../../core/traffic/exchange.ts";
import { pathOf } from "../../core/traffic/models.ts";
import { type Attempt, isPaid, lastRequests, wasSent } from "./attempt.ts";
import { SET_COOKIE } from "./cookies.ts";
import { isRandom } from "./logins.ts";

export const LOGIN_PATH = /auth|log.?in|sign.?in|token|session/i;
export const SESSION_HEADER = /\b(sid|session(.?id)?)$/;

const NAME =
  /\b(?:jwt|auth|sid)|sess(?:ion)?[-_ ]?(?:ids?|keys?)?|(?<!(?:page|pagination|next|continuation|sync).?)tokens?/;
/** As JSON has it, even within a text or as `{"id": …}`, or as a form, a header, XML or HTML has it. */
const ASSIGNS =
  /\\*["']?\s*(?:[:=>]| is | (?:value|content)=)\s*(?:(?:\[\s*)?\{\s*\\*"id\\*"\s*:\s*)?\\*["']?/;
const ID = /[\w+/=~.!|:$*%-]*[\w=]/g;
const ADDRESS_OR_TIME = /:\/\/|^\d{4}-\d\d-\d\d/;

/** More names count in the answer to a login, and `id` in that of a list of sessions. */
function namedIdsAt(path: string): RegExp {
  const names = [NAME.source, SECRET_NAMES];
  if (LOGIN_PATH.test(path)) names.push("\\b(?:key|code|signature)");
  if (/(session|token)s?\/?$/i.test(path)) names.push("\\bid");
  return new RegExp(`(?:${names.join("|")})${ASSIGNS.source}(\\[[^[\\]{]*|${ID.source})`, "gi");
}

/** Each id that the answer to the last of the `heard` names as one or sets as a cookie, with its stand-in. */
export function standInsFor(heard: readonly Attempt[], names: string): [string, string][] {
  const { request, response } = heard.at(-1)!;
  const namedIds = namedIdsAt(pathOf(request.url));
  const { headers = {} } = response!;
  const found = [stringify(headers), sentText(response!)]
    .flatMap((text) => [...text.matchAll(namedIds)])
    .flatMap(([, written]) => written.match(ID) ?? [])
    .concat(Array.from(headers["set-cookie"]?.matchAll(SET_COOKIE) ?? [], ([, , value]) => value))
    .map((id) => id.replace(/%[2-7][\da-f]/gi, decodeURIComponent))
    .filter((id) => !ADDRESS_OR_TIME.test(id) && isRandom(id));
  return paired([...new Set(found)].map((id, at) => [id, `${at}`]), heard, names);
}

/**
 * The same for an id that the agent sends back under `name`, however it was issued. A `token` or a
 * `key` may be a card or a file, so those count only if they came from a login.
 */
export function standInsForSent(
  id: string,
  name: string,
  heard: readonly Attempt[],
  names: string,
): [string, string][] {
  for (const [at, each] of heard.entries()) {
    if (isPaid(each) || !wasSent(each) || !each.response) continue;
    if (/^(token|key|code|signature)$/i.test(name) && !LOGIN_PATH.test(pathOf(each.request.url))) {
      continue;
    }
    const offset = (sentText(each.response) + stringify(each.response.headers ?? {})).indexOf(id);
    if (offset !== -1) return paired([[id, `from ${offset}`]], heard.slice(0, at + 1), names);
  }
  return [];
}

/**
 * An id that the case `names`, or that the agent had first, needs no stand-in. A credential of a
 * known format is masked as one.
 */
function paired(
  ids: readonly (readonly [id: string, place: string])[],
  heard: readonly Attempt[],
  names: string,
): [string, string][] {
  if (ids.length === 0) return [];
  const known = names + stringify(lastRequests(heard));
  // It goes by its place, so that a cassette stays as it was and `update` may log in again.
  const { key } = heard.at(-1)!;
  const answer = `${key} ${heard.filter((each) => each.key === key).length}`;
  return ids.flatMap(([id, place]): [string, string][] =>
    spellingsOf(id).some((each) => known.includes(each)) || findCredentials(id).length > 0
      ? []
      : [[id, standInFor(id, `${answer} ${place}`)]]
  );
}

/** Python leaves a slash as it is. */
export function spellingsOf(id: string): string[] {
  const encoded = encodeURIComponent(id);
  return [
    id,
    encoded,
    encoded.replaceAll("%2F", "/"),
    new URLSearchParams({ id }).toString().slice(3),
  ];
}

/** It keeps the length, the dashes and a prefix such as `tok_`, which an agent or a check may test. */
function standInFor(id: string, seed: string): string {
  const hash = createHash("sha256").update(seed).digest("hex");
  const prefix = /^(0x|[a-z]{2,4}_(test_|live_)?)(?=.{12})/.exec(id)?.[0] ?? "";
  const rest = id.slice(prefix.length, -STAND_IN_END.length);
  return prefix + rest.replace(/[^-]/g, (_, at) => hash[at % hash.length]) + STAND_IN_END;
}
