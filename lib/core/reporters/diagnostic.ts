/**
 * Draws a diagnostic, for every format that shows one as text:
 *
 * ```text
 * error[equals]: category is not the expected value
 *   --> support-triage.suite.json:16:32
 *    = expected: "billing"
 *    =   actual: "Billing "
 * ```
 */

import { printable } from "../../base/text/printable.ts";
import { type Diagnostic, type Evidence, formatPlace } from "../results/diagnostic.ts";
import { type Paint, painter, type Style } from "./color.ts";

const LINE_STYLES: Record<string, Style> = { "-": "red", "+": "green", ">": "bold" };

/** The lines of a diagnostic, each ended, with nothing in them that a terminal or runner acts on. */
export function drawDiagnostic(diagnostic: Diagnostic, paint: Paint = painter(false)): string {
  const { rule, severity, message, place } = diagnostic;
  const title = paint(severity === "error" ? "red" : "yellow", printable(`${severity}[${rule}]`));
  const where = place ? `  ${paint("cyan", "-->")} ${printable(formatPlace(place))}\n` : "";
  const facts = factsOf(diagnostic);
  return `${title}: ${paint("bold", printable(message))}\n${where}${drawEvidence(facts, paint)}`;
}

/** A diagnostic's evidence, and then its help. */
export function factsOf({ evidence = [], help }: Diagnostic): readonly Evidence[] {
  return help === undefined ? evidence : [...evidence, { label: "help", text: help }];
}

/** Labelled lines, with `actual` set right under `expected`. */
export function drawEvidence(evidence: readonly Evidence[], paint: Paint = painter(false)): string {
  const paired = evidence.some(({ label }) => label === "expected");
  return evidence.map(({ label, text, lines = [] }) => {
    const name = paired && label === "actual" ? "  actual" : printable(label);
    const block = lines.map((line) => {
      const style = LINE_STYLES[line[0]];
      return `     ${style ? paint(style, printable(line)) : printable(line)}\n`;
    });
    const value = text === undefined ? "" : ` ${printable(text)}`;
    return `   ${paint("cyan", "=")} ${name}:${value}\n${block.join("")}`;
  }).join("");
}
