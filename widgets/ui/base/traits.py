"""Traits that are read from a widget's own state, so they are never out of date and never sent to the page.

@trait
def skill(self) -> str:
    '''What is rolled.'''

@skill.setter                      # without one, it is read-only
def _set_skill(self, skill): ...   # raises RulesError, or changes the state
"""

import logging
import reprlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

import ipywidgets
import traitlets

from ...basics.errors import RulesError
from ...basics.names import pick
from ...live.watchers import one_redraw, soon
from .notebook_outputs import display, outputs

T = TypeVar("T")
Setter = TypeVar("Setter", bound=Callable[[Any, Any], None])


class StateTrait(traitlets.TraitType[T, Any], Generic[T]):
    def __init__(self, read: Callable[[Any], T]) -> None:
        super().__init__(read_only=True, help=read.__doc__)
        self._read = read
        self._write: Callable[[Any, Any], None] | None = None

    def setter(self, write: Setter) -> Setter:
        self._write, self.read_only = write, False
        return write

    def get(self, obj: Any, cls: type | None = None) -> T:
        return self._read(obj)

    def set(self, obj: Any, value: Any) -> None:
        if self._write:
            with one_redraw():
                self._write(obj, self._validate(obj, value))
                obj.redraw()

    if TYPE_CHECKING:

        def __get__(self, obj: Any, cls: Any = None) -> T: ...  # type: ignore[override]


def trait(read: Callable[[Any], T]) -> StateTrait[T]:
    return StateTrait(read)


def setting(usual: T, check: Callable[[Any], T], help: str) -> StateTrait[T]:
    """A choice that the widget only has to remember. `check` tidies a value, or raises RulesError."""
    kept: StateTrait[T] = StateTrait(lambda widget: widget._trait_values.get(kept.name, usual))
    kept.setter(lambda widget, value: widget._trait_values.update({kept.name: check(value)}))
    kept.help = kept.__doc__ = help
    return kept


def yes_or_no(value: Any) -> bool:
    if value not in (True, False):
        raise RulesError(f"A switch is True or False, not {reprlib.repr(value)}.")
    return bool(value)


def several(given: Any) -> list[Any]:
    """One thing will do for a list of one."""
    return list(given) if isinstance(given, list | tuple | set) else [given]


def name_of(given: Any) -> Any:
    """A character or a ruleset will do for its name."""
    return getattr(given, "name", given)


def pick_each(names: Any, known: Iterable[str], what: str) -> list[str]:
    choices = list(known)
    return list(dict.fromkeys(pick(name_of(name), choices, what) for name in several(names)))


class StateWidget(ipywidgets.ValueWidget):  # type: ignore[misc]
    """Each `redraw` tells observers what has changed. A trait that nobody observes is never worked out."""

    # The trait that `value` stands for.
    value_is: ClassVar[str] = ""
    _built = False

    def __init__(self, **options: Any) -> None:
        known = self.traits()
        for name in options:
            if name not in known and not name.startswith("_"):
                raise TypeError(f"{type(self).__name__} got an unexpected keyword argument {name!r}")
        chosen = {name: options.pop(name) for name in list(options) if isinstance(known.get(name), StateTrait)}
        self._told: dict[str, Any] = {}
        super().__init__(**options)
        self._built = True
        try:
            with one_redraw():
                # In the order that they are declared, since one can limit the choices of the next.
                for name in self._state_traits():
                    if name in chosen:
                        setattr(self, name, chosen[name])
        except Exception:
            self.close()
            raise
        self._note_observed()

    @trait
    def value(self) -> Any:
        """The widget's main trait, under the name that `interact` looks for."""
        return getattr(self, self.value_is) if self.value_is else None

    @value.setter
    def _set_value(self, value: Any) -> None:
        if not self.value_is:
            raise traitlets.TraitError('The "value" trait is read-only.')
        setattr(self, self.value_is, value)

    @classmethod
    def _state_traits(cls) -> list[str]:
        declared = (each for base in reversed(cls.__mro__) for each in vars(base).items())
        return list(dict.fromkeys(name for name, each in declared if isinstance(each, StateTrait)))

    def _observed(self) -> dict[str, Any]:
        wanted = {name for name, kinds in self._trait_notifiers.items() if any(kinds.values())}
        now = {}
        for name in self._state_traits():
            if name in wanted or traitlets.All in wanted:
                with suppress(RulesError):  # Its file is broken, which the page says.
                    now[name] = getattr(self, name)
        return now

    def _note_observed(self) -> None:
        self._told = {name: self._told.get(name, value) for name, value in self._observed().items()}

    def observe(self, handler: Callable[[Any], object], names: Any = traitlets.All, type: Any = "change") -> None:
        super().observe(handler, names, type)
        if self._built:
            self._note_observed()

    def redraw(self) -> None:
        if self._built and self._told:
            soon(self._tell_observers)

    def _tell_observers(self) -> None:
        before, self._told = self._told, self._observed()
        for name, new in self._told.items():
            if (old := before.get(name)) != new:
                try:
                    self._notify_trait(name, old, new)
                except Exception:
                    # The click has been carried out, and the other widgets have yet to show it.
                    logging.getLogger(__name__).exception("An observer of %s failed", name)

    def _ipython_display_(self) -> None:
        """The widget, and after it a still for an exported page that cannot run widgets."""
        bundle = self._repr_mimebundle_()
        data, metadata = bundle if isinstance(bundle, tuple) else (bundle, {})
        display(data, metadata=metadata)
        if notebook := outputs():
            notebook.show(self)

    def __repr__(self) -> str:
        shown = ""
        with suppress(RulesError):
            if self._built and self.value_is:
                value = [*map(name_of, self.value)] if isinstance(self.value, list) else name_of(self.value)
                shown = f"{self.value_is}={reprlib.repr(value)}"
        return f"{type(self).__name__}({shown})"
