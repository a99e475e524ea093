/** The loopback server through which a program's model requests reach its trial's tape. */

import { LOOPBACK, serve, type Server } from "../../core/io/serve.ts";
import { inputError } from "../../core/results/diagnostic.ts";
import { addressUnder, type Api, API_NAMES, APIS } from "./apis.ts";
import type { Tape } from "./tape.ts";

/** Where each API really is. */
export type Upstreams = Readonly<Record<Api, string>>;

const ROUTE = new RegExp(`^/([\\w-]+)/(${API_NAMES.join("|")})(/.*)$`);

/** They are about the connection to us, and `fetch` sets its own. */
const UNSENT_HEADERS =
  /^(host|connection|keep-alive|content-length|transfer-encoding|accept-encoding|expect|upgrade|proxy-.*)$/;

export class CassetteServer {
  readonly #upstreams: Upstreams;
  /** By the random part of their addresses, which keeps other programs and web pages out. */
  readonly #tapes = new Map<string, Tape>();
  #server?: Promise<Server>;

  /** It begins to listen only when a tape needs an address. */
  constructor(upstreams: Upstreams) {
    this.#upstreams = upstreams;
  }

  /** Gives a tape addresses of its own, as variables, until it is removed. It may throw an `InputError`. */
  async insert(tape: Tape): Promise<Record<string, string>> {
    const { port } = await (this.#server ??= this.#listen());
    const token = crypto.randomUUID();
    this.#tapes.set(token, tape);
    const root = `http://${LOOPBACK}:${port}/${token}`;
    return Object.fromEntries(API_NAMES.map((api) => [APIS[api].variable, `${root}/${api}`]));
  }

  remove(tape: Tape): void {
    for (const [token, each] of this.#tapes) if (each === tape) this.#tapes.delete(token);
  }

  async close(): Promise<void> {
    await this.#server?.then((server) => server.close(), () => {});
  }

  #listen(): Promise<Server> {
    const unreachable = () => failure(502, "the model's API could not be reached");
    return serve(0, (request) => this.#answer(request), unreachable).catch((error) => {
      throw inputError("cassette", `cannot listen on ${LOOPBACK}: ${error.message}`, {
        help: `cassettes need a port on this machine; with Deno, add --allow-net=${LOOPBACK}`,
      });
    });
  }

  async #answer(request: Request): Promise<Response> {
    const { pathname, search } = new URL(request.url);
    const [, token, name, route] = ROUTE.exec(pathname) ?? [];
    const tape = this.#tapes.get(token);
    if (!tape) return failure(404, "no trial has this address");
    const { method, headers } = request;
    const [api, path] = [name as Api, route + search];
    const bytes = new Uint8Array(await request.arrayBuffer());
    return await tape.answer(
      { api, method, path, headers, bytes },
      (signal) =>
        fetch(this.#addressOf(api, path), {
          method,
          headers: [...headers].filter(([name]) => !UNSENT_HEADERS.test(name)),
          body: bytes.length > 0 ? bytes : undefined,
          redirect: "manual",
          signal,
        }),
    );
  }

  /** Vercel's SDK expects `/v1` in any address of Anthropic's API but the hosted one. */
  #addressOf(api: Api, path: string): string {
    const base = this.#upstreams[api];
    const lacksVersion = base === APIS.anthropic.hosted && !path.startsWith("/v1/");
    return addressUnder(base, lacksVersion ? `/v1${path}` : path);
  }
}

function failure(status: number, reason: string): Response {
  return Response.json({ error: { code: status, message: `AgentProof: ${reason}` } }, { status });
}
