/** Lets `--watch` load a plugin anew, with the files that it imports. A URL is loaded only once. */

import { noteFile } from "../core/io/files.ts";
import { fromWorkingFolder, pathOfUrl } from "../core/io/paths.ts";

const MARK = /\?agentproof-load=\d+$/;

let loads = 0;

/** A URL for the module that has not been used yet. Its relative imports get the same mark. */
export async function freshUrl(url: string): Promise<string> {
  if (loads++ === 0) await markImports();
  return `${url}?agentproof-load=${loads}`;
}

async function markImports(): Promise<void> {
  // A runtime that lacks the hooks is an executable whose plugins can import nothing.
  const { registerHooks } = await import("node:module");
  registerHooks?.({
    resolve(specifier, context, next) {
      const resolved = next(specifier, context);
      const [mark] = MARK.exec(context.parentURL ?? "") ?? [];
      if (mark === undefined || !/^(\.{0,2}\/|file:)/.test(specifier)) return resolved;
      noteModule(resolved.url);
      return { ...resolved, url: resolved.url.replace(/([?#].*)?$/, mark) };
    },
  });
}

/** A file that is missing or does not parse stops the loading before any hook has seen it. */
export function noteModulesIn(message: string): void {
  for (const [url] of message.matchAll(/file:\/\/\/[^\s"]+/g)) {
    noteModule(url.replace(/:\d+:\d+\)?$/, ""));
  }
}

function noteModule(url: string): void {
  noteFile(fromWorkingFolder(pathOfUrl(new URL(url))));
}
