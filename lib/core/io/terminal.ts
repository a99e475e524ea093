/** The standard streams, the keyboard and the progress line. */

import { printable } from "../../base/text/printable.ts";
import { truncate } from "../../base/text/wording.ts";
import { maskCredentials } from "../secrets/mask.ts";
import { laidOut, type Masked, ours } from "../secrets/masked.ts";
import { fileError } from "./files.ts";
import { type Content, writeAll } from "./write.ts";

/** Whether to colour a stream: only on a terminal, and never under `NO_COLOR`. */
export function wantsColor(stream: "stdout" | "stderr"): boolean {
  return !Deno.noColor && Deno[stream].isTerminal();
}

/** Prints results. A reader that has gone, such as `head`, is no error; a full disk is. */
export function printOut(content: Content): void {
  try {
    writeAll(Deno.stdout, content);
  } catch (error) {
    if ((error as Error).name !== "BrokenPipe") throw fileError(error, "write", "standard output");
  }
}

/** Prints errors and notices. */
export function printErr(content: Content): void {
  try {
    writeAll(Deno.stderr, content);
  } catch {
    // There is nowhere left to say so, and the exit code still tells the verdict.
  }
}

/** Lines of our own that may quote a name or a path, as they may be printed. */
export function ownLines(...lines: readonly string[]): Masked[] {
  return maskCredentials(lines).map((line) => ours`${laidOut(printable, line)}\n`);
}

/** Makes way for another run's results. Off a terminal, a blank line parts them from the last. */
export function clearScreen(): void {
  printErr(Deno.stdout.isTerminal() && Deno.stderr.isTerminal() ? ours`\x1b[H\x1b[2J` : ours`\n`);
}

export function terminalSize(): { columns: number; rows: number } {
  const { columns, rows } = Deno.consoleSize();
  return { columns: columns || 80, rows: rows || 24 };
}

/** Gives `work` what is typed, key by key and unechoed, and then puts the terminal back. */
export async function withRawInput(
  work: (typed: AsyncIterable<string>) => Promise<void>,
): Promise<void> {
  Deno.stdin.setRaw(true);
  try {
    await work(typedText());
  } finally {
    Deno.stdin.setRaw(false);
  }
}

async function* typedText(): AsyncGenerator<string> {
  const [decoder, buffer] = [new TextDecoder(), new Uint8Array(64 * 1024)];
  for (let size; (size = await Deno.stdin.read(buffer)) !== null;) {
    yield decoder.decode(buffer.subarray(0, size), { stream: true });
  }
}

/** One line on standard error that is redrawn as work goes on. Off a terminal it shows nothing. */
export class Progress {
  readonly #enabled = Deno.stderr.isTerminal();
  // Quick work finishes before anything is drawn.
  #nextDraw = Date.now() + 300;
  #drawn = false;

  /** Redraws the line, at most ten times a second; `describe` is called only then. */
  update(describe: () => string): void {
    if (!this.#enabled || Date.now() < this.#nextDraw) return;
    this.#nextDraw = Date.now() + 100;
    this.#drawn = true;
    const width = terminalSize().columns;
    const line = laidOut(printable, maskCredentials(describe()));
    printErr(ours`\r${laidOut(truncate, line, width - 1)}\x1b[K`);
  }

  /** Wipes the line, before anything else is printed. */
  clear(): void {
    if (this.#drawn) printErr(ours`\r\x1b[K`);
    this.#drawn = false;
  }
}
