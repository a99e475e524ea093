/**
 * The agent's side of `AGENTPROOF_TOOLS_URL`. It posts `{"name", "args"}`, and gets either the
 * outcome or `{"run": ADDRESS}`. In that case it runs the tool, and posts the outcome there.
 */

import { AsyncLocalStorage } from "node:async_hooks";
import { tryParseJson } from "../../base/json/parse.ts";
import { valueAt } from "../../base/json/path.ts";
import { stringify, type Writable } from "../../base/json/stringify.ts";
import { isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { LOOPBACK } from "../../core/io/serve.ts";

export const TOOLS_URL = "AGENTPROOF_TOOLS_URL";

/** What a tool gave, or how it failed. */
export type ToolOutcome = {
  readonly result?: Json;
  readonly error?: string;
  /** What the error had beside its message, such as a code. */
  readonly fields?: JsonObject;
  /** It is from the case's `tool_results`. */
  readonly given?: boolean;
};

export type ToolRequest = {
  readonly name: string;
  readonly args: Json;
  /** Which MCP server it is for. */
  readonly server?: string;
  /** It is a request to that server which calls no tool. */
  readonly isProtocol?: boolean;
  /** Whether another recorded tool makes the call, if that is known. */
  readonly nested?: boolean;
};

/** It throws if the call is a miss. */
export async function outcomeOfCall(
  address: string,
  call: ToolRequest,
  run: () => Promise<ToolOutcome>,
): Promise<ToolOutcome> {
  const answer = await posted(address, call);
  if (typeof answer.run !== "string") return answer;
  const outcome = await run();
  await posted(answer.run, outcome);
  return outcome;
}

async function posted(address: string, content: Writable): Promise<JsonObject> {
  const response = await fetch(address, { method: "POST", body: stringify(content) });
  const answer = tryParseJson(await response.text());
  if (response.ok && isObject(answer)) return answer;
  throw new Error(`${valueAt(answer, ["error", "message"]) ?? "AgentProof: the trial has ended"}`);
}

const withinTool = new AsyncLocalStorage<boolean>();

/** Calls a function through the trial at `address`. */
export async function callThrough(
  address: string,
  name: string,
  given: readonly unknown[],
  run: () => unknown,
): Promise<unknown> {
  const own = given.filter((each, at) => at === 0 || !isContext(each)).map(asJson);
  const args = own.length > 1 ? own.map((each) => each ?? null) : own[0] ?? {};
  let thrown: { error: unknown } | undefined;
  const { result, error, fields } = await outcomeOfCall(
    address,
    { name, args, nested: withinTool.getStore() ?? false },
    () =>
      Promise.resolve().then(() => withinTool.run(true, run)).then(
        (value) => ({ result: asJson(value) }),
        (error) => {
          thrown = { error };
          const { name, message = String(error), code, status } = Object(error);
          return { error: message, fields: asJson({ name, code, status }) as JsonObject };
        },
      ),
  );
  if (error == null) return result;
  throw thrown ? thrown.error : Object.assign(new Error(error), fields);
}

function asJson(value: unknown): Json | undefined {
  const written = JSON.stringify(value, (_, each) => {
    if (each instanceof Set || each instanceof Map) return [...each];
    return typeof each === "bigint" ? `${each}` : each;
  });
  return tryParseJson(written ?? "");
}

/** The keys of what Vercel's SDK, OpenAI's, LangChain and MCP's pass a tool after its arguments. */
const CONTEXTS = [
  ["toolCallId", "messages"],
  ["toolCall"],
  ["context", "usage", "isToolApproved"],
  ["configurable", "metadata"],
  ["sendRequest"],
];

function isContext(value: unknown): boolean {
  if (value === undefined || typeof value === "function" || value instanceof AbortSignal) {
    return true;
  }
  return CONTEXTS.some((keys) => keys.every((key) => key in Object(value)));
}

/**
 * An MCP client starts a server with few of its variables, but `PATH` is among them. So the address
 * is also there, as a folder that does not exist.
 */
export function pathEntryOf(address: string): string {
  return address.replace(/^http:\/\/[^:]+:/, "/agentproof-tools/");
}

export function addressOnPath(path = ""): string | undefined {
  const found = /\/agentproof-tools\/(\d+\/[\w-]+\/tools)/.exec(path);
  return found ? `http://${LOOPBACK}:${found[1]}` : undefined;
}
