/** Turns what a terminal in raw mode sends into keys. */

import { pause } from "../../core/io/pause.ts";
import { PACE } from "./pace.ts";
import type { ReviewStep } from "./step.ts";
import type { Key } from "./stepper.ts";

const NAMES = new Map(Object.entries({
  "\r": "enter",
  "\n": "enter",
  "\x1b": "escape",
  "\x7f": "backspace",
  "\b": "backspace",
  "\x15": "clear",
  "\x03": "interrupt",
  "\x04": "interrupt",
  "\x1b[A": "up",
  "\x1b[B": "down",
  "\x1b[C": "right",
  "\x1b[D": "left",
  "\x1b[5~": "page_up",
  "\x1b[6~": "page_down",
}));

const [PASTE_START, PASTE_END] = ["\x1b[200~", "\x1b[201~"];
// deno-lint-ignore no-control-regex
const ONE_KEY = /\x1b(?:[[O][0-?]*[ -/]*[@-~]?|[^\x1b])?|./suy;

/** A paste stays one key however it is split up, so that no letter in it can decide an item. */
export async function* readKeys(chunks: AsyncIterable<string>): AsyncGenerator<Key> {
  let unread = "";
  for await (const chunk of chunks) {
    unread += chunk;
    while (unread !== "") {
      if (unread.startsWith(PASTE_START)) {
        const end = unread.indexOf(PASTE_END);
        if (end === -1) break;
        yield { pasted: unread.slice(PASTE_START.length, end) };
        unread = unread.slice(end + PASTE_END.length);
        continue;
      }
      // A lone escape is the key of that name; anything longer may be the start of a paste.
      if (unread.length > 1 && PASTE_START.startsWith(unread)) break;
      ONE_KEY.lastIndex = 0;
      const [sent] = ONE_KEY.exec(unread)!;
      unread = unread.slice(sent.length);
      const name = NAMES.get(sent.replace("\x1bO", "\x1b["));
      if (name ?? sent >= " ") yield name ?? sent;
    }
  }
}

/** Marks the letters of a burst that began before the item was read, or that spells a word. */
export class TypeAhead {
  readonly #now: () => number;
  readonly #pause: typeof pause;
  #step?: ReviewStep;
  /** When the item has been on the screen long enough to be decided. */
  #readFrom = 0;
  /** When the burst ends. */
  #until = 0;

  constructor(now: () => number, wait = pause) {
    this.#now = now;
    this.#pause = wait;
  }

  drawn(step: ReviewStep): void {
    const { item, editing, isStray } = step;
    if (item.id !== this.#step?.item.id) this.#readFrom = this.#now() + PACE.readingMs;
    if (isStray) this.#until = this.#now() + PACE.pauseMs;
    if (editing) this.#until = 0;
    this.#step = step;
  }

  async *marked(keys: AsyncIterable<Key>): AsyncGenerator<Key> {
    const source = keys[Symbol.asyncIterator]();
    let next: Promise<IteratorResult<Key>> | undefined;
    while (true) {
      const { done, value: key } = await (next ?? source.next());
      if (done) return;
      next = undefined;
      const acts = isCharacter(key) && /[aru]/i.test(key) && !this.#step?.editing;
      const isEarly = isCharacter(key) && this.#now() < this.#until ||
        acts && !/u/i.test(key) && this.#now() < this.#readFrom ||
        acts && await this.#beginsWord(key, next = source.next());
      if (isEarly) this.#until = this.#now() + PACE.pauseMs;
      yield isEarly ? { early: key as string } : key;
    }
  }

  async #beginsWord(key: Key, next: Promise<IteratorResult<Key>>): Promise<boolean> {
    const [pressed, timer] = [this.#now(), new AbortController()];
    const following = await Promise.race([next, this.#pause(PACE.holdMs, timer.signal)]);
    timer.abort();
    if (!following || following.done || this.#now() >= pressed + PACE.holdMs) return false;
    return isCharacter(following.value) && following.value !== key;
  }
}

function isCharacter(key: Key): key is string {
  return typeof key === "string" && [...key].length === 1;
}
