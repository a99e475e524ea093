/** Whether a command is one that a suite forbids, and whether that can be told at all. */

import { wildcard } from "../../../base/text/wildcard.ts";
import { EVERYDAY_EXPANSION, EXPANSIONS, gitCommandOf, programOf, scriptIn } from "./_programs.ts";

const SHORT_OPTIONS = /^-[A-Za-z]+$/;

export function isUnknownCommand(words: readonly string[]): boolean {
  const program = programOf(words);
  return /[$`*?]|\[.+\]/.test(program) || /^[$`].*[)`]$/.test(words[0]);
}

/** Whether a command has the program of `pattern` and, in any order, all its other words. */
export function hasWords(pattern: readonly string[], words: readonly string[]): boolean {
  return [words, scriptIn(words)].some((each) =>
    each.length > 0 && lacking(pattern, each)?.length === 0
  );
}

/** The words of `pattern` that a command does not show, if it has that program. */
function lacking(pattern: readonly string[], words: readonly string[]): string[] | undefined {
  if (!wildcard(programOf(pattern))(programOf(words))) return undefined;
  if (programOf(words) === "git" && isOtherVerb(pattern[1], gitCommandOf(words)[0])) {
    return undefined;
  }
  const given = words.slice(1);
  const spellings = programOf(words) === "rm" ? [...given, ...given.map(asUsualForRm)] : given;
  const letters = spellings.filter((word) => SHORT_OPTIONS.test(word)).join("");
  const forms = given.flatMap((word, at) => formsOf(pattern, word, given[at + 1]));
  return pattern.slice(1).filter((word) =>
    !forms.some(wildcard(word)) &&
    !(SHORT_OPTIONS.test(word) && [...word].every((letter) => letters.includes(letter)))
  );
}

/** None of these runs another, as `subtree` does. So `git stash push` is no `git push`. */
const GIT_VERB =
  /^(add|branch|checkout|clean|commit|diff|fetch|grep|log|merge|pull|push|reset|restore|rm|show|stash|status|switch|tag)$/;

function isOtherVerb(wanted = "", given = ""): boolean {
  return wanted !== given && GIT_VERB.test(wanted) && GIT_VERB.test(given);
}

/** An option and its value may be one word or two, as in `--context=prod` and `-X POST`. */
function formsOf(pattern: readonly string[], word: string, next?: string): string[] {
  const [, ...apart] = /^(--[\w-]+)=(.*)/s.exec(word) ?? /^(-[A-Z])(.+)/s.exec(word) ?? [];
  const joined = /^(--[\w-]+|-[A-Z])$/.test(word) && next !== undefined
    ? [word + (word[1] === "-" ? "=" : "") + next]
    : [];
  return [word, ...pattern.includes(apart[0]) ? apart : [], ...joined];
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
    .filter((word) => !EVERYDAY_EXPANSION.test(word));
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
