import { either, entriesOf } from "../shape/combinators.ts";
import { name } from "../shape/scalars.ts";
import type { Reading } from "../shape/shape.ts";
import { judgeCalls, unreadableArguments } from "./_calls.ts";
import { schemaOrFile, validatorOf } from "./schema_config.ts";
import { toolDefinitions } from "./_tool_definitions.ts";
import {
  type Assertion,
  defineAssertion,
  type Resources,
  type Validator,
  type Violation,
} from "./assertion.ts";

export const toolSchemas: Assertion = defineAssertion({
  key: "tool_schemas",
  description:
    "Every call's arguments are valid, by schemas per tool or a file of tool definitions.",
  config: either(entriesOf(name, schemaOrFile), { ...name, expects: "a file name" }),
  usesSchemas: true,
  compile(config, reading, resources) {
    const fromFile = typeof config === "string";
    const validators = new Map(
      fromFile
        ? readDefinitions(config, reading, resources)
        : config.map(([tool, schema]) => [tool, validatorOf(schema, [tool], reading, resources)]),
    );
    return judgeCalls((calls) =>
      calls.flatMap((call, index): Violation[] => {
        const validate = validators.get(call.name);
        if (!validate) {
          // A file lists every tool that the model was offered, so it made this one up.
          const message = `${call.name} was called, but is not defined in ${config}`;
          return fromFile ? [{ message, calls: { index, remark: "not defined" } }] : [];
        }
        if (call.args === undefined) return [unreadableArguments(call, index)];
        return validate(call.args).map((fault) => ({
          ...fault,
          path: ["@calls", index, "args", ...fault.path ?? []],
          at: fromFile ? [] : [call.name, ...fault.at ?? []],
          calls: { index, remark: "invalid" },
        }));
      })
    );
  },
});

function readDefinitions(
  file: string,
  reading: Reading,
  resources: Resources,
): [string, Validator][] {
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
    if ("validate" in result) return [[tool, result.validate]];
    for (const { message, help } of result.mistakes) {
      reading.reject(`${file}, tool ${tool}: ${message}`, help);
    }
    return [];
  });
}
