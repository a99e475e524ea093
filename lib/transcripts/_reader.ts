/** What a reader is. */

import type { Conversation } from "./_conversation.ts";
import type { Node } from "./_node.ts";

/** Reads one entry of any known shape, for shapes that wrap others. */
export type ReadEntry = (entry: Node, conversation: Conversation) => void;

/** Knows one family of shapes. An entry is a whole transcript, or one item of a list. */
export interface Reader {
  recognises(entry: Node): boolean;
  read(entry: Node, conversation: Conversation, readEntry: ReadEntry): void;
}
