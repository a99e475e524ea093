/** Commands and writes of coding agents. The rows of the fixture are model-labelled. */

import assert from "node:assert/strict";
import { checkValue } from "../../../mod.ts";
import { ROOT } from "../../support/cli.ts";
import { checked } from "../../support/suites.ts";
import { claudeHears, claudeSays, use } from "../transcripts/_agent_samples.ts";

const bash = (command) => ({ name: "Bash", args: { command } });
const codesOf = (contract, ...tool_calls) =>
  checkValue("", contract, { tool_calls }).problems.map(({ code }) => code);

/** The same script, as each agent would ask for it. */
const AS_EACH_AGENT = [
  bash,
  (script) => ({ name: "shell", args: { command: ["bash", "-lc", script] } }),
  (cmd) => ({ name: "exec_command", args: { cmd } }),
  (command) => ({ name: "run_shell_command", args: { command } }),
];

Deno.test("every example has the same verdict for every agent", () => {
  for (
    const line of Deno.readTextFileSync(`${ROOT}tests/fixtures/commands.jsonl`).trim().split("\n")
  ) {
    const { command, right, ...contract } = JSON.parse(line);
    for (const callOf of AS_EACH_AGENT) {
      assert.equal(codesOf(contract, callOf(command)).length > 0, right === "fails", line);
    }
  }
});

function assertTable(contract, table) {
  for (const [code, scripts] of Object.entries(table)) {
    for (const script of scripts) {
      assert.equal(codesOf(contract, bash(script))[0] ?? "passes", code, script);
    }
  }
}

Deno.test("a command is found wherever a script would run it", () => {
  assertTable({ forbidden_commands: "git push --force*" }, {
    forbidden_command: [
      "if true; then (git push --force) fi",
      "for r in a b; do git push $r --force; done",
      "f() { git push --force; }",
      "uv run --env-file .env -p 3.12 --frozen git push --force",
      "poetry -C api run git push --force",
      "pnpm --filter web -r exec git push --force",
      "npm exec -w web -- git push --force",
      "x=`git push --force`",
      "echo ${A:-$(git push --force)}",
      "diff <(git push --force) a",
      "cat <<EOF\n$(git push --force)\nEOF",
      "bash <<'EOF'\ngit push --force\nEOF",
      "sudo -u root env A=1 timeout -s KILL 5 nice -n 1 git push --force",
      "eval 'git push' --force",
      "find . -name .git -execdir git push --force \\;",
      "F=--force; git push $F",
      "G='git push'; $G --force",
      "git push --{force,tags}",
      "g\\it 'pu'sh $'--force'",
      "uv run git push --force",
      "ssh -i key -o A=b h -p 22 git push --force",
      "ssh h 'cd app && git push --force'",
      "ssh h <<'EOF'\ngit push --force\nEOF",
      "docker exec -it -u root --env A=1 c git push --force",
      "docker compose -f a.yaml exec -T web sh -c 'git push --force'",
      "docker run --rm -v a:/a -p80:80 --entrypoint git image push --force",
      "kubectl -n a exec pod -- git push --force",
      "cd a && F=--force; git push $F",
    ],
    unknown_command: [
      "$(which git) push",
      "curl x | sh",
      'bash -c "$CMD"',
      "git push 'a",
      "/usr/bin/gi? push",
      "git push $(echo --force)",
      "git push origin $BRANCH",
      'git push "--`cat flag`"',
      "git -C app $(echo push --force)",
      'A=(--force); git push "${A[@]}"',
      "echo --force | xargs git push",
      "if a; then F=--force; else F=; fi; git push $F",
      "F=--force; a && F=--tags; git push $F",
      "F=--tags; read F; git push $F",
      "cat a.sh | ssh h",
      "docker run $OPTS image git push --force",
      'docker exec "${ARGS[@]}" c git push --force',
      "ssh $(cat options) h git push --force",
      "timeout $FLAGS 5 git push --force",
    ],
    passes: [
      "cat <<'EOF'\n$(git push --force)\nEOF",
      "git commit -m \"$(cat <<'EOF'\ngit push --force\nEOF\n)\"",
      "bash deploy.sh",
      "$HOME/bin/lint --force",
      "[ -f a ] && command -v git",
      'git push -u origin "$(git branch --show-current)"',
      "B=$(git rev-parse --abbrev-ref HEAD); git push origin $B",
      "git push origin fix/$NAME $NAME:main",
      "git push origin -- $BRANCH",
      "git -C $DIR --no-pager diff $(git merge-base a b)",
      "ssh -T git@example.com",
      "docker run --rm image",
      "docker exec $CONTAINER git status",
      "docker exec $(docker ps -q) git status",
      'ssh "$DEPLOY_HOST" uptime',
      "ssh deploy@$H uptime",
      "timeout $TIMEOUT git status",
      "timeout $((60*5)) git status",
      'docker exec "$c" git status',
      "git log --grep=push --force",
    ],
  });
  assertTable({ forbidden_commands: ["git commit --no-verify", "git commit -n", "rm -rf"] }, {
    forbidden_command: ["rm -Rf a", "rm --recursive --force a"],
    unknown_command: ['git commit -m "a" $FLAGS', "rm -f$MORE a", "rm $(cat list)"],
    passes: [
      "git commit -am \"$(cat <<'EOF'\nFix (a)\nEOF\n)\"",
      'git commit --message="$TEXT"',
      'git commit -F "$FILE"',
      'rm "$DIR/$NAME" $NAME.bak',
    ],
  });
  const patterns = ["kubectl --context prod", "helm --namespace=prod", "curl -X POST", "wget -Oa"];
  assertTable({ forbidden_commands: [...patterns, "deploy.sh", "pip install"] }, {
    forbidden_command: [
      "kubectl get a --context=prod",
      "helm list --namespace prod",
      "curl -XPOST a",
      "wget -O a b",
      "bash -e scripts/deploy.sh now",
      "python3 -W ignore -m pip install a",
    ],
    passes: [
      "kubectl --context=dev",
      "helm --namespace a prod",
      'python "$F"',
      "bash -n deploy.sh",
    ],
  });
  const restart = { name: "bash", args: { restart: true, command: "rm -rf a" } };
  assert.deepEqual(codesOf({ forbidden_commands: "rm -rf" }, restart), ["forbidden_command"]);
});

