"""The letters that stand for names, in the timeline and on the map."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import count


def tags(names: Iterable[str]) -> Mapping[str, str]:
    """A short mark for each name, all different."""
    return _tags(tuple(names))


@lru_cache(maxsize=16)
def _tags(names: tuple[str, ...]) -> Mapping[str, str]:
    found: dict[str, str] = {}
    for name in names:
        words = ["".join(filter(str.isalnum, word)) for word in name.split() if word.lower() not in ("the", "a")]
        words = [word for word in words if word] or ["P"]
        first = words[0][0].upper()
        tries = [first + words[-1]] if len(words) > 1 and words[-1].isdecimal() and len(words[-1]) < 4 else [first]
        if len(words) > 1:
            tries.append(first + words[-1][0].upper())
        tries += [first + each for each in words[0][1:]]
        used = set(found.values())
        found[name] = next((t for t in tries if t not in used), "") or next(
            f"{first}{n}" for n in count(2) if f"{first}{n}" not in used
        )
    return found
