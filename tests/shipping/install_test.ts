import { load } from "js-yaml";
import assert from "node:assert/strict";
import { join } from "node:path";
import { VERSION } from "../../lib/version.ts";
import { project, ROOT } from "../support/cli.ts";
import { findProgram } from "../support/programs.ts";

const SYSTEMS = {
  "x86_64-unknown-linux-gnu": ["Linux", "x86_64"],
  "aarch64-unknown-linux-gnu": ["Linux", "aarch64"],
  "x86_64-apple-darwin": ["Darwin", "x86_64"],
  "aarch64-apple-darwin": ["Darwin", "arm64"],
  "x86_64-pc-windows-msvc": ["MINGW64_NT-10.0", "x86_64"],
};
const LINUX = "x86_64-unknown-linux-gnu";
const RELEASE = `owner/name/releases/download/v${VERSION}`;
const INSTALL = join(ROOT, "install.sh");

const test = (name, fn) => Deno.test({ name, fn, ignore: !findProgram("curl") });
const yaml = (file) => load(Deno.readTextFileSync(join(ROOT, file)));
const programOf = (target) => target.includes("windows") ? "agentproof.exe" : "agentproof";

/** A release made by the workflow's own script, of stand-ins that print their target, on loopback. */
async function release(targets = [LINUX], body = (target) => `echo agentproof ${target}`) {
  const files = project();
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const bytes = await Deno.readFile(files.path(new URL(request.url).pathname)).catch(() => null);
    return new Response(bytes, { status: bytes ? 200 : 404 });
  });
  const origin = `http://127.0.0.1:${server.addr.port}`;
  const script = (name, text) => {
    files.write(name, `#!/bin/sh\n${text}\n`);
    Deno.chmodSync(files.path(name), 0o755);
  };
  script("fakes/uname", 'if [ "$1" = -s ]; then echo "$SYSTEM"; else echo "$MACHINE"; fi');
  const run = async ([program, ...args], env = {}) => {
    const PATH = `${files.path("fakes")}:${Deno.env.get("PATH")}`;
    const { code, stdout, stderr } = await new Deno.Command(program, {
      args,
      cwd: files.root,
      clearEnv: true,
      env: { PATH, HOME: files.root, SYSTEM: "Linux", MACHINE: "x86_64", ...env },
    }).output();
    const [out, err] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
    return { code, stdout: out, stderr: err };
  };
  const tool = async (...args) => {
    const { code, stderr } = await run(["bash", join(ROOT, "tools/release.sh"), ...args]);
    assert.equal(code, 0, stderr);
  };
  for (const target of targets) {
    script(`build/${programOf(target)}`, body(target));
    await tool("archive", `build/${programOf(target)}`, target, RELEASE);
  }
  await tool("seal", RELEASE, `${origin}/${RELEASE}`);
  return {
    files,
    origin,
    url: `${origin}/${RELEASE}`,
    run,
    listing: (folder) => [...Deno.readDirSync(files.path(folder))].map(({ name }) => name),
    async [Symbol.asyncDispose]() {
      await server.shutdown();
      files[Symbol.dispose]();
    },
  };
}

test("every system that the workflow builds for gets its own executable", async () => {
  const { include } = yaml(".github/workflows/release.yml").jobs.build.strategy.matrix;
  assert.deepEqual(include.map(({ target }) => target), Object.keys(SYSTEMS));
  await using site = await release(Object.keys(SYSTEMS));
  for (const { target, program } of include) {
    const [SYSTEM, MACHINE] = SYSTEMS[target];
    const folder = `my tools/${target}`;
    const { code, stdout } = await site.run(["sh", INSTALL, "--from", site.url, "--dir", folder], {
      SYSTEM,
      MACHINE,
    });
    assert.equal(code, 0);
    assert.match(stdout, new RegExp(`^Installed agentproof ${target} in `));
    assert.deepEqual(site.listing(folder), [program]);
  }
});

test("the release comes from the published script, a variable or a folder", async () => {
  await using site = await release();
  for (
    const [command, env] of [
      [["sh", "-c", `curl -fsS ${site.url}/install.sh | sh`]],
      [["sh", INSTALL], { AGENTPROOF_RELEASE_URL: `${site.url}/` }],
      [["sh", INSTALL, "--from", RELEASE]],
    ]
  ) {
    assert.equal((await site.run(command, env)).code, 0);
    const installed = site.files.path(".local/bin/agentproof");
    assert.equal((await site.run([installed])).stdout, `agentproof ${LINUX}\n`);
    Deno.removeSync(installed);
  }
});

test("a release that cannot be verified replaces nothing and runs nothing", async () => {
  const archive = `${RELEASE}/agentproof-${LINUX}.tar.gz`;
  for (
    const [spoil, message] of [
      [(files) => Deno.writeTextFileSync(files.path(archive), "\0", { append: true }), /not match/],
      [(files) => files.write(`${RELEASE}/SHA256SUMS`, ""), /lists no sum/],
      [(files) => Deno.removeSync(files.path(`${RELEASE}/SHA256SUMS`)), /could not get SHA256SUMS/],
      [(files) => Deno.removeSync(files.path(archive)), /could not get agentproof-/],
    ]
  ) {
    await using site = await release([LINUX], () => "touch bin/ran");
    site.files.write("bin/agentproof", "the old one");
    spoil(site.files);
    const { code, stderr } = await site.run(["sh", INSTALL, "--from", site.url, "--dir", "bin"]);
    assert.equal(code, 2);
    assert.match(stderr, message);
    assert.deepEqual(site.listing("bin"), ["agentproof"]);
    assert.equal(site.files.read("bin/agentproof"), "the old one");
  }
});

test("what cannot be installed is refused with the reason", async () => {
  await using site = await release([LINUX], () => "exit 127");
  for (
    const [args, message, env] of [
      [[], /say where the release is/],
      [["--from"], /--from needs a value/],
      [["--form", site.url], /unknown argument/],
      [["--from", site.url.replace("http", "ftp")], /must begin with https/],
      [["--from", site.url.replace("//", "//localhost:80@")], /must begin with https/],
      [["--from", site.url], /no executable for FreeBSD/, { SYSTEM: "FreeBSD" }],
      [["--from", site.url], /does not run here/],
    ]
  ) {
    const { code, stderr } = await site.run(["sh", INSTALL, ...args], env);
    assert.equal(code, 2);
    assert.match(stderr, message);
  }
  assert.deepEqual(site.listing(".local/bin"), []);
});

test("the action installs its own version and adds it to the PATH", async () => {
  await using site = await release();
  const [{ run: script }] = yaml("action.yml").runs.steps;
  const action = (env) =>
    site.run(["bash", "-eo", "pipefail", "-c", script], {
      GITHUB_ACTION_PATH: ROOT,
      GITHUB_SERVER_URL: site.origin,
      GITHUB_PATH: site.files.path("path.txt"),
      RUNNER_TEMP: site.files.path("temp"),
      REPOSITORY: "owner/name",
      VERSION: "",
      ...env,
    });
  for (const env of [{ VERSION: "9.9.9" }, { VERSION: "1/../2" }, { REPOSITORY: "" }]) {
    assert.equal((await action(env)).code, 2);
  }
  assert.equal((await action({})).code, 0);
  assert.equal(site.files.read("path.txt"), `${site.files.path("temp/agentproof")}\n`);
  assert.deepEqual(site.listing("temp/agentproof"), ["agentproof"]);
  assert.equal((await action({ VERSION: `v${VERSION}` })).code, 0);
});
