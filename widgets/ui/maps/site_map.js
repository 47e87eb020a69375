// Pan, zoom and floors for each map, and its clicks. The kernel is asked nothing until something is clicked.

const MAP_TEXT_PIXELS = 13.5;
const MAP_DRAG_PIXELS = 5;
const MAP_PANS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const MAP_ZOOMS = { "+": 1.4, "=": 1.4, "-": 1 / 1.4 };

// A pointer's floor, and its place there in feet.
function mapPoint(event, svg = event.target.closest(".map-floor > svg")) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
  return { floor: Number(svg.parentElement.dataset.level), x: Math.round(x * 100) / 100, y: Math.round(y * 100) / 100 };
}

// Ids are shared by the whole page, and the arrowhead in a hidden tab's copy of this floor would paint nothing.
function nameArrowhead(floor) {
  const marker = floor.querySelector(".ways > marker");
  marker.id = `arrowhead-${++page.calls}`;
  marker.parentElement.setAttribute("marker-end", `url(#${marker.id})`);
}

function mapKeeper(root, callAs) {
  // Kept by the panel, so that a map that is closed and opened again is as it was. A camera is a middle and a
  // scale in pixels to the foot, and a floor with none is fitted.
  const cameras = new Map();
  const showing = new Map();
  const pointers = new Map();
  let dragged = 0;

  const mapOf = (element) => element.closest("[data-map]");
  const nameOf = (map) => map.closest("[data-steady]")?.dataset.steady ?? `${map.closest("section")?.getAttribute("aria-label")}|${map.dataset.map}`;
  const keyOf = (svg) => `${nameOf(mapOf(svg))}|${svg.parentElement.dataset.level}`;
  const boxOf = (svg) => svg.parentElement.dataset.box.split(" ").map(Number);
  const textScale = (svg) => parseFloat(getComputedStyle(svg).fontSize) / MAP_TEXT_PIXELS;
  const within = (value, least, most) => Math.min(Math.max(value, least), most);
  const floorsOf = (map) => [...map.querySelectorAll(".map-floor")];

  function fitted(svg) {
    const [left, top, width, height] = svg.parentElement.dataset.fit?.split(" ").map(Number) ?? boxOf(svg);
    const scale = Math.min(svg.size.width / width, (svg.size.height - svg.size.clear) / height, 11 * svg.size.text);
    return { x: left + width / 2, y: top + height / 2 - svg.size.clear / 2 / scale, scale };
  }

  function aim(svg, camera) {
    const [left, top, width, height] = boxOf(svg);
    const least = fitted(svg).scale / 3;
    const scale = within(camera.scale, least, Math.max(80, least));
    cameras.set(keyOf(svg), { ...camera, x: within(camera.x, left, left + width), y: within(camera.y, top, top + height), scale });
    paint(svg);
  }

  const cameraOf = (svg) => cameras.get(keyOf(svg)) ?? fitted(svg);

  function paint(svg) {
    if (!svg.size?.width || !svg.size.height) return;
    const { x, y, scale } = cameraOf(svg);
    const [width, height] = [svg.size.width / scale, svg.size.height / scale];
    const box = [x - width / 2, y - height / 2, width, height];
    const [view, pixel] = [box.join(" "), (svg.size.text / scale).toPrecision(3)];
    parkOffScreen(svg.parentElement, box, pixel);
    for (const sheet of svg.parentElement.querySelectorAll(":scope > svg")) {
      if (sheet.getAttribute("viewBox") !== view) sheet.setAttribute("viewBox", view);
      if (sheet.style.getPropertyValue("--px") !== pixel) sheet.style.setProperty("--px", pixel);
    }
  }

  // A point near the edge of its floor is put off centre, so that the view has more plan than bare ground.
  function showRound(svg, x, y, scale) {
    const [left, top, width, height] = boxOf(svg);
    const middle = (point, start, length, pixels) => {
      const [half, most] = [Math.min(pixels / scale, length) / 2, (0.3 * pixels) / scale];
      return within(within(point, start + half, start + length - half), point - most, point + most);
    };
    aim(svg, { x: middle(x, left, width, svg.size.width), y: middle(y, top, height, svg.size.height), scale });
  }

  // The followed point stays in view. A floor too large to read whole is shown round it.
  function follow(svg) {
    const map = mapOf(svg);
    const [level, x, y] = map.dataset.follow.split(" ");
    const kept = showing.get(nameOf(map));
    if (!kept?.toFollow || !svg.size?.width || level !== svg.parentElement.dataset.level) return;
    kept.toFollow = false;
    const readable = 2.6 * svg.size.text;
    const camera = cameras.get(keyOf(svg));
    if (!camera) {
      if (fitted(svg).scale < 0.55 * readable) showRound(svg, Number(x), Number(y), readable);
    } else if (Math.abs(x - camera.x) * camera.scale > 0.36 * svg.size.width || Math.abs(y - camera.y) * camera.scale > 0.36 * svg.size.height) {
      showRound(svg, Number(x), Number(y), camera.scale);
    }
  }

  const sizes = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      // A notebook takes a cell out of the page, and puts it back with the same floors.
      if (!root.contains(target)) {
        sizes.unobserve(target);
        continue;
      }
      const svg = target.firstElementChild;
      const clear = Math.min(parseFloat(getComputedStyle(svg).scrollPaddingTop) || 0, target.clientHeight / 2);
      svg.size = { width: target.clientWidth, height: target.clientHeight, text: textScale(svg), clear };
      follow(svg);
      paint(svg);
    }
  });

  function showFloor(map, level) {
    const floors = floorsOf(map);
    const levels = floors.map((floor) => floor.dataset.level);
    level = [level, "0", levels[0]].find((each) => levels.includes(each));
    showing.get(nameOf(map)).level = level;
    for (const floor of floors) floor.hidden = floor.dataset.level !== level && !map.matches(".spread");
    for (const tab of map.querySelectorAll("[data-show-floor]")) tab.setAttribute("aria-pressed", tab.dataset.showFloor === level);
  }

  function zoom(svg, by, about) {
    const camera = cameraOf(svg);
    aim(svg, { ...camera, scale: camera.scale * by });
    if (!about) return;
    const part = camera.scale / cameraOf(svg).scale;
    aim(svg, { ...cameraOf(svg), x: about.x + (camera.x - about.x) * part, y: about.y + (camera.y - about.y) * part });
  }

  function pan(svg, across, down) {
    const camera = cameraOf(svg);
    aim(svg, { ...camera, x: camera.x - across / camera.scale, y: camera.y - down / camera.scale });
  }

  function press(svg, key) {
    if (key in MAP_PANS) pan(svg, ...MAP_PANS[key].map((step) => step * 60));
    else if (key in MAP_ZOOMS) zoom(svg, MAP_ZOOMS[key]);
    else if (key === "0") cameras.delete(keyOf(svg)), paint(svg);
    else return false;
    return true;
  }

  // The plan's, even for an event on the overlay.
  const svgOf = (event) => event.target.closest?.("[data-map] .map-floor > svg")?.parentElement.firstElementChild;

  root.addEventListener("wheel", (event) => {
    const svg = svgOf(event);
    if (!svg) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
    zoom(svg, Math.exp(-Math.max(-200, Math.min(200, pixels)) / 450), mapPoint(event));
  }, { passive: false });

  root.addEventListener("keydown", (event) => {
    const svg = svgOf(event);
    if (svg && !event.defaultPrevented && !event.ctrlKey && !event.metaKey && press(svg, event.key)) event.preventDefault();
  });

  root.addEventListener("pointerdown", (event) => {
    const svg = svgOf(event);
    if (event.isPrimary) pointers.clear(), (dragged = 0);
    if (svg?.closest("[data-steady]")) aim(svg, cameraOf(svg));
    if (svg && !event.defaultPrevented && event.button < 2) pointers.set(event.pointerId, { svg, x: event.clientX, y: event.clientY });
  });

  root.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last || !event.buttons || !last.svg.isConnected) return;
    const now = { svg: last.svg, x: event.clientX, y: event.clientY };
    dragged = Math.max(dragged, Math.hypot(now.x - last.x, now.y - last.y));
    if (dragged < MAP_DRAG_PIXELS) return;
    now.svg.setPointerCapture(event.pointerId);
    const other = [...pointers.values()].find((each) => each !== last);
    if (other) {
      const apart = (point) => Math.hypot(point.x - other.x, point.y - other.y) || 1;
      zoom(now.svg, apart(now) / apart(last), mapPoint({ clientX: (now.x + other.x) / 2, clientY: (now.y + other.y) / 2 }, now.svg));
    }
    pan(now.svg, (now.x - last.x) / pointers.size, (now.y - last.y) / pointers.size);
    pointers.set(event.pointerId, now);
  });
  for (const name of ["pointerup", "pointercancel"]) root.addEventListener(name, (event) => pointers.delete(event.pointerId));

  root.addEventListener("click", (event) => {
    const map = mapOf(event.target);
    if (!map) return;
    const { showFloor: level, zoom: key } = event.target.closest("button")?.dataset ?? {};
    if (level) showFloor(map, level);
    else if (key) for (const floor of floorsOf(map)) floor.hidden || press(floor.firstElementChild, key);
    else if (map.dataset.pick && svgOf(event) && dragged < MAP_DRAG_PIXELS && !event.target.closest("[data-do]")) {
      const { kind = "", name = "" } = event.target.closest("[data-kind]")?.dataset ?? {};
      // The second click of a double click would give the order again, or take it back.
      if (event.detail < 2) callAs(map.dataset.pick, { kind, name, ...mapPoint(event) });
    }
  });

  return function drawMaps() {
    root.querySelectorAll("[data-map]").forEach((map) => {
      const name = nameOf(map);
      const kept = showing.get(name) ?? showing.set(name, {}).get(name);
      if (kept.followed !== map.dataset.follow && map.dataset.follow) Object.assign(kept, { toFollow: true, level: map.dataset.follow.split(" ")[0] });
      kept.followed = map.dataset.follow;
      showFloor(map, kept.level);
      for (const floor of floorsOf(map)) {
        const svg = floor.firstElementChild;
        // A camera that is off the edge of the floor was aimed at another site.
        const [camera, [left, top, width, height]] = [cameras.get(keyOf(svg)), boxOf(svg)];
        if (camera && (camera.x < left || camera.x > left + width || camera.y < top || camera.y > top + height)) cameras.delete(keyOf(svg));
        if (!floor.watched) (floor.watched = true), sizes.observe(floor), nameArrowhead(floor);
        // Spread floors change size as the party moves between them, so one is measured again before it is followed.
        if (kept.toFollow && map.matches(".spread")) sizes.unobserve(floor), sizes.observe(floor);
        else follow(svg);
        paint(svg);
      }
    });
  };
}
