/** Marks a text as a style sheet, so that `deno fmt` lays it out. */
export const css: typeof String.raw = String.raw;
