/** What a new decision makes of the one that stands on its item. */

import { jsonEquals } from "../../base/json/equals.ts";
import { environment } from "../../core/io/permissions.ts";
import { inputError } from "../../core/results/diagnostic.ts";
import { Mask } from "../../core/secrets/mask.ts";
import type { Masked } from "../../core/secrets/masked.ts";
import type { Decision } from "../journal/decision.ts";
import { decisionPhrase } from "./report/phrases.ts";
import type { ReviewItem } from "./results.ts";

/** A decision that is yet to be recorded. `corrected` is a whole output. */
export interface Ruling extends Pick<Decision, "state" | "note" | "corrected"> {
  readonly reviewer?: string;
  /** How many decisions the reviewer saw on the item. If there are more by now, it is refused. */
  readonly seen?: number;
  /** The correction that stands is not to be kept. */
  readonly dropCorrection?: boolean;
}

/** Who is deciding, when nobody says. */
function defaultReviewer(): string {
  const variables = ["AGENTPROOF_REVIEWER", "GITHUB_ACTOR", "USER", "USERNAME", "LOGNAME"];
  return variables.map(environment).find(Boolean) ?? "unknown";
}

/** The name under which decisions are recorded. */
export function reviewerName(given?: string): Masked {
  return new Mask().value(given?.trim() || defaultReviewer());
}

/** The masked decision that a ruling comes to. Throws an `InputError` if it may not be recorded. */
export function decisionOf(ruling: Ruling, item: ReviewItem, now: Date): Masked<Decision> {
  const { state, seen, dropCorrection } = ruling;
  const standing = item.decisions.at(-1);
  if (seen !== undefined && seen !== item.decisions.length) {
    const how = standing ? decisionPhrase(standing) : "pending again";
    throw inputError("review", `someone else has decided this item in the meantime: it is ${how}`, {
      help: `agentproof review show ${item.id} shows their decision`,
    });
  }
  const keeps = ruling.corrected === undefined && !dropCorrection && keepsCorrection(item, state);
  const corrected = keeps ? standing!.corrected : ruling.corrected;
  if (state === "rejected" && corrected !== undefined && jsonEquals(corrected, item.actual)) {
    throw inputError("review", "the corrected output is the one that is being rejected", {
      help: "change it, or approve the item",
    });
  }
  const reviewer = reviewerName(ruling.reviewer);
  // A note is one person's reason for one verdict.
  const amends = standing?.state === state && standing.reviewer === reviewer;
  const note = ruling.note === undefined && amends ? standing.note : ruling.note?.trim();
  const decided_at = now.toISOString();
  return masked({ state, reviewer, decided_at, note: note || undefined, corrected });
}

/**
 * Whether the correction that stands goes on to a decision that brings none. To approve a rejected
 * output is to say that it needed no correction.
 */
export function keepsCorrection(item: ReviewItem, state: Decision["state"]): boolean {
  const standing = item.decisions.at(-1);
  if (standing?.corrected === undefined) return false;
  return state === standing.state ||
    (state === "rejected" && !jsonEquals(standing.corrected, item.actual));
}

/** The last decision of `reviewer` that no longer stands, if the one that does says otherwise. */
export function overruledOf<T extends Decision>(
  decisions: readonly T[],
  reviewer: string,
): T | undefined {
  const was = decisions.slice(0, -1).findLast((decision) => decision.reviewer === reviewer);
  if (was === undefined) return undefined;
  const { state, corrected } = decisions.at(-1)!;
  const losesCorrection = was.corrected !== undefined &&
    (corrected === undefined || !jsonEquals(corrected, was.corrected));
  return state !== was.state || losesCorrection ? was : undefined;
}

export function masked(
  { state, reviewer, decided_at, note, corrected }: Decision,
): Masked<Decision> {
  const mask = new Mask();
  return {
    state,
    reviewer: mask.value(reviewer),
    decided_at: mask.wording(decided_at),
    note: mask.value(note),
    corrected: mask.value(corrected),
  };
}
