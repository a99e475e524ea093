/** The wording that the formats of a scan share. */

import { formatCount, plural } from "../../../base/text/wording.ts";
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
  'history. Then record that with `agentproof scan --accept "REASON"`.';

const MOST_FINDINGS = 100;
const MOST_LOCATIONS = 5;
const SHORT_ID = 12;

/** `2 findings`, and whatever else is out of the ordinary. */
export function summaryPhrases({ findings, ignored, not_scanned }: ScanResult): string[] {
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

/** The items that a format for people lists, and a sentence on those that it leaves out. */
export function capped<T>(
  items: readonly T[],
  verbose: boolean | undefined,
  most = MOST_FINDINGS,
): { readonly listed: readonly T[]; readonly omission?: string } {
  if (verbose || items.length <= most) return { listed: items };
  const omission = `${formatCount(items.length - most)} more; --verbose lists them all`;
  return { listed: items.slice(0, most), omission };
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
  const { listed, omission } = capped(locations, verbose, MOST_LOCATIONS);
  const isGone = locations.every(({ source, current }) => source === "history" && !current);
  return {
    rule,
    severity: "error",
    message: isGone ? `${title} in git history` : title,
    place: path === undefined ? undefined : { file: path, line },
    evidence: [
      ...listed.map((location) => ({ label: "found", text: locationPhrase(location) })),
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
export function skipPhrase({ reason, path, object }: NotScanned): string {
  const subject = path ?? (object && `object ${object.slice(0, SHORT_ID)}`);
  return subject ? `${subject}: ${SKIP_PHRASES[reason]}` : SKIP_PHRASES[reason];
}
