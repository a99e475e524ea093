/** What one search has learnt about a state, so that it never tries the same thing twice. */
export class Visited {
  readonly #length: number;
  readonly #tried: Uint32Array;
  #ends?: Int32Array;

  /** For a run: every character from `runStart` up to `runEnd` is in its set. */
  runStart = 0;
  runEnd = 0;
  /** For a run: going on fails from every position from `failsFrom` to `failsTo`. */
  failsFrom = -2;
  failsTo = -2;

  constructor(textLength: number) {
    this.#length = textLength + 1;
    this.#tried = new Uint32Array((textLength >> 5) + 1);
  }

  /** Marks a position as tried, and tells whether it already was. */
  visit(position: number): boolean {
    const bit = 1 << (position & 31);
    const tried = (this.#tried[position >> 5] & bit) !== 0;
    this.#tried[position >> 5] |= bit;
    return tried;
  }

  /** Where the match through a tried position ended, or -1 if there was none. */
  endFrom(position: number): number {
    return this.#ends ? this.#ends[position] - 1 : -1;
  }

  succeed(position: number, end: number): void {
    (this.#ends ??= new Int32Array(this.#length))[position] = end + 1;
  }

  failAt(position: number): void {
    if (position === this.failsTo + 1) this.failsTo++;
    else if (position === this.failsFrom - 1) this.failsFrom--;
    else this.failsFrom = this.failsTo = position;
  }
}
