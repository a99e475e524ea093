import type { Formats } from "../../../core/reporters/reporter.ts";
import type { MutationReport } from "../results.ts";

/** The formats that a {@linkcode MutationReport} can be written in. */
export type MutationFormat = "text" | "markdown" | "json" | "html";

export const MUTATION_FORMATS: Formats<MutationReport, MutationFormat> = {
  text: async () => (await import("./text.ts")).textMutation,
  markdown: async () => (await import("./markdown.ts")).markdownMutation,
  json: async () => (await import("./json.ts")).jsonMutation,
  html: async () => (await import("./page.ts")).htmlMutation,
};
