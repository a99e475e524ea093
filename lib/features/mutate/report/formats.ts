import { blockFormats, type Formats, jsonFormat } from "../../../core/reporters/reporter.ts";
import type { MutationReport } from "../results.ts";

/** The formats that a {@linkcode MutationReport} can be written in. */
export type MutationFormat = "text" | "markdown" | "json" | "html";

export const MUTATION_FORMATS: Formats<MutationReport, MutationFormat> = {
  ...blockFormats(async () => (await import("./blocks.ts")).mutationBlocks),
  async json() {
    const json = await jsonFormat();
    return (report, options) => {
      const survivors = report.survivors.map((each) => ({ ...each, damage: undefined }));
      return json({ ...report, survivors }, options);
    };
  },
  html: async () => (await import("./page.ts")).htmlMutation,
};
