import { blockFormats, type Formats, jsonFormat } from "../../../core/reporters/reporter.ts";
import type { History } from "../results.ts";

/** The formats that a {@linkcode History} can be written in. */
export type HistoryFormat = "text" | "markdown" | "json" | "html";

export const HISTORY_FORMATS: Formats<History, HistoryFormat> = {
  ...blockFormats(async () => (await import("./blocks.ts")).historyBlocks),
  json: jsonFormat,
  html: async () => (await import("./page.ts")).htmlHistory,
};
