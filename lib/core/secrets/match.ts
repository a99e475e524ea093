/** What a search for sensitive text finds. */

import type { Span } from "../../base/text/span.ts";

/** Where something sensitive stands in a text, and the rule that says so. */
export interface Match extends Span {
  readonly rule: string;
}

/** A match with what `scan` needs to tell one secret from another. Never print one. */
export interface Credential extends Match {
  /** The secret itself, the same however it was encoded or wrapped. */
  readonly value: string;
  /** For a password, whose it is: the user and the host. */
  readonly account?: string;
  /** Worth hiding, but too often harmless to report: a session token, a weak local password. */
  readonly doubtful?: boolean;
}
