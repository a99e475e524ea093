/** Finds credentials in repositories, and takes them out of recordings. */

import { renderIn, type RenderOptions } from "../core/reporters/reporter.ts";
import type { SanitizeOptions, SanitizeResult } from "../features/sanitize/sanitize.ts";
import type { ScanFormat } from "../features/scan/report/formats.ts";
import type { ScanResult } from "../features/scan/results.ts";
import type { ScanOptions } from "../features/scan/scan.ts";
import { known } from "./_options.ts";

/**
 * Scans the repository that `folder` is in, as `agentproof scan` does. The result holds no secret.
 * Where it could not look it throws an `InputError`, and never gives a clean result.
 *
 * @example
 * ```ts
 * import { renderScan, scan } from "@agentproof/cli";
 * import assert from "node:assert/strict";
 *
 * const result = await scan("examples", { noGit: true });
 *
 * assert.deepEqual(result.findings, []);
 * assert.match(await renderScan(result), /PASS/);
 * ```
 */
export async function scan(folder = ".", options: ScanOptions = {}): Promise<ScanResult> {
  return await (await import("../features/scan/scan.ts")).scan(
    folder,
    known(options, [
      "staged",
      "since",
      "noGit",
      "path",
      "allowShallow",
      "config",
      "accept",
      "maxBytes",
      "onProgress",
    ]),
  );
}

/** The result of a {@linkcode scan} as text, in any of the command line's formats. */
export async function renderScan(
  result: ScanResult,
  format: ScanFormat = "text",
  options: RenderOptions = {},
): Promise<string> {
  const { SCAN_FORMATS } = await import("../features/scan/report/formats.ts");
  return await renderIn(SCAN_FORMATS, format, result, options);
}

/**
 * Replaces the credentials and personal data in a JSON or JSON Lines file with stable placeholders,
 * as `agentproof sanitize` does.
 *
 * @example
 * ```ts
 * import { sanitize } from "@agentproof/cli";
 * import assert from "node:assert/strict";
 *
 * const file = await Deno.makeTempFile({ suffix: ".json" });
 * await Deno.writeTextFile(file, '{"id": 1, "actual": "Call +44 20 7946 0958"}');
 * await sanitize(file, { inPlace: true });
 *
 * assert.equal(await Deno.readTextFile(file), '{"id": 1, "actual": "Call [phone-1]"}');
 * await Deno.remove(file);
 * ```
 */
export async function sanitize(file: string, options: SanitizeOptions): Promise<SanitizeResult> {
  return await (await import("../features/sanitize/sanitize.ts")).sanitize(
    file,
    known(options, ["output", "inPlace", "patterns", "key"]),
  );
}
