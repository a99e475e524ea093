/** The part of the page's script that reads entries for a search, and marks what it found. */

/** Its text is copied into the page, so it may use nothing from outside itself. */
export function searching(list) {
  /** A single letter may match thousands of times. */
  const MOST_MARKS = 100;
  const CONTEXT = 60;
  const blank = (text) => " ".repeat(text.length);
  let [sharedLines, isMasked] = [];

  /** The lines of system prompts that several entries have, and that would make them all match. */
  function shared() {
    if (sharedLines) return sharedLines;
    const owners = new Map();
    sharedLines = new Set();
    for (const prompt of list.querySelectorAll(".system")) {
      const entry = prompt.closest(".entry");
      for (const line of prompt.textContent.split("\n")) {
        if ((owners.get(line) ?? entry) !== entry) sharedLines.add(line);
        owners.set(line, entry);
      }
    }
    return sharedLines;
  }

  /** The text of an element with the shared lines blanked out, so that offsets in it still hold. */
  function textOf(element) {
    const prompts = element.matches(".system") ? [element] : element.querySelectorAll(".system");
    let text = element.textContent;
    for (const prompt of new Set(Array.from(prompts, ({ textContent }) => textContent))) {
      const own = prompt.split("\n").map((line) => shared().has(line) ? blank(line) : line);
      text = text.replaceAll(prompt, () => own.join("\n"));
    }
    return text;
  }

  function found(text) {
    return Object.assign(document.createElement("mark"), { className: "found", textContent: text });
  }

  /** Wraps each span of an element's text in a mark, or in several where it crosses elements. */
  function wrap(element, spans) {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    const texts = [];
    for (let at = 0; at < spans.at(-1).end && walker.nextNode(); at += walker.currentNode.length) {
      texts.push([walker.currentNode, at]);
    }
    for (const [node, at] of texts) {
      const within = spans.filter(({ start, end }) => end > at && start < at + node.length);
      for (const { start, end } of within.reverse()) {
        if (end - at < node.length) node.splitText(end - at);
        const part = node.splitText(Math.max(0, start - at));
        part.replaceWith(found(part.data));
      }
    }
  }

  /** Marks the terms in an entry. If its row has none, it gets the text around the first. */
  function mark(entry, terms) {
    if (terms.length === 0) return;
    const sources = terms.toSorted((a, b) => b.length - a.length)
      .map((term) => term.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replaceAll(" ", "\\s+"));
    const [text, spans] = [textOf(entry), []];
    for (const { 0: { length }, index } of text.matchAll(new RegExp(sources.join("|"), "giu"))) {
      if (spans.push({ start: index, end: index + length }) === MOST_MARKS) break;
    }
    if (spans.length === 0) return;
    wrap(entry, spans);
    const [{ start, end }, row] = [spans[0], entry.firstElementChild.textContent.length];
    if (start < row) return;
    const excerpt = Object.assign(document.createElement("span"), { className: "excerpt" });
    const before = text.slice(Math.max(row, start - CONTEXT), start);
    excerpt.append(`…${before}`, found(text.slice(start, end)), `${text.substr(end, CONTEXT)}…`);
    entry.querySelector(".what").append(excerpt);
  }

  function unmark() {
    for (const excerpt of list.querySelectorAll(".excerpt")) excerpt.remove();
    const parents = new Set();
    for (const each of list.querySelectorAll(".found")) {
      parents.add(each.parentElement);
      each.replaceWith(each.textContent);
    }
    for (const parent of parents) parent.normalize();
  }

  return {
    textOf,
    mark,
    unmark,
    sharedText: () => [...shared()].join("\n"),
    hasMasked: () => isMasked ??= list.textContent.includes("[masked:"),
  };
}
