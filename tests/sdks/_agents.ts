/** Runs an agent on the vendors' real packages, which AGENTPROOF_SDKS allows the tests to download. */

import { ROOT } from "../support/cli.ts";
import { MOCK_KEY } from "../support/mock_api.ts";

export const ignore = !Deno.env.get("AGENTPROOF_SDKS") || Deno.build.os === "windows";

export function targetOf(program, sdk) {
  const folder = `${ROOT}tests/sdks`;
  // While recording, a program has the real keys of its own environment.
  const keys = ["OPENAI", "ANTHROPIC", "GEMINI"].map((vendor) => `${vendor}_API_KEY=${MOCK_KEY}`);
  const deno = [
    Deno.execPath(),
    "run",
    "-qA",
    "--no-config",
    `--import-map=${folder}/imports.json`,
  ];
  return {
    provider: "command",
    command: ["env", ...keys, ...deno, `${folder}/${program}`, sdk],
    cassettes: "cassettes",
    timeout_ms: 600_000,
  };
}
