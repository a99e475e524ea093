/** Globs: `*`, `?`, `[a-z]`, `{a,b}` and `**`. */

/** Tests a whole path, written with forward slashes, against a glob. */
export function globMatcher(glob: string): (path: string) => boolean {
  const regexp = new RegExp(`^(?:${expandBraces(glob).map(translate).join("|")})$`, "s");
  return (path) => regexp.test(path);
}

export function expandBraces(glob: string): string[] {
  const braces = /\{([^{}]*,[^{}]*)\}/.exec(glob);
  if (!braces) return [glob];
  const [before, after] = [
    glob.slice(0, braces.index),
    glob.slice(braces.index + braces[0].length),
  ];
  return braces[1].split(",").flatMap((option) => expandBraces(before + option + after));
}

function translate(glob: string): string {
  return glob.replace(/\*\*\/|\*+|\[[^\]]+\]|[^\w/]/g, (token) => {
    if (token === "**/") return "(?:.*/)?";
    if (token[0] === "*") return token.length > 1 ? ".*" : "[^/]*";
    if (token === "?") return "[^/]";
    if (token.length === 1) return `\\${token}`;
    // A backwards range would be a syntax error; as in a shell, it matches nothing.
    return token.replaceAll("\\", "\\\\").replace(/^\[!/, "[^")
      .replace(/([^[])-([^\]])/g, (range, first, last) => first > last ? "" : range);
  });
}
