/** A suite's cassettes: which file is each case's, where several suites may share the folder. */

import { fingerprint } from "../../base/text/hash.ts";
import { type Cassette, cassetteName, type Take } from "../cassettes/cassette.ts";
import { listFolder } from "../io/entries.ts";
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
  /** The files of suites that found the plain name of a case taken. */
  #marked?: string[];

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
    const stem = plain.replace(/\.json$/, "@");
    const own = `${stem}${fingerprint(this.#from).slice(0, 6)}.json`;
    this.#marked ??= (statIfExists(this.path) ? listFolder(this.path) : [])
      .flatMap(({ name }) => name.includes("@") ? joinPath(this.path, name) : []);
    const files = statIfExists(own)
      ? [own]
      : [plain, ...this.#marked.filter((file) => file.startsWith(stem))];
    const all = files.filter((file) => statIfExists(file))
      .map((file) => ({ file, cassette: parseCassette(file, readText(file), options) }));
    // What a renamed suite has left is its own, unless two were renamed and nothing says whose is which.
    const orphans = all.filter(({ cassette }) =>
      cassette?.from && cassette.from !== this.#from && !this.#exists(cassette.from)
    );
    const named = orphans.filter(({ cassette }) =>
      cassette!.suite === this.#names(this.#suite.name)
    );
    return all.find(({ file, cassette }) => file === own || !cassette || this.owns(cassette)) ??
      [orphans, named].find(({ length }) => length === 1)?.[0] ??
      { file: all[0]?.file === plain ? own : plain, neighbour: all[0]?.cassette };
  }

  /** A suite that is no file, and one of version 1, is known by its name. */
  owns({ suite, from }: Cassette): boolean {
    if (from !== undefined && from !== this.#from) return false;
    return suite === this.#names(this.#suite.name) || (from !== undefined && this.#exists(from));
  }

  #exists(suite: string): boolean {
    return statIfExists(joinPath(this.#home, suite)) !== undefined;
  }

  cassetteOf(id: string, takes: readonly Masked<Take>[]): Masked<Cassette> {
    const [suite, from] = [this.#suite.name, this.#from].map((text) => this.#names(text));
    return { suite, from, case: this.#names(id), takes };
  }
}

export interface Opened {
  readonly file: string;
  readonly cassette?: Masked<Cassette>;
  readonly neighbour?: Masked<Cassette>;
}
