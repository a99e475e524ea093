/**
 * What `approve` says:
 *
 * ```text
 * AgentProof refunds · approved 12 cases · 2 failing
 * Wrote refunds.baseline.json
 * ```
 */

import { capitalised, formatCount, plural } from "../../../base/text/wording.ts";
import { diagnosticBlocks, headline, paragraph } from "../../../core/reporters/blocks.ts";
import type { Block } from "../../../core/reporters/blocks.ts";
import { gatesOf } from "../../../core/reporters/check/gates.ts";
import { FROM_CASSETTES } from "../../../core/reporters/check/phrases.ts";
import type { Approval } from "../results.ts";
import { unforgivablePhrase } from "./phrases.ts";

export function approvalBlocks(approval: Approval): Block[] {
  const { suite, baseline, written, outputs, cases, kept, removed, known_failures } = approval;
  const phrases = [
    `approved ${plural(cases, "case")}`,
    `${formatCount(known_failures.length)} failing`,
    kept > 0 && `${formatCount(kept)} kept`,
    removed > 0 && `${formatCount(removed)} removed`,
    !outputs && "no outputs",
    approval.from_cassettes && FROM_CASSETTES,
  ];
  const summary = paragraph(
    written ? `Wrote ${baseline}` : `${baseline} is up to date`,
    unforgivablePhrase(known_failures),
    ...gatesOf(approval).filter(({ status }) => status === "failed").map(({ title, message }) =>
      `${capitalised(title)} is broken, and still fails compare: ${message}.`
    ),
  );
  const title = headline(suite, phrases.flatMap((phrase) => phrase || []));
  return [title, { ...summary, isAttached: true }, ...diagnosticBlocks(approval.warnings)];
}
