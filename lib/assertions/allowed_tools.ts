import { barredCalls, judgeCalls, toolNames } from "./_calls.ts";
import { type Assertion, defineAssertion } from "./assertion.ts";

export const allowedTools: Assertion = defineAssertion({
  key: "allowed_tools",
  description: "No tool but these was called. An empty list allows none.",
  config: toolNames,
  whole: true,
  compile: (names) =>
    judgeCalls((calls) =>
      barredCalls(calls, (name) => !names.includes(name), (name, index) => ({
        message: `${name} was called, but is not among the allowed tools`,
        calls: { index, remark: "not allowed" },
      }))
    ),
});
