/** Opens a suite file: its own keys at once, and its cases as a stream. */

import { describeType, field, isNumber, isObject } from "../../base/json/value.ts";
import type { Json, Pointer } from "../../base/json/value.ts";
import { Lazy, loadAll } from "../../base/lazy.ts";
import { Reading } from "../../base/shape/shape.ts";
import type { Catalogue } from "../assertions/assertion.ts";
import type { Limits } from "../engine/budgets.ts";
import type { Case } from "../engine/case.ts";
import { type LocalFiles, Schemas } from "../engine/schemas.ts";
import type { Score } from "../engine/scores/score.ts";
import type { JudgedSuite } from "../engine/session.ts";
import { displayName, noteFile, realPath, statIfExists } from "../io/files.ts";
import { fileUrl, folderOf, fromWorkingFolder, joinPath, pathOfUrl } from "../io/paths.ts";
import { readLines, readText } from "../io/text.ts";
import { Mistakes } from "../records/mistakes.ts";
import { type Origin, parseLines, parseSource, partOf, type Source } from "../records/source.ts";
import type { Place } from "../results/diagnostic.ts";
import type { Prices } from "../results/usage.ts";
import { findCaseFiles, forEachRow } from "./_case_files.ts";
import { SuiteParser } from "./_recurring_contracts.ts";
import { RepeatedIds } from "./_repeated_ids.ts";
import { CaseReader } from "./case_reader.ts";
import { suiteFormatOf, suiteNameOf } from "./files.ts";
import { type CaseFiles, type Header, headerShape } from "./format.ts";

export class SuiteFile implements JudgedSuite {
  readonly file: string;
  readonly name: string;
  readonly header: Header;
  readonly budgets: Limits;
  readonly scores: readonly Score[];
  readonly prices: Prices;
  readonly assertions: Catalogue;
  readonly reader: CaseReader;
  /** The schemas and tool definitions that its checks have read so far, by file. */
  readonly referenced = new Map<string, Source>();
  /** The files that `cases` names. */
  caseFiles: readonly string[] = [];
  /** A folder to take the cassettes from, in place of the target's. */
  earlierCassettes?: string;
  readonly #path: string;
  /** The whole suite; absent for JSON Lines, which has only cases. */
  readonly #document?: Source;
  /** The lines of a pipe, which cannot be read a second time. */
  #piped?: string[][];

  /** Reads the suite's own keys. It is `undefined` if a mistake leaves nothing to go on with. */
  static async open(
    path: string,
    assertions: Catalogue,
    mistakes: Mistakes,
  ): Promise<SuiteFile | undefined> {
    if (suiteFormatOf(path) === "JSON Lines") return new SuiteFile(path, {}, assertions);
    const document = await parseSuite(path, mistakes);
    return document && SuiteFile.of(path, document, assertions, mistakes);
  }

  /** The same for a suite that is already parsed. Files that it names are found beside `path`. */
  static async of(
    path: string,
    document: Source,
    assertions: Catalogue,
    mistakes: Mistakes,
  ): Promise<SuiteFile | undefined> {
    if (!isObject(document.value)) {
      const message = `a suite must be an object, not ${describeType(document.value)}`;
      mistakes.add("suite", message, document.place([]), 'write {"suite": "name", "cases": [...]}');
      return undefined;
    }
    const reading = new Reading();
    const header = headerShape.read(document.value, reading)!;
    // Under half a map every record would look wrong, and bury the one real mistake.
    if (reading.mistakes.some(({ at }) => at[0] === "recordings")) {
      header.recordings = { files: [] };
    }
    if (reading.mistakes.some(({ at }) => at[0] === "cases")) header.cases = [];
    const suite = new SuiteFile(path, header, assertions, document);
    if (namesFiles(header.cases)) suite.caseFiles = findCaseFiles(suite, header.cases, mistakes);
    mistakes.addFrom("suite", document, reading.mistakes);
    const { defaults } = suite.header;
    if (defaults !== undefined) {
      const source = partOf(document, ["defaults"], defaults);
      await suite.reader.loadFor(defaults);
      suite.reader.readDefaults(source, mistakes);
      await loadAll(Lazy.wanted);
    }
    return suite;
  }

  private constructor(
    path: string,
    header: Header,
    assertions: Catalogue,
    document?: Source,
  ) {
    this.#path = path;
    this.#document = document;
    this.file = displayName(path);
    this.name = header.suite ?? suiteNameOf(path);
    this.header = header;
    this.assertions = assertions;
    this.budgets = header.budgets ?? [];
    this.scores = header.scores ?? [];
    this.prices = new Map(header.prices);
    const schemas = new Schemas(filesIn(folderOf(path), this.referenced));
    schemas.named = new Map(header.schemas);
    schemas.assertFormats = header.schema_formats ?? true;
    this.reader = new CaseReader(header, assertions, schemas);
  }

