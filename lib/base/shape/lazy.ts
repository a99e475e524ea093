/**
 * Code that is loaded only for suites that need it. Reading a suite is synchronous, because it may
 * have a million cases, so a reader that needs such code stops, and is run again once it is there.
 */

export class Lazy<T> {
  readonly #load: () => Promise<T>;
  #loaded?: T;

  constructor(load: () => Promise<T>) {
    this.#load = load;
  }

  /** The code. Call this only within {@linkcode withCode}, unless it has been provided. */
  get code(): T {
    if (this.#loaded === undefined) throw new NotLoaded(this);
    return this.#loaded;
  }

  async load(): Promise<void> {
    this.#loaded ??= await this.#load();
  }

  /** For callers that cannot wait, and have imported the code themselves. */
  provide(code: T): void {
    this.#loaded = code;
  }
}

/** It must pass through whatever catches errors on its way up. */
export class NotLoaded extends Error {
  constructor(readonly part: Lazy<unknown>) {
    super("a part of AgentProof could not be loaded; install its dependencies");
  }
}

/** The result of `read`: at once if it needed nothing new, which is nearly always. */
export function withCode<T>(read: () => T): T | Promise<T> {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof NotLoaded)) throw error;
    return error.part.load().then(() => withCode(read));
  }
}
