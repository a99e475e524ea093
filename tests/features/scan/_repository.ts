/** Real repositories in scratch folders. */

import assert from "node:assert/strict";
import { project } from "../../support/cli.ts";

/** A new repository on branch `main`, removed at the end of a `using` block. */
export function repository(...initOptions) {
  const scratch = project();
  const attempt = (args, env = {}) =>
    new Deno.Command("git", {
      args: ["-c", "user.name=test", "-c", "user.email=test@localhost", ...args],
      cwd: scratch.root,
      clearEnv: true,
      env: { PATH: Deno.env.get("PATH"), GIT_CONFIG_NOSYSTEM: "1", ...env },
    }).outputSync();
  const git = (...args) => {
    const { success, stdout, stderr } = attempt(args);
    assert(success, new TextDecoder().decode(stderr));
    return new TextDecoder().decode(stdout).trim();
  };
  git("init", "--quiet", "--initial-branch=main", ...initOptions);
  return {
    ...scratch,
    git,
    attempt,
    /** Writes files, deletes those that are `null`, commits all, and returns the commit's id. */
    commit(files = {}, message = "change") {
      for (const [name, content] of Object.entries(files)) {
        if (content === null) Deno.removeSync(scratch.path(name));
        else scratch.write(name, content);
      }
      git("add", "--all", "--force");
      git("commit", "--quiet", "--allow-empty", "--message", message);
      return git("rev-parse", "HEAD");
    },
  };
}

/** A location without its absent fields. */
export function plain(value) {
  return JSON.parse(JSON.stringify(value));
}

export function utf16(text, bigEndian = false) {
  const view = new DataView(new ArrayBuffer(text.length * 2));
  for (let at = 0; at < text.length; at++) view.setUint16(at * 2, text.charCodeAt(at), !bigEndian);
  return new Uint8Array(view.buffer);
}

export function bytesOf(...parts) {
  const encoder = new TextEncoder();
  return Uint8Array.from(
    parts.flatMap((part) => [...typeof part === "string" ? encoder.encode(part) : part]),
  );
}

export const ON_WINDOWS = Deno.build.os === "windows";
