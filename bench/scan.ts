/** `scan` beside gitleaks and beside git's own reading of the same objects. */

import { syntheticKey } from "../tests/support/keys.ts";
import { agentproof, expectOutput, measure, printRatio, type Setting } from "./measure.ts";
import { buildCommits } from "./scan_commits.ts";
import { buildScanHistory, run } from "./scan_history.ts";

const PLANTED = "planted.txt";

/** Commits a key and then deletes it, so that both scanners have the same thing to find. */
async function plantKey(repository: string): Promise<void> {
  Deno.writeTextFileSync(`${repository}/${PLANTED}`, `${syntheticKey("github-token")}\n`);
  const commit = "git -c user.name=bench -c user.email=bench@localhost commit -q --no-gpg-sign -m";
  const script = `git add ${PLANTED} && ${commit} add && git rm -q ${PLANTED} && ${commit} remove`;
  const { success } = await new Deno.Command("sh", { args: ["-c", script], cwd: repository })
    .output();
  if (!success) throw new Error("the key could not be committed");
}

export async function besideGitleaks(setting: Setting): Promise<void> {
  const { releases, bytes } = await buildScanHistory(`${setting.folder}/history`);
  console.log(`scan, ${releases.length} releases of TypeScript, ${Math.round(bytes / 1e6)} MB`);
  await compare(setting, 3);
}

export async function aRealHistory(setting: Setting): Promise<void> {
  const { folder, repository } = setting;
  if (!repository) return console.log("name a clone with no finding in it, with --repository");
  await run("git", "clone", "--quiet", repository, `${folder}/history`);
  const commits = await run("git", "-C", `${folder}/history`, "rev-list", "--all", "--count");
  console.log(`scan, ${commits} commits of ${repository}`);
  await compare(setting, 3);
}

export async function manySmallCommits(setting: Setting): Promise<void> {
  await buildCommits(`${setting.folder}/history`, 20_000);
  console.log("scan, 20,000 commits of small files");
  await compare(setting, 7);
}

/** Scans the repository `history` with each tool in turn. */
async function compare({ folder, gitleaks }: Setting, turns: number): Promise<void> {
  await plantKey(`${folder}/history`);
  const reading =
    "cd history && git rev-list --objects --all --no-object-names | git cat-file --batch >/dev/null";
  const options = ["git", "--no-banner", "--redact", "--report-path", "leaks.json", "history"];
  const [ours, floor, theirs] = await measure(
    [
      { label: "agentproof", command: agentproof("scan", "history"), exits: 1 },
      { label: "git rev-list and cat-file", command: ["sh", "-c", reading] },
      ...gitleaks ? [{ label: "gitleaks", command: [gitleaks, ...options], exits: 1 }] : [],
    ],
    turns,
    folder,
  );
  expectOutput(ours, new RegExp(` 1 finding [^]*${PLANTED}`));
  printRatio(ours, floor, "git's own reading");
  if (!gitleaks) return console.log("  gitleaks is absent; name it with --gitleaks");

  const leaks: { File: string }[] = JSON.parse(Deno.readTextFileSync(`${folder}/leaks.json`));
  if (!leaks.some(({ File }) => File === PLANTED)) {
    throw new Error("gitleaks missed the planted key");
  }
  console.log(`  both find the planted key; gitleaks reports ${leaks.length - 1} more`);
  printRatio(theirs, ours, "as fast as gitleaks");
}
