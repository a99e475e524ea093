/** Probability distributions over whole numbers, and their sums. */

/** The chances of `first`, `first + 1` and so on. Negligible ones at the ends are left off. */
export interface Distribution {
  readonly first: number;
  readonly chances: Float64Array;
}

/** A value and its chance. */
export type Possibility = readonly [value: number, chance: number];

/** About the least that a double can hold. */
const LEAST_CHANCE = 1e-300;
/** Adding takes time with the square of the length, and no verdict turns on chances this small. */
const LEAST_CHANCE_IN_SUM = 1e-30;

/**
 * Builds a distribution outwards from its `mode`, given the ratio of each chance to the one before.
 * No factorial is formed, so nothing overflows, however many cases there are.
 */
function fromRatios(
  [low, mode, high]: readonly number[],
  ratioAfter: (value: number) => number,
): Distribution {
  const [below, above] = [[1], [1]];
  for (let value = mode; value > low && below.at(-1)! > LEAST_CHANCE; value--) {
    below.push(below.at(-1)! / ratioAfter(value - 1));
  }
  for (let value = mode; value < high && above.at(-1)! > LEAST_CHANCE; value++) {
    above.push(above.at(-1)! * ratioAfter(value));
  }
  const weights = new Float64Array(below.reverse().concat(above.slice(1)));
  const total = weights.reduce((sum, weight) => sum + weight);
  return { first: mode - below.length + 1, chances: weights.map((weight) => weight / total) };
}

/** The number of heads in `count` tosses of a fair coin. */
export function heads(count: number): Distribution {
  return fromRatios([0, Math.floor((count + 1) / 2), count], (k) => (count - k) / (k + 1));
}

/** How many of the `marked` items among `total` are in a random choice of `drawn`. */
export function hypergeometric(total: number, marked: number, drawn: number): Distribution {
  const left = total - drawn;
  const mode = Math.floor((drawn + 1) * (marked + 1) / (total + 2));
  return fromRatios(
    [Math.max(0, marked - left), mode, Math.min(marked, drawn)],
    (k) => (marked - k) * (drawn - k) / ((k + 1) * (left - marked + k + 1)),
  );
}

export function outcomesOf({ first, chances }: Distribution): Possibility[] {
  return Array.from(chances, (chance, index) => [first + index, chance]);
}

/** The values must not fall from one outcome to the next. They may repeat, and leave gaps. */
export function fromOutcomes(outcomes: readonly Possibility[]): Distribution {
  const [first, last] = [outcomes[0][0], outcomes.at(-1)![0]];
  const chances = new Float64Array(last - first + 1);
  for (const [value, chance] of outcomes) chances[value - first] += chance;
  return { first, chances };
}

export function chanceOfAtMost({ first, chances }: Distribution, most: number): number {
  return chances.reduce((sum, chance, index) => first + index <= most ? sum + chance : sum, 0);
}

function trimmed({ first, chances }: Distribution): Distribution {
  const matters = (chance: number) => chance > LEAST_CHANCE_IN_SUM;
  const [start, end] = [chances.findIndex(matters), chances.findLastIndex(matters) + 1];
  return { first: first + start, chances: chances.subarray(start, end) };
}

/** The sum of two independent values. Gaps in the second cost no time. */
export function add(a: Distribution, b: Distribution): Distribution {
  const [left, right] = [trimmed(a), trimmed(b)];
  const [dense, sparse] = [left.chances, right.chances];
  const chances = new Float64Array(dense.length + sparse.length - 1);
  for (let i = 0; i < sparse.length; i++) {
    const chance = sparse[i];
    if (chance === 0) continue;
    for (let j = 0; j < dense.length; j++) chances[i + j] += chance * dense[j];
  }
  return { first: left.first + right.first, chances };
}

/** The sum of one or more independent values. Adding by halves keeps most of the sums short. */
export function addAll(parts: readonly Distribution[]): Distribution {
  if (parts.length === 1) return parts[0];
  const half = parts.length >> 1;
  return add(addAll(parts.slice(0, half)), addAll(parts.slice(half)));
}

/** The sum of `count` independent values with one distribution. */
export function addCopies(part: Distribution, count: number): Distribution {
  if (count === 1) return part;
  const half = addCopies(part, count >> 1);
  return count % 2 === 0 ? add(half, half) : add(add(half, half), part);
}
