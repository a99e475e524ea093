import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { Journal } from "../../../lib/features/journal/journal.ts";
import { pause } from "../../../lib/core/io/pause.ts";
import { painter } from "../../../lib/core/reporters/color.ts";
import { widthOf } from "../../../lib/base/text/columns.ts";
import { readKeys, TypeAhead } from "../../../lib/features/review/keys.ts";
import { Queue } from "../../../lib/features/review/queue.ts";
import { sit } from "../../../lib/features/review/sitting.ts";
import { view } from "../../../lib/features/review/screen.ts";
import { doubtful, withLogs } from "../journal/_logs.ts";

/**
 * Sends `chunks` as a terminal would. A function among them is called with a second queue and the
 * folder. A number is the time from then on; without any, each key takes a second.
 */
async function sitting(logs, chunks, screen = { columns: 80, rows: 24 }) {
  using scratch = withLogs(logs);
  const open = () => new Queue(Journal.open(scratch.path("logs")));
  let time = 0;
  const now = () => chunks.some(Number.isFinite) ? time : time += 1000;
  // What is already typed comes before a pause ends, and all else after it.
  const typeAhead = new TypeAhead(now, (_, signal) => pause(0, signal));
  async function* typed() {
    for (const chunk of chunks) {
      if (typeof chunk === "string") yield chunk;
      else {
        await pause(0);
        await pause(0);
        if (typeof chunk === "number") time = chunk;
        else chunk(open(), scratch.path("logs"));
      }
    }
  }
  const screens = [];
  const show = (step) => {
    screens.push(view(step, screen, painter(false)));
    typeAhead.drawn(step);
  };
  await sit(
    open(),
    { keys: typeAhead.marked(readKeys(typed())), size: () => screen, show },
    "tester",
  );
  const queue = open();
  const items = queue.ids().map((id) => queue.item(id));
  return {
    screens,
    last: screens.at(-1).join("\n"),
    items,
    states: items.map(({ state }) => state),
  };
}

const three = () => ["a", "b", "c"].map((name) => doubtful(name, { case: name }));

Deno.test("keys approve, skip and reject, and the sitting ends with the queue", async () => {
  const { states, screens } = await sitting(three(), ["asr", "a"]);
  assert.deepEqual(states, ["approved", "pending", "rejected"]);
  assert.deepEqual(screens.map(([title]) => title.slice(0, 7)), ["1/3 · a", "2/3 · b", "3/3 · c"]);
});

Deno.test("going back overrules, and quitting keeps what was decided", async () => {
  for (const quit of ["q", "\x03", "n\x03"]) {
    const { states, items } = await sitting(three(), ["a\x1b[Dr", quit, "a"]);
    assert.deepEqual(states, ["rejected", "pending", "pending"]);
    assert.equal(items[0].decisions.length, 2);
  }
});

Deno.test("a note and a correction are typed, edited and saved with their item alone", async () => {
  const { items } = await sitting(three(), [
    "nrare😀\x7f\r",
    "cx\x15Canberra\r",
    "nlost",
    "\x1b",
    "ra",
  ]);
  const [[first], [second]] = items.map(({ decisions }) => decisions);
  assert.deepEqual([first.note, first.corrected, first.reviewer], [
    "rare",
    { result: "Canberra" },
    "tester",
  ]);
  assert.deepEqual([second.note, second.corrected], [undefined, undefined]);
});

Deno.test("pasted text and unknown keys decide nothing", async () => {
  const paste = ["\x1b[20", "0~a para", "graph\rar\x1b[2", "01~"];
  const { items, states } = await sitting(three(), [
    ...paste,
    "\x1b[1;5a\x1ba",
    "n",
    ...paste,
    "\rr",
  ]);
  assert.deepEqual(states, ["rejected", "pending", "pending"]);
  assert.equal(items[0].decisions[0].note, "a paragraph\nar");
});

