import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { cpSync, readdirSync, statSync } from "node:fs";
import { environment, project, ROOT } from "../support/cli.ts";

const { name, version } = JSON.parse(Deno.readTextFileSync(`${ROOT}deno.json`));

async function run([program, ...args], { cwd = ROOT, env = {} } = {}) {
  const options = { args, cwd, clearEnv: true, env: environment(env) };
  const { code, stdout, stderr } = await new Deno.Command(program, options).output();
  return { code, said: new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr) };
}

/** A JSR registry that takes one upload into `store`, and then serves it. */
function serveRegistry(store) {
  const served = {};
  async function accept(request) {
    store.write("upload.tgz", await request.bytes());
    Deno.mkdirSync(store.path("files"));
    await run(["tar", "-xzf", "upload.tgz", "-C", "files"], { cwd: store.root });
    const manifest = {};
    for (const file of readdirSync(store.path("files"), { recursive: true })) {
      if (statSync(store.path(`files/${file}`)).isDirectory()) continue;
      const bytes = Deno.readFileSync(store.path(`files/${file}`));
      const checksum = `sha256-${createHash("sha256").update(bytes).digest("hex")}`;
      served[`/${name}/${version}/${file}`] = bytes;
      manifest[`/${file}`] = { size: bytes.length, checksum };
    }
    const exports = { ".": JSON.parse(store.read("files/deno.json")).exports };
    served[`/${name}/meta.json`] = JSON.stringify({ versions: { [version]: {} } });
    served[`/${name}/${version}_meta.json`] = JSON.stringify({ exports, manifest });
    return Response.json({ id: "upload", status: "success", error: null });
  }
  return Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    const { pathname } = new URL(request.url);
    if (request.method === "POST") return accept(request);
    if (/^\/api\/scopes\/\w+\/packages\/\w+$/.test(pathname)) return Response.json({});
    if (pathname in served) return new Response(new Blob([served[pathname]]));
    return Response.json({ code: "notFound", message: "not found" }, { status: 404 });
  });
}

Deno.test("a plain deno publish, which would leave out the packages, is refused", async () => {
  const { code, said } = await run([Deno.execPath(), "publish", "--dry-run", "--allow-dirty"]);
  assert.equal(code, 1);
  assert.match(said, /'publish' field is false/);
});

Deno.test("what is uploaded to JSR", async (test) => {
  using store = project();
  using scratch = project({ "package.json": {} });
  await using server = serveRegistry(store);
  const host = `127.0.0.1:${server.addr.port}`;
  const JSR_URL = `http://${host}`;
  const publish = [Deno.execPath(), "task", "publish", "--token", "unused"];
  const published = await run(publish, { env: { JSR_URL } });
  assert.equal(published.code, 0, published.said);

  const env = { JSR_URL, DENO_DIR: store.path("cache") };
  const deno = (command, ...args) =>
    run([Deno.execPath(), command, "-q", `--allow-import=${host}`, ...args], {
      cwd: scratch.root,
      env,
    });

  await test.step("holds the library, and the packages with their licences", () => {
    assert.deepEqual(readdirSync(store.path("files")).sort(), [
      ...[
        "CHANGELOG.md",
        "LICENSE",
        "README.md",
        "deno.json",
        "lib",
        "mod.ts",
        "packages",
        "suite.schema.json",
      ],
    ]);
    const notices = store.read("files/packages/NOTICES.txt");
    for (const each of Object.keys(JSON.parse(store.read("files/deno.json")).imports)) {
      assert.match(notices, new RegExp(`^${each} [\\d.]+\n\n.+\n`, "m"));
    }
  });

  await test.step("checks YAML, CSV, expr and archives with no flag but --allow-read", async () => {
    cpSync(`${ROOT}tests/shipping/smoke`, scratch.root, { recursive: true });
    const suites = ["table.suite.yaml", "archive.suite.yaml"];
    const { said } = await deno("run", "--allow-read", `jsr:${name}`, "check", ...suites);
    assert.match(said, /PASS · 3\/3 cases passed/);
  });

  await test.step("passes the smoke test, beside a package.json", async () => {
    const command = `'${Deno.execPath()}' run -qA --no-prompt jsr:${name}`;
    store.write("agentproof", `#!/bin/sh\nexec ${command} "$@"\n`);
    Deno.chmodSync(store.path("agentproof"), 0o755);
    const smoke = ["bash", "tools/release.sh", "smoke", store.path("agentproof")];
    const { code, said } = await run(smoke, { env });
    assert.equal(code, 0, said);
  });

  await test.step("is a library with types, in which expr works", async () => {
    scratch.write(
      "use.ts",
      `import { checkValue } from "jsr:${name}";
      const { status } = checkValue(2, { expr: ["it > 3"] });
      // @ts-expect-error: a status is not a number, as it could be if the types were lost.
      status satisfies number;
      console.log(status);`,
    );
    assert.equal((await deno("run", "--check", "use.ts")).said, "failed\n");
  });
});
