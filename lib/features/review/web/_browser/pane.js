/** Shows the open item, or that there is none. */
export function createPane({ page, element, isField }, { tab }) {
  /** A system prompt or a tool's result that is longer than this starts folded. */
  const LONGEST_UNFOLDED = 400;
  let shown;

  function block({ kind, label, role = "", text }) {
    const body = element("pre", kind, text);
    if (!["system", "result"].includes(role) || text.length <= LONGEST_UNFOLDED) {
      return element("div", `block ${role}`, label && element("span", "label", label), body);
    }
    const size = `${text.length.toLocaleString("en")} characters`;
    const summary = element("summary", "label", `${label} · ${size}`);
    return element("details", `block ${role}`, summary, body);
  }

  function section({ title, blocks }) {
    const body = element("div", blocks[0].role ? "talk" : "card", ...blocks.map(block));
    return element("section", "", element("h2", "", title), body);
  }

  /** The parts that show a decision. */
  function decision({ phrase, blocks }) {
    return [element("b", "", `It is ${phrase}.`), ...blocks.map(block)];
  }

  function draw(item, isFiltered) {
    page.item.hidden = page.form.hidden = page.actions.hidden = !item;
    page.done.hidden = Boolean(item);
    page.gone.hidden = true;
    page.nothing.textContent = isFiltered ? "No other item matches" : "Nothing awaits review";
    document.title = item ? `${item.name} · AgentProof review` : "AgentProof review";
    const previous = shown;
    shown = item;
    if (!item) return;
    page.name.textContent = item.name;
    page.state.textContent = item.state;
    page.state.className = `badge ${item.state}`;
    page.phrases.textContent = item.phrases;
    page.standing.hidden = !item.standing;
    page.standing.className = `notice ${item.state}`;
    page.standing.replaceChildren(...item.standing ? decision(item.standing) : []);
    // The notice above shows an only decision.
    const sections = item.sections.filter(({ title }) =>
      title !== "Decisions" || item.decisions > 1
    );
    const isSame = previous?.id === item.id;
    // What the reviewer has unfolded or selected stays so when only a decision comes in.
    const kept = isSame && previous.run_id === item.run_id ? [...page.sections.children] : [];
    sections.forEach((one, at) => {
      if (!kept[at] || one.title === "Decisions") kept[at] = section(one);
    });
    page.sections.replaceChildren(...kept.slice(0, sections.length));
    if (!isSame) scroller().scrollTop = tab.get(`scroll ${item.id}`) ?? 0;
  }

  /** In a narrow window it is the whole page that scrolls. */
  function scroller() {
    const isWhole = getComputedStyle(page.main).overflowY === "visible";
    return isWhole ? document.scrollingElement : page.main;
  }

  history.scrollRestoration = "manual";
  addEventListener("pagehide", () => shown && tab.set(`scroll ${shown.id}`, scroller().scrollTop));

  return {
    draw,
    decision,
    /** Never from a field: the rest of what is being typed would be taken for keys. */
    takeFocus: () => isField(document.activeElement) || page.item.focus({ preventScroll: true }),
    /** In a narrow window the list may have taken its place. */
    isInView: () => page.item.offsetHeight > 0,
    setGone: (isGone) => page.gone.hidden = !isGone,
    /** It is busy while it loads, and until it has been on the page long enough to be read. */
    setBusy(isBusy, isLoading = isBusy) {
      page.item.classList.toggle("loading", isLoading);
      page.item.setAttribute("aria-busy", isBusy);
      for (const button of [page.approve, page.reject]) {
        button.setAttribute("aria-disabled", isBusy);
      }
    },
  };
}
