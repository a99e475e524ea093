/** Finds credentials in a repository's files and all its history, or in a plain folder. */

import { realPath, statIfExists } from "../../core/io/files.ts";
import { fromWorkingFolder, joinPath } from "../../core/io/paths.ts";
import { repositoryRoot } from "../../core/io/repository.ts";
import { inputError } from "../../core/results/diagnostic.ts";
import { findCredentials } from "../../core/secrets/credentials.ts";
import { maskCredentials } from "../../core/secrets/mask.ts";
import type { Masked } from "../../core/secrets/masked.ts";
import { hideInName } from "../../core/secrets/names.ts";
import { hasEverTracked } from "./_changes.ts";
import { Detector } from "./_detector.ts";
import { scanFolder } from "./_folder.ts";
import { Inspector } from "./_inspector.ts";
import { Ledger } from "./_ledger.ts";
import { openRepository, type Repository } from "./_opening.ts";
import { RepositoryScan } from "./_repository.ts";
import { addToIgnoreList, CONFIG_NAME, readScanConfig, type ScanConfig } from "./config.ts";
import type { ScanCounts, ScanResult } from "./results.ts";

/** GitHub refuses any larger file, so few repositories have one. */
const DEFAULT_MAX_BYTES: number = 100 * 1024 * 1024;

/** What to scan, and how. At most one of `staged`, `since` and `noGit` may be given. */
export interface ScanOptions {
  /** Only what the next commit would add. */
  readonly staged?: boolean;
  /** Only what was added after this revision, committed or not. */
  readonly since?: string;
  /** Every file in the folder, and no history. */
  readonly noGit?: boolean;
  /** Only the files in this folder, past and present. It is named from the folder that is scanned. */
  readonly path?: string;
  /** Scan what a shallow clone has, instead of refusing it. */
  readonly allowShallow?: boolean;
  /** The file of things to ignore and rules to add; by default `.agentproof-scan.json` at the top. */
  readonly config?: string;
  /** Adds all findings to the ignore list, with this as the reason, and so passes. */
  readonly accept?: string;
  /** Larger files are listed as not scanned. By default 100 MiB. */
  readonly maxBytes?: number;
  /** Called after each file. */
  readonly onProgress?: (counts: ScanCounts) => void;
}

/**
 * Scans the repository that `folder` is in. The result holds no secret. Where it could not look,
 * it throws an `InputError` and never gives a clean result.
 */
export async function scan(folder = ".", options: ScanOptions = {}): Promise<Masked<ScanResult>> {
  checkRequest(folder, options);
  const repository = options.noGit ? undefined : await openRepository(folder);
  const top = repository?.workTree ?? folder;
  const configFile = options.config ?? fromWorkingFolder(joinPath(top, CONFIG_NAME));
  const isRequired = options.config !== undefined && options.accept === undefined;
  const own = isRequired ? readScanConfig(configFile) : configIn(configFile);
  // A folder within a repository may hold what the repository's rules are there to find.
  const root = !repository && options.config === undefined && repositoryRoot(realPath(folder));
  const outer = root ? configIn(fromWorkingFolder(joinPath(root, CONFIG_NAME))) : own;
  const config = {
    rules: [...new Map([...outer.rules, ...own.rules].map((rule) => [rule.id, rule])).values()],
    // Its paths start elsewhere.
    ignore: [...own.ignore, ...outer.ignore.filter(({ path }) => path === undefined)],
  };

  const detector = new Detector(config.rules);
  const inspector = new Inspector(
    detector,
    options.maxBytes ?? DEFAULT_MAX_BYTES,
    options.onProgress,
  );
  const ledger = new Ledger(config, detector);
  const path = options.path === undefined
    ? undefined
    : fromTop(options.path, folder, top, !repository);
  if (repository) await scanRepository(repository, { ...options, path }, inspector, ledger);
  else scanFolder(folder, inspector, ledger, path);

  const result = maskCredentials<ScanResult>({
    ...await ledger.conclude(),
    scanned: inspector.counts,
  });
  if (!repository && result.scanned.files + result.not_scanned.length === 0) {
    throw inputError("file", `there is nothing to scan in ${hideInName(folder)}`, {
      help: "name a folder with files",
    });
  }
  if (options.accept === undefined || result.findings.length === 0) return result;
  await addToIgnoreList(configFile, result.findings, options.accept);
  const ignored = result.ignored + result.findings.length;
  return { ...result, status: "passed", findings: [], ignored };
}

