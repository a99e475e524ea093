import { amount } from "../../base/shape/scalars.ts";
import { metricLimit } from "./_metric_limit.ts";
import { referable } from "./_references.ts";
import { type Assertion, defineAssertion } from "./assertion.ts";
import { COST } from "./path.ts";

export const maxCostUsd: Assertion = defineAssertion({
  key: "max_cost_usd",
  description: "The metric cost_usd was recorded, and is at most this.",
  config: referable(amount),
  reads: ["@metrics", COST],
  compile: (limit) => metricLimit(["cost_usd"], "usd", limit),
});
