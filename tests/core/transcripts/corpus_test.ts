/** Reads real response bodies, traces and conversations, if AGENTPROOF_CORPUS holds them. */

import assert from "node:assert/strict";

import { readRecords } from "../../../lib/core/records/files.ts";
import { Mistakes } from "../../../lib/core/records/mistakes.ts";
import { usageMetrics } from "../../../lib/core/results/usage.ts";
import { readTranscript, transcriptKind } from "../../../lib/core/transcripts/read.ts";

import { CORPUS, isTranscript, load, transcriptsIn } from "./_corpus.ts";

const ignore = CORPUS === undefined;

const STOPS: Record<string, string> = {
  end_turn: "finished",
  tool_use: "tool_call",
  queued: "other",
};

Deno.test("every response body agrees with its index", { ignore }, () => {
  const index = load("wire/index.json");
  const entries = [...index["anthropic-messages"], ...index["openai-responses"]];
  assert.equal(entries.length, 48);
  for (const { file, answers } of entries) {
    const body = load(`wire/${file}`);
    const { text, calls, stop, usage, error } = readTranscript(body);
    const hosted = ({ name }: { name: string }) => answers.server_tool_calls.includes(name);
    // The index has Anthropic's own count, which leaves cached tokens out.
    const cached = (body.usage?.cache_read_input_tokens ?? 0) +
      (body.usage?.cache_creation_input_tokens ?? 0);
    assert.deepEqual({
      text,
      calls: calls.filter((call) => !hosted(call)).map(({ name, args }) => ({ name, args })),
      hosted: calls.filter(hosted).map(({ name }) => name),
      stop,
      usage: usage.map(({ model, input, output }) => [model, input, output]),
      error,
    }, {
      text: answers.text_parts.join(""),
      calls: answers.tool_calls,
      hosted: answers.server_tool_calls,
      stop: STOPS[answers.stop ?? answers.status] ??
        (answers.tool_calls.length > 0 ? "tool_call" : "finished"),
      usage: answers.input_tokens === null
        ? []
        : [[answers.model, answers.input_tokens + cached, answers.output_tokens]],
      error: undefined,
    }, file);
  }
});

Deno.test("real traces give each call and each model call's tokens once", { ignore }, () => {
  const files: string[] = load("wire/index.json").otlp.map(({ file }: { file: string }) => file);
  const read = (name: string) =>
    readTranscript(files.filter((file) => file.includes(name)).map((file) => load(`wire/${file}`)));
  const cases: [string, string[], number[], RegExp][] = [
    ["tempo", ["helm_list_releases"], [2256, 2392], /^There are two Helm releases/],
    ["rag_earnings", [], [629], /\$40\.1 billion\.$/],
    [
      "smol_deep",
      ["web_search", "final_answer"],
      [941, 2711, 1453, 2912, 3841, 6094],
      /^Thought: We have/,
    ],
  ];
  for (const [name, tools, inputs, answer] of cases) {
    const { calls, usage, text, stop } = read(name);
    assert.deepEqual([calls.map(({ name }) => name), usage.map(({ input }) => input)], [
      tools,
      inputs,
    ]);
    assert.match(text, answer);
    assert.equal(stop, "finished");
  }
  assert.match(String(read("tempo").calls[0].result), /NAMESPACE/);
  // Two of the exports hold only the chains around the model call.
  for (const file of files) {
    if (/rag_earnings_agent\.[02]/.test(file)) assert.throws(() => read(file), /no model or tool/);
    else assert.notEqual(read(file).usage.length, 0, file);
  }
});

Deno.test("all 200 tau-bench conversations pair each call with its result", { ignore }, () => {
  const conversations = load("tau-bench/gpt-4o-airline.json");
  assert.equal(conversations.length, 200);
  for (const { traj } of conversations) {
    // Each message here makes at most one call, and the next message answers it.
    // deno-lint-ignore no-explicit-any
    const expected = (traj as any[]).flatMap(({ tool_calls }, index) =>
      !tool_calls ? [] : [{
        name: tool_calls[0].function.name,
        args: JSON.parse(tool_calls[0].function.arguments),
        result: traj[index + 1].content,
        failed: false,
        thread: 0,
      }]
    );
    assert.deepEqual(readTranscript(traj).calls, expected);
  }
});

Deno.test("every saved conversation agrees with its index", { ignore }, async (test) => {
  for (const { file, conversations } of load("saved/index.json")) {
    if (!isTranscript(file)) continue;
    await test.step(file, () => {
      const transcripts = transcriptsIn(file);
      assert.equal(transcripts.length, conversations.length);
      for (const [index, saved] of transcripts.entries()) {
        const { id: _id, ...expected } = conversations[index];
        const { text, calls, usage, messages, error, gaps } = readTranscript(saved);
        assert.deepEqual({
          output_starts: [...text].slice(0, 80).join(""),
          calls: calls.map(({ name }) => name),
          ...("first_args" in expected && { first_args: calls[0].args }),
          ...usageMetrics(usage),
        }, expected);
        assert.deepEqual(messages.flatMap(({ calls }) => calls), calls);
        assert.equal(error, undefined);
        assert.equal(gaps !== undefined, /ask-user|pomodoro-head/.test(file));
        assert.notEqual(transcriptKind(saved), undefined);
      }
    });
  }
});

Deno.test("every file of more-logs gives the values of its index", { ignore }, async (test) => {
  for (const { file, conversations } of load("more-logs/index.json")) {
    await test.step(file, async () => {
      const records = await readRecords(`${CORPUS}/more-logs/${file}`, new Mistakes());
      const read = Array.from(records, ({ value }) => {
        const { text, calls, usage, error, gaps } = readTranscript(value.transcript);
        assert.equal(error, undefined);
        assert.deepEqual(Object.keys(gaps ?? {}), /pomodoro|llm-log/.test(file) ? ["usage"] : []);
        return {
          output_starts: [...text].slice(0, 80).join(""),
          calls: calls.map(({ name }) => name),
          ...usageMetrics(usage),
        };
      });
      assert.deepEqual(read, conversations);
    });
  }
});
