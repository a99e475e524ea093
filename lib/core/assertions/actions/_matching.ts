/** Whether a command or a path is one that a suite forbids, and whether that can be told at all. */

import { globMatcher } from "../../../base/text/glob.ts";
import { wildcard } from "../../../base/text/wildcard.ts";
import { programOf } from "./_programs.ts";

const EXPANSION = /[$`]/;
const SHORT_OPTIONS = /^-[A-Za-z]+$/;

export function isUnknownCommand(words: readonly string[]): boolean {
  const program = programOf(words);
  return /[$`*?]|\[.+\]/.test(program) || /^[$`].*[)`]$/.test(words[0]);
}

/** A variable among the folders leaves the file's name to go by. */
export function isUnknownPath(path: string): boolean {
  return /(^|\/)[^/]*[$`][^/.]*$|[)`]$/.test(path);
}

/** Whether a command has the program of `pattern` and, in any order, all its other words. */
export function hasWords(pattern: readonly string[], words: readonly string[]): boolean {
  const [given, wanted] = [words.slice(1), pattern.slice(1)];
  const letters = given.filter((word) => SHORT_OPTIONS.test(word)).join("");
  return wildcard(programOf(pattern))(programOf(words)) &&
    wanted.every((word) =>
      given.some(wildcard(word)) ||
      (SHORT_OPTIONS.test(word) && [...word].every((letter) => letters.includes(letter)))
    );
}

/**
 * Tests a path against a line of a `.gitignore`. A folder stands for all that is in it, and a
 * path that is a glob for all that it could name, unless the test `isExact`.
 */
export function pathMatcher(
  line: string,
  isExact = false,
): (path: string, isRootKnown: boolean) => boolean {
  const isAnchored = /\/./.test(line);
  const pattern = [
    ...isAnchored ? [] : ["**"],
    ...line.split("/").filter((step) => step && step !== "."),
  ];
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
    // What is found at any depth under a name of its own is not taken to be in the pattern's folder.
    if (name === "**") return meets(steps, laterNames, false);
    return fits(step, name) && meets(laterSteps, laterNames, isSure);
  };
  return (path, isRootKnown) => {
    // A shell's * passes over hidden files, which `find` does not.
    const glob = path.includes("**") ? path : path.replace(/(^|\/)\*/g, "$1[!.]*");
    const names = glob.split("/").filter((name) => name && name !== ".");
    // Where the agent's folder is not known, the path may start in it at any depth.
    const isAdrift = (!isRootKnown && /^(\/|\.\.|[A-Za-z]:)/.test(path)) || path.startsWith("~") ||
      EXPANSION.test(path);
    return meets(pattern, names, isAnchored && !isExact) ||
      (isAdrift && meets(["**", ...pattern], names, false));
  };
}
