/**
 * Code that only some suites need. Reading a suite is synchronous, because it may have a million
 * cases, so whoever reads one first loads what it names.
 */
export class Lazy<T> {
  readonly #import: () => Promise<T>;
  #code?: T;

  constructor(load: () => Promise<T>) {
    this.#import = load;
  }

  get isLoaded(): boolean {
    return this.#code !== undefined;
  }

  get code(): T {
    if (this.#code === undefined) throw new Error("a part was used before it was loaded");
    return this.#code;
  }

  async load(): Promise<void> {
    this.#code ??= await this.#import();
  }

  /** For callers that cannot wait, and have the code at hand. */
  provide(code: T): void {
    this.#code = code;
  }
}

export async function loadAll(parts: readonly Lazy<unknown>[]): Promise<void> {
  await Promise.all(parts.map((part) => part.load()));
}
