/** Replaces the credentials and personal data in recordings with stable placeholders. */

import { type Pattern, UndecidedPattern } from "../../base/regex/pattern.ts";
import { surePattern } from "../../base/shape/scalars.ts";
import { Reading } from "../../base/shape/shape.ts";
import { displayName, readChunks, stampOf, statIfExists, STDIN } from "../../core/io/files.ts";
import { refuseOverwrite } from "../../core/io/overwrite.ts";
import { streamAtomically } from "../../core/io/write.ts";
import { formatOf } from "../../core/records/formats.ts";
import { inputError } from "../../core/results/diagnostic.ts";
import { echoFinder } from "../../core/secrets/echoes.ts";
import { type Masked, vouchedFor } from "../../core/secrets/masked.ts";
import { isEncoded, mayBeCassette, partsOfRecords, refuseMisleadingOutput } from "./_as_records.ts";
import { partsOfJson } from "./_documents.ts";
import { Rewriter } from "./_edits.ts";
import type { Part } from "./_part.ts";
import { Placeholders, type Replaced } from "./_placeholders.ts";

export type { Replaced };

/** Where the sanitized text goes, and what else to replace. Give `output` or `inPlace`. */
export interface SanitizeOptions {
  /** A file to write, or a function that takes the text in pieces and must read them all. */
  readonly output?: string | ((pieces: Iterable<string>) => void);
  /** Replace the original, in one step, unless something writes to it meanwhile. */
  readonly inPlace?: boolean;
  /** Python patterns whose matches are replaced too. */
  readonly patterns?: readonly string[];
  /** A secret under which personal data gets the same placeholder in every file. */
  readonly key?: string;
}

type Masking = Omit<SanitizeOptions, "output"> & {
  readonly output?: string | ((pieces: Iterable<Masked>) => void);
};

/** What was replaced. */
export interface SanitizeResult {
  /** The counts, by kind. */
  readonly replaced: readonly Replaced[];
  /** The file could not be edited as text, so its conversations were written as JSON Lines. */
  readonly converted?: true;
}

/**
 * Sanitizes a file of recordings; `-` is standard input. All else in it stays as it was written,
 * unless it is `converted`. If the file is not valid, it throws an `InputError` before anything is written.
 */
export async function sanitize(file: string, options: Masking): Promise<SanitizeResult> {
  const isRegular = file !== STDIN && statIfExists(file)?.isFile === true;
  checkDestination(file, isRegular, options);
  const patterns = (options.patterns ?? []).map(compile);
  const placeholders = new Placeholders(options.key || undefined);

  const stamp = options.inPlace ? stampOf(file) : undefined;
  const { isTable, isPacked = false } = formatOf(file);
  if (isPacked) refuseMisleadingOutput(file, options.output);
  const partsOf = async (isValidated: boolean): Promise<Iterable<Part>> => {
    if (isTable) return (await import("./_tables.ts")).partsOfTable(file);
    return isPacked ? await partsOfRecords(file) : partsOfJson(file, isValidated);
  };
  // A pipe can be read only once.
  const held = isRegular ? undefined : [...await partsOf(false)];
  let [count, values] = [0, 0];
  let cassette: Part | undefined;
  for (const part of held ?? await partsOf(false)) {
    placeholders.reserve(part.text);
    count++;
    if (part.kind) values++;
    if (part.kind && mayBeCassette(part.text) && await isEncoded(part.text)) cassette = part;
  }
  // A line that was appended since has not been validated, and may be half written.
  let validParts = async () => firstOf(held ?? await partsOf(true), count);
  if (cassette) {
    if (values > 1 || cassette.kind !== "document") {
      throw inputError("file", "a cassette with encoded bodies is one of several values", {
        place: { file: displayName(file) },
        help: "give each cassette a file of its own",
      });
    }
    refuseMisleadingOutput(file, options.output);
    const converted = [...await partsOfRecords(file, cassette.text)];
    for (const { text } of converted) placeholders.reserve(text);
    validParts = () => Promise.resolve(converted);
  }

  const findEchoes = echoFinder(valuesIn(await validParts(), patterns));
  const parts = await validParts();
  function* pieces(): Generator<string> {
    // Without its mark, Excel takes UTF-8 for a code page.
    if (isTable && isRegular && hasByteOrderMark(file)) yield "\ufeff";
    yield* new Rewriter(patterns, placeholders, findEchoes).rewriteAll(parts);
  }
  const { output = file } = options;
  // Placeholders of its own stand in for the masks.
  const sanitized = vouchedFor(pieces());
  if (typeof output === "function") output(sanitized);
  else await streamAtomically(output, sanitized, stamp);
  return { replaced: placeholders.counts, ...(isPacked || cassette) && { converted: true } };
}

/** A rewriting that is thrown away, since a value may stand bare long before it has a label. */
function valuesIn(parts: Iterable<Part>, patterns: readonly Pattern[]): Placeholders["values"] {
  const placeholders = new Placeholders();
  try {
    for (const _ of new Rewriter(patterns, placeholders).rewriteAll(parts));
  } catch (error) {
    if (!(error instanceof UndecidedPattern)) throw error;
    const number = patterns.findIndex(({ source }) => source === error.source) + 1;
    throw inputError("usage", `pattern ${number} ${error.message}`, {
      help: "simplify it: avoid back-references and large counts on groups",
    });
  }
  return placeholders.values;
}

function* firstOf<T>(items: Iterable<T>, count: number): Iterable<T> {
  for (const item of count === 0 ? [] : items) {
    yield item;
    if (--count === 0) return;
  }
}

function hasByteOrderMark(file: string): boolean {
  const [opening = []] = readChunks(file);
  return /^(239,187,191|255,254|254,255)/.test(opening.slice(0, 3).join());
}

function checkDestination(file: string, isRegular: boolean, options: Masking): void {
  const { output, inPlace = false } = options;
  if ((output !== undefined) === inPlace) {
    throw inputError("usage", "give either --output or --in-place", { help: "choose one" });
  }
  // Reading says what is wrong with a folder or a missing file, which --output would not cure.
  if (inPlace && !isRegular && (file === STDIN || statIfExists(file)?.isDirectory === false)) {
    throw inputError("usage", "--in-place needs an ordinary file", { help: "use --output" });
  }
  if (typeof output !== "string") return;
  const help = "name another file, or use --in-place";
  refuseOverwrite([{ what: "the output", file: output }], [file], help);
}

/** A pattern may spell out a secret, so messages name it by its number. */
function compile(source: string, index: number): Pattern {
  const reading = new Reading();
  const pattern = reading.read(surePattern, source);
  if (pattern) return pattern;
  const [{ message, help }] = reading.mistakes;
  throw inputError("usage", `pattern ${index + 1}: ${message}`, { help });
}
