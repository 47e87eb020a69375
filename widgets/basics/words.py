"""Numbers and lists in English."""

from collections.abc import Iterable


def counted(count: int | str, one: str, many: str = "") -> str:
    """As “1 round” and “2 rounds”. The count may be dice."""
    number = f"{count:,}" if isinstance(count, int) else count
    return f"{number} {one}" if number == "1" else f"{number} {many or one + 's'}"


def listed(names: Iterable[str], most: int = 6) -> str:
    names = list(names)
    shown = ", ".join(names[:most])
    return f"{shown} and {len(names) - most} more" if len(names) > most else shown


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters as they are."""
    return text[:1].upper() + text[1:]
