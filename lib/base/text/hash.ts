/** Sixteen hexadecimal digits that stand for a text. Stored files hold them, so they cannot change. */
export function fingerprint(text: string): string {
  return ([0, 1] as const).map((seed) => hashText(text, seed).toString(16).padStart(8, "0"))
    .join("");
}

/** A quick 32-bit hash of a text. It is not cryptographic; two seeds give 64 independent bits. */
export function hashText(text: string, seed: 0 | 1): number {
  const multiplier = seed === 0 ? 0x9e3779b1 : 0x85ebca77;
  let hash = text.length + seed;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), multiplier);
    hash ^= hash >>> 15;
  }
  hash = Math.imul(hash, 0xc2b2ae3d);
  return (hash ^ hash >>> 16) >>> 0;
}
