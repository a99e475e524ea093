import { blockFormats, type Formats } from "../../../core/reporters/reporter.ts";
import type { Comparison } from "../results.ts";

/** The formats that a {@linkcode Comparison} can be written in. */
export type ComparisonFormat = "text" | "markdown" | "json" | "junit" | "sarif" | "github" | "html";

/** GitHub takes 65,536 characters. The rest is for the omission, and a workflow's own marker. */
const COMMENT_LENGTH = 64_000;

export const COMPARISON_FORMATS: Formats<Comparison, ComparisonFormat> = {
  ...blockFormats(async () => (await import("./blocks.ts")).comparisonBlocks, COMMENT_LENGTH),
  json: async () => (await import("./json.ts")).jsonComparison,
  junit: async () => (await import("./junit.ts")).junitComparison,
  sarif: async () => (await import("./annotations.ts")).sarifComparison,
  github: async () => (await import("./annotations.ts")).githubComparison,
  html: async () => (await import("./page.ts")).htmlComparison,
};
