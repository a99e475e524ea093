/** Reads a list of tools as OpenAI, Anthropic, Gemini or an MCP server defines them. */

import { field, isEmpty, isList, isObject, type Json } from "../../base/json/value.ts";
import { SCHEMA_KEYS } from "./schema_config.ts";

const LIST_KEYS = ["tools", "functionDeclarations", "function_declarations"];

/** Each tool's name and the schema of its arguments; `undefined` if some entry is no tool. */
export function toolDefinitions(value: Json): [string, Json][] | undefined {
  const list = isList(value) ? value : LIST_KEYS.map((key) => field(value, key)).find(isList);
  if (list) {
    const entries = list.map(toolDefinitions);
    return entries.includes(undefined) ? undefined : entries.flatMap((tools) => tools!);
  }
  const tool = field(value, "function") ?? value;
  // A provider's own tool, such as web search, may have only a type, and has no schema.
  const name = field(tool, "name") ?? field(tool, "type");
  if (typeof name !== "string" || !isObject(tool)) return undefined;
  const key = SCHEMA_KEYS.find((key) => isObject(field(tool, key)));
  if (key !== undefined) return [[name, withLowerCaseTypes(tool[key])]];
  // A schema in a form or under a key that is not known here would go unchecked without a word.
  const isUnread = Object.entries(tool).some(([key, part]) =>
    SCHEMA_KEYS.includes(key) ? !isEmpty(part) : field(part, "properties")
  );
  return isUnread ? undefined : [[name, true]];
}

const IN_SNAKE_CASE =
  /^(any_of|m(in|ax)_(items|length|properties)|additional_properties|property_ordering)$/;

/** Gemini writes `"type": "OBJECT"`, and its SDK for Python `any_of`. */
function withLowerCaseTypes(written: Json): Json {
  if (!isObject(written)) return written;
  const inCamelCase = (key: string) => key.replace(/_(.)/, (_, letter) => letter.toUpperCase());
  const schema = Object.fromEntries(
    Object.entries(written).map((
      [key, part],
    ) => [IN_SNAKE_CASE.test(key) ? inCamelCase(key) : key, part]),
  );
  const { type, items, properties, nullable, anyOf } = schema;
  const ways = isList(anyOf) && { anyOf: anyOf.map(withLowerCaseTypes) };
  if (typeof type !== "string" || /[a-z]/.test(type)) return { ...schema, ...ways };
  const converted = Object.entries(isObject(properties) ? properties : {})
    .map(([key, property]) => [key, withLowerCaseTypes(property)]);
  return {
    ...schema,
    ...ways,
    type: nullable === true ? [type.toLowerCase(), "null"] : type.toLowerCase(),
    properties: Object.fromEntries(converted),
    items: withLowerCaseTypes(items ?? true),
  };
}
