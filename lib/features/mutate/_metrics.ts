/** Mutations of what was measured. */

import { formatPointer } from "../../base/json/path.ts";
import { withoutFloatNoise } from "../../base/text/wording.ts";
import type { Metrics } from "../../core/results/trial.ts";
import { isName } from "../survey/copying.ts";
import type { Mutation, Original } from "./_mutation.ts";

/** Far past the spread of ordinary runs, so that any limit worth having is broken. */
const WORSE = 10;
/** Tokens are what a cost is made of, so they rise together. */
const SPENDING = ["cost_usd", "input_tokens", "output_tokens"];

export function* metrics({ trial }: Original): Generator<Mutation> {
  const { metrics } = trial;
  const measured = (changed: Metrics) => () => ({ ...trial, metrics: { ...metrics, ...changed } });
  const worse = (names: readonly string[]) =>
    measured(
      Object.fromEntries(names.map((name) => [name, withoutFloatNoise(metrics[name] * WORSE)])),
    );
  if (metrics.latency_ms > 0) yield { kind: "slow", apply: worse(["latency_ms"]) };
  const spent = SPENDING.filter((name) => metrics[name] > 0);
  if (spent.length > 0) yield { kind: "costly", apply: worse(spent) };
  for (const [name, value] of Object.entries(metrics)) {
    if (name === "latency_ms" || SPENDING.includes(name) || !isName(name)) continue;
    // A team's own metric is most often a judge's mark or, where it is 0, a count of faults.
    const apply = measured({ [name]: value > 0 ? 0 : WORSE });
    yield { kind: "change_metric", path: formatPointer(["@metrics", name]), apply };
  }
}
