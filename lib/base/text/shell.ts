/** A word as it can be pasted into a POSIX shell. */
export function shellWord(word: string): string {
  return /^[\w./-][\w./:=@+,-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** `agentproof COMMAND FILE... --flag value`, in which no value is taken for another flag. */
export function commandLine(
  command: string,
  files: string | readonly string[],
  flags: Readonly<Record<string, readonly string[] | boolean | undefined>>,
): string {
  const words = [
    ...[files].flat().map((file) => /^-./.test(file) ? `./${file}` : file),
    ...Object.entries(flags).flatMap(([name, values]) =>
      !Array.isArray(values)
        ? values ? `--${name}` : []
        : values.flatMap((value) =>
          value.startsWith("--") ? `--${name}=${value}` : [`--${name}`, value]
        )
    ),
  ];
  return `agentproof ${command} ${words.map(shellWord).join(" ")}`;
}
