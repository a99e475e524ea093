/** Limits on one trial's metrics. A metric that was not recorded is undecidable. */

import { nearest } from "../../base/text/spelling.ts";
import { listed, withoutFloatNoise } from "../../base/text/wording.ts";
import type { Unit } from "../results/report.ts";
import type { Metrics } from "../results/trial.ts";
import { againstLimit } from "../results/units.ts";
import { HOLDS, type Judge, type Violation } from "./assertion.ts";
import { identity, notRecorded } from "./violation.ts";

const identities = identity({ key: [] });

/** Judges the sum of the metrics in `names`. */
export function metricLimit(names: readonly string[], unit: Unit, limit: number): Judge {
  return ({ metrics, gaps }) => {
    let sum = 0;
    for (const name of names) sum += metrics[name];
    if (Number.isNaN(sum)) {
      return [unit !== "ms" && gaps?.usage ? partial(gaps.usage) : unmeasured(names, metrics)];
    }
    if (sum <= limit || withoutFloatNoise(sum) <= limit) return HOLDS;
    const excess = againstLimit(sum, "over the limit of", limit, unit);
    return [{ code: "over_limit", message: `${names.join(" plus ")} is ${excess}`, identities }];
  };
}

function unmeasured(names: readonly string[], metrics: Metrics): Violation {
  const lacking = names.filter((name) => metrics[name] === undefined);
  const similar = nearest(lacking[0], Object.keys(metrics).filter((key) => !names.includes(key)));
  return notRecorded(`${listed(lacking)} ${lacking.length > 1 ? "were" : "was"} not recorded`, {
    note: similar === undefined
      ? 'a limit cannot hold without its metric; record it under "metrics"' +
        (lacking[0] === "cost_usd"
          ? ', or give the model "prices" for each kind of token that it used'
          : "")
      : `there is a metric "${similar}"`,
    identities,
  });
}

function partial(reason: string): Violation {
  const note = "docs/transcripts.md says what to save; to accept this, waive partial_usage";
  return notRecorded(`tokens are missing: ${reason}`, { code: "partial_usage", note, identities });
}
