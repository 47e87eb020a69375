"""The site, drawn as a plan.

    view = site_map(site)                         # or SiteMap(plan_of(heist)), with nothing on it
    view.tint("Hall", "chosen")                   # also .token, .badge, .way and .follow; site_map.py has add_gap
    {% import "site_map.html" as maps %}
    {{ maps.draw(view, pick=picks("map_click")) }}

The map fills its parent, which needs a height. Each floor is an SVG in feet, with two parts:

- The layer (`plan_layer`) has the picture, rooms, doors and labels. It reaches the page only when it changes.
- The overlay (`SiteMap`) has tints, ways, signs and tokens, and is built afresh each time. To add your own SVG to
  it, use `{% call(floor) maps.draw(view) %}`. The CSS variable `--px` is a screen pixel, in feet. Where only the
  overlay changes, as in play, `apart=true` puts it in a second SVG, and the browser then keeps the plan as painted.

An element with `data-spot` is emptied while it is out of view (`off_screen.js`). The page keeps the floor on show and
each floor's pan and zoom, for each `site` that `draw` is given. `view.follow(area)` brings an area into view
whenever it is a different one from before.

With `pick`, a click calls `handle_map_click(kind, name, floor, x, y)`, with the point in feet. Whatever can be
clicked has `data-kind` and `data-name`. The kinds are `room`, `door` (a link's name), `entrance` (an area's),
`member`, `patrol`, `hazard`, `thing` and `goal`, and `""` is bare ground.

For tools in the page, `mapPoint(event)` in site_map.js gives a pointer's floor and place. A `pointerdown` whose default
is prevented, before it bubbles to the panel, does not pan. `authoring.plans.survey.drawn_out` turns the automatic
layout into outlines that can be edited, and `authoring.plans.geometry` finds walls. A map inside
`data-steady="a name"` has a camera of that name, which once the map is touched stays put as the plan changes.
"""
