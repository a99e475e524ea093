/** One trial's line to the world: sorts what the agent sends, and hands the rest to the tape. */

import { wildcard } from "../../base/text/wildcard.ts";
import { APIS } from "../../core/cassettes/cassette.ts";
import { isReport } from "../../core/traffic/coding_agents.ts";
import { type Client, failure, type LoopbackProxy } from "../proxy/proxy.ts";
import { ToolDesk } from "./_tool_desk.ts";
import { addressUnder, passedOn, sentOn } from "./http.ts";
import type { Tape } from "./tape.ts";
import { TOOLS_URL } from "./tools.ts";

export interface LineSetting {
  readonly proxy: LoopbackProxy;
  /** Sends a request to the real server. */
  readonly send: typeof fetch;
  /** Hosts that are neither recorded nor stopped. */
  readonly live: readonly string[];
  /** Hosts that get an empty answer. */
  readonly drop: readonly string[];
}

export class Line implements Client {
  readonly #tape: Tape;
  readonly #setting: LineSetting;
  readonly #password: string;
  readonly #tools: ToolDesk;
  /** The real address behind each variable that was given one of ours. */
  readonly #gateways = new Map<string, string>();
  #address?: string;

  constructor(tape: Tape, setting: LineSetting) {
    this.#tape = tape;
    this.#setting = setting;
    this.#password = setting.proxy.admit(this);
    this.#tools = new ToolDesk(tape);
  }

  /**
   * The variables that lead here. Each of the `gateways` gets an address of ours in place of its
   * own, for a client that passes proxies by. Only a program needs the proxy itself.
   */
  async variables(
    gateways: Readonly<Record<string, string>>,
    isProgram: boolean,
  ): Promise<Record<string, string>> {
    const { proxy } = this.#setting;
    const address = this.#address = await proxy.directAddress(this.#password);
    for (const pair of Object.entries(gateways)) this.#gateways.set(...pair);
    return {
      ...isProgram && await proxy.variablesFor(this.#password),
      ...Object.fromEntries(Object.keys(gateways).map((name) => [name, `${address}/${name}`])),
      [TOOLS_URL]: `${address}/tools`,
    };
  }

  close(): void {
    this.#setting.proxy.dismiss(this.#password);
  }

  isLive(url: URL): boolean {
    return isAmong(this.#setting.live, url) && !this.#isOurs(url);
  }

  async answer(request: Request, asked: URL, isFromTool?: boolean): Promise<Response> {
    const { method, headers } = request;
    // Codex then falls back to HTTP, which can be recorded.
    if (/websocket/i.test(headers.get("upgrade") ?? "")) {
      return failure(426, 'a WebSocket cannot be recorded; name its host under "live"');
    }
    const bytes = new Uint8Array(await request.arrayBuffer());
    const [, password, route, rest] = /^\/([^/]*)\/(\w+)(.*)/.exec(asked.pathname + asked.search) ??
      [];
    const isKnown = password === this.#password;
    if (this.#isOurs(asked) && isKnown && route === "tools") {
      return await this.#tools.answer(`${this.#address}/tools`, rest, bytes);
    }
    const url = this.#isOurs(asked) ? this.#behind(asked, isKnown ? route : "", rest) : asked;
    if (!url) return failure(404, "no trial has this address");
    const forward = (signal?: AbortSignal) =>
      bytes.length === 0 && Number(headers.get("content-length")) > 0
        ? Promise.reject(
          new RangeError(`a ${method} with a body cannot be recorded; send it as a POST`),
        )
        : this.#setting.send(url, {
          method,
          headers: sentOn(headers),
          body: bytes.length > 0 ? bytes : undefined,
          redirect: "manual",
          signal,
        });
    if (isAmong(this.#setting.drop, url) || isReport(url.href)) return new Response();
    if (!this.isLive(url)) {
      const incoming = {
        method,
        url: url.href,
        headers,
        bytes,
        isToApi: url !== asked,
        isFromTool,
      };
      return await this.#tape.answer(incoming, forward);
    }
    const { body, status, headers: all } = await forward();
    return new Response(body, { status, headers: passedOn(all) });
  }

  #isOurs({ origin }: URL): boolean {
    return this.#address?.startsWith(`${origin}/`) ?? false;
  }

  #behind({ pathname, search }: URL, route: string, rest: string): URL | undefined {
    const base = this.#gateways.get(route);
    // Vercel's SDK expects `/v1` in any address of Anthropic's API but the hosted one.
    const version = base === APIS.anthropic.hosted && !rest.startsWith("/v1/") ? "/v1" : "";
    if (base) return new URL(addressUnder(base, version + rest));
    // Gemini's SDK puts the host of its base address on that of an upload, without the path.
    const gemini = this.#gateways.get(APIS.gemini.variable);
    return gemini && pathname.startsWith("/upload/")
      ? new URL(pathname + search, gemini)
      : undefined;
  }
}

/** A host that is written without a port has any. */
function isAmong(hosts: readonly string[], { hostname, port, protocol }: URL): boolean {
  const whole = `${hostname}:${port || (protocol === "https:" ? 443 : 80)}`;
  return hosts.some((host) => wildcard(host)(/:\d+$/.test(host) ? whole : hostname));
}
