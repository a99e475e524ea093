/** The answers that a case gives in place of a server's or a tool's. */

import { isSubset } from "../../base/json/differences.ts";
import { textOf } from "../../base/json/stringify.ts";
import type { Json } from "../../base/json/value.ts";
import { wildcard } from "../../base/text/wildcard.ts";
import { CALL, MCP, type TapedRequest, type TapedResponse } from "../../core/cassettes/cassette.ts";
import type { HttpResult, Script, ToolResult } from "../../core/engine/case.ts";

export class Given {
  readonly #http: readonly HttpResult[];
  readonly #tools: readonly ToolResult[];
  readonly used: Set<HttpResult | ToolResult> = new Set();

  constructor({ http_results = [], tool_results = [] }: Script = {}) {
    [this.#http, this.#tools] = [http_results, tool_results];
  }

  responseTo(request: TapedRequest): TapedResponse | undefined {
    const { method, url, body } = request;
    if (method === MCP) return undefined;
    if (method === CALL) {
      const entry = resultFor({ name: url, args: body }, this.#tools);
      if (!entry) return undefined;
      this.used.add(entry);
      const { result, failed } = entry;
      const outcome: Json = failed ? { error: textOf(result) } : { result };
      return { status: failed ? 500 : 200, type: JSON_TYPE, body: { ...outcome, given: true } };
    }
    const fitting = this.#http.filter(({ request }) =>
      wildcard(/^\S+ /.test(request) ? request : `* ${request}`)(`${method} ${url}`)
    );
    // Entries for the very same request take turns, and the last of them stays.
    const turns = fitting.filter(({ request }) => request === fitting[0].request);
    const entry = turns.find((each) => !this.used.has(each)) ?? turns.at(-1);
    if (!entry) return undefined;
    this.used.add(entry);
    const { status = 200, body: content = "", headers: { "content-type": type, ...headers } = {} } =
      entry;
    return typeof content === "string"
      ? { status, type: type ?? "text/plain; charset=utf-8", headers, text: content }
      : { status, type: type ?? JSON_TYPE, headers, body: content };
  }
}

const JSON_TYPE = "application/json";

/** A model may know an MCP server's tool by a longer name, such as `mcp__files__read`. */
export function resultFor(
  { name, args }: { readonly name: string; readonly args?: Json },
  results: readonly ToolResult[],
): ToolResult | undefined {
  return results.find((entry) =>
    (wildcard(entry.tool)(name) ||
      (entry.tool.startsWith("mcp__") && entry.tool.endsWith(`__${name}`))) &&
    (!entry.args || isSubset(entry.args, args))
  );
}

export function keyOfEntry(entry: HttpResult | ToolResult): keyof Script {
  return "tool" in entry ? "tool_results" : "http_results";
}

/** An answer that nothing asked for tests nothing. */
export function unusedEntry(
  entry: HttpResult | ToolResult,
): { rule: string; code: string; message: string; help: string } {
  const [rule, name] = [keyOfEntry(entry), "tool" in entry ? entry.tool : entry.request];
  const help = "tool" in entry
    ? "put the tool behind recordedTool or agentproof mcp, or correct or delete the entry"
    : "correct the method and the address; end it in * if a query follows";
  return {
    rule,
    code: "unused",
    message: `the entry of "${rule}" for ${name} was never used`,
    help,
  };
}
