/** Decodes OTLP JSON into the spans that an agent's work leaves: model calls, tools and agents. */

import { isObject, type Json } from "../../../base/json/value.ts";
import type { Node } from "../_node.ts";
import { spanNodesOf } from "./_span_lists.ts";
import { nanosecondsOf } from "./_time.ts";

/** A span of a kind that is read. */
export interface Span {
  readonly kind: "model" | "tool" | "agent";
  readonly node: Node;
  /** An object of decoded values. Complaints about them point at the span. */
  readonly attributes: Node;
  readonly start: bigint;
  readonly end: bigint;
  readonly failed: boolean;
  /** The nearest span above that is of a kind that is read. */
  parent?: Span;
}

/** By `gen_ai.operation.name`, and by OpenInference's and OpenLLMetry's span kinds. */
const KINDS = new Map<Json | undefined, Span["kind"]>([
  ["chat", "model"],
  ["generate_content", "model"],
  ["text_completion", "model"],
  ["completion", "model"],
  ["LLM", "model"],
  ["execute_tool", "tool"],
  ["TOOL", "tool"],
  ["tool", "tool"],
  ["invoke_agent", "agent"],
  ["invoke_workflow", "agent"],
  ["AGENT", "agent"],
]);

const KIND_KEYS = [
  "gen_ai.operation.name",
  "openinference.span.kind",
  "traceloop.span.kind",
  "llm.request.type",
];

/** The spans of some exports, linked to their parents. One that was exported twice counts once. */
export function spansOf(exports: readonly Node[]): Span[] {
  const spans: Span[] = [];
  const byId = new Map<string, Span>();
  const parentIds = new Map<string, string | undefined>();
  for (const node of spanNodesOf(exports)) {
    const id = scopedId(node, "spanId", "span_id");
    if (id !== undefined && parentIds.has(id)) continue;
    if (id !== undefined) parentIds.set(id, scopedId(node, "parentSpanId", "parent_span_id"));
    const span = decodeSpan(node);
    if (span === undefined) continue;
    spans.push(span);
    if (id !== undefined) byId.set(id, span);
  }
  for (const span of spans) {
    let id = scopedId(span.node, "parentSpanId", "parent_span_id");
    const passed = new Set<string>();
    for (; id !== undefined && !byId.has(id) && !passed.has(id); id = parentIds.get(id)) {
      passed.add(id);
    }
    span.parent = id === undefined ? undefined : byId.get(id);
    // Remembering where each detour ends keeps deep traces linear.
    for (const between of passed) parentIds.set(between, span.parent && id);
  }
  return spans;
}

export function traceOf(span: Node): string {
  const id = span.get("traceId", "trace_id").string ?? "";
  return id.endsWith("=") ? id : id.toLowerCase();
}

/** Hex ids come in either case. Base64 ones, which some exporters write, must keep theirs. */
function scopedId(span: Node, ...keys: string[]): string | undefined {
  const id = span.get(...keys).string;
  if (!id) return undefined;
  const scoped = `${traceOf(span)}/${id}`;
  return scoped.endsWith("=") ? scoped : scoped.toLowerCase();
}

function decodeSpan(node: Node): Span | undefined {
  if (!isObject(node.value)) throw node.expected("an object");
  // The newest conventions let a span keep its messages in an event.
  const details = eventsOf(node, "gen_ai.client.inference.operation.details");
  const attributes = details.reduce(
    (all, { object }) => node.decoded({ ...object, ...all.object }),
    attributesOf(node),
  );
  const kind = kindOf(attributes);
  if (kind === undefined) return undefined;
  const { value: code, string: status = "" } = node.get("status").get("code");
  const start = nanosecondsOf(node.get("startTimeUnixNano", "start_time_unix_nano"));
  const end = nanosecondsOf(node.get("endTimeUnixNano", "end_time_unix_nano"));
  const failed = code === 2 || /ERROR$/i.test(status) || attributes.has("error.type") ||
    attributes.get("gen_ai.tool.status").value === "error";
  return { kind, node, attributes, start, end: end > start ? end : start, failed };
}

function kindOf(attributes: Node): Span["kind"] | undefined {
  const declared = KIND_KEYS.map((key) => attributes.get(key).value).filter(Boolean);
  const kind = declared.map((name) => KINDS.get(name)).find(Boolean);
  if (kind !== undefined) return kind;
  if (attributes.has("gen_ai.tool.name", "ai.toolCall.name")) return "tool";
  return declared.length === 0 && attributes.has("gen_ai.request.model") ? "model" : undefined;
}

/** The attributes of each of a span's events that has this name. */
export function eventsOf(span: Node, name: string): Node[] {
  return span.get("events").items().filter(({ object }) => object.name === name).map(attributesOf);
}

/** The attributes of a span or an event, as one object. */
export function attributesOf(holder: Node): Node {
  const saved = holder.get("attributes");
  return holder.decoded(isObject(saved.value) ? saved.value : decodePairs(saved));
}

function decodePairs(pairs: Node): Json {
  return Object.fromEntries(
    pairs.items().map((pair) => [pair.get("key").text(), decodeValue(pair.get("value"))]),
  );
}

function decodeValue(any: Node): Json {
  const list = any.get("arrayValue", "array_value");
  if (list.exists) return list.get("values").items().map(decodeValue);
  const pairs = any.get("kvlistValue", "kvlist_value");
  if (pairs.exists) return decodePairs(pairs.get("values"));
  const digits = any.get("intValue", "int_value").string;
  if (digits !== undefined && /^-?\d{1,20}$/.test(digits)) {
    return Number.isSafeInteger(Number(digits)) ? Number(digits) : BigInt(digits);
  }
  if (!isObject(any.value)) return any.value ?? null;
  return Object.values(any.value).find((value) => value !== null) ?? null;
}
