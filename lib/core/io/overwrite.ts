/** Keeps a command from writing over a file that it reads, or twice to one file. */

import { inputError } from "../results/diagnostic.ts";
import { realPath, statIfExists, STDIN } from "./files.ts";

/** A file that a command is to write. */
export interface OutputFile {
  /** What goes in it, as a message says it: `the report`. */
  readonly what: string;
  readonly file: string;
}

/** Throws an `InputError` if an output is one of the inputs or another output, however it is spelt. */
export function refuseOverwrite(
  outputs: readonly OutputFile[],
  inputs: readonly string[],
  help = "name another file",
): void {
  const refusal = ({ what, file }: OutputFile, other: string) =>
    inputError("usage", `${what} would overwrite ${file}, which is ${other}`, { help });
  // A device or a pipe is only written to, so nothing in it is lost.
  const files = outputs.filter(({ file }) => statIfExists(file)?.isFile ?? true);
  files.forEach((output, index) => {
    const isSame = (other: string) => realPath(other) === realPath(output.file);
    if (isFile(output.file) && inputs.filter(isFile).some(isSame)) {
      throw refusal(output, "an input");
    }
    if (files.slice(0, index).some(({ file }) => isSame(file))) {
      throw refusal(output, "another output");
    }
  });
}

function isFile(path: string): boolean {
  return path !== STDIN && statIfExists(path)?.isFile === true;
}
