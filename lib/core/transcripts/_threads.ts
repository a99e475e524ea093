/**
 * Sorts a program's calls of a model into threads, and finds the one with the user. Traffic and
 * traces name neither, so this goes by what each request repeats, and by who waits for whom.
 */

import type { Gaps } from "../results/trial.ts";

/** One request and its response. */
export interface ModelCall {
  readonly system?: string;
  /** The names of the tools that the model was offered, as one text. */
  readonly tools: string;
  /** The request's texts in the user's role. */
  readonly prompts: readonly string[];
  /** What the request has of earlier responses, the most telling first. */
  readonly repeats: readonly string[];
  /** By what a later request may repeat the response. */
  readonly keys: readonly string[];
  readonly text: string;
  /** The tools whose results the model waits for. */
  readonly awaits: readonly string[];
  /** The tool call that it is known to run within. */
  readonly within?: unknown;
}

/** What is known of the calls from number `from` on, which are one turn of an agent's. */
export interface Known {
  readonly from?: number;
  /** What the agent answered. */
  readonly output?: string;
}

export interface Threads {
  /** The thread of each call. */
  readonly numbers: readonly number[];
  /** For each call, the first that it has any history in common with. */
  readonly origins: readonly number[];
  /** The prompts in thread 0 that another thread wrote, such as a summary. */
  readonly notTheUsers: ReadonlySet<string>;
  readonly gaps: Gaps;
}

