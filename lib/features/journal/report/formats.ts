import type { Formats } from "../../../core/reporters/reporter.ts";
import type { History } from "../results.ts";

/** The formats that a {@linkcode History} can be written in. */
export type HistoryFormat = "text" | "markdown" | "json" | "html";

export const HISTORY_FORMATS: Formats<History, HistoryFormat> = {
  text: async () => (await import("./text.ts")).textHistory,
  markdown: async () => (await import("./markdown.ts")).markdownHistory,
  json: async () => (await import("./json.ts")).jsonHistory,
  html: async () => (await import("./page.ts")).htmlHistory,
};
