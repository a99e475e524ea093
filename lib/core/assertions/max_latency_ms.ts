import { amount } from "../../base/shape/scalars.ts";
import { metricLimit } from "./_metric_limit.ts";
import { referable } from "./_references.ts";
import { type Assertion, defineAssertion } from "./assertion.ts";

export const maxLatencyMs: Assertion = defineAssertion({
  key: "max_latency_ms",
  description: "The metric latency_ms was recorded, and is at most this.",
  config: referable(amount),
  compile: (limit) => metricLimit(["latency_ms"], "ms", limit),
});
