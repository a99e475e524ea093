import { jsonFields } from "../../../core/reporters/json.ts";
import type { Formats } from "../../../core/reporters/reporter.ts";
import type { ReviewItem, ReviewList } from "../results.ts";

const json = () => Promise.resolve((results: object) => jsonFields({ version: 1, ...results }));

export const LIST_FORMATS: Formats<ReviewList> = {
  text: async () => (await import("./text.ts")).textList,
  json,
};

export const ITEM_FORMATS: Formats<ReviewItem> = {
  text: async () => (await import("./text.ts")).textItem,
  json,
};

/** An item that has just been decided. */
export const DECIDED_FORMATS: Formats<ReviewItem> = {
  text: async () => (await import("./text.ts")).textDecided,
  json,
};
