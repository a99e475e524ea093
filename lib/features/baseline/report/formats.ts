import type { Formats } from "../../../core/reporters/reporter.ts";
import type { Comparison } from "../results.ts";

/** The formats that a {@linkcode Comparison} can be written in. */
export type ComparisonFormat = "text" | "markdown" | "json" | "junit" | "sarif" | "github" | "html";

export const COMPARISON_FORMATS: Formats<Comparison, ComparisonFormat> = {
  text: async () => (await import("./text.ts")).textComparison,
  markdown: async () => (await import("./markdown.ts")).markdownComparison,
  json: async () => (await import("./json.ts")).jsonComparison,
  junit: async () => (await import("./junit.ts")).junitComparison,
  sarif: async () => (await import("./annotations.ts")).sarifComparison,
  github: async () => (await import("./annotations.ts")).githubComparison,
  html: async () => (await import("./page.ts")).htmlComparison,
};
