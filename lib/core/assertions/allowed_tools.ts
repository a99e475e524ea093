import { barredCalls, guarding, isAmong, judgeCalls, toolList, wantedTool } from "./_calls.ts";
import { type Assertion, defineAssertion } from "./assertion.ts";

export const allowedTools: Assertion = defineAssertion({
  key: "allowed_tools",
  demanding: true,
  description: "No tool but these was called. An empty list allows none.",
  config: toolList(wantedTool),
  whole: true,
  reads: ["@calls"],
  compile: (names) =>
    guarding(
      judgeCalls((_, trial) =>
        barredCalls(trial, (name) => !isAmong(names, name), (name, index) => ({
          code: "call_not_allowed",
          message: `${name} was called, but is not among the allowed tools`,
          calls: { index, remark: "not allowed" },
        }))
      ),
    ),
});
