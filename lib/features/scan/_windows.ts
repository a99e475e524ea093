/** Turns a stream of bytes into windows of text, so that a file of any size takes little memory. */

/** Text to search. Only what begins from `start` up to `end` counts; the rest is context. */
export interface Window {
  readonly text: string;
  readonly start: number;
  readonly end: number;
  /** The line of an offset. Offsets must be asked for in order. */
  readonly lineAt: (offset: number) => number;
}

const PASSAGE_LENGTH = 256 * 1024;
const LONGEST_PASSAGE = 4 * PASSAGE_LENGTH;
// Ahead, more than the longest private key. Behind, more than any name or comment that matters.
const CONTEXT_AFTER = 66 * 1024;
const CONTEXT_BEFORE = 1024;
// No token or run of base64, however it is escaped or wrapped, continues past one of these.
const BETWEEN_TOKENS = /["',;(){}<>\0\ufffd]|[^\w\s+/\\-]\r?\n|[^\sn] /;

/** Decodes bytes, cuts the text into passages between tokens, and gives each its context. */
export class Windows {
  readonly #decoder: TextDecoder;
  readonly #visit: (window: Window) => void;
  #isStreaming = false;
  #line: number;
  #before = "";
  // A finished passage waits for its context, which is the beginning of the open one.
  #finished?: { readonly text: string; readonly endsBetweenTokens: boolean };
  #open = "";

  constructor(encoding: string, firstLine: number, visit: (window: Window) => void) {
    this.#decoder = new TextDecoder(encoding, { ignoreBOM: true });
    this.#line = firstLine;
    this.#visit = visit;
  }

  /** The line that the next bytes will be on. */
  get lineOfNext(): number {
    return this.#line + `${this.#finished?.text ?? ""}${this.#open}`.split("\n").length - 1;
  }

  /** Takes the next bytes, and returns them as text. */
  write(bytes: Uint8Array): string {
    // The decoder's stream mode is several times slower, and needless after a whole character.
    this.#isStreaming = this.#decoder.encoding !== "utf-8" || bytes[bytes.length - 1] >= 0x80;
    const piece = this.#decoder.decode(bytes, this.#isStreaming ? { stream: true } : undefined);
    const gap = this.#open.length >= PASSAGE_LENGTH ? BETWEEN_TOKENS.exec(piece) : null;
    if (gap || this.#open.length >= LONGEST_PASSAGE) {
      const cut = gap ? gap.index + gap[0].length : 0;
      this.#finish(this.#open + piece.slice(0, cut), gap !== null);
      this.#open = piece.slice(cut);
    } else this.#open += piece;
    return piece;
  }

  /** Hands over what is left. */
  close(): void {
    this.#finish(this.#open + (this.#isStreaming ? this.#decoder.decode() : ""), true);
    this.#finish("", true);
  }

  #finish(text: string, endsBetweenTokens: boolean): void {
    if (this.#finished) {
      const own = this.#finished.text;
      const start = this.#before.length;
      const window = [this.#before, own, text.slice(0, CONTEXT_AFTER)].join("");
      let lineEnd = window.indexOf("\n", start);
      const lineAt = (offset: number) => {
        for (; lineEnd !== -1 && lineEnd < offset; this.#line++) {
          lineEnd = window.indexOf("\n", lineEnd + 1);
        }
        return this.#line;
      };
      this.#visit({ text: window, start, end: start + own.length, lineAt });
      if (text !== "") lineAt(start + own.length);
      // The rest of a run that was cut must begin in its own passage, or it would count in neither.
      this.#before = this.#finished.endsBetweenTokens ? own.slice(-CONTEXT_BEFORE) : "";
    }
    this.#finished = { text, endsBetweenTokens };
  }
}
