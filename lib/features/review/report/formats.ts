import type { Describer } from "../../../core/reporters/blocks.ts";
import { blockFormats, type Formats, jsonFormat } from "../../../core/reporters/reporter.ts";
import type { ReviewItem, ReviewList } from "../results.ts";

type Describers = typeof import("./blocks.ts");

function textAndJson<Results extends object>(
  pick: (all: Describers) => Describer<Results>,
): Formats<Results> {
  return {
    text: blockFormats(async () => pick(await import("./blocks.ts"))).text,
    json: jsonFormat,
  };
}

export const LIST_FORMATS: Formats<ReviewList> = textAndJson((all) => all.listBlocks);
export const ITEM_FORMATS: Formats<ReviewItem> = textAndJson((all) => all.itemBlocks);
/** An item that has just been decided. */
export const DECIDED_FORMATS: Formats<ReviewItem> = textAndJson((all) => all.decidedBlocks);
export const UNDONE_FORMATS: Formats<ReviewItem> = textAndJson((all) => all.undoneBlocks);
