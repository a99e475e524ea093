/**
 * Unpacks gzip and zlib (RFC 1950 to 1952). The platform's own ways cannot serve: masking is
 * synchronous, loads nothing, and must still search the beginning of a stream that breaks off.
 */

/** What could be unpacked, and why there is no more. Checksums are not verified. */
export interface Inflated {
  readonly bytes: Uint8Array;
  readonly ending: "whole" | "broken" | "too_large";
}

/** A canonical Huffman code: how many symbols have each length, and the symbols in order. */
interface Code {
  readonly counts: Uint16Array;
  readonly symbols: readonly number[];
}

const LONGEST_CODE = 15;
const END_OF_BLOCK = 256;
const LENGTHS_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];
const GZIP = { extra: 4, name: 8, comment: 16, checksum: 2 };

// Thrown to leave the decoder from any depth.
const BROKEN = Symbol("broken");
const TOO_LARGE = Symbol("too large");

/** `packed` has one character a byte, and opens with the header of either format. */
export function inflate(packed: string, mostBytes: number): Inflated {
  const inflater = new Inflater(packed, mostBytes);
  try {
    inflater.read();
    return { bytes: inflater.bytes, ending: "whole" };
  } catch (stop) {
    if (stop !== BROKEN && stop !== TOO_LARGE) throw stop;
    return { bytes: inflater.bytes, ending: stop === BROKEN ? "broken" : "too_large" };
  }
}

let fixedCodes: readonly [Code, Code] | undefined;

class Inflater {
  #bit = 0;
  #output = new Uint8Array(0);
  #length = 0;

  constructor(readonly packed: string, readonly mostBytes: number) {}

  get bytes(): Uint8Array {
    return this.#output.subarray(0, this.#length);
  }

  read(): void {
    if (!this.#isAtGzip()) {
      this.#bits(16);
      return this.#blocks();
    }
    // A file may hold several members, one after another.
    while (this.#isAtGzip()) {
      this.#gzipHeader();
      this.#blocks();
      this.#skipBytes(8);
    }
  }

  #isAtGzip(): boolean {
    return this.packed.startsWith("\x1f\x8b\x08", this.#bit / 8);
  }

  #gzipHeader(): void {
    this.#skipBytes(3);
    const flags = this.#bits(8);
    this.#skipBytes(6);
    if (flags & GZIP.extra) this.#skipBytes(this.#bits(16));
    for (const text of [GZIP.name, GZIP.comment]) if (flags & text) { while (this.#bits(8) !== 0); }
    if (flags & GZIP.checksum) this.#skipBytes(2);
  }

  #blocks(): void {
    for (let isLast = 0; !isLast;) {
      isLast = this.#bits(1);
      const type = this.#bits(2);
      if (type === 0) this.#storedBlock();
      else if (type === 1) this.#codedBlock(...fixedCodes ??= makeFixedCodes());
      else if (type === 2) this.#codedBlock(...this.#codes());
      else throw BROKEN;
    }
  }

  #storedBlock(): void {
    this.#skipBytes(0);
    const length = this.#bits(16);
    if (length + this.#bits(16) !== 0xffff) throw BROKEN;
    for (let left = length; left > 0; left--) this.#put(this.#bits(8));
  }

  #codedBlock(literals: Code, distances: Code): void {
    for (let symbol; (symbol = this.#symbol(literals)) !== END_OF_BLOCK;) {
      if (symbol < END_OF_BLOCK) {
        this.#put(symbol);
        continue;
      }
      const length = symbol === 285 ? 258 : 3 + this.#widened(symbol - 257, 2);
      const distance = 1 + this.#widened(this.#symbol(distances), 1);
      if (distance > this.#length) throw BROKEN;
      for (let left = length; left > 0; left--) this.#put(this.#output[this.#length - distance]);
    }
  }

  /** A length or a distance is a tiny float: `precision` bits of mantissa, then extra bits. */
  #widened(symbol: number, precision: number): number {
    const extra = (symbol >> precision) - 1;
    if (extra <= 0) return symbol;
    const unit = 1 << precision;
    return (unit + symbol % unit << extra) + this.#bits(extra);
  }

  /** The codes that a block describes for itself: of literals and lengths, and of distances. */
  #codes(): [Code, Code] {
    const [literals, distances, described] = [
      this.#bits(5) + 257,
      this.#bits(5) + 1,
      this.#bits(4),
    ];
    const ownLengths = LENGTHS_ORDER.map(() => 0);
    for (const symbol of LENGTHS_ORDER.slice(0, described + 4)) ownLengths[symbol] = this.#bits(3);
    const own = codeOf(ownLengths);
    const lengths: number[] = [];
    while (lengths.length < literals + distances) {
      const symbol = this.#symbol(own);
      const [length = 0, times] = symbol < 16
        ? [symbol, 1]
        : symbol === 16
        ? [lengths.at(-1), 3 + this.#bits(2)]
        : [0, symbol === 17 ? 3 + this.#bits(3) : 11 + this.#bits(7)];
      for (let left = times; left > 0; left--) lengths.push(length);
    }
    return [codeOf(lengths.slice(0, literals)), codeOf(lengths.slice(literals))];
  }

  #symbol({ counts, symbols }: Code): number {
    // `code` counts from the first code of each length, and `first` is that code's symbol.
    for (let length = 1, code = 0, first = 0; length <= LONGEST_CODE; length++) {
      code = code << 1 | this.#bits(1);
      if (code < counts[length]) return symbols[first + code];
      code -= counts[length];
      first += counts[length];
    }
    throw BROKEN;
  }

  #bits(count: number): number {
    if (this.#bit + count > this.packed.length * 8) throw BROKEN;
    let value = 0;
    for (let place = 0; place < count; place++, this.#bit++) {
      value |= (this.packed.charCodeAt(this.#bit >>> 3) >> (this.#bit & 7) & 1) << place;
    }
    return value;
  }

  /** Skips the rest of the current byte too. */
  #skipBytes(count: number): void {
    this.#bit = (Math.ceil(this.#bit / 8) + count) * 8;
  }

  #put(byte: number): void {
    if (this.#length === this.#output.length) {
      if (this.#length === this.mostBytes) throw TOO_LARGE;
      const larger = new Uint8Array(Math.min(this.mostBytes, 1024 + this.#length * 2));
      larger.set(this.#output);
      this.#output = larger;
    }
    this.#output[this.#length++] = byte;
  }
}

/** The code in which each symbol has the length at its index, or 0 if it is unused. */
function codeOf(lengths: readonly number[]): Code {
  const counts = new Uint16Array(LONGEST_CODE + 1);
  for (const length of lengths) counts[length]++;
  const used = [...lengths.keys()].filter((symbol) => lengths[symbol] > 0);
  return { counts, symbols: used.sort((a, b) => lengths[a] - lengths[b]) };
}

function makeFixedCodes(): [Code, Code] {
  const lengthOf = (symbol: number) => symbol < 144 || symbol >= 280 ? 8 : symbol < 256 ? 9 : 7;
  return [
    codeOf(Array.from({ length: 288 }, (_, symbol) => lengthOf(symbol))),
    codeOf(Array.from({ length: 30 }, () => 5)),
  ];
}
