/** The cards for latency and cost. */

import { plural } from "../../../../base/text/wording.ts";
import { type CaseResult, isFailing } from "../../../results/report.ts";
import { percentile, Sum } from "../../../results/statistics.ts";
import { type Bar, bars, legend } from "../../page/bars.ts";
import { type Markup, tag } from "../../page/markup.ts";
import { card } from "../../page/parts.ts";
import { type Formatter, histogram } from "../../page/plots.ts";

/** Up to this many cases each get a bar; more make a histogram. */
const MOST_BARS = 6;

/** Gathers one metric from every case. A case with several trials counts once, as their mean. */
export class Measure {
  readonly #title: string;
  readonly #metric: string;
  readonly #format: Formatter;
  /** Made once at its full size: a growing list of a million leaves several copies behind. */
  readonly #values: Float64Array;
  #count = 0;
  readonly #failing: number[] = [];
  readonly #bars: Bar[] = [];
  readonly #sum = new Sum();

  constructor(title: string, metric: string, format: Formatter, cases: number) {
    this.#values = new Float64Array(cases);
    this.#title = title;
    this.#metric = metric;
    this.#format = format;
  }

  add(result: CaseResult): void {
    const value = result.metrics[this.#metric];
    if (value === undefined) return;
    this.#sum.add(value);
    if (isFailing(result)) this.#failing.push(value);
    this.#values[this.#count++] = value;
    if (this.#count > MOST_BARS) return;
    const tone = isFailing(result) ? "failed" : "plain";
    this.#bars.push({ label: result.id, tone, value, text: this.#format(value) });
  }

  /** A case's cell in this metric's column; `undefined` if no case has one, and there is no column. */
  figure({ metrics }: CaseResult): string | undefined {
    const value = metrics[this.#metric];
    if (value !== undefined) return this.#format(value);
    return this.#count > 0 ? "" : undefined;
  }

  /** Nothing if no case has the metric. */
  card(): Markup | undefined {
    const [title, format] = [this.#title, this.#format];
    const count = this.#count;
    if (count === 0) return undefined;
    const mean = format(this.#sum.value / count);
    const caption = `mean of ${plural(count, "case")}`;
    const key = this.#failing.length > 0 && tag("div.key", legend([["failed", "failing cases"]]));
    if (count <= MOST_BARS) {
      return card(title, mean, caption, key, bars(this.#bars.sort((a, b) => b.value - a.value)));
    }
    const sorted = this.#values.subarray(0, count).sort();
    const at = (percent: number) => format(percentile(sorted, percent));
    const spread = `p50 ${at(50)} · p95 ${at(95)} · max ${at(100)}`;
    const chart = histogram(`${title} by case: ${spread}`, sorted, this.#failing, format);
    return card(title, mean, caption, key, chart, tag("small", spread));
  }
}
