// Pointing at a round in the timeline shows it on the map, and a click or a tap keeps it there. See map_rounds.py.
// The next redraw takes away all that is added here.

function svgPart(parent, name, attributes) {
  const part = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", name));
  for (const [key, value] of Object.entries(attributes)) part.setAttribute(key, value);
  return part;
}

function drawRound(panel, round) {
  const { now, party, patrols, areas, steps, rounds } = JSON.parse(panel.querySelector("[data-rounds]").dataset.rounds);
  const floors = new Map();
  for (const floor of panel.querySelectorAll(".map-floor")) {
    const group = svgPart(floor.querySelector(".map-overlay"), "g", { class: "other-round" });
    const tip = svgPart(group, "marker", { id: `tip-${++page.calls}`, viewBox: "-3 -2 4 4", markerWidth: 3.6, markerHeight: 3.6, orient: "auto" });
    svgPart(tip, "path", { d: "M-3-2 1 0-3 2Z" });
    floors.set(Number(floor.dataset.level), { under: svgPart(group, "g", {}), over: svgPart(group, "g", {}), tip: `url(#${tip.id})`, names: [] });
  }
  const swept = new Set();
  const stands = new Map();
  rounds[round].forEach((walk, n) => {
    if (!walk.length) return;
    walk.slice(1).forEach((area, from) => {
      swept.add(areas[area][0]);
      for (const [level, points] of steps[`${walk[from]} ${area}`] ?? []) {
        svgPart(floors.get(level).under, "polyline", { class: "route beat", points, "marker-end": floors.get(level).tip });
      }
    });
    const token = n < party.length ? ["member", party[n]] : ["patrol", patrols[n - party.length]];
    stands.set(walk.at(-1), [...(stands.get(walk.at(-1)) ?? []), token]);
  });
  for (const room of panel.querySelectorAll(".plan .room")) {
    if (!swept.has(room.dataset.name)) continue;
    const { under } = floors.get(Number(room.closest(".map-floor").dataset.level));
    under.prepend(svgPart(under, "polygon", { class: "tint danger", points: room.querySelector(".ground").getAttribute("points") }));
  }
  for (const [area, tokens] of stands) {
    if (!areas[area][1]) continue;
    const [level, at] = areas[area][1];
    const [x, y] = at.split(",");
    const group = svgPart(floors.get(level).over, "g", { class: "tokens", "data-area": areas[area][0], style: `--x:${x}px;--y:${y}px;--fit:${tokens.length > 2 ? 0 : 99}` });
    const across = Math.ceil(Math.sqrt(tokens.length / 2));
    for (let first = 0; first < tokens.length; first += across) {
      const row = tokens.slice(first, first + across).map(([kind, name]) => [kind, name.length > 12 ? `${name.slice(0, 11)}…` : name]);
      const widths = row.map(([, text]) => 16 + 7.4 * text.length);
      let left = -widths.reduce((a, b) => a + b) / 2;
      row.forEach(([kind, text], n) => {
        const token = svgPart(group, "g", { class: `token ${kind}-token`, transform: `translate(${left + widths[n] / 2} ${21 * (0.6 + first / across)})` });
        svgPart(token, "rect", { class: "plate", x: 1 - widths[n] / 2, y: -9.5, width: widths[n] - 2, height: 19, rx: kind === "member" ? 9.5 : 2 });
        svgPart(token, "text", { y: 4.2 }).textContent = text;
        left += widths[n];
      });
    }
  }
  panel.querySelector(".map-view").dataset.says = `Round ${round}, ${round < now ? "as it was played" : "if nobody is discovered"}`;
}

function showRound(panel, round) {
  const view = panel.querySelector(".map-view");
  if (view.dataset.shows === round) return;
  for (const old of panel.querySelectorAll(".other-round")) old.remove();
  for (const cell of panel.querySelectorAll("[data-round]")) cell.toggleAttribute("data-pointed", cell.dataset.round === round);
  delete view.dataset.shows;
  if (!round) return;
  view.dataset.shows = round;
  drawRound(panel, round);
}

// Every panel runs this script, and the page needs it once.
if (!window.refereeRounds) {
  window.refereeRounds = true;
  const roundOf = (element) => element?.closest?.(".with-map [data-round]")?.dataset.round;
  const point = (event, at) => {
    const panel = event.target.closest?.(".with-map");
    if (panel) showRound(panel, roundOf(at) ?? panel.dataset.kept);
  };
  for (const name of ["pointerover", "focusin"]) document.addEventListener(name, (event) => point(event, event.target));
  for (const name of ["pointerout", "focusout"]) document.addEventListener(name, (event) => point(event, event.relatedTarget));
  document.addEventListener("click", (event) => {
    const [panel, round] = [event.target.closest?.(".with-map"), roundOf(event.target)];
    if (!panel || !round) return;
    if (panel.dataset.kept === round) delete panel.dataset.kept;
    else panel.dataset.kept = round;
    showRound(panel, panel.dataset.kept);
  });
  // A right click reads a room's key where a click would send the party.
  document.addEventListener("contextmenu", (event) => {
    const room = event.target.closest?.(".with-map [data-kind=room]");
    if (!room) return;
    event.preventDefault();
    const reader = room.closest(".with-map").querySelector(".map-reader");
    reader.dataset.do = JSON.stringify(["read", { name: room.dataset.name }]);
    reader.click();
  });
}
