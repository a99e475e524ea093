import { numberFrom } from "../../base/shape/scalars.ts";
import { joinPath } from "../../core/io/paths.ts";
import { repositoryPath } from "../../core/io/repository.ts";
import { Progress } from "../../core/io/terminal.ts";
import { CONFIG_NAME } from "../../features/scan/config.ts";
import { countsPhrase } from "../../features/scan/report/blocks.ts";
import { SCAN_FORMATS } from "../../features/scan/report/formats.ts";
import { scan as scanFolder } from "../../features/scan/scan.ts";
import type { Command } from "../command.ts";
import { Output, outputFlags, outputNeeds, reportFiles } from "../output.ts";

const MEBIBYTE = 1024 * 1024;

export const scan: Command = {
  summary: "Find credentials in tracked files and all git history",
  operands: "[DIR]",
  arity: [0, 1],
  description: `Looks for credentials, and for files whose names announce some, in the repository
    that DIR is in: every branch, tag, stash and note, the messages, the index and the work tree.
    It never prints what it matched, and it uses no network.

    Findings to ignore and rules of your own go in .agentproof-scan.json at the top.`,
  flags: {
    staged: { help: "Scan only what the next commit would add" },
    since: { value: "REV", help: "Scan only what was added after this revision" },
    path: { value: "DIR", help: "Scan only this folder of the repository, with its history" },
    "no-git": { help: "Scan every file in a plain folder, and no history" },
    "allow-shallow": { help: "Scan what a shallow clone has, instead of refusing it" },
    config: { value: "FILE", help: "Read the ignore list and rules from this file" },
    accept: { value: "REASON", help: "Add all findings to the ignore list, with this reason" },
    "max-size": { value: "MIB", help: "List larger files as not scanned (100 by default)" },
    ...outputFlags(SCAN_FORMATS),
    verbose: { short: "v", help: "List every finding and location, however many there are" },
  },
  examples: [
    ["Scan this repository and all its history", ""],
    ["Stop a commit that adds a secret, in a pre-commit hook", "--staged"],
    ["Scan one package of a monorepo", "--path packages/agent"],
    ["Scan a pull request for code scanning", "--since origin/main --report sarif=scan.sarif"],
  ],
  needs: (args) => [
    ...args.has("no-git") ? [] : ["run" as const],
    ...args.has("accept") ? ["write" as const] : outputNeeds(args),
  ],
  async run(args) {
    const configs = reportFiles(args).flatMap(({ file }) => file.endsWith(CONFIG_NAME) ? file : []);
    const output = new Output(args, SCAN_FORMATS, [...args.list("config"), ...configs]);
    const [folder = "."] = args.operands;
    const maxSize = args.number("max-size", numberFrom(1));
    const progress = new Progress();
    const result = await scanFolder(folder, {
      staged: args.has("staged"),
      since: args.text("since"),
      path: args.text("path"),
      noGit: args.has("no-git"),
      allowShallow: args.has("allow-shallow"),
      config: args.text("config"),
      accept: args.text("accept"),
      maxBytes: maxSize && maxSize * MEBIBYTE,
      onProgress: (counts) => progress.update(() => `Scanned ${countsPhrase(counts)}…`),
    }).finally(() => progress.clear());
    await output.write(
      result,
      (path) => args.has("no-git") ? repositoryPath(joinPath(folder, path)) : path,
    );
    return result.status === "passed" ? 0 : 1;
  },
};
