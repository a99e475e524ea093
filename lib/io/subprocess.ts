/** Runs a program, without a shell, and streams what it prints. */

/** How to run a program. */
export interface Invocation {
  readonly args: readonly string[];
  /** Variables to add to this process's own; `undefined` removes one. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  readonly input?: Iterable<string> | AsyncIterable<string | Uint8Array>;
}

/** How a program ended. */
export interface Exit {
  readonly code: number;
  /** The beginning of what it printed on standard error. */
  readonly stderr: string;
}

const MOST_STDERR = 64 * 1024;

/**
 * Yields a program's standard output and returns how it ended. An error in `input` is thrown here.
 * A reader that stops early ends the program.
 */
export async function* streamProgram(
  program: string,
  { args, env = {}, input = [] }: Invocation,
): AsyncGenerator<Uint8Array, Exit> {
  const child = new Deno.Command(program, {
    args: [...args],
    ...environmentWith(env),
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const stderr = beginningOf(child.stderr);
  const feeding = feed(child.stdin, input);
  // It is awaited below, and must not count as unhandled until then.
  const fed = feeding.catch(() => {});
  let finished = false;
  try {
    yield* child.stdout;
    finished = true;
  } finally {
    if (!finished) stop(child);
    await Promise.all([child.status, stderr, fed]);
  }
  await feeding;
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

function stop(child: Deno.ChildProcess): void {
  try {
    child.kill();
  } catch {
    // It has already ended.
  }
}
