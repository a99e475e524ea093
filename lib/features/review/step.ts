/** Where a reviewer at the terminal is: the item, and what has been typed for it. */

import type { Decision, Fault } from "../journal/decision.ts";
import type { Notation } from "./answer.ts";
import type { ReviewItem } from "./results.ts";

/** What is to go with a decision. */
export interface Draft {
  readonly note: string;
  readonly corrected: string;
  readonly notation?: Notation;
  readonly dropCorrection?: boolean;
  readonly wrong?: Fault;
}

export interface ReviewStep {
  readonly item: ReviewItem;
  /** Its place among the items of this sitting, from 0, and their number. */
  readonly index: number;
  readonly total: number;
  /** How many lines have scrolled off the top. */
  readonly scroll: number;
  readonly draft: Draft;
  /** The decision that stands was made in this sitting. */
  readonly isOwn?: boolean;
  /** The verdict that waits for the key that overrules someone else's. */
  readonly overruling?: Decision["state"];
  /** The field being typed in, and its text so far. */
  readonly editing?: { readonly field: "note" | "corrected"; readonly text: string };
  /** The last key meant nothing, so the reviewer may be typing outside a field. */
  readonly isStray?: boolean;
  /** What came of the last key. */
  readonly message?: string;
}
