/** A program as the agent: the input on its stdin, the output on its stdout, and no shell. */

import { textOf } from "../../base/json/stringify.ts";
import { joinPath } from "../../core/io/paths.ts";
import { pause } from "../../core/io/pause.ts";
import { environment } from "../../core/io/permissions.ts";
import { type Invocation, startProgram, type Subprocess } from "../../core/io/subprocess.ts";
import { maskCredentials } from "../../core/secrets/mask.ts";
import { isNamedLikeASecret, WEBHOOK_SECRET } from "../../core/secrets/variables.ts";
import type { TargetConfig } from "../../core/suite/target.ts";
import type { AgentApi } from "./_agent.ts";
import { readAnswer, recordOf } from "./_output.ts";
import { CallFailure, type Variables } from "./target.ts";

/** The end of a stack trace says the most. */
const MOST_STDERR = 64 * 1024;
const STDERR_LINES = 5;
/** Once a program has ended, what it started gets this long to finish writing, and is then ended too. */
const LAST_WORDS_MS = 100;
/** What is in the pipes is then read, for this long if something still holds them open. */
const DRAINING_MS = 1000;
const NAMES_AN_ERROR = /^[\w.]{0,200}(?:Error|Exception)\b|^(?:error|panic):/;

/** `own` are the suite's variables for it. */
export function commandAgent(
  config: TargetConfig<"command">,
  model: string | undefined,
  cwd: string,
  own: Variables,
): AgentApi {
  const { command: [program, ...args], returns } = config;
  // Systems disagree on whether a relative program is found from the old folder or the new.
  const path = /[\\/]/.test(program) ? joinPath(cwd, program) : program;
  // Another key is the same agent, and another setting is not.
  const settings = (config.env ?? []).map((
    [name, template],
  ) => [name, isNamedLikeASecret(name) ? template : own[name] ?? template]);

  return {
    identity: [cwd, config.command, returns ?? null, ...settings],
    secrets: [],
    repeatable: false,
    keepsState: true,
    async ask({ id, trial, input, stateFolder }, { messages, env: wired }, signal) {
      // The run may have been stopped while the proxy was starting.
      signal.throwIfAborted();
      const env = {
        ...own,
        ...wired,
        // With it, the agent could forge what the review queue is sent.
        ...environment(WEBHOOK_SECRET) && { [WEBHOOK_SECRET]: undefined },
        AGENTPROOF_CASE: id.replaceAll("\0", ""),
        AGENTPROOF_TRIAL: String(trial),
        AGENTPROOF_STATE_DIR: stateFolder,
        ...model && { AGENTPROOF_MODEL: model },
      };
      const child = start(
        path,
        { args, cwd, env, input: [textOf(messages ? { messages } : input)], detached: true },
        program,
      );
      return recordOf(await outputOf(child, signal), returns);
    },
  };
}

function start(path: string, invocation: Invocation, program: string): Subprocess {
  try {
    return startProgram(path, invocation);
  } catch (error) {
    const { name, message } = error as Error;
    const fatal = /Requires \w+ access/.test(message)
      ? "add --allow-run"
      : name === "NotFound"
      ? "name a program on PATH, or a path from the folder that it runs in; there is no shell"
      : name === "PermissionDenied"
      ? "make it executable, or name its interpreter first"
      : undefined;
    throw new CallFailure(`the program ${program} could not be started`, {
      fatal,
      detail: message,
    });
  }
}

async function outputOf(child: Subprocess, signal: AbortSignal): Promise<string> {
  const [stdout, stderr] = [child.stdout.getReader(), child.stderr.getReader()];
  const end = () => {
    child.kill();
    // Something that it started may have got away, and still hold the pipes open.
    for (const reader of [stdout, stderr]) reader.cancel().catch(() => {});
  };
  signal.addEventListener("abort", end);
  const read = Promise.all([readAnswer(stdout), complaintIn(stderr)]);
  const allRead = new AbortController();
  read.catch(() => {}).then(() => allRead.abort());
  const ended = child.status.then(async (status) => {
    await pause(LAST_WORDS_MS, allRead.signal);
    child.kill();
    await pause(DRAINING_MS, allRead.signal);
    end();
    return status;
  });
  try {
    const [[output, complaint], status] = await Promise.all([read, ended]);
    if (status.success) return output;
    const how = status.signal ? `was ended by ${status.signal}` : `exited with ${status.code}`;
    throw new CallFailure(`the program ${how}`, { detail: complaint });
  } catch (error) {
    end();
    await ended;
    throw error;
  } finally {
    signal.removeEventListener("abort", end);
  }
}

async function complaintIn(reader: ReadableStreamDefaultReader<Uint8Array>): Promise<string> {
  const decoder = new TextDecoder();
  let text = "";
  for (let chunk; (chunk = (await reader.read()).value);) {
    text += decoder.decode(chunk, { stream: true });
    // The rest of a line that is cut goes too: half a secret would not be recognised.
    if (text.length > 2 * MOST_STDERR) text = text.slice(-MOST_STDERR).replace(/^[^\n]*/, "");
  }
  return causeFirst(maskCredentials(text).trim().split(/\r?\n/)).join("\n");
}

/** Reports show only the start of an error, and a trace may name its cause far from its own end. */
function causeFirst(lines: readonly string[]): string[] {
  const cause = lines.findLast((line) => NAMES_AN_ERROR.test(line));
  const last = lines.slice(-STDERR_LINES);
  return cause === undefined ? last : [cause, ...last.filter((line) => line !== cause)];
}
