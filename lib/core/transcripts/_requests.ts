/** What a request to a model says, in the shape of any of the APIs. */

import { field, firstField, isList, isObject, type Json } from "../../base/json/value.ts";
import { isHandoffSummary } from "./_agents_notes.ts";

const LIST_KEYS = ["messages", "contents", "input"];
const SYSTEM_KEYS = ["system", "instructions", "systemInstruction", "system_instruction"];

export function messagesOf(request: Json | undefined): readonly Json[] {
  const prompt = field(request, "prompt");
  const list = firstField(request, LIST_KEYS) ?? (typeof prompt === "string" ? prompt : []);
  return isList(list) ? list : [isObject(list) ? list : { role: "user", content: list }];
}

/** The instructions that stand beside the messages. */
export function systemOf(request: Json | undefined): string | undefined {
  const given = firstField(request, SYSTEM_KEYS);
  return given === undefined ? undefined : textIn(field(given, "parts") ?? given);
}

/** The text of an entry that has one of these roles, if it has any. */
export function textFrom(entry: Json, ...roles: string[]): string | undefined {
  const isUsers = field(entry, "parts") !== undefined || field(entry, "type") === "user_input";
  const role = field(entry, "role") ?? (isUsers ? "user" : "");
  return roles.includes(role as string) && textIn(firstField(entry, ["content", "parts"])) ||
    undefined;
}

function textIn(parts: Json = []): string {
  return [parts].flat().map((part) => field(part, "text") ?? part)
    .filter((text) => typeof text === "string").join("\n");
}

/** The names of the tools that are offered. One that the model must answer with is none. */
export function toolsOf(request: Json | undefined): string[] {
  const config = field(request, "toolConfig");
  const names = [firstField(request, ["tools", "functions"]) ?? field(config, "tools") ?? []].flat()
    .flatMap((tool) => firstField(tool, ["functionDeclarations", "function_declarations"]) ?? tool)
    .map((tool) =>
      firstField(firstField(tool, ["function", "toolSpec"]) ?? tool, ["name", "type"])
    );
  return names.length === 1 && mustCall(request)
    ? []
    : names.filter((name) => typeof name === "string");
}

/** Whether the model may answer only with a call, which is then how it ends the conversation. */
export function mustCall(request: Json | undefined): boolean {
  const config = firstField(request, ["toolConfig", "tool_config"]);
  const choice = firstField(request, ["tool_choice", "function_call"]) ??
    firstField(config, ["toolChoice", "functionCallingConfig", "function_calling_config"]);
  const mode = isObject(choice)
    ? firstField(choice, ["type", "mode"]) ?? Object.keys(choice)[0]
    : choice;
  return mode !== undefined && !/^(auto|none|validated|allowed_tools)$/i.test(String(mode));
}

/** An item of the Responses API has no role, and is the model's unless it answers a call. */
export function isFromModel(entry: Json): boolean {
  const [role, type] = [field(entry, "role"), field(entry, "type")];
  if (isHandoffSummary(field(entry, "content"))) return false;
  if (role !== undefined) return role === "assistant" || role === "model";
  return typeof type === "string" && !/_(output|response|result|input)$/.test(type) ||
    type === "model_output";
}

/** The ids of the calls whose results an entry holds. */
export function answeredBy(entry: Json): Json[] {
  const blocks = [field(entry, "content")].flat().map((block) => field(block, "tool_use_id"));
  return [field(entry, "call_id"), field(entry, "tool_call_id"), ...blocks].filter((id) =>
    id != null
  );
}

const ID_KEY = /^(call_id|tool_call_id|tool_use_id|toolUseId|id)$/;
const RESULT_HOLDER = /^(content|parts|toolResult|functionResponse|function_response)$/;

/** An entry whose results name their calls by the ids that `renamed` has for them. */
export function withIds(
  entry: Json,
  renamed: ReadonlyMap<Json | undefined, Json | undefined>,
): Json {
  if (isList(entry)) return entry.map((block) => withIds(block, renamed));
  if (!isObject(entry)) return entry;
  return Object.fromEntries(
    Object.entries(entry).map(([key, value]) => {
      if (ID_KEY.test(key)) return [key, renamed.get(value) ?? value];
      return [key, RESULT_HOLDER.test(key) ? withIds(value, renamed) : value];
    }),
  );
}
