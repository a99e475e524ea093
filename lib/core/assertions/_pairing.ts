/** Gives each expected call a call of its own. Both return, for each, the index of its call or -1. */

export type Fits = (expected: number, call: number) => boolean;

/**
 * A largest pairing. Taking the first fit is not enough: it may be the only one for another. No call
 * can fit but those that `among` gives.
 */
export function pairInAnyOrder(
  expected: number,
  calls: number,
  fits: Fits,
  among: (expected: number) => readonly number[] = () => [...new Array(calls).keys()],
): number[] {
  const callOf = new Array<number>(expected).fill(-1);
  const ownerOf = new Array<number>(calls).fill(-1);
  const candidates: number[][] = [];
  // Calls reached in a search that failed lead to no free call, until the pairing next changes.
  const reachedFrom = new Map<number, number>();

  /** Searches outwards for a free call, through the owners of the calls that are taken. */
  const findFreeCall = (start: number): number => {
    const queue = [start];
    for (const seeker of queue) {
      for (
        const call of candidates[seeker] ??= among(seeker).filter((call) => fits(seeker, call))
      ) {
        if (reachedFrom.has(call)) continue;
        reachedFrom.set(call, seeker);
        if (ownerOf[call] === -1) return call;
        queue.push(ownerOf[call]);
      }
    }
    return -1;
  };

  for (let seeker = 0; seeker < expected; seeker++) {
    callOf[seeker] = among(seeker).find((call) => ownerOf[call] === -1 && fits(seeker, call)) ?? -1;
    if (callOf[seeker] !== -1) ownerOf[callOf[seeker]] = seeker;
  }
  for (let start = 0; start < expected; start++) {
    let call = callOf[start] === -1 ? findFreeCall(start) : -1;
    if (call === -1) continue;
    while (call !== -1) {
      const seeker = ownerOf[call] = reachedFrom.get(call)!;
      [callOf[seeker], call] = [call, callOf[seeker]];
    }
    reachedFrom.clear();
  }
  return callOf;
}

/** The earliest fit after the one before, which finds a complete pairing whenever there is one. */
export function pairInOrder(expected: number, calls: number, fits: Fits): number[] {
  let next = 0;
  return Array.from({ length: expected }, (_, seeker) => {
    let call = next;
    while (call < calls && !fits(seeker, call)) call++;
    if (call === calls) return -1;
    next = call + 1;
    return call;
  });
}
