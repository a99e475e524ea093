import { either, entriesOf } from "../../base/shape/combinators.ts";
import { name } from "../../base/shape/scalars.ts";
import type { Reading } from "../../base/shape/shape.ts";
import type { ToolCall } from "../results/trial.ts";
import {
  callsInFocus,
  guarding,
  judgeCalls,
  type ToolName,
  toolOf,
  unreadableArguments,
  watchedTool,
} from "./_calls.ts";
import { toolDefinitions } from "./_tool_definitions.ts";
import { defineAssertion } from "./assertion.ts";
import type { Assertion, Resources, Validator, Violation } from "./assertion.ts";
import { SCHEMA_COMPILER, schemaOrFile, validatorOf } from "./schema_config.ts";
import { identity, under } from "./violation.ts";

export const toolSchemas: Assertion = defineAssertion({
  key: "tool_schemas",
  description:
    "Every call's arguments are valid, by schemas per tool or a file of tool definitions.",
  config: either(entriesOf(watchedTool, schemaOrFile), { ...name, expects: "a file name" }),
  reads: ["@calls"],
  needs: [SCHEMA_COMPILER],
  compile(config, reading, resources) {
    const fromFile = typeof config === "string";
    const validators: [ToolName, Validator][] = fromFile
      ? readDefinitions(config, reading, resources)
      : config.map((
        [tool, schema],
      ) => [tool, validatorOf(schema, [tool.text], reading, resources)]);
    for (const [{ text: name }] of validators) reading.note({ kind: "definition", name });
    const judge = (call: ToolCall, index: number): Violation[] => {
      const own = validators.filter(([{ test }]) => test(call.name));
      if (own.length === 0) {
        // A file lists every tool that the model was offered, so it made this one up.
        const message = `${call.name} was called, but is not defined in ${config}`;
        const marked = { index, remark: "not defined" };
        return fromFile ? [{ code: "undefined_tool", message, calls: marked }] : [];
      }
      if (call.args === undefined) return [unreadableArguments(call, index)];
      return own.flatMap(([tool, validate]) =>
        validate(call.args!).map((fault) => {
          const path = ["@calls", index, "args", ...fault.path ?? []];
          return {
            ...fault,
            path,
            at: fromFile ? [] : [tool.text, ...fault.at ?? []],
            calls: { index, remark: "invalid" },
            identities: identity({ recorded: path }),
          };
        })
      );
    };
    return guarding(
      judgeCalls((_, trial) =>
        callsInFocus(trial).flatMap(([index, call]) =>
          judge(call, index).map((fault) => ({
            ...fault,
            identities: under([toolOf(call)], fault),
          }))
        )
      ),
    );
  },
});

function readDefinitions(
  file: string,
  reading: Reading,
  resources: Resources,
): [ToolName, Validator][] {
  const read = resources.file(file);
  if ("mistakes" in read) {
    for (const { message, help } of read.mistakes) reading.reject(message, help);
    return [];
  }
  const tools = toolDefinitions(read.value) ?? [];
  if (tools.length === 0) {
    const help = 'list tools that have a "name" and "parameters", "input_schema" or "inputSchema"';
    reading.reject(`${file} is not a list of tool definitions`, help);
  }
  return tools.flatMap(([tool, schema]) => {
    const result = resources.schema(schema);
    if ("validate" in result) {
      for (const { code, message, help } of result.slips) {
        // That is how many tools say that they take no arguments.
        if (code === "empty_schema") continue;
        reading.doubt({ code, message: `${file}, tool ${tool}: ${message}`, help });
      }
      return [[{ text: tool, test: (name: string) => name === tool }, result.validate]];
    }
    for (const { message, help } of result.mistakes) {
      reading.reject(`${file}, tool ${tool}: ${message}`, help);
    }
    return [];
  });
}
