/** What every reader makes of a recording, and how it says that it cannot. */

import type { Pointer } from "../../base/json/value.ts";
import type { CallTiming, Gaps, Message, Stop, ToolCall } from "../results/trial.ts";
import type { Usage } from "../results/usage.ts";

/** A recorded conversation, in the same words for every provider. */
export interface Transcript {
  /** The conversation in order. The replies and the calls are those of its messages. */
  readonly messages: readonly Message[];
  /** The last assistant message's text: `""` if it has none, and absent if it was not recorded. */
  readonly text?: string;
  /** The text of each assistant message that has any. Reasoning is left out. */
  readonly replies: readonly string[];
  /** Every tool call, in order, with its result. */
  readonly calls: readonly ToolCall[];
  /** One for each call. */
  readonly timing: readonly CallTiming[];
  /** What stood in the `<think>` blocks that opened messages, and what sub-agents said. */
  readonly reasoning: readonly string[];
  /** Why the model last stopped. */
  readonly stop: Stop;
  /** One entry for each model call that recorded its tokens. */
  readonly usage: readonly Usage[];
  /** Why the last request failed. It gives the provider's error code, never its message. */
  readonly error?: string;
  /** What it is known to leave out. */
  readonly gaps?: Gaps;
  /** It has only what the agent said, so having no calls does not mean that none were made. */
  readonly isSilentOnCalls?: boolean;
}

/** The key under which `run` lists the turns of a conversation with an agent. */
export const TURNS = "agentproof_turns";

/** A value that cannot be read as a transcript. The message never quotes its content. */
export class TranscriptError extends Error {
  override readonly name = "TranscriptError";
  /** The place within the transcript. */
  readonly at: Pointer;
  /** What to do about it. */
  readonly help?: string;

  constructor(message: string, at: Pointer, help?: string) {
    super(message);
    this.at = at;
    this.help = help;
  }
}
