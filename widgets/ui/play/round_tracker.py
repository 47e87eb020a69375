"""The round tracker: the clock and the alarm, the party's orders, the referee's turn, the menus and the log."""

from typing import Any

from ...analysis.odds.answers import ANSWERS, Answer, orders_for
from ...authoring.trap_words import carried_over, describe
from ...basics.dice import DASHES
from ...basics.errors import RulesError
from ...basics.words import counted
from ...live.aftermath import carry_over, is_carried_over, shares
from ...live.desk import Desk
from ...live.edits import edited_heist, edited_rules
from ...live.focus import Target
from ...live.watchers import one_redraw
from ...live.wording import alarm_outlook, tone
from ...rules.actions.base import Order
from ...rules.actions.countdowns import gas_radius
from ...rules.actions.handling import Take
from ...rules.actions.legal import offers
from ...rules.actions.moves import Move
from ...rules.actions.orders import Declare
from ...rules.engine.alarm import ladder
from ...rules.engine.attempts import AIMED
from ...rules.engine.harm import danger_of
from ...rules.engine.site import CARE, Site, read_pace
from ...rules.model.heist import OFF_SITE, TRIGGERS
from ...storage.folders import slug
from ..base.errands import Errand, ErrandPanel
from ..base.panel import Download, Notice
from ..base.traits import trait, yes_or_no
from .alerts import alerts
from .best_move import BestMove
from .commands import LAST_WORD_PAGES, commands
from .destinations import destinations, jobs, link_state
from .exporting_logs import export_log
from .game_panel import GamePanel, Source
from .menus import HAZARD_STATES, Menus, time_left
from .threat import Threat, ThreatWatch

LOG_LINES = 20
MOST_LOG_LINES = 1000
MOST_JOBS = 3
COMMANDS = Target("commands")


def _has_button(order: Order) -> bool:
    """The rest are in the menus of doors and patrols, or are always on show."""
    if isinstance(order, Declare):
        return bool(order.obstacle) and order.skill not in AIMED
    return isinstance(order, Move | Take)


