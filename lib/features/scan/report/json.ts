/** A scan for scripts. Fields may be added, never changed. */

import { jsonDocument } from "../../../core/reporters/json.ts";
import type { ScanResult } from "../results.ts";

export function* jsonScan(result: ScanResult): Generator<string> {
  const { status, findings, ignored, not_scanned, scanned: { commits, files, bytes } } = result;
  yield jsonDocument({
    version: 1,
    status,
    findings: findings.map(({ rule, title, fingerprint, locations }) => ({
      rule,
      title,
      fingerprint,
      locations: locations.map(({ source, path, line, commit, object, annotates, current }) => {
        return { source, path, line, commit, object, annotates, current };
      }),
    })),
    ignored,
    not_scanned: not_scanned.map(({ reason, path, object }) => ({ reason, path, object })),
    scanned: { commits, files, bytes },
  });
}
