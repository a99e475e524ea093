/** While nothing recurs, only so many look-ups in each round are worth their cost. */
const LOOKS_IN_A_ROUND = 32;

/** Remembers what was made for each key. At its limit it starts again, so memory stays bounded. */
export class Memo<Key, Value> {
  readonly #values = new Map<Key, Value>();
  readonly #most: number;
  #misses = 0;

  constructor(most: number) {
    this.#most = most;
  }

  get(key: Key): Value | undefined {
    const value = this.#values.get(key);
    if (value !== undefined) this.#misses = 0;
    return value;
  }

  /** Gives the value back. */
  keep(key: Key, value: Value): Value {
    if (this.#values.size >= this.#most) this.#values.clear();
    this.#values.set(key, value);
    return value;
  }

  /** For keys that take time to make. It is seldom true once a whole memo's worth were all new. */
  isWorthAsking(): boolean {
    return ++this.#misses <= this.#most || this.#misses % this.#most < LOOKS_IN_A_ROUND;
  }
}
