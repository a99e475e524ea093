/** Turns keys and clicks into actions, and keeps typing that has gone astray from deciding. */
export function listen({ page, say, isField }, actions, { holdMs, pauseMs }) {
  const { decide, mustAsk, undo, move, isReady, focusSearch } = actions;
  let strayUntil = 0;
  /** A key that changes a decision, while it may still turn out to begin a word. */
  let held;

  const FIELDS = new Map([
    ["n", () => page.note.focus()],
    ["c", () => page.corrected.focus()],
    ["/", focusSearch],
  ]);
  const MOVES = new Map([["j", "next"], ["k", "previous"]]);
  const VERDICTS = new Map([["a", "approved"], ["r", "rejected"]]);

  /** What a key types, in lower case. In a layout with another script it goes by its place. */
  function characterOf({ key, code }) {
    if (/^[ -~]$/.test(key)) return key.toLowerCase();
    if (/^Key.$/.test(code)) return code.at(-1).toLowerCase();
    if (code === "Slash") return "/";
    return /^.$/u.test(key) ? key : undefined;
  }

  function hold(key, action, doing) {
    held = { key, action, timer: setTimeout(() => release()(), holdMs) };
    say(doing);
  }

  /** Ends the wait, and gives what was to be done. */
  function release() {
    const { action, timer } = held ?? {};
    clearTimeout(timer);
    if (held) say("");
    held = undefined;
    return action;
  }

  /** Whether the key did anything. One that is held down may move, but not decide. */
  function act(key, event) {
    const state = VERDICTS.get(key);
    if (page.confirm.open) {
      // It takes Shift, because a word such as "road" begins with both keys.
      const isShifted = event.shiftKey || event.key === "O" && !event.getModifierState("CapsLock");
      if (key === "o" && isShifted && !event.repeat) page.overrule.click();
      // A second press of the key that brought the question up is no answer to it.
      return !page.confirm.open || state !== undefined;
    }
    if (FIELDS.has(key)) {
      FIELDS.get(key)();
      return isField(document.activeElement);
    }
    if (MOVES.has(key)) move(MOVES.get(key));
    else if (event.repeat) return false;
    else if (key === "u") hold(key, undo, "Undoing…");
    else if (!state || !isReady()) return false;
    else if (mustAsk(state)) decide(state);
    else hold(key, () => isReady() && decide(state), key === "a" ? "Approving…" : "Rejecting…");
    return true;
  }

  document.addEventListener("keydown", (event) => {
    const { target, timeStamp } = event;
    if (isField(target)) {
      strayUntil = 0;
      if (event.key !== "Escape" || event.isComposing) return;
      // It would otherwise empty the search field.
      event.preventDefault();
      target.blur();
      return page.item.focus({ preventScroll: true });
    }
    if (event.key === "Escape") release();
    const key = characterOf(event);
    if (event.ctrlKey || event.metaKey || event.altKey || !key || key === held?.key) return;
    const spellsWord = release() !== undefined;
    const isStray = spellsWord || timeStamp < strayUntil;
    if (key === " " && !isStray) return;
    if (!isStray && act(key, event)) return event.preventDefault();
    strayUntil = timeStamp + pauseMs;
    if ((isStray || VERDICTS.has(key)) && !page.item.hidden) {
      say("That came too soon to be meant for this item. Pause, then press a key.", "pending");
    }
  });

  // Whoever reaches for the mouse was not typing a word.
  document.addEventListener("pointerdown", () => release()?.());
  page.undo.onclick = ({ detail }) => detail < 2 && undo();
  for (const [button, state] of [[page.approve, "approved"], [page.reject, "rejected"]]) {
    // The second click of a double click would land on the next item.
    button.onclick = ({ detail }) => detail < 2 && isReady() && decide(state);
  }
}
