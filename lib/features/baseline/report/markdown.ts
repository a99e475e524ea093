/** A comparison that fits one pull-request comment: the totals, then as many changes as have room. */

import { printable } from "../../../base/text/printable.ts";
import { truncate } from "../../../base/text/wording.ts";
import { failedFirst } from "../../../core/reporters/check/gates.ts";
import {
  budgetTable,
  figureTable,
  reasonTable,
  scoreLimitTable,
  scoreSummary,
  suiteNotes,
} from "../../../core/reporters/check/markdown.ts";
import { STATUS_WORDS } from "../../../core/reporters/check/phrases.ts";
import { SCREENFUL } from "../../../core/reporters/check/reasons.ts";
import { codeBlock, inlineText, tableHead, tableRow } from "../../../core/reporters/markdown.ts";
import type { RenderOptions } from "../../../core/reporters/reporter.ts";
import type { CaseChange, Comparison } from "../results.ts";
import {
  changePhrases,
  closingPhrases,
  countPhrases,
  drawChange,
  examplesFirst,
  isWorthApproving,
  limitName,
  movementCells,
  omissionPhrase,
  shownMovements,
  sidePhrases,
  sideTitles,
} from "./phrases.ts";
import { chancePhrases, movementTables } from "./scores.ts";

// GitHub takes 65,536 characters. The rest is for the omission, and a workflow's own marker.
const MOST_CHARACTERS = 64_000;
// No one part may crowd out all the others.
const LONGEST_PART = 8000;
const NAME_WIDTH = 200;

export function* markdownComparison(
  comparison: Comparison,
  { verbose }: RenderOptions,
): Generator<string> {
  const fits = (part: string) => verbose || part.length <= LONGEST_PART;
  const opening = openingParts(comparison, verbose).map((pieces) => fitted(pieces, fits)).join("");
  const command = codeBlock(`${printable(comparison.approve_command)}\n`, "sh");
  const closing = isWorthApproving(comparison) && fits(command)
    ? `\nTo accept these results:\n\n${command}`
    : "";
  yield opening;

  let room = verbose ? Infinity : MOST_CHARACTERS - opening.length - closing.length;
  const changes = examplesFirst(comparison);
  for (const [index, change] of changes.entries()) {
    const whole = section(change, drawChange(change));
    const part = fits(whole) ? whole : section(change, "Too long to show; see the text format.\n");
    if ((room -= part.length) < 0) {
      yield `\n${omissionPhrase(changes.slice(index))}\n`;
      break;
    }
    yield part;
  }
  yield closing;
}

function name(text: string): string {
  return inlineText(truncate(text, NAME_WIDTH));
}

/** As many of a part's pieces as fit. To drop it whole could drop the one row that fails. */
function fitted(pieces: Iterable<string>, fits: (part: string) => boolean): string {
  let part = "";
  for (const piece of pieces) {
    if (!fits(part + piece)) return `${part}\nThe rest is too long to show; see the text format.\n`;
    part += piece;
  }
  return part;
}

/** There are few enough of these that all fit the comment at their longest. */
function openingParts(comparison: Comparison, verbose?: boolean): Iterable<string>[] {
  const { suite, status, limits, scores } = comparison;
  const title = [`AgentProof ${name(suite)}`, STATUS_WORDS[status], ...countPhrases(comparison)];
  const table = (titles: readonly string[], rows: readonly (readonly string[])[]) =>
    rows.length === 0 ? [] : [`\n${tableHead(titles)}`, ...rows.map(tableRow)];
  const remarks = [sidePhrases, chancePhrases, closingPhrases]
    .flatMap((phrases) => phrases(comparison, name));
  return [
    [`## ${title.join(" · ")}\n`, ...remarks.map((phrase) => `\n${phrase}\n`)],
    comparison.changes.length > SCREENFUL ? reasonTable(comparison.reasons, verbose) : [],
    table(
      ["Measure", ...sideTitles(comparison).map(name), "Change", "Over"],
      // Two dollar signs on a line would be set as mathematics.
      shownMovements(comparison).map((each) =>
        movementCells(each).map((cell) => cell.replace("$", "\\$"))
      ),
    ),
    table(
      ["Result", "Limit", "Measured"],
      failedFirst(limits).map((limit) => [
        STATUS_WORDS[limit.status],
        name(limitName(limit)),
        inlineText(limit.message),
      ]),
    ),
    budgetTable({ budgets: failedFirst(comparison.budgets) }),
    [...scoreLimitTable(comparison), ...scores.map(scoreSummary)],
    movementTables(comparison, verbose).flatMap((each) => [...figureTable(each)]),
    suiteNotes(comparison),
  ];
}

/** What blocks is spelled out; the details of the rest are folded away. */
function section(change: CaseChange, details: string): string {
  const title = [`${change.change.toUpperCase()} ${name(change.id)}`, ...changePhrases(change)];
  const heading = `\n### ${title.join(" · ")}\n`;
  if (details === "") return heading;
  const block = codeBlock(withMarksFirst(details), "diff");
  return change.blocking
    ? `${heading}\n${block}`
    : `${heading}\n<details><summary>Details</summary>\n\n${block}\n</details>\n`;
}

/** A `diff` block is coloured by the first character of each line. */
function withMarksFirst(details: string): string {
  return details.replace(/^( {5})([-+])/gm, "$2$1");
}
