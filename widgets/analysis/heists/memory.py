"""What the players have learned in one game. It is fed only with what they would be told."""

from collections import Counter
from functools import lru_cache
from typing import Any

from ...rules.engine.position import Position
from ...rules.engine.site import Site

# Things that were logged, each with its round and its facts.
News = list[tuple[int, str, dict[str, Any]]]
# The chance that they give to a patrol in an area of which they know nothing.
USUAL_RISK = 0.2
_RECALL = 12
_HEARD_FOR = {"in": -1, "coming": 0, "next": 1}


class Memory:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.closed: tuple[str, ...] = ()
        self.barred: tuple[tuple[str, str], ...] = ()
        self.dangers: frozenset[str] = frozenset()
        # For each area, a bit for each round in which a patrol was there, and for each in which none was.
        self.swept: dict[str, int] = {}
        self.clear: dict[str, int] = {}
        self.haunts: dict[str, frozenset[str]] = {}
        # Areas at which they have given up waiting for a gap.
        self.posts: frozenset[str] = frozenset()
        # Rounds spent on each thing, such as searching an area.
        self.spent: Counter[tuple[str, str]] = Counter()

    def frozen(self) -> tuple[Any, ...]:
        tables = self.swept, self.clear, self.haunts, self.spent
        return self.closed, self.barred, self.dangers, self.posts, *[frozenset(table.items()) for table in tables]

    def thaw(self, frozen: tuple[Any, ...]) -> None:
        self.closed, self.barred, self.dangers, self.posts, swept, clear, haunts, spent = frozen
        self.swept, self.clear, self.haunts, self.spent = dict(swept), dict(clear), dict(haunts), Counter(dict(spent))

    def take_in(self, news: News) -> None:
        for round, what, facts in news:
            if what == "looked":
                self._note(facts["patrol"], facts["area"], round)
            elif what == "peeked":
                awake = [name for name, state in facts["seen"] if not state and name in self.site.patrols]
                for name in awake:
                    self._note(name, facts["area"], round - 1)
                if not awake and facts["area"] in self.swept:
                    self.clear[facts["area"]] = self.clear.get(facts["area"], 0) | 1 << round - 1
            elif what == "heard":
                self.dangers |= {name for name, _ in facts["dangers"]}
                for name, when, area in facts["patrols"]:
                    self._note(name, area, round + _HEARD_FOR[when])
        news.clear()

    def _note(self, patrol: str, area: str, round: int) -> None:
        self.swept[area] = self.swept.get(area, 0) | 1 << round
        self.haunts[patrol] = self.haunts.get(patrol, frozenset()) | {area}

    def forget(self, patrol: str) -> None:
        """It has been taken out, and the areas that it had to itself are open."""
        for area in self.haunts.pop(patrol).difference(*self.haunts.values()):
            self.swept.pop(area, None)
            self.clear.pop(area, None)
            self.posts -= {area}

    def look_at(self, state: Position, links: list[str]) -> None:
        """See which of these are shut."""
        closed, barred = set(self.closed).difference(links), {k: side for k, side in self.barred if k not in links}
        self.closed = tuple(sorted(closed.union(link for link in links if link in state.closed)))
        self.barred = tuple(sorted((barred | {k: state.barred[k] for k in links if k in state.barred}).items()))

    def risk(self, area: str, round: int, longest: int) -> float:
        """The chance of a patrol there in this round, if no circuit is longer than `longest`."""
        swept, clear, shift = self.swept.get(area, 0), self.clear.get(area, 0), round - _RECALL
        swept, clear = (swept >> shift, clear >> shift) if shift > 0 else (swept << -shift, clear << -shift)
        return _foreseen(swept, clear & ~swept, longest)


@lru_cache(maxsize=4096)
def _foreseen(swept: int, clear: int, longest: int) -> float:
    """Try each circuit that fits what was seen. Bit _RECALL is the present round."""
    ago = [[_RECALL - n for n in range(_RECALL + 1) if rounds >> n & 1] for rounds in (swept, clear)]
    if 0 in ago[0]:
        return 1.0
    # One that was there a moment ago may well stay, or come this way.
    unknown, guesses = 0.5 if 1 in ago[0] else 0.1, {}
    for circuit in range(1, longest + 1):
        there, away = ({n % circuit for n in rounds} for rounds in ago)
        if there.isdisjoint(away):
            guesses[circuit**2] = 1 if 0 in there else 0 if 0 in away else unknown
    risk = sum(weight * guess for weight, guess in guesses.items()) / sum(guesses) if guesses else unknown
    return round(risk, 1) if risk > (0.6 if 1 in ago[1] else 0.3) else min(USUAL_RISK, round(risk, 1))
