import type { Describer } from "../../../core/reporters/blocks.ts";
import { blockFormats, type Formats, jsonFormat } from "../../../core/reporters/reporter.ts";
import type { ReviewItem, ReviewList } from "../results.ts";

function textAndJson<Results extends object>(
  load: () => Promise<Describer<Results>>,
): Formats<Results> {
  return { text: blockFormats(load).text, json: jsonFormat };
}

export const LIST_FORMATS: Formats<ReviewList> = textAndJson(async () =>
  (await import("./blocks.ts")).listBlocks
);

export const ITEM_FORMATS: Formats<ReviewItem> = textAndJson(async () =>
  (await import("./blocks.ts")).itemBlocks
);

/** An item that has just been decided. */
export const DECIDED_FORMATS: Formats<ReviewItem> = textAndJson(async () =>
  (await import("./blocks.ts")).decidedBlocks
);
