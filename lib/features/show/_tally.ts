/** Sums conversations up as they go by. Its size does not grow with their number. */

import { getOrInsert } from "../../base/maps.ts";
import { truncate } from "../../base/text/wording.ts";
import { MOST_EXAMPLES } from "../../core/results/reasons.ts";
import type { Trial } from "../../core/results/trial.ts";
import type { CostSource } from "../../core/results/usage.ts";
import type { Mask } from "../../core/secrets/mask.ts";
import { laidOut, type Masked } from "../../core/secrets/masked.ts";
import { countCalls, ToolCount } from "../survey/tool_count.ts";
import { Errors, gistOf } from "./_errors.ts";
import { loopsIn } from "./_loops.ts";
import { Spent, usageByModel } from "./_spending.ts";
import { type Conversation, type Overview, type Trouble, TROUBLES } from "./results.ts";

const NAME_WIDTH = 60;
/** Of the dearest, and of the longest. */
const MOST_RANKED = 3;
/** Shared by the many conversations that have nothing in some list. */
const NONE: readonly never[] = [];

type Totals = Omit<
  Overview,
  "logs" | "cases" | "conversations" | "unread" | "read_command" | "init"
>;

export class Tally {
  readonly #spent = new Spent();
  readonly #costSources = new Set<CostSource>();
  /** The masked name of each tool and model. */
  readonly #names = new Map<string, Masked>();
  readonly #tools = new Map<Masked, ToolCount>();
  readonly #models = new Map<Masked | null, Spent>();
  readonly #errors = new Errors();
  readonly #troubles = Object.fromEntries(
    Object.keys(TROUBLES).map((name) => [name, { conversations: 0, examples: Array<Masked>() }]),
  ) as Record<Trouble, { conversations: number; examples: Masked[] }>;
  readonly #dearest = new Leaders(({ cost_usd }) => cost_usd);
  readonly #heaviest = new Leaders(({ input_tokens = 0, output_tokens = 0 }) =>
    input_tokens + output_tokens
  );
  readonly #longest = new Leaders(({ calls }) => calls);

  /** `mask` gives the trial's mask, which takes a search of all its text to make. */
  add(
    { id, place }: Masked<Pick<Conversation, "id" | "place">>,
    trial: Trial,
    mask: () => Mask,
  ): Masked<Conversation> {
    const { calls = [], messages = [], metrics, stop, error, gaps } = trial;
    const nameOf = (name: string) =>
      getOrInsert(this.#names, name, () => laidOut(truncate, mask().value(name), NAME_WIDTH));
    countCalls(calls, (name) => getOrInsert(this.#tools, nameOf(name), () => new ToolCount()));
    this.#spent.add(metrics);
    for (const source of trial.costSources ?? []) this.#costSources.add(source);
    for (const [model, used] of usageByModel(trial)) {
      getOrInsert(this.#models, model === undefined ? null : nameOf(model), () => new Spent()).add(
        used,
      );
    }
    const failed = calls.filter(({ failed }) => failed);
    const errors = [
      ...failed.map(({ name, result }) => ({ tool: nameOf(name), result })),
      ...error === undefined ? [] : [{ result: error }],
    ].flatMap((failure) => this.#errors.add(failure, id, mask) ?? []);
    const conversation = {
      id,
      place,
      messages: messages.length,
      calls: calls.length,
      failed_calls: failed.length,
      threads: new Set([0, ...calls.map(({ thread }) => thread)]).size,
      tools: distinct(calls.map(({ name }) => nameOf(name))),
      errors: distinct(errors),
      loops: distinct(loopsIn(calls).map((loop) => ({ ...loop, tool: nameOf(loop.tool) }))),
      stop,
      error: error === undefined ? error : laidOut(gistOf, mask().value(error)),
      gaps: gaps ? distinct(mask().wording<string[]>(Object.values(gaps))) : NONE,
      input_tokens: metrics.input_tokens,
      output_tokens: metrics.output_tokens,
      cost_usd: metrics.cost_usd,
      latency_ms: metrics.latency_ms,
    };
    for (const [name, group] of Object.entries(this.#troubles)) {
      if (!TROUBLES[name as Trouble](conversation)) continue;
      if (group.conversations++ < MOST_EXAMPLES) group.examples.push(id);
    }
    for (const leaders of [this.#dearest, this.#heaviest, this.#longest]) leaders.add(conversation);
    return conversation;
  }

  /** `files` is how many the conversations came from. */
  totals(files: number): Masked<Totals> {
    const tools = Array.from(this.#tools, ([name, { calls, failed, trials }]) => (
      { name, calls, failed, conversations: trials }
    )).sort((a, b) => b.calls - a.calls);
    const sum = (key: "calls" | "failed") => tools.reduce((sum, tool) => sum + tool[key], 0);
    const { conversations, ...spent } = this.#spent.totals;
    return {
      summary: { conversations, calls: sum("calls"), failed_calls: sum("failed"), ...spent, files },
      cost_sources: [...this.#costSources].sort(),
      troubles: this.#troubles,
      tools,
      errors: this.#errors.all,
      models: Array.from(this.#models, ([model, { totals }]) => ({ model, ...totals }))
        .sort((a, b) => b.known_cost_usd - a.known_cost_usd || b.input_tokens - a.input_tokens),
      dearest: (this.#dearest.all.length > 0 ? this.#dearest : this.#heaviest).all,
      longest: this.#longest.all,
    };
  }
}

/** The few conversations that have most of something, the earlier of two that have as much. */
class Leaders {
  all: Masked<Conversation>[] = [];

  constructor(readonly measure: (conversation: Conversation) => number | undefined) {}

  add(conversation: Masked<Conversation>): void {
    const last = this.all.at(MOST_RANKED - 1);
    if ((this.measure(conversation) ?? 0) <= (last ? this.measure(last)! : 0)) return;
    this.all = [...this.all, conversation].sort((a, b) => this.measure(b)! - this.measure(a)!)
      .slice(0, MOST_RANKED);
  }
}

function distinct<T>(items: readonly T[]): readonly T[] {
  return items.length === 0 ? NONE : [...new Set(items)];
}
