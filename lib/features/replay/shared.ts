/**
 * What the cases of a folder share, and so is kept once: embeddings, and large bodies. Each file is
 * named after its content or its request, so a change to one leaves the others as they are.
 */

import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import type { TapedExchange, TapedRequest } from "../../core/cassettes/cassette.ts";
import { cassetteText } from "../../core/cassettes/writing.ts";
import { listFolder, removeFile } from "../../core/io/entries.ts";
import { readChunks, statIfExists } from "../../core/io/files.ts";
import { joinPath } from "../../core/io/paths.ts";
import { readText } from "../../core/io/text.ts";
import { writeAtomically } from "../../core/io/write.ts";
import { parseCassette } from "../../core/records/takes.ts";
import { laidOut, type Masked, type MaskedBytes, ours } from "../../core/secrets/masked.ts";
import type { LargeBody } from "./http.ts";
import { withPlaceholders } from "./keys.ts";

const FOLDER = "shared";
const OUR_NAME = /^[\da-f]{16}\.(embedding|bin)$/;

export class Shared {
  readonly #folder: string;
  /** The embeddings that this run has asked for, by the keys of their requests. */
  readonly #embeddings = new Map<string, TapedExchange | undefined>();
  /** Those that a trial is paying for now, which the others wait for. */
  readonly underWay: Map<string, Promise<unknown>> = new Map();

  constructor(cassettes: string) {
    this.#folder = joinPath(cassettes, FOLDER);
  }

  embedding(key: string): TapedExchange | undefined {
    if (!this.#embeddings.has(key)) this.#embeddings.set(key, this.#read(`${key}.embedding`));
    return this.#embeddings.get(key);
  }

  /** Every embedding that is kept, for a miss to be set against. */
  get requests(): TapedRequest[] {
    return this.#names().flatMap((name) =>
      name.endsWith(".embedding") && this.#read(name)?.request || []
    );
  }

  keepEmbedding(key: string, exchange: Masked<TapedExchange>): void {
    this.#embeddings.set(key, exchange);
    const takes = [{ trial: 1, exchanges: [exchange] }];
    const text = laidOut(cassetteText, { suite: ours``, case: ours`embedding`, takes });
    writeAtomically(joinPath(this.#folder, `${key}.embedding`), text);
  }

  /** Gives the name under which a large body is kept. */
  keepBody(body: MaskedBytes): string {
    const name = `${createHash("sha256").update(body).digest("hex").slice(0, 16)}.bin`;
    const file = joinPath(this.#folder, name);
    if (!statIfExists(file)) writeAtomically(file, [body]);
    return name;
  }

  hasBody(name: string): boolean {
    return statIfExists(joinPath(this.#folder, name)) !== undefined;
  }

  body(name: string, isMasked = false): LargeBody {
    if (isMasked) {
      const content = Buffer.from(withPlaceholders(this.text(name)), "latin1");
      return { content, size: content.length };
    }
    const file = joinPath(this.#folder, name);
    const chunks = readChunks(file);
    const stream = new ReadableStream({
      pull(controller) {
        const { done, value } = chunks.next();
        done ? controller.close() : controller.enqueue(value.slice());
      },
      cancel: () => void chunks.return(undefined),
    });
    return { content: stream, size: statIfExists(file)!.size };
  }

  /** The whole of a large body, with a character for each byte. */
  text(name: string): string {
    const chunks = readChunks(joinPath(this.#folder, name));
    return Array.from(chunks, (chunk) => Buffer.from(chunk).toString("latin1")).join("");
  }

  /** Removes the embeddings that this run did not ask for, and the bodies that are not `wanted`. */
  prune(wanted: ReadonlySet<string>): string[] {
    const files = this.#names()
      .filter((name) =>
        !wanted.has(name) && !this.#embeddings.has(name.replace(/\.embedding$/, ""))
      )
      .map((name) => joinPath(this.#folder, name));
    files.forEach(removeFile);
    return files;
  }

  #names(): string[] {
    const entries = statIfExists(this.#folder) ? listFolder(this.#folder) : [];
    return entries.map(({ name }) => name).filter((name) => OUR_NAME.test(name));
  }

  #read(name: string): TapedExchange | undefined {
    const file = joinPath(this.#folder, name);
    return statIfExists(file) && parseCassette(file, readText(file))!.takes[0]?.exchanges[0];
  }
}
