/** The page's elements by their ids, and the making of new ones. */
export function createDom() {
  const page = Object.fromEntries(
    Array.from(document.querySelectorAll("[id]"), (node) => [node.id, node]),
  );

  /** Children that are strings become text nodes, so nothing recorded can be markup. */
  function element(name, className, ...children) {
    const node = Object.assign(document.createElement(name), { className });
    node.append(...children.filter(Boolean));
    return node;
  }

  function say(message, tone = "") {
    page.status.textContent = message;
    page.status.className = tone;
  }

  const isField = (node) => node.matches("textarea, select, input:not([type=checkbox])");

  return { page, element, say, isField };
}
