/**
 * Code that only some suites need. Reading a suite is synchronous, because it may have a million
 * cases, so whoever reads one first loads what it names.
 */
export class Lazy<T> {
  /** What checks have asked for as they were compiled, and need by the time that they judge. */
  static readonly wanted: Set<Lazy<unknown>> = new Set();
  readonly #import: () => Promise<T>;
  #code?: T;

  constructor(load: () => Promise<T>) {
    this.#import = load;
  }

  /** Code that is at hand already. */
  static of<T>(code: T): Lazy<T> {
    const part = new Lazy<T>(() => Promise.resolve(code));
    part.provide(code);
    return part;
  }

  get isLoaded(): boolean {
    return this.#code !== undefined;
  }

  get code(): T {
    if (this.#code === undefined) throw new Error("a part was used before it was loaded");
    return this.#code;
  }

  want(): void {
    if (!this.isLoaded) Lazy.wanted.add(this);
  }

  async load(): Promise<void> {
    try {
      this.#code ??= await this.#import();
    } finally {
      Lazy.wanted.delete(this);
    }
  }

  /** For callers that cannot wait, and have the code at hand. */
  provide(code: T): void {
    this.#code = code;
    Lazy.wanted.delete(this);
  }
}

export async function loadAll(parts: Iterable<Lazy<unknown>>): Promise<void> {
  await Promise.all(Array.from(parts, (part) => part.load()));
}
