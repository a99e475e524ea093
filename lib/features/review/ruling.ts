/** What a new decision makes of the one that stands on its item. */

import { jsonEquals } from "../../base/json/equals.ts";
import { listed } from "../../base/text/wording.ts";
import { environment } from "../../core/io/permissions.ts";
import { inputError } from "../../core/results/diagnostic.ts";
import { Mask } from "../../core/secrets/mask.ts";
import type { Masked } from "../../core/secrets/masked.ts";
import { type Decision, FAULTS, lossTo } from "../journal/decision.ts";
import { countCalls } from "./fault.ts";
import { decisionPhrase } from "./report/phrases.ts";
import type { ReviewItem } from "./results.ts";

/** A decision that is yet to be recorded. `corrected` is a whole output. */
export interface Ruling extends Pick<Decision, "state" | "note" | "corrected" | "wrong"> {
  readonly reviewer?: string;
  /**
   * The time of the decision that stood when the reviewer looked, or `""` if none did. If another
   * stands by now, the ruling is refused.
   */
  readonly seen?: string;
  /** It is refused if it would take anything from the decision that stands. */
  readonly neverOverrule?: boolean;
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
  refuseIfUnseen(item, seen);
  const hasCalls = countCalls(item) !== undefined;
  const faults = hasCalls ? FAULTS : FAULTS.slice(0, 1);
  if (ruling.wrong !== undefined && !faults.includes(ruling.wrong)) {
    const why = hasCalls ? "" : "no tool calls were recorded, so ";
    throw inputError("review", `${why}what is wrong must be ${listed(faults, "or")}`);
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
  const wrong = state === "rejected" ? ruling.wrong ?? standing?.wrong : undefined;
  const made = masked({ state, reviewer, decided_at, note: note || undefined, corrected, wrong });
  const loss = ruling.neverOverrule && standing && lossTo(standing, made);
  if (!loss) return made;
  const message = `this item is ${decisionPhrase(standing)}, and that ${loss} would be overruled`;
  throw inputError("review", message, {
    help: `read it with agentproof review show ${item.id}, and add --overrule if you mean to`,
  });
}

/** The time of the decision that stands, as a ruling's `seen` has it. */
export function seenIn({ decisions }: ReviewItem): string {
  return decisions.at(-1)?.decided_at ?? "";
}

export function refuseIfUnseen(item: ReviewItem, seen: Ruling["seen"]): void {
  if (seen === undefined || seen === seenIn(item)) return;
  const standing = item.decisions.at(-1);
  const how = standing ? decisionPhrase(standing) : "pending again";
  throw inputError("review", `someone else has decided this item in the meantime: it is ${how}`, {
    help: `agentproof review show ${item.id} shows their decision`,
  });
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

export function masked(
  { state, reviewer, decided_at, note, corrected, wrong }: Decision,
): Masked<Decision> {
  const mask = new Mask();
  return {
    state,
    reviewer: mask.value(reviewer),
    decided_at: mask.wording(decided_at),
    note: mask.value(note),
    corrected: mask.value(corrected),
    wrong,
  };
}
