import assert from "node:assert/strict";
import { isReport } from "../../../lib/core/traffic/coding_agents.ts";
import { asksModel } from "../../../lib/core/traffic/models.ts";

Deno.test("a help desk's conversation is no model's", () => {
  const asks = (path) => asksModel("POST", `https://example.com${path}`, { conversation: "c1" });
  assert.deepEqual(["/v1/messages", "/v1/responses"].map(asks), [false, true]);
});

Deno.test("only Codex's own catalogue is dropped", () => {
  const endings = ["", "/git/ref", ".git/info/refs", "-quickstart/issues"];
  assert.deepEqual(
    endings.map((ending) => isReport(`https://github.com/openai/plugins${ending}`)),
    [true, true, true, false],
  );
});
