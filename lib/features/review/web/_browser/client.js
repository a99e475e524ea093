/** Asks the server. A failure is an `Error` whose message is meant for the reviewer. */
export function createClient() {
  async function call(path, options) {
    const response = await fetch(path, options)
      .catch(() => Promise.reject(new Error("agentproof review --web is no longer running")));
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }

  const query = (outlook) =>
    new URLSearchParams(Object.entries(outlook).filter(([, value]) => value !== undefined));

  return {
    list: (outlook) => call(`queue?${query(outlook)}`),
    destination: async (outlook) => (await call(`move?${query(outlook)}`)).id,
    item: (id) => call(`items/${id}`),
    decide: (id, form) => call(`items/${id}`, { method: "POST", body: JSON.stringify(form) }),
  };
}
