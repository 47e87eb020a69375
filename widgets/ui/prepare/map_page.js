// The tools of Prepare's map. A gesture is shown here as it goes, and the kernel hears of it once, when it ends.

const SKETCH_WALL_PIXELS = 16;
const SKETCH_CLOSE_PIXELS = 10;
const SKETCH_MOVABLE = ["door", "entrance", "hazard", "thing"];

function sketchKeeper(root, callAs, versionShown) {
  let tool = "select";
  let again = ""; // The room whose outline is being drawn again.
  let begun = null; // An outline's corners so far, or the foot of some stairs.
  let press = null; // The pointer that is down.
  let ghost = null; // What is shown: a line or an outline, and its measure.

  const board = () => root.querySelector(".drawing");
  const svgOf = (event) => event.target.closest?.(".drawing .map-floor > svg");
  const floorOf = (svg) => Number(svg.parentElement.dataset.level);
  const outlineOf = (polygon) => cornersIn(polygon.getAttribute("points"));
  const placeOf = (event, svg) => {
    const { x, y } = mapPoint(event, svg);
    return [x, y];
  };

  function snapFor(svg, event, but) {
    const outlines = [...svg.querySelectorAll(".room > .ground, .beneath > polygon")].filter((each) => each !== but);
    const others = [...outlines.flatMap(outlineOf), ...(begun?.corners ?? [])];
    return snapper(svg, others, board().querySelector("[name=grid]").checked, event.altKey);
  }

  function paint() {
    const drawing = board();
    if (!drawing) return;
    drawing.dataset.using = tool;
    for (const button of drawing.querySelectorAll(".tools [data-tool]")) button.ariaPressed = String(button.dataset.tool === tool);
    const hint = again ? "again" : begun?.foot ? "landing" : tool;
    for (const each of drawing.querySelectorAll("[data-hint]")) each.hidden = each.dataset.hint !== hint;
    for (const svg of drawing.querySelectorAll(".map-floor > svg")) {
      const { line = [], closed, dot } = ghost && (ghost.svg ?? svg) === svg ? ghost : {};
      const radius = dot ? feetIn(ghost.svg ?? svg, 6) : 0;
      const ring = dot && isFinite(radius) ? `M${dot[0] - radius},${dot[1]}a${radius},${radius} 0 1 0 0,-0.01Z` : "";
      svg.querySelector(".ghost").setAttribute("d", (line.length ? `M${line.join(" ")}${closed ? "Z" : ""}` : "") + ring);
      const measure = svg.querySelector(".measure");
      measure.textContent = "";
      if (!closed) continue;
      const [xs, ys] = [0, 1].map((axis) => line.map((corner) => corner[axis]));
      const feet = (places) => Math.round((Math.max(...places) - Math.min(...places)) * 10) / 10;
      measure.textContent = `${feet(xs)} × ${feet(ys)} ft`;
      measure.setAttribute("x", (Math.max(...xs) + Math.min(...xs)) / 2);
      measure.setAttribute("y", Math.min(...ys) - feetIn(svg, 8));
    }
  }

  function show(shown) {
    ghost = shown;
    paint();
  }

  // The ghost stays until the kernel has drawn the real thing.
  async function send(handler, values, { version, pointerType } = {}, naming = false) {
    const mine = ghost;
    const problem = await callAs(JSON.stringify([handler, values]), version);
    if (ghost === mine) show(null);
    // On a touch screen, the keyboard would cover the map.
    if (problem || !naming || pointerType === "touch" || press || begun || !document.activeElement.matches("svg")) return;
    const field = root.querySelector(".drawing .naming input");
    field?.focus();
    field?.select();
  }

  function sendRoom(svg, shape, gesture) {
    const name = again;
    begun = null;
    if (again) (again = ""), (tool = "select");
    show({ svg, line: shape, closed: true });
    send("map_room", { floor: floorOf(svg), shape, name }, gesture, !name);
  }

  function use(next, room = "") {
    if (tool === "patrol" && next === "select") send("map_choose", {});
    again = room || (["room", "outline"].includes(next) ? again : "");
    [tool, begun, press] = [next, null, null];
    show(null);
  }

  // What a drag from here would do: `to` gives its ghost, and `end` sends that. With none, the map pans.
  function dragFrom(event, svg) {
    const [floor, start] = [floorOf(svg), placeOf(event, svg)];
    const by = (at) => [at[0] - start[0], at[1] - start[1]];
    const handle = event.target.closest("[data-handle]")?.dataset.handle;
    const { kind, name } = event.target.closest("[data-kind]")?.dataset ?? {};
    if (tool === "room") {
      const corner = snapFor(svg, event).point(start);
      return {
        to: (at, now) => ({ line: boxCorners(corner, snapFor(svg, now).point(at)), closed: true }),
        end: ({ line }, gesture) => (line[0].some((place, axis) => place === line[2][axis]) ? show(null) : sendRoom(svg, line, gesture)),
      };
    }
    if (tool === "door") {
      return {
        to: (at) => ({ line: [start, at], dot: at }),
        end: ({ dot }, gesture) => send("map_way", { floors: [floor, floor], start, end: dot }, gesture),
      };
    }
    if (tool === "split") {
      const from = snapFor(svg, event).point(start);
      return {
        to: (at, now) => ({ line: [from, snapFor(svg, now).point(at)] }),
        end: ({ line }, gesture) => send("map_split", { floor, start: from, end: line[1] }, gesture),
      };
    }
    if (tool === "picture" && event.target.closest(".for-picture")) {
      const frame = outlineOf(svg.querySelector(".for-picture .frame"));
      const moved = (at) => frame.map(([x, y]) => [x + by(at)[0], y + by(at)[1]]);
      return {
        to: (at) => ({ line: handle ? withFrameScaled(frame, cornersIn(handle)[0], by(at)) : moved(at), closed: true }),
        end: ({ line }, gesture) => send("place_image", { floor, shape: line }, gesture),
      };
    }
    if (tool !== "select") return null;
    if (SKETCH_MOVABLE.includes(kind)) {
      return { to: (at) => ({ dot: at }), end: ({ dot }, gesture) => send("map_move", { kind, name, floor, at: dot }, gesture) };
    }
    const chosen = svg.querySelector(".for-select").dataset.room;
    // A finger pans over any room but the chosen one, since a zoomed map may have no bare ground.
    if (!handle && (kind !== "room" || (event.pointerType === "touch" && name !== chosen))) return null;
    const room = handle ? chosen : name;
    const polygon = [...svg.querySelectorAll(".room")].find((each) => each.dataset.name === room).querySelector(".ground");
    const shape = outlineOf(polygon);
    return {
      to(at, now) {
        const snap = snapFor(svg, now, polygon);
        return { line: handle ? withHandleDragged(shape, cornersIn(handle), by(at), snap) : snap.moved(shape, by(at)), closed: true };
      },
      end: ({ line }, gesture) => send("map_room", { floor, shape: line, name: room }, gesture),
    };
  }

  function addCorner(svg, event, gesture) {
    if (begun?.svg !== svg) begun = { svg, corners: [] };
    const [{ corners }, at] = [begun, placeOf(event, svg)];
    const corner = snapFor(svg, event).point(at);
    const isAt = (other) => other && (feetApart(other, at) < feetIn(svg, SKETCH_CLOSE_PIXELS) || !feetApart(other, corner));
    if (corners.length > 2 && (isAt(corners[0]) || isAt(corners.at(-1)))) return sendRoom(svg, corners, gesture);
    if (!isAt(corners.at(-1))) corners.push(corner);
    show({ svg, line: corners, dot: corners[0] });
  }

  function addStairs(svg, at, gesture) {
    const floor = floorOf(svg);
    if (begun && begun.floor !== floor) {
      send("map_way", { floors: [begun.floor, floor], start: begun.foot, end: at }, gesture);
      begun = null;
      return paint();
    }
    const tabs = [...board().querySelectorAll("[data-show-floor]")];
    const here = tabs.findIndex((tab) => Number(tab.dataset.showFloor) === floor);
    if (here < 0) return;
    begun = { floor, foot: at };
    (tabs[here + 1] ?? tabs[here - 1]).click();
    show({ dot: at });
  }

  function clicked(event, gesture) {
    const { svg, kind = "", name = "" } = gesture;
    const [floor, at] = [floorOf(svg), placeOf(event, svg)];
    const onDoor = kind === "door" || kind === "entrance";
    if (tool === "select" || (tool === "door" && onDoor)) gesture.onHandle || send("map_choose", { kind, name }, gesture);
    else if (tool === "door") send("map_door", { floor, at, reach: feetIn(svg, SKETCH_WALL_PIXELS) }, gesture);
    else if (tool === "outline") addCorner(svg, event, gesture);
    else if (tool === "stairs") addStairs(svg, at, gesture);
    else if (tool === "patrol") send("map_stop", { floor, at }, gesture);
    else if (tool === "hazard" || tool === "thing") {
      const offer = tool === "hazard" ? board().querySelector("[name=offer]").value : "";
      send("map_drop", { kind: tool, floor, at, offer }, gesture, !offer);
    }
  }

  root.addEventListener("pointerdown", (event) => {
    const svg = svgOf(event);
    if (!svg || event.button || event.handedOver) return;
    if (!event.isPrimary) {
      // A second finger makes it a pinch, for which the map has to hear of the first.
      if (press?.drag) svg.dispatchEvent(Object.assign(new PointerEvent("pointerdown", { ...press.last, bubbles: true, isPrimary: true }), { handedOver: true }));
      if (press?.moved && press.drag) show(null);
      press = null;
      return;
    }
    // Leaving a field sends what was typed in it, ahead of this gesture.
    svg.focus({ preventScroll: true });
    const { pointerId, pointerType, clientX, clientY, target } = event;
    const last = { pointerId, clientX, clientY };
    const { kind, name } = target.closest("[data-kind]")?.dataset ?? {};
    press = { svg, kind, name, pointerType, first: last, last, onHandle: target.closest("[data-handle]"), version: versionShown(), drag: dragFrom(event, svg) };
    if (!press.drag) return;
    event.preventDefault();
    svg.setPointerCapture(pointerId);
  }, true);

  root.addEventListener("pointermove", (event) => {
    const { pointerId, clientX, clientY } = event;
    if (press?.first.pointerId === pointerId) {
      press.last = { pointerId, clientX, clientY };
      press.moved ||= Math.hypot(clientX - press.first.clientX, clientY - press.first.clientY) >= MAP_DRAG_PIXELS;
      if (press.moved && press.drag) show((press.shown = { svg: press.svg, ...press.drag.to(placeOf(event, press.svg), event) }));
    } else if (begun?.corners && svgOf(event) === begun.svg) {
      const { svg, corners } = begun;
      show({ svg, line: [...corners, snapFor(svg, event).point(placeOf(event, svg))], dot: corners[0] });
    }
  });

  root.addEventListener("pointerup", (event) => {
    if (press?.first.pointerId !== event.pointerId) return;
    const gesture = press;
    press = null;
    if (!gesture.svg.isConnected) return;
    if (!gesture.moved) clicked(event, gesture);
    else gesture.drag?.end(gesture.shown, gesture);
  });
  root.addEventListener("pointercancel", () => press && ((press = null), show(null)));

  root.addEventListener("click", (event) => {
    const button = event.target.closest(".drawing [data-tool]");
    if (button) use(button.dataset.tool, button.dataset.again);
  });

  root.addEventListener("keydown", (event) => {
    const { key, target } = event;
    // Once a name is given, letters choose tools again.
    if (target.matches(".drawing .naming input") && (key === "Enter" || key === "Escape")) {
      return board().querySelector(".map-floor:not([hidden]) > svg").focus({ preventScroll: true });
    }
    if (!target.closest(".drawing") || target.matches("input[type=text], textarea, select")) return;
    if (key === "Escape") use(begun || press ? tool : "select");
    else if (key === "Enter" && begun?.corners?.length > 2) sendRoom(begun.svg, begun.corners, { version: versionShown() });
    else if (key === "Backspace" && tool === "outline") {
      begun?.corners.pop();
      show(begun && { svg: begun.svg, line: begun.corners, dot: begun.corners[0] });
    } else return;
    event.preventDefault();
  });

  let camera;
  return function drawSketch() {
    const now = board()?.dataset.steady;
    // What was begun belongs to another heist, or to a picture at another scale.
    if (camera !== now) [camera, again, begun, press, ghost] = [now, "", null, null, null];
    if (!now) tool = "select";
    paint();
  };
}
