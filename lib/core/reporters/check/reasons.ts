/**
 * The reasons for a suite's failures, as the formats for people show them:
 *
 * ```text
 * 150  equals · category is not the expected value (7, 31, 40, …)
 * ```
 */

import { formatCount, truncate } from "../../../base/text/wording.ts";
import { reasonFinder } from "../../results/reasons.ts";
import type { CaseResult, Reason, SuiteResult } from "../../results/report.ts";
import { countedList, notListed, proseTable, subheading } from "../blocks.ts";
import type { Block, Shortlist, View } from "../blocks.ts";

/** Past this many cases the first lines of a report have scrolled away. */
export const SCREENFUL = 20;
/** Up to this many failures are all spelled out. More are read by their reasons. */
export const FEW_FAILURES = 10;
const MOST_REASONS = 20;
const REASON_WIDTH = 100;
const ID_WIDTH = 40;

/** What went wrong, in the words that all its cases share or else by its path and code. */
export function reasonPhrase({ message, path, code }: Reason): string {
  const subject = path === undefined ? "" : `${path === "$" ? "the output" : path}: `;
  return message ??
    subject + (code === "false" ? "the expression is false" : code.replaceAll("_", " "));
}

/** A reason on one line: what its rule is for, if the rule says, and then what went wrong. */
export function reasonLine(reason: Reason, width = Infinity): string {
  const { description = [], rule } = reason;
  return [description, rule, reasonPhrase(reason)].flat().map((part) => truncate(part, width))
    .join(" · ");
}

export function examplesPhrase({ examples, cases }: Pick<Reason, "examples" | "cases">): string {
  const ids = examples.map((id) => truncate(id, ID_WIDTH)).join(", ");
  return cases > examples.length ? `${ids}, …` : ids;
}

/** The commonest reasons, and the rare ones that no pass rate forgives, such as a leak. */
export function reasonsToList(
  reasons: readonly Reason[],
  verbose?: boolean,
): Shortlist<Reason> {
  const grave = reasons.slice(MOST_REASONS).filter(({ unforgivable }) => unforgivable);
  const shown = [...reasons.slice(0, MOST_REASONS), ...grave.slice(0, MOST_REASONS)];
  if (verbose || shown.length === reasons.length) return { shown: reasons };
  return { shown, omission: notListed(reasons.length - shown.length, "rarer reason") };
}

/** The ids to spell out for each listed reason. The more reasons, the fewer for each. */
export function examplesToList(reasons: readonly Reason[]): Map<Reason, readonly string[]> {
  const { shown } = reasonsToList(reasons);
  const each = shown.length <= 4 ? 3 : shown.length <= 10 ? 2 : 1;
  return new Map(shown.map((reason) => [reason, reason.examples.slice(0, each)]));
}

/** Those examples, reason by reason. Each has only the problem, and the run, that it stands for. */
export function exampleCases({ reasons, cases }: SuiteResult): CaseResult[] {
  const wanted = examplesToList(reasons);
  const ids = new Set([...wanted.values()].flat());
  const found = new Map([...wanted.keys()].map((reason) => [reason, [] as CaseResult[]]));
  const reasonsOf = reasonFinder(reasons);
  for (const result of cases) {
    if (!ids.delete(result.id)) continue;
    for (const [reason, problem] of reasonsOf(result.problems)) {
      if (!wanted.get(reason)?.includes(result.id)) continue;
      const runs = result.runs?.filter(({ trial }) => trial === (problem.trial ?? 1));
      found.get(reason)!.push({ ...result, problems: [problem], runs });
    }
    if (ids.size === 0) break;
  }
  return [...found.values()].flat();
}

/** A counted line for each reason, under a `title`; nothing if there are none. */
export function reasonList(
  title: string,
  reasons: readonly Reason[],
  { verbose, isTerminal }: View,
): Block[] {
  if (reasons.length === 0) return [];
  const { shown, omission } = reasonsToList(reasons, verbose);
  const heading = subheading(`${title}:`);
  if (!isTerminal) {
    const rows = shown.map((each) => [
      formatCount(each.cases),
      each.description === undefined ? each.rule : `${each.description} · ${each.rule}`,
      reasonPhrase(each),
      examplesPhrase(each),
    ]);
    return [heading, proseTable(["Cases", "Check", "Reason", "Examples"], rows, omission)];
  }
  const rows = shown.map((each) =>
    [each.cases, reasonLine(each, REASON_WIDTH), examplesPhrase(each)] as const
  );
  return [heading, countedList(rows, omission)];
}
