import { loadSuite, run } from "../../../mod.ts";
import { project } from "../../support/cli.ts";
import { startMock } from "../../support/mock_api.ts";

/** A mock, a scratch folder, and a way to run suites against them. No real variable is read. */
export async function bench(respond?, files = {}) {
  const mock = await startMock(respond);
  const scratch = project(files);
  const warnings = [];
  const logs = scratch.path("logs");
  const logTexts = () =>
    [...Deno.readDirSync(logs)].map(({ name }) => name).filter((name) => name.endsWith(".json"))
      .sort().map((name) => scratch.read(`logs/${name}`));
  return {
    mock,
    scratch,
    warnings,
    logTexts,
    logs: () => logTexts().map((text) => JSON.parse(text)),
    async run(suite, { env, ...options } = {}) {
      scratch.write("a.suite.json", suite);
      const report = await run(await loadSuite(scratch.path("a.suite.json"), options), {
        logs,
        env: { ...mock.env, ...env },
        onWarning: (warning) => warnings.push(warning),
        ...options,
      });
      return { ...report, report, cases: [...report.suites[0].cases] };
    },
    async [Symbol.asyncDispose]() {
      await mock[Symbol.asyncDispose]();
      scratch[Symbol.dispose]();
    },
  };
}

/** A suite under the harness with a case for each input, which is also its id. */
export function suiteOf(inputs, keys = {}) {
  return {
    target: { provider: "anthropic", model: "m" },
    harness: true,
    cases: inputs.map((input) => ({ id: input, input })),
    ...keys,
  };
}

export const numbered = (count) => Array.from({ length: count }, (_, index) => `t${index}`);
export const statuses = (cases) => cases.map(({ status }) => status);
export const answer = (result, confidence = 0.9) => ({
  text: JSON.stringify({ result, confidence }),
});
