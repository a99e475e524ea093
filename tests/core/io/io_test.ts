import assert from "node:assert/strict";
import { globMatcher } from "../../../lib/base/text/glob.ts";
import { pause } from "../../../lib/core/io/pause.ts";
import { expandGlob } from "../../../lib/core/io/glob.ts";
import { baseName, fileUrl, folderOf, joinPath, pathOfUrl } from "../../../lib/core/io/paths.ts";
import { readLines, readText } from "../../../lib/core/io/text.ts";
import { writeAll, writeAtomically } from "../../../lib/core/io/write.ts";
import { project } from "../../support/cli.ts";
import { encodings } from "../../support/encodings.ts";

Deno.test("text reads the same in every encoding, wherever a chunk ends", () => {
  for (const shift of ["", "a", "aa", "aaa"]) {
    const text = `{${shift}${"é😀€\n".repeat(20_000)}end`;
    using scratch = project(encodings(text));
    for (const name of Object.keys(encodings(""))) {
      assert.ok(readText(scratch.path(name)) === text, name);
      assert.ok([...readLines(scratch.path(name))].flat().join("\n") === text, name);
    }
  }
});

Deno.test("a replacement character is text, but a character that a chunk leaves unfinished is not", () => {
  const cut = new Uint8Array(64 * 1024 + 2).fill(0x61).with(64 * 1024 - 1, 0xc3);
  using scratch = project({ "whole": "a\ufffdb", cut });
  assert.equal(readText(scratch.path("whole")), "a\ufffdb");
  assert.throws(() => readText(scratch.path("cut")), /cut:1: the file is not valid UTF-8/);
});

Deno.test("bytes that are not text are refused with their line", () => {
  using scratch = project({ "latin1": new Uint8Array([0x61, 0x0a, 0x62, 0xe9, 0x20, 0x0a]) });
  assert.throws(
    () => readText(scratch.path("latin1")),
    /latin1:2: the file is not valid UTF-8 text \(save it as UTF-8\)/,
  );
});

Deno.test("a fault keeps its line after a character that two chunks share, and at the end", () => {
  const bytes = (text, ...more) => new Uint8Array([...new TextEncoder().encode(text), ...more]);
  for (const shift of [1, 2, 3]) {
    const text = `\n${"a".repeat(65_535 - shift)}😀\n\n`;
    using scratch = project({ bad: bytes(text, 0xff, 0x0a), cut: bytes(text, 0xe2, 0x82) });
    assert.throws(() => readText(scratch.path("bad")), /bad:4: the file is not valid UTF-8/);
    assert.throws(() => readText(scratch.path("cut")), /cut:4: the file is not valid UTF-8/);
  }
});

Deno.test("text reads the same from a pipe that gives a byte at a time", () => {
  const { readSync } = Deno.stdin;
  try {
    for (const [name, bytes] of Object.entries(encodings("{é😀€\nend"))) {
      let at = 0;
      Deno.stdin.readSync = (buffer) => at < bytes.length ? (buffer[0] = bytes[at++], 1) : null;
      assert.equal(readText("-"), "{é😀€\nend", name);
    }
  } finally {
    Deno.stdin.readSync = readSync;
  }
});

Deno.test("a line may end in any way, and its ending may be split between two pieces", () => {
  const pieces = ["a\rb\r", "", "\nc\r\nd\n", "\ne\r", "\r", "f"];
  assert.deepEqual([...readLines("file", pieces)].flat(), ["a", "b", "c", "d", "", "e", "", "f"]);
});

Deno.test("a write that fails half way leaves the old file, and no draft", () => {
  using scratch = project({ "out.txt": "old" });
  function* failing() {
    yield "x".repeat(100_000);
    throw new Error("stopped");
  }
  assert.throws(() => writeAtomically(scratch.path("out.txt"), failing()), /stopped/);
  assert.deepEqual([...Deno.readDirSync(scratch.root)].map(({ name }) => name), ["out.txt"]);
  assert.equal(scratch.read("out.txt"), "old");
  writeAtomically(scratch.path("new/folder/out.txt"), ["a", "b"]);
  assert.equal(scratch.read("new/folder/out.txt"), "ab");
});

Deno.test("a stream that takes a few bytes at a time still gets them all", () => {
  const taken = [];
  writeAll({ writeSync: (bytes) => taken.push(bytes[0]) && 1 }, ["é", "b"]);
  assert.deepEqual(taken, [0xc3, 0xa9, 0x62]);
});

Deno.test("globs find files in order, and pass over hidden ones and node_modules", () => {
  const names = [
    "b.json",
    "a.json",
    "[x].json",
    "d/c.yaml",
    "d/e/f.json",
    ".git/g.json",
    "node_modules/h.json",
  ];
  using scratch = project(Object.fromEntries(names.map((name) => [name, ""])));
  const found = (glob) =>
    expandGlob(glob, scratch.root).map((file) => file.slice(scratch.root.length + 1));
  assert.deepEqual(found("?.json"), ["a.json", "b.json"]);
  assert.deepEqual(found("./**/[a-f].{json,yaml}"), ["a.json", "b.json", "d/c.yaml", "d/e/f.json"]);
  assert.deepEqual(found("[x].json"), ["[x].json"]);
  assert.deepEqual(found("d/**"), ["d/c.yaml", "d/e/f.json"]);
  assert.deepEqual([found("d"), found("[z-a]"), found("a.json/*")], [[], [], []]);
  assert.deepEqual(["a/b.ts", "b.ts", "b.tsx"].map(globMatcher("**/*.ts")), [true, true, false]);
});

Deno.test("a glob takes round brackets as written, and ** within a name crosses folders", () => {
  assert.deepEqual(["(a)/b.ts", "a/b.ts"].map(globMatcher("(a)/*.ts")), [true, false]);
  assert.ok(globMatcher("fixtures/**.json")("fixtures/a/b.json"));
});

Deno.test("a path that ends in a slash names no file", () => {
  const parts = (path) => [folderOf(path), baseName(path)];
  assert.deepEqual(["a/b", "a/b/", "a", "/a", "/"].map(parts), [
    ["a", "b"],
    ["a/b", ""],
    [".", "a"],
    ["/", "a"],
    ["/", ""],
  ]);
});

Deno.test("a file has one URL, whether a path or a reference names it", () => {
  const folder = fileUrl("/tmp/");
  for (const name of ["a~[1]^|.json", "ü {b}.json"]) {
    assert.equal(fileUrl(`/tmp/${name}`).href, new URL(name, folder).href);
  }
  assert.equal(pathOfUrl(new URL("a%2Fb.json", folder)), "/tmp/a/b.json");
});

Deno.test("paths join without noise, and survive a round trip through a URL", () => {
  assert.deepEqual(
    [[".", "./a"], ["a/", "b"], ["a", "/b"], ["a", "../b"], ["/", "a"]].map(([a, b]) =>
      joinPath(a, b)
    ),
    ["a", "a/b", "/b", "a/../b", "/a"],
  );
  assert.equal(pathOfUrl(fileUrl("/tmp/50% ü#?.json")), "/tmp/50% ü#?.json");
});

Deno.test("a pause whose signal has aborted already sets no timer", async () => {
  const first = await Promise.race([
    pause(60_000, AbortSignal.abort()).then(() => "ended"),
    pause(0).then(() => "a timer"),
  ]);
  await pause(0);
  assert.equal(first, "ended");
});
