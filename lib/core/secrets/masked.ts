/**
 * The type of what may be shown or stored. Every writer requires it and only a mask makes it, so
 * recorded text that has not been masked does not compile. It costs nothing at run time.
 */

import { mapTexts, someText } from "../../base/json/texts.ts";
import type { Json } from "../../base/json/value.ts";

declare const MASKED: unique symbol;

/**
 * A `T` in which every text has been masked. A fixed word, such as a status, needs no mask.
 * @internal
 */
export type Masked<T = string> = T extends string
  ? string extends T ? T & { readonly [MASKED]: true } : T
  : T extends number | bigint | boolean | null | undefined | ((...args: never) => unknown) ? T
  : T extends readonly [unknown?, ...unknown[]] & { readonly length: 0 | 1 | 2 | 3 | 4 | 5 }
    ? { [Index in keyof T]: Masked<T[Index]> }
  : T extends readonly (infer Item)[] ? readonly Masked<Item>[]
  : T extends ReadonlyMap<infer Key, infer Item> ? ReadonlyMap<Key, Masked<Item>>
  : T extends Iterable<infer Item> ? Iterable<Masked<Item>>
  : { [Key in keyof T]: Masked<T[Key]> };

/** Bytes in which every run of text has been masked. */
export type MaskedBytes = Uint8Array & { readonly [MASKED]: true };

/** Words of our own around masked text: `` ours`${path} is missing` ``. */
export function ours(own: TemplateStringsArray, ...parts: (Masked | number)[]): Masked {
  return own.reduce((text, piece, at) => `${text}${parts[at - 1]}${piece}`) as Masked;
}

export function joined(parts: readonly Masked[], separator: Masked): Masked {
  return parts.join(separator) as Masked;
}

/** A copy of a recorded value in which `mask` has had every key, string and number. */
export function maskTexts<T extends Json | undefined>(
  value: T,
  mask: (text: string) => Masked,
): Masked<T> {
  return (value === undefined ? value : mapTexts(value, mask)) as Masked<T>;
}

/** What a function that only cuts, joins or compares makes of masked values is masked too. */
export function laidOut<Args extends unknown[], Result>(
  layOut: (...args: Args) => Result,
  ...args: { [Index in keyof Args]: NoInfer<Masked<Args[Index]>> }
): Masked<Result> {
  return layOut(...args as Args) as Masked<Result>;
}

/**
 * For text that needs no mask, or had one where the compiler could not follow, as in a file that
 * we stored. A test lists each file that does this.
 */
export function vouchedFor<T>(value: T): Masked<T> {
  return value as Masked<T>;
}

/** Ends each made-up id that stands in for a session's. It is hexadecimal, so a UUID stays one. */
export const STAND_IN_END = "0ff0ff";

/** Whether a mask has hidden some part of a value. */
export function hasMask(value: Json): boolean {
  return someText(value, (text) => text.includes("[masked:"));
}
