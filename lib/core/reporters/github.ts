/**
 * A report for a GitHub Actions log: the terminal's text, and annotations such as
 *
 * ```text
 * ::error file=a.suite.json,line=16,col=32,title=AgentProof equals::refund: category is not…
 * ```
 */

import { printable } from "../../base/text/printable.ts";
import { truncate } from "../../base/text/wording.ts";
import type { Diagnostic, Severity } from "../results/diagnostic.ts";
import type { Block } from "./blocks.ts";
import { drawEvidence } from "./diagnostic.ts";
import type { RenderOptions } from "./reporter.ts";
import type { SarifResult } from "./sarif.ts";
import { asText } from "./text.ts";

// GitHub shows ten annotations of each level a step, and cuts a message at 4,096 characters.
const MOST_ANNOTATIONS = 10;
const MESSAGE_LENGTH = 4000;

/** Gives the marks of one severity. */
export type Annotate = (severity: Severity) => Iterable<SarifResult>;

export function* githubLog(
  blocks: Iterable<Block>,
  annotate: Annotate,
  options: RenderOptions,
): Generator<string> {
  yield* asText(blocks, options.color);
  for (const severity of ["error", "warning"] as const) {
    let count = 0;
    for (const diagnostic of annotate(severity)) {
      if (++count <= MOST_ANNOTATIONS) yield command(diagnostic, options);
      else {
        yield `::notice title=AgentProof::Only the first ${MOST_ANNOTATIONS} ${severity}s are annotated.\n`;
        break;
      }
    }
  }
}

function command(
  diagnostic: Diagnostic,
  { repositoryPath = (file) => file }: RenderOptions,
): string {
  const { rule, severity, message, place, evidence = [] } = diagnostic;
  const file = place && repositoryPath(place.file);
  const properties = Object.entries({
    file,
    line: place?.line,
    col: place?.column,
    title: `AgentProof ${rule}`,
  })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) =>
      `${name}=${printable(String(value)).replace(/[%:,]/g, encodeURIComponent)}`
    );
  const text = truncate(
    `${printable(message)}\n${drawEvidence(evidence)}`.trimEnd(),
    MESSAGE_LENGTH,
  );
  return `::${severity} ${properties.join(",")}::${text.replace(/[%\n]/g, encodeURIComponent)}\n`;
}

const CUT_NOTICE =
  "\nThe summary stops here, at GitHub's size limit. The job's log has the rest.\n";

/** Pieces of Markdown, cut to `room` bytes: over its limit, GitHub shows no summary at all. */
export function* stepSummary(markdown: Iterable<string>, room: number): Generator<string> {
  const encoder = new TextEncoder();
  room -= CUT_NOTICE.length + 1;
  if (room < 0) return;
  for (const piece of markdown) {
    if ((room -= encoder.encode(piece).length) < 0) return yield CUT_NOTICE;
    yield piece;
  }
  yield "\n";
}
