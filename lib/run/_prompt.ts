/** What the harness asks of a model. */

// It names no threshold: a model that knew the pass mark would aim for it.
const HARNESS_PROMPT = `Answer with one JSON object and nothing else, in this form:
{"result": <your answer>, "confidence": <a number from 0 to 1>}
"confidence" is the chance that your answer is right. Give a low one when the task is ambiguous, \
or when you cannot know.`;

/** The suite's system prompt, followed by the harness's if there is a harness. */
export function systemPrompt(own: string | undefined, harness: boolean): string | undefined {
  if (!harness) return own;
  return own === undefined ? HARNESS_PROMPT : `${own}\n\n${HARNESS_PROMPT}`;
}
