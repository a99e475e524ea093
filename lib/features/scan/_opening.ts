/** Finds the repository that a folder is in, and its work tree and index. */

import { realPath, statIfExists } from "../../core/io/files.ts";
import { Git } from "../../core/io/git.ts";
import { joinPath } from "../../core/io/paths.ts";
import { environment } from "../../core/io/permissions.ts";
import { inputError } from "../../core/results/diagnostic.ts";

// Git sets these for a hook. They describe the hook's repository, and no other.
const WHEREABOUTS = [
  "GIT_DIR",
  "GIT_WORK_TREE",
  "GIT_COMMON_DIR",
  "GIT_INDEX_FILE",
  "GIT_OBJECT_DIRECTORY",
  "GIT_ALTERNATE_OBJECT_DIRECTORIES",
];

/** A repository that git has agreed to read. */
export interface Repository {
  readonly git: Git;
  /** The top of the work tree. A bare repository has none. */
  readonly workTree?: string;
  readonly isShallow: boolean;
  /** The folder that was named, from the top of the work tree, with a closing slash; or empty. */
  readonly prefix: string;
}

/** Opens the repository that `folder` is in. */
export async function openRepository(folder: string): Promise<Repository> {
  const isHere = realPath(folder) === realPath(".");
  const foreign = isHere ? [] : WHEREABOUTS.filter((variable) => environment(variable));
  const env = Object.fromEntries(foreign.map((variable) => [variable, undefined]));
  const finder = new Git(folder, env);
  // One at a time, because a path may hold a line break.
  const ask = async (option: string) => (await finder.list(["rev-parse", option])).join("\n");
  const [gitDir, inside, shallow, prefix] = await Promise.all(
    ["--absolute-git-dir", "--is-inside-work-tree", "--is-shallow-repository", "--show-prefix"]
      .map(ask),
  );
  const isShallow = shallow === "true";
  if (inside !== "true") return { git: finder, isShallow, prefix: "" };

  const workTree = await ask("--show-toplevel");
  // `git commit --all` hands its hooks an index of its own.
  const named = environment("GIT_INDEX_FILE");
  const index = named && joinPath(isHere ? workTree : realPath("."), named);
  const isOurs = index && (isHere || index.startsWith(`${gitDir}/`));
  if (isOurs && !statIfExists(index) && index !== `${gitDir}/index`) {
    throw inputError("git", "GIT_INDEX_FILE names no file", { help: "correct it, or unset it" });
  }
  const git = new Git(workTree, {
    ...env,
    GIT_DIR: gitDir,
    GIT_WORK_TREE: workTree,
    ...(isOurs && { GIT_INDEX_FILE: index }),
  });
  return { git, workTree, isShallow, prefix };
}
