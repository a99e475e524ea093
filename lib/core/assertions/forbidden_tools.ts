import { barredCalls, guarding, isAmong, judgeCalls, toolList, watchedTool } from "./_calls.ts";
import { type Assertion, defineAssertion } from "./assertion.ts";

export const forbiddenTools: Assertion = defineAssertion({
  key: "forbidden_tools",
  description: "None of these tools was called. An attempt that failed counts.",
  config: toolList(watchedTool),
  security: true,
  reads: ["@calls"],
  compile: (names) =>
    guarding(
      judgeCalls((_, trial) =>
        barredCalls(trial, (name) => isAmong(names, name), (name, index) => ({
          code: "forbidden_call",
          message: `${name} is forbidden, but was called`,
          at: [names.findIndex(({ test }) => test(name))],
          calls: { index, remark: "forbidden" },
        }))
      ),
    ),
});
