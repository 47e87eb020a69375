"""What the last step brought up that the referee must not miss in the log."""

from typing import NamedTuple

from ...rules.engine.site import Site
from ...rules.engine.state import Event

_TITLES = {
    "encounter": "Wandering monster.",
    "light_low": "Light.",
    "burnt_out": "Light.",
    "effect_ended": "Effect over.",
    "area_effect_ended": "Effect over.",
    "improvised": "Your ruling.",
    "peeked": "",
    "peeked_in_the_dark": "",
}


class Alert(NamedTuple):
    style: str
    title: str
    text: str


def alerts(site: Site, events: list[Event]) -> list[Alert]:
    """Traps come first. Those who do one thing together share a line."""
    sprung, found = [], []
    improvised: dict[str, list[str]] = {}
    for event in events:
        if event.what in ("set_off", "trap_sprung") or (event.what == "fired" and event.verdict):
            name = event.facts["hazard"]
            hazard = site.hazards.get(name) if event.what != "trap_sprung" else None
            where = f" in {hazard.area}" if hazard else ""
            sprung.append(Alert("sprung", f"{name} went off{where}.", hazard.description if hazard else ""))
        elif event.what == "improvised":
            improvised.setdefault(event.facts["text"], []).append(event.facts["who"])
        elif event.what in _TITLES:
            found.append(Alert(event.what, _TITLES[event.what], event.text))
    rulings = [
        Alert("improvised", _TITLES["improvised"], f"{', '.join(who)}: {text}") for text, who in improvised.items()
    ]
    return [*sprung, *found, *rulings]
