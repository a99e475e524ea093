/**
 * A backtracking matcher that counts its steps. Unless the pattern reads its groups, the outcome
 * from a state depends only on the position, so each pair is tried once and the work is linear.
 */

import type { Span } from "../text/span.ts";
import { formatCount } from "../text/wording.ts";
import { Visited } from "./_memo.ts";
import { Op, type Program, type State } from "./_program.ts";

/** The search ran past a limit, which the message names. */
export class OverLimit extends Error {}

// A frame is four integers: a state, a position, a count of empty rounds, and a cursor. For a fork
// the cursor counts the branches taken; for a run it is the end being tried. A saved capture
// keeps its old value in the cursor.
const FRAME = 4;

// What a search with a step limit may spend on unrolled states and their memos.
const MOST_MEGABYTES = 512;
const BYTES_PER_STATE = 500;

export class Matcher {
  readonly #program: Program;
  readonly #codes: Int32Array;
  /** The code-unit offset of each character, if any takes two units. */
  readonly #offsets?: Int32Array;
  readonly #memos: Visited[][] = [];
  readonly #captures: number[] = [];
  #stack = new Int32Array(16 * FRAME);
  #top = 0;
  readonly #stepLimit: number;
  #stepsLeft: number;
  #bytesSpent = 0;

  constructor(program: Program, text: string, stepLimit: number) {
    this.#program = program;
    this.#stepLimit = this.#stepsLeft = stepLimit;
    const codes = new Int32Array(text.length);
    const offsets = /[\ud800-\udbff]/.test(text) ? new Int32Array(text.length + 1) : undefined;
    let length = 0;
    for (let offset = 0; offset < text.length;) {
      const code = codes[length++] = text.codePointAt(offset)!;
      offset += code > 0xffff ? 2 : 1;
      if (offsets) offsets[length] = offset;
    }
    this.#codes = codes.subarray(0, length);
    this.#offsets = offsets;
  }

