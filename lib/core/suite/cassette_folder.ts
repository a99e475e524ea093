/** A suite's cassettes: which file is each case's, where several suites may share the folder. */

import { fingerprint } from "../../base/text/hash.ts";
import { type Cassette, cassetteName, type Take } from "../cassettes/cassette.ts";
import { statIfExists } from "../io/files.ts";
import { joinPath, relativePath } from "../io/paths.ts";
import { readText } from "../io/text.ts";
import { parseCassette } from "../records/takes.ts";
import { maskCredentials } from "../secrets/mask.ts";
import type { Masked } from "../secrets/masked.ts";

export class CassetteFolder {
  readonly path: string;
  readonly #home: string;
  readonly #suite: { readonly name: string; readonly file: string };
  readonly #names: (text: string) => Masked;
  /** The suite's file, as its cassettes name it. */
  readonly #from: string;

  /** `names` masks a name. The files are read from a `copy` of the folder, if there is one. */
  constructor(
    suite: { readonly name: string; readonly file: string },
    path: string,
    { names = maskCredentials, copy }: { names?(text: string): Masked; copy?: string } = {},
  ) {
    this.#home = path;
    this.path = copy ?? path;
    this.#suite = suite;
    this.#names = names;
    this.#from = relativePath(path, suite.file);
  }

  /**
   * The case's file, and what is in it. If another suite has taken the plain name, that is the
   * `neighbour`. Throws an `InputError` for a file that is damaged, unless one is `replacing` it.
   */
  open(id: string, options = { replacing: false }): Opened {
    const plain = joinPath(this.path, cassetteName(id, this.#names(id)));
    const own = plain.replace(/\.json$/, `@${fingerprint(this.#from).slice(0, 6)}.json`);
    const file = statIfExists(own) ? own : plain;
    const cassette = statIfExists(file) && parseCassette(file, readText(file), options);
    const isOthers = cassette && file === plain && !this.owns(cassette);
    return isOthers ? { file: own, neighbour: cassette } : { file, cassette };
  }

  /** A suite that has been renamed or moved still owns what it recorded. */
  owns({ suite, from }: Cassette): boolean {
    const exists = (path: string) => statIfExists(joinPath(this.#home, path)) !== undefined;
    if (from !== undefined && from !== this.#from) return !exists(from);
    return suite === this.#names(this.#suite.name) || (from !== undefined && exists(from));
  }

  cassetteOf(id: string, takes: readonly Masked<Take>[]): Masked<Cassette> {
    const [suite, from] = [this.#suite.name, this.#from].map((text) => this.#names(text));
    return { suite, from, case: this.#names(id), takes };
  }
}

interface Opened {
  readonly file: string;
  readonly cassette?: Masked<Cassette>;
  readonly neighbour?: Masked<Cassette>;
}
