/** A webhook on loopback. `answer` is given the number of the request, from 0, and the request. */
export function receiver(answer = () => new Response()) {
  const requests = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    requests.push({ headers: Object.fromEntries(request.headers), body: await request.text() });
    return answer(requests.length - 1, requests.at(-1));
  });
  return {
    requests,
    url: `http://127.0.0.1:${server.addr.port}/hooks/unguessable-path`,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}

export const status = (status, headers = {}) => new Response(null, { status, headers });
