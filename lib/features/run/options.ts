/** How to run a suite. */

import type { Json } from "../../base/json/value.ts";
import type { ScriptMessage } from "../../core/engine/case.ts";
import type { Diagnostic } from "../../core/results/diagnostic.ts";
import type { CheckOptions } from "../../core/suite/check.ts";

/** What a function that stands as the agent is told besides the input. */
export interface AgentContext {
  /** The case's id. */
  readonly id: string;
  /** Which of the case's trials this is, from 1. */
  readonly trial: number;
  /** The model that was asked for, if any was. */
  readonly model?: string;
  /** The conversation so far, if the case has `messages` or `follow_ups`. */
  readonly messages?: readonly ScriptMessage[];
  /**
   * With cassettes, the variables to make a client from: `OPENAI_BASE_URL`, `ANTHROPIC_BASE_URL` and
   * `GOOGLE_GEMINI_BASE_URL`, and on replay placeholders for the keys.
   */
  readonly env?: Readonly<Record<string, string>>;
  /** Aborted when the answer is no longer awaited. */
  readonly signal: AbortSignal;
}

/** An agent of your own. It gives its output, or a promise of it; an error makes the run errored. */
export type Agent = (input: Json, context: AgentContext) => unknown;

/** How far a run has come. */
export interface RunProgress {
  /** The tasks that have a verdict. */
  readonly done: number;
  /** All the tasks: cases times models times trials. */
  readonly total: number;
  /** How many of those done did not pass. */
  readonly failed: number;
  /** How many of them went to the review queue. */
  readonly routed: number;
  /** What this run has spent, as far as it is known. */
  readonly cost_usd: number;
}

/** What to do with cassettes: answer from them, add to them, make them anew, or leave them aside. */
export type CassetteMode = "replay" | "update" | "record" | "off";

/** Cassettes for a suite that names none, as one whose target is a function may not. */
export interface CassetteOptions {
  /** `replay` by default. */
  readonly mode?: CassetteMode;
  /** Their folder, in place of the target's. */
  readonly dir?: string;
  /** Patterns whose matches do not count as a difference, in place of the target's. */
  readonly ignore?: readonly string[];
  /** Hosts that are neither recorded nor stopped, in place of the target's. */
  readonly live?: readonly string[];
  /** Hosts that get an empty 200 and are not recorded, in place of the target's. */
  readonly drop?: readonly string[];
}

/** How to run. */
export interface RunOptions extends Omit<CheckOptions, "recordings" | "verbose"> {
  /** A function to send the tasks to, in place of the suite's `target`. */
  readonly target?: Agent;
  /** Whether that function gives its `"output"`, which is the default, or a whole `"record"`. */
  readonly returns?: "output" | "record";
  /** A model to use in place of the target's own, or several to run every case on. */
  readonly model?: string | readonly string[];
  /** What to do with the target's cassettes; they are replayed by default. */
  readonly cassettes?: CassetteMode | CassetteOptions;
  /** Variables to take keys and addresses from, in place of the environment. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** How many tasks are under way at once; 4 by default. */
  readonly concurrency?: number;
  /** How many trials each case gets; by default the target's `repeat`, or all that are recorded. */
  readonly repeat?: number;
  /** How long one call may take; by default the target's `timeout_ms`, or two minutes. */
  readonly timeoutMs?: number;
  /** How often a request that failed for a passing reason is made again; 2 by default. */
  readonly retries?: number;
  /** Send no more tasks once this many US dollars are spent. */
  readonly maxCost?: number;
  /** Run only one part of the suite: `[2, 4]` is the second of four. */
  readonly shard?: readonly [index: number, count: number];
  /** The folder for the logs; `logs` by default. */
  readonly logs?: string;
  /** Take the answers that are in the logs already, and send only the other tasks. */
  readonly resume?: boolean;
  /** A file to write the answers to, for `check` to replay. Only secrets are masked in it. */
  readonly record?: string;
  /** An address to post each routed run to. */
  readonly webhook?: string;
  /** Stops the sending. Calls under way get five more seconds; a task not sent is errored. */
  readonly signal?: AbortSignal;
  /** Called whenever a task gets its verdict. */
  readonly onProgress?: (progress: RunProgress) => void;
  /** Called with what the command line would print as a warning. */
  readonly onWarning?: (warning: Diagnostic) => void;
}
