/** The folders that differ from one machine or trial to the next, and what a cassette has in their place. */

import { folderOf } from "./paths.ts";
import { environment } from "./permissions.ts";
import { repositoryRoot } from "./repository.ts";

export type Pair = readonly [placeholder: string, path: string];

/**
 * The folders around `cwd`. Those above it are known by how far above, since a checkout need not be
 * a repository everywhere. `isOurs` leaves out the ones that are above the checkout.
 */
export function foldersAround(cwd: string, { state = "", isOurs = false } = {}): Pair[] {
  const [top, home] = [isOurs ? repositoryRoot(cwd) ?? cwd : "", environment("HOME") ?? ""];
  const pairs: Pair[] = [["home", home], ["state", state]];
  for (let [name, path] = ["cwd", cwd]; path.length >= top.length && path !== folderOf(path);) {
    // Claude Code names a project's folder of notes after its path.
    pairs.push([name, path], [`${name} as a name`, path.replace(/[^A-Za-z0-9]/g, "-")]);
    [name, path] = [`${name}/..`, folderOf(path)];
  }
  return pairs.filter(([, path]) => path.length > 1).map((
    [name, path],
  ) => [`[agentproof:${name}]`, path]);
}
