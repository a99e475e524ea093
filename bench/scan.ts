/** `scan` beside gitleaks and beside git's own reading of the same objects. */

import { syntheticKey } from "../tests/support/keys.ts";
import { agentproof, expectOutput, measure, printRatio, type Setting } from "./measure.ts";
import { buildScanHistory } from "./scan_history.ts";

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

export async function besideGitleaks({ folder, gitleaks }: Setting): Promise<void> {
  const { releases, bytes } = await buildScanHistory(`${folder}/history`);
  await plantKey(`${folder}/history`);
  console.log(`scan, ${releases.length} releases of TypeScript, ${Math.round(bytes / 1e6)} MB`);
  const reading =
    "cd history && git rev-list --objects --all --no-object-names | git cat-file --batch >/dev/null";
  const [ours, floor] = await measure(
    [
      { label: "agentproof", command: agentproof("scan", "history"), exits: 1 },
      { label: "git rev-list and cat-file", command: ["sh", "-c", reading] },
    ],
    5,
    folder,
  );
  expectOutput(ours, new RegExp(` 1 finding [^]*${PLANTED}`));
  printRatio(ours, floor, "git's own reading");
  if (!gitleaks) return console.log("  gitleaks is absent; name it with --gitleaks");

  const command = [
    gitleaks,
    "git",
    "--no-banner",
    "--redact",
    "--report-path",
    "leaks.json",
    "history",
  ];
  const [theirs] = await measure([{ label: "gitleaks", command, exits: 1 }], 1, folder);
  const leaks: { File: string }[] = JSON.parse(Deno.readTextFileSync(`${folder}/leaks.json`));
  if (!leaks.some(({ File }) => File === PLANTED)) {
    throw new Error("gitleaks missed the planted key");
  }
  console.log(`  both find the planted key; gitleaks reports ${leaks.length - 1} more`);
  printRatio(theirs, ours, "as fast as gitleaks");
}
