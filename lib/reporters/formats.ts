import type { Report } from "../results/report.ts";
import type { Formats } from "./reporter.ts";

/** The formats that a {@linkcode Report} can be written in. */
export type ReportFormat = "text" | "markdown" | "json" | "junit" | "sarif" | "github" | "html";

export const REPORT_FORMATS: Formats<Report, ReportFormat> = {
  text: async () => (await import("./text.ts")).textReport,
  markdown: async () => (await import("./markdown.ts")).markdownReport,
  json: async () => (await import("./json.ts")).jsonReport,
  junit: async () => (await import("./junit.ts")).junitReport,
  sarif: async () => (await import("./sarif.ts")).sarifReport,
  github: async () => (await import("./github.ts")).githubReport,
  html: async () => (await import("./html/report.ts")).htmlReport,
};
