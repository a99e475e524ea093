/**
 * A scan for people:
 *
 * ```text
 * AgentProof scan · FAIL · 1 finding · scanned 12 commits, 340 files, 1.2 MB
 *
 * error[anthropic-api-key]: Anthropic API key in git history
 *   --> recordings/run.jsonl:3
 *    = found: recordings/run.jsonl:3, added in commit 4f1c9a07b2de
 *    = fingerprint: 9b1f0c6e5a7d4e38a2c41f7b60d9e853
 * ```
 */

import { formatCount, plural } from "../../../base/text/wording.ts";
import {
  type Block,
  diagnosticBlocks,
  firstFew,
  headline,
  paragraph,
  subheading,
  type View,
} from "../../../core/reporters/blocks.ts";
import { badgeOf } from "../../../core/reporters/check/phrases.ts";
import { type Diagnostic, formatPlace } from "../../../core/results/diagnostic.ts";
import type {
  Finding,
  NotScanned,
  ScanCounts,
  ScanLocation,
  ScanResult,
  SkipReason,
} from "../results.ts";

export const CURE: string = "Revoke each secret first: deleting it does not take it out of git " +
  'history. Then record that by adding `--accept "REASON"` to the same scan.';

const MOST_FINDINGS = 100;
const MOST_LOCATIONS = 5;
const SHORT_ID = 12;

export function* scanBlocks(result: ScanResult, { verbose }: View): Generator<Block> {
  const phrases = [...summaryPhrases(result), `scanned ${countsPhrase(result.scanned)}`];
  yield headline("scan", phrases, badgeOf(result.status));
  const findings = firstFew(result.findings, MOST_FINDINGS, "more finding", verbose);
  yield* diagnosticBlocks(findings.shown.map((finding) => diagnosticOf(finding, verbose)));
  yield paragraph(findings.omission);
  const { shown, omission } = firstFew(
    result.not_scanned,
    MOST_FINDINGS,
    ["more", "more"],
    verbose,
  );
  if (shown.length > 0) {
    yield subheading("Not scanned:");
    yield {
      ...paragraph(...shown.map((entry) => `  ${skipPhrase(entry)}`), omission),
      isAttached: true,
    };
  }
  if (result.status === "failed") yield paragraph(...CURE.split(/(?<=\.) /));
}

/** `2 findings`, and whatever else is out of the ordinary. */
function summaryPhrases({ findings, ignored, not_scanned }: ScanResult): string[] {
  return [
    findings.length > 0 ? plural(findings.length, "finding") : "no findings",
    ignored > 0 && `${formatCount(ignored)} ignored`,
    not_scanned.length > 0 && `${formatCount(not_scanned.length)} not scanned`,
  ].filter((phrase) => phrase !== false);
}

/** `12 commits, 340 files, 1.2 MB`. */
export function countsPhrase({ commits, files, bytes }: ScanCounts): string {
  const size = bytes < 1e6
    ? `${Math.ceil(bytes / 1e3)} kB`
    : `${formatCount(Math.round(bytes / 1e5) / 10)} MB`;
  return [...commits > 0 ? [plural(commits, "commit")] : [], plural(files, "file"), size].join(
    ", ",
  );
}

/** Where to look first: where the secret is today, or else where it first was. */
function leadingLocation({ locations }: Finding): ScanLocation {
  return locations.find(({ current }) => current) ?? locations.find(({ path }) => path) ??
    locations[0];
}

/** A finding as a diagnostic, with each of its locations as a line of evidence. */
export function diagnosticOf(finding: Finding, verbose?: boolean): Diagnostic {
  const { rule, title, fingerprint, locations } = finding;
  const { path, line } = leadingLocation(finding);
  const { shown, omission } = firstFew(locations, MOST_LOCATIONS, ["more", "more"], verbose);
  const isGone = locations.every(({ source, current }) => source === "history" && !current);
  return {
    rule,
    severity: "error",
    message: isGone ? `${title} in git history` : title,
    place: path === undefined ? undefined : { file: path, line },
    evidence: [
      ...shown.map((location) => ({ label: "found", text: locationPhrase(location) })),
      ...omission ? [{ label: "found", text: omission }] : [],
      { label: "fingerprint", text: fingerprint },
    ],
  };
}

function locationPhrase({ source, path, line, commit, object, annotates }: ScanLocation): string {
  const short = (id = "") => id.slice(0, SHORT_ID);
  const place = path === undefined ? "" : formatPlace({ file: path, line });
  const atLine = line === undefined ? "" : `, line ${line}`;
  switch (source) {
    case "history":
      if (commit) return `${place}, added in commit ${short(commit)}`;
      return `${place ? `${place}, in ` : ""}blob ${short(object)}${place ? "" : atLine}`;
    case "index":
      return `${place}, staged`;
    case "work_tree":
      return `${place}, on disk`;
    case "commit_message":
      return `the ${line ? "message" : "headers"} of commit ${short(object)}${atLine}`;
    case "tag_message":
      return `the ${line ? "message" : "headers"} of tag ${short(object)}${atLine}`;
    case "note":
      return `note ${short(object)}${annotates ? ` on ${short(annotates)}` : ""}${atLine}`;
    case "ref_name":
      return `the name of a branch or tag that points at ${short(object)}`;
  }
}

const SKIP_PHRASES: Readonly<Record<SkipReason, string>> = {
  submodule: "a submodule; scan it by itself",
  lfs: "stored in Git LFS, where its history is out of reach",
  too_large: "over the size limit; raise it with --max-size",
  compressed: "holds compressed data that was not opened; unpack it, and scan that with --no-git",
  shallow: "the history before this shallow clone begins",
  repository: "git's own files; scan without --no-git to read the history",
  link: "a link that leads out of the folder",
  special_file: "not an ordinary file",
  name_not_utf8: "its name is not UTF-8, so the copy on disk cannot be opened",
};

/** What was not scanned, and why. */
function skipPhrase({ reason, path, object }: NotScanned): string {
  const subject = path ?? (object && `object ${object.slice(0, SHORT_ID)}`);
  return subject ? `${subject}: ${SKIP_PHRASES[reason]}` : SKIP_PHRASES[reason];
}
