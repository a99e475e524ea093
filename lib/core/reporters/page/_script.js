/** What runs in the browser. It is JavaScript, because the rest of the source knows no DOM. */

/**
 * Adds search, filters, addresses and keys to a page that is complete without them. It only ever
 * shows, hides, moves and marks what is there. Its text is copied into the page, so it may use
 * nothing from outside itself but the `searching` that it is given.
 */
export function enhance(searching) {
  const list = document.querySelector(".entries");
  if (!list) return;
  const [tools, search, count, unsearched, masked, shared, expand, more] = [
    "tools",
    "search",
    "count",
    "unsearched",
    "masked",
    "shared",
    "expand",
    "more",
  ]
    .map((id) => document.getElementById(id));
  const finder = searching(list);
  const kinds = [...tools.querySelectorAll("[type=radio]")];
  const menus = [...tools.querySelectorAll("select")];
  const buttons = [...document.querySelectorAll(".filter")];
  const pageSize = Number(list.dataset.page);
  const plain = (text) => text.toLowerCase().replace(/\s+/g, " ").trim();

  const uses = new Map();
  const entries = Array.from(list.children, (node, index) => {
    const name = node.querySelector("b").textContent;
    const address = node.dataset.address ?? name;
    // Two ids may be masked alike.
    const use = uses.set(address, (uses.get(address) ?? 0) + 1).get(address);
    return {
      node,
      index,
      name,
      address: use === 1 ? address : `${address} (${use})`,
      tags: node.dataset.tags.split(" "),
    };
  });
  const textOf = (entry) => entry.text ??= plain(finder.textOf(entry.node));
  const entryAt = (target) => shown.find(({ node }) => node.contains(target));
  let shown = entries.slice(0, pageSize);
  /** The entry that the address names. */
  let current = null;
  let isTyping = false;
  /** The entries that were moved to the top. */
  const lifted = [];

  /** The words and the quoted phrases of the search. */
  const searchTerms = () =>
    Array.from(plain(search.value).matchAll(/["“”]([^"“”]*)["“”]?|\S+/g))
      .map(([word, phrase]) => phrase ?? word).filter((term) => term.trim() !== "");

  /** The entries that pass the filters and hold every term, an exact id first. */
  function matching() {
    const [query, terms] = [plain(search.value), searchTerms()];
    const tags = [kinds.find(({ checked }) => checked), ...menus].map(({ value }) => value);
    const allowed = entries.filter((entry) =>
      tags.every((tag) => !tag || entry.tags.includes(tag))
    );
    if (query === "") return allowed;
    const isNamed = ({ name }) => [query, terms.join(" ")].includes(plain(name));
    const isExact = ({ name }) => name === search.value.trim();
    return [
      ...allowed.filter(isNamed).sort((a, b) => isExact(b) - isExact(a)),
      ...allowed.filter((entry) =>
        !isNamed(entry) && terms.every((term) => textOf(entry).includes(term))
      ),
    ];
  }

  /** Lays out only the first `most` matches and the current entry, which keeps a long list quick. */
  function show(most = pageSize) {
    finder.unmark();
    const matches = matching();
    shown = matches.slice(0, most);
    more.hidden = shown.length === matches.length;
    if (current && !shown.includes(current)) shown.unshift(current);
    arrange(matches);

    const isSearch = search.value.trim() !== "";
    const [part, whole] = [shown, matches].map(({ length }) => length.toLocaleString("en"));
    const isPartial = isSearch && unsearched.textContent !== "";
    const none = isPartial ? "No match in what was kept" : "Nothing matches";
    count.textContent = matches.length === 0 ? none : `Showing ${part} of ${whole}`;
    count.parentElement.dataset.print = matches.length < entries.length
      ? `Only those that match: ${whole}`
      : "";
    unsearched.hidden = !isPartial;
    masked.hidden = !(isSearch && finder.hasMasked());
    shared.hidden = !searchTerms().some((term) => plain(finder.sharedText()).includes(term));
    for (const { node } of shown) finder.mark(node, searchTerms());
    for (const button of buttons) {
      button.ariaPressed = menus.some(({ value }) => value === button.value);
    }
    labelExpand();
  }

  /** Marks what matches, and puts what is shown in order. */
  function arrange(matches) {
    const [matched, laidOut] = [new Set([...shown, ...matches]), new Set(shown)];
    for (const entry of entries) {
      entry.node.classList.toggle("unmatched", !matched.has(entry));
      entry.node.classList.toggle("out", !laidOut.has(entry));
    }
    for (const { mark, node } of lifted.splice(0)) mark.replaceWith(node);
    // Only the first few can be out of order. A mark keeps the place of each.
    const last = shown.findLastIndex((entry, at) => entry.index > shown[at + 1]?.index);
    for (const { node } of shown.slice(0, last + 1).reverse()) {
      const mark = new Text();
      node.replaceWith(mark);
      list.prepend(node);
      lifted.push({ mark, node });
    }
  }

  /** Unfolds whatever hides the terms within an entry that was found by them, and not by its name. */
  function reveal({ node, name }) {
    const terms = searchTerms().filter((term) => !plain(name).includes(term));
    const holdsTerm = (part) => terms.some((term) => plain(finder.textOf(part)).includes(term));
    for (const fold of node.querySelectorAll("details")) fold.open ||= holdsTerm(fold);
    for (const button of node.querySelectorAll(".more")) {
      if (holdsTerm(button.parentElement)) showWhole(button, true);
    }
  }

  function showWhole(button, isWhole) {
    button.parentElement.classList.toggle("whole", isWhole);
    button.ariaExpanded = isWhole;
  }

  const foldable = () => shown.map(({ node }) => node).filter((node) => node.matches("details"));

  function labelExpand() {
    expand.hidden = foldable().length === 0;
    expand.textContent = foldable().every(({ open }) => open) ? "Collapse all" : "Expand all";
  }

  /** Writes the filters and the current entry to the address, by names that outlast this file. */
  function remember(isNewStep) {
    const state = [
      ["show", kinds.find(({ checked }) => checked).value],
      ...menus.map((menu) => [menu.name, menu.selectedOptions[0].dataset.address]),
      ["q", search.value],
      ["case", current?.address],
    ];
    const hash = `#${new URLSearchParams(state.filter(([, value]) => value))}`;
    if (hash !== (location.hash || "#")) {
      history[isNewStep ? "pushState" : "replaceState"](null, "", hash);
    }
    // The list is laid out anew on return, so the entry is a surer place than an offset.
    history.scrollRestoration = current ? "manual" : "auto";
  }

  /** Does what the address says. A filter that this page lacks is left off. */
  function recall() {
    const state = new URLSearchParams(location.hash.slice(1));
    (kinds.find(({ value }) => value === state.get("show")) ?? kinds[0]).checked = true;
    for (const menu of menus) {
      const isWanted = ({ dataset }) => dataset.address === state.get(menu.name);
      menu.value = [...menu.options].find(isWanted)?.value ?? "";
    }
    search.value = state.get("q") ?? "";
    current = entries.find(({ address }) => address === state.get("case"));
    isTyping = false;
    show();
    if (state.has("case") && !current) {
      count.textContent = `This page has no case ${state.get("case")}`;
      count.scrollIntoView();
    }
    if (!current) return;
    current.node.open = true;
    reveal(current);
    current.node.firstElementChild.focus({ preventScroll: true });
    current.node.scrollIntoView();
  }

  /** A search is one step in the history, however many keys it takes. */
  function filter(isTyped = false) {
    const isNewStep = !(isTyped && isTyping);
    [current, isTyping] = [null, isTyped];
    show();
    remember(isNewStep);
  }

  function choose(entry, isNewStep) {
    [current, isTyping] = [entry, false];
    remember(isNewStep);
  }

  /** Moves the focus to the next row, or with -1 to the one before. */
  function step(by) {
    const at = shown.indexOf(entryAt(document.activeElement));
    const entry = shown[at === -1 ? 0 : at + by];
    entry?.node.firstElementChild.focus();
    if (!entry) return;
    reveal(entry);
    choose(entry, !current);
  }

  tools.addEventListener("input", ({ target }) => filter(target === search));
  list.addEventListener("toggle", labelExpand, true);
  list.addEventListener("click", ({ target }) => {
    if (target.matches(".more")) showWhole(target, target.ariaExpanded !== "true");
    const entry = entryAt(target);
    const isClosing = target.closest("summary.row") && entry.node.open;
    if (target.closest("summary.row") && !isClosing) reveal(entry);
    if (!isClosing) choose(entry, true);
    else if (entry === current) choose(null, false);
  });
  for (const button of buttons) {
    button.disabled = false;
    button.addEventListener("click", () => {
      const wanted = button.ariaPressed === "true" ? "" : button.value;
      // Any other filter would show fewer cases than the button counts.
      for (const menu of menus) {
        menu.value = [...menu.options].some(({ value }) => value === wanted) ? wanted : "";
      }
      [kinds[0].checked, search.value] = [true, ""];
      filter();
      if (!wanted) return;
      for (const node of foldable().slice(0, 10)) node.open = true;
      list.parentElement.scrollIntoView();
    });
  }
  more.addEventListener("click", () => {
    const before = new Set(shown);
    show(shown.length + 5 * pageSize);
    shown.find((entry) => !before.has(entry))?.node.firstElementChild.focus();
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
        filter();
      } else return;
    } else if (target.matches("select")) return;
    else if (key === "/") search.focus();
    else if (key === "j") step(1);
    else if (key === "k") step(-1);
    else return;
    event.preventDefault();
  });
  addEventListener("popstate", recall);

  tools.hidden = false;
  list.classList.add("live");
  recall();
}
