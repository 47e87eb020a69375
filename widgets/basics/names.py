"""Names as people type them."""

from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache
from unicodedata import normalize

from .errors import RulesError


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A name without the case, spacing and punctuation that people vary."""
    return "".join(letter for letter in normalize("NFKC", name).casefold() if letter.isalnum()) or name.strip()


def pick(name: object, known: Iterable[str], what: str) -> str:
    """The known name that `name` means, or an error that lists the choices."""
    names = list(known)
    if name in names:
        return str(name)
    matches = [each for each in names if plain(each) == plain(str(name))]
    if len(matches) == 1:
        return matches[0]
    close = matches or get_close_matches(str(name)[:80], names, n=1)
    hint = f"Did you mean “{close[0]}”?" if close else f"Choose from: {', '.join(names[:20]) or 'none yet'}."
    raise RulesError(f"There is no {what} called “{str(name)[:80]}”. {hint}")


def free_name(wanted: str, taken: Iterable[str]) -> str:
    used = {plain(name) for name in taken}
    tries = (wanted[:80] if n == 1 else f"{wanted[:74]} {n}" for n in range(1, len(used) + 2))
    return next(name for name in tries if plain(name) not in used)
