/** Limits with room beside what was recorded. */

/** One trial strays further from the last recording than a mean or a percentile does. */
const TRIAL_HEADROOM = 2;
const SUITE_HEADROOM = 1.5;

/** The limit for one trial, where the largest that was recorded is `most`. */
export function trialLimit(most: number): number {
  return toTwoDigits(most * TRIAL_HEADROOM, Math.ceil);
}

/** The limit for a mean or a percentile. */
export function suiteLimit(measured: number): number {
  return toTwoDigits(measured * SUITE_HEADROOM, Math.ceil);
}

/** The minimum for a share. A small one does not become 0, which anything meets. */
export function shareLimit(measured: number): number {
  return toTwoDigits(measured, Math.floor);
}

/** To two significant digits, so that a limit reads as a choice and not as a measurement. */
function toTwoDigits(value: number, round: (value: number) => number): number {
  const [digits, exponent] = value.toExponential(12).split("e");
  return Number(`${round(Number(`${digits}e1`))}e${Number(exponent) - 1}`);
}
