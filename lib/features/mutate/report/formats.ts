import { blockFormats, type Formats, jsonFormat } from "../../../core/reporters/reporter.ts";
import type { MutationReport } from "../results.ts";

/** The formats that a {@linkcode MutationReport} can be written in. */
export type MutationFormat = "text" | "markdown" | "json" | "html";

export const MUTATION_FORMATS: Formats<MutationReport, MutationFormat> = {
  ...blockFormats(async () => (await import("./blocks.ts")).mutationBlocks),
  json: jsonFormat,
  html: async () => (await import("./page.ts")).htmlMutation,
};
