"""Which skill a table's heading means."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from functools import lru_cache

from ...basics.names import free_name, plain
from ...rules.ruleset import SEARCH, Ruleset
from .sheets import Cell

SKIP, NEW = "skip", "new"
OTHER_NAMES = {
    "open_locks": "Open Locks, OL, Pick Locks, PL, Locks, Lockpicking, Lockpick, Opening Locks, Open, Picking Locks",
    "remove_traps": (
        "Remove Traps, TR, RT, FRT, FART, Find/Remove Traps, Find or Remove Traps, Find and Remove Traps, F/R Traps, "
        "Find or Remove Treasure Traps, Disarm Traps, Disable Traps, Find/Disarm Traps, Remove Small Traps, Traps, "
        "Disable Device, Manipulate Traps, Disarm"
    ),
    "pick_pockets": "Pick Pockets, PP, Phantom Touch, Pockets, Pickpocketing, Sleight of Hand, Filch, Picking Pockets",
    "move_silently": "Move Silently, MS, Move Quietly, Move Silent, Silent Movement, Sneak, Sneaking, Moving Silently",
    "hide_in_shadows": "Hide in Shadows, HS, HiS, Hide, Hiding, Hide Shadows, Hiding in Shadows, Shadows",
    "climb": (
        "Climb Sheer Surfaces, CS, CSS, CW, Climb, Climbing, Climb Walls, Spider Climb, Scale Walls, "
        "Scale Sheer Surfaces, Climb Sheer Walls"
    ),
    "hear_noise": (
        "Hear Noise, HN, DN, Hear Danger, Listen, Listening, Detect Noise, Discern Noise, Hear, Hearing, "
        "Listen at Doors, Listen for Noise, Hear Sounds"
    ),
}
# These stand for a skill only in a table that has no better column for it.
_STAND_INS = {"findtrap": "remove_traps", "ft": "remove_traps", "stealth": "move_silently"}
NO_SKILL = re.compile(r"xp.*|exp.*|.*title|hd|hitdi.*|hp|hitpoint|thac0|attack.*|tohit|sav.*|backstab.*|note|[dwpbs]")
# The first form is dice against a number, which may have brackets of their own.
UNIT = re.compile(
    r"\(.*[<>≤≥].*\)|[(\[].*?[)\]]|%|[ _](?:x[ _-])?in[ _-]\d+$| 1?d\d+$|\b(?:chance|pct|percent)\b", re.IGNORECASE
)


@lru_cache(maxsize=4096)
def heading_key(text: str) -> str:
    return "".join(filter(str.isalnum, UNIT.sub("", text).casefold())).removesuffix("s")


class SkillNames:
    """Which skill a heading means."""

    def __init__(self, into: Ruleset, told: Mapping[str, str]) -> None:
        self.into, self.told = into, {plain(heading): skill for heading, skill in told.items()}
        self.exact = {skill.name: key for key, skill in into.skills.items()}
        self._answered: dict[tuple[str, bool], str] = {}
        # An abbreviation keeps its last S: HS is not H.
        self.known = {
            plain(n) if len(n) < 5 and n.isupper() else heading_key(n): key
            for key, ns in OTHER_NAMES.items()
            for n in ns.split(", ")
        }
        self.known |= {
            heading_key(name): key
            for key, skill in into.skills.items()
            for name in (key, skill.name)
            if len(heading_key(name)) > 1
        }

    def skill(self, heading: Cell, loosely: bool = False) -> str:
        """Every cell of a sheet is asked about, both ways round, and many are alike."""
        if (found := self._answered.get((heading.raw, loosely))) is None:
            found = self._answered[heading.raw, loosely] = self._skill(heading.text, heading.words, loosely)
        return found

    def _skill(self, text: str, words: str, loosely: bool) -> str:
        if not text or (text[0].isdigit() and words not in self.exact):
            return ""
        if told := self.told.get(plain(words)):
            return told if told in (SKIP, NEW, *OTHER_NAMES) else self.into.skill_id(told)
        key = heading_key(text)
        found = self.exact.get(words) or self.exact.get(words.rpartition(" (")[0])
        found = found or self.known.get(plain(UNIT.sub("", text))) or self.known.get(key, "")
        if found or not loosely:
            return found
        close = get_close_matches(key, self.known, n=1, cutoff=0.86) if len(key) > 6 else []
        return _STAND_INS.get(key) or (self.known[close[0]] if close else "")


def usual_name(key: str) -> str:
    """Of a classic skill."""
    return OTHER_NAMES.get(key, "").partition(", ")[0]


def free_key(name: str, otherwise: str, taken: list[str]) -> str:
    """An id for a new row of a table, made from its name."""
    return free_name(re.sub(r"\W+", "_", name.lower()).strip("_") or otherwise, taken).replace(" ", "_")


def skill_key(name: str, taken: list[str]) -> str:
    """An id for a new skill. A classic skill under any of its names gets its usual id, so comparisons line up."""
    classic = (key for key, names in OTHER_NAMES.items() if heading_key(name) in map(heading_key, names.split(", ")))
    return free_key(next(classic, name) if len(name) > 3 else name, "skill", [*taken, SEARCH])
