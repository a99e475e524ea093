/** What Claude Code and Codex send that has nothing to do with their task. */

import { someText } from "../../base/json/texts.ts";
import { field, isList, isObject, type Json, type JsonObject } from "../../base/json/value.ts";

/** They ask these in the background, and do without if there is no answer. */
const CHORE =
  /^https:\/\/(api\.anthropic\.com\/api\/(claude_code|claude_cli|oauth|hello)|chatgpt\.com\/backend-api\/(codex\/models|wham\/))/;

/** Reports to the vendor, and Codex's download of a catalogue of plugins. */
const REPORT =
  /^https:\/\/(api\.anthropic\.com\/api\/event_logging\/|api\.openai\.com\/v1\/traces\/|ab\.chatgpt\.com\/|chatgpt\.com\/backend-api\/(plugins\/|codex\/analytics)|(api\.github\.com\/repos|github\.com)\/openai\/plugins(\.git)?([/?]|$))/;

export function isChore(url: string): boolean {
  return CHORE.test(url);
}

export function isReport(url: string): boolean {
  return REPORT.test(url);
}

/** What they tell a model of the day, the machine, the checkout and their own timing. */
export const SURROUNDINGS: RegExp = new RegExp(
  [
    /(?<=^x-anthropic-billing-header:).*/,
    /(?<=^Today's date is )\S+/,
    /(?<=^(?: - )?(?:Is a git repository|Platform|Shell|OS Version): ).*/,
    /(?<=^# gitStatus\n|^gitStatus: )[^]*?(?=\n<\/system-reminder>|$(?![^]))/,
    /(?<=<(?:shell|current_date|timezone)>)[^<]*/,
    /(?<=^(?:Chunk ID|Wall time): ).*/,
    /(?<=\bagentId: |duration_ms(?:: |>))\w+/,
  ].map(({ source }) => source).join("|"),
  "gm",
);

export function isFromCodingAgent(body: Json | undefined): boolean {
  const opening = ["system", "input"].map((key) => [field(body, key) ?? []].flat().slice(0, 8));
  return someText(
    opening,
    (text) =>
      /^(x-anthropic-billing-header:|<environment_context>|You are (Claude Code|a Claude agent),)/
        .test(text),
  );
}

/** These name the machine and the session, and have no part in a model's answer. */
export function withoutSession(body: Json): Json {
  if (!isObject(body)) return body;
  const { client_metadata: _client, prompt_cache_key: _cache, ...rest } = body as Record<
    string,
    Json
  >;
  if (isList(rest.input)) {
    rest.input = rest.input.map((item) =>
      without(item, "internal_chat_message_metadata_passthrough")
    );
  }
  if (rest.metadata !== undefined) rest.metadata = without(rest.metadata, "user_id");
  return rest;
}

function without(holder: Json, key: string): Json {
  if (field(holder, key) === undefined) return holder;
  const { [key]: _dropped, ...rest } = holder as JsonObject;
  return rest;
}
