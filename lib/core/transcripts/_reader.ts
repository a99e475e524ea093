/** What a reader is. */

import type { Json } from "../../base/json/value.ts";
import type { Gaps } from "../results/trial.ts";
import type { Conversation } from "./_conversation.ts";
import type { Node } from "./_node.ts";
import type { TranscriptError } from "./transcript.ts";

/** Reads one entry of any known shape, for shapes that wrap others. */
export type ReadEntry = (entry: Node, conversation: Conversation) => void;

/** Knows one family of shapes. An entry is a whole transcript, or one item of a list. */
export interface Reader {
  recognises(entry: Node): boolean;
  read(entry: Node, conversation: Conversation, readEntry: ReadEntry): void;
}

/**
 * Knows a format in which entries depend on each other, and so reads them all at once: the lines
 * of a log, or one document as a list of one.
 */
export interface TranscriptFormat {
  /** Whether this entry shows that the transcript is of this format. Not every entry need do so. */
  recognises(entry: Node): boolean;
  read(entries: readonly Node[], conversation: Conversation): void;
  /** The entries of each conversation by its id, where no entry's own id tells. */
  tasks?(entries: readonly Node[]): Map<string, Json[]>;
}

export const ENDS_IN_TURN = "the log ends within a turn";

/** Its task came from another agent. */
export const SUBAGENT_ALONE: Gaps = { user: "the log is a sub-agent's, without the user's" };

/** The one entry of a format that has a whole conversation in each. */
export function only([first, second]: readonly Node[]): Node {
  if (second === undefined) return first;
  throw severalConversations(second);
}

export function severalConversations(place: Node): TranscriptError {
  return place.error(
    "the transcript holds more than one conversation",
    "give each a trial of its own",
  );
}

/** Starts on a response, if this event can be the first of one API's stream. */
export type Assembler = (event: Node) => Assembly | undefined;

/** One response, being put together. */
export interface Assembly {
  /** Adds an event, the first included, or says that it is no part of this response. */
  add(event: Node): boolean;
  /** The body that the API would have sent unstreamed. One that has no end is marked as cut off. */
  body(): Json;
}