  /** The matches from left to right, none overlapping. */
  *matches(): Generator<Span> {
    for (let start = 0; start <= this.#codes.length;) {
      const end = this.#match(this.#program.start, start);
      if (end >= 0) {
        this.#captures.length = this.#top = 0;
        yield { start: this.#offsets?.[start] ?? start, end: this.#offsets?.[end] ?? end };
      }
      start = Math.max(end, start + 1);
    }
  }

  /** What the first group holds in each of some matches, which go from left to right. */
  firstGroups(matches: readonly Span[]): (Span | undefined)[] {
    let position = 0;
    return matches.map((match) => {
      position = this.#offsets?.indexOf(match.start, position) ?? match.start;
      this.#captures.length = this.#top = 0;
      this.#match(this.#program.start, position);
      const [start, end] = this.#captures.slice(2, 4).map((at) => this.#offsets?.[at] ?? at);
      return this.#isSet(2) ? { start, end } : undefined;
    });
  }

  /** Where the graph at `state` first accepts, starting from `position`; -1 if it never does. */
  #match(state: State, position: number): number {
    const codes = this.#codes;
    const captures = this.#captures;
    const remembers = !this.#program.readsGroups;
    const base = this.#top;
    // How many of the enclosing repeats have consumed nothing in their current round.
    let empty = 0;

    while (true) {
      if (--this.#stepsLeft < 0) throw new OverLimit(`${formatCount(this.#stepLimit)} steps`);
      let next = state.next;
      let to = position;
      switch (state.op) {
        case Op.Character: {
          const index = state.direction > 0 ? position : position - 1;
          const fits = index >= 0 && index < codes.length && state.set!.has(codes[index]);
          to = fits ? position + state.direction : -1;
          break;
        }
        case Op.Fork:
        case Op.Run: {
          if (remembers) {
            const memo = this.#memo(state, empty);
            if (memo.visit(position)) {
              const end = memo.endFrom(position);
              if (end >= 0) return this.#accept(base, end);
              to = -1;
              break;
            }
          }
          if (state.op === Op.Run) to = this.#nextRunEnd(state, position, empty, -1);
          if (to >= 0) this.#push(state, position, empty, state.op === Op.Run ? to : 1);
          break;
        }
        case Op.Start:
          if (position !== 0) to = -1;
          break;
        case Op.End:
          if (position !== codes.length) to = -1;
          break;
        case Op.EnterRound:
          empty++;
          break;
        case Op.LeaveRound:
          if (empty > 0) [next, empty] = [state.other, empty - 1];
          break;
        case Op.Look: {
          const from = position - state.back;
          if ((from >= 0 && this.#match(state.other, from) >= 0) === state.negated) to = -1;
          break;
        }
        case Op.Atomic:
          to = this.#match(state.other, position);
          break;
        case Op.Save:
        case Op.Forget:
          this.#push(state, position, empty, captures[state.slot] ?? -1);
          captures[state.slot] = state.op === Op.Save ? position : -1;
          break;
        case Op.Reference:
          to = this.#afterReference(state, position);
          break;
        case Op.IfSet:
          if (!this.#isSet(state.slot)) next = state.other;
          break;
        case Op.Pending:
          if (state.unroll) {
            const known = this.#program.states.length;
            next = state.next = state.unroll();
            state.unroll = undefined;
            this.#spend(BYTES_PER_STATE * (this.#program.states.length - known));
          }
          break;
        case Op.Accept:
          return this.#accept(base, position);
      }

      // After a failure, take up the latest frame that has something left to try.
      while (to < 0) {
        if (this.#top === base) return -1;
        const stack = this.#stack;
        const frame = this.#top - FRAME;
        const cursor = stack[frame + 3];
        state = this.#program.states[stack[frame]];
        position = stack[frame + 1];
        empty = stack[frame + 2];
        if (state.op === Op.Run) {
          next = state.next;
          to = stack[frame + 3] = this.#nextRunEnd(state, position, empty, cursor);
        } else if (state.op !== Op.Fork) captures[state.slot] = cursor;
        else if (cursor === 1) {
          next = state.other;
          to = position;
          stack[frame + 3] = 2;
        }
        if (to < 0) this.#top = frame;
      }
      if (to !== position) empty = 0;
      position = to;
      state = next;
    }
  }

  /** Drops the frames of a finished match, but for those that can undo its captures. */
  #accept(base: number, end: number): number {
    const stack = this.#stack;
    let kept = base;
    for (let frame = base; frame < this.#top; frame += FRAME) {
      const state = this.#program.states[stack[frame]];
      if (state.op === Op.Save || state.op === Op.Forget) {
        stack.copyWithin(kept, frame, frame + FRAME);
        kept += FRAME;
      } else if (!this.#program.readsGroups) {
        this.#memo(state, stack[frame + 2]).succeed(stack[frame + 1], end);
      }
    }
    this.#top = kept;
    return end;
  }

  #push(state: State, position: number, empty: number, cursor: number): void {
    if (this.#top === this.#stack.length) {
      const larger = new Int32Array(2 * this.#top);
      larger.set(this.#stack);
      this.#stack = larger;
    }
    this.#stack[this.#top++] = state.id;
    this.#stack[this.#top++] = position;
    this.#stack[this.#top++] = empty;
    this.#stack[this.#top++] = cursor;
  }

  #spend(bytes: number): void {
    if ((this.#bytesSpent += bytes) > MOST_MEGABYTES * 2 ** 20 && this.#stepLimit < Infinity) {
      throw new OverLimit(`${MOST_MEGABYTES} MB of memory`);
    }
  }

  #memo(state: State, empty: number): Visited {
    const memos = this.#memos[empty] ??= [];
    if (memos[state.id] === undefined) {
      this.#spend(this.#codes.length / 8);
      memos[state.id] = new Visited(this.#codes.length);
    }
    return memos[state.id];
  }

  /** The next place where a run from `start` may end, after `failed` (-1 at first); -1 if none. */
  #nextRunEnd(run: State, start: number, empty: number, failed: number): number {
    const memo = this.#memo(run, 0);
    const step = run.lazy ? 1 : -1;
    const shortest = start + run.min;
    const longest = run.lazy || failed < 0 ? this.#reach(run, memo, start) : failed;
    // Ending where it began inside an empty round leads elsewhere, so that end is never shared.
    const isShared = (end: number) => !this.#program.readsGroups && (end > start || empty === 0);
    if (failed >= 0 && isShared(failed)) memo.failAt(failed);
    let end = failed >= 0 ? failed + step : run.lazy ? shortest : longest;
    if (end >= memo.failsFrom && end <= memo.failsTo && isShared(end)) {
      end = run.lazy ? memo.failsTo + 1 : memo.failsFrom - 1;
      if (end < start && !isShared(start)) end = start;
    }
    return end >= shortest && end <= longest ? end : -1;
  }

  /** How far a run can go from `start`, reading only what the last stretch did not cover. */
  #reach(run: State, memo: Visited, start: number): number {
    const limit = Math.min(this.#codes.length, start + run.max);
    let end = start;
    let joined = false;
    while (end < limit) {
      this.#stepsLeft--;
      if (end >= memo.runStart && end < memo.runEnd) [end, joined] = [memo.runEnd, true];
      else if (run.set!.has(this.#codes[end])) end++;
      else break;
    }
    memo.runStart = joined ? Math.min(start, memo.runStart) : start;
    memo.runEnd = end;
    return Math.min(end, limit);
  }

  #isSet(slot: number): boolean {
    return this.#captures[slot] >= 0 && this.#captures[slot + 1] >= this.#captures[slot];
  }

  #afterReference({ slot, direction, fold }: State, position: number): number {
    if (!this.#isSet(slot)) return -1;
    const codes = this.#codes;
    const captured = this.#captures[slot];
    const length = this.#captures[slot + 1] - captured;
    const from = direction > 0 ? position : position - length;
    if (from < 0 || from + length > codes.length) return -1;
    for (let index = 0; index < length; index++, this.#stepsLeft--) {
      const [a, b] = [codes[captured + index], codes[from + index]];
      if (a !== b && (!fold || fold(a) !== fold(b))) return -1;
    }
    return position + direction * length;
  }
}
