/** Diagnostics and their evidence, with the words that differ picked out. */

import { commonPrefix } from "../../../base/text/diff.ts";
import { type Diagnostic, type Evidence, formatPlace } from "../../results/diagnostic.ts";
import type { SuiteResult } from "../../results/report.ts";
import type { Snippet } from "../blocks.ts";
import { costSourcePhrase, waivedPhrase } from "../check/phrases.ts";
import { factsOf } from "../diagnostic.ts";
import { type Content, type Markup, masked, tag } from "./markup.ts";
import { isWithheld } from "./text.ts";

const LINE_CLASSES: Record<string, string> = { "-": ".removed", "+": ".added", ">": ".marked" };
const RIVALS = new Map([["expected", "actual"], ["actual", "expected"]]);
/** How a fact is set, by its label. Any other is a recorded value. */
const FACT_CLASSES = new Map([
  ["expected", ".value.expected"],
  ["actual", ".value.actual"],
  ["record", ".place"],
  ["trial", ""],
  ["note", ""],
  ["rule", ""],
  ["help", ""],
]);
const WORD_OR_SIGN = /\[masked:[\w-]+\]|[\p{L}\p{N}\p{M}]+|[^]/gu;

export function diagnosticBlock(diagnostic: Diagnostic): Markup {
  const { rule, severity, message, place } = diagnostic;
  return tag(
    `div.problem.${severity === "error" ? "failed" : "warned"}`,
    tag(
      "p",
      tag("code", `${severity}[${rule}]`),
      " ",
      tag("b", message),
      " ",
      place && tag("span.place", formatPlace(place), " "),
    ),
    facts(factsOf(diagnostic).filter(({ whole }) => !whole)),
    wholeValues(diagnostic.evidence),
  );
}

/** The whole of the values that other evidence cuts, folded; nothing if there are none. */
export function wholeValues(evidence: readonly Evidence[] = []): Markup | undefined {
  const values = facts(evidence.filter(({ whole, text }) => whole && !isWithheld(text!)));
  return values && tag("details.values", tag("summary", "Whole values "), values);
}

/** A suite's probable slips, what it waives and where its costs are from, if there is any of that. */
export function suiteNotes(
  suite: Pick<SuiteResult, "warnings" | "waived" | "cost_sources">,
): Markup | false {
  const remarks = [waivedPhrase(suite.waived), costSourcePhrase(suite.cost_sources)];
  const notes = [
    ...suite.warnings.map(diagnosticBlock),
    ...remarks.flatMap((remark) => remark ? [tag("p", remark)] : []),
  ];
  return notes.length > 0 && tag("div.card", notes);
}

/** Labelled facts; nothing if there are none. */
export function facts(evidence: readonly Evidence[]): Markup | undefined {
  if (evidence.length === 0) return undefined;
  const items = evidence.map(({ label, text = "", lines }) => {
    if (lines) return [tag("dt.wide", label, " "), tag("dd.wide", linesBlock(lines))];
    const rival = evidence.find((other) => other.label === RIVALS.get(label))?.text;
    const kind = FACT_CLASSES.get(label) ?? ".value";
    return [tag("dt", label, " "), tag(`dd${kind}`, contrasted(text, rival), " ")];
  });
  return tag("dl.facts", items);
}

/** Something to copy. One click selects all of a line. */
export function snippetBlock({ lead, lines }: Snippet): Markup {
  const code = tag("div.lines.snippet", lines.map((line) => tag("div", line)));
  return tag("dl.facts", tag("dt.wide", lead, " "), tag("dd.wide", code));
}

/** A diff, or a list of calls. A line that was replaced by one other is contrasted with it. */
function linesBlock(lines: readonly string[]): Markup {
  const signs = lines.map((line) => line[0] ?? " ").join("");
  const rivals = new Map<number, number>();
  for (const { index } of signs.matchAll(/(?<!-)-\+(?!\+)/g)) {
    rivals.set(index, index + 1).set(index + 1, index);
  }
  return tag(
    "div.lines",
    lines.map((line, at) => {
      const rival = rivals.has(at) ? lines[rivals.get(at)!].slice(1) : undefined;
      const content = rival === undefined ? line : [line[0], contrasted(line.slice(1), rival)];
      return tag(`div${LINE_CLASSES[line[0]] ?? ""}`, content, "\n");
    }),
  );
}

/** `text`, marked from the first word in which it differs from `rival` to the last. */
function contrasted(text: string, rival: string | undefined): Content {
  if (rival === undefined) return text;
  const [own, other] = [text, rival].map((each): string[] =>
    masked(each).match(WORD_OR_SIGN) ?? []
  );
  const head = commonPrefix(own, other);
  const end = own.length - commonPrefix(own.slice(head).reverse(), other.slice(head).reverse());
  if (head === end || end - head === own.length) return text;
  return [own.slice(0, head), tag("mark", own.slice(head, end)), own.slice(end)];
}
