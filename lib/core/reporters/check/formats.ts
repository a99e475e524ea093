import type { Report } from "../../results/report.ts";
import type { Formats, Reporter } from "../reporter.ts";

/** The formats that a {@linkcode Report} can be written in. */
export type ReportFormat = "text" | "markdown" | "json" | "junit" | "sarif" | "github" | "html";

export const REPORT_FORMATS: Formats<Report, ReportFormat> = {
  text: async () => byModel((await import("./text.ts")).textReport),
  markdown: async () => byModel((await import("./markdown.ts")).markdownReport),
  json: async () => (await import("./json.ts")).jsonReport,
  junit: async () => byModel((await import("./junit.ts")).junitReport),
  sarif: async () => byModel((await import("./sarif.ts")).sarifReport),
  github: async () => byModel((await import("../github.ts")).githubReport),
  html: async () => byModel((await import("./page/report.ts")).htmlReport),
};

/** JSON has a field for the model. The other formats know results by their suite's name. */
function byModel(reporter: Reporter<Report>): Reporter<Report> {
  return (report, options) => {
    const suites = report.suites.map((each) =>
      each.model === undefined ? each : { ...each, suite: `${each.suite} on ${each.model}` }
    );
    return reporter({ ...report, suites }, options);
  };
}
