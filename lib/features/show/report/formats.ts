import { blockFormats, type Formats, jsonFormat } from "../../../core/reporters/reporter.ts";
import type { Overview } from "../results.ts";

export const SHOW_FORMATS: Formats<Overview> = {
  ...blockFormats(async () => (await import("./blocks.ts")).overviewBlocks),
  async json() {
    const json = await jsonFormat();
    return (overview, options) => {
      // A page that is written beside it has timelines, which are in JSON only under `--case`.
      const conversations = overview.conversations
        .map((each) => each.timeline && !overview.cases ? { ...each, timeline: undefined } : each);
      const [dearest, longest] = [overview.dearest, overview.longest].map((all) =>
        all.map(({ id }) => id)
      );
      return json({ ...overview, dearest, longest, conversations }, options);
    };
  },
  html: async () => (await import("./page.ts")).htmlOverview,
};
