/** Many texts, among which those that could hold a quote are found without reading them all. */

/** Whatever stands beside it, a character outside ASCII is a word of its own. */
const WORD = /[A-Za-z\d]+|[^\0-\x7f]/g;

/** Indexing a text costs about as much as searching it so many times. */
const SEARCHES_BEFORE_INDEXING = 100;

export class Passages {
  readonly #texts: string[] = [];
  #byWord?: Map<string, string[]>;
  /** How many of the texts that has. */
  #indexed = 0;
  #searches = 0;

  add(text: string): void {
    this.#texts.push(text);
  }

  /** A quote may begin or end within a word, unless it is to stand `alone`. */
  mayHold(quote: string, alone: boolean): readonly string[] {
    let fewest: readonly string[] = this.#texts;
    if (++this.#searches <= SEARCHES_BEFORE_INDEXING || fewest.length === 0) return fewest;
    const byWord = this.#index();
    for (const { 0: word, index } of quote.matchAll(WORD)) {
      const isAtEdge = index === 0 || index + word.length === quote.length;
      if (isAtEdge && !alone && word < "\x80") continue;
      const having = byWord.get(word) ?? [];
      if (having.length < fewest.length) fewest = having;
    }
    return fewest;
  }

  #index(): Map<string, string[]> {
    const byWord = this.#byWord ??= new Map<string, string[]>();
    while (this.#indexed < this.#texts.length) {
      const text = this.#texts[this.#indexed++];
      for (const word of new Set(text.match(WORD))) {
        if (!byWord.get(word)?.push(text)) byWord.set(word, [text]);
      }
    }
    return byWord;
  }
}