class RoundTracker(GamePanel, ErrandPanel):
    template = "round_tracker"
    follows_focus = rehearses = True
    value_is = "round"

    def __init__(self, game: Source = None, **options: Any) -> None:
        self._desk = game if isinstance(game, Desk) else None
        self._on_offer: tuple[Site, dict[str, Any]] | None = None
        self.threats = ThreatWatch(self.redraw)
        self.best_move = BestMove(self.redraw)
        super().__init__(game, **options)
        if self._desk:
            self._desk.library.watch(self._library_changed)

    @trait
    def round(self) -> int:
        """The round that is being played."""
        return self.game.state.round

    @trait
    def alarm(self) -> str:
        """How far the alarm has come: "", "seen", "raised", "gathered" or "combat"."""
        steps = ladder(self.game.site, self.game.state)
        return ("", *steps.rungs)[steps.reached]

    @trait
    def outcome(self) -> str:
        """Empty until the game is "won" or "lost"."""
        return self.game.state.outcome

    @trait
    def characters(self) -> tuple[str, ...]:
        """Whom orders are for. Setting none chooses the whole party."""
        return tuple(member.name for member in self.chosen())

    @characters.setter
    def _set_characters(self, names: object) -> None:
        self.game.focus.pick(self.game.state, self.members_named(names))

    @trait
    def sneak(self) -> bool:
        """Whether they try to move silently."""
        return self.game.focus.sneak

    @sneak.setter
    def _set_sneak(self, value: bool) -> None:
        self.handle_sneak(yes_or_no(value))

    @trait
    def pace(self) -> str:
        """How fast they move."""
        return self.game.focus.pace

    @pace.setter
    def _set_pace(self, value: str) -> None:
        self.handle_pace(value)

    def reset(self) -> None:
        self.last_word = ""
        self.log_lines = LOG_LINES

    def stand_ins(self) -> dict[str, Any]:
        return {"threats": ThreatWatch(), "best_move": BestMove(self.redraw)}

    def _library_changed(self) -> None:
        self._on_offer = None
        self.redraw()

    def _library_view(self) -> dict[str, Any]:
        """The rulesets that the game can change to, and the edits that it has yet to take."""
        game, desk = self.game, self._desk
        if not desk:
            return {"rulesets": [], "edited_rules": None, "edited_heist": None}
        if not self._on_offer or self._on_offer[0] is not game.site:
            name = desk.rulesets.current_name(game.ruleset.name)
            view = {
                "rules_name": name,
                "rulesets": list(dict.fromkeys([*desk.rulesets.names(), name])),
                "edited_rules": edited_rules(desk.rulesets, game.ruleset),
                "edited_heist": edited_heist(desk.heists, game.heist),
            }
            self._on_offer = game.site, view
        return self._on_offer[1]

    def view(self) -> dict[str, Any]:
        game, site, state = self.game, self.game.site, self.game.state
        log = game.log(self.log_lines + 1)[::-1]
        threat = None if state.pause or state.countdowns else self.threats.view(site, state)
        view = {
            "game": game,
            "state": state,
            "site": site,
            "rules": site.rules,
            "focus": game.focus,
            "ladder": ladder(site, state),
            "outlook": alarm_outlook(site, state),
            "threat": threat,
            "best_move": self.best_move.job(game),
            "alerts": alerts(site, game.last_events),
            "countdown": state.countdowns[0] if state.countdowns else None,
            "carried_over": carried_over(site) if state.round == 1 or self.last_word else [],
            "log": log[: self.log_lines],
            "more_log": self.log_lines < min(len(log), MOST_LOG_LINES),
            "OFF_SITE": OFF_SITE,
            "gas_radius": gas_radius,
            "time_left": time_left,
            "counted": counted,
            "tone": tone,
        }
        if state.over:
            saved = bool(self._desk and game.save.path and not state.replay)
            view |= {"shares": shares(site, state), "can_carry": saved, "carried": saved and is_carried_over(game)}
        if self.last_word:
            view |= {
                "pages": LAST_WORD_PAGES,
                "hazard_states": HAZARD_STATES,
                "triggers": TRIGGERS,
                "harm_of": lambda hazard: describe(danger_of(site, hazard).trap),
                "link_state": lambda way: link_state(state, way),
            }
        return view | self._library_view() | self._orders_view() | self._menu_view(threat)

    def _orders_view(self) -> dict[str, Any]:
        site, state, focus, chosen = self.game.site, self.game.state, self.game.focus, self.chosen()
        offered = [] if state.pause or state.over else offers(site, state, chosen, focus.pace, focus.sneak, _has_button)
        orders, ways = [offer.order for offer in offered], destinations(site, state, offered)
        waiting = [member.name for member in state.party if member.able and member.name not in state.acted]
        return {
            "chosen": [member.name for member in chosen],
            "everyone": len(chosen) == sum(member.able for member in state.party),
            "waiting": waiting,
            "next_up": self._next_up(waiting),
            "destinations": [way for way in ways if way.area != OFF_SITE],
            "way_out": next((way for way in ways if way.area == OFF_SITE), None),
            "jobs": jobs(site, state, offered)[:MOST_JOBS],
            "takes": [each for each in orders if isinstance(each, Take)],
            "paces": CARE,
        }

    def _next_up(self, waiting: list[str]) -> str:
        """The first who has yet to act after the one who is picked, round the party."""
        party, picked = [member.name for member in self.game.state.party], self.game.focus.picked(self.game.state)
        if len(picked) == 1 and picked[0] in party:
            at = party.index(picked[0])
            party = party[at + 1 :] + party[:at]
        return next((name for name in party if name in waiting), "")

    def _menu_view(self, threat: Threat | None) -> dict[str, Any]:
        """Nothing is worked out for a menu that is closed, or whose target an Undo has taken away."""
        view: dict[str, Any] = {"menu": None, "commands": []}
        if target := self.game.focus.target:
            menus = Menus(self.game.site, self.game.state, self.game.focus)
            if target == COMMANDS:
                view["commands"] = commands(menus, threat)
            elif target.name in menus.names().get(target.kind, ()):
                view["menu"] = menus.of(target)
        return view

    def do(self, handler: str, /, **arguments: Any) -> Download | None:
        with one_redraw():
            if self.game.focus.target == COMMANDS:
                self.game.focus.open(None)
            return super().do(handler, **arguments)

    def handle_include(self, who: str, value: bool) -> None:
        others = [member.name for member in self.chosen() if member.name != who]
        self.game.focus.pick(self.game.state, [*others, who] if value else others)

    def handle_sneak(self, value: bool) -> None:
        self.game.focus.set_gait(value, self.game.focus.pace)

    def handle_pace(self, value: str) -> None:
        self.game.focus.set_gait(self.game.focus.sneak, read_pace(value))

    def handle_answer(self, answer: Answer) -> None:
        if answer not in ANSWERS or not (orders := orders_for(self.game.site, self.game.state, answer)):
            raise RulesError("Nobody can do that now.")
        self.game.act(*orders)

    def handle_best_move(self) -> None:
        self.best_move.ask(self.game)

    def handle_follow_best_move(self) -> None:
        self.best_move.follow(self.game)

    def handle_close_best_move(self) -> None:
        self.best_move.close()

    def handle_wound(self, who: str, amount: str, heals: bool | None = None) -> None:
        if heals is None and amount.strip() and amount.strip().translate(DASHES)[0] not in "+-":
            raise RulesError(f"Is {amount.strip()} damage or healing? Click one, or type a sign: -3 hurts, +3 heals.")
        self.handle_act(kind="wound", who=who, amount=amount, heals=bool(heals))

    def handle_last_word(self, page: str) -> None:
        self.last_word = page
        self.game.focus.open(None)

    def handle_correct(self, who: str, what: str, value: str | bool) -> None:
        self.handle_act(kind="correct", who=who, **{what: value})

    def handle_set(self, field: str, value: str, **action: Any) -> None:
        self.handle_act(**action, **{field: value})

    def handle_rules(self, value: str) -> None:
        if self._desk:
            self.game.adopt(self._desk.rulesets.get(value))

    def handle_amend(self, name: str) -> None:
        if self._desk:
            self.game.amend(self._desk.heists.get(self._desk.heists.current_name(name)))

    def handle_carry_over(self) -> None:
        if self._desk and (strangers := carry_over(self._desk)):
            self.notice = Notice(
                f"Carried over, but not for {', '.join(strangers)}: not on the party sheet.", bad=False
            )

    def handle_more_log(self) -> None:
        self.log_lines = min(self.log_lines * 5, MOST_LOG_LINES)

    def handle_export_log(self) -> Errand:
        return export_log(self.game, f"{slug(self.game.name)}-log.md")
