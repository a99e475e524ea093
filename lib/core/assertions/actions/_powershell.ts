/** PowerShell has no parser here. A script is known only where it says what it would say in Bash. */

import { programOf, UNKNOWN } from "./_programs.ts";

/** Variables, blocks, lists, here-strings, the call operator and odd quotes. */
const OWN_SYNTAX = /[$`(){}@,<%^\u2013-\u201e]|(?<![&>])&(?!&)|\*>/;
/** The cmdlets that only read or print. */
const READS =
  /^((get|select|test|write|format|measure|sort|where|resolve|compare)-[a-z]+|out-(host|null|string))$/i;
/** The others, written in lower case. */
const ACTS =
  /^(add|clear|compress|copy|expand|export|foreach|import|invoke|move|new|out|pop|push|remove|rename|set|start|stop|tee)-/;

/** The aliases of the cmdlets that change files or folders, or that run something. */
const ALIASES = new Set(
  `ac chdir clc cli copy cp cpi curl del epcsv erase foreach icm iex ii ipmo irm iwr md mi mkdir move mv nal
  ni popd rd ren ri rm rmdir rni sal saps sc si sl start tee wget`.split(/\s+/),
);

export const POWERSHELL = /(^|[\\/])(pwsh|powershell)(\.exe)?$/i;

/** The script that a command gives to PowerShell, if it starts that. A file is not opened. */
export function scriptOf(words: readonly string[]): string | undefined {
  if (!POWERSHELL.test(words[0])) return undefined;
  const at = words.findIndex((word) => /^-(c|command|f|file)$/i.test(word));
  if (at === -1 || words[at + 1] === "-") return UNKNOWN;
  return /^-c/i.test(words[at]) ? words.slice(at + 1).join(" ") : undefined;
}

/** The script as Bash would need it, where a backslash is an escape. */
export function asBash(script: string): string {
  return script.replaceAll("\\", "/");
}

/** Whether a script, of which these are the commands as Bash reads them, may do anything else. */
export function mayDiffer(script: string, commands: readonly (readonly string[])[]): boolean {
  // Single quotes hold plain text in both, and so do double ones with no variable or escape.
  const bare = script.replace(/'[^'\u2018-\u201b]*'|"[^"$`\u201c-\u201e]*"/g, "''");
  // Letter case does not count there, and a suite names programs in lower case.
  const isOwn = (program: string) =>
    ALIASES.has(program) || ACTS.test(program) || /[A-Z]|\.(cmd|bat|com)$/.test(program);
  return OWN_SYNTAX.test(bare) ||
    commands.map(programOf).some((program) => !READS.test(program) && isOwn(program));
}
