/** Leads the `fetch` and the recorded tools of a function that stands as the agent to its trial. */

import { AsyncLocalStorage } from "node:async_hooks";
import type { Client } from "../proxy/proxy.ts";

interface Current {
  readonly client: Client;
  readonly toolsAddress: string;
}

const current = new AsyncLocalStorage<Current | undefined>();
const MOST_REDIRECTS = 20;
let ourFetch: typeof fetch | undefined;

/** The global `fetch` stays wrapped, since a client may hold on to it. Outside a trial it is as it was. */
export function withinTrial<T>(trial: Current, run: () => T): T {
  if (globalThis.fetch !== ourFetch) {
    const plain = globalThis.fetch;
    globalThis.fetch = ourFetch = (input, init) => {
      const client = current.getStore()?.client;
      const isHttp = /^http/i.test(input instanceof Request ? input.url : String(input));
      if (!client || !isHttp) return plain(input, init);
      return current.run(undefined, async () => await fetchFrom(client, new Request(input, init)));
    };
  }
  return current.run(trial, run);
}

export function currentToolsAddress(): string | undefined {
  return current.getStore()?.toolsAddress;
}

async function fetchFrom(client: Client, request: Request, redirects = 0): Promise<Response> {
  const { url, method, headers, signal, redirect } = request;
  const body = request.body && await request.arrayBuffer();
  signal.throwIfAborted();
  const response = await new Promise<Response>((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    client.answer(new Request(url, { method, headers, body }), new URL(url)).then(resolve, reject);
  });
  const { status } = response;
  const location = response.headers.get("location");
  const isFollowed = location && redirect === "follow" && status > 300 && status < 309;
  if (!isFollowed || redirects === MOST_REDIRECTS) {
    return Object.defineProperty(response, "url", { value: url });
  }
  const next = new URL(location, url);
  // A login is not taken to another host.
  const kept = next.origin === new URL(url).origin ? headers : {};
  const init = { headers: kept, signal, ...status >= 307 && { method, body } };
  return await fetchFrom(client, new Request(next, init), redirects + 1);
}
