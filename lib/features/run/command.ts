/** A program as the agent: the input on its stdin, the output on its stdout, and no shell. */

import { realPath } from "../../core/io/files.ts";
import { joinPath } from "../../core/io/paths.ts";
import { environment } from "../../core/io/permissions.ts";
import { type Invocation, startProgram, type Subprocess } from "../../core/io/subprocess.ts";
import { maskCredentials } from "../../core/secrets/mask.ts";
import type { TargetConfig } from "../../core/suite/target.ts";
import type { AgentApi } from "./_agent.ts";
import { readAnswer, recordOf, textOf } from "./_output.ts";
import { WEBHOOK_SECRET } from "./_settings.ts";
import { CallFailure } from "./target.ts";

/** The end of a stack trace says the most. */
const MOST_STDERR = 64 * 1024;
const STDERR_LINES = 5;
const NAMES_AN_ERROR = /^[\w.]{0,200}(?:Error|Exception)\b|^(?:error|panic):/;

/** `folder` is the suite's, where the program runs. */
export function commandAgent(
  config: TargetConfig<"command">,
  model: string | undefined,
  folder: string,
): AgentApi {
  const { command: [program, ...args], returns } = config;
  const cwd = realPath(folder);
  // Systems disagree on whether a relative program is found from the old folder or the new.
  const path = /[\\/]/.test(program) ? joinPath(cwd, program) : program;

  return {
    identity: [cwd, config.command, returns ?? null],
    secrets: [],
    repeatable: false,
    async ask({ id, trial, input }, { messages, env: wired }, signal) {
      const env = {
        ...wired,
        // With it, the agent could forge what the review queue is sent.
        ...environment(WEBHOOK_SECRET) && { [WEBHOOK_SECRET]: undefined },
        AGENTPROOF_CASE: id.replaceAll("\0", ""),
        AGENTPROOF_TRIAL: String(trial),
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
      ? "name a program on PATH, or a path from the suite's folder; there is no shell"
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
  try {
    const [output, complaint, status] = await Promise.all([
      readAnswer(stdout),
      complaintIn(stderr),
      child.status,
    ]);
    if (status.success) return output;
    const how = status.signal ? `was ended by ${status.signal}` : `exited with ${status.code}`;
    throw new CallFailure(`the program ${how}`, { detail: complaint });
  } catch (error) {
    end();
    await child.status;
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
