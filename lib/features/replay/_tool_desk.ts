/** Our side of `AGENTPROOF_TOOLS_URL`. To the tape, a tool's call is a request like any other. */

import { tryParseJson } from "../../base/json/parse.ts";
import { stringify } from "../../base/json/stringify.ts";
import { field, isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { CALL, MCP } from "../../core/cassettes/cassette.ts";
import { failure } from "../proxy/proxy.ts";
import type { Tape } from "./tape.ts";

export class ToolDesk {
  readonly #tape: Tape;
  /** For each tool that is running, what takes its outcome. */
  readonly #running = new Map<string, (outcome: Response) => Promise<unknown>>();

  constructor(tape: Tape) {
    this.#tape = tape;
  }

  /** `rest` is what follows our `address`: nothing for a call, and a ticket for its outcome. */
  async answer(address: string, rest: string, bytes: Uint8Array): Promise<Response> {
    const text = new TextDecoder().decode(bytes);
    const sent = tryParseJson(text);
    if (rest === "") return await this.#call(address, sent);
    const take = this.#running.get(rest);
    if (!take || !isObject(sent)) {
      return failure(400, 'post {"result": ...} or {"error": ...} once');
    }
    this.#running.delete(rest);
    const hasFailed = sent.error != null || field(sent.result, "isError") === true;
    const headers = { "content-type": "application/json" };
    await take(new Response(text, { status: hasFailed ? 500 : 200, headers }));
    return Response.json({});
  }

  #call(address: string, sent: Json | undefined): Promise<Response> {
    const { name, args = {}, server, isProtocol, nested } = isObject(sent)
      ? sent
      : {} as JsonObject;
    if (typeof name !== "string") return Promise.resolve(failure(400, 'a call needs a "name"'));
    const bytes = new TextEncoder().encode(stringify(args));
    const headers = new Headers(
      typeof server === "string" ? { "mcp-server": server.replace(/[^ -~]/g, "?") } : {},
    );
    const isFromTool = typeof nested === "boolean" ? nested : undefined;
    const incoming = { method: isProtocol ? MCP : CALL, url: name, headers, bytes, isFromTool };
    return new Promise((reply, refuse) => {
      const ticket = `/${crypto.randomUUID()}`;
      const answered: Promise<Response> = this.#tape.answer(
        incoming,
        (signal) =>
          new Promise((resolve, reject) => {
            signal.addEventListener(
              "abort",
              () => reject(new RangeError("the tool did not finish")),
            );
            this.#running.set(ticket, (outcome) => (resolve(outcome), answered));
            reply(Response.json({ run: address + ticket }));
          }),
      ).then(async (response) => {
        // A tool's failure is an answer, and only a miss is an error of ours.
        const status = response.status === 400 ? 400 : 200;
        return new Response(await response.text(), { status, headers: response.headers });
      });
      answered.then(reply, refuse);
    });
  }
}
