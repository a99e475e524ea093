/** Names in which `*` stands for any text. */

/** A test of whole texts against `written`. */
export function wildcard(written: string): (text: string) => boolean {
  const pieces = written.split("*");
  return pieces.length === 1 ? (text) => text === written : (text) => fitsPieces(text, pieces);
}

/** Whether `text` is two or more `pieces` in order, with anything between them. */
export function fitsPieces(text: string, pieces: readonly string[]): boolean {
  const last = pieces[pieces.length - 1];
  if (!text.startsWith(pieces[0]) || !text.endsWith(last)) return false;
  let from = pieces[0].length;
  for (const piece of pieces.slice(1, -1)) {
    const at = text.indexOf(piece, from);
    if (at === -1) return false;
    from = at + piece.length;
  }
  return from <= text.length - last.length;
}
