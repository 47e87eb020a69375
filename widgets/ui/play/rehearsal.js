// While the table talks, each panel of Play asks how it will look after the referee's turn. Once the kernel has saved
// that turn it gives the cue, and they all change in one frame. Its own drawings follow, and have the last word.

const REHEARSE_AFTER_MS = 60;
const rehearsing = (page.rehearsing ??= new Set());

// Whatever changes one panel's tree calls this: its changes would no longer fit, and the game may have moved on for all.
function rehearseSoon() {
  clearTimeout(page.rehearsal);
  for (const panel of rehearsing) panel.rehearsed = null;
  page.rehearsal = setTimeout(() => rehearsing.forEach(rehearse), REHEARSE_AFTER_MS);
}

async function rehearse(panel) {
  if (page.lost || !panel.root.closest(".rw-play") || !panel.root.querySelector("section")?.checkVisibility()) return;
  const asked = page.rehearsal;
  const { cue, html } = await panel.ask({ rehearse: true });
  if (html && asked === page.rehearsal) panel.rehearsed = { cue, html, changes: changesFor(panel.root, html) };
}

// Returns what draws them from the kernel again, since a drawing that turns out not to have changed is not sent.
function takeCue(cue) {
  const ready = [...rehearsing].filter((panel) => panel.rehearsed?.cue === cue).map((panel) => [panel, panel.rehearsed]);
  for (const [panel, { html, changes }] of ready) panel.draw(html, changes);
  return () => ready.forEach(([panel]) => panel.draw());
}