const HANDS_OFF = /^transfer_(back_)?to_|hand_?(off|over)/i;
/** What a guardrail answers: JSON, or a word or two. */
const VERDICT = /^\s*(?:(?:```\w*\s*)?\{|\S*(?:\s+\S+)?\s*$)/;
const SEVERAL = "the recording has several conversations, and does not show which is the user's";
/** A shorter text is found in another by chance. */
const TELLING_LENGTH = 20;

export function threadsOf(calls: readonly ModelCall[], { from = 0, output }: Known = {}): Threads {
  const links = new Links(calls);
  const chains = links.chains();
  const current = chains.filter((chain) => chain.at(-1)! >= from);
  const outer = current.filter((chain) => !links.isNested(chain));
  const candidates = outer.length > 0 ? outer : current;
  const answered = answering(candidates, calls, output);
  const known = answered ?? leading(candidates, calls, from);
  const main = known ?? candidates.toSorted((a, b) => a.at(-1)! - b.at(-1)!).at(-1) ?? [];
  const numbers = calls.map(() => 0);
  const others = [...chains.filter((chain) => chain !== main), afterAnswer(main, calls, output)];
  others.forEach((chain, index) => chain.forEach((at) => numbers[at] = index + 1));

  // Another thread's words may have reached the user too, unless they are only a verdict.
  const mayHaveSpoken = (chain: Chain) => {
    const { text } = calls[chain.at(-1)!];
    return answered
      ? overlap(text, output) > 0 && !main.some((at) => overlap(text, calls[at].text) > 0)
      : chain[0] > main.at(-1)! && !VERDICT.test(text);
  };
  const rivals = candidates.filter((chain) => chain !== main);
  const isGuess = !known && rivals.length > 0;
  const thread = isGuess || rivals.some(mayHaveSpoken) ? SEVERAL : undefined;
  const { notTheUsers, doubt } = sortPrompts(main, calls, numbers, links.parents);
  return {
    numbers,
    origins: links.origins(),
    notTheUsers,
    gaps: { thread, user: isGuess ? SEVERAL : doubt },
  };
}

/** Finds the prompts in the user's thread that the user did not write, or may not have. */
function sortPrompts(
  main: Chain,
  calls: readonly ModelCall[],
  numbers: readonly number[],
  parents: readonly (number | undefined)[],
): { notTheUsers: Set<string>; doubt?: string } {
  const [seen, notTheUsers] = [new Set(calls[main[0]]?.prompts), new Set<string>()];
  let doubt: string | undefined;
  for (const [step, at] of main.slice(1).entries()) {
    const before = calls[main[step]];
    const isMidway = before.awaits.length > 0 &&
      (parents[at] !== main[step] || !isSameAgent(before, calls[at]));
    for (const prompt of calls[at].prompts.filter((prompt) => seen.size < seen.add(prompt).size)) {
      // A guardrail that was asked about the prompt did not write it.
      const written = calls.slice(0, at)
        .filter(({ prompts }, other) =>
          (numbers[other] > 0 || (other === main[step] && parents[at] === undefined)) &&
          !prompts.some((own) => own.includes(prompt))
        ).map(({ text }) => text.trim());
      const words = (text: string) => ` ${text.replace(/[^\p{L}\p{N}]+/gu, " ").trim()} `;
      if (written.some((text) => quotes(prompt, text))) notTheUsers.add(prompt);
      else if (
        isMidway ||
        written.some((text) => words(text).trim() && words(prompt).includes(words(text)))
      ) {
        doubt = "a message in the user's role may have been written by the program";
      }
    }
  }
  return { notTheUsers, doubt };
}

/** The indexes of the calls of one thread. */
type Chain = readonly number[];

/** Which call follows which. */
class Links {
  /** The call whose response each request repeats. */
  readonly parents: (number | undefined)[] = [];
  readonly #calls: readonly ModelCall[];
  readonly #next = new Map<number, number>();

  constructor(calls: readonly ModelCall[]) {
    this.#calls = calls;
    const byKey = new Map<string, number[]>();
    calls.forEach((call, at) => {
      const repeated = call.repeats.map((key) => byKey.get(key)).find(Boolean) ?? [];
      const alike = repeated.filter((earlier) => isSameAgent(calls[earlier], call));
      const parent = alike.findLast((earlier) => sharesPrompt(calls[earlier], call)) ??
        alike.at(-1) ?? repeated.at(-1);
      this.parents.push(parent);
      if (parent !== undefined) this.#follow(parent, at);
      for (const key of call.keys) (byKey.get(key) ?? byKey.set(key, []).get(key)!).push(at);
    });
    this.#join(resumes);
    this.#join(takesOver);
  }

  /** Of several requests that build on one response, the rest are side calls that were shown it. */
  #follow(parent: number, at: number): void {
    const [before, call, rival] = [parent, at, this.#next.get(parent)!].map((at) =>
      this.#calls[at]
    );
    const follows = rival
      ? isSameAgent(before, call) && !isSameAgent(before, rival)
      : isSameAgent(before, call) || call.tools !== "" ||
        call.prompts.every((prompt) => before.prompts.includes(prompt));
    if (follows && before.within === call.within) this.#next.set(parent, at);
  }

  /** Puts each thread after the latest that it carries on without repeating its last response. */
  #join(carriesOn: (last: ModelCall, call: ModelCall) => boolean): void {
    const chains = this.chains();
    const ends = chains.map((chain) => chain.at(-1)!).sort((a, b) => a - b);
    for (const [at] of chains.toReversed()) {
      const call = this.#calls[at];
      const end = ends.findLastIndex((end) =>
        end < at && this.#calls[end].within === call.within && carriesOn(this.#calls[end], call) &&
        // A sub-agent that has answered is done, though it may be given the same task again.
        (this.#calls[end].awaits.length > 0 || !this.isNested([end]))
      );
      if (end !== -1) this.#next.set(ends.splice(end, 1)[0], at);
    }
  }

  chains(): Chain[] {
    const followers = new Set(this.#next.values());
    return [...this.#calls.keys()].filter((at) => !followers.has(at)).map((first) => {
      const chain = [first];
      for (const at of chain) if (this.#next.has(at)) chain.push(this.#next.get(at)!);
      return chain;
    });
  }

  /** Whether a thread ran wholly while another waited for a tool. */
  isNested(chain: Chain): boolean {
    return this.#calls[chain[0]].within !== undefined ||
      [...this.#next].some(([at, next]) =>
        at < chain[0] && chain.at(-1)! < next && this.#calls[at].awaits.length > 0
      );
  }

  origins(): number[] {
    const before = new Map(Array.from(this.#next, ([at, next]) => [next, at]));
    const origins: number[] = [];
    this.parents.forEach((parent, at) =>
      origins.push(origins[before.get(at) ?? parent ?? at] ?? at)
    );
    return origins;
  }
}

function isSameAgent(a: ModelCall, b: ModelCall): boolean {
  return (a.tools === b.tools && a.tools !== "") || hasSameInstructions(a, b);
}

/** They often hold the time. */
function hasSameInstructions(a: ModelCall, b: ModelCall): boolean {
  if (a.system === undefined || b.system === undefined) {
    return a.system === b.system && a.tools === b.tools;
  }
  return a.system === b.system || a.system.replace(/\d/g, "") === b.system.replace(/\d/g, "");
}

function sharesPrompt(before: ModelCall, { prompts }: ModelCall): boolean {
  return prompts.length === 0 || prompts.some((prompt) => before.prompts.includes(prompt));
}

function quotes(text: string, part: string): boolean {
  return part.length >= TELLING_LENGTH && text.includes(part);
}

/** The same agent, with its history trimmed or summarised, or asked the same thing again. */
function resumes(last: ModelCall, call: ModelCall): boolean {
  if (sharesPrompt(last, call)) return isSameAgent(last, call);
  const isSummary = last.tools !== "" &&
    call.prompts.some((prompt) => quotes(prompt, last.text.trim()));
  return hasSameInstructions(last, call) && (last.awaits.length > 0 || isSummary);
}

/** Another agent, after a hand-off that was taken out of the history. */
function takesOver(last: ModelCall, call: ModelCall): boolean {
  return last.awaits.some((tool) => HANDS_OFF.test(tool)) && sharesPrompt(last, call);
}

/** How much of the output a text is. A program may wrap the text, or take a field from it. */
function overlap(text: string, output = ""): number {
  const [less, more] = [text, output].map((each) => each.replace(/\\[nt]|[^\p{L}\p{N}]/gu, ""))
    .sort((a, b) => a.length - b.length);
  return less === more || quotes(more, less) ? less.length : 0;
}

/** The thread that the output came from. */
function answering(
  chains: readonly Chain[],
  calls: readonly ModelCall[],
  output?: string,
): Chain | undefined {
  if (output === undefined || chains.length < 2) return undefined;
  const overlaps = chains.map((chain) =>
    Math.max(...chain.map((at) => overlap(calls[at].text, output)))
  );
  const most = Math.max(...overlaps);
  const best = chains.filter((_, index) => overlaps[index] === most);
  return most === 0 ? undefined : best.findLast((chain) => acts(chain, calls)) ?? best.at(-1);
}

/** The calls at the end of the user's thread in which another agent only looked the answer over. */
function afterAnswer(main: Chain, calls: readonly ModelCall[], output?: string): Chain {
  if (output === undefined) return [];
  const step = main.findLastIndex((at) => overlap(calls[at].text, output) > 0);
  const [answer, next] = [calls[main[step]], calls[main[step + 1]]];
  const isLast = answer && next && answer.awaits.length === 0 && !isSameAgent(answer, next);
  return isLast ? main.slice(step + 1) : [];
}

/** A guardrail or a router has no tools, or only the one that it must answer with. */
function acts(chain: Chain, calls: readonly ModelCall[]): boolean {
  return chain.some((at, step) =>
    calls[at].tools !== "" || (calls[at].awaits.length > 0 && step < chain.length - 1)
  );
}

/** The only thread that acts, if each that came before it was asked about the same words. */
function leading(
  chains: readonly Chain[],
  calls: readonly ModelCall[],
  from: number,
): Chain | undefined {
  const [main, rival] = chains.filter((chain) => acts(chain, calls));
  if (!main || rival) return undefined;
  const task = calls[main.find((at) => at >= from)!].prompts.at(-1) ?? "";
  const agree = chains.every(([first]) =>
    first >= main[0] || calls[first].prompts.some((prompt) => prompt.includes(task))
  );
  return agree ? main : undefined;
}
