/** Finds the secrets that are split over the events of a stream, which no search of text can see. */

import { offsetsIn } from "../../base/json/locate.ts";
import { tryParseJson } from "../../base/json/parse.ts";
import type { Json, Pointer } from "../../base/json/value.ts";
import type { Credential } from "../../core/secrets/match.ts";
import { visitPlaces } from "../../core/secrets/places.ts";
import { stretchesOf } from "../../core/traffic/events.ts";
import { StreamedTexts } from "../../core/traffic/joining.ts";
import { SIGN_OF_PIECES } from "../../core/traffic/pieces.ts";
import type { Detector } from "./_detector.ts";

/** Gives the line of the file that a place in a value is on. */
type Locate = (at: Pointer) => number;

/** Each secret in a file's text that runs over several events, with the line where it begins. */
export function findSplit(text: string, detector: Detector): { found: Credential; line: number }[] {
  const split: { found: Credential; line: number }[] = [];
  const search = (text: string, within?: () => number) => {
    const texts = new StreamedTexts<Locate>((whole, pieces) => {
      let [index, end] = [0, pieces[0].text.length];
      for (const found of detector.find(whole).sort((a, b) => a.start - b.start)) {
        while (end <= found.start) end += pieces[++index].text.length;
        if (found.end > end) split.push({ found, line: pieces[index].holder(pieces[index].at) });
      }
    });
    for (const [value, locate] of valuesIn(text)) {
      texts.read(value, within ?? locate);
      // A recorded response holds its stream as one string.
      visitPlaces(value, "", {
        scalar(inner, _label, pointer) {
          if (typeof inner !== "string" || !SIGN_OF_PIECES.test(inner)) return;
          search(inner, within ?? (() => locate(pointer)));
        },
        lines() {},
      });
    }
    texts.endAll();
  };
  search(text.replace(/^\ufeff/, ""));
  return split;
}

/** The one document that a text is, or else its JSON lines and server-sent events. */
function* valuesIn(text: string): Generator<[Json, Locate]> {
  const document = jsonOf(text);
  if (document !== undefined) {
    yield [document, (at) => text.slice(0, offsetsIn(text)(at).value).split("\n").length];
    return;
  }
  // Events are indented in a block of YAML.
  for (const { text: own, data = own, line } of stretchesOf(text.replace(/^[ \t]+/gm, ""))) {
    const value = jsonOf(data);
    if (value !== undefined) yield [value, () => line];
  }
}

function jsonOf(text: string): Json | undefined {
  return /^\s*[[{]/.test(text) ? tryParseJson(text) : undefined;
}
