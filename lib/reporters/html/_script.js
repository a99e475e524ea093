/** What runs in the browser. It is JavaScript, because the rest of the source knows no DOM. */

/**
 * Adds search, filters and keys to a page that is complete without them. It only ever shows and
 * hides what is there. Its text is copied into the page, so it may use nothing from outside itself.
 */
export function enhance() {
  const list = document.querySelector(".entries");
  if (!list) return;
  const [tools, search, count, expand, more] = ["tools", "search", "count", "expand", "more"]
    .map((id) => document.getElementById(id));
  const pageSize = Number(list.dataset.page);
  const entries = Array.from(
    list.children,
    (node) => ({ node, tags: node.dataset.tags.split(" ") }),
  );
  const textOf = (entry) => entry.text ??= entry.node.textContent.toLowerCase();
  let shown = entries.slice(0, pageSize);

  /** Lays out only the first `most` matches, which keeps a long list quick. */
  function show(most) {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const tags = Array.from(tools.querySelectorAll("input:checked, select"), ({ value }) => value)
      .filter(Boolean);
    const matches = entries.filter((entry) =>
      tags.every((tag) => entry.tags.includes(tag)) &&
      words.every((word) => textOf(entry).includes(word))
    );
    for (const { node } of shown) node.classList.add("out");
    shown = matches.slice(0, most);
    for (const { node } of shown) node.classList.remove("out");
    const [part, whole] = [shown, matches].map(({ length }) => length.toLocaleString("en"));
    count.textContent = matches.length === 0 ? "Nothing matches" : `Showing ${part} of ${whole}`;
    more.hidden = shown.length === matches.length;
    labelExpand();
  }

  const foldable = () => shown.map(({ node }) => node).filter((node) => node.matches("details"));

  function labelExpand() {
    expand.hidden = foldable().length === 0;
    expand.textContent = foldable().every(({ open }) => open) ? "Collapse all" : "Expand all";
  }

  /** Moves the focus to the next row, or with -1 to the one before. */
  function step(by) {
    const at = shown.findIndex(({ node }) => node.contains(document.activeElement));
    shown[at === -1 ? 0 : at + by]?.node.firstElementChild.focus();
  }

  tools.addEventListener("input", () => show(pageSize));
  list.addEventListener("toggle", labelExpand, true);
  more.addEventListener("click", () => {
    const next = shown.length;
    show(next + 5 * pageSize);
    shown[next].node.firstElementChild.focus();
  });
  expand.addEventListener("click", () => {
    const open = foldable().some(({ open }) => !open);
    for (const node of foldable()) node.open = open;
    labelExpand();
  });
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (target === search) {
      if (key === "Enter") step(1);
      else if (key === "Escape") {
        search.value = "";
        show(pageSize);
      } else return;
    } else if (target.matches("select")) return;
    else if (key === "/") search.focus();
    else if (key === "j") step(1);
    else if (key === "k") step(-1);
    else return;
    event.preventDefault();
  });

  tools.hidden = false;
  list.classList.add("live");
  show(pageSize);
}
