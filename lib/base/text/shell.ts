/** A word as it can be pasted into a POSIX shell. */
export function shellWord(word: string): string {
  return /^[\w./-][\w./:=@+,-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** The words that give a command a suite and some flags, so that none is taken for another flag. */
export function commandWords(
  suiteFile: string,
  flags: Readonly<Record<string, readonly string[]>>,
): string[] {
  return [
    suiteFile.startsWith("-") ? `./${suiteFile}` : suiteFile,
    ...Object.entries(flags).flatMap(([name, values]) =>
      values.flatMap((value) =>
        value.startsWith("--") ? `--${name}=${value}` : [`--${name}`, value]
      )
    ),
  ];
}
