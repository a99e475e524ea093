/** Reads the `{file}` forms of a model target's `system`, `prompt` and `tools`. */

import { field, type JsonObject } from "../../base/json/value.ts";
import { Reading } from "../../base/shape/shape.ts";
import { folderOf, joinPath } from "../../core/io/paths.ts";
import { readText } from "../../core/io/text.ts";
import type { Mistakes } from "../../core/records/mistakes.ts";
import { parseSource, partOf } from "../../core/records/source.ts";
import { InputError } from "../../core/results/diagnostic.ts";
import type { SuiteFile } from "../../core/suite/suite.ts";
import { type TargetConfig, toolList } from "../../core/suite/target.ts";

/** What a model is given besides the task, wherever it was written. */
export interface Prompts {
  readonly system?: string;
  readonly prompt?: string;
  readonly tools?: readonly JsonObject[];
  /** The files that were read. */
  readonly files: readonly string[];
}

export async function readPrompts(
  suite: SuiteFile,
  config: TargetConfig<"anthropic" | "openai">,
  mistakes: Mistakes,
): Promise<Prompts> {
  const files: string[] = [];
  async function resolved<T>(
    key: string,
    written: NoInfer<T> | { file: string } | undefined,
    read: (text: string, file: string) => T | Promise<T | undefined>,
  ): Promise<T | undefined> {
    if (typeof written !== "object" || !("file" in written!)) return written as T | undefined;
    const file = joinPath(folderOf(suite.file), written.file);
    const place = suite.place(["target", key, "file"]);
    files.push(file);
    try {
      const text = readText(file);
      if (text.trim() !== "") return await read(text, file);
      mistakes.add("suite", `${file} is empty`, place, `fill it in, or remove "${key}"`);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      for (const fault of error.diagnostics) {
        mistakes.add("suite", fault.message, fault.place ?? place, fault.help);
      }
    }
  }
  return {
    system: await resolved("system", config.system, promptIn),
    prompt: await resolved("prompt", config.prompt, promptIn),
    tools: await resolved("tools", config.tools, (text, file) => toolsIn(text, file, mistakes)),
    files,
  };
}

/** A checkout on Windows must send the same request, or its cassettes would not match. */
function promptIn(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/\n$/, "");
}

async function toolsIn(
  text: string,
  file: string,
  mistakes: Mistakes,
): Promise<JsonObject[] | undefined> {
  const parse = /\.ya?ml$/i.test(file)
    ? (await import("../../core/records/yaml.ts")).parseYaml
    : parseSource;
  const whole = parse(text, { file, kind: "suite", mistakes });
  if (!whole) return undefined;
  const listed = field(whole.value, "tools");
  const source = listed === undefined ? whole : partOf(whole, ["tools"], listed);
  const reading = new Reading();
  const tools = reading.read(toolList, source.value);
  mistakes.addFrom("suite", source, reading.mistakes);
  return tools;
}
