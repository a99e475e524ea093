/** Charts with axes: a histogram, and lines or columns over time. */

import { formatCount, withoutFloatNoise } from "../../../base/text/wording.ts";
import { percentile } from "../../results/statistics.ts";
import { percentOf, type Tone } from "./bars.ts";
import { type Content, element, type Markup, tag } from "./markup.ts";

/** A value in words. */
export type Formatter = (value: number) => string;

const MOST_BINS = 30;
const MOST_DOTS = 32;
/** No unit is written to more places than this. */
const FINEST_STEP = 1e-9;

/** The least of 1, 2, 5, 10, 20 and so on, in either direction, that is at least `value`. */
function roundUp(value: number): number {
  if (value < FINEST_STEP) return 1;
  const power = 10 ** Math.floor(Math.log10(value));
  return withoutFloatNoise(power * ([1, 2, 5].find((step) => step * power >= value) ?? 10));
}

function plot(
  selector: string,
  label: string,
  ends: readonly string[],
  ...marks: Content[]
): Markup {
  return tag(
    selector,
    element("svg", { role: "img", "aria-label": label }, marks),
    tag("div.axis", ends.map((end) => tag("span", end))),
  );
}

/** A column that stands on `base`, on a scale that ends at `top`. */
function column(tone: Tone, x: number, width: number, base: number, value: number, top: number) {
  return value > 0 && element(`rect.${tone}`, {
    x: percentOf(x + width * 0.1, 1),
    width: percentOf(width * 0.8, 1),
    y: percentOf(top - base - value, top),
    height: percentOf(value, top),
  });
}

/** How `sorted` values spread, with the `failing` among them marked. The last bin takes outliers. */
export function histogram(
  label: string,
  sorted: Float64Array,
  failing: readonly number[],
  format: Formatter,
): Markup {
  const largest = sorted[sorted.length - 1];
  const reach = Math.min(largest, 1.5 * percentile(sorted, 99)) || largest;
  const step = roundUp(reach / MOST_BINS);
  const bins = Math.floor(withoutFloatNoise(reach / step)) + 1;
  const count = (values: Iterable<number>) => {
    const counts = new Array<number>(bins).fill(0);
    // The nudge keeps a value on a bin's edge, such as 0.3 / 0.1, from falling short of it.
    for (const value of values) counts[Math.min(bins - 1, Math.floor(value / step + 1e-9))]++;
    return counts;
  };
  const [all, failed] = [count(sorted), count(failing)];
  // However few, failures beside passes must be seen, and so must passes beside failures.
  const least = Math.max(...all) / 40;
  const heights = all.map((cases, bin) =>
    [failed[bin], cases - failed[bin]].map((part) => part && Math.max(part, least))
  );
  const top = Math.max(...heights.map(([low, high]) => low + high));
  const overflows = largest >= bins * step;
  const marks = all.map((cases, bin) => {
    const end = overflows && bin === bins - 1 ? largest : (bin + 1) * step;
    const range = `${format(bin * step)} to ${format(end)}`;
    const [low, high] = heights[bin];
    return cases > 0 && tag(
      "g",
      tag("title", `${range}: ${formatCount(cases)}, ${formatCount(failed[bin])} failing`),
      column("failed", bin / bins, 1 / bins, 0, low, top),
      column("plain", bin / bins, 1 / bins, low, high, top),
    );
  });
  const ends = [format(0), format(bins * step / 2), format(bins * step) + (overflows ? "+" : "")];
  return plot("div.plot", label, ends, marks);
}

/** One line of a {@linkcode trend}. */
export interface Series {
  readonly name: string;
  readonly tone: Tone;
  /** A value for each moment, or `undefined` where there is none. */
  readonly values: readonly (number | undefined)[];
}

interface Trend {
  readonly label: string;
  /** Each moment's name, and where it lies in periods since the first. */
  readonly moments: readonly { readonly name: string; readonly offset: number }[];
  readonly series: readonly Series[];
  readonly format: Formatter;
  /** Where the scale ends, if it has a natural end. */
  readonly top?: number;
  /** For sums, which have no value between two periods. */
  readonly asColumns?: boolean;
}

/** Values over time, on a scale from zero. */
export function trend({ label, moments, series, format, asColumns, ...scale }: Trend): Markup {
  const largest = series.flatMap(({ values }) => values)
    .reduce((most: number, value) => Math.max(most, value ?? 0), 0);
  const step = roundUp(largest / 4);
  const top = scale.top ?? step * Math.max(1, Math.ceil(largest / step));
  const slots = moments.at(-1)!.offset + 1;
  const yOf = (value: number) => percentOf(top - value, top);
  const grid = [0, top / 2, top].map((value) => [
    element("line.grid", { x2: "100%", y1: yOf(value), y2: yOf(value) }),
    element("text", { x: -8, y: yOf(value) }, format(value)),
  ]);
  const marks = series.map(({ name, tone, values }) => {
    const points = moments.flatMap((moment, at) => {
      const value = values[at];
      if (value === undefined) return [];
      const title = tag("title", `${moment.name}: ${name} ${format(value)}`);
      const { offset } = moment;
      return { offset, value, title, x: percentOf(offset + 0.5, slots), y: yOf(value) };
    });
    if (asColumns) {
      const width = Math.min(1 / slots, 0.12);
      return points.map(({ offset, value, title }) =>
        tag("g", title, column(tone, (offset + 0.5) / slots - width / 2, width, 0, value, top))
      );
    }
    const r = points.length > MOST_DOTS ? 1.5 : 2.5;
    return tag(
      `g.series.${tone}`,
      points.slice(1).map(({ x, y }, at) =>
        element("line", { x1: points[at].x, y1: points[at].y, x2: x, y2: y })
      ),
      points.map(({ x, y, title }) => element("circle", { cx: x, cy: y, r }, title)),
    );
  });
  const ends = moments.length > 1 ? [moments[0], moments.at(-1)!] : moments;
  return plot("div.plot.trend", label, ends.map(({ name }) => name), grid, marks);
}
