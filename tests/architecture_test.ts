import assert from "node:assert/strict";
import { BUILT_IN } from "../lib/core/assertions/built_in.ts";
import { project, ROOT } from "./support/cli.ts";

/** A folder of lib/ imports only from itself and from rows above it. */
const ROWS = [
  ["base/text", "base/lazy.ts", "base/maps.ts", "base/memo.ts", "version.ts"],
  ["base/json"],
  ["base/regex"],
  ["base/shape"],
  ["core/secrets"],
  ["core/results"],
  ["core/traffic"],
  ["core/transcripts"],
  ["core/cassettes"],
  ["core/assertions"],
  ["core/engine"],
  ["core/reporters"],
  ["core/io"],
  ["core/records"],
  ["core/suite"],
  ["features/proxy"],
  ["features/survey", "features/replay", "features/journal"],
  ["baseline", "scan", "sanitize", "mutate", "run", "review", "guard"].map((name) =>
    `features/${name}`
  ),
  ["features/draft"],
  ["features/show"],
  ["api"],
  ["cli"],
];
const LAST_PURE_ROW = ROWS.findIndex((row) => row.includes("core/reporters"));

const folderOf = (file) => /^lib\/((?:(?:base|core|features)\/)?[^/]+)/.exec(file)?.[1];
const rowOf = (file) => ROWS.findIndex((row) => row.includes(folderOf(file)));
const local = (specifier) => specifier?.replace(new URL("..", import.meta.url).href, "");

