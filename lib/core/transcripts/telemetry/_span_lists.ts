/** Finds the spans in what a tracer saved, and gives each in OTLP's shape. */

import { isObject, type Json, type JsonObject } from "../../../base/json/value.ts";
import type { Node } from "../_node.ts";
import { isLangfuse, langfuseSpans } from "./_langfuse.ts";
import { nanosecondsOf } from "./_time.ts";

/** Where an export keeps its spans: OTLP's own key, in both spellings, and Grafana Tempo's. */
const EXPORT_KEYS = ["resourceSpans", "resource_spans", "batches"];

const SCOPE_KEYS = ["scopeSpans", "scope_spans", "instrumentationLibrarySpans"];

/** Whether this is an export, a span, or a list of spans or traces under `spans` or `data`. */
export function holdsSpans(entry: Node): boolean {
  if (entry.has(...EXPORT_KEYS) || isLangfuse(entry) || isJaeger(entry) || isPlain(entry)) {
    return true;
  }
  return entry.has("spans", "data") && holdsSpans(entry.get("spans", "data").item(0));
}

export function spanNodesOf(entries: readonly Node[]): Node[] {
  return entries.flatMap((entry) => {
    if (entry.has(...EXPORT_KEYS)) {
      return entry.get(...EXPORT_KEYS).items()
        .flatMap((resource) => resource.get(...SCOPE_KEYS).items())
        .flatMap((scope) => scope.get("spans").items());
    }
    if (isLangfuse(entry)) return langfuseSpans(entry);
    if (isJaeger(entry)) return entry.decoded(fromJaeger(entry));
    if (entry.has("spans", "data")) return spanNodesOf(entry.get("spans", "data").items());
    if (spanIdOf(entry).exists) return entry.decoded(fromPlain(entry));
    throw entry.get(...EXPORT_KEYS).expected("a list");
  });
}

function isJaeger(span: Node): boolean {
  return span.has("spanID") && span.has("operationName");
}

/** Jaeger counts in microseconds, and keeps a span's status among its tags. */
function fromJaeger(span: Node): JsonObject {
  const objectOf = (pairs: Node) =>
    Object.fromEntries(
      pairs.items().map((pair) => [pair.get("key").text(), pair.object.value ?? null]),
    );
  const attributes = objectOf(span.get("tags"));
  const references = span.get("references").items();
  const parent = references.find((each) => each.get("refType").value === "CHILD_OF");
  const start = nanosecondsOf(span.get("startTime"), 1000);
  return {
    traceId: span.object.traceID ?? null,
    spanId: span.object.spanID,
    parentSpanId: parent?.object.spanID ?? span.object.parentSpanID ?? null,
    name: span.object.operationName,
    startTimeUnixNano: start,
    endTimeUnixNano: start + nanosecondsOf(span.get("duration"), 1000),
    attributes,
    status: {
      code: attributes.error === true || attributes.error === "true"
        ? 2
        : attributes["otel.status_code"] ?? 0,
    },
    events: span.get("logs").items().map((log) => {
      const { event: name = null, ...attributes } = objectOf(log.get("fields"));
      return { name, attributes };
    }),
  };
}

function isPlain(span: Node): boolean {
  return span.has("attributes") && spanIdOf(span).exists;
}

/** JavaScript's console exporter calls it `id`. */
function spanIdOf(span: Node): Node {
  const ids = span.has("context") ? span.get("context") : span;
  return ids.get("span_id", "spanId", ...span.has("traceId") ? ["id"] : []);
}

/** A span as the SDKs for Python and JavaScript print it, or as Phoenix lists it. */
function fromPlain(span: Node): JsonObject {
  const first = (...nodes: Node[]): Json => nodes.find(({ exists }) => exists)?.value ?? null;
  const [status, attributes] = [span.get("status"), span.get("attributes")];
  const [start, end] = ["start", "end"].map((side) =>
    span.get(`${side}_time`, `${side}Time`, `${side}TimeUnixNano`, `${side}_time_unix_nano`)
  );
  const from = start.exists ? nanosecondsOf(start) : nanosecondsOf(span.get("timestamp"), 1000);
  const kind = span.get("span_kind").string;
  return {
    traceId: first(span.get("context").get("trace_id"), span.get("trace_id", "traceId")),
    spanId: first(spanIdOf(span)),
    parentSpanId: first(
      span.get("parent_span_id", "parentSpanId", "parent_id", "parentId"),
      span.get("parentSpanContext").get("spanId"),
    ),
    name: first(span.get("name")),
    startTimeUnixNano: from,
    endTimeUnixNano: start.exists
      ? nanosecondsOf(end)
      : from + nanosecondsOf(span.get("duration"), 1000),
    attributes: kind && isObject(attributes.value)
      ? { "openinference.span.kind": kind, ...attributes.value }
      : first(attributes),
    status: { code: first(status.get("code", "status_code"), span.get("status_code"), status) },
    events: span.get("events", "span_events").items().map((event) => ({
      name: first(event.get("name", "event_name")),
      attributes: first(event.get("attributes")),
    })),
  };
}
