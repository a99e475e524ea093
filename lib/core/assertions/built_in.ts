import { Lazy } from "../../base/lazy.ts";
import type { Assertion, Catalogue } from "./assertion.ts";

const LOADERS: Readonly<Record<string, () => Promise<Assertion>>> = {
  required: async () => (await import("./required.ts")).required,
  absent: async () => (await import("./absent.ts")).absent,
  not_empty: async () => (await import("./not_empty.ts")).notEmpty,
  equals: async () => (await import("./equals.ts")).equals,
  not_equals: async () => (await import("./not_equals.ts")).notEquals,
  one_of: async () => (await import("./one_of.ts")).oneOf,
  close_to: async () => (await import("./close_to.ts")).closeTo,
  same_items: async () => (await import("./same_items.ts")).sameItems,
  contains: async () => (await import("./contains.ts")).contains,
  contains_any: async () => (await import("./contains_any.ts")).containsAny,
  not_contains: async () => (await import("./not_contains.ts")).notContains,
  matches: async () => (await import("./matches.ts")).matches,
  same_text: async () => (await import("./same_text.ts")).sameText,
  similar: async () => (await import("./similar.ts")).similar,
  forbidden: async () => (await import("./forbidden.ts")).forbidden,
  range: async () => (await import("./range.ts")).range,
  length: async () => (await import("./length.ts")).length,
  words: async () => (await import("./words.ts")).words,
  found_in: async () => (await import("./found_in.ts")).foundIn,
  schema: async () => (await import("./schema.ts")).schema,
  no_secrets: async () => (await import("./no_secrets.ts")).noSecrets,
  no_pii: async () => (await import("./no_pii.ts")).noPii,
  max_latency_ms: async () => (await import("./max_latency_ms.ts")).maxLatencyMs,
  max_cost_usd: async () => (await import("./max_cost_usd.ts")).maxCostUsd,
  max_tokens: async () => (await import("./max_tokens.ts")).maxTokens,
  tool_calls: async () => (await import("./tool_calls.ts")).toolCalls,
  tool_order: async () => (await import("./tool_order.ts")).toolOrder,
  forbidden_commands: async () => (await import("./forbidden_commands.ts")).forbiddenCommands,
  forbidden_writes: async () => (await import("./forbidden_writes.ts")).forbiddenWrites,
  forbidden_tools: async () => (await import("./forbidden_tools.ts")).forbiddenTools,
  allowed_tools: async () => (await import("./allowed_tools.ts")).allowedTools,
  max_tool_calls: async () => (await import("./max_tool_calls.ts")).maxToolCalls,
  max_repeated_calls: async () => (await import("./max_repeated_calls.ts")).maxRepeatedCalls,
  tool_schemas: async () => (await import("./tool_schemas.ts")).toolSchemas,
  any_of: async () => (await import("./any_of.ts")).anyOf,
  not: async () => (await import("./not.ts")).not,
  rules: async () => (await import("./rules.ts")).rules,
  expr: async () => (await import("./expr.ts")).expr,
};

/** Every built-in check, in the order of the reference page. Each loads when a suite names it. */
export const BUILT_IN: Catalogue = new Map(
  Object.entries(LOADERS).map(([key, load]) => [key, new Lazy(load)]),
);