Deno.test("a broken correction is refused and kept for mending", async () => {
  const { states, last } = await sitting(three(), ['c{"result": \rr']);
  assert.equal(states[0], "pending");
  assert.match(last, /Corrected output: \{"result":\nNot saved: .*not valid JSON/);
});

Deno.test("another reviewer's decision is shown before it can be overruled", async () => {
  const logs = three();
  const other = (queue) => queue.decide(logs[0].run_id, { state: "rejected", reviewer: "other" });
  const { last, states } = await sitting(logs, [other, "a"]);
  assert.match(last, /rejected by other[^]*Not saved: someone else/);
  assert.equal(states[0], "rejected");
  const asked = await sitting(logs, [other, "aa"]);
  assert.match(asked.last, /It is rejected by other.*\nshift-o overrule/);
  assert.equal((await sitting(logs, [other, "aaaaroad"])).states[0], "rejected");
  assert.equal((await sitting(logs, [other, "aaO"])).states[0], "approved");
});

Deno.test("the next item is one that is pending now, and the overruled reviewer is told", async () => {
  const logs = [...three(), doubtful("d", { case: "d" })];
  const reject = (at) => (queue) =>
    queue.decide(logs[at].run_id, { state: "rejected", reviewer: "tester" });
  const { states, screens, last } = await sitting(logs, [reject(1), "a", reject(0), "a"]);
  assert.deepEqual(states, ["rejected", "rejected", "approved", "pending"]);
  assert.match(screens[1][0], /^2\/3 · c/);
  assert.match(last, /Your approval of a was overruled/);
});

Deno.test("a sitting takes in new runs, and gets past deleted ones", async () => {
  const logs = three();
  const prune = (_, folder) => {
    for (const { run_id } of logs.slice(0, 2)) rmSync(`${folder}/${run_id}.json`);
    Journal.open(folder).write(doubtful("d", { case: "d" }));
  };
  const { states, screens } = await sitting(logs, [prune, "asar"]);
  assert.match(screens[1].join("\n"), /Not saved: its logs have been deleted/);
  assert.deepEqual(states, ["approved", "rejected"]);
});

Deno.test("letters that were typed before an item was drawn do not decide it", async () => {
  const burst = [1000, "a", 1500, "ara", 2000, "r", 2700, "a"];
  const { states, last } = await sitting(three(), burst);
  assert.deepEqual(states, ["approved", "pending", "pending"]);
  assert.match(last, /came too soon/);
  assert.equal((await sitting(three(), [1000, "war"])).states[0], "pending");
  const { items } = await sitting(three(), [...burst, 3600, "r", 4200, "nrare\r", 5000, "a"]);
  assert.deepEqual(items.map(({ state }) => state), ["approved", "rejected", "approved"]);
  assert.equal(items[2].decisions[0].note, "rare");
});

Deno.test("a word decides nothing, a key struck twice decides once, and Caps Lock works", async () => {
  for (const words of ["amount is wrong", "a refund", "Refund", "unclear"]) {
    const { states, last } = await sitting(three(), [1000, "A", 3000, words]);
    assert.deepEqual(states, ["approved", "pending", "pending"]);
    assert.doesNotMatch(last, /Note:|Corrected output:/);
  }
  assert.deepEqual((await sitting(three(), [1000, "rr"])).states, [
    "rejected",
    "pending",
    "pending",
  ]);
});

Deno.test("undo goes back through the sitting's decisions, but past nobody else's", async () => {
  const logs = three();
  const { states, last } = await sitting(logs, ["nwhy\rrauu"]);
  assert.deepEqual(states, ["pending", "pending", "pending"]);
  assert.match(last, /^1\/3 · a[^]*Note: why\nYour decision is undone/);
  assert.equal((await sitting(logs, ["abru"])).states[0], "approved");
  assert.match((await sitting(logs, ["u"])).last, /nothing to undo/);
  const other = (queue) => queue.decide(logs[0].run_id, { state: "rejected", reviewer: "tester" });
  const late = await sitting(logs, ["a", other, "u"]);
  assert.deepEqual([late.states[0], late.last.includes("Not undone")], ["rejected", true]);
});

Deno.test("the screen says what a rejection would be of, and w changes that", async () => {
  const log = doubtful("Done.", { tool_calls: [{ name: "refund", args: {}, failed: false }] });
  const { screens, items } = await sitting([log], ["wr"]);
  assert.match(screens[0].join("\n"), /is to reject its calls; w changes/);
  assert.equal(items[0].decisions[0].wrong, "both");
});

Deno.test("a draft outlasts a skip, and a correction outlasts a later note", async () => {
  const standing = async (keys) => (await sitting(three(), [keys])).items[0].decisions.at(-1);
  const { note, corrected } = await standing("cCanberra\rsbrbnwhy\rr");
  assert.deepEqual([note, corrected], ["why", { result: "Canberra" }]);
  assert.equal((await standing("cCanberra\rrbdr")).corrected, undefined);
  assert.deepEqual((await standing("c[1]\rtr")).corrected, { result: "[1]" });
  const { last } = await sitting(three(), ["c[1]\r"]);
  assert.match(last, /The answer was text, and the correction is a list/);
});

Deno.test("a long output fits the screen, can all be read, and acts on nothing", async () => {
  const words = Array.from({ length: 60 }, (_, at) => `word${at}株価`);
  const log = doubtful("x", { input: `${words.join(" ")}\n\x1b[2J${"y".repeat(100)}` });
  const { screens, last } = await sitting([log], [" ".repeat(20)], { columns: 30, rows: 14 });
  assert.ok(
    screens.every((lines) => lines.length <= 14 && lines.every((line) => widthOf(line) <= 30)),
  );
  const seen = screens.flat().join("\n");
  assert.ok(words.every((word) => seen.includes(word)));
  assert.ok(seen.includes("\\u001b[2J") && !seen.includes("\x1b"));
  assert.match(screens[0].join("\n"), /more below/);
  assert.doesNotMatch(last, /more below/);
});
