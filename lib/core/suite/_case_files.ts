/** `cases: {files, map, types}`: each row of some files is a case under the defaults. */

import type { Case } from "../engine/case.ts";
import { statIfExists, STDIN } from "../io/files.ts";
import { folderOf } from "../io/paths.ts";
import { findRecordings } from "../records/files.ts";
import { type Located, Mistakes } from "../records/mistakes.ts";
import { RecordReader } from "../records/reader.ts";
import type { Source } from "../records/source.ts";
import { RepeatedIds } from "./_repeated_ids.ts";
import type { CaseReader } from "./case_reader.ts";
import type { CaseFiles } from "./format.ts";

/** The suite that names the files. */
interface Owner extends Located {
  readonly file: string;
  readonly reader: CaseReader;
  readonly caseFiles: readonly string[];
}

/** Cases may be read more than once, which a pipe cannot be. `given` globs replace the suite's. */
export function findCaseFiles(
  suite: Owner,
  { files }: CaseFiles,
  mistakes: Mistakes,
  given?: readonly string[],
): string[] {
  const place = (index: number) => given ? undefined : suite.place(["cases", "files", index]);
  const folder = given ? "." : folderOf(suite.file);
  const found = findRecordings(given ?? files, folder, mistakes, place, "cases");
  if (found.every((file) => file !== STDIN && statIfExists(file)?.isFile)) return found;
  mistakes.add("suite", "cases must be in ordinary files", place(0), "save them to a file");
  return [];
}

export async function forEachRow(
  suite: Owner,
  columns: CaseFiles,
  mistakes: Mistakes,
  visit: (subject: Case, row: Source) => unknown,
): Promise<void> {
  const { reader: cases, caseFiles } = suite;
  cases.requireDefaultChecks(suite.place(["cases"]), mistakes);
  const ids = new RepeatedIds();
  const reader = new RecordReader("cases", columns, mistakes);
  await reader.forEach(caseFiles, (record, row) => {
    ids.add(record.id);
    return visit(cases.ofRow(record, row), row);
  });
  reader.finish((key) => suite.place(["cases", "map", key]));
  await ids.report(
    (see) =>
      new RecordReader("cases", columns, new Mistakes())
        .forEach(caseFiles, ({ id }, row) => see(id, () => row.place([]))),
    'rename one, or read the file as "recordings", where they are trials of one case',
    mistakes,
  );
}