function configIn(file: string): ScanConfig {
  return statIfExists(file) ? readScanConfig(file) : { ignore: [], rules: [] };
}

function checkRequest(folder: string, options: ScanOptions): void {
  const { staged, since, noGit, accept, maxBytes = DEFAULT_MAX_BYTES } = options;
  if ([staged, since !== undefined, noGit].filter(Boolean).length > 1) {
    throw inputError("usage", "--staged, --since and --no-git cannot be combined", {
      help: "choose one",
    });
  }
  if (accept !== undefined && (accept.trim() === "" || findCredentials(accept).length > 0)) {
    throw inputError("usage", "--accept needs a reason, with no credential in it", {
      help: 'say why, as in --accept "revoked in March"',
    });
  }
  if (options.path === "") {
    throw inputError("usage", "--path needs a folder", { help: "name one, or leave it out" });
  }
  if (!(maxBytes >= 1)) throw inputError("usage", "the size limit must be above 0");
  const info = statIfExists(folder);
  if (!info?.isDirectory) {
    const reason = info ? "it is not a folder" : "there is no such folder";
    throw inputError("file", `cannot scan ${hideInName(folder)}: ${reason}`, {
      help: "name a repository or a folder",
    });
  }
}

/** The folder that `path` names, as git spells it; `undefined` if that is the `top` itself. */
function fromTop(
  path: string,
  folder: string,
  top: string,
  mustExist: boolean,
): string | undefined {
  const named = joinPath(realPath(folder), path);
  const info = statIfExists(named);
  if (info ? !info.isDirectory : mustExist) {
    throw inputError("usage", `--path names no folder: "${hideInName(path)}"`, {
      help: `name a folder within ${hideInName(folder)}`,
    });
  }
  const [whole, root] = [named, top].map((each) => realPath(each).replace(/\/?$/, "/"));
  if (whole.startsWith(root)) return whole.slice(root.length, -1) || undefined;
  throw inputError("usage", `--path leads out of what is scanned: "${hideInName(path)}"`, {
    help: `name a folder within ${hideInName(folder)}`,
  });
}

async function scanRepository(
  repository: Repository,
  { staged, since, allowShallow, path }: ScanOptions,
  inspector: Inspector,
  ledger: Ledger,
): Promise<void> {
  const { git, workTree, isShallow, prefix } = repository;
  const scopes = new RepositoryScan(repository, inspector, ledger, path);
  if (path !== undefined && !await hasEverTracked(git, path)) {
    throw inputError("git", `git has never tracked anything in ${ledger.shown(path)}`, {
      help: "check the name given to --path, or use --no-git to scan untracked files",
    });
  }
  if (staged) {
    if (workTree !== undefined) return await scopes.staged();
    throw inputError("git", "nothing can be staged here, because there is no work tree", {
      help: "leave out --staged",
    });
  }
  if (isShallow && !allowShallow) {
    throw inputError("git", "this is a shallow clone, so its older history cannot be scanned", {
      help: "run `git fetch --unshallow` (in GitHub Actions, set `fetch-depth: 0`), " +
        "or pass --allow-shallow",
    });
  }
  if (isShallow) ledger.skip({ reason: "shallow" });
  // Otherwise a download that happens to lie inside some repository would seem clean, unread.
  const listing = ["ls-files", "-z", "--", prefix];
  if (path === undefined && prefix !== "" && (await git.list(listing, "\0")).length === 0) {
    throw inputError("git", `git tracks nothing in ${ledger.shown(prefix)}`, {
      help: "use --no-git to scan its files, or name the top of the repository",
    });
  }
  if (since === undefined) return await scopes.everything();
  const base = await git.commitOf(since);
  if (base !== undefined) return await scopes.since(base);
  throw inputError("git", `--since names no commit: "${ledger.shown(since)}"`, {
    help: "check the name, and fetch that branch first",
  });
}
