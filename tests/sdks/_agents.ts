/** Runs an agent on the vendors' real packages, which AGENTPROOF_SDKS allows the tests to download. */

import assert from "node:assert/strict";
import { ROOT } from "../support/cli.ts";
import { MOCK_KEY } from "../support/mock_api.ts";

export const ignore = !Deno.env.get("AGENTPROOF_SDKS") || Deno.build.os === "windows";

const FOLDER = `${ROOT}tests/sdks`;
const FLAGS = ["-q", "--no-config", `--import-map=${FOLDER}/imports.json`];
const downloaded = new Set();

/** The command for a program here, or in a package. Its packages are downloaded first, and not through the proxy. */
export function denoRunning(program) {
  const entry = program.startsWith("npm:") ? program : `${FOLDER}/${program}`;
  if (!downloaded.has(entry)) {
    const { success, stderr } = new Deno.Command(Deno.execPath(), {
      args: ["cache", ...FLAGS, entry],
    }).outputSync();
    assert.ok(success, new TextDecoder().decode(stderr));
    downloaded.add(entry);
  }
  return [Deno.execPath(), "run", "-A", ...FLAGS, entry];
}

export function targetOf(program, sdk) {
  // While recording, a program has the real keys of its own environment.
  const keys = ["OPENAI", "ANTHROPIC", "GEMINI"].map((vendor) => [`${vendor}_API_KEY`, MOCK_KEY]);
  return {
    provider: "command",
    command: [...denoRunning(program), sdk],
    env: Object.fromEntries(keys),
    cassettes: "cassettes",
    timeout_ms: 600_000,
  };
}
