"""Tell IPython, if it is running, how our values display. Nothing is loaded until one is shown."""

import sys

_PACKAGE = __name__.partition(".")[0]
_SHOWN = {"rules.ruleset": "Ruleset", "rules.model.heist": "Heist", "live.game": "Game"}


def _html(value: object) -> str:
    from .displays import as_html

    return as_html(value)


def register_displays() -> None:
    if "IPython" in sys.modules and (shell := sys.modules["IPython"].get_ipython()):
        for module, name in _SHOWN.items():
            shell.display_formatter.formatters["text/html"].for_type_by_name(f"{_PACKAGE}.{module}", name, _html)
