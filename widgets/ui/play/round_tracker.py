"""The round tracker: the clock and the alarm, the party's orders, the referee's turn and the log."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ...live.desk import Desk
from ...rules.actions.orders import obstacles, prize_at
from ...rules.actions.rolls import gas_radius
from ...rules.engine.checks import PRIZE
from ...rules.engine.harm import danger_of, describe
from ...rules.engine.hazards import carried_over
from ...rules.engine.patrols import HORIZON, forecast, ladder, safe_rounds
from ...rules.engine.site import CARE, Pace, read_pace
from ...rules.engine.state import Member
from ...rules.errors import RulesError
from ...rules.model.heist import OFF_SITE, TRIGGERS
from ...storage.folders import slug
from ..base.panel import Download
from .game_panel import GamePanel, Source

LOG_LINES = 20
MOST_LOG_LINES = 1000


@dataclass(frozen=True)
class Destination:
    area: str
    hints: list[str]
    safe: int | None


class RoundTracker(GamePanel):
    template = "round_tracker"

    def __init__(self, game: Source = None) -> None:
        self._library = game.rulesets if isinstance(game, Desk) else None
        super().__init__(game)
        if isinstance(game, Desk):
            game.library.watch(self.redraw)

    def _rules_on_offer(self) -> dict[str, Any]:
        """The rulesets that the game can change to, and whether its own has been edited since."""
        rules, names, edited = self.game.ruleset, self._library.names() if self._library else [], False
        if self._library and rules.name in names and not self._library.files.is_shipped(rules.name):
            with suppress(RulesError):
                edited = self._library.get(rules.name) != rules
        return {"rulesets": names and list(dict.fromkeys([*names, rules.name])), "rules_edited": edited}

    def reset(self) -> None:
        self.picked: list[str] = []
        self.sneak = True
        self.pace: Pace = "cautious"
        self.last_word = ""
        self.log_lines = LOG_LINES
        self._moment = (0, "")

    def chosen(self) -> list[Member]:
        """Whom an order is for: those picked, or else the whole party."""
        state = self.game.state
        if (moment := (state.round, state.up)) != self._moment:
            if state.up or state.round != self._moment[0]:
                self.picked = [state.up] * bool(state.up)
            self._moment = moment
        able = [member for member in state.party if member.able]
        return [member for member in able if member.name in self.picked] or able

    def view(self) -> dict[str, Any]:
        game, site, state = self.game, self.game.site, self.game.state
        chosen = self.chosen()
        areas = list(dict.fromkeys(member.area for member in chosen))
        waiting = [member.name for member in state.party if member.able and member.name not in state.acted]
        log = game.log(self.log_lines + 1)[::-1]
        prize = prize_at(site, state)
        return self._rules_on_offer() | {
            "game": game,
            "state": state,
            "site": site,
            "rules": site.rules,
            "ladder": ladder(site, state),
            "chosen": [member.name for member in chosen],
            "everyone": len(chosen) == sum(member.able for member in state.party),
            "waiting": waiting,
            "next_up": next((name for name in waiting if [name] != self.picked), ""),
            "here": [site.areas[area] for area in areas if area != OFF_SITE],
            "destinations": self._destinations(chosen),
            "jobs": [
                (skill, obstacle, [m.name for m in chosen if m.area == area])
                for area in areas
                for skill in ("open_locks", "remove_traps", "pick_pockets")
                for obstacle in obstacles(site, state, area, skill)
                if skill in site.rules.skills
            ],
            "can_take": any(prize in (member.area, *member.route[-1:]) for member in chosen),
            "paces": CARE if site.rules.traps.percentile else {},
            "countdown": state.countdowns[0] if state.countdowns else None,
            "gas_radius": gas_radius,
            "carried_over": carried_over(site) if state.round == 1 or self.last_word else [],
            "harm_of": lambda hazard: describe(danger_of(site, hazard).trap),
            "triggers": TRIGGERS,
            "patrol_notes": {patrol.name: patrol.notes for patrol in site.heist.patrols},
            "sprung": [site.hazards[name] for name in self._just_sprung()],
            "log": log[: self.log_lines],
            "more_log": self.log_lines < min(len(log), MOST_LOG_LINES),
            "OFF_SITE": OFF_SITE,
            "PRIZE": PRIZE,
        }

    def _just_sprung(self) -> list[str]:
        keys = [event.key for event in self.latest("RefereeTurn") if event.verdict]
        return [name for name in self.game.state.hazards if any(f"|{name}|fires|" in key for key in keys)]

    def _destinations(self, chosen: list[Member]) -> list[Destination]:
        """A blocked link is listed too, so that the referee sees why it cannot be taken, and may allow it."""
        site, state = self.game.site, self.game.state
        safe, found = safe_rounds(forecast(site, state, HORIZON)), {}
        areas = list(dict.fromkeys(member.area for member in chosen))
        moves = {area: site.moves(area, self.pace, state.opened, state.closed) for area in areas}
        for area in areas:
            for end, route in ({end: (end,) for end in site.ways[area]} | moves[area]).items():
                way = site.ways[area][route[0]]
                going = [member.name for member in chosen if end in moves[member.area]]
                hints = {
                    "blocked": way.name in state.closed,
                    "locked": way.lock and way.name not in state.opened,
                    "climb": way.climb,
                    f"{way.feet} ft": way.feet > site.paces[self.pace],
                    f"{len(route)} links": len(route) > 1,
                    f"only {', '.join(going)}": 0 < len(going) < len(chosen),
                }
                if end not in found or end in moves[area]:
                    found[end] = Destination(end, [hint for hint, applies in hints.items() if applies], safe.get(end))
        return sorted(found.values(), key=lambda destination: destination.area == OFF_SITE)

    def on_choose(self, who: list[str]) -> None:
        """Choosing one character who has yet to act is the popcorn pick, which the players' screen shows."""
        state = self.game.state
        self.picked = who
        if len(who) == 1 and who[0] not in (*state.acted, state.up) and not (state.pause or state.outcome):
            self.on_act(kind="NameNext", who=who[0])

    def on_include(self, who: str, value: bool) -> None:
        self.picked = [member.name for member in self.chosen() if member.name != who] + [who] * value

    def on_sneak(self, value: bool) -> None:
        self.sneak = value

    def on_pace(self, value: str) -> None:
        self.pace = read_pace(value)

    def on_move(self, to: str, allow: bool = False) -> None:
        who = [member.name for member in self.chosen()]
        self.on_act(kind="Move", who=who, to=to, sneak=self.sneak, pace=self.pace, allow=allow)

    def on_last_word(self, page: str) -> None:
        self.last_word = page

    def on_correct(self, who: str, what: str, value: str | bool) -> None:
        self.on_act(kind="Correct", who=who, **{what: value})

    def on_set(self, field: str, value: str, **action: Any) -> None:
        self.on_act(**action, **{field: value})

    def on_rules(self, value: str) -> None:
        if self._library:
            self.game.adopt(self._library.get(value))

    def on_more_log(self) -> None:
        self.log_lines = min(self.log_lines * 5, MOST_LOG_LINES)

    def on_export_log(self) -> Download:
        return Download(f"{slug(self.game.name)}-log.md", self.game.log_markdown())
