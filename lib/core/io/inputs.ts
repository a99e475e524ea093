/**
 * What a command has read, and whether it has changed since. The functions that read files and
 * expand globs take the notes, so no command has to list its own inputs.
 *
 * Changes are found by looking again. The system's file events can miss a folder that is mounted in
 * a container, and cannot be asked about a folder that does not exist yet.
 */

/** By file, a text that changes when the file does. */
type Stamps = ReadonlyMap<string, string>;

let noting: Inputs | undefined;

/** Notes a file or a glob. Call it before the reading, so that a change meanwhile counts too. */
export function noteInput(name: string, look: () => Stamps): void {
  noting?.add(name, look);
}

/** Whether inputs are being noted, which means that the command may run again. */
export function isNotingInputs(): boolean {
  return noting !== undefined;
}

export class Inputs {
  readonly #inputs = new Map<string, { readonly look: () => Stamps; readonly seen: Stamps }>();

  /** Notes all that is read while `work` runs. */
  async during<T>(work: () => Promise<T>): Promise<T> {
    noting = this;
    try {
      return await work();
    } finally {
      noting = undefined;
    }
  }

  add(name: string, look: () => Stamps): void {
    if (!this.#inputs.has(name)) this.#inputs.set(name, { look, seen: attempt(name, look) });
  }

  /** The files that have changed, come or gone, each with its present stamp. */
  changes(): { readonly file: string; readonly stamp?: string }[] {
    const changed = new Map<string, string | undefined>();
    for (const [name, { look, seen }] of this.#inputs) {
      const now = attempt(name, look);
      for (const file of [...seen.keys(), ...now.keys()]) {
        if (now.get(file) !== seen.get(file)) changed.set(file, now.get(file));
      }
    }
    return Array.from(changed, ([file, stamp]) => ({ file, stamp }));
  }
}

/** The command reports the error. Here it is only one more state that an input can be in. */
function attempt(name: string, look: () => Stamps): Stamps {
  try {
    return look();
  } catch {
    return new Map([[name, "unreadable"]]);
  }
}
