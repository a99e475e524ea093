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
import { type Attempt, lastRequests } from "./attempt.ts";
import { RANDOM } from "./logins.ts";

export const LOGIN_PATH = /auth|log.?in|sign.?in|token|session/i;
export const SESSION_HEADER = /\b(sid|session(.?id)?)$/;

const NAME =
  /\b(?:jwt|auth|sid)|sess(?:ion)?[-_ ]?(?:ids?|keys?)?|(?<!(?:page|next|continuation).?)tokens?/;
/** As JSON has it, even within a text or as `{"id": …}`, or as a form, a header or XML has it. */
const ASSIGNS = /\\*"?\s*(?:[:=>]| is )\s*(?:(?:\[\s*)?\{\s*\\*"id\\*"\s*:\s*)?\\*"?/;
const ID = /[\w+/=~.!|:$*%-]*[\w=]/g;
const ADDRESS_OR_TIME = /:\/\/|^\d{4}-\d\d-\d\d/;

/** More names count in the answer to a login, and `id` in that of a list of sessions. */
function namedIdsAt(path: string): RegExp {
  const names = [NAME.source, SECRET_NAMES];
  if (LOGIN_PATH.test(path)) names.push("\\b(?:key|code|signature)");
  if (/(session|token)s?\/?$/i.test(path)) names.push("\\bid");
  return new RegExp(`(?:${names.join("|")})${ASSIGNS.source}(\\[[^[\\]{]*|${ID.source})`, "gi");
}

/**
 * Each id in the answer to the last of the `heard`, with its stand-in. One that the case `names`, or
 * that the agent had first, needs none. A credential of a known format is masked as one.
 */
export function standInsFor(heard: readonly Attempt[], names: string): [string, string][] {
  const { request, response, key } = heard.at(-1)!;
  const namedIds = namedIdsAt(pathOf(request.url));
  const found = [stringify(response!.headers ?? {}), sentText(response!)]
    .flatMap((text) => [...text.matchAll(namedIds)])
    .flatMap(([, written]) => written.match(ID) ?? [])
    .map((id) => id.replace(/%[2-7][\da-f]/gi, decodeURIComponent))
    .filter((id) => !ADDRESS_OR_TIME.test(id) && isRandom(id));
  if (found.length === 0) return [];
  const known = names + stringify(lastRequests(heard));
  // It goes by its place, so that a cassette stays as it was and `update` may log in again.
  const place = `${key} ${heard.filter((each) => each.key === key).length}`;
  return [...new Set(found)].flatMap((id, at): [string, string][] =>
    spellingsOf(id).some((each) => known.includes(each)) || findCredentials(id).length > 0
      ? []
      : [[id, standInFor(id, `${place} ${at}`)]]
  );
}

/** One with no digit is as random as the detector would have a key be. */
function isRandom(id: string): boolean {
  return RANDOM.test(id.replace(/[/!|:$*%]/g, "")) || findCredentials(`api_key=${id}`).length > 0;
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
