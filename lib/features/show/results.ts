/** What some logs hold. Field names are those of the JSON output. All text is masked. */

import type { Diagnostic, Place } from "../../core/results/diagnostic.ts";
import type { Sample } from "../../core/results/report.ts";
import type { Stop } from "../../core/results/trial.ts";
import type { CostSource } from "../../core/results/usage.ts";

/** Tokens and money, over some conversations. */
export interface Spending {
  readonly conversations: number;
  /** The sums of the tokens that were recorded. */
  readonly input_tokens: number;
  readonly output_tokens: number;
  /** `null` unless the cost of every one is known. */
  readonly cost_usd: number | null;
  /** The sum of the costs that are known. */
  readonly known_cost_usd: number;
  readonly conversations_with_cost: number;
}

/** The conversations that have something in common. */
export interface Group {
  readonly conversations: number;
  /** The ids of the first three. */
  readonly examples: readonly string[];
}

/** Failures that read alike, but for their numbers, ids and paths. */
export interface CommonError extends Group {
  /** The tool that failed; absent if the conversation itself did. */
  readonly tool?: string;
  /** The first of them, cut to a line. */
  readonly message: string;
  readonly count: number;
}

/** One call, made over and over. */
export interface Loop {
  readonly tool: string;
  /** The index of each of the calls. */
  readonly calls: readonly number[];
}

export interface Conversation {
  /** A later one with the same id as another has `#2`, `#3` and so on after it. */
  readonly id: string;
  readonly place: Place;
  readonly messages: number;
  readonly calls: number;
  readonly failed_calls: number;
  readonly threads: number;
  readonly tools: readonly string[];
  /** Indexes into the overview's `errors`. */
  readonly errors: readonly number[];
  readonly loops: readonly Loop[];
  readonly stop?: Stop;
  /** Why it did not complete. */
  readonly error?: string;
  /** What its recording is known to lack. */
  readonly gaps: readonly string[];
  readonly input_tokens?: number;
  readonly output_tokens?: number;
  readonly cost_usd?: number;
  readonly latency_ms?: number;
  /** What was said and called, if that was asked for and there was room. */
  readonly timeline?: Sample;
  /** Under `--case`, what a model wrote that is in no reply: reasoning, and other threads. */
  readonly asides?: readonly string[];
}

/** What is worth a look in a conversation, by the name of its group. */
export const TROUBLES = {
  errored: ({ error }) => error !== undefined,
  looping: ({ loops }) => loops.length > 0,
  cut_off: ({ stop }) => stop === "cut_off",
  refused: ({ stop }) => stop === "refused",
  incomplete: ({ gaps }) => gaps.length > 0,
} as const satisfies Record<string, (conversation: Conversation) => boolean>;

/** Whether the agent went wrong, as it need not have where only a call failed or the log has a gap. */
export function isTroubled(conversation: Conversation): boolean {
  return [TROUBLES.errored, TROUBLES.looping, TROUBLES.cut_off].some((has) => has(conversation));
}

export type Trouble = keyof typeof TROUBLES;

export interface Overview {
  /** The logs, as they were named. */
  readonly logs: readonly string[];
  /** The ids that `--case` asked for. All else is then of those conversations alone. */
  readonly cases?: readonly string[];
  readonly summary: Spending & {
    readonly files: number;
    readonly calls: number;
    readonly failed_calls: number;
  };
  readonly cost_sources: readonly CostSource[];
  readonly troubles: Readonly<Record<Trouble, Group>>;
  /** The most called first. */
  readonly tools: readonly {
    readonly name: string;
    readonly calls: number;
    readonly failed: number;
    readonly conversations: number;
  }[];
  /** In the order in which they were first met. */
  readonly errors: readonly CommonError[];
  /** The dearest first. `model` is `null` for tokens and costs that name none. */
  readonly models: readonly (Spending & { readonly model: string | null })[];
  /** The few that cost most or, where no cost is known, that used most tokens. */
  readonly dearest: readonly Conversation[];
  /** The few with most calls. */
  readonly longest: readonly Conversation[];
  /** All of them in order, if they were asked for. */
  readonly conversations: readonly Conversation[];
  /** A warning for each file that could not be read, or not in full. */
  readonly unread: readonly Diagnostic[];
  /** Drafts a contract from the logs, or from as many `files` of them as one draft can take. */
  readonly init?: { readonly command: string; readonly files: number };
  /** Prints the conversation that is most worth reading. */
  readonly read_command: string;
}
