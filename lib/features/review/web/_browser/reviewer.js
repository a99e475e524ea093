/** Who is reviewing in this tab, which decisions are theirs, and which have been overruled. */
export function createReviewer({ page, element }, { tab, browser }, { open, changed }) {
  let offered;
  let drawn;

  const name = () => page.reviewer.value.trim() || offered;
  const isOwn = (key) => tab.get(`decided ${key}`) === name();

  // A server that is started with another --reviewer should get that name.
  const nameKey = () => `reviewer for ${offered}`;

  page.reviewer.oninput = () => {
    for (const store of [tab, browser]) store.set(nameKey(), page.reviewer.value);
  };
  page.reviewer.onchange = changed;

  /** Takes the name that the server offers, unless this tab or an earlier one had another. */
  function offer(given) {
    offered = given;
    page.reviewer.value ||= tab.get(nameKey()) || browser.get(nameKey()) || offered;
    tab.set(nameKey(), page.reviewer.value);
  }

  function drawOverruled(all) {
    const dismissal = ({ was, standing }) => `dismissed ${was} ${standing}`;
    // Under one name, only the tab that was overruled can tell that from a change of mind.
    const news = all.filter((one) =>
      (!one.same_name || (isOwn(one.was) && !isOwn(one.standing))) && !browser.get(dismissal(one))
    );
    page.dismiss.onclick = () => {
      for (const one of news) browser.set(dismissal(one), true);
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
