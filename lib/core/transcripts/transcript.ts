/** What every reader makes of a recording, and how it says that it cannot. */

import type { Pointer } from "../../base/json/value.ts";
import type { CallTiming, Gaps, HttpRequest, Message, Stop, ToolCall } from "../results/trial.ts";
import type { Usage } from "../results/usage.ts";

/** The messages of the user's thread, and the calls of every thread. */
export interface Course {
  /** In order. Another thread's calls are in assistant messages with no text. */
  readonly messages: readonly Message[];
  /** The calls of those messages, with their results. */
  readonly calls: readonly ToolCall[];
  /** One for each call. */
  readonly timing: readonly CallTiming[];
}

/** A recorded conversation, in the same words for every provider. */
export interface Transcript extends Course {
  /** The last assistant message's text: `""` if it has none, and absent if it was not recorded. */
  readonly text?: string;
  /** The text of each assistant message that has any. Reasoning is left out. */
  readonly replies: readonly string[];
  /** What a model wrote that is in no reply: `<think>` blocks, other threads, and unread text. */
  readonly reasoning: readonly string[];
  /** The names of the tools that the model was offered, if the recording has them. */
  readonly offered?: readonly string[];
  readonly requests?: readonly HttpRequest[];
  /** Why the model last stopped. */
  readonly stop: Stop;
  /** One entry for each model call that recorded its tokens. */
  readonly usage: readonly Usage[];
  /** Why the last request failed. It gives the provider's error code, never its message. */
  readonly error?: string;
  /** A coding agent's working folder. */
  readonly folder?: string;
  /** @internal */
  readonly current?: CurrentFolder;
  /** What it is known to leave out. */
  readonly gaps?: Gaps;
  /** It has only what the agent said, so having no calls does not mean that none were made. */
  readonly isSilentOnCalls?: boolean;
}

/** The key under which `run` lists the turns of a conversation with an agent. */
export const TURNS = "agentproof_turns";

/** The key under which it lists the agent's other HTTP requests, beside a `transcript`. */
export const REQUESTS = "agentproof_requests";

/** On a message in the user's role that a program wrote: what the user said, if anything. */
export const SAID_KEY = "agentproof_said";

/** On a message in the model's role that a case gave, and that therefore took no tokens. */
export const GIVEN_KEY = "agentproof_given";

/** On a body that was put together from a stream without an end. */
export const BROKEN_OFF = "agentproof_broken_off";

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

/**
 * The call at this index is about to be made, in this folder if the agent says so.
 * @internal
 */
export interface CurrentFolder {
  readonly call: number;
  readonly folder?: string;
  /** No check reads the commands or writes of any other call. */
  readonly isAlone?: boolean;
}
