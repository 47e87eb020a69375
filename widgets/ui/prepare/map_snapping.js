// Where a pointer's place lands on Prepare's map. Points are [x, y], in feet.

const SNAP_GRID_FEET = 5;
const SNAP_FINE_FEET = 0.5;
const SNAP_PIXELS = 9;

const cornersIn = (text) => text.trim().split(" ").map((pair) => pair.split(",").map(Number));
const feetApart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const boxCorners = ([x1, y1], [x2, y2]) => [[x1, y1], [x2, y1], [x2, y2], [x1, y2]];
const hundredths = (feet) => Math.round(feet * 100) / 100;
const feetIn = (svg, pixels) => pixels / svg.getScreenCTM().a;

// It prefers the lines of the `others`' corners to the grid. With `free`, it does neither.
function snapper(svg, others, grid, free) {
  const reach = free ? 0 : feetIn(svg, SNAP_PIXELS);
  const step = grid && !free ? SNAP_GRID_FEET : SNAP_FINE_FEET;
  // The least shift along one axis that puts any of these places on a line.
  function shift(places, axis) {
    let best = Infinity;
    for (const place of places) for (const other of others) if (Math.abs(other[axis] - place) < Math.abs(best)) best = other[axis] - place;
    // Zoomed far out, a neighbour would otherwise swallow the grid line beside it.
    return Math.abs(best) <= Math.min(reach, SNAP_GRID_FEET / 2) ? best : Math.round(places[0] / step) * step - places[0];
  }
  return {
    point: (point) => point.map((place, axis) => hundredths(place + shift([place], axis))),
    moved(shape, by) {
      const [dx, dy] = [0, 1].map((axis) => {
        const places = shape.map((corner) => corner[axis] + by[axis]);
        return by[axis] + shift([Math.min(...places), Math.max(...places)], axis);
      });
      return shape.map(([x, y]) => [hundredths(x + dx), hundredths(y + dy)]);
    },
  };
}

// An outline with one corner, or both ends of a wall, dragged `by` so much. A rectangle stays one.
function withHandleDragged(shape, [a, b], by, snap) {
  const shifted = (point, [dx, dy]) => [hundredths(point[0] + dx), hundredths(point[1] + dy)];
  const is = (corner, point) => feetApart(corner, point) < 0.02;
  const to = snap.point(shifted(a, by));
  if (b) {
    const out = [(a[1] - b[1]) / feetApart(a, b), (b[0] - a[0]) / feetApart(a, b)];
    const feet = (to[0] - a[0]) * out[0] + (to[1] - a[1]) * out[1];
    return shape.map((corner) => (is(corner, a) || is(corner, b) ? shifted(corner, [out[0] * feet, out[1] * feet]) : corner));
  }
  const square = shape.length === 4 && [0, 1].every((axis) => new Set(shape.map((corner) => corner[axis])).size === 2);
  if (square) return shape.map((corner) => corner.map((place, axis) => (place === a[axis] ? to[axis] : place)));
  return shape.map((corner) => (is(corner, a) ? to : corner));
}

// A picture's frame, scaled about the corner across from the one that is dragged.
function withFrameScaled(frame, corner, by) {
  const fixed = frame.find(([x, y]) => x !== corner[0] && y !== corner[1]);
  const [across, down] = [corner[0] - fixed[0], corner[1] - fixed[1]];
  const scale = Math.max(0.05, 1 + (by[0] * across + by[1] * down) / (across ** 2 + down ** 2));
  return boxCorners(fixed, [fixed[0] + across * scale, fixed[1] + down * scale]);
}
