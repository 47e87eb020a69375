"""The round tracker: the clock and the alarm, the party's orders, the referee's turn and the log."""

from contextlib import suppress
from typing import Any

from ...authoring.trap_words import carried_over, describe
from ...live.desk import Desk
from ...live.wording import alarm_outlook
from ...rules.actions.countdowns import gas_radius
from ...rules.actions.handling import Take
from ...rules.actions.legal import offers
from ...rules.actions.orders import Declare
from ...rules.engine.alarm import ladder
from ...rules.engine.attempts import AIMED
from ...rules.engine.harm import danger_of
from ...rules.engine.position import Member, Pace
from ...rules.engine.site import CARE, read_pace
from ...rules.errors import RulesError
from ...rules.model.heist import OFF_SITE, TRIGGERS
from ...storage.folders import slug
from ..base.panel import Download
from .destinations import destinations, link_state
from .game_panel import GamePanel, Source

LOG_LINES = 20
MOST_LOG_LINES = 1000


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
        if self._library:
            rules = self._library.under_current_names(rules)
        if self._library and rules.name in names and not self._library.files.is_shipped(rules.name):
            with suppress(RulesError):
                edited = self._library.get(rules.name) != rules
        on_offer = names and list(dict.fromkeys([*names, rules.name]))
        return {"rulesets": on_offer, "rules_name": rules.name, "rules_edited": edited}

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
        offered = offers(site, state, chosen, self.pace, self.sneak) if not (state.pause or state.over) else []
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
            "destinations": destinations(site, state, offered),
            "jobs": [
                o.order
                for o in offered
                if isinstance(o.order, Declare) and o.order.obstacle and o.order.skill not in AIMED
            ],
            "takes": [offer.order for offer in offered if isinstance(offer.order, Take)],
            "outlook": alarm_outlook(site, state),
            "paces": CARE,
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
            "link_state": lambda way: link_state(state, way),
        }

    def _just_sprung(self) -> list[str]:
        events = self.latest("referee_turn", "check_now")
        return [event.facts["hazard"] for event in events if event.what == "fired" and event.verdict]

    def on_choose(self, who: list[str]) -> None:
        """Choosing one character who has yet to act is the popcorn pick, which the players' screen shows."""
        state = self.game.state
        self.picked = who
        if len(who) == 1 and who[0] not in (*state.acted, state.up) and not (state.pause or state.outcome):
            self.on_act(kind="name_next", who=who[0])

    def on_include(self, who: str, value: bool) -> None:
        self.picked = [member.name for member in self.chosen() if member.name != who] + [who] * value

    def on_sneak(self, value: bool) -> None:
        self.sneak = value

    def on_pace(self, value: str) -> None:
        self.pace = read_pace(value)

    def on_move(self, to: str, allow: bool = False) -> None:
        who = [member.name for member in self.chosen()]
        self.on_act(kind="move", who=who, to=to, sneak=self.sneak, pace=self.pace, allow=allow)

    def on_last_word(self, page: str) -> None:
        self.last_word = page

    def on_correct(self, who: str, what: str, value: str | bool) -> None:
        self.on_act(kind="correct", who=who, **{what: value})

    def on_set(self, field: str, value: str, **action: Any) -> None:
        self.on_act(**action, **{field: value})

    def on_rules(self, value: str) -> None:
        if self._library:
            self.game.adopt(self._library.get(value))

    def on_more_log(self) -> None:
        self.log_lines = min(self.log_lines * 5, MOST_LOG_LINES)

    def on_export_log(self) -> Download:
        return Download(f"{slug(self.game.name)}-log.md", self.game.log_markdown())
