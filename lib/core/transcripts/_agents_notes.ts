/** What the OpenAI Agents SDKs write into a conversation, and mark by nothing but its words. */

import type { Json } from "../../base/json/value.ts";
import type { Conversation } from "./_conversation.ts";

const SUMMARY =
  "For context, here is the conversation so far between the user and the previous agent:\n";

/** A handoff may fold the history into one message, which has the model's role but not its words. */
export function isHandoffSummary(content: Json | undefined): content is string {
  return typeof content === "string" && content.startsWith(SUMMARY);
}

/** The items since the user last spoke are saved after the summary. Earlier ones are only in it. */
export function readHandoffSummary(summary: string, conversation: Conversation): void {
  conversation.summary(summary);
  const firstCall = summary.search(/^\d+\. \w+_call\b/m);
  if (conversation.callCount > 0 || firstCall < 0) return;
  if (/^\d+\. user\b/m.test(summary.slice(firstCall))) {
    conversation.lacks({ calls: "a handoff replaced earlier calls with a summary" });
  }
}
