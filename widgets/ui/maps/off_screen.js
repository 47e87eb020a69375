// What is off the edge of a map is taken out of the page until it comes into view, since SVG is laid out whole.
// `data-spot` is an element's middle, and how far it can reach from there: so many feet, or so many pixels.
// It may end with the zooms that the element is for, in feet to a pixel.

function parkOffScreen(floor, view, pixel) {
  for (const group of floor.querySelectorAll("[data-layer], .named")) {
    // A layer has hundreds, and is as it was unless it or the view has changed.
    const now = group.shows && `${group.shows} ${view} ${pixel}`;
    if (now && group.parkedFor === now) continue;
    group.parkedFor = now;
    for (const element of group.querySelectorAll("[data-spot]")) park(element, !reaches(element, view, pixel));
  }
}

function reaches(element, [left, top, width, height], pixel) {
  const [x, y, feet, pixels, nearest = 0, farthest = Infinity] = element.getAttribute("data-spot").split(" ");
  // With some slack, since the styles choose by zoom too, and round otherwise.
  if (pixel < 0.99 * nearest || pixel > 1.01 * farthest) return false;
  const reach = Math.max(feet, pixels * pixel);
  return Math.abs(x - left - width / 2) < width / 2 + reach && Math.abs(y - top - height / 2) < height / 2 + reach;
}

function park(element, away) {
  if (away === !!element.parked) return;
  rehearseSoon();
  const children = element.parked ?? [];
  element.parked = away ? [...element.childNodes] : null;
  element.replaceChildren(...children);
}
