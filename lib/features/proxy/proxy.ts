/**
 * The loopback proxy through which an agent's HTTP reaches its trial.
 *
 * A program connects to the entrance, which checks its password and joins it to a server of our own:
 * one for plain HTTP, and one for each host of HTTPS, with a certificate for that host.
 */

import { Buffer } from "node:buffer";
import { scratchFolder } from "../../core/io/entries.ts";
import { LOOPBACK, serve, type Server } from "../../core/io/serve.ts";
import { Link, listen } from "../../core/io/sockets.ts";
import { inputError } from "../../core/results/diagnostic.ts";
import type { Authority } from "./_authority.ts";
import { hasOwnProxy, proxyVariables, USERS } from "./trust.ts";

/** A trial, as the proxy knows it. */
export interface Client {
  /** It rejects if there is no answer to be had. */
  answer(request: Request, url: URL, isFromTool?: boolean): Promise<Response>;
  /** Whether a tunnel may lead to this host itself, unopened. */
  isLive(url: URL): boolean;
}

/** The first byte of a TLS handshake. */
const HANDSHAKE = 0x16;
const LONGEST_HEAD = 64 * 1024;

const NOT_ADMITTED = "HTTP/1.1 407 Proxy Authentication Required\r\n" +
  'Proxy-Authenticate: Basic realm="AgentProof"\r\nContent-Length: 0\r\nConnection: close\r\n\r\n';

export class LoopbackProxy {
  readonly #variables: (name: string) => string | undefined;
  /** By their passwords, which keep other programs and web pages out. */
  readonly #clients = new Map<string, Client>();
  /** The connections from the entrance to our servers, by their own ends. */
  readonly #joined = new Map<string, Joined>();
  /** By the host that each has a certificate for; `""` has none. */
  readonly #servers = new Map<string, Promise<Server>>();
  readonly #links = new Set<Link>();
  #opened?: Promise<Opened>;

  /** `variables` are the user's own. It listens only once an address is asked for. */
  constructor(variables: (name: string) => string | undefined) {
    this.#variables = variables;
  }

  /** Serves a client until it is dismissed, and gives its password. */
  admit(client: Client): string {
    const password = crypto.randomUUID();
    this.#clients.set(password, client);
    return password;
  }

  dismiss(password: string): void {
    this.#clients.delete(password);
  }

  /** An address at which a client is reached with no proxy. It may throw an `InputError`. */
  async directAddress(password: string): Promise<string> {
    return `http://${LOOPBACK}:${(await this.#server()).port}/${password}`;
  }

  /** The variables that send a program's HTTP to a client. */
  async variablesFor(password: string): Promise<Record<string, string>> {
    const { entrance, variablesFor } = await (this.#opened ??= this.#open());
    return variablesFor(`http://${USERS.agent}:${password}@${LOOPBACK}:${entrance.port}`);
  }

  async close(): Promise<void> {
    for (const link of this.#links) link.close();
    await this.#opened?.then(({ entrance, remove }) => {
      remove();
      return entrance.close();
    }, () => {});
    for (const each of this.#servers.values()) await each.then(({ close }) => close(), () => {});
  }

  async #open(): Promise<Opened> {
    const authority = await (await import("./_authority.ts")).newAuthority();
    const { path, remove } = scratchFolder();
    const variablesFor = proxyVariables(path, authority.pem, this.#variables);
    const entrance = await listen((link) => this.#using(link, () => this.#enter(link, authority)));
    return { entrance, variablesFor, remove };
  }

  async #enter(link: Link, authority: Authority): Promise<void> {
    let bytes = Buffer.alloc(0);
    const readOn = async () => bytes = Buffer.concat([bytes, await link.read()]);
    while (!bytes.includes("\r\n\r\n") && bytes.length < LONGEST_HEAD) await readOn();
    const head = bytes.toString("latin1", 0, bytes.indexOf("\r\n\r\n") + 4);
    const login = /^proxy-authorization: *basic +(\S+)/im.exec(head)?.[1] ?? "";
    const [user, password] = Buffer.from(login, "base64").toString().split(":");
    const client = this.#clients.get(password);
    if (!client) return await link.write(NOT_ADMITTED);
    const target = /^CONNECT (\S+)/.exec(head)?.[1];
    if (!target) return await this.#join(link, bytes, await this.#server(), { user, password });

    bytes = bytes.subarray(head.length);
    if (!/^prefer: no-reply/im.test(head)) await link.write("HTTP/1.1 200 OK\r\n\r\n");
    if (bytes.length === 0) await readOn();
    const isSecure = bytes[0] === HANDSHAKE;
    const url = new URL(`${isSecure ? "https" : "http"}://${target}`);
    const host = url.hostname.replace(/^\[|\]$/g, "");
    // Through a proxy of the user's, only our own `fetch` knows the way.
    if (client.isLive(url) && !hasOwnProxy(this.#variables)) {
      const onward = await Link.to(host, Number(url.port || (isSecure ? 443 : 80)));
      return await this.#using(onward, () => onward.write(bytes).then(() => link.join(onward)));
    }
    const server = await (isSecure ? this.#server(host, authority) : this.#server());
    await this.#join(link, bytes, server, { user, password, origin: url.origin });
  }

  /** `bytes` have been read from the link already. */
  async #join(link: Link, bytes: Uint8Array, { port }: Server, known: Joined): Promise<void> {
    const onward = await Link.to(LOOPBACK, port);
    this.#joined.set(onward.end, known);
    await this.#using(onward, () => onward.write(bytes).then(() => link.join(onward)));
    this.#joined.delete(onward.end);
  }

  /** A client may go away at any time, which ends only its own link. */
  async #using(link: Link, use: () => Promise<unknown>): Promise<void> {
    this.#links.add(link);
    await use().catch(() => {});
    this.#links.delete(link);
    link.close();
  }

  #server(host = "", authority?: Authority): Promise<Server> {
    const start = async () => {
      const unreachable = () => failure(502, "the server could not be reached");
      const identity = await authority?.issue(host);
      return serve(0, (...args) => this.#answer(...args), unreachable, identity).catch((error) => {
        throw inputError("cassette", `cannot listen on ${LOOPBACK}: ${error.message}`, {
          help: `cassettes need a port on this machine; with Deno, add --allow-net=${LOOPBACK}`,
        });
      });
    };
    return this.#servers.get(host) ?? this.#servers.set(host, start()).get(host)!;
  }

  #answer(request: Request, from: string): Response | Promise<Response> {
    const written = new URL(request.url);
    const { user, password = written.pathname.split("/")[1], origin = written.origin } =
      this.#joined.get(from) ?? {};
    const url = new URL(origin + written.pathname + written.search);
    return this.#clients.get(password)?.answer(request, url, user === USERS.tool || undefined) ??
      failure(404, "no trial has this address");
  }
}

/** What our server is to know of a connection from the entrance. */
interface Joined {
  readonly user: string;
  readonly password: string;
  readonly origin?: string;
}

interface Opened {
  readonly entrance: Server;
  variablesFor(address: string): Record<string, string>;
  remove(): void;
}

/** An error that every SDK can read, and none retries unless it is the server's. */
export function failure(status: number, reason: string): Response {
  const error = { type: "invalid_request_error", code: status, message: `AgentProof: ${reason}` };
  const headers: HeadersInit = status < 500 ? { "x-should-retry": "false" } : {};
  return Response.json({ type: "error", error }, { status, headers });
}
