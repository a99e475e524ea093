/**
 * A stand-in for every server there is, on loopback. It is reached as a company's proxy is, and has
 * an authority of its own, so a test can use real hosts' names and still send nothing anywhere.
 */

import { LoopbackProxy } from "../../lib/features/proxy/proxy.ts";

/** `respond` is given `{method, url, host, path, headers, text, body}`, and gives a `Response` or `{status, headers, body}`. */
export async function startInternet(respond) {
  const [proxy, requests] = [new LoopbackProxy(() => undefined), []];
  const password = proxy.admit({
    isLive: () => false,
    async answer(incoming, url) {
      const text = await incoming.text();
      const request = {
        method: incoming.method,
        url: url.href,
        host: url.host,
        path: url.pathname + url.search,
        headers: Object.fromEntries(incoming.headers),
        text,
        body: text.startsWith("{") ? JSON.parse(text) : undefined,
      };
      requests.push(request);
      const reply = await respond(request) ?? { status: 404 };
      if (reply instanceof Response) return reply;
      const { body = {}, ...init } = reply;
      return typeof body === "string" ? new Response(body, init) : Response.json(body, init);
    },
  });
  const { HTTPS_PROXY, NODE_EXTRA_CA_CERTS } = await proxy.variablesFor(password);
  const proxies = ["HTTPS_PROXY", "HTTP_PROXY", "https_proxy", "http_proxy"];
  return {
    requests,
    env: {
      ...Object.fromEntries(proxies.map((name) => [name, HTTPS_PROXY])),
      NO_PROXY: "",
      no_proxy: "",
      SSL_CERT_FILE: NODE_EXTRA_CA_CERTS,
    },
    [Symbol.asyncDispose]: () => proxy.close(),
  };
}
