import { amount } from "../../base/shape/scalars.ts";
import { metricLimit } from "./_metric_limit.ts";
import { referable } from "./_references.ts";
import { type Assertion, defineAssertion } from "./assertion.ts";

export const maxTokens: Assertion = defineAssertion({
  key: "max_tokens",
  description: "The metrics input_tokens and output_tokens were recorded, and sum to at most this.",
  config: referable(amount),
  reads: ["@metrics"],
  compile: (limit) => metricLimit(["input_tokens", "output_tokens"], "tokens", limit),
});
