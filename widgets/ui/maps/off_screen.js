// What is off the edge of a map is taken out of the page until it comes into view, since SVG is laid out whole.
// `data-spot` is an element's middle, and how far it can reach from there: so many feet, or so many pixels.
// It may end with the zooms that the element is for, in feet to a pixel.

function parkOffScreen(floor, [left, top, width, height], pixel) {
  for (const element of floor.querySelectorAll("[data-spot]")) {
    const [x, y, feet, pixels, nearest = 0, farthest = Infinity] = (element.spot ??= element.getAttribute("data-spot").split(" ").map(Number));
    const reach = Math.max(feet, pixels * pixel);
    // The styles choose by zoom too, and round otherwise.
    const zoomed = pixel > 0.99 * nearest && pixel < 1.01 * farthest;
    const seen = zoomed && x > left - reach && x < left + width + reach && y > top - reach && y < top + height + reach;
    if (seen && element.parked) {
      element.append(...element.parked);
      element.parked = null;
    } else if (!seen && !element.parked) {
      element.parked = [...element.childNodes];
      element.replaceChildren();
    }
  }
}
