/** Asks the server. A failure is an `Error` whose message is meant for the reviewer. */
export function createClient() {
  async function call(path, options) {
    const response = await fetch(path, options)
      .catch(() => Promise.reject(new Error("agentproof review --web does not answer")));
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }

  const query = (outlook) =>
    new URLSearchParams(Object.entries(outlook).filter(([, value]) => value !== undefined));

  /** A decision may be saved though its reply is lost, so after any failure the server is asked. */
  async function decide(id, form) {
    const receipt = query({ receipt: crypto.randomUUID() });
    try {
      return await call(`items/${id}?${receipt}`, { method: "POST", body: JSON.stringify(form) });
    } catch (failure) {
      const { reply } = await call(`receipt?${receipt}`).catch(({ message }) => {
        throw new Error(`It may not have been saved: ${message}`);
      });
      if (reply) return reply;
      throw new Error(`Not ${form.state === "undone" ? "undone" : "saved"}: ${failure.message}`);
    }
  }

  return {
    list: (outlook) => call(`queue?${query(outlook)}`),
    destination: async (outlook) => (await call(`move?${query(outlook)}`)).id,
    item: (id) => call(`items/${id}`),
    decide,
  };
}
