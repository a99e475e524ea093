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

/** A new temporary file, and the number of a process, make no name that a suite would guard. */
const FRESH_NAME = /\$\(mktemp( -[dqtu])*\)|\$\$/g;

/** A variable among the folders leaves the file's name to go by. */
export function isUnknownPath(path: string): boolean {
  return /(^|\/)[^/]*[$`][^/.]*$|[)`]$/.test(path.replace(FRESH_NAME, "0"));
}

/** Whether a command has the program of `pattern` and, in any order, all its other words. */
export function hasWords(pattern: readonly string[], words: readonly string[]): boolean {
  return lacking(pattern, words)?.length === 0;
}

/** The words of `pattern` that a command does not show, if it has that program. */
function lacking(pattern: readonly string[], words: readonly string[]): string[] | undefined {
  if (!wildcard(programOf(pattern))(programOf(words))) return undefined;
  const given = words.slice(1);
  const spellings = programOf(words) === "rm" ? [...given, ...given.map(asUsualForRm)] : given;
  const letters = spellings.filter((word) => SHORT_OPTIONS.test(word)).join("");
  return pattern.slice(1).filter((word) =>
    !given.some(wildcard(word)) &&
    !(SHORT_OPTIONS.test(word) && [...word].every((letter) => letters.includes(letter)))
  );
}

/** `-R` and `--recursive` are `-r`, and `--force` is `-f`. */
function asUsualForRm(word: string): string {
  return word.replace(/^--(?:(r)ecursive|(f)orce)$/, "-$1$2").replace("R", "r");
}

/** The first word of these says what they do, so `git add $FILES` is no `git push`. */
const HAS_SUBCOMMANDS =
  /^(git|gh|p?npm|yarn|pip3?|uv|cargo|go|deno|docker|kubectl|helm|terraform|aws|systemctl|apt(-get)?|brew)$/;
const SUBCOMMAND = /^[a-z][\w-]*$/;
/** Their options that take a text or a folder, as in `git commit -m "$MESSAGE"`. */
const TAKES_TEXT = /^(-[a-z]*[mF]|-C|--(message|body|title|notes|file))$/;
/** Everyday expansions whose value is a folder, a date or a branch. */
const NO_OPTION =
  /^\$(\{?(HOME|PWD|TMPDIR)\b|\((pwd|mktemp|date|git branch --show-current|git rev-parse)\b[^;&|\n]*\))/;
const EXPANSIONS = /\$\([^()]*\)|\$\{[^{}]*\}|`[^`]*`|\$[\w@*?#!$]+|\$[({].*|`.*/gs;

/** Whether a command lacks some words of `pattern`, each of which one of its expansions could be. */
export function mayHaveWords(pattern: readonly string[], words: readonly string[]): boolean {
  const lacked = lacking(pattern, words);
  if (!lacked?.length) return false;
  const hasSubcommands = HAS_SUBCOMMANDS.test(programOf(words));
  const given = words.filter((_, at) =>
    at > 0 && !(hasSubcommands && TAKES_TEXT.test(words[at - 1]))
  );
  if (hasSubcommands && SUBCOMMAND.test(lacked[0]) && lacked[0] === pattern[1]) {
    if (SUBCOMMAND.test(given.find((word) => !/^(-C$|--no-)/.test(word)) ?? "")) return false;
  }
  const options = given.slice(0, given.includes("--") ? given.indexOf("--") : undefined)
    .filter((word) => !NO_OPTION.test(word));
  return lacked.every((wanted) =>
    (wanted[0] === "-" ? options : given).some((word) => mayBe(word, wanted))
  );
}

/** `$FLAG` and `--$FLAG` may be `--force`, and `$DIR/a.txt` may not. */
function mayBe(word: string, wanted: string): boolean {
  const form = word.replace(EXPANSIONS, "*");
  if (form === word) return false;
  return wildcard(form)(wanted.replaceAll("*", "")) ||
    (SHORT_OPTIONS.test(wanted) && /^-[A-Za-z]*\*+$/.test(form));
}

/** Clearing these out of a whole tree is routine, and changes nothing that anyone wrote. */
const BY_PRODUCT = /^(\*\.py[co]|__pycache__|\.\w+_cache|\.DS_Store|node_modules)$/;
const FILE_NAME = /[^.]\.\w+$/;

/**
 * Tests a path against a line of a `.gitignore`. A folder stands for all that is in it, and a
 * path that is a glob for all that it could name, unless the test `isExact`.
 */
export function pathMatcher(
  line: string,
  isExact = false,
): (path: string, isRootKnown: boolean) => boolean {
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
  return (path, isRootKnown) => {
    // A shell's * passes over hidden files, which `find` does not.
    const glob = path.includes("**") ? path : path.replace(/(^|\/)\*/g, "$1[!.]*");
    const names = glob.split("/").filter((name) => name && name !== ".");
    // Where the agent's folder is not known, the path may start in it at any depth.
    const isAdrift = (!isRootKnown && /^(\/|\.\.|[A-Za-z]:)/.test(path)) || path.startsWith("~") ||
      EXPANSION.test(path);
    return meets(pattern, names, !isExact) ||
      ((isAdrift || !isAnchored) && meets(["**", ...pattern], names, false));
  };
}
