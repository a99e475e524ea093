/** Counts, amounts and lists as messages spell them, the same in every locale. */

/** `1234567` as `1,234,567`. Written out because `Intl` takes longer to load than a check. */
export function formatCount(count: number): string {
  return String(count).replace(/(?<!\.\d*)\B(?=(\d{3})+(?!\d))/g, ",");
}

/** `1 case`, `2 cases`. */
export function plural(count: number, one: string, many: string = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** Drops the noise that binary floating point leaves, so that 0.1 + 0.2 is 0.3. */
export function withoutFloatNoise(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(14));
}

/** `0.875` as `87.5%`. Only all and none are shown as 100% and 0%. */
export function formatPercent(share: number): string {
  const rounded = Math.round(share * 1000) / 10;
  if (rounded === 100 && share < 1) return ">99.9%";
  return rounded === 0 && share > 0 ? "<0.1%" : `${rounded}%`;
}

/** `0.0031` as `$0.0031`: at least cents, and as many more places as small costs need. */
export function formatUsd(amount: number): string {
  return `$${amount.toFixed(9).replace(/(\.\d\d\d*?)0*$/, "$1")}`;
}

/** Dollars to three significant digits, or to the cent. */
export function roundUsd(amount: number): string {
  return formatUsd(Number(amount < 1 ? amount.toPrecision(3) : amount.toFixed(2)));
}

/** `1234.56` as `1,234.6 ms`. */
export function formatMs(milliseconds: number): string {
  return `${formatCount(Math.round(milliseconds * 10) / 10)} ms`;
}

/** `p = 0.031`, or `p < 0.0001`. */
export function formatP(p: number): string {
  return p < 0.0001 ? "p < 0.0001" : `p = ${Number(p.toPrecision(3))}`;
}

/** `a, b and c`, counting whatever is past the first `most`. */
export function listed(items: readonly string[], conjunction = "and", most = Infinity): string {
  const shown = items.length > most
    ? [...items.slice(0, most), `${formatCount(items.length - most)} more`]
    : items;
  if (shown.length < 2) return shown.join("");
  return `${shown.slice(0, -1).join(", ")} ${conjunction} ${shown.at(-1)}`;
}

/** Text with its first letter in upper case. */
export function capitalised(text: string): string {
  return text[0].toUpperCase() + text.slice(1);
}

/** Cuts text to `width` code units with an ellipsis, never inside a surrogate pair. */
export function truncate(text: string, width: number): string {
  if (text.length <= width) return text;
  return `${text.slice(0, width - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}
