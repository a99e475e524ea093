/** Reads a file whose text is compressed or encoded as the records that `check` makes of it. */

import { parseJson } from "../../base/json/parse.ts";
import { stringify } from "../../base/json/stringify.ts";
import { displayName } from "../../core/io/files.ts";
import { isEncodedCassette } from "../../core/records/cassette.ts";
import { readRecords, stemOf } from "../../core/records/files.ts";
import { formatOf } from "../../core/records/formats.ts";
import { Mistakes } from "../../core/records/mistakes.ts";
import { parseSource, type Source } from "../../core/records/source.ts";
import { inputError } from "../../core/results/diagnostic.ts";
import type { Part } from "./_part.ts";

/** Saves parsing all the JSON that is no cassette. */
export function mayBeCassette(json: string): boolean {
  return json.includes('"request"') && /"(?:(?:http_)?interactions|entries)"/.test(json);
}

/** Whether valid JSON is a cassette with a body that cannot be searched as it stands. */
export function isEncoded(json: string): Promise<boolean> {
  return isEncodedCassette(parseJson(json, () => {}));
}

/** A line for each record. `cassette` is the file's text, if that is JSON and has been read. */
export async function partsOfRecords(file: string, cassette?: string): Promise<Iterable<Part>> {
  const mistakes = new Mistakes();
  if (cassette === undefined) return linesOf(await readRecords(file, mistakes), mistakes);
  const source = parseSource(cassette, { file: displayName(file), kind: "recordings", mistakes })!;
  const { conversationsIn } = await import("../../core/records/conversations.ts");
  return linesOf(await conversationsIn(file, [source], stemOf(file)), mistakes);
}

function* linesOf(records: Iterable<Source>, mistakes: Mistakes): Generator<Part> {
  for (const { value } of records) yield { text: `${stringify(value)}\n`, kind: "document" };
  mistakes.throwIfAny();
}

/** Refuses to put JSON Lines in the original's place, or under a name that promises another format. */
export function refuseMisleadingOutput(file: string, output: unknown): void {
  if (typeof output === "function") return;
  if (typeof output === "string" && formatOf(output).name.startsWith("JSON")) return;
  throw inputError("usage", "this file cannot be edited as text, so it is written as JSON Lines", {
    place: { file: displayName(file) },
    help: "give --output a name that ends in .jsonl, and then delete the original",
  });
}
