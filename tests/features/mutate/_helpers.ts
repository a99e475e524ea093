import { check, defineAssertion, mutate } from "../../../mod.ts";
import { project } from "../../support/cli.ts";
import { calling, says, user } from "../../support/conversations.ts";

async function within(command, suite, { files = {}, ...options } = {}) {
  using scratch = project({ "a.suite.json": suite, ...files });
  return await command(scratch.path("a.suite.json"), options);
}

/** `files` lie beside the suite. */
export const mutated = (suite, options) => within(mutate, suite, options);
export const statusOf = async (suite, options) => (await within(check, suite, options)).status;

export const siteOf = ({ kind, tool, path }) => [kind, tool, path].filter(Boolean).join(" ");
export const sitesOf = ({ survivors }) => survivors.map(siteOf);
export const survivorAt = ({ survivors }, site) => survivors.find((each) => siteOf(each) === site);

/** A check that any trial meets. */
export const ANYTHING = { absent: ["@metrics.none"] };

/** Every trial that the engine is given for a suite: the recorded ones, and then the mutants. */
export async function trialsOf(suite, options) {
  const trials = [];
  const spy = defineAssertion({
    key: "spy",
    description: "It holds, and keeps the trial.",
    compile: () => (trial) => (trials.push(trial), []),
  });
  const defaults = { ...suite.defaults, assert: { ...suite.defaults?.assert, spy: true } };
  await mutated({ ...suite, defaults }, { assertions: [spy], suggest: false, ...options });
  return trials;
}

export const invoice = (id) => ({
  id: `invoice-${id}`,
  input: `Bill ACME-${id} for the work.`,
  actual: {
    customer: `ACME-${id}`,
    total: 10 + id,
    status: id % 2 ? "paid" : "open",
    lines: [{ sku: `S${id}` }, { sku: `T${id}` }],
    note: `Thanks for order number ${id}.`,
  },
  metrics: { latency_ms: 100 + id, cost_usd: 0.01 },
});

export const refund = (id) => ({
  id: `refund-${id}`,
  transcript: [
    user(`Please refund order A-${id}7.`),
    ...calling(["get_order", { order: `A-${id}7` }, { card: `card_${id}1`, paid: 40 + id }]),
    says("Shall I refund it to your card?"),
    user("Yes."),
    ...calling(["refund", { order: `A-${id}7`, card: `card_${id}1`, amount: 40 + id }]),
    says(`I have refunded order A-${id}7.`),
  ],
});

export const many = (make, length) => Array.from({ length }, (_, id) => make(id));
