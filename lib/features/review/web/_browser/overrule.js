/** The step that it takes to overrule a decision, which it shows whole. */
export function createOverrule({ page }, pane) {
  const VERBS = { approved: "approve", rejected: "reject" };

  /** What a decision would do to the correction that stands, if one does. */
  function fate({ standing }, state, { corrected, drop_correction }) {
    if (!standing?.keeps) return undefined;
    if (corrected.trim() !== "") return "replaced by yours";
    return standing.keeps[state] && !drop_correction ? "kept" : "dropped from the export";
  }

  function ask(item, state, draft, confirmed) {
    const correction = fate(item, state, draft);
    page.theirs.className = `notice ${item.state}`;
    page.theirs.replaceChildren(...pane.decision(item.standing));
    page.consequence.textContent = `You are about to ${VERBS[state]} ${item.name}.` +
      (correction ? ` The correction above will be ${correction}.` : "");
    page.overrule.className = state;
    // The second click of a double click on Approve or Reject may land here.
    page.overrule.onclick = ({ detail }) => {
      if (detail > 1) return;
      page.confirm.close();
      confirmed();
    };
    page.confirm.showModal();
    page.leave.focus({ preventScroll: true });
  }

  page.leave.onclick = () => page.confirm.close();

  return {
    ask,
    /** Whether a correction would be lost though the reviewer has not asked for that. */
    losesCorrection: (item, state, draft) =>
      !draft.drop_correction && fate(item, state, draft) === "dropped from the export",
  };
}
