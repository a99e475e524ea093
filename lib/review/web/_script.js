/** What runs in the browser. It is JavaScript, because the rest of the source knows no DOM. */

/** Runs the page. Its text is what is served, so it may use nothing from outside itself. */
export function start() {
  const page = Object.fromEntries(
    Array.from(document.querySelectorAll("[id]"), (node) => [node.id, node]),
  );
  /** What was typed for each item and is not saved yet. */
  const drafts = new Map();
  /** An item stays where it was first listed, so that `k` goes back to the one just decided. */
  const places = new Map();
  let entries = [];
  let item;
  let work = Promise.resolve();

  /** Children that are strings become text nodes, so nothing recorded can be markup. */
  function element(name, className, ...children) {
    const node = Object.assign(document.createElement(name), { className });
    node.append(...children);
    return node;
  }

  async function call(path, form) {
    const response = await fetch(path, form && { method: "POST", body: JSON.stringify(form) })
      .catch(() => Promise.reject(new Error("agentproof review --web is no longer running")));
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }

  function say(message, tone = "") {
    page.status.textContent = message;
    page.status.className = tone;
  }

  /** Tasks take turns, so that a slow answer never lands on a later item. */
  function inTurn(task) {
    work = work.then(task).catch((error) => say(error.message, "rejected"));
  }

  async function loadQueue() {
    const queue = await call("items");
    for (const { id } of queue.items) if (!places.has(id)) places.set(id, places.size);
    entries = queue.items.sort((a, b) => places.get(a.id) - places.get(b.id));
    page.summary.textContent = queue.summary;
    page.remark.textContent = queue.remark;
    page.reviewer.value ||= queue.reviewer;
    page.queue.replaceChildren(...entries.map((entry) => {
      entry.button = element(
        "button",
        entry.state,
        element("b", "", entry.name),
        element("span", "badge", entry.state),
        element("small", "", entry.reason),
      );
      entry.button.onclick = () => inTurn(() => open(entry.id));
      return element("li", "", entry.button);
    }));
    markCurrent();
  }

  function markCurrent() {
    for (const { id, button } of entries) {
      const current = id === item?.id;
      button.setAttribute("aria-current", current);
      // The list is one stop for the Tab key, however long it is.
      button.tabIndex = current || (!item && id === entries[0].id) ? 0 : -1;
      if (current) button.scrollIntoView({ block: "nearest" });
    }
  }

  async function open(id) {
    const next = id && await call(`items/${id}`);
    if (item) drafts.set(item.id, [page.note.value, page.corrected.value]);
    item = next;
    page.item.hidden = page.form.hidden = !item;
    page.done.hidden = Boolean(item);
    markCurrent();
    if (!item) return;
    [page.note.value, page.corrected.value] = drafts.get(id) ?? ["", ""];
    page.name.textContent = item.name;
    page.state.textContent = item.state;
    page.state.className = `badge ${item.state}`;
    page.phrases.textContent = item.phrases;
    page.sections.replaceChildren(
      ...item.sections.map(({ title, lines }) =>
        element("section", "", element("h2", "", title), element("pre", "", lines.join("\n")))
      ),
    );
    page.item.scrollTop = 0;
    page.item.focus();
  }

  const pendingAfter = (id) => {
    const at = entries.findIndex((entry) => entry.id === id);
    return [...entries.slice(at + 1), ...entries].find((entry) =>
      entry.state === "pending" && entry.id !== id
    )?.id;
  };

  function move(by) {
    inTurn(() => {
      const next = entries[entries.findIndex(({ id }) => id === item?.id) + by];
      return next && open(next.id);
    });
  }

  function decide(state) {
    const shown = item;
    inTurn(async () => {
      // A second press must not decide an item that the reviewer has not seen.
      if (!item || item !== shown) return;
      const { id, name, seen, answer } = item;
      const corrected = page.corrected.value === answer ? "" : page.corrected.value;
      const form = { state, note: page.note.value, corrected, reviewer: page.reviewer.value, seen };
      try {
        await call(`items/${id}`, form);
      } catch (error) {
        await loadQueue().then(() => open(id)).catch(() => {});
        throw new Error(`Not saved: ${error.message}`);
      }
      page.note.value = page.corrected.value = "";
      const next = pendingAfter(id);
      await loadQueue();
      await open(next ?? pendingAfter(id));
      say(`${name} is ${state}.`, "saved");
    });
  }

  const shortcuts = new Map(Object.entries({
    a: () => decide("approved"),
    r: () => decide("rejected"),
    n: () => page.note.focus(),
    c: () => page.corrected.focus(),
    j: () => move(1),
    k: () => move(-1),
  }));

  document.addEventListener("keydown", (event) => {
    if (event.target.matches("input, textarea")) {
      if (event.key === "Escape") item ? page.item.focus() : event.target.blur();
    } else if (shortcuts.has(event.key) && !(event.ctrlKey || event.metaKey || event.altKey)) {
      event.preventDefault();
      // A key that is held down may move through the queue, but not decide it.
      if (!event.repeat || "jk".includes(event.key)) shortcuts.get(event.key)();
    }
  });
  // The second click of a double click would land on the next item.
  page.approve.onclick = ({ detail }) => detail < 2 && decide("approved");
  page.reject.onclick = ({ detail }) => detail < 2 && decide("rejected");
  page.corrected.onfocus = () => {
    if (page.corrected.value !== "") return;
    page.corrected.value = item.answer;
    page.corrected.select();
  };
  page.corrected.onblur = () => {
    if (page.corrected.value === item?.answer) page.corrected.value = "";
  };

  const catchUp = () =>
    inTurn(async () => {
      await loadQueue();
      if (!item) await open(pendingAfter());
    });
  document.addEventListener("visibilitychange", () => document.hidden || catchUp());
  catchUp();
}
