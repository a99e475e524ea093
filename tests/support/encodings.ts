/** A text as the bytes that different editors and shells would save. */
export function encodings(text) {
  const utf16 = (text, littleEndian) => {
    const view = new DataView(new ArrayBuffer(2 * text.length));
    for (let at = 0; at < text.length; at++) {
      view.setUint16(2 * at, text.charCodeAt(at), littleEndian);
    }
    return new Uint8Array(view.buffer);
  };
  return {
    "utf-8": new TextEncoder().encode(text),
    "utf-8-bom": new TextEncoder().encode(`\ufeff${text}`),
    "utf-16le": utf16(text, true),
    "utf-16le-bom": utf16(`\ufeff${text}`, true),
    "utf-16be-bom": utf16(`\ufeff${text}`, false),
  };
}
