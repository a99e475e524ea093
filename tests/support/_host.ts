/**
 * Runs one command line after another. Each line of standard input asks for one, and its `end` is
 * written to both streams afterwards, followed by the exit code.
 *
 * usage: deno run --allow-all _host.ts PROGRAM
 *
 * `PROGRAM` is all of cli.ts as the body of a function, so every command starts with new modules and
 * nothing loaded. Only V8's compiled code is kept, and compiling is most of what a command costs.
 */

const { default: program } = await import(Deno.args[0]);

function readerOf(text) {
  let unread = new TextEncoder().encode(text);
  return {
    isTerminal: () => false,
    readSync(buffer) {
      const part = unread.subarray(0, buffer.length);
      buffer.set(part);
      unread = unread.subarray(part.length);
      return part.length || null;
    },
  };
}

async function run({ args, cwd, env, stdin }) {
  const events = new EventTarget();
  let code;
  Deno.chdir(cwd);
  for (const name of Object.keys(Deno.env.toObject())) if (!(name in env)) Deno.env.delete(name);
  for (const [name, value] of Object.entries(env)) Deno.env.set(name, value);
  await program({
    Deno: {
      __proto__: Deno,
      args,
      exit: (given) => code ??= given,
      stdin: readerOf(stdin),
      addSignalListener() {},
      removeSignalListener() {},
    },
    addEventListener: events.addEventListener.bind(events),
    removeEventListener: events.removeEventListener.bind(events),
  });
  events.dispatchEvent(new Event("unload"));
  // Windows cannot remove a folder that a process is in.
  Deno.chdir(import.meta.dirname);
  return code;
}

let line = "";
for await (const text of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) {
  if (!(line += text).endsWith("\n")) continue;
  const request = JSON.parse(line);
  line = "";
  const ending = request.end + await run(request);
  console.log(ending);
  console.error(ending);
}
