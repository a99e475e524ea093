/** A cassette as it is committed: the traffic and the answers of one case, for each model and trial. */

import type { Json, JsonObject } from "../../base/json/value.ts";
import { fingerprint } from "../../base/text/hash.ts";
import type { Hidden } from "../results/trial.ts";
import { isChore } from "../traffic/coding_agents.ts";
import type { Received } from "../traffic/exchange.ts";
import { asksModel, servesModel } from "../traffic/models.ts";

export const CASSETTE_VERSION = 2;

/** The method of a recorded tool's call. Its `url` is the tool's name. */
export const CALL = "CALL";
/** The method of any other request to an MCP server. */
export const MCP = "MCP";

/** All that decides what a request is. Few headers do, and no other is kept. */
export type TapedRequest = {
  readonly method: string;
  readonly url: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: Json;
  /** Stands for a body that is not all text, such as an upload. */
  readonly hash?: string;
  /** Stands for the masked values that may be no logins. */
  readonly digest?: number;
};

export type TapedResponse = Received & {
  readonly type: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** The name of the shared file that holds a large body. */
  readonly file?: string;
};

export type TapedExchange = {
  /** How many turns of the conversation came before it, if any did. */
  readonly turn?: number;
  readonly request: TapedRequest;
  readonly response: TapedResponse;
  /** How long the agent waited for it, and for no other response. */
  readonly latency_ms: number;
  /** A credential was taken out of the response, so a replay is not what the agent first got. */
  readonly masked?: boolean;
  /** The agent may make it any number of times, or never, as it may have given up on it. */
  readonly optional?: boolean;
  /** The case gave the response, in `http_results` or `tool_results`. */
  readonly given?: boolean;
  /** It was made while a recorded tool ran, so a replay of that tool may stand for it. */
  readonly within?: boolean;
  /** Several were running then, and it is not known whose it is. */
  readonly overlapped?: boolean;
};

/** What an agent answered to one turn. `told` is absent if the case is no conversation. */
export type Said = { readonly told?: readonly JsonObject[]; readonly answer: Json };

/** One trial. A take of version 1 has only its traffic. */
export type Take = {
  readonly model?: string;
  readonly trial: number;
  readonly input?: Json;
  readonly input_hash?: string;
  readonly script_hash?: string;
  /** If the target is a model: a hash of its prompts, tools and settings. */
  readonly target_hash?: string;
  /** If anything is masked: hashes of the checks that held on the real text. */
  readonly held?: string;
  /** If it also passed: a hash of the trial and all its checks, for a replay to match. */
  readonly passed_as?: string;
  /** The secret variables that the agent had. A replay needs some value for each. */
  readonly variables?: readonly string[];
  /** The variables that held the address of something that it asked. */
  readonly addresses?: Readonly<Record<string, string>>;
  /** The checks that found a leak in the trial. That is masked, so the agent cannot be run on it. */
  readonly leaked?: readonly string[];
  readonly hidden?: Hidden;
  readonly exchanges: readonly TapedExchange[];
  /** An agent's answers, which make a record together with its traffic. */
  readonly turns?: readonly Said[];
  /** The rest of the record; all of it, if the target is a model. */
  readonly record?: JsonObject;
};

export type Cassette = {
  readonly suite: string;
  /** The suite's file, from the cassette's folder. */
  readonly from?: string;
  readonly case: string;
  readonly takes: readonly Take[];
};

/**
 * Who a request is for. A `service` is a model that holds no conversation, as for an embedding. A
 * `chore` is a coding agent's own business with its vendor.
 */
export type Kind = "model" | "service" | "chore" | "http" | "tool" | "mcp";

export function kindOf({ method, url, body, hash }: TapedRequest): Kind {
  if (method === CALL || method === MCP) return method === CALL ? "tool" : "mcp";
  if (asksModel(method, url, body ?? (hash === undefined ? null : undefined))) return "model";
  if (isChore(url)) return "chore";
  return method === "POST" && servesModel(url, body) ? "service" : "http";
}

/** An id that is `shown` masked, or that a file system could refuse or take for another, gets a hash. */
export function cassetteName(id: string, shown: string): string {
  const isPortable = id === shown && /^[a-z\d][a-z\d._-]{0,79}$/.test(id) &&
    !/^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/.test(id);
  if (isPortable) return `${id}.json`;
  const readable = shown.match(/[a-z\d]+/gi)?.join("-").slice(0, 60) ?? "case";
  return `${readable}~${fingerprint(id)}.json`;
}

/** The vendors' APIs, and the variables by which their SDKs find them. */
export const APIS = {
  openai: { variable: "OPENAI_BASE_URL", hosted: "https://api.openai.com/v1" },
  anthropic: { variable: "ANTHROPIC_BASE_URL", hosted: "https://api.anthropic.com" },
  gemini: {
    variable: "GOOGLE_GEMINI_BASE_URL",
    hosted: "https://generativelanguage.googleapis.com",
  },
} as const;

export type Api = keyof typeof APIS;
