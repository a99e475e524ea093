/** Puts a body in the place of each run of events in a list. */

import type { Node } from "./_node.ts";
import type { Assembler } from "./_reader.ts";
import { anthropicStream } from "./providers/anthropic_stream.ts";
import { geminiInteractionsStream } from "./providers/gemini_interactions_stream.ts";
import { geminiStream } from "./providers/gemini_stream.ts";
import { openaiChatStream } from "./providers/openai_chat_stream.ts";
import { openaiResponsesStream } from "./providers/openai_responses_stream.ts";

const ASSEMBLERS: readonly Assembler[] = [
  anthropicStream,
  openaiChatStream,
  openaiResponsesStream,
  geminiStream,
  geminiInteractionsStream,
];

/** Starts on the response that an event opens, whichever API it is from. */
export const anyStream: Assembler = (event) => {
  for (const open of ASSEMBLERS) {
    const assembly = open(event);
    if (assembly) return assembly;
  }
};

/**
 * Entries that are no events stay as they are. A complaint about a body points at its first event.
 */
export function assembled(entries: readonly Node[], open: Assembler = anyStream): Node[] {
  const whole: Node[] = [];
  for (let index = 0; index < entries.length;) {
    const first = entries[index++];
    const assembly = open(first);
    assembly?.add(first);
    while (index < entries.length && assembly?.add(entries[index])) index++;
    const body = assembly ? assembly.body() : first.value;
    whole.push(body === first.value ? first : first.decoded(body));
  }
  return whole;
}
