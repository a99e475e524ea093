/** Who is reviewing in this tab, which decisions are theirs, and which have been overruled. */
export function createReviewer({ page, element }, { tab, browser, host }, { open, changed }) {
  let offered;
  let drawn;

  const name = () => page.reviewer.value.trim() || offered;
  const isOwn = (key) => tab.get(`decided ${key}`) === name();

  // A server that is started with another --reviewer should get that name.
  const nameKey = () => `reviewer for ${offered}`;

  page.reviewer.oninput = () => {
    for (const store of [tab, host]) store.set(nameKey(), page.reviewer.value);
  };
  page.reviewer.onchange = changed;

  /** Takes the name that the server offers, unless this tab or an earlier one had another. */
  function offer(given) {
    offered = given;
    page.reviewer.value ||= tab.get(nameKey()) || host.get(nameKey()) || offered;
    tab.set(nameKey(), page.reviewer.value);
  }

  /** Under one name, only the tab that was overruled can tell that from a change of mind. */
  function lastOwn(decisions) {
    return decisions.findLast(({ key }) => isOwn(key)) ??
      decisions.findLast(({ is_named }) => is_named) ??
      decisions.findLast(({ key }) => tab.get(`decided ${key}`));
  }

  function drawOverruled(all) {
    const news = all.flatMap(({ id, decisions }) => {
      const { key, loss: phrase } = lastOwn(decisions) ?? {};
      const dismissal = `dismissed ${key} ${decisions.at(-1).key}`;
      return phrase && !browser.get(dismissal) ? { id, phrase, dismissal } : [];
    });
    page.dismiss.onclick = () => {
      for (const { dismissal } of news) browser.set(dismissal, true);
      drawOverruled(all);
    };
    if (drawn === (drawn = JSON.stringify(news))) return;
    page.overruled.hidden = news.length === 0;
    page.overrulings.replaceChildren(...news.map(({ id, phrase }) => {
      const button = element("button", "link", "Open");
      button.onclick = () => open(id);
      return element("li", "", `${phrase} `, button);
    }));
  }

  return { name, isOwn, offer, drawOverruled, own: (key) => tab.set(`decided ${key}`, name()) };
}
