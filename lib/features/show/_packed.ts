/** Keeps conversations as bytes while logs are read. V8 lets its heap grow to several times what is in it. */

import { ByteReader, ByteWriter } from "../../core/results/bytes.ts";
import type { Masked } from "../../core/secrets/masked.ts";
import type { Conversation } from "./results.ts";

export class PackedConversations {
  readonly #bytes = new ByteWriter();
  #length = 0;

  add({ id, place, ...rest }: Masked<Conversation>): void {
    const { input_tokens, output_tokens, cost_usd, latency_ms, timeline, asides, ...counts } = rest;
    const own = { input_tokens, output_tokens, cost_usd, latency_ms, timeline, asides };
    this.#length++;
    this.#bytes.text(id);
    this.#bytes.shared(place.file);
    this.#bytes.number(place.line);
    this.#bytes.shared(JSON.stringify(counts));
    this.#bytes.text(JSON.stringify(own));
  }

  unpack(): Masked<Conversation>[] {
    const bytes = new ByteReader(this.#bytes);
    return Array.from({ length: this.#length }, () => ({
      id: bytes.text(),
      place: { file: bytes.shared(), line: bytes.number() },
      ...JSON.parse(bytes.shared()),
      ...JSON.parse(bytes.text()),
    }));
  }
}
