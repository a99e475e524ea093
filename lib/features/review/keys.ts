/** Turns what a terminal in raw mode sends into keys. */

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

/** Nobody reads an item and decides it faster than this. */
const READING_MS = 250;
/** A pause this long ends a burst of typing. */
const PAUSE_MS = 800;

/** Marks the letters of a burst that began before the item was drawn, or with a stray key. */
export class TypeAhead {
  readonly #now: () => number;
  #item?: string;
  #until = 0;

  constructor(now: () => number) {
    this.#now = now;
  }

  drawn({ item, editing, isStray }: ReviewStep): void {
    if (item.id !== this.#item) this.#until = Math.max(this.#until, this.#now() + READING_MS);
    if (isStray) this.#until = this.#now() + PAUSE_MS;
    if (editing) this.#until = 0;
    this.#item = item.id;
  }

  async *marked(keys: AsyncIterable<Key>): AsyncGenerator<Key> {
    for await (const key of keys) {
      const isEarly = typeof key === "string" && [...key].length === 1 && this.#now() < this.#until;
      if (isEarly) this.#until = this.#now() + PAUSE_MS;
      yield isEarly ? { early: key } : key;
    }
  }
}
