/** Reads the samples of Inspect's `.eval` log, which is a ZIP archive with a JSON file for each. */

import { Buffer } from "node:buffer";
import { readChunks } from "../io/files.ts";
import { MAX_DOCUMENT_LENGTH } from "../io/text.ts";
import { inputError } from "../results/diagnostic.ts";
import { Unzip, type UnzipDecoderConstructor } from "./_fflate.ts";
import { withLostSamples } from "./_lost.ts";
import { unpackedText } from "../io/unpack.ts";
import { type Origin, parseSource, type Source } from "./source.ts";

const SAMPLE = /^samples\/.*\.json$/s;
/** The second is there from the start, and the first once the evaluation has ended. */
const HEADERS = ["header.json", "_journal/start.json"];

/** ZIP's numbers for the ways in which Inspect compresses. */
const METHODS = new Map([[0, ""], [8, "raw"], [93, "zstd"]]);

export function* readEvalArchive(file: string, origin: Origin): Generator<Source> {
  let header: Source | undefined;
  const samples = function* () {
    // Inspect appends a sample that it ran again under the same name, and the last one counts.
    const lastOf = new Map(Array.from(entriesOf(file, origin), ({ name }, at) => [name, at]));
    let at = 0;
    for (const { name, text } of entriesOf(file, origin)) {
      if (lastOf.get(name) !== at++) continue;
      const source = parseSource(text(), { ...origin, file: `${origin.file}/${name}` });
      if (source && SAMPLE.test(name)) yield source;
      else header = source ?? header;
    }
    if (!header) throw unreadable(origin, "the archive is not an Inspect log, or is cut off");
  };
  yield* withLostSamples(samples(), () => header!);
}

function unreadable({ kind, file }: Origin, message: string): Error {
  const help = "write it as JSON, with: inspect log convert --to json";
  return inputError(kind, message, { place: { file }, help });
}

/** One at a time, since the archive may be larger than memory. */
function* entriesOf(file: string, origin: Origin): Generator<{ name: string; text(): string }> {
  const ready: { name: string; method: number; parts: Uint8Array[] }[] = [];
  const archive = new Unzip((entry) => {
    const { name, compression: method } = entry;
    const isWanted = SAMPLE.test(name) || HEADERS.includes(name);
    const parts: Uint8Array[] = [];
    let size = 0;
    entry.ondata = (error, part, isLast) => {
      if (error || (size += part.length) > MAX_DOCUMENT_LENGTH) throw error ?? new RangeError();
      if (isWanted) parts.push(part);
      if (isWanted && isLast) ready.push({ name, method, parts });
    };
    entry.start();
  });
  for (const method of METHODS.keys()) archive.register(stillPacked(method));
  const push = (chunk: Uint8Array, isLast = false) => {
    try {
      archive.push(chunk, isLast);
    } catch {
      throw unreadable(origin, "the archive is damaged, or has a file that cannot be read");
    }
    return ready.splice(0).map(({ name, method, parts }) => ({
      name,
      text() {
        try {
          return unpackedText(Buffer.concat(parts), METHODS.get(method)!);
        } catch (error) {
          throw unreadable(origin, `${name} in the archive ${(error as Error).message}`);
        }
      },
    }));
  };
  for (const chunk of readChunks(file)) yield* push(chunk.slice());
  yield* push(new Uint8Array(), true);
}

/** The library's own decoders have no limit on what they unpack, and none for Zstandard. */
function stillPacked(method: number): UnzipDecoderConstructor {
  return class {
    static compression = method;
    ondata!: InstanceType<UnzipDecoderConstructor>["ondata"];
    push(part: Uint8Array<ArrayBuffer>, isLast: boolean): void {
      this.ondata(null, part, isLast);
    }
  };
}
