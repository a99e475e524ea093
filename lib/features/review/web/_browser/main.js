/** Runs the page: which item is open, how it is decided, and how it is kept up to date. */
export function start(parts, pace) {
  const POLL_MS = 2000;
  const MOST_UNDONE = 100;
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

  const dom = parts.createDom();
  const { page, say } = dom;
  const client = parts.createClient();
  const memory = parts.createMemory(dom);
  const pane = parts.createPane(dom, memory);
  const form = parts.createForm(dom, memory);
  const overrule = parts.createOverrule(dom, pane);
  const reviewer = parts.createReviewer(dom, memory, { open, changed: catchUp });
  const list = parts.createList(dom, { open, changed: refilter, openFirst });
  const isReady = () => waiting === 0 && !unread && pane.isInView();
  parts.listen(dom, { decide, mustAsk, undo, move, isReady, focusSearch: list.focusSearch }, pace);

  let item;
  let work = Promise.resolve();
  /** How many changes of item are under way. */
  let waiting = 0;
  /** The timer of an item that came by itself, and has not been on the page long enough. */
  let unread;
  let listings = 0;

  /** This tab's decisions, in order, each with what it takes to undo it. */
  const made = () => memory.tab.get("made") ?? [];

  const outlook = (more) => ({
    ...list.filters(),
    since: memory.tab.get("since") ?? undefined,
    item: item?.id,
    ...more,
  });

  /** Changes of item take turns, so that a slow answer never lands on a later one. */
  function change(task) {
    page.confirm.close();
    if (waiting++ === 0) form.release();
    pane.setBusy(true);
    work = work.then(task).catch((error) => say(error.message, "rejected")).then(() => {
      if (--waiting > 0) return;
      if (item) form.take(item);
      pane.setBusy(Boolean(unread), false);
      page.undo.hidden = made().length === 0;
      catchUp();
    });
  }

  function show(next) {
    if (next?.id !== item?.id) unread = void clearTimeout(unread);
    item = next;
    const filters = list.filters();
    list.follow(item?.id);
    pane.draw(item, filters.search !== "" || !["", "pending"].includes(filters.state));
    pane.takeFocus();
    memory.address.write({ item: item?.id, ...filters });
  }

  /** Shows an item that the reviewer did not ask for, so that no key is meant for it yet. */
  function bring(next) {
    show(next);
    clearTimeout(unread);
    unread = next && setTimeout(() => {
      unread = undefined;
      pane.setBusy(waiting > 0);
    }, pace.readingMs);
  }

  /** The next item that awaits the reviewer. Someone may decide it even while it loads. */
  async function awaiting() {
    while (true) {
      const id = await client.destination(outlook());
      const next = id && await client.item(id);
      if (!next || next.state === (list.filters().state || "pending")) return next;
    }
  }

  function open(id) {
    say("");
    change(async () => show(await client.item(id)));
  }

  function move(direction, from = {}) {
    say("");
    change(async () => {
      const id = await client.destination(outlook({ move: direction, ...from }));
      if (id) show(await client.item(id));
    });
  }

  function openFirst() {
    move("next", { item: undefined });
  }

  function refilter() {
    memory.address.write({ item: item?.id, ...list.filters() });
    catchUp();
  }

  function mustAsk(state) {
    const isAnothers = item.standing && !reviewer.isOwn(item.standing.key);
    return isAnothers || overrule.losesCorrection(item, state, form.draft());
  }

  function decide(state) {
    const [shown, draft] = [item, form.draft()];
    const saving = () => change(() => save(shown, state, draft));
    if (mustAsk(state)) overrule.ask(shown, state, draft, saving);
    else saving();
  }

  /** Shows the item as it stands afterwards, whether or not the server has taken the fields. */
  async function submit(id, fields) {
    try {
      show(await client.decide(id, fields));
    } catch (error) {
      await client.item(id).then(show, () => {});
      throw error;
    }
  }

  function undo() {
    change(async () => {
      const { id, draft, ...by } = made().at(-1) ?? {};
      if (!id) return say("There is nothing to undo.");
      try {
        await submit(id, { state: "undone", ...by });
      } finally {
        // One that has been overruled cannot be undone, and is not to block those before it.
        if (item?.id === id && item.seen !== by.seen) memory.tab.set("made", made().slice(0, -1));
      }
      form.store(item, draft);
      say(`Your decision on ${item.name} is undone.`, "saved");
    });
  }

  async function save({ id, name, seen }, state, draft) {
    const by = { reviewer: reviewer.name() };
    say(`Saving ${name}…`);
    await submit(id, { state, ...draft, ...by, seen });
    reviewer.own(item.standing.key);
    memory.tab.set("made", [...made(), { id, draft, ...by, seen: item.seen }].slice(-MOST_UNDONE));
    form.store(item, null);
    await catchUp();
    const next = await awaiting().catch((error) => {
      throw new Error(`${name} is ${state}, but the next item did not load: ${error.message}`);
    });
    // With no item on the page, what has been typed meanwhile would have nowhere to go.
    if (next || form.isBlank()) bring(next);
    say(`${name} is ${state}.`, "saved");
  }

  /** Brings the list and the open item up to date. It never swaps one item for another. */
  async function catchUp() {
    const [listing, shown] = [++listings, item];
    try {
      const view = await client.list(outlook({ page: list.page(), reviewer: reviewer.name() }));
      if (listing !== listings) return;
      reviewer.drawOverruled(view.redecided);
      list.draw(view);
      page.offline.hidden = true;
      if (waiting === 0 && item === shown) await keepCurrent(view.open);
      return view;
    } catch {
      page.offline.hidden = false;
    }
  }

  async function keepCurrent(open) {
    const shown = item;
    if (!shown) return;
    pane.setGone(!open);
    if (!open || (open.run_id === shown.run_id && open.standing === shown.standing?.key)) return;
    const later = await client.item(shown.id);
    if (waiting > 0 || item !== shown) return;
    item = later;
    pane.draw(item);
    form.update(item);
  }

  async function followAddress() {
    const { item: id, ...filters } = memory.address.read();
    list.setFilters(filters);
    const linked = id && await client.item(encodeURIComponent(id)).catch(() => {
      say("The item that this address names is not in the queue.", "pending");
    });
    // An address that leads elsewhere is replaced, or Back would come to it again and again.
    if (!linked) history.replaceState(null, "", "#");
    show(linked || await awaiting());
  }

  change(async () => {
    const { reviewer: offered, now } = await client.list({});
    reviewer.offer(offered);
    memory.tab.set("since", memory.tab.get("since") ?? now);
    await followAddress();
  });
  addEventListener("hashchange", () => change(followAddress));
  document.addEventListener("visibilitychange", () => document.hidden || catchUp());
  (async function poll() {
    await pause(POLL_MS);
    const view = !document.hidden && waiting === 0 && await catchUp();
    if (view?.awaits && !item && waiting === 0) change(async () => bring(await awaiting()));
    poll();
  })();
}
