/** Parsed JSON that can say where its parts were written. Positions are worked out on demand. */

import { offsetsIn } from "../../base/json/locate.ts";
import { JsonError, parseJson } from "../../base/json/parse.ts";
import type { Json, Pointer } from "../../base/json/value.ts";
import { positionsIn } from "../../base/text/lines.ts";
import type { Place } from "../results/diagnostic.ts";
import type { Envelope } from "../results/trial.ts";
import type { InputKind, Located, Mistakes } from "./mistakes.ts";

/** A value from a file. */
export interface Source extends Located {
  readonly value: Json;

  /** For the record that a cassette makes, what its conversation was sent with. */
  readonly envelopes?: readonly Envelope[];
}

/** One part of a larger source. */
export function partOf(source: Source, prefix: Pointer, value: Json): Source {
  return { value, place: (pointer, onKey) => source.place([...prefix, ...pointer], onKey) };
}

/** Values from several places, as one list. `whole` is where the list itself is said to be. */
export function listOfSources(items: readonly Source[], whole: Source): Source {
  return {
    value: items.map(({ value }) => value),
    place: ([index, ...rest], onKey) => items[Number(index)]?.place(rest, onKey) ?? whole.place([]),
  };
}

/** JSON text that begins at `firstColumn` on `firstLine` of a file, and its value. */
export class JsonSource implements Source {
  #offsets?: ReturnType<typeof offsetsIn>;
  #positions?: ReturnType<typeof positionsIn>;

  constructor(
    readonly file: string,
    readonly text: string,
    readonly firstLine: number,
    public value: Json = null,
    readonly firstColumn = 1,
  ) {}

  place(pointer: Pointer, onKey?: boolean): Place {
    const { key, value } = (this.#offsets ??= offsetsIn(this.text))(pointer);
    return this.placeAt(onKey ? key : value);
  }

  placeAt(offset: number): Place {
    const { line, column } = (this.#positions ??= positionsIn(this.text))(offset);
    const indent = line === 1 ? this.firstColumn - 1 : 0;
    return { file: this.file, line: this.firstLine + line - 1, column: indent + column };
  }
}

/** The first items of a stream, until one `isLast`, and all of it again. */
export function peek<T>(
  items: Iterable<T>,
  isLast: (item: T, index: number) => boolean,
): [opening: T[], all: Iterable<T>] {
  const rest = items[Symbol.iterator]();
  const opening: T[] = [];
  for (let next; !(next = rest.next()).done;) {
    if (isLast(next.value, opening.push(next.value) - 1)) break;
  }
  return [
    opening,
    (function* () {
      yield* opening;
      yield* { [Symbol.iterator]: () => rest };
    })(),
  ];
}

/** Where some text came from, and where its mistakes go. */
export interface Origin {
  readonly file: string;
  readonly kind: InputKind;
  readonly mistakes: Mistakes;
}

/** Parses JSON that begins on `line` of a file. A syntax error is noted, and gives `undefined`. */
export function parseSource(
  text: string,
  origin: Origin,
  line = 1,
  column = 1,
): Source | undefined {
  const source = new JsonSource(origin.file, text, line, null, column);
  try {
    source.value = parseJson(
      text,
      (pointer, at) => noteRepeatedKey(origin, pointer, source.placeAt(at)),
    );
    return source;
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    const place = source.placeAt(error.offset);
    origin.mistakes.add(origin.kind, `not valid JSON: ${error.message}`, place, error.help);
  }
}

const RECORDED_KEYS: readonly unknown[] = ["actual", "transcript", "tool_calls", "input"];

/** A key within recorded data is not named, because it may be just what a contract forbids. */
export function noteRepeatedKey({ kind, mistakes }: Origin, pointer: Pointer, place: Place): void {
  const recorded = kind !== "suite" ||
    pointer.slice(0, -1).some((key) => RECORDED_KEYS.includes(key));
  const message = recorded ? "a key is repeated" : `the key "${pointer.at(-1)}" is repeated`;
  mistakes.add(kind, message, place, "merge the two, or one of them would be lost");
}

/** Parses JSON Lines, passing over blank ones. Each is parsed only when asked for, and dies young. */
export function* parseLines(
  batches: Iterable<string[]>,
  origin: Origin,
  parse: (text: string, origin: Origin, line: number) => Source | undefined = parseSource,
): Generator<Source> {
  let number = 0;
  for (const lines of batches) {
    for (const line of lines) {
      number++;
      // Files joined with `cat` keep a byte order mark at each seam.
      const text = line[0] === "{" ? line : line.replace(/^\ufeff/, "");
      const source = text[0] === "{" || text.trim() ? parse(text, origin, number) : undefined;
      if (source) yield source;
    }
  }
}
