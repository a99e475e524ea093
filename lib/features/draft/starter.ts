/** The suite that `agentproof init` writes when there are no recordings to draft one from. */

import type { JsonObject } from "../../base/json/value.ts";

export const STARTER: JsonObject = {
  suite: "example",
  description: "Each case holds an output, in actual, and the checks that it must meet.",
  defaults: {
    assert: {
      required: ["category", "draft"],
      one_of: { category: ["billing", "shipping", "other"] },
      no_secrets: true,
      no_pii: true,
      max_latency_ms: 2000,
    },
  },
  cases: [{
    id: "duplicate-charge",
    input: "I was charged twice this month.",
    actual: { category: "billing", draft: "We will refund the duplicate charge today." },
    metrics: { latency_ms: 438 },
    assert: { equals: { category: "billing" }, contains: { draft: "refund" } },
  }, {
    id: "late-parcel",
    input: "My parcel is a week late.",
    actual: { category: "shipping", draft: "Sorry for the wait. We are tracing your parcel." },
    metrics: { latency_ms: 512 },
    assert: { equals: { category: "shipping" }, not_contains: { draft: "refund" } },
  }],
};