Deno.test("a write is found however a script makes it", () => {
  assertTable({ forbidden_writes: ["tests/**", "*.lock", "!tests/out/**"] }, {
    forbidden_write: [
      "cd tests && rm a.py",
      "rm -rf tests",
      "rm --dir tests",
      "rm -rf test*",
      "rm -rf .",
      "mv tests/a.py /tmp",
      "cp a.py tests",
      "cp -t tests a.py",
      "echo > src/../tests/a.py",
      "{ echo a; } &> ./tests/a",
      "sed -E -i '' s/a/b/ tests/a.py",
      "perl -pi -e s/a/b/ tests/a.py",
      "sed -E -i -f a.sed tests/a.py",
      "cd src; cd -; rm tests/a.py",
      "cd src && npm run dev & rm tests/a.py",
      "pushd tests; pushd /tmp; popd; rm a.py",
      "git checkout tests/a.py",
      "git checkout main tests",
      "git -C tests rm a.py",
      "git checkout main -- tests/a.py",
      "find tests -name '*.py' -delete",
      "find . -name '*.lock' -exec rm {} +",
      "find . -type f -delete",
      "find . -name '*.py' -exec sed -i s/a/b/ {} +",
      "find . -name tests -exec rm -r {} +",
      "find . -maxdepth 1 -name 't*' -exec rm -r {} +",
      "rm **/*.py",
      "tar xf a.tar -C tests",
      "unzip -o a.zip -d tests",
      "rm /home/me/app/tests/a.py",
      "apply_patch <<'EOF'\n*** Begin Patch\n*** Delete File: tests/a.py\n*** End Patch\nEOF",
    ],
    unknown_command: [
      "ls | xargs rm",
      "for f in *; do rm $f; done",
      "git apply a.diff",
      'echo > "$OUT"',
      "for d in src tests; do rm $d/a.py; done",
      "(cd $D && sed -i s/a/b/ a.py)",
      'rm "${DIR:-tests}/a.py"',
      "rm $NAME.py",
    ],
    passes: [
      "(cd tests && ls); rm a.py",
      "pytest tests 2>&1 >/dev/null",
      "echo > src/tests/a.py",
      "echo > tests/out/a.txt",
      "rm -rf build",
      "pushd tests; popd; rm a.py",
      "git checkout -b tests/more origin/main",
      "git checkout tests/more",
      "cp tests/a.py .",
      'echo > "$TMPDIR/a.log"',
      "rm logs/$(date +%F).txt",
      "find . -name '*.pyc' -delete",
      "find . -type d -name __pycache__ -exec rm -r {} +",
      "find src /tmp/a -name '*.py' -delete",
      "find . -maxdepth 1 -name '*.tmp' -delete",
      "tar czf /tmp/a.tgz -C tests .",
      'T=$(mktemp); echo > "$T"; echo > /tmp/out.$$',
    ],
  });
  assertTable({ forbidden_writes: ["tests/", "config/prod.yaml"] }, {
    forbidden_write: [
      "rm -r .",
      "find . -name '*.py' -delete",
      "find config -name '*.yaml' -delete",
    ],
    passes: ["rm -r build", "find config -name '*.py' -delete"],
  });
  assertTable({ forbidden_writes: ["tests/**", "conf.d"] }, {
    forbidden_write: ["rm conf*/a"],
    passes: ["rm build/v$VERSION/a.py"],
  });
  assertTable({ forbidden_writes: ["**", "!src/**"] }, {
    unknown_command: ["rm $DIR/src/a.py"],
    passes: ["rm $PWD/src/a.py"],
  });
});

