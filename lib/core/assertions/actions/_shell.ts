/** Walks a shell script for the simple commands that it would run, and the files that they change. */

import { expandBraces } from "../../../base/text/glob.ts";
import { BASH } from "../packages.ts";
import { asBash, mayDiffer, scriptOf } from "./_powershell.ts";
import {
  changedBy,
  type Inner,
  innerOf,
  programOf,
  removedBy,
  under,
  UNKNOWN,
} from "./_programs.ts";
import type { Command, Redirection, SyntaxNode, Word, WordPart } from "./_unbash.ts";

/** Scripts within scripts, such as `sh -c "eval …"`. */
const DEEPEST = 20;
const MOST_BRACES = 8;

export class Shell {
  readonly commands: string[][] = [];
  readonly writes: string[] = [];
  /** Those of the writes that take a folder's contents with them. */
  readonly removed: string[] = [];
  #variables = new Map<string, string>();
  #depth = 0;
  /** Where `cd -` leads, and where each `popd` does. An earlier call may have set them. */
  #previous = UNKNOWN;
  #pushed: readonly string[] = [];

  /** `folder` is where it starts, and follows each `cd`. */
  constructor(public folder: string) {}

  /** What cannot be parsed might be any command. */
  run(script: string): void {
    const parsed = this.#depth++ < DEEPEST ? BASH.code.parse(script) : undefined;
    if (parsed) this.#visit(parsed);
    else this.commands.push([UNKNOWN]);
    this.#depth--;
  }

  /** What Bash would not read alike might be any command, besides those that it seems to be. */
  runPowerShell(script: string): void {
    const from = this.commands.length;
    this.run(asBash(script));
    if (mayDiffer(script, this.commands.slice(from))) this.commands.push([UNKNOWN]);
  }

  /** Runs a program with no shell around it. `input` is its standard input, if that is written out. */
  exec(words: readonly string[], input?: string): void {
    this.commands.push([...words]);
    const program = programOf(words);
    if (/^(cd|pushd|popd)$/.test(program)) this.#move(program, words.slice(1));
    if (/^(read|unset)$/.test(program)) { for (const name of words) this.#variables.delete(name); }
    this.writes.push(...changedBy(words, input).map((path) => under(this.folder, path)));
    this.removed.push(...removedBy(words).map((path) => under(this.folder, path)));
    const script = scriptOf(words);
    if (script !== undefined) this.#apart(() => this.runPowerShell(script));
    for (const inner of innerOf(words, input)) this.#runInner(inner, input, program === "eval");
  }

  #move(program: string, words: readonly string[]): void {
    const [from, pushed] = [this.folder, this.#pushed];
    const to = words.find((word) => !/^-./.test(word)) ?? "~";
    if (program === "popd") [this.folder = UNKNOWN, ...this.#pushed] = pushed;
    else this.folder = to === "-" ? this.#previous : under(from, to);
    if (program === "pushd") this.#pushed = [from, ...pushed];
    this.#previous = from;
  }

  #runInner(inner: Inner, input: string | undefined, isSameShell: boolean): void {
    if (typeof inner !== "string") return this.exec(inner, input);
    return isSameShell ? this.run(inner) : this.#apart(() => this.run(inner));
  }

  #apart(run: () => void): void {
    const before = [this.folder, this.#previous, this.#pushed, new Map(this.#variables)] as const;
    run();
    [this.folder, this.#previous, this.#pushed, this.#variables] = before;
  }

  /** A branch may or may not run, so a variable that it changes is not known after it. */
  #perhaps(run: () => void): void {
    const before = new Map(this.#variables);
    run();
    for (const [name, value] of before) {
      if (this.#variables.get(name) !== value) this.#variables.set(name, `$${name}`);
    }
  }

  #visit(node: SyntaxNode): void {
    if ("errors" in node && node.errors?.length) this.commands.push([UNKNOWN]);
    const within = () => {
      // The parser works some children out on demand, so they are not among a node's own keys.
      const fields = (node as { toJSON?(): object }).toJSON?.() ?? node;
      for (const child of Object.values(fields).flat()) {
        if (typeof child === "object" && child !== null && "type" in child) {
          this.#visit(child as SyntaxNode);
        }
      }
    };
    if (node.type === "Command") return this.#command(node);
    if (node.type === "For") this.#variables.delete(node.name.value);
    const isApart = /^(Subshell|CommandExpansion|ProcessSubstitution)$/.test(node.type) ||
      (node.type === "Statement" && node.background);
    if (isApart) this.#apart(within);
    else if (node.type === "CompoundList" || node.type === "AndOr") this.#perhaps(within);
    else within();
    if (node.type === "Redirect" && node.target && node.operator.includes(">")) {
      const [target] = this.#expanded(node.target);
      const isDescriptor = node.operator === ">&" && /^(\d+|-)$/.test(target);
      if (target && !isDescriptor && !target.startsWith("/dev/")) {
        this.writes.push(under(this.folder, target));
      }
    }
  }

  #command({ name, prefix, suffix, args, redirects }: Command): void {
    for (const part of [...prefix, ...name ? [name] : [], ...suffix]) this.#visit(part);
    const words = [...name ? [name] : [], ...args]
      .flatMap((word) => word.type === "Word" ? this.#expanded(word) : word.text);
    for (const each of name ? args : prefix) {
      if (each.type !== "Assignment") continue;
      if (each.value.type !== "Word" || each.append) this.#variables.delete(each.name);
      else this.#variables.set(each.name, this.#textOf(each.value));
    }
    if (words.length > 0) {
      this.exec(
        words,
        redirects.map((each) => this.#inputOf(each)).findLast(Boolean),
      );
    }
  }

  #inputOf(redirect: Redirection): string | undefined {
    if (redirect.type === "HereDoc") return redirect.body.text;
    return redirect.type === "HereString" && redirect.target
      ? this.#textOf(redirect.target)
      : undefined;
  }

  /** The words that one becomes. A variable that the script has not set stays as it is written. */
  #expanded(word: Word): string[] {
    const [text, { parts = [] }] = [this.#textOf(word), word];
    if (parts.some(({ type }) => type === "BraceExpansion")) {
      return text.split("{").length > MOST_BRACES ? [UNKNOWN] : expandBraces(text);
    }
    const isSplit = parts.some((part) => this.#valueOf(part) !== undefined);
    return isSplit ? text.match(/(?:\$\([^()]*\)|\S)+/g) ?? [] : [text];
  }

  #textOf({ parts, value }: Word): string {
    const textOf = (part: WordPart): string =>
      part.type === "DoubleQuoted"
        ? part.parts.map(textOf).join("")
        : this.#valueOf(part) ?? ("value" in part ? part.value : part.text);
    return parts?.map(textOf).join("") ?? value;
  }

  #valueOf({ type, text }: WordPart): string | undefined {
    const isVariable = type === "SimpleExpansion" || type === "ParameterExpansion";
    return isVariable ? this.#variables.get(text.replace(/^\$\{?|\}$/g, "")) : undefined;
  }
}
