/** The Node build's source, and its stand-in for Deno's API. .ci/packages runs the build on Node. */

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import * as standIn from "../../npm/deno/mod.ts";
import { copyForNode } from "../../tools/build_npm.ts";
import { project, projectAt, ROOT } from "../support/cli.ts";

/** What Node 20 has. Deno's own API is not among them. */
const LIBRARIES = ["es2023", "es2024.string", "dom", "dom.iterable", "dom.asynciterable", "node"];

Deno.test("the library uses nothing that Node 20 or the stand-in lacks", async () => {
  // In the same place as last time, only the files that a change bears on are checked again.
  using copy = projectAt(`${ROOT}dist/node-check`);
  copyForNode(copy.root);
  const compilerOptions = { strict: true, lib: LIBRARIES };
  copy.write("deno.json", { ...JSON.parse(copy.read("deno.json")), compilerOptions });
  // These must be its only errors, which also shows that it would notice others.
  const planted = ["Deno.watchFs", 'Deno.statSync(".").nlink', "Promise.withResolvers"];
  copy.write(
    "lib/core/io/files.ts",
    `${copy.read("lib/core/io/files.ts")}${planted.join(";\n")};\n`,
  );
  const { stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["check", "npm/index.ts"],
    cwd: copy.root,
    env: { NO_COLOR: "1" },
  }).output();
  const said = new TextDecoder().decode(stderr);
  const faulted = [...said.matchAll(/^TS\d+ .*\n(.*)/gm)].map(([, line]) => line);
  assert.deepEqual(faulted, planted.map((line) => `${line};`), said);

  // The types of the web's API have this, and Node does not.
  const usesWorker = (file) => /\bnew Worker\(/.test(copy.read(`lib/${file}`));
  const sources = readdirSync(copy.path("lib"), { recursive: true });
  assert.deepEqual(sources.filter((file) => file.endsWith(".ts") && usesWorker(file)), []);
});

Deno.test("the stand-in's files behave as Deno's do, and fail as they do", () => {
  const outcomes = (api) => {
    using scratch = project({ "folder/file": "text" });
    Deno.symlinkSync("folder", scratch.path("link"));
    Deno.symlinkSync("nowhere", scratch.path("broken"));
    const kind = ({ isFile, isDirectory, isSymlink }) => [isFile, isDirectory, isSymlink];
    const using = (options, use) => (path) => {
      const file = api.openSync(path, options);
      try {
        return use(file);
      } finally {
        file.close();
      }
    };
    const write = (file) => file.writeSync(new Uint8Array(2));
    const calls = [
      (path) => kind(api.statSync(path)),
      (path) => kind(api.lstatSync(path)),
      (path) => [...api.readDirSync(path)].map((entry) => [entry.name, kind(entry)]),
      (path) => api.readLinkSync(path),
      (path) => api.realPathSync(path).replace(scratch.root, ""),
      using(undefined, (file) => [0, 1].map(() => file.readSync(new Uint8Array(9)))),
      using({ write: true }, write),
      using({ write: true, createNew: true, mode: 0o100600 }, write),
      using({ append: true, create: true }, write),
      (path) => [api.statSync(path).mode, api.statSync(path).size],
      (path) => api.mkdirSync(path),
      (path) => api.renameSync(path, scratch.path("folder")),
      (path) => api.removeSync(path),
    ];
    const names = ["folder", "folder/file", "folder/file/below", "link", "broken", "new", "no/new"];
    return calls.flatMap((call) =>
      names.map((name) => {
        try {
          return [`${call}`, name, call(scratch.path(name))];
        } catch (error) {
          const isTold = /^(NotFound|AlreadyExists|IsADirectory|PermissionDenied)$/.test(
            error.name,
          );
          return [
            `${call}`,
            name,
            isTold && error.name,
            error.code,
            /os error/.test(error.message),
          ];
        }
      })
    );
  };
  assert.deepEqual(outcomes(standIn), outcomes(Deno));
});