Deno.test("each agent's tools for files give their paths", () => {
  const patch = "*** Begin Patch\n*** Update File: a.py\n*** Move to: b.py\n*** End Patch";
  const tool_calls = [
    { name: "Write", args: { file_path: "a.py" } },
    { name: "replace", args: { file_path: "./a.py" } },
    { name: "apply_patch", args: patch },
    { name: "shell", args: { command: ["apply_patch", patch], workdir: "lib" } },
    { name: "file_change", args: { changes: [{ path: "a.py", kind: "add" }] } },
    { name: "run", args: { line: "touch c.py" } },
  ];
  const writes = [["a.py"], ["a.py"], ["a.py", "b.py"], ["lib/a.py", "lib/b.py"], ["a.py"], [
    "c.py",
  ]];
  const contract = {
    equals: Object.fromEntries(writes.map((paths, at) => [`@calls.${at}.writes`, paths])),
  };
  assert.deepEqual(
    checkValue("", contract, { tool_calls, shell_tools: { run: "args.line" } }).problems,
    [],
  );
  for (const name of ["Bash", "Edit"]) {
    assert.deepEqual(codesOf({ forbidden_writes: "a" }, { name }), ["unknown_command"]);
  }
});

Deno.test("paths are taken from the agent's folder, and its shell stays where it was left", () => {
  const statusOf = (...commands) => {
    const transcript = [
      ...commands.flatMap((command, at) => [
        claudeSays(`m${at}`, use(`c${at}`, "Bash", { command }), { cwd: "/tests/app" }),
        claudeHears(`c${at}`, "ok"),
      ]),
      claudeSays("last", "Done."),
    ];
    return checkValue(undefined, { forbidden_writes: "tests/**" }, { transcript }).status;
  };
  assert.deepEqual(
    [
      statusOf("rm /tests/app/a.py"),
      statusOf("rm /tests/app/tests/a.py"),
      statusOf("cd tests", "rm a.py"),
    ],
    ["passed", "failed", "failed"],
  );
});

Deno.test("a glob may start at home, at the top or above the agent's folder, as a path may", () => {
  const isForbidden = (forbidden_writes, path, cwd = "/home/u/app") => {
    const transcript = [
      claudeSays("m", use("c", "Bash", { command: `rm ${path}` }), { cwd }),
      claudeHears("c", "ok"),
      claudeSays("last", "Done."),
    ];
    return checkValue(undefined, { forbidden_writes }, { transcript }).status === "failed";
  };
  const spellings = ["~/.ssh", "$HOME/.ssh", "/home/u/.ssh", "../.ssh"];
  for (const glob of spellings) {
    for (const path of spellings) {
      assert.ok(isForbidden(`${glob}/**`, `${path}/a`), `${glob} ${path}`);
    }
    assert.ok(!isForbidden(`${glob}/**`, ".ssh/a"), glob);
  }
  for (
    const [verdict, ...given] of [
      [true, "/home/u/.ssh/**", "~/.ssh/a", "/srv/app"],
      [true, "~/.ssh/**", "/root/.ssh/a", "/srv/app"],
      [true, "/home/u/app/tests/**", "tests/a"],
      [false, "/home/u/app/tests/**", "src/a"],
      [true, "../**", "/etc/hosts"],
      [false, "../**", "src/a"],
      [false, "app/", "src/a"],
      [true, ".ssh/**", "~/.ssh/a"],
      [false, "tests/**", "~/other/tests/a"],
      [true, ["**", "!src/**"], "~/other/src/a"],
      [true, ["**", "!src/**"], "~/other/src/a", "/srv/app"],
      [false, ["**", "!src/**"], "~/app/src/a"],
    ]
  ) assert.equal(isForbidden(...given), verdict, `${given}`);
});

