/** Turns keys and clicks into actions, and keeps typing that has gone astray from deciding. */
export function listen({ page, say, isField }, { decide, move, isReady, focusSearch }) {
  /** A pause this long ends a burst of typing. */
  const PAUSE_MS = 800;
  let strayUntil = 0;

  const FIELDS = new Map([
    ["n", () => page.note.focus()],
    ["c", () => page.corrected.focus()],
    ["/", focusSearch],
  ]);
  const MOVES = new Map([["j", "next"], ["k", "previous"]]);
  const VERDICTS = new Map([["a", "approved"], ["r", "rejected"]]);

  /** Whether the key did anything. One that is held down may move, but not decide. */
  function act({ key, repeat }, isStray) {
    if (page.confirm.open) {
      // It is a capital, because a word such as "road" begins with both keys.
      if (key === "O" && !isStray && !repeat) page.overrule.click();
      // A second press of the key that brought the question up is no answer to it.
      return !page.confirm.open || VERDICTS.has(key);
    }
    if (FIELDS.has(key)) {
      FIELDS.get(key)();
      return isField(document.activeElement);
    }
    if (isStray) return false;
    if (MOVES.has(key)) move(MOVES.get(key));
    else if (VERDICTS.has(key) && !repeat && isReady()) decide(VERDICTS.get(key));
    else return false;
    return true;
  }

  document.addEventListener("keydown", (event) => {
    const { key, target, timeStamp } = event;
    if (isField(target)) {
      strayUntil = 0;
      if (key !== "Escape" || event.isComposing) return;
      // It would otherwise empty the search field.
      event.preventDefault();
      target.blur();
      return page.item.focus({ preventScroll: true });
    }
    if (event.ctrlKey || event.metaKey || event.altKey || !/^.$/u.test(key)) return;
    const isStray = timeStamp < strayUntil;
    if (key === " " && !isStray) return;
    if (act(event, isStray)) return event.preventDefault();
    strayUntil = timeStamp + PAUSE_MS;
    if (VERDICTS.has(key) && !page.item.hidden) {
      say(
        `"${key}" came too soon to be meant for this item. Pause, then press it again.`,
        "pending",
      );
    }
  });

  for (const [button, state] of [[page.approve, "approved"], [page.reject, "rejected"]]) {
    // The second click of a double click would land on the next item.
    button.onclick = ({ detail }) => detail < 2 && isReady() && decide(state);
  }
}
