/** Finds the call that a result belongs to. Ids cannot do it alone: real recordings reuse them. */

/** Whatever a call or a result says about which call it is. */
export interface Identity {
  readonly id?: string;
  readonly name?: string;
  /** The arguments in canonical form, where results repeat them. */
  readonly signature?: string;
}

/** The calls of one turn that share a key, of which those before `next` are answered. */
interface Batch<Call> {
  readonly turn: number;
  readonly calls: Call[];
  next: number;
}

/** Calls with no result yet. A result takes the first match in the latest turn that has one. */
export class Waiting<Call> {
  readonly #batches = new Map<string, Batch<Call>[]>();
  readonly #answered = new Set<Call>();
  /**
   * Most turns make one call, which is answered next. It is indexed only if that does not happen.
   */
  #sole?: [call: Call, identity: Identity, turn: number];
  #latestTurn?: number;

  add(call: Call, identity: Identity, turn: number): void {
    this.#indexSole();
    if (turn === this.#latestTurn) this.#index(call, identity, turn);
    else this.#sole = [call, identity, turn];
    this.#latestTurn = turn;
  }

  #indexSole(): void {
    if (this.#sole) this.#index(...this.#sole);
    this.#sole = undefined;
  }

  #index(call: Call, { id, name, signature }: Identity, turn: number): void {
    const keys = [key(ANY), key(ANY, name), key(id), key(id, name)];
    if (signature !== undefined) keys.push(key(ANY, name, signature), key(id, name, signature));
    for (const key of keys) {
      const batches = this.#batches.get(key) ?? [];
      const latest = batches.at(-1);
      if (latest?.turn === turn) latest.calls.push(call);
      else batches.push({ turn, calls: [call], next: 0 });
      this.#batches.set(key, batches);
    }
  }

  /** Removes and returns the call that fits best. Two ids that differ never fit. */
  take({ id, name, signature }: Identity): Call | undefined {
    if (this.#sole && signature === undefined) {
      const [call, sole] = this.#sole;
      if (sole.id === id && (name === undefined || sole.name === name)) {
        this.#sole = undefined;
        return call;
      }
    }
    this.#indexSole();
    const named = (id: Id) =>
      (signature === undefined ? undefined : this.#take(key(id, name, signature))) ??
        this.#take(key(id, name));
    if (id === undefined) return named(ANY);
    return named(id) ?? this.#take(key(id)) ?? named(undefined);
  }

  #take(key: string): Call | undefined {
    const batches = this.#batches.get(key) ?? [];
    for (; batches.length > 0; batches.pop()) {
      const batch = batches[batches.length - 1];
      while (batch.next < batch.calls.length) {
        const call = batch.calls[batch.next++];
        if (this.#answered.has(call)) continue;
        this.#answered.add(call);
        return call;
      }
    }
    return undefined;
  }
}

const ANY = 0;
type Id = string | typeof ANY | undefined;

function key(id: Id, name?: string, signature?: string): string {
  return JSON.stringify([id, name, signature]);
}