  /** Whether its target is anything but a model. */
  get isAgent(): boolean {
    return !/^(anthropic|openai)$/.test(this.header.target?.provider ?? "");
  }

  place(pointer: Pointer): Place {
    return this.#document?.place(pointer) ?? { file: this.file, line: 1 };
  }

  /** A suite whose `cases` names files, with the rows of other files in their place. */
  async withCaseFiles(globs: readonly string[], mistakes: Mistakes): Promise<SuiteFile> {
    const other = (await SuiteFile.of(this.#path, this.#document!, this.assertions, mistakes))!;
    other.caseFiles = findCaseFiles(other, other.header.cases as CaseFiles, mistakes, globs);
    return other;
  }

  async withCassettesIn(folder: string, mistakes: Mistakes): Promise<SuiteFile> {
    const other = (await SuiteFile.of(this.#path, this.#document!, this.assertions, mistakes))!;
    other.earlierCassettes = folder;
    return other;
  }

  /**
   * Whether it has a target and no trials of its own. A suite that names recordings, or holds a
   * single trial, has lost the rest if they are not there.
   */
  async awaitsRun(): Promise<boolean> {
    if (!this.header.target || this.header.recordings) return false;
    let trials = 0;
    // The mistakes are found again when the suite is read for its results.
    await this.forEachCase(new Mistakes(), ({ recorded }) => trials += recorded.length);
    return trials === 0;
  }

  /** Whether its cassettes are its recordings. */
  async isOnCassettes(): Promise<boolean> {
    return Boolean(this.header.target?.cassettes) && await this.awaitsRun();
  }

  /** Reads the cases in order, and hands over each one that has an id, with its row if it is one. */
  async forEachCase(
    mistakes: Mistakes,
    visit: (subject: Case, row?: Source) => unknown,
  ): Promise<void> {
    const { cases } = this.header;
    if (namesFiles(cases)) return await forEachRow(this, cases, mistakes, visit);
    const ids = new RepeatedIds();
    for (const source of this.#writtenCases(mistakes)) {
      const loading = this.reader.loadFor(source.value);
      if (loading) await loading;
      const subject = this.reader.read(source, mistakes);
      if (!subject) continue;
      if (Lazy.wanted.size > 0) await loadAll(Lazy.wanted);
      ids.add(subject.id);
      const visited = visit(subject);
      if (visited instanceof Promise) await visited;
    }
    await ids.report(
      (see) => {
        for (const source of this.#writtenCases(new Mistakes())) {
          const id = field(source.value, "id");
          if (typeof id === "string" || isNumber(id)) see(String(id), () => source.place(["id"]));
        }
      },
      'rename one, or make them "trials" of one case',
      mistakes,
    );
  }

  #writtenCases(mistakes: Mistakes): Iterable<Source> {
    const document = this.#document;
    if (!document) {
      if (statIfExists(this.#path)?.isFile === false) this.#piped ??= [...readLines(this.#path)];
      const origin: Origin = { file: this.file, kind: "suite", mistakes };
      return parseLines(this.#piped ?? readLines(this.#path), origin, new SuiteParser().parse);
    }
    return itemsOf(document, "cases", this.header.cases as readonly Json[] ?? []);
  }
}

/** A JSON or YAML suite as it is written; `undefined` if it does not parse. */
export async function parseSuite(path: string, mistakes: Mistakes): Promise<Source | undefined> {
  const parse = suiteFormatOf(path) === "YAML"
    ? (await import("../records/yaml.ts")).parseYaml
    : new SuiteParser().parse;
  return parse(readText(path), { file: displayName(path), kind: "suite", mistakes });
}

function* itemsOf(document: Source, key: string, items: readonly Json[]): Generator<Source> {
  for (let index = 0; index < items.length; index++) {
    yield partOf(document, [key, index], items[index]);
  }
}

function namesFiles(cases: Header["cases"]): cases is CaseFiles {
  return cases !== undefined && !Array.isArray(cases);
}

/** The JSON files that a suite in `folder` names, each read once into `sources`. */
function filesIn(folder: string, sources: Map<string, Source>): LocalFiles {
  const fileAt = (uri: string) => fromWorkingFolder(pathOfUrl(new URL(uri)));
  return {
    uriOf: (name) => fileUrl(joinPath(folder, name)).href,
    exists(uri) {
      noteFile(fileAt(uri));
      return statIfExists(fileAt(uri))?.isFile === true;
    },
    read(uri) {
      const file = fileAt(uri);
      if (!sources.has(file)) {
        const mistakes = new Mistakes();
        const source = parseSource(readText(file), { file, kind: "suite", mistakes });
        mistakes.throwIfAny();
        sources.set(file, source!);
      }
      return sources.get(file)!;
    },
  };
}

/** Where the suite's agent runs. */
export function workingFolderOf({ file, header: { target } }: SuiteFile): string {
  return realPath(joinPath(folderOf(file), target?.provider === "command" && target.cwd || "."));
}
