import { formatCount, plural } from "../../base/text/wording.ts";
import { displayName } from "../../core/io/files.ts";
import { environment } from "../../core/io/permissions.ts";
import { ownLines, printErr, printOut } from "../../core/io/terminal.ts";
import { type Replaced, sanitize as sanitizeFile } from "../../features/sanitize/sanitize.ts";
import type { Command } from "../command.ts";

export const sanitize: Command = {
  summary: "Remove credentials and personal data from recordings",
  operands: "FILE",
  arity: [1, 1],
  description:
    `Rewrites JSON, JSON Lines, server-sent text, CSV or TSV with credentials, e-mail addresses,
    phone numbers, cards, IBANs and US social security numbers replaced by placeholders, the same
    value always by the same one. All else stays as it was. A FILE of - is stdin.

    A YAML cassette, a cassette with encoded bodies and Inspect's .eval are written as JSON Lines.

    It cannot find names, street addresses or anything else that has no fixed format. Set
    AGENTPROOF_SANITIZE_KEY to a secret to keep placeholders the same across files.`,
  flags: {
    output: { value: "FILE", short: "o", help: "Write to a file instead of stdout" },
    "in-place": { help: "Replace the original, in one step" },
    pattern: { value: "REGEX", repeatable: true, help: "Also replace what this pattern matches" },
  },
  examples: [
    ["Make a copy that is safe to commit", "raw.jsonl --output recordings.jsonl"],
    ["Replace customer numbers too", "recordings.jsonl --in-place --pattern 'CUST-\\d+'"],
  ],
  needs: (args) => args.has("output") || args.has("in-place") ? ["write"] : [],
  async run(args) {
    const [file] = args.operands;
    const [named, inPlace] = [args.text("output"), args.has("in-place")];
    const { replaced, converted } = await sanitizeFile(file, {
      output: named === "-" || (named === undefined && !inPlace) ? printOut : named,
      inPlace,
      patterns: args.list("pattern"),
      key: environment("AGENTPROOF_SANITIZE_KEY"),
    });
    printErr(ownLines(...tally(displayName(file), replaced)));
    if (converted) {
      printErr(
        ownLines("Its conversations were written as JSON Lines, and the rest was left out."),
      );
    }
    return 0;
  },
};

function* tally(file: string, replaced: readonly Replaced[]): Generator<string> {
  const total = replaced.reduce((sum, { occurrences }) => sum + occurrences, 0);
  yield `AgentProof sanitize ${file} · ${plural(total, "replacement")}`;
  const width = Math.max(...replaced.map(({ kind }) => kind.length));
  for (const { kind, occurrences, values } of replaced) {
    const distinct = values < occurrences ? ` (${formatCount(values)} distinct)` : "";
    yield `  ${kind.padEnd(width)}  ${formatCount(occurrences)}${distinct}`;
  }
}
