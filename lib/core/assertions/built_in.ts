import { absent } from "./absent.ts";
import { allowedTools } from "./allowed_tools.ts";
import { anyOf } from "./any_of.ts";
import type { Assertion } from "./assertion.ts";
import { closeTo } from "./close_to.ts";
import { contains } from "./contains.ts";
import { containsAny } from "./contains_any.ts";
import { equals } from "./equals.ts";
import { expr } from "./expr.ts";
import { forbidden } from "./forbidden.ts";
import { forbiddenCommands } from "./forbidden_commands.ts";
import { forbiddenTools } from "./forbidden_tools.ts";
import { forbiddenWrites } from "./forbidden_writes.ts";
import { foundIn } from "./found_in.ts";
import { length } from "./length.ts";
import { matches } from "./matches.ts";
import { maxCostUsd } from "./max_cost_usd.ts";
import { maxLatencyMs } from "./max_latency_ms.ts";
import { maxRepeatedCalls } from "./max_repeated_calls.ts";
import { maxTokens } from "./max_tokens.ts";
import { maxToolCalls } from "./max_tool_calls.ts";
import { noPii } from "./no_pii.ts";
import { noSecrets } from "./no_secrets.ts";
import { not } from "./not.ts";
import { notContains } from "./not_contains.ts";
import { notEmpty } from "./not_empty.ts";
import { notEquals } from "./not_equals.ts";
import { oneOf } from "./one_of.ts";
import { range } from "./range.ts";
import { required } from "./required.ts";
import { rules } from "./rules.ts";
import { sameItems } from "./same_items.ts";
import { sameText } from "./same_text.ts";
import { schema } from "./schema.ts";
import { similar } from "./similar.ts";
import { toolCalls } from "./tool_calls.ts";
import { toolOrder } from "./tool_order.ts";
import { toolSchemas } from "./tool_schemas.ts";
import { words } from "./words.ts";

/** Every built-in check, in the order of the reference page. */
export const BUILT_IN: readonly Assertion[] = [
  required,
  absent,
  notEmpty,
  equals,
  notEquals,
  oneOf,
  closeTo,
  sameItems,
  contains,
  containsAny,
  notContains,
  matches,
  sameText,
  similar,
  forbidden,
  range,
  length,
  words,
  foundIn,
  schema,
  noSecrets,
  noPii,
  maxLatencyMs,
  maxCostUsd,
  maxTokens,
  toolCalls,
  toolOrder,
  forbiddenCommands,
  forbiddenWrites,
  forbiddenTools,
  allowedTools,
  maxToolCalls,
  maxRepeatedCalls,
  toolSchemas,
  anyOf,
  not,
  rules,
  expr,
];
