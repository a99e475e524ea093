/** Deno's permissions: giving up what a command does not need, and asking without a prompt. */

/** What a command may keep of the permissions that can reach beyond reading files. */
export type Power = "net" | "run" | "write";

/** Gives up network, subprocess, write and native-code access, but for those in `keep`. */
export function dropPermissions(keep: readonly Power[]): void {
  for (const name of ["net", "run", "write", "ffi"] as const) {
    if (!(keep as readonly string[]).includes(name)) Deno.permissions.revokeSync({ name });
  }
}

/** An environment variable, or `undefined` if it is unset, empty or not to be read. */
export function environment(variable: string): string | undefined {
  const { state } = Deno.permissions.querySync({ name: "env", variable });
  return (state === "granted" && Deno.env.get(variable)) || undefined;
}

/** Every environment variable, or none if they are not all to be read. */
export function wholeEnvironment(): Record<string, string | undefined> {
  return Deno.permissions.querySync({ name: "env" }).state === "granted" ? Deno.env.toObject() : {};
}

export function mayRead(path: string): boolean {
  return Deno.permissions.querySync({ name: "read", path }).state === "granted";
}
