"""Widgets, rules and exact odds for refereeing stealth in old-school role-playing games."""

from importlib import import_module

import lazy_loader

# Names load on first use, from the list in __init__.pyi. The dashboard never pays for pandas,
# and the players' screen never loads the code that can read a saved game.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

# `odds` is a function to users and a folder here. Loading the folder now keeps it from taking the name later.
import_module(".odds", __name__)
del globals()["odds"]
