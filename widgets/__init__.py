"""Widgets, rules and exact odds for refereeing stealth in old-school role-playing games."""

import lazy_loader

from .api.notebook import register_displays

# Names load on first use, from the list in __init__.pyi. The dashboard never pays for pandas,
# and the players' screen never loads the code that can read a saved game.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

register_displays()
