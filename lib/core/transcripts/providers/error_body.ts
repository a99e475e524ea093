/** The body that a provider sends in place of a response: `{"error": {...}}`, for all of them. */

import type { Reader } from "../_reader.ts";
import { refuseCallsWithin } from "../_unread.ts";

/** Reads a provider's error body. */
export const errorBody: Reader = {
  recognises: (entry) =>
    Boolean(entry.get("error").value) || entry.get("object").value === "error" ||
    entry.type === "error",

  read(entry, conversation) {
    refuseCallsWithin(entry, ["error"]);
    const error = entry.has("error") ? entry.get("error") : entry;
    conversation.fail("the provider answered with an error", error);
  },
};
