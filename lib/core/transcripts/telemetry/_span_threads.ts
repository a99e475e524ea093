/** Which thread each span of a trace is in, and which spans tell of the same model call. */

import { canonical } from "../../../base/json/stringify.ts";
import type { Json } from "../../../base/json/value.ts";
import type { Gaps } from "../../results/trial.ts";
import { keysOf } from "../_call.ts";
import type { Node } from "../_node.ts";
import { type ModelCall, threadsOf } from "../_threads.ts";
import { spanNodesOf } from "./_span_lists.ts";
import { inputOf, isModels, outputOf, type SpanMessage } from "./_span_messages.ts";
import { attributesOf, type Span, spansOf, traceOf } from "./_spans.ts";

type Outputs = ReadonlyMap<Span, readonly SpanMessage[]>;

export class SpanThreads {
  readonly gaps: Gaps;
  readonly notTheUsers: ReadonlySet<string>;
  readonly #turns: readonly Span[];
  readonly #calls: readonly ModelCall[];
  readonly #numbers: readonly number[];

  /** `turns` are the spans of the model calls, in order. */
  constructor(turns: readonly Span[], outputs: Outputs) {
    this.#turns = turns;
    this.#calls = turns.map((span) => modelCallOf(span, outputs.get(span)!));
    // An agent that is no other's tool may have recorded what it answered.
    const [, answer] =
      [...outputs].findLast(([span, output]) =>
        span.kind === "agent" && !span.parent && output.length > 0
      ) ?? [];
    const threads = threadsOf(this.#calls, { output: answer?.at(-1)?.text });
    [this.gaps, this.notTheUsers, this.#numbers] = [
      threads.gaps,
      threads.notTheUsers,
      threads.numbers,
    ];
  }

  /** A tool is in the thread that last asked for it. */
  keyOf(span: Span, tool?: string): unknown {
    const within = toolAbove(span);
    const at = tool === undefined
      ? this.#turns.indexOf(span)
      : this.#calls.findLastIndex((call, at) =>
        this.#turns[at].start <= span.start && call.within === within && call.awaits.includes(tool)
      );
    const number = this.#numbers[at] ??
      (within && this.#numbers[this.#calls.findIndex((call) => call.within === within)]);
    return number ? `thread ${number}` : number ?? within ?? 0;
  }
}

function toolAbove(span: Span): Span | undefined {
  const passed = new Set([span]);
  for (const { parent } of passed) {
    if (parent?.kind === "tool") return parent;
    if (parent) passed.add(parent);
  }
}

function modelCallOf(span: Span, output: readonly SpanMessage[]): ModelCall {
  const input = inputOf(span);
  const texts = (role: string) => input.flatMap((each) => each.role === role && each.text || []);
  const calls = output.flatMap(({ calls }) => calls);
  const offered = span.attributes.fields().filter(([key]) => OFFERED_TOOLS.test(key));
  return {
    system: span.attributes.get("gen_ai.system_instructions").string ?? texts("system")[0],
    tools: offered.length > 0 ? canonical(offered.map(([, { value = null }]) => value)) : "",
    prompts: texts("user"),
    repeats: input.filter(isModels).slice(-3).reverse().flatMap(({ calls, text }) =>
      keysOf(calls, [text])
    ),
    keys: keysOf(calls, output.map(({ text }) => text)),
    text: output.at(-1)?.text ?? "",
    awaits: calls.filter(({ hosted }) => !hosted).map(({ name }) => name),
    within: toolAbove(span),
  };
}

const OFFERED_TOOLS =
  /^(llm\.(tools|request\.functions)\.|gen_ai\.tool\.definitions$|ai\.prompt\.tools$)/;

/**
 * Two instrumentations may record one model call side by side, one within the other's time. A
 * program may also ask the same thing twice at once, so it takes an id somewhere to tell.
 */
export function withoutTwins(spans: readonly Span[], outputs: Outputs): Span[] {
  const models = spans.filter((span) => span.kind === "model" && outputs.get(span)!.length > 0);
  const responseOf = ({ attributes }: Span) => attributes.get("gen_ai.response.id").string;
  const alike = Map.groupBy(
    models,
    (span) =>
      canonical(
        outputs.get(span)!.map((
          { text, calls },
        ) => [text, calls.map(({ id = null, name }) => [id, name])]),
      ),
  );
  const twins = [...alike.values()].flatMap((group) =>
    group.filter((outer, at) =>
      group.some((inner, other) =>
        inner.parent === outer.parent && inner.start < inner.end &&
        (inner.start > outer.start || (inner.start === outer.start && other > at)) &&
        inner.end <= outer.end &&
        (responseOf(inner) ?? responseOf(outer)) === (responseOf(outer) ?? responseOf(inner))
      )
    )
  );
  const hasId = (span: Span) =>
    responseOf(span) || outputs.get(span)!.some(({ calls }) => calls.some(({ id }) => id));
  const dropped = new Set(twins.some(hasId) ? twins : []);
  return spans.filter((span) => !dropped.has(span));
}

/**
 * Each trace is a task of its own, unless it names the session of another or carries its
 * conversation on. Without a span above them, each model call and each tool has a trace to itself.
 */
export function tasksOfTraces(exports: readonly Node[]): Map<string, Json[]> {
  const byTrace = Map.groupBy(spanNodesOf(exports), traceOf);
  if (byTrace.size < 2) return new Map();
  const spans = spansOf(exports).sort((a, b) => Number(a.start - b.start));
  const [tasks, byKey] = [new Map<string, string>(), new Map<string, string>()];
  let latest: string | undefined;
  for (const [trace, own] of Map.groupBy(spans, ({ node }) => traceOf(node))) {
    const calls = own.filter(({ kind }) => kind !== "tool").map((span) =>
      modelCallOf(span, outputOf(span))
    );
    const task = byTrace.get(trace)!.map((node) =>
      attributesOf(node).get(...SESSION_KEYS).string
    ).find(Boolean) ??
      (calls.length === 0
        ? latest
        : calls[0].repeats.map((key) =>
          byKey.get(`${calls[0].prompts[0]}${key}`)
        ).find(Boolean));
    tasks.set(trace, latest = task ?? trace);
    for (const { prompts, keys } of calls) {
      for (const key of keys) {
        byKey.set(`${prompts[0]}${key}`, latest);
      }
    }
  }
  return new Map(
    Array.from(Map.groupBy(tasks.keys(), (trace) => tasks.get(trace)!), ([task, traces]) => {
      const spans = traces.flatMap((trace) => byTrace.get(trace)!.map(({ object }) => object));
      return [task, [{ resourceSpans: [{ scopeSpans: [{ spans }] }] }]];
    }),
  );
}

const SESSION_KEYS = ["gen_ai.conversation.id", "session.id"];
