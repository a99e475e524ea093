/**
 * Compares the pattern matcher with CPython on seeded random patterns, valid and not.
 *
 * usage: deno run -A tools/compare_with_python.ts [SEED] [PATTERNS]
 */

import { Pattern, PatternError, pythonPattern } from "../lib/base/regex/pattern.ts";
import { parsePython } from "../lib/base/regex/python.ts";

const ORACLE = `
import json, re, sys, warnings
warnings.simplefilter("ignore")
def answer(pattern, texts):
    try:
        compiled = re.compile(pattern)
    except Exception:
        return "error"
    try:
        return [(m := compiled.search(text)) and m.group() for text in texts]
    except SystemError:
        return "crash"
json.dump([answer(*trial) for trial in json.load(sys.stdin)], sys.stdout)
`;

const ATOMS = String
  .raw`a a a b b c A . \w \W \d \s \S \n [ab] [^a] [a-c] [\W\d] [^\W_] é ß ſ K İ 😀
  ^ $ \b \B \A \Z [A-Z] [é-ÿ] \x61 \141`.split(/\s+/);
const REFERENCES = ["\\1", "\\2", "(?P=n)"];
const COUNTS = "* + ? *? +? ?? *+ ++ ?+ {2} {0,2} {1,3}? {2,} {,2}+ {0}".split(" ");
const GROUPS = "( ( (?: (?: (?= (?! (?<= (?<! (?> (?i: (?-i: (?s: (?m: (?P<n> (?(1)".split(" ");
const NOISE = [..."()[]{}|\\?*+-^,#<>=!:P 0189aixN\n"];
const FLAGS = ["", "", "", "(?i)", "(?m)", "(?s)", "(?a)", "(?x)", "(?ai)"];
const LETTERS = [..."aaaabbbcAB \n1_éÉßsSkKıi😀٣"];

let [seed = 1, total = 20_000] = Deno.args.map(Number);

function below(limit: number): number {
  seed = seed * 48271 % 2147483647;
  return seed % limit;
}

function pick<T>(items: readonly T[]): T {
  return items[below(items.length)];
}

function several(most: number, make: () => string): string[] {
  return Array.from({ length: below(most + 1) }, make);
}

function randomPattern(depth: number): string {
  const term = () => {
    const atom = depth > 0 && below(3) === 0
      ? `${pick(GROUPS)}${randomPattern(depth - 1)})`
      : pick(below(25) === 0 ? REFERENCES : below(2) ? ATOMS : ["a", "b"]);
    return atom + (below(3) === 0 ? pick(COUNTS) : "");
  };
  const branch = () => several(3, term).join("");
  return below(4) === 0 ? `${branch()}|${branch()}` : branch();
}

function ourAnswer(source: string, texts: string[]): unknown {
  try {
    const pattern = pythonPattern(source);
    // An atomic group is never left to the runtime, so this one tries the counting matcher.
    const counting = new Pattern(source, { type: "atomic", body: parsePython(source) });
    return texts.map((text) => {
      const spans = pattern.spans(text);
      const agree = JSON.stringify(spans) === JSON.stringify(counting.spans(text)) &&
        pattern.test(text) === spans.length > 0;
      return !agree ? "?" : spans[0] ? text.slice(spans[0].start, spans[0].end) : null;
    });
  } catch (error) {
    if (error instanceof PatternError) return "error";
    throw error;
  }
}

const trials = Array.from({ length: total }, (): [string, string[]] => {
  const body = below(5) === 0 ? several(8, () => pick(NOISE)).join("") : randomPattern(3);
  const text = () => several(8, () => pick(below(2) ? LETTERS : ["a", "b"])).join("");
  return [pick(FLAGS) + body, Array.from({ length: 8 }, text)];
});

const python = new Deno.Command("python3", {
  args: ["-c", ORACLE],
  stdin: "piped",
  stdout: "piped",
})
  .spawn();
await new Blob([JSON.stringify(trials)]).stream().pipeTo(python.stdin);
const answers: unknown[] = await new Response(python.stdout).json();

let disagreements = 0;
trials.forEach(([source, texts], index) => {
  const [ours, theirs] = [ourAnswer(source, texts), answers[index]];
  if (theirs === "crash" || JSON.stringify(ours) === JSON.stringify(theirs)) return;
  disagreements++;
  console.log(JSON.stringify({ source, texts, ours, theirs }));
});
console.log(`${total} patterns, ${disagreements} disagreements`);
Deno.exit(disagreements === 0 ? 0 : 1);
