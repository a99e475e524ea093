/** `--base-ref`: copies a suite's recordings or cassettes out of a git revision. */

import { Buffer } from "node:buffer";
import { valueAt } from "../../base/json/path.ts";
import { field } from "../../base/json/value.ts";
import { globMatcher } from "../../base/text/glob.ts";
import { realPath } from "../../core/io/files.ts";
import { asLines, Git } from "../../core/io/git.ts";
import { baseName, folderOf, joinPath, relativePath } from "../../core/io/paths.ts";
import { repositoryRoot } from "../../core/io/repository.ts";
import { writeAtomically } from "../../core/io/write.ts";
import { Mistakes } from "../../core/records/mistakes.ts";
import { type InputError, inputError } from "../../core/results/diagnostic.ts";
import type { Problem } from "../../core/results/report.ts";
import type { MaskedBytes } from "../../core/secrets/masked.ts";
import type { Redactor } from "../../core/secrets/redactor.ts";
import type { CaseFiles } from "../../core/suite/format.ts";
import { parseSuite, type SuiteFile } from "../../core/suite/suite.ts";
import { cassetteFolderOf } from "../../core/suite/taped_trials.ts";
import { changesBetween } from "./_prompts.ts";
import type { CompareOptions } from "./options.ts";
import type { PromptChange } from "./results.ts";

export interface Revision {
  readonly name: string;
  /** The suite had no cassettes yet. */
  readonly isEmpty?: boolean;
  readonly prompts?: readonly PromptChange[];
  readonly warnings: readonly Problem[];
}

/** Gives the copies in `scratch`: the `files` of recordings, or else the folder of `cassettes`. */
export async function readRevision(
  suite: SuiteFile,
  options: CompareOptions,
  scratch: string,
  redactor: Redactor,
): Promise<Revision & { readonly files: string[]; readonly cassettes?: string }> {
  const { baseRef: name = "", recordings = [] } = options;
  const [{ header }, folder] = [suite, folderOf(suite.file)];
  const root = repositoryRoot(realPath(folder));
  if (!root) {
    throw refusal(`${suite.file} is in no git repository`, "use --base with the earlier files");
  }
  const copy: Copy = (globs) => {
    const inRepository = (path: string) =>
      relativePath(root, joinPath(realPath(folderOf(path)), baseName(path)));
    return copied(new Git(root, {}), name, globs.map(inRepository), scratch);
  };
  if (recordings.length === 0 && await suite.isOnCassettes()) {
    const [first] = await copy([joinPath(await cassettesThen(suite, copy), "*.json")]);
    if (!first) {
      const message = `the suite has no cassettes at ${name}, so every case is new`;
      const severity = options.strict ? "error" : "warning";
      const warnings = [{ rule: "base", code: "missing", severity, message }] as const;
      return { name, files: [], cassettes: joinPath(scratch, "none"), isEmpty: true, warnings };
    }
    const cassettes = folderOf(first);
    return {
      name,
      files: [],
      cassettes,
      ...await changesBetween(suite, cassettes, options, redactor),
    };
  }
  const named = header.recordings?.files ??
    (suite.caseFiles.length > 0 ? (header.cases as CaseFiles).files : []);
  const files = await copy(
    recordings.length > 0 ? recordings : named?.map((glob) => joinPath(folder, glob)) ?? [],
  );
  if (files.length > 0) return { name, files, warnings: [] };
  throw refusal(
    `the suite has no recordings in files at ${name}`,
    "commit them there first, or use a baseline",
  );
}

/** Copies the files that match out of the revision, and gives the copies. */
type Copy = (globs: readonly string[]) => Promise<string[]>;

/** The folder of cassettes that the suite named in the revision, or else today's. */
async function cassettesThen(suite: SuiteFile, copy: Copy): Promise<string> {
  const [file] = await copy([suite.file]);
  const then = file && await parseSuite(file, new Mistakes());
  const written = then ? valueAt(then.value, ["target", "cassettes"]) : undefined;
  const dir = field(written, "dir") ?? written;
  return typeof dir === "string"
    ? joinPath(folderOf(suite.file), dir)
    : cassetteFolderOf(suite).path;
}

function refusal(message: string, help: string): InputError {
  return inputError("base", message, { help });
}

async function copied(
  git: Git,
  name: string,
  globs: readonly string[],
  scratch: string,
): Promise<string[]> {
  const commit = await git.commitOf(name);
  if (!commit) {
    throw refusal(
      `git knows no revision ${name}`,
      `fetch it first; in CI it may be origin/${name}`,
    );
  }
  const matchers = globs.map((glob) => [glob, globMatcher(glob)] as const);
  const blobs = (await git.list(["ls-tree", "-rlz", "--full-tree", commit], "\0")).flatMap(
    (entry) => {
      const [, id, size, path] = /^100\d+ blob (\w+) +(\d+)\t(.*)/s.exec(entry) ?? [];
      const isWanted = id && matchers.some(([glob, matches]) => glob === path || matches(path));
      return isWanted && !path.split(/[\\/]/).includes("..")
        ? { id, size: Number(size), path }
        : [];
    },
  );
  const chunks: Uint8Array[] = [];
  const ids = asLines(blobs.map(({ id }) => id));
  for await (const chunk of git.stream(["cat-file", "--batch="], ids)) chunks.push(chunk.slice());
  const all = Buffer.concat(chunks);
  let at = 0;
  return blobs.map(({ size, path }) => {
    // Each comes after an empty line, and before another. It is read and masked like today's.
    const content = all.subarray(at + 1, (at += size + 2) - 1) as Uint8Array as MaskedBytes;
    writeAtomically(joinPath(scratch, path), [content]);
    return joinPath(scratch, path);
  });
}