/** Deno does not see the imports in the table of commands, so they are named to it. */
async function modulesOfProgram() {
  const table = Deno.readTextFileSync(`${ROOT}lib/cli/commands.ts`);
  const entries = Array.from(table.matchAll(/import\("\.(.+?)"/g), ([, file]) => `lib/cli${file}`);
  const imports = ["mod.ts", ...entries].map((file) => new URL(`../${file}`, import.meta.url));
  using scratch = project({ "all.ts": imports.map((url) => `import "${url}";`).join("\n") });
  const { stdout } = await new Deno.Command(Deno.execPath(), {
    args: ["info", "--json", "--config", `${ROOT}deno.json`, scratch.path("all.ts")],
  }).output();
  return JSON.parse(new TextDecoder().decode(stdout)).modules;
}

const graph = new Map(
  (await modulesOfProgram()).map(({ specifier, dependencies = [] }) => [
    local(specifier),
    dependencies.map(({ code, type, isDynamic }) => ({
      file: local((code ?? type).specifier),
      eager: code && !isDynamic,
    })),
  ]),
);
const sources = [...graph.keys()].filter((file) => file.startsWith("lib/"));

function loadedBy(...entries) {
  const loaded = new Set(entries);
  for (const file of loaded) {
    for (const { file: next, eager } of graph.get(file) ?? []) if (eager) loaded.add(next);
  }
  return [...loaded];
}

Deno.test("folders import downwards only, and private files stay in their folder", () => {
  assert.ok(sources.length > 100);
  for (const from of sources) {
    assert.notEqual(rowOf(from), -1, `${from} is in no row`);
    for (const { file } of graph.get(from).filter(({ file }) => !/^(npm|node):/.test(file))) {
      if (folderOf(file) === folderOf(from)) continue;
      assert.ok(file.startsWith("lib/") && rowOf(file) < rowOf(from), `${from} imports ${file}`);
      assert.doesNotMatch(file, /\/_/, `${from} imports a private file`);
    }
  }
});

const codeOf = (file) => Deno.readTextFileSync(ROOT + file).replace(/^\s*(\/\/|\/?\*).*/gm, "");

Deno.test("only io/ and cli/ use Deno's own API", () => {
  const others = sources.filter((file) => !["core/io", "cli"].includes(folderOf(file)));
  assert.deepEqual(others.filter((file) => /\bDeno[.[]/.test(codeOf(file))), []);
});

Deno.test("the pure folders use no runtime, clock, chance or network", () => {
  for (const file of sources.filter((file) => rowOf(file) <= LAST_PURE_ROW)) {
    assert.doesNotMatch(
      // These only load code.
      codeOf(file).replace(/getBuiltinModule\("node:(zlib|module)"\)/, ""),
      /\bDeno\.|Date\.now|new Date\(\)|performance\.|Math\.random|\bfetch\(|"node:/,
      file,
    );
  }
});

Deno.test("check loads no other command, no package and no format but its own", () => {
  const loaded = loadedBy(
    "lib/cli/main.ts",
    "lib/cli/commands/check.ts",
    "lib/core/reporters/check/blocks.ts",
  );
  const unwanted =
    /^(npm|node):|^lib\/(features|api)\/|\/(actions|expressions|jsonschema|transcripts|page)\/|yaml|reporters\/.*(markdown|json|junit|sarif|github)/;
  assert.deepEqual(loaded.filter((file) => unwanted.test(file)), []);
});

/** Every module that a program really loads, however it asks for it. */
async function loadedWhenRun(program, entry = "mod.ts") {
  using scratch = project({
    "program.mjs": `import { Session } from "node:inspector";
      const [session, loaded] = [new Session(), []];
      session.connect();
      session.on("Debugger.scriptParsed", ({ params }) => loaded.push(params.url));
      session.post("Debugger.enable");
      const library = await import(${JSON.stringify(import.meta.resolve(`../${entry}`))});
      ${program}
      setTimeout(() => console.log(JSON.stringify(loaded)));`,
  });
  const { stdout } = await new Deno.Command(Deno.execPath(), {
    args: ["run", "--allow-all", "--config", `${ROOT}deno.json`, scratch.path("program.mjs")],
    stderr: "inherit",
  }).output();
  return JSON.parse(new TextDecoder().decode(stdout));
}

Deno.test("a command loads only the checks that its suite names", async () => {
  using scratch = project({
    "a.suite.json": JSON.stringify({
      defaults: { warn: { not: { any_of: [{ length: { $: { min: 9 } } }] } } },
      cases: [{ id: "a", actual: "Hello", assert: { contains: { $: "hello" } } }],
    }),
  });
  const loaded = await loadedWhenRun(
    `await library.checkSuites([${JSON.stringify(scratch.path("a.suite.json"))}]);`,
    "lib/core/suite/check.ts",
  );
  const isLoaded = (key) => loaded.some((url) => url.endsWith(`/assertions/${key}.ts`));
  assert.deepEqual([...BUILT_IN.keys()].filter(isLoaded), ["contains", "length", "any_of", "not"]);
});

Deno.test("importing the library loads no command and no package", async () => {
  const loaded = (await loadedWhenRun("")).filter((url) => /^file:.*\.(ts|js)$/.test(url)).map(
    local,
  );
  assert.ok(loaded.length > 100);
  assert.deepEqual(loadedBy("mod.ts").filter((file) => /^(npm|node):/.test(file)), []);
  assert.deepEqual(loaded.filter((file) => !/^(mod.ts|lib\/(?!features|cli))/.test(file)), []);
});

Deno.test("the library loads the package for expr when a value is first held to one", async () => {
  const loaded = await loadedWhenRun('library.assertContract(4, { not: { expr: "it < 3" } });');
  assert.ok(loaded.some((name) => name.includes("cel-js")));
});

Deno.test("no file imports itself by way of others, even for a type", () => {
  const reaches = (from) => {
    const reached = new Set(graph.get(from).map(({ file }) => file));
    for (const each of reached) for (const { file } of graph.get(each) ?? []) reached.add(file);
    return reached;
  };
  assert.deepEqual(sources.filter((file) => reaches(file).has(file)), []);
});

Deno.test("packages are imported only for YAML, CSV, ZIP, expressions, shell commands, prices, certificates and Anthropic's API", () => {
  const importsPackage = (from) => graph.get(from).some(({ file }) => file.startsWith("npm:"));
  assert.deepEqual(sources.filter(importsPackage).sort(), [
    "lib/core/assertions/_genai_prices.ts",
    "lib/core/assertions/_js_yaml.ts",
    "lib/core/assertions/actions/_unbash.ts",
    "lib/core/assertions/expressions/_cel.ts",
    "lib/core/records/_fflate.ts",
    "lib/core/records/_js_yaml.ts",
    "lib/core/records/_rows.ts",
    "lib/features/draft/_js_yaml.ts",
    "lib/features/proxy/_x509.ts",
    "lib/features/run/_anthropic_sdk.ts",
  ]);
});

Deno.test("every source file is reached from mod.ts", () => {
  const files = Deno.readDirSync(`${ROOT}lib`).flatMap(
    function walk({ name, isDirectory }, _, folder = "lib") {
      const path = `${folder}/${name}`;
      return isDirectory
        ? [...Deno.readDirSync(ROOT + path)].flatMap((entry) => walk(entry, 0, path))
        : [path];
    },
  );
  assert.deepEqual([...files].filter((file) => !graph.has(file)), []);
});

Deno.test("a value or a path that is spelt like a check loads nothing", async () => {
  const contract = { not: { equals: { expr: "expr" } } };
  const loaded = await loadedWhenRun(
    `library.assertContract({ expr: 1 }, ${JSON.stringify(contract)});`,
  );
  assert.deepEqual(loaded.filter((name) => name.includes("cel-js")), []);
});

Deno.test("check loads the list of prices only for a cost that it judges or shows", async () => {
  const transcript = {
    model: "gpt-4o",
    choices: [{ message: { role: "assistant", content: "Done." } }],
    usage: { prompt_tokens: 1000, completion_tokens: 100 },
  };
  const loadsList = async (trial, checks, showsCosts, budgets = {}) => {
    const suite = { budgets, cases: [{ id: "a", ...trial, assert: checks }] };
    const loaded = await loadedWhenRun(`
      const { checkSuites } = await import("${import.meta.resolve("../lib/core/suite/check.ts")}");
      const { unwrapSuite } = await import("${import.meta.resolve("../lib/api/suites.ts")}");
      const suite = unwrapSuite(await library.loadSuite(${JSON.stringify(suite)}));
      await checkSuites([suite], {}, { showsCosts: ${showsCosts} });`);
    return loaded.some((name) => name.includes("genai-prices"));
  };
  assert.deepEqual(
    await Promise.all([
      loadsList({ transcript }, { max_tokens: 2000 }, false),
      loadsList({ actual: "Done.", metrics: { cost_usd: 1 } }, { max_cost_usd: 1 }, true),
      loadsList({ transcript }, { max_tokens: 2000 }, true),
      loadsList({ transcript }, { max_tokens: 2000 }, false, { max_total_cost_usd: 1 }),
    ]),
    [false, false, true, true],
  );
});
