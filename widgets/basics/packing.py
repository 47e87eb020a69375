"""Quick copies of dataclasses that change in place, and hashable forms of them."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache
from operator import attrgetter
from typing import Any, get_origin

Packed = tuple[Any, ...]


class Packing:
    """A dataclass to and from nested tuples. `inner` has the packing for each of its lists of dataclasses."""

    def __init__(self, kind: type, **inner: "Packing") -> None:
        self._kind, self._read = kind, attrgetter(*(each.name for each in fields(kind)))
        places = list(enumerate(fields(kind)))
        self._inner = [(n, inner[each.name]) for n, each in places if each.name in inner]
        self._lists = [n for n, each in places if get_origin(each.type) is list and each.name not in inner]
        self._dicts = [n for n, each in places if get_origin(each.type) is dict]
        self.pack: Callable[[Any], Packed] = self._pack if self._inner or self._lists or self._dicts else self._read

    def _pack(self, value: object) -> Packed:
        values = list(self._read(value))
        for n, packing in self._inner:
            values[n] = tuple(map(packing.pack, values[n]))
        for n in self._lists:
            values[n] = tuple(values[n])
        for n in self._dicts:
            values[n] = tuple(sorted(values[n].items())) if values[n] else ()
        return tuple(values)

    def unpack(self, packed: Packed, subclass: type | None = None) -> Any:
        values = list(packed)
        for n, packing in self._inner:
            values[n] = list(map(packing.unpack, values[n]))
        for n in self._lists:
            values[n] = list(values[n])
        for n in self._dicts:
            values[n] = dict(values[n])
        return (subclass or self._kind)(*values)


@cache
def _copier(kind: Any) -> Callable[[Any], Any] | None:
    if kind is list:
        return lambda items: list(map(copied, items))
    if kind is dict:
        return lambda items: {key: copied(value) for key, value in items.items()}
    if is_dataclass(kind) and kind.__hash__ is None:  # One that is not frozen.
        values = attrgetter(*(each.name for each in fields(kind)))
        return getattr(kind, "twin", lambda record: type(record)(*map(copied, values(record))))
    return None


def copied(value: Any) -> Any:
    """What never changes in place is shared, which is many times quicker than deepcopy.

    A dataclass that knows a quicker way still has a method `twin`.
    """
    kind: type = type(value)
    return copy(value) if (copy := _copier(kind)) else value
