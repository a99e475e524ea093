import assert from "node:assert/strict";
import { scan } from "../../../lib/features/scan/scan.ts";
import { jsonLines } from "../../support/cli.ts";
import { syntheticKey } from "../../support/keys.ts";
import { repository } from "./_repository.ts";

const KEY = syntheticKey("npm-token");
const chunk = (content) => ({ choices: [{ index: 0, delta: { content } }] });
const EVENTS = ["Use ", ...KEY.match(/.{1,9}/g)].map(chunk);
const SENT = EVENTS.map((each) => `data: ${JSON.stringify(each)}\n\n`).join("");

Deno.test("a token that is split over events is one finding, at the line where it begins", async () => {
  const files = {
    "a.jsonl": jsonLines(EVENTS),
    "b.sse": SENT,
    "c.json": JSON.stringify({ events: EVENTS }, null, 2),
    "d.har": JSON.stringify({ response: { text: SENT } }, null, 2),
    "e.yaml": `body: |\n${SENT.replace(/^/gm, "  ")}`,
    "f.txt": KEY,
  };
  using repo = repository();
  repo.commit(files);
  const [{ locations }, ...others] = (await scan(repo.root)).findings;
  assert.deepEqual(others, []);
  assert.deepEqual(
    locations.map(({ path, line }) => `${path}:${line}`).sort(),
    ["a.jsonl:2", "b.sse:3", "c.json:18", "d.har:3", "e.yaml:4", "f.txt:1"],
  );
});

Deno.test("a revision that only completes a split token is searched whole", async () => {
  const opening = Array.from({ length: 30 }, () => chunk("and so on "));
  using repo = repository();
  repo.commit({ "a.jsonl": jsonLines([...opening, ...EVENTS.slice(0, -1)]) });
  assert.equal((await scan(repo.root)).status, "passed");
  repo.commit({ "a.jsonl": jsonLines([...opening, ...EVENTS]) });
  repo.commit({ "a.jsonl": jsonLines([...opening, ...EVENTS.slice(0, -1), chunk(" ")]) });
  assert.equal((await scan(repo.root)).status, "failed");
});
