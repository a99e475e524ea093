import { blockFormats, type Formats, jsonFormat } from "../../../core/reporters/reporter.ts";
import type { ScanResult } from "../results.ts";

/** The formats that a {@linkcode ScanResult} can be written in. */
export type ScanFormat = "text" | "markdown" | "json" | "sarif";

export const SCAN_FORMATS: Formats<ScanResult, ScanFormat> = {
  ...blockFormats(async () => (await import("./blocks.ts")).scanBlocks),
  json: jsonFormat,
  sarif: async () => (await import("./sarif.ts")).sarifScan,
};
