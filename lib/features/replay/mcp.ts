/** Stands in for an MCP server on stdio during a trial, and starts it only for what is not recorded. */

import { tryParseJson } from "../../base/json/parse.ts";
import { stringify, textOf } from "../../base/json/stringify.ts";
import { field, isList, isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { baseName } from "../../core/io/paths.ts";
import { BLANK } from "./logins.ts";
import { outcomeOfCall, type ToolOutcome } from "./tools.ts";

/** The two ends of a conversation in JSON-RPC, a message to a line. */
export interface Peer {
  readonly messages: ReadableStream<Uint8Array>;
  send(line: string): void;
  end(): Promise<unknown>;
}

const INTERNAL_ERROR = -32603;

export class McpStandIn {
  readonly #address: string;
  readonly #name: string;
  readonly #start: () => Peer;
  /** What the client has said to open the session, which a server that starts late must be told. */
  readonly #opening: JsonObject[] = [];
  readonly #awaited = new Map<Json, (response: JsonObject) => void>();
  readonly #outputSchemas = new Map<Json | undefined, Json | undefined>();
  #client!: Omit<Peer, "end">;
  #server?: Promise<Peer>;
  #hasEnded = false;

  constructor(address: string, command: readonly string[], start: () => Peer) {
    this.#address = address;
    this.#name = nameOf(command);
    this.#start = start;
  }

  /** Serves until the client has ended. */
  async serve(client: Omit<Peer, "end">): Promise<void> {
    this.#client = client;
    const answering: Promise<void>[] = [];
    for await (const message of messagesIn(client)) {
      if (message.method !== undefined && message.id !== undefined) {
        answering.push(this.#answer(message));
      } else if (this.#server) this.#server.then(({ send }) => send(lineOf(message)), () => {});
      else if (message.method === "notifications/initialized") this.#opening.push(message);
    }
    await Promise.all(answering);
    await this.#server?.then(({ end }) => end(), () => {});
  }

  async #answer(request: JsonObject): Promise<void> {
    const { id, method, params } = request;
    const { _meta, ...own } = isObject(params) ? params : {} as JsonObject;
    const server = this.#name;
    const call = method === "tools/call"
      ? { server, name: String(own.name), args: own.arguments ?? {} }
      : {
        server,
        name: String(method),
        args: method === "initialize" ? {} : own,
        isProtocol: true,
      };
    const outcome: ToolOutcome = method === "ping"
      ? { result: {} }
      : await outcomeOfCall(this.#address, call, () => this.#run(request))
        .catch(({ message }) => ({ error: message }));
    if (method === "initialize") this.#opening.push(request);
    for (const tool of [field(outcome.result, "tools") ?? []].flat()) {
      this.#outputSchemas.set(field(tool, "name"), field(tool, "outputSchema"));
    }
    const { result = {}, error: message, fields } = outcome;
    const reply: JsonObject = outcome.given
      ? { result: asResult(outcome, this.#outputSchemas.get(call.name)) }
      : message == null
      ? { result }
      : { error: { code: INTERNAL_ERROR, ...fields, message } };
    this.#client.send(lineOf({ jsonrpc: "2.0", id, ...reply }));
  }

  async #run(request: JsonObject): Promise<ToolOutcome> {
    const { result, error } = await this.#ask(await (this.#server ??= this.#open()), request);
    if (!isObject(error)) return { result };
    const { message, ...fields } = error;
    return { error: String(message), fields };
  }

  async #open(): Promise<Peer> {
    const server = this.#start();
    this.#listen(server);
    for (const message of [...this.#opening]) {
      if (message.id === undefined) server.send(lineOf(message));
      else await this.#ask(server, message);
    }
    return server;
  }

  #ask(server: Peer, request: JsonObject): Promise<JsonObject> {
    return new Promise((resolve, reject) => {
      const ended = () => reject(new Error("the MCP server has ended"));
      if (this.#hasEnded) return ended();
      this.#awaited.set(
        request.id,
        (response) => response.id === undefined ? ended() : resolve(response),
      );
      server.send(lineOf(request));
    });
  }

  /** What the server says unasked, such as progress, goes to the client and is not recorded. */
  async #listen(server: Peer): Promise<void> {
    for await (const message of messagesIn(server)) {
      const take = message.method === undefined ? this.#awaited.get(message.id) : undefined;
      if (take) take(message);
      else this.#client.send(lineOf(message));
    }
    this.#hasEnded = true;
    for (const take of this.#awaited.values()) take({});
  }
}

/** A command line without its logins, or the folders of programs, which differ between machines. */
function nameOf(command: readonly string[]): string {
  const isForLogin = (word = "") =>
    /^(-|\w+=)/.test(word) && /key|token|secret|pass|auth|header|^-[Hp]$/i.test(word.split("=")[0]);
  return command.map((word, at) => {
    if (isForLogin(word)) return word.split("=")[0];
    if (isForLogin(command[at - 1]) && !command[at - 1].includes("=")) return BLANK;
    if (word.includes("://")) return word.replace(/(?<=:\/\/).*@|\?.*/gs, "");
    return at === 0 || /\.([cm]?[jt]s|py|sh)$|[\\/]\.?bin[\\/]/.test(word) ? baseName(word) : word;
  }).join(" ");
}

/** A case gives a plain value, and a client refuses a result without the structure that was promised. */
function asResult({ result = null, error }: ToolOutcome, schema: Json | undefined): Json {
  if (isList(field(result, "content"))) return result;
  const content = [{ type: "text", text: error ?? textOf(result) }];
  if (error !== undefined) return { content, isError: true };
  if (!schema) return { content };
  const [only] = Object.keys(field(schema, "properties") ?? {});
  return { content, structuredContent: isObject(result) ? result : { [only]: result } };
}

function lineOf(message: Json): string {
  return `${stringify(message)}\n`;
}

async function* messagesIn({ messages }: Pick<Peer, "messages">): AsyncGenerator<JsonObject> {
  const decoder = new TextDecoder();
  let rest = "";
  for await (const chunk of messages) {
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    yield* lines.flatMap((line) => tryParseJson(line) ?? []).filter(isObject);
  }
}
