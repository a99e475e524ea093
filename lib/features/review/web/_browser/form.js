/** What goes with a decision. Each item has its own draft, which is kept until it is saved. */
export function createForm({ page }, { tab }) {
  /** There is none while the next one loads, and what is typed then is for the one that comes. */
  let item;
  /** What the reviewer has said is wrong. Until then the menu shows what would be inferred. */
  let wrong;

  const draftKey = ({ id }) => `draft ${id}`;
  const usualNotation = () => item?.notation ?? "";
  const isUnedited = () =>
    page.corrected.value === item?.answer && page.notation.value === usualNotation();

  function draft() {
    const corrected = isUnedited() ? "" : page.corrected.value;
    return {
      note: page.note.value,
      corrected,
      notation: (corrected && page.notation.value) || undefined,
      drop_correction: page.drop.checked,
      wrong,
    };
  }

  function isBlank() {
    const { note, corrected, drop_correction } = draft();
    return note === "" && corrected === "" && !drop_correction && !wrong;
  }

  function showFault() {
    page.wrong.hidden = !item.faults;
    page.wrong.value = wrong ?? item.faults?.[draft().corrected.trim() ? "corrected" : "plain"];
  }

  function keep() {
    if (!item) return;
    tab.set(draftKey(item), isBlank() ? null : draft());
    showFault();
  }

  /** A correction starts as the answer, selected so that typing replaces it. */
  function startCorrection() {
    if (!item || page.corrected.value !== "") return;
    page.corrected.value = item.answer;
    page.corrected.select();
  }

  page.form.oninput = keep;
  page.wrong.onchange = () => {
    if (item) wrong = page.wrong.value;
    keep();
  };
  page.corrected.onfocus = startCorrection;
  page.corrected.onblur = () => {
    if (isUnedited()) page.corrected.value = "";
  };
  page.notation.onchange = () => {
    if (item) page.corrected.value ||= item.answer;
    keep();
  };

  /** Takes in a later state of the same item, and leaves what is typed as it is. */
  function update(next) {
    const isUntouched = page.corrected.value === "" || isUnedited();
    item = next;
    page.dropping.hidden = !item.standing?.keeps;
    page.guess.hidden = item.notation !== undefined;
    if (isUntouched) [page.corrected.value, page.notation.value] = ["", usualNotation()];
    if (isUntouched && document.activeElement === page.corrected) startCorrection();
    showFault();
  }

  return {
    draft,
    isBlank,
    update,
    release() {
      item = wrong = undefined;
      page.note.value = page.corrected.value = "";
      page.drop.checked = false;
    },
    take(next) {
      const kept = tab.get(draftKey(next)) ?? {};
      for (const name of ["note", "corrected"]) {
        if (kept[name]) {
          page[name].value = [kept[name], page[name].value].filter(Boolean).join("\n");
        }
      }
      page.notation.value = kept.notation ?? next.notation ?? "";
      page.drop.checked = Boolean(kept.drop_correction && next.standing?.keeps);
      wrong = kept.wrong;
      update(next);
      keep();
    },
    /** Sets what an item will have when it is next opened. */
    store: (other, draft) => tab.set(draftKey(other), draft),
  };
}
