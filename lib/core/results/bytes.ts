/** Numbers and texts packed end to end, to be read back in the order they were written. */

const PAGE_BYTES = 64 * 1024;
const MOST_SHARED = 20_000;

const double = new Float64Array(1);
const doubleBytes = new Uint8Array(double.buffer);

export class ByteWriter {
  readonly pages: Uint8Array[] = [];
  readonly sharedTexts: string[] = [];
  readonly #sharedIndexes = new Map<string, number>();
  #page = new Uint8Array();
  #offset = PAGE_BYTES;

  #byte(byte: number): void {
    if (this.#offset === PAGE_BYTES) {
      this.pages.push(this.#page = new Uint8Array(PAGE_BYTES));
      this.#offset = 0;
    }
    this.#page[this.#offset++] = byte;
  }

  /** A whole number below 2^31, seven bits a byte. */
  count(count: number): void {
    for (; count > 0x7f; count >>>= 7) this.#byte(count & 0x7f | 0x80);
    this.#byte(count);
  }

  /** Any number, or none. Most are small and whole, and take a byte or two. */
  number(value: number | undefined): void {
    if (value === undefined) return this.#byte(0);
    if (value === (value & 0xfffffff)) return this.count(value + 2);
    this.#byte(1);
    double[0] = value;
    for (let index = 0; index < 8; index++) this.#byte(doubleBytes[index]);
  }

  /** Code units rather than UTF-8, which could not hold a lone surrogate. */
  text(text: string): void {
    this.count(text.length);
    for (let index = 0; index < text.length; index++) this.count(text.charCodeAt(index));
  }

  /** A text that is likely to recur, and is then stored once. */
  shared(text: string): void {
    let index = this.#sharedIndexes.get(text);
    if (index === undefined && this.sharedTexts.length < MOST_SHARED) {
      this.#sharedIndexes.set(text, index = this.sharedTexts.push(text));
    }
    this.count(index ?? 0);
    if (index === undefined) this.text(text);
  }
}

export class ByteReader {
  readonly #source: ByteWriter;
  #page: Uint8Array = new Uint8Array();
  #nextPage = 0;
  #offset = 0;

  constructor(source: ByteWriter) {
    this.#source = source;
  }

  #byte(): number {
    if (this.#offset === this.#page.length) {
      this.#page = this.#source.pages[this.#nextPage++];
      this.#offset = 0;
    }
    return this.#page[this.#offset++];
  }

  count(): number {
    for (let count = 0, shift = 0;; shift += 7) {
      const byte = this.#byte();
      count |= (byte & 0x7f) << shift;
      if (byte < 0x80) return count;
    }
  }

  number(): number | undefined {
    const tag = this.count();
    if (tag !== 1) return tag === 0 ? undefined : tag - 2;
    for (let index = 0; index < 8; index++) doubleBytes[index] = this.#byte();
    return double[0];
  }

  text(): string {
    let text = "";
    // In pieces, because a call takes only so many arguments.
    for (let left = this.count(); left > 0; left -= 4096) {
      const codes = new Array<number>(Math.min(left, 4096));
      for (let index = 0; index < codes.length; index++) codes[index] = this.count();
      text += String.fromCharCode.apply(null, codes);
    }
    return text;
  }

  shared(): string {
    const index = this.count();
    return index === 0 ? this.text() : this.#source.sharedTexts[index - 1];
  }
}
