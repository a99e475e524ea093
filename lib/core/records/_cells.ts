/** Reads the cells of a column that has a type. No message quotes text, which may be a secret. */

import { numberOf } from "../../base/json/numbers.ts";
import { JsonError, parseJson } from "../../base/json/parse.ts";
import type { Json } from "../../base/json/value.ts";
import type { CellType } from "./columns.ts";

/** Why a cell cannot be read. The message follows the column's name. */
export class BadCell {
  constructor(readonly message: string, readonly help: string) {}
}

/** Takes a cell that is not empty, without the spaces around it. */
export type CellReader = (cell: string) => Json | BadCell;

/** `sample` is the column's first cells, which show how it writes its numbers. */
export function cellReader(type: CellType, sample: string[], delimiter: string): CellReader {
  if (type === "number") return numberReader(sample, delimiter);
  return { boolean: readBoolean, json: readJson, list: readList }[type];
}

function readBoolean(cell: string): Json | BadCell {
  if (/^(true|yes|1)$/i.test(cell)) return true;
  if (/^(false|no|0)$/i.test(cell)) return false;
  return new BadCell("is not true or false", "write true, false, yes, no, 1 or 0");
}

function readJson(cell: string): Json | BadCell {
  try {
    return parseJson(cell);
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    const help = error.help ?? 'correct it, or take the column out of "types"';
    return new BadCell(`is not valid JSON: ${error.message}`, help);
  }
}

/** An item of a list as JSON or Python writes it, with the comma that follows. */
const ITEM =
  /\s*(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|(-?\d[\d.e+-]*|true|false))\s*(?:,\s*|$)/gisy;
const ESCAPE = /\\(x\p{AHex}{2}|u\p{AHex}{4}|U00(?:0\p{AHex}|10)\p{AHex}{4}|.)/gsu;
const ESCAPED: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f" };

function readList(cell: string): Json | BadCell {
  if (!/^(\[.*\]|[({]["'].*[)}])$/s.test(cell)) {
    return cell.split(",").map((item) => item.trim()).filter(Boolean);
  }
  const inner = cell.slice(1, -1).trim();
  const items = [...inner.matchAll(ITEM)];
  if (items.reduce((length, [item]) => length + item.length, 0) < inner.length) {
    return new BadCell(
      "is in brackets, and is not a list of texts",
      'write it as ["a", "b"] or as a, b; for a list of lists or objects, use the type json',
    );
  }
  return items.map(([, double, single, bare]) =>
    bare ??
      (double ?? single).replace(
        ESCAPE,
        (_, code: string) =>
          code.length > 2
            ? String.fromCodePoint(parseInt(code.slice(1), 16))
            : ESCAPED[code] ?? code,
      )
  );
}

/** What a spreadsheet saves for a formula that failed, in several languages: #N/A, #REF!, #NAME? */
const FAILED_FORMULA = /^#(?:N\/[ABD]|NV|[¡¿]?[\p{Lu}/0]{3,}[!?])$/u;

/** For an answer or a right answer. Two failed formulas would be equal, and count as right. */
export function failedFormula(cell: string): BadCell | undefined {
  if (!FAILED_FORMULA.test(cell)) return undefined;
  const help =
    "mend the formula; if that text is meant, write it as JSON and give it the type json";
  return new BadCell("holds a spreadsheet's error, and no value", help);
}

/** Spaces and apostrophes between thousands, which are never a decimal mark. */
const GROUPING = /(?<=\d)[ \u00a0\u202f'’](?=\d{3}(?!\d))/g;

/** What a number is with a decimal point, and with a decimal comma. */
function readings(cell: string): (number | bigint | undefined)[] {
  const plain = cell.replace(GROUPING, "");
  const swapped = plain.replace(/[.,]/g, (mark) => mark === "." ? "," : ".");
  // No group of thousands follows a zero, and no number ends in its mark.
  return [plain, swapped].map((text) => /^\D*0\d*,|\.$/.test(text) ? undefined : numberOf(text));
}

/** `1,234` has two readings, so it takes the decimal mark that the column's other numbers have. */
function numberReader(sample: string[], delimiter: string): CellReader {
  let [hasPoints, hasCommas] = [false, false];
  const learn = (cell: string) => {
    const [point, comma] = readings(cell);
    hasPoints ||= point !== undefined && comma === undefined;
    hasCommas ||= comma !== undefined && point === undefined;
    return [point, comma];
  };
  sample.forEach(learn);
  return (cell) => {
    if (/^\d{1,15}$/.test(cell)) return Number(cell);
    const [point, comma] = learn(cell);
    if (point === undefined || comma === undefined || point === comma) {
      return point ?? comma ??
        new BadCell("is not a number", "write one such as 1234.5, or leave the cell empty");
    }
    if (hasPoints !== hasCommas) return hasPoints ? point : comma;
    // Semicolons are what spreadsheets save where a full stop groups thousands.
    if (!hasCommas && cell.includes(".") && delimiter !== ";") return point;
    const [small, large] = cell.includes(".") ? [point, comma] : [comma, point];
    return new BadCell(
      `is ambiguous: ${cell} may be ${small} or ${large}`,
      `write ${large}, or ${cell.replace(/\d{3}(?=\D*$)/, "$&0")} for the fraction`,
    );
  };
}
