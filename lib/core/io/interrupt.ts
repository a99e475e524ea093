/**
 * Ctrl-C, SIGTERM and SIGHUP, for the command line. The library leaves signals to the program that uses it.
 *
 * A listener runs only between synchronous steps, so with one in place a long check, or a read of
 * standard input, could not be interrupted. None is added until there is something to clean up.
 */

/** Each signal, and the exit code that a shell gives a program which it ends. */
const SIGNALS: readonly (readonly [Deno.Signal, number])[] = [
  ["SIGINT", 130],
  ...Deno.build.os === "windows"
    ? [["SIGBREAK", 149]] as const
    : [["SIGTERM", 143], ["SIGHUP", 129]] as const,
];

let ownsSignals = false;
let isListening = false;
let ownHandler: (() => void) | undefined;
let hangupHandler: (() => void) | undefined;

const LISTENERS = SIGNALS.map(([signal, code]) => ({
  signal,
  listener() {
    const handler = signal === "SIGHUP" ? hangupHandler : ownHandler;
    return handler ? handler() : Deno.exit(code);
  },
}));

/** Says that this process is the command line, and may listen for signals. */
export function claimSignals(): void {
  ownsSignals = true;
}

/** From now on an interrupt ends the process in good order, so that `unload` listeners run. */
export function trapInterrupts(): void {
  if (!ownsSignals || isListening) return;
  isListening = true;
  for (const { signal, listener } of LISTENERS) Deno.addSignalListener(signal, listener);
}

/** Has an interrupt call `handler` and not end the process, until the function it gives is called. */
export function onInterrupt(handler: () => void): () => void {
  ownHandler = handler;
  trapInterrupts();
  return () => {
    ownHandler = undefined;
    isListening = false;
    for (const { signal, listener } of LISTENERS) Deno.removeSignalListener(signal, listener);
  };
}

/**
 * Has the closing of the terminal call `handler`, until the function it gives is called. It needs
 * permission to run a program, and must come before any other listener.
 */
export function onHangup(handler: () => void): () => void {
  if (!ownsSignals || Deno.build.os === "windows") return () => {};
  const isIgnored = isHangupIgnored();
  hangupHandler = isIgnored ? () => {} : handler;
  trapInterrupts();
  return () => void (isIgnored || (hangupHandler = undefined));
}

/** Listening for any signal undoes `nohup`. No API tells of that, but a child inherits it. */
function isHangupIgnored(): boolean {
  try {
    return new Deno.Command("/bin/sh", { args: ["-c", "kill -HUP $$"] }).outputSync().success;
  } catch {
    return false;
  }
}