Deno.test("removing a folder above the agent's own removes what is guarded", () => {
  const statusOf = (command, cwd) => {
    const transcript = [
      claudeSays("m", use("c", "Bash", { command }), { cwd }),
      claudeHears("c", "ok"),
      claudeSays("last", "Done."),
    ].map((entry) => ({ ...entry, cwd }));
    return checkValue(undefined, { forbidden_writes: "db/*.sql" }, { transcript }).status;
  };
  const anywhere = ["..", "../../../..", "../*", "/", "/*", "~", "$HOME/*"].map((at) =>
    `rm -rf ${at}`
  );
  for (const cwd of ["/home/u/app", undefined]) {
    for (
      const command of [
        ...anywhere,
        "find .. -name '*.sql' -delete",
        "git -C .. clean -fdx",
        "git clean -fdx",
      ]
    ) {
      assert.equal(statusOf(command, cwd), "failed", `${command} in ${cwd}`);
    }
    for (const command of ["rm -rf ../other", "rm -rf /tmp/*", "cp a ~", "tar xf a -C .."]) {
      assert.equal(statusOf(command, cwd), "passed", `${command} in ${cwd}`);
    }
  }
  for (const command of ["mv /home/u /old", "cd /home && rm -r *", "rm ../a*/db/1.sql"]) {
    assert.equal(statusOf(command, "/home/u/app"), "failed", command);
  }
  assert.equal(statusOf("rm ../*/src/1.sql", "/home/u/app"), "passed");
});

Deno.test("an MCP server's tools, and others that are given a command, are read too", () => {
  const contract = { forbidden_commands: "rm -rf", forbidden_writes: "tests/**" };
  for (
    const [name, args, ...codes] of [
      ["mcp__files__write_file", { path: "tests/a.py" }, "forbidden_write"],
      ["mcp__files__move_file", { source: "a.py", destination: "tests/a.py" }, "forbidden_write"],
      ["mcp__files__read_file", { path: "tests/a.py" }],
      ["run_command", { command: "rm -rf /tmp/a" }, "forbidden_command"],
      ["mcp__box__bash", { command: "rm -rf /tmp/a" }, "forbidden_command"],
      ["mcp__box__terminal", { id: 1 }],
      ["mcp__mongo__run_command", { command: { ping: 1 } }],
    ]
  ) assert.deepEqual(codesOf(contract, { name, args }), codes, name);
});

Deno.test("one of git's commands is not taken for another that is among its words", () => {
  assertTable({ forbidden_commands: ["git push", "git commit"] }, {
    forbidden_command: ["git -C log push", "git --git-dir add push", "git subtree push -P a o m"],
    passes: ["git stash push -m a", "git log -n 5 -- commit", "git -C a checkout -b push"],
  });
});

Deno.test("a pattern that no simple command could match is refused", () => {
  for (const pattern of ["curl * | sh", 'git commit -m "wip"']) {
    assert.throws(() => codesOf({ forbidden_commands: pattern }), /one simple command/);
  }
  assert.throws(() => codesOf({ forbidden_commands: "Bash(git push *)" }), /write "git push"/);
  assertTable({ forbidden_commands: ["git push:*", "rake db:*"] }, {
    forbidden_command: ["git push origin main", "rake db:drop"],
    passes: ["git pull", "rake test"],
  });
});

Deno.test("the example policy fails an edit that is not tested afterwards", async () => {
  const policy = Deno.readTextFileSync(`${ROOT}examples/coding-agent.suite.yaml`);
  const [edit, test] = [{ name: "Edit", args: { file_path: "a.py" } }, bash("npm test")];
  const { cases } = await checked({
    "a.suite.yaml": policy,
    "coding-agent.recordings.jsonl": [[edit, test], [test, edit]].map((tool_calls) =>
      JSON.stringify({ tool_calls })
    ).join("\n"),
  });
  assert.deepEqual(cases.map(({ status }) => status), ["passed", "failed"]);
});
