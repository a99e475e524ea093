/** The list of items, with its search, its filter and its pages. */
export function createList({ page, element }, { open, changed, openFirst }) {
  const SEARCH_DELAY_MS = 150;
  /** The page that was asked for. Otherwise the list follows the open item. */
  let turnedTo;
  let current;
  let drawn;
  let timer;

  function refilter() {
    clearTimeout(timer);
    turnedTo = undefined;
    page.rows.scrollTop = 0;
    changed();
  }

  page.filter.onchange = refilter;
  page.order.onchange = () => {
    page.order.blur();
    openFirst();
  };
  page.search.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(refilter, SEARCH_DELAY_MS);
  };
  page.search.onkeydown = ({ key, isComposing }) => {
    if (key !== "Enter" || isComposing) return;
    page.search.blur();
    openFirst();
  };

  /** In a narrow window the list is folded away until it is wanted. */
  const unfold = (wanted) => page.unfold.setAttribute("aria-expanded", wanted);
  page.unfold.onclick = () => {
    unfold(page.unfold.getAttribute("aria-expanded") !== "true");
    reveal();
  };

  function row({ id, state, name, which, preview, reason }) {
    const button = element(
      "button",
      state,
      element("b", "", element("bdi", "", name), which && element("i", "", ` ${which}`)),
      element("span", "badge", state),
      Object.assign(element("small", "preview", preview), { dir: "auto" }),
      element("small", "", reason),
    );
    button.dataset.id = id;
    button.onclick = () => open(id);
    return element("li", "", button);
  }

  const buttons = () => [...page.queue.querySelectorAll("button")];
  const buttonOf = (id) => buttons().find(({ dataset }) => dataset.id === id);

  function markCurrent() {
    // The list is one stop for the Tab key, however long it is.
    const stop = buttonOf(current) ?? buttons()[0];
    for (const button of buttons()) {
      button.setAttribute("aria-current", button.dataset.id === current);
      button.tabIndex = button === stop ? 0 : -1;
    }
  }

  const reveal = () => buttonOf(current)?.scrollIntoView({ block: "nearest" });

  function draw(view) {
    for (const name of ["summary", "remark", "range"]) page[name].textContent = view[name];
    for (const [button, to] of [[page.earlier, view.page - 1], [page.later, view.page + 1]]) {
      button.disabled = to < 0 || to >= view.pages;
      button.onclick = () => {
        turnedTo = to;
        page.rows.scrollTop = 0;
        changed();
      };
    }
    if (drawn === (drawn = JSON.stringify(view.items))) return;
    const wasListed = buttonOf(current);
    const focused = document.activeElement.dataset.id;
    page.queue.replaceChildren(...view.items.map(row));
    markCurrent();
    buttonOf(focused)?.focus({ preventScroll: true });
    if (!wasListed && turnedTo === undefined) reveal();
  }

  return {
    draw,
    filters: () => ({
      search: page.search.value,
      state: page.filter.value,
      order: page.order.value,
    }),
    page: () => turnedTo,
    setFilters({ search = "", state = "", order }) {
      [page.search.value, page.filter.value] = [search, state];
      page.order.value = order === "newest" ? order : "";
      page.filter.selectedIndex = Math.max(0, page.filter.selectedIndex);
    },
    follow(id) {
      [current, turnedTo] = [id, undefined];
      // The item may have come by itself, while the reviewer is searching.
      if (document.activeElement !== page.search) unfold(false);
      markCurrent();
      reveal();
    },
    focusSearch() {
      unfold(true);
      page.search.select();
      page.search.focus();
    },
  };
}
