import { bench } from "../run/_harness.ts";

/** Posts a request as an SDK would, and gives the response. */
export function post(env, body, { path = "/chat/completions", headers = {} } = {}) {
  return fetch(env.OPENAI_BASE_URL + path, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: JSON.stringify({ model: "m", ...body }),
  });
}

/** Asks one question, and gives the answer's text. */
export async function ask(env, content, more = {}) {
  const response = await post(env, { messages: [{ role: "user", content }], ...more });
  const { choices, error } = await response.json();
  if (!response.ok) throw new Error(error?.message);
  return choices[0].message.content;
}

/** The keys of a suite whose agent asks no model. */
export const WITHOUT_A_MODEL = {
  defaults: { waive: "no_traffic", assert: { not_contains: { $: "nonsense" } } },
};

/** A bench whose suite has the case `a`, and whose `play` runs a function on its cassettes. */
export async function studio(respond?, keys = {}) {
  const test = await bench(respond);
  const suite = {
    defaults: { assert: { not_contains: { $: "nonsense" } } },
    cases: [{ id: "a", input: "hello" }],
    ...keys,
  };
  const dir = test.scratch.path("tapes");
  return {
    ...test,
    suite,
    text: (name = "a") => test.scratch.read(`tapes/${name}.json`),
    files: () => [...Deno.readDirSync(dir)].map(({ name }) => name).sort(),
    async play(mode, agent, { ignore, ...options } = {}) {
      const target = (input, context) => agent(context.env, input, context);
      const result = await test.run(suite, {
        target,
        cassettes: { mode, dir, ignore },
        ...options,
      });
      return { ...result, problem: result.cases[0].problems[0] };
    },
  };
}
