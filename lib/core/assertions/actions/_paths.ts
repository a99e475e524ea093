/** Whether a path is one that a suite guards, and whether that can be told at all. */

import { globMatcher } from "../../../base/text/glob.ts";
import { EVERYDAY_EXPANSION, EXPANSIONS, under } from "./_programs.ts";

const OWN_HOME = /^(~|\$HOME|\$\{HOME\})(?=\/|$)/;
const A_HOME = /^(\/root|([A-Za-z]:)?\/(home|Users)\/[^/]+)(?=\/|$)/;
/** A line that may start elsewhere than in the agent's folder. */
const OUTSIDE = /^([/~]|\.\.(\/|$)|[A-Za-z]:)/;

/** The agent's home is taken to be the one that its folder is in. */
export function withHome(path: string, root: string): string {
  return path.replace(OWN_HOME, (written) => A_HOME.exec(root)?.[0] ?? written);
}

const ABOVE_ANY_FOLDER = /^(~|(\.\.\/)*\.\.|)(\/\*?|\/(\*\*\/.*))?$/;

/** What a path from above the agent's folder names in it, as `..` and `../*` name all of it. */
export function reachInto(root: string, path: string): string[] {
  if (root === "") {
    const above = path === "" ? null : ABOVE_ANY_FOLDER.exec(path.replace(OWN_HOME, "~"));
    return above ? [above[4] ?? "."] : [];
  }
  const [steps, names] = [root, under(root, withHome(path, root))]
    .map((each) => each.replace(/\/$/, "").split("/"));
  for (const [at, name] of names.slice(0, steps.length).entries()) {
    if (name === "**") return [names.slice(at).join("/")];
    if (name !== steps[at] && !globMatcher(name)(steps[at])) return [];
  }
  return [names.slice(steps.length).join("/") || "."];
}

/** A new temporary file, and the number of a process, make no name that a suite would guard. */
const FRESH_NAME = /\$\(mktemp( -[dqtu])*\)|\$\$/g;

/** Whether not even the file's name is known. */
export function isUnknownPath(path: string): boolean {
  return /(^|\/)[^/]*[$`][^/.]*$|[)`]$/.test(path.replace(FRESH_NAME, "0"));
}

/** A glob for all that a path's expansions may make of it. One at the start may be any folder. */
export function possiblePaths(path: string): string {
  return path.replace(FRESH_NAME, "0").replace(
    EXPANSIONS,
    (written, at) => EVERYDAY_EXPANSION.test(written) ? written : at === 0 ? "**/*" : "*",
  );
}

/** Clearing these out of a whole tree is routine, and changes nothing that anyone wrote. */
const BY_PRODUCT = /^(\*\.py[co]|__pycache__|\.\w+_cache|\.DS_Store|node_modules)$/;
const FILE_NAME = /[^.]\.\w+$/;

/**
 * Tests a path against a line of a `.gitignore`. A folder stands for all that is in it, and a
 * path that is a glob for all that it could name, unless the test `isExact`.
 */
export function pathMatcher(
  written: string,
  isExact = false,
): (path: string, root: string | undefined) => boolean {
  const line = written.replace(OWN_HOME, "~");
  const isAnchored = /\/./.test(line);
  const pattern = line.split("/").filter((step) => step && step !== ".");
  const tests = new Map(pattern.map((step) => [step, globMatcher(step)]));
  const fits = (step: string, name: string) =>
    tests.get(step)!(name) || (!isExact && /[*?[]/.test(name) && globMatcher(name)(step));
  const meets = (steps: readonly string[], names: readonly string[], isSure: boolean): boolean => {
    if (steps.length === 0) return true;
    // The folder holds what the pattern names, if the pattern has led there step by step.
    if (names.length === 0) return isSure;
    const [[step, ...laterSteps], [name, ...laterNames]] = [steps, names];
    if (step === "**") {
      return meets(laterSteps, names, false) || meets(steps, laterNames, false);
    }
    if (name === "**") {
      const mayEnter = isSure && !BY_PRODUCT.test(names.at(-1)!) &&
        (laterSteps.length > 0 || !FILE_NAME.test(step));
      return meets(steps, laterNames, false) || (mayEnter && meets(laterSteps, names, true));
    }
    return fits(step, name) && meets(laterSteps, laterNames, isSure);
  };
  return (path, root) => {
    // Where the agent's folder is not known, the path may start in it at any depth.
    const isAdrift = (root === undefined && /^(\/|\.\.|[A-Za-z]:)/.test(path)) ||
      (OWN_HOME.test(path) ? !isExact : /[$`]/.test(path));
    // One who guards `.ssh/**` means that at home.
    const fromHome = !isExact && A_HOME.test(path) && path.replace(A_HOME, "");
    const spellings = OUTSIDE.test(line) ? spellingsOf(path, root) : [path, fromHome || []].flat();
    return spellings.some((each) => meets(pattern, namesOf(each), !isExact)) ||
      ((isAdrift || !isAnchored) && meets(["**", ...pattern], namesOf(path), false));
  };
}

function namesOf(path: string): string[] {
  // A shell's * passes over hidden files, which `find` does not.
  const glob = path.includes("**") ? path : path.replace(/(^|\/)\*/g, "$1[!.]*");
  return glob.split("/").filter((name) => name && name !== ".");
}

/** A path from the agent's folder, from the top, and from home, which may be anyone's if it is unknown. */
function spellingsOf(path: string, root = ""): string[] {
  const whole = under(root, path);
  if (OWN_HOME.test(whole)) {
    return ["~", "/root", "/home/*", "/Users/*"].map((home) => whole.replace(OWN_HOME, home));
  }
  const [from, to] = [under("", root), whole].map((each) => each.split("/"));
  const shared = from.findIndex((step, at) => step !== to[at]);
  const climbing = shared > 0
    ? ["../".repeat(from.length - shared) + to.slice(shared).join("/")]
    : [];
  return [path, whole, whole.replace(A_HOME, "~"), ...climbing];
}
