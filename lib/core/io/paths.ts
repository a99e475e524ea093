/**
 * File paths, kept relative and with forward slashes so that reports read the same everywhere.
 * `node:path` would do, but loading it adds a third to the time of a small check.
 */

import { commonPrefix } from "../../base/text/diff.ts";

function withSlashes(path: string): string {
  return Deno.build.os === "windows" ? path.replaceAll("\\", "/") : path;
}

function isAbsolute(path: string): boolean {
  return /^([A-Za-z]:)?\//.test(withSlashes(path));
}

/** The last part of a path. */
export function baseName(path: string): string {
  return withSlashes(path).replace(/^.*\//s, "");
}

/** All but the last part of a path; `.` if there is no more. */
export function folderOf(path: string): string {
  const slash = withSlashes(path).lastIndexOf("/");
  return slash === -1 ? "." : withSlashes(path).slice(0, slash) || "/";
}

/** The ending of a file name in lower case, with its dot; empty if it has none. */
export function extensionOf(path: string): string {
  return /(?<=.)\.[^.]*$/s.exec(baseName(path))?.[0].toLowerCase() ?? "";
}

/** `path` as seen from where `folder` is. Steps of `..` are left as they are. */
export function joinPath(folder: string, path: string): string {
  const joined = withSlashes(isAbsolute(path) ? path : `${folder}/${path}`);
  return joined.replace(/(?<=^|\/)\.(\/+|$)|(?<=.\/)\/+/g, "").replace(/^\/\/(?=[^/]*$)/, "/") ||
    ".";
}

/** The `file:` URL of a path. */
export function fileUrl(path: string): URL {
  const absolute = joinPath(Deno.cwd(), path).replace(/^\/?/, "/");
  return new URL(`file://${absolute.replace(/[%#?\\\s]/g, encodeURIComponent)}`);
}

/** The path of a `file:` URL. */
export function pathOfUrl(url: URL): string {
  return decodeURIComponent(url.pathname).replace(/^\/(?=[A-Za-z]:\/)/, "");
}

/** A path relative to the working folder if it lies below it, and otherwise as it is. */
export function fromWorkingFolder(path: string): string {
  if (!isAbsolute(path)) return joinPath(".", path);
  const prefix = joinPath(Deno.cwd(), ".");
  return withSlashes(path).startsWith(prefix) ? path.slice(prefix.length) : withSlashes(path);
}

/** The way from a folder to a path. */
export function relativePath(folder: string, path: string): string {
  const [from, to] = [folder, path].map((each) =>
    pathOfUrl(fileUrl(each)).split("/").filter(Boolean)
  );
  const shared = commonPrefix(from, to);
  return [...from.slice(shared).map(() => ".."), ...to.slice(shared)].join("/") || ".";
}

/** What stands between the folders of `PATH`. */
export const PATH_SEPARATOR: string = Deno.build.os === "windows" ? ";" : ":";
