/**
 * Takes the session ids and tokens that servers issue out of a cassette. Each gets a made-up id of
 * its own, and not a mask, since an agent may echo one or send back the wrong one of two.
 */

import { createHash } from "node:crypto";
import { stringify } from "../../base/json/stringify.ts";
import { STAND_IN_END } from "../../core/cassettes/stand_ins.ts";
import { sentText } from "../../core/traffic/exchange.ts";
import { type Attempt, isPaid, lastRequests, wasSent } from "./attempt.ts";
import { RANDOM } from "./logins.ts";

const NAME =
  /\b(?:jwt|auth|sid)|sess(?:ion)?[-_ ]?(?:id|key)?|(?<!(?:page|next|continuation).?)token/;
/** As JSON has it, even within a text or as `{"id": …}`, or as a form, a header or XML has it. */
const ASSIGNS = /\\*"?\s*[:=>]\s*(?:\[\s*|\{\s*\\*"id\\*"\s*:\s*)?\\*"?/;
const NAMED_ID = new RegExp(`(?:${NAME.source})${ASSIGNS.source}([\\w+/=~.-]*[\\w=])`, "gi");

/** Each id with its stand-in. One that the case `names`, or that the agent had first, needs none. */
export function standInsFor(heard: readonly Attempt[], names: string): [string, string][] {
  const answers = heard.map((attempt) =>
    !attempt.response || isPaid(attempt) || !wasSent(attempt)
      ? ""
      : stringify(attempt.response.headers ?? {}) + sentText(attempt.response)
  );
  const found = answers.flatMap((answer) => Array.from(answer.matchAll(NAMED_ID), ([, id]) => id));
  if (found.length === 0) return [];
  const sends = (id: string, requests: string) =>
    requests.includes(id) || requests.includes(encodeURIComponent(id));
  const sentBefore = (end: number) => stringify(lastRequests(heard.slice(0, end)));
  const sent = sentBefore(heard.length);
  const isEcho = (id: string) =>
    sends(id, sent) && sends(id, sentBefore(answers.findIndex((each) => each.includes(id)) + 1));
  const ids = [...new Set(found)].filter((id) =>
    RANDOM.test(id.replaceAll("/", "")) && !id.endsWith(STAND_IN_END) && !names.includes(id) &&
    !isEcho(id)
  );
  return ids.flatMap((id) => {
    const standIn = standInFor(id);
    return [[id, standIn], [encodeURIComponent(id), standIn]];
  });
}

/** It keeps the length, the dashes and a prefix such as `tok_`, which an agent or a check may test. */
function standInFor(id: string): string {
  const hash = createHash("sha256").update(id).digest("hex");
  const prefix = /^[a-z]{2,4}_/.exec(id)?.[0] ?? "";
  const rest = id.slice(prefix.length, -STAND_IN_END.length);
  return prefix + rest.replace(/[^-]/g, (_, at) => hash[at % hash.length]) + STAND_IN_END;
}
