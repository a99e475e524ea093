/**
 * Serves the review page to this machine alone. Any program here can reach the port and any web
 * site can make a browser try, so a request needs the token, our Host and no foreign Origin.
 */

import { randomBytes, timingSafeEqual } from "node:crypto";
import { LOOPBACK, serve } from "../../../core/io/serve.ts";
import { InputError, inputError } from "../../../core/results/diagnostic.ts";
import type { Queue } from "../queue.ts";
import { decideFrom, itemView } from "./_item.ts";
import { destination, listView } from "./_listing.ts";
import { FILES } from "./_page.ts";

export interface ReviewServer {
  /** The page's address. It holds the token, so whoever has it can decide. */
  readonly url: string;
  close(): Promise<void>;
}

export interface ServeOptions {
  /** Any free one by default. */
  readonly port?: number;
  /** The name that the page offers. */
  readonly reviewer?: string;
}

/** Far above any correction that a person types or pastes. */
const MOST_BODY_BYTES = 16 * 1024 * 1024;

/** The replies to the latest decisions, by the name that the page gave each, in case one is lost. */
type Receipts = Map<string, object>;
const MOST_RECEIPTS = 100;

const GONE = "the item is not in the queue; its logs may have been deleted";

const HEADERS = {
  "content-security-policy": [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    // With this the browser itself refuses to turn any text into markup.
    "require-trusted-types-for 'script'",
  ].join("; "),
  "cache-control": "no-store",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
};

export async function serveReviews(
  queue: Queue,
  options: ServeOptions = {},
): Promise<ReviewServer> {
  const token = randomBytes(16).toString("hex");
  const receipts: Receipts = new Map();
  let port = options.port ?? 0;
  const handle = (request: Request) => {
    const hosts = [LOOPBACK, "localhost"].map((name) => new URL(`http://${name}:${port}`).host);
    const host = request.headers.get("host") ?? "";
    if (!hosts.includes(host)) return refusal(403, "this page is served to its own machine only");
    const origin = request.headers.get("origin");
    if (origin !== `http://${host}` && (origin !== null || request.method !== "GET")) {
      return refusal(403, "the request does not come from the review page");
    }
    const [, given, ...path] = new URL(request.url).pathname.split("/");
    if (!isToken(given, token)) {
      return refusal(403, "open the whole address that agentproof review --web printed");
    }
    // The page's own addresses are relative, and need the slash.
    if (path.length === 0) return respond(308, "text/plain", "", { location: `/${token}/` });
    return route(queue, receipts, request, path.join("/"), options.reviewer);
  };
  try {
    const server = await serve(port, handle, failure);
    port = server.port;
    return { url: `http://${LOOPBACK}:${port}/${token}/`, close: server.close };
  } catch (error) {
    const { name, message } = error as Error;
    if (name !== "AddrInUse" && !message.includes("(os error")) throw error;
    const reason = name === "AddrInUse" ? "it is in use" : "the system refuses it";
    throw inputError("review", `cannot listen on port ${port}: ${reason}`, {
      help: "name another with --port, or leave it out to take a free one",
    });
  }
}

function isToken(given: string, token: string): boolean {
  const [a, b] = [given, token].map((text) => new TextEncoder().encode(text));
  return a.length === b.length && timingSafeEqual(a, b);
}

async function route(
  queue: Queue,
  receipts: Receipts,
  request: Request,
  path: string,
  reviewer?: string,
): Promise<Response> {
  const [, id] = /^items\/([0-9a-f]{16})$/.exec(path) ?? [];
  const query = Object.fromEntries(new URL(request.url).searchParams);
  if (request.method === "POST" && id) {
    // A body of unstated length reads as NaN, and is refused too.
    if (!(parseInt(request.headers.get("content-length") ?? "") <= MOST_BODY_BYTES)) {
      return refusal(413, "the decision is over the limit of 16 MiB");
    }
    const body = await request.text();
    queue.refresh();
    if (!queue.has(id)) return refusal(400, GONE);
    const reply = decideFrom(queue, id, body, reviewer);
    receipts.set(query.receipt ?? "", reply);
    if (receipts.size > MOST_RECEIPTS) receipts.delete([...receipts.keys()][0]);
    return json(200, reply);
  }
  if (request.method !== "GET") return refusal(405, "that method is not allowed here");
  const file = FILES.get(path);
  if (file) return respond(200, file.type, file.text);
  if (path === "receipt") return json(200, { reply: receipts.get(query.receipt) });
  queue.refresh();
  if (id) return queue.has(id) ? json(200, itemView(queue.item(id))) : refusal(400, GONE);
  if (path === "queue") return json(200, listView(queue, query, reviewer));
  if (path === "move") return json(200, { id: destination(queue, query) });
  return refusal(404, "there is no such page");
}

function failure(error: unknown): Response {
  return error instanceof InputError
    ? refusal(400, error.diagnostics.map(({ message }) => message).join("\n"))
    : refusal(500, "AgentProof stopped unexpectedly; this is a bug");
}

function refusal(status: number, message: string): Response {
  return respond(status, "text/plain", message);
}

function json(status: number, value: object): Response {
  return respond(status, "application/json", JSON.stringify(value));
}

function respond(status: number, type: string, body: string, more = {}): Response {
  const headers = { ...HEADERS, ...more, "content-type": `${type}; charset=utf-8` };
  return new Response(body, { status, headers });
}
