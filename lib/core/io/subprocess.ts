/** Runs a program, without a shell, and streams what it prints. */

const ON_WINDOWS = Deno.build.os === "windows";

/** The file that is always empty, as a program's arguments name it. */
export const NULL_DEVICE: string = ON_WINDOWS ? "NUL" : "/dev/null";

/** How to run a program. */
export interface Invocation {
  readonly args: readonly string[];
  readonly cwd?: string;
  /** Variables to add to this process's own; `undefined` removes one. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  readonly input?: Iterable<string> | AsyncIterable<string | Uint8Array>;
  /** Give it a process group of its own, so that `kill` also ends whatever it has started. */
  readonly detached?: boolean;
}

/** A program that has been started. */
export interface Subprocess {
  readonly stdout: ReadableStream<Uint8Array>;
  readonly stderr: ReadableStream<Uint8Array>;
  readonly status: Promise<{ success: boolean; code: number; signal: string | null }>;
  /** Settles once the input is written or refused. It rejects with an error in `input`. */
  readonly fed: Promise<void>;
  kill(): void;
}

/** How a program ended. */
export interface Exit {
  readonly code: number;
  /** The beginning of what it printed on standard error. */
  readonly stderr: string;
}

const MOST_STDERR = 64 * 1024;
const READ_BYTES = 256 * 1024;

/** Throws the runtime's own error if the program cannot be started. */
export function startProgram(program: string, invocation: Invocation): Subprocess {
  const { args, cwd, env = {}, input = [] } = invocation;
  const detached = invocation.detached === true && !ON_WINDOWS;
  const child = new Deno.Command(program, {
    args: [...args],
    cwd,
    ...environmentWith(env),
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
    detached,
  }).spawn();
  const fed = feed(child.stdin, input);
  // The caller awaits it later, and it must not count as unhandled until then.
  fed.catch(() => {});
  const { stdout, stderr, status } = child;
  return { stdout, stderr, status, fed, kill: () => kill(child, detached) };
}

/**
 * Yields a program's standard output and returns how it ended. An error in `input` is thrown here.
 * A reader that stops early ends the program. Each chunk lasts only until the next is asked for:
 * a long history is a gigabyte, and new buffers for it would cost a tenth of a scan's time.
 */
export async function* streamProgram(
  program: string,
  invocation: Invocation,
): AsyncGenerator<Uint8Array, Exit> {
  const child = startProgram(program, invocation);
  const stderr = beginningOf(child.stderr);
  const reader = child.stdout.getReader({ mode: "byob" });
  let finished = false;
  try {
    for (let buffer = new ArrayBuffer(READ_BYTES);;) {
      const { done, value } = await reader.read(new Uint8Array(buffer));
      if (done) break;
      buffer = value.buffer;
      yield value;
    }
    finished = true;
  } finally {
    if (!finished) child.kill();
    await reader.cancel();
    await Promise.allSettled([child.status, stderr, child.fed]);
  }
  await child.fed;
  return { code: (await child.status).code, stderr: await stderr };
}

function environmentWith(changes: NonNullable<Invocation["env"]>): Deno.CommandOptions {
  // Only removing a variable needs permission to read them all.
  const clearEnv = Object.values(changes).includes(undefined);
  const entries = Object.entries({ ...(clearEnv && Deno.env.toObject()), ...changes });
  const kept = entries.filter((entry): entry is [string, string] => entry[1] !== undefined);
  return { clearEnv, env: Object.fromEntries(kept) };
}

async function feed(
  stdin: WritableStream<Uint8Array>,
  input: NonNullable<Invocation["input"]>,
): Promise<void> {
  const writer = stdin.getWriter();
  const encoder = new TextEncoder();
  try {
    for await (const piece of input) {
      const bytes = typeof piece === "string" ? encoder.encode(piece) : piece;
      // A program that has stopped reading says why through its exit code.
      if (!await writer.write(bytes).then(() => true, () => false)) return;
    }
  } finally {
    await writer.close().catch(() => {});
  }
}

async function beginningOf(stream: ReadableStream<Uint8Array>): Promise<string> {
  const decoder = new TextDecoder();
  let text = "";
  for await (const chunk of stream) {
    if (text.length < MOST_STDERR) text += decoder.decode(chunk, { stream: true });
  }
  return text;
}

function kill(child: Deno.ChildProcess, withGroup: boolean): void {
  const group = withGroup ? [() => Deno.kill(-child.pid, "SIGKILL")] : [];
  for (const attempt of [...group, () => child.kill("SIGKILL")]) {
    try {
      return attempt();
    } catch {
      // It leads no group, or it has ended already.
    }
  }
}
