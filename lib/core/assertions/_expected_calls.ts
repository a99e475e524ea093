/** The calls that `tool_calls` expects, as a suite writes them or as a dataset has them. */

import { tryParseJson } from "../../base/json/parse.ts";
import {
  firstField,
  isEmpty,
  isObject,
  type Json,
  type JsonObject,
} from "../../base/json/value.ts";
import { either, listOf, object, refine } from "../../base/shape/combinators.ts";
import type { Reading, Shape } from "../../base/shape/shape.ts";
import { type ToolName, wantedTool } from "./_calls.ts";
import { DataReading, expectedValue, referable } from "./_references.ts";

/** Without `args`, any arguments will do. */
export interface ExpectedCall {
  readonly name: ToolName;
  readonly args?: Json;
  /** It is not written in the suite, whose author therefore did not choose it. */
  readonly fromData?: boolean;
}

const ARGUMENT_KEYS = ["args", "arguments", "kwargs"];
const ABOUT_A_CALL = ["name", "id", "call_id", "type", "description", "reasoning"];

const written = object({ name: referable(wantedTool), args: expectedValue }, ["name"]);

const call: Shape<ExpectedCall> = {
  ...written,
  read: (value, reading) =>
    reading instanceof DataReading
      ? callInData(value as JsonObject, reading)
      : written.read(value, reading),
};

const byName = refine(
  wantedTool,
  (name, reading) => ({ name, fromData: reading instanceof DataReading }),
);

export const expectedCalls: Shape<ExpectedCall[]> = listOf(referable(either(call, byName)));

function callInData(value: JsonObject, reading: Reading): ExpectedCall | undefined {
  const call = isObject(value.function) ? value.function : value;
  const given = firstField(call, ARGUMENT_KEYS);
  // Arguments under any other key would go unchecked.
  const mayBeArguments = (key: string) => !ABOUT_A_CALL.includes(key) && !isEmpty(call[key]);
  if (given === undefined && Object.keys(call).some(mayBeArguments)) {
    return reading.reject('a call has no "args", "arguments" or "kwargs", but has other values');
  }
  const args = typeof given === "string" ? tryParseJson(given) ?? given : given;
  const read = written.read({ ...call.name !== undefined && { name: call.name } }, reading);
  return read && { name: read.name, args, fromData: true };
}
