// Pointing at a round in the timeline shows it on the map, and a click or a tap keeps it there. See map_rounds.py.

function watchRounds(root, model, call) {
  const roundOf = (element) => Number(element?.closest?.(".with-map [data-round]")?.dataset.round ?? 0);
  // As a trait, so that rounds which the pointer crosses while the kernel is drawing are skipped.
  const point = (round) => {
    if (page.lost || [undefined, round].includes(model.get("pointed"))) return;
    model.set("pointed", round);
    model.save_changes();
  };
  root.addEventListener("pointerover", ({ target }) => point(roundOf(target)));
  root.addEventListener("pointerleave", () => point(0));
  root.addEventListener("focusin", ({ target }) => roundOf(target) && target.matches(":focus-visible") && point(roundOf(target)));
  root.addEventListener("focusout", ({ target, relatedTarget }) => roundOf(target) && !roundOf(relatedTarget) && point(0));
  root.addEventListener("click", ({ target }) => roundOf(target) && call("keep_round", { round: roundOf(target) }));
  // A right click reads a room's key where a click would send the party.
  root.addEventListener("contextmenu", (event) => {
    const room = event.target.closest(".with-map [data-kind=room]");
    if (!room) return;
    event.preventDefault();
    call("read", { name: room.dataset.name });
  });
}
