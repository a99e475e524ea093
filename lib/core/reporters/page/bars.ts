/** Horizontal bars. Like every chart here they are sized in percent, and fit any width. */

import { type Content, element, type Markup, tag } from "./markup.ts";

/** What a colour means. It is never the only thing that says so. */
export type Tone = "passed" | "failed" | "errored" | "warned" | "skipped" | "plain";

/** A part of a bar. */
interface Segment {
  readonly tone: Tone;
  readonly value: number;
}

/** A labelled bar. */
export interface Bar extends Segment {
  readonly label: string;
  /** The value in words. */
  readonly text: string;
}

/** `part` of `whole` as an SVG length. */
export function percentOf(part: number, whole: number): string {
  const share = part / whole;
  return `${Number.isFinite(share) ? Math.round(share * 10_000) / 100 : 0}%`;
}

/** Segments end to end on a track that stands for `whole`, with a tick at `limit`. */
export function meter(segments: readonly Segment[], whole: number, limit?: number): Markup {
  let start = 0;
  const parts = segments.filter(({ value }) => value > 0).map(({ tone, value }) => {
    // One failure in a million must still be seen.
    const width = Math.max(value, whole / 200);
    const x = percentOf(Math.min(start, whole - width), whole);
    start += value;
    return element(`rect.${tone}`, { x, width: percentOf(width, whole), height: "100%" });
  });
  const x = limit === undefined ? undefined : percentOf(limit, whole);
  const tick = x !== undefined && element("line.limit", { x1: x, x2: x, y2: "100%" });
  return element("svg.meter", { "aria-hidden": "true" }, parts, tick);
}

/** Bars on one scale, which ends at `whole` or at the longest. */
export function bars(items: readonly Bar[], whole?: number): Markup {
  const most = whole ?? Math.max(...items.map(({ value }) => value));
  return tag(
    "div.bars",
    items.map((bar) => [
      element("span", { title: bar.label }, bar.label),
      meter([bar], most),
      tag("span", bar.text),
    ]),
  );
}

/** Says what each colour stands for. */
export function legend(items: readonly (readonly [Tone, Content])[]): Markup {
  return tag("ul.legend", items.map(([tone, label]) => tag(`li.${tone}`, label)));
}
