/** What some programs do with their words: which run other commands, and which change files. */

/** Stands for a word that is known only once the command runs. */
export const UNKNOWN = "$?";

export const EXPANSIONS = /\$\([^()]*\)|\$\{[^{}]*\}|`[^`]*`|\$[\w@*?#!$]+|\$[({].*|`.*/gs;
/** Those whose value is a well-known folder, a date or a branch. */
export const EVERYDAY_EXPANSION =
  /^\$(\{?(HOME|PWD|TMPDIR|TE?MP|RUNNER_TEMP|CLAUDE_PROJECT_DIR)\b|\((pwd|mktemp|date|git branch --show-current|git rev-parse)\b[^;&|\n]*\))/;

export function programOf([first]: readonly string[]): string {
  return first.slice(first.lastIndexOf("/") + 1).replace(/\.exe$/i, "");
}

/** A path as seen from where `folder` is seen from, with no `.` or needless `..` in it. */
export function under(folder: string, path: string): string {
  const whole = /^([/~$`]|[A-Za-z]:[\\/])/.test(path) || folder === "" ? path : `${folder}/${path}`;
  const steps: string[] = [];
  for (const step of whole.split(/[\\/]/).filter((step) => step !== "" && step !== ".")) {
    if (step === ".." && /^[^$`~]*[^.]/.test(steps.at(-1) ?? "")) steps.pop();
    else if (step !== ".." || steps.length > 0 || whole[0] !== "/") steps.push(step);
  }
  return (whole.startsWith("/") ? "/" : "") + steps.join("/");
}

/** The words that are no options. The short options among `valued` take the next word. */
function operands(words: readonly string[], valued = ""): string[] {
  const found: string[] = [];
  for (let at = 1; at < words.length; at++) {
    if (words[at] === "--") return [...found, ...words.slice(at + 1)];
    if (!/^-./.test(words[at])) found.push(words[at]);
    else if (takesNext(words[at], valued)) at++;
  }
  return found;
}

const VALUED_LONG =
  /^--(user|group|unset|chdir|signal|kill-after|adjustment|max-args|max-procs|delimiter|expression|target-directory|git-dir|work-tree|source|exclude)$/;
/** These take a value only before a command: `rm --dir` takes none. */
const VALUED_OF_RUNNERS =
  /^--(with(-\w+)?|package|from|python|(no-)?extra|(no|only)-group|env-file|project|dir(ectory)?|(default-)?index|(extra-)?index-url|find-links|config-file|cache-dir|filter|cwd|workspace|prefix|name)$/;

function takesNext(option: string, valued: string): boolean {
  if (option.startsWith("--")) return VALUED_LONG.test(option);
  return [...option].findIndex((letter) => valued.includes(letter)) === option.length - 1;
}

function valueOf(words: readonly string[], option: RegExp): string[] {
  return words.flatMap((word, at) => {
    const [name, value = words[at + 1]] = word.split(/=(.*)/s);
    return option.test(name) && value !== undefined ? value : [];
  });
}

/** Programs that run the command after their own words, and their short options that take a value. */
const WRAPPERS = new Map(Object.entries({
  sudo: "ugChpRrtTUD",
  doas: "uC",
  env: "uC",
  xargs: "ILnPsdaE",
  timeout: "sk",
  flock: "wE",
  nice: "n",
  ionice: "cn",
  stdbuf: "ioe",
  time: "fo",
  exec: "a",
  npx: "p",
  uvx: "pwif",
  sshpass: "pfdP",
  ...Object.fromEntries(
    ["command", "builtin", "nohup", "setsid", "busybox", "bunx"].map((name) => [name, ""]),
  ),
}));

/** The same for those that need one more word, with options on both sides of it. */
const RUNNERS = new Map<string, readonly [verb: RegExp, valued: string]>(Object.entries(
  {
    uv: [/^run$/, "pwif"],
    poetry: [/^run$/, "CP"],
    pipenv: [/^run$/, ""],
    pdm: [/^run$/, "p"],
    hatch: [/^run$/, "e"],
    conda: [/^run$/, "np"],
    bundle: [/^exec$/, ""],
    pnpm: [/^(exec|dlx)$/, "FC"],
    npm: [/^exec$/, "wp"],
    yarn: [/^exec$/, ""],
  } as const,
));

