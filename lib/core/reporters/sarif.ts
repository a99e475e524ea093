/** SARIF 2.1.0, with all that GitHub code scanning demands beyond the schema. */

import type { Writable } from "../../base/json/stringify.ts";
import { hashText } from "../../base/text/hash.ts";
import { formatCount, truncate } from "../../base/text/wording.ts";
import { VERSION } from "../../version.ts";
import type { Diagnostic } from "../results/diagnostic.ts";
import { drawEvidence, factsOf } from "./diagnostic.ts";
import { jsonDocument } from "./json.ts";
import type { RenderOptions } from "./reporter.ts";

/** GitHub keeps this many results of a run. */
const MOST_RESULTS = 5000;

export interface SarifResult extends Diagnostic {
  /** What tells this result from others, and stays the same when lines move. */
  readonly identity: string;
}

export interface SarifRule {
  readonly description: string;
  readonly help?: string;
  /** From 0.1 to 10. It makes the rule's results security alerts. */
  readonly securitySeverity?: number;
}

interface SarifRun {
  /** Which command made it, and so a fitting category to upload it under. */
  readonly category: string;
  /** The most important first, since only so many are kept. */
  readonly results: Iterable<SarifResult>;
  rule(id: string): SarifRule;
  /** Facts about the run that are not alerts. */
  readonly properties?: Readonly<Record<string, Writable>>;
}

export function sarifDocument(
  run: SarifRun,
  { repositoryPath = (file) => file }: RenderOptions,
): string {
  const results: SarifResult[] = [];
  for (const result of run.results) if (results.push(result) > MOST_RESULTS) break;
  const cut = results.splice(MOST_RESULTS).length > 0;
  const ruleIds = [...new Set(results.map(({ rule }) => rule))];
  const occurrences = new Map<string, number>();
  const fingerprint = ({ rule, identity }: SarifResult) => {
    const hash = ([0, 1] as const).map((seed) => hashText(`${rule} ${identity}`, seed).toString(16))
      .join("");
    return `${hash}:${occurrences.set(hash, (occurrences.get(hash) ?? 0) + 1).get(hash)}`;
  };
  const notice = `Only the first ${formatCount(MOST_RESULTS)} results are listed.`;
  return jsonDocument({
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{
      tool: {
        driver: {
          name: "AgentProof",
          version: VERSION,
          rules: ruleIds.map((id) => ruleOf(id, run.rule(id))),
        },
      },
      // No `automationDetails`: GitHub's upload action would then ignore its own `category`.
      columnKind: "utf16CodeUnits",
      properties: { category: run.category, ...run.properties },
      invocations: [{
        executionSuccessful: true,
        toolExecutionNotifications: cut ? [{ level: "warning", message: { text: notice } }] : [],
      }],
      results: results.map((result) => ({
        ruleId: result.rule,
        ruleIndex: ruleIds.indexOf(result.rule),
        level: result.severity,
        message: { text: messageOf(result) },
        locations: locationsOf(result, repositoryPath),
        partialFingerprints: { primaryLocationLineHash: fingerprint(result) },
      })),
    }],
  });
}

function ruleOf(id: string, { description, help = description, securitySeverity }: SarifRule) {
  const text = truncate(description || id, 1024);
  return {
    id,
    shortDescription: { text },
    fullDescription: { text },
    help: { text: help || id },
    properties: securitySeverity === undefined
      ? undefined
      : { tags: ["security"], "security-severity": securitySeverity.toFixed(1) },
  };
}

/** In a message, braces would be placeholders and `[text](target)` a link. */
function messageOf(diagnostic: Diagnostic): string {
  const text = `${diagnostic.message}\n${drawEvidence(factsOf(diagnostic))}`.trimEnd();
  return text.replace(/[{}]/g, "$&$&").replaceAll("](", "\\](");
}

function locationsOf({ place }: Diagnostic, repositoryPath: (file: string) => string) {
  if (!place) return [];
  const { line = 1, column = 1 } = place;
  const path = repositoryPath(place.file).toWellFormed();
  const uri = path.split("/").map(encodeURIComponent).join("/");
  const region = { startLine: line, startColumn: column, endLine: line, endColumn: column + 1 };
  return [{ physicalLocation: { artifactLocation: { uri }, region } }];
}
