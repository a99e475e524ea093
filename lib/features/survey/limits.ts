/** Limits with headroom over what was recorded. */

/** One trial strays further from the last recording than a mean or a percentile does. */
const TRIAL_HEADROOM = 2;
const SUITE_HEADROOM = 1.5;

/** The limit for one trial, where the largest that was recorded is `most`. */
export function trialLimit(most: number): number {
  return roundedUp(most * TRIAL_HEADROOM);
}

/** The limit for a mean or a percentile. */
export function suiteLimit(measured: number): number {
  return roundedUp(measured * SUITE_HEADROOM);
}

/** Up to two significant digits, so that a limit reads as a choice and not as a measurement. */
function roundedUp(value: number): number {
  const [digits, exponent] = value.toExponential(12).split("e");
  return Number(`${Math.ceil(Number(`${digits}e1`))}e${Number(exponent) - 1}`);
}
