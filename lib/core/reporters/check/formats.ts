import type { Report } from "../../results/report.ts";
import { blockFormats, type Formats, type Reporter } from "../reporter.ts";

/** The formats that a {@linkcode Report} can be written in. */
export type ReportFormat = "text" | "markdown" | "json" | "junit" | "sarif" | "github" | "html";

export const REPORT_FORMATS: Formats<Report, ReportFormat> = {
  ...blockFormats<Report>(async () => {
    const { reportBlocks } = await import("./blocks.ts");
    return (report, view) => reportBlocks(withModelsInNames(report), view);
  }),
  json: async () => (await import("./json.ts")).jsonReport,
  junit: async () => byModel((await import("./junit.ts")).junitReport),
  sarif: async () => byModel((await import("./sarif.ts")).sarifReport),
  github: async () => byModel((await import("./annotations.ts")).githubReport),
  html: async () => byModel((await import("./page/report.ts")).htmlReport),
};

function byModel(reporter: Reporter<Report>): Reporter<Report> {
  return (report, options) => reporter(withModelsInNames(report), options);
}

/** JSON has a field for the model. The other formats know results by their suite's name. */
function withModelsInNames(report: Report): Report {
  const suites = report.suites.map((each) =>
    each.model === undefined ? each : { ...each, suite: `${each.suite} on ${each.model}` }
  );
  return { ...report, suites };
}