const SHELL = /^((ba|z|da|k|a|fi)?sh|su|source|\.)$/;

/** A script, or the words of a command. */
export type Inner = string | readonly string[];

/** The commands that a command runs in its turn. A script in a file is not opened. */
export function innerOf(words: readonly string[], input?: string): Inner[] {
  const program = programOf(words);
  if (program === "eval") return [words.slice(1).join(" ")];
  if (program === "watch") return [afterOptions(words, "n").join(" ")];
  if (program === "trap") return operands(words).slice(0, 1);
  if (program === "env" && words.some((word) => /^(-S|--split-string)/.test(word))) {
    return [[UNKNOWN]];
  }
  if (/^cmd$/i.test(program)) return [[UNKNOWN]];
  if (program === "find") return commandsOfFind(words);
  if (program === "ssh") return commandsOfSsh(words, input);
  if (/^(docker|podman)(-compose)?$/.test(program)) return commandsOfDocker(words);
  if (program === "kubectl" || program === "oc") {
    const inner = words.slice(words.indexOf("--") + 1);
    return words.includes("--") && inner.length > 0 ? [inner] : [];
  }
  if (SHELL.test(program) || (program === "flock" && words.includes("-c"))) {
    const flag = words.findIndex((word) => /^-[a-z]*c[a-z]*$|^--command$/.test(word));
    if (flag !== -1) return operands(words.slice(flag), "oO").slice(0, 1);
    const [file] = operands(words, "oO");
    const isScript = file && !words.includes("-s") && !/^(-|<\(|\/dev\/)/.test(file);
    return isScript || words.includes("--version") ? [] : [input ?? [UNKNOWN]];
  }
  if (RUNNERS.has(program)) {
    const [verb, valued] = RUNNERS.get(program)!;
    const fromVerb = afterOptions(words, valued);
    const inner = verb.test(fromVerb[0] ?? "") ? afterOptions(fromVerb, valued) : [];
    return inner.length > 0 ? [inner] : [];
  }
  if (!WRAPPERS.has(program) || (program === "command" && /^-v$/i.test(words[1]))) return [];
  const inner = afterOptions(words, WRAPPERS.get(program)!);
  if (program === "timeout" || program === "flock") return afterOperand(inner.slice(1), inner[0]);
  if (inner.length === 0) return [];
  if (program !== "xargs") return [inner];
  const [mark] = [
    ...valueOf(words, /^-I$/),
    ...words.flatMap((word) => /^-I(.+)/.exec(word)?.[1] ?? []),
  ];
  return [mark ? inner.map((word) => word.replaceAll(mark, UNKNOWN)) : [...inner, UNKNOWN]];
}

/** The script or the module that a shell or Python is given, with its words. */
export function scriptIn(words: readonly string[]): readonly string[] {
  const runsIt = !words.slice(1, 2).some((word) => /^-[a-z]*[cn]$/.test(word));
  const isInterpreter = SHELL.test(programOf(words)) || /^python[\d.]*$/.test(programOf(words));
  return isInterpreter && runsIt ? afterOptions(words, "oWX") : [];
}

function afterOptions(words: readonly string[], valued: string): readonly string[] {
  let at = 1;
  while (/^(-|\w+=)/.test(words[at] ?? "")) {
    const word = words[at];
    at += VALUED_OF_RUNNERS.test(word) || (word[0] === "-" && takesNext(word, valued)) ? 2 : 1;
  }
  return words.slice(at);
}

const NAMED_AS_OPERAND =
  /host|server|remote|contain|image|name|id\b|ip\b|addr|target|time|limit|sec|lock|file|^\$(\{?[a-z]\b|\(\(|\(docker )/i;

/** An expansion in the place of a host or an image may be options, and the command begin later. */
function afterOperand(command: Inner, operand = ""): Inner[] {
  if (command.length === 0) return [];
  const mayBeOptions = /^(\$[\w@*]+|\$[({].*[)}]|`.*`)$/s.test(operand) &&
    !NAMED_AS_OPERAND.test(operand);
  return mayBeOptions ? [command, [UNKNOWN]] : [command];
}

/** Options may stand on both sides of the host. With no command, the input is the script. */
function commandsOfSsh(words: readonly string[], input?: string): Inner[] {
  const valued = "BbcDEeFIiJLlmOoPpQRSWw";
  const fromHost = afterOptions(words, valued);
  const script = afterOptions(fromHost, valued).join(" ") || input;
  if (script !== undefined) return afterOperand(script, fromHost[0]);
  // These only forward ports, or try a key.
  const opensShell = fromHost.length > 0 && !words.some((word) => /^-[a-z]*[GNOTW]/.test(word));
  return opensShell ? [[UNKNOWN]] : [];
}

/** Most options of `docker exec` and `docker run` take the next word. These do not. */
const DOCKER_FLAG =
  /^-[ditPqT]+$|^--(rm|detach|interactive|tty|privileged|init|read-only|quiet|build|publish-all|service-ports|remove-orphans|no-[\w-]+)?$|^-[a-z].|=/;

/** The words after the container or the image. An image's own entry point is not known. */
function commandsOfDocker(words: readonly string[]): Inner[] {
  let at = words.findIndex((word) => word === "exec" || word === "run") + 1;
  if (at === 0) return [];
  while (words[at]?.[0] === "-") at += DOCKER_FLAG.test(words[at]) ? 1 : 2;
  const entry = valueOf(words.slice(0, at), /^--entrypoint$/).filter(Boolean);
  return afterOperand([...entry, ...words.slice(at + 1)], words[at]);
}

function commandsOfFind(words: readonly string[]): Inner[] {
  return words.flatMap((word, at) => {
    if (!/^-(exec|ok)(dir)?$/.test(word)) return [];
    const end = words.findIndex((each, later) => later > at && (each === ";" || each === "+"));
    const inner = words.slice(at + 1, end === -1 ? undefined : end);
    return inner.length === 0
      ? []
      : foundBy(words).map((path) => inner.map((each) => each.replaceAll("{}", path)));
  });
}

/** What `find` may find, as globs. */
function foundBy(words: readonly string[]): string[] {
  const end = words.findIndex((word, at) => at > 0 && /^[-(!]/.test(word));
  const isNamed = !words.some((word) => /^(!|-not|-o|-or)$/.test(word));
  const [name = "*"] = isNamed ? valueOf(words, /^-name$/) : [];
  const within = valueOf(words, /^-maxdepth$/)[0] === "1" ? name : `**/${name}`;
  return (end > 1 ? words.slice(1, end) : ["."]).map((folder) => `${folder}/${within}`);
}

/** What a command takes away with all that is in it. */
export function removedBy(words: readonly string[]): string[] {
  const program = programOf(words);
  if (program === "mv") return sourcesOf(words);
  const isClean = program === "git" && gitCommandOf(words)[0] === "clean";
  return program === "rm" || program === "find" || isClean ? changedBy(words) : [];
}

/** The files that a command writes, moves or deletes by itself. */
export function changedBy(words: readonly string[], input?: string): string[] {
  const has = (option: RegExp) => words.some((word) => option.test(word));
  switch (programOf(words)) {
    case "rm":
    case "rmdir":
    case "unlink":
    case "tee":
      return operands(words).filter((path) => !path.startsWith("/dev/"));
    case "touch":
    case "truncate":
    case "shred":
      return operands(words, "dtrsn");
    case "mv":
      return [...sourcesOf(words), ...copiesOf(words)];
    case "cp":
    case "ln":
    case "install":
    case "rsync":
      return copiesOf(words);
    case "sed":
    case "perl": {
      const hasScript = has(/^(-[a-zA-Z]*[ef]|--(expression|file).*)$/);
      const files = operands(words, "ef").filter(Boolean).slice(hasScript ? 0 : 1);
      return has(/^(-[a-zA-Z0-9]*i|--in-place)/) ? files : [];
    }
    case "awk":
    case "gawk":
      return words.includes("inplace") ? operands(words, "ivFf").slice(has(/^-f$/) ? 0 : 1) : [];
    case "sort":
      return valueOf(words, /^(-[a-z]*o|--output)$/);
    case "dd":
      return valueOf(words, /^of$/);
    case "curl":
      return valueOf(words, /^(-[a-zA-Z]*o|--output)$/).filter((path) =>
        !/^(-$|\/dev\/)/.test(path)
      );
    case "wget":
      return valueOf(words, /^(-[a-zA-Z]*O|--output-document)$/).filter((path) =>
        !/^(-$|\/dev\/)/.test(path)
      );
    case "tar":
      return /^[a-z]*x/.test(words[1] ?? "") || has(/^(-[a-z]*x|--extract$)/)
        ? valueOf(words, /^(-C|--directory)$/)
        : [];
    case "unzip":
      return valueOf(words, /^-d$/);
    case "find":
      return has(/^-delete$/) ? foundBy(words) : [];
    case "apply_patch":
    case "applypatch":
      return filesOfPatch(words[1] ?? input);
    case "patch":
      return filesOfPatch(input);
    case "git":
      return changedByGit(words, input);
    default:
      return [];
  }
}

const TARGET = /^(-t|--target-directory)$/;

function sourcesOf(words: readonly string[]): string[] {
  return operands(words, "tmSog").slice(0, valueOf(words, TARGET).length > 0 ? undefined : -1);
}

function copiesOf(words: readonly string[]): string[] {
  const sources = sourcesOf(words);
  const [folder] = valueOf(words, TARGET);
  const target = folder ?? operands(words, "tmSog").at(-1) ?? "";
  const within = sources.map((source) =>
    `${target}/${source.replace(/\/+$/, "").split("/").at(-1)}`
  );
  const isFolder = folder !== undefined || sources.length > 1 || /(^|\/)\.{0,2}$/.test(target);
  return isFolder ? within : [target];
}

/** The words after git's own options. */
export function gitCommandOf(words: readonly string[]): readonly string[] {
  return afterOptions(words, "Cc");
}

function changedByGit(words: readonly string[], input?: string): string[] {
  const own = gitCommandOf(words);
  const [folder = ""] = valueOf(words.slice(0, words.length - own.length), /^-C$/);
  const paths = (): string[] => {
    if (own[0] === "rm") return own.includes("--cached") ? [] : operands(own);
    if (own[0] === "clean") {
      if (own.some((word) => /^(-[a-z]*n|--dry-run)/.test(word))) return [];
      return operands(own, "e").length > 0 ? operands(own, "e") : ["."];
    }
    if (own[0] === "mv") return changedBy(own);
    if (own[0] === "restore") {
      return own.includes("--staged") && !own.includes("--worktree") ? [] : operands(own, "s");
    }
    if (own[0] === "checkout") {
      if (own.includes("--")) return own.slice(own.indexOf("--") + 1);
      // The first may be a branch, unless it is written as a folder or with an extension.
      return operands(own, "bB").filter((word, at) => at > 0 || /(^\.|\/|\.[a-z]+)$/i.test(word));
    }
    return own[0] === "apply" && !own.includes("--check") ? filesOfPatch(input) : [];
  };
  return paths().map((path) => under(folder, path));
}

/** The files of Codex's patch, or of a unified diff. */
export function filesOfPatch(patch: string | undefined): string[] {
  const header =
    /^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)|^(?:---|\+\+\+) [ab]\/([^\t\r\n]+)/gm;
  const files = Array.from(
    patch?.matchAll(header) ?? [],
    ([, own, unified]) => (own ?? unified).trim(),
  );
  return files.length > 0 ? files : [UNKNOWN];
}
