"""The deck dealer: hands of cards or d12s, with exact advice for the referee."""

from typing import TYPE_CHECKING, Any, cast

from ...analysis.hands.advice import time_for, wandering_risk
from ...analysis.heists.jobs import Progress
from ...basics.errors import RulesError
from ...basics.records import whole_number
from ...rules.actions.orders import Declare
from ...rules.actions.steps import RefereeTurn
from ...rules.engine.attempts import obstacles
from ...rules.engine.state import Dealing
from ...rules.mechanics.hands import MOST_ATTEMPTS, Hand, HandRules
from ...rules.model.heist import PRIZE
from ..base.background import Background
from ..base.errands import ErrandPanel
from ..base.markup import render
from ..base.panel import Download
from ..base.traits import setting, trait, yes_or_no
from .check_form import CheckForm

if TYPE_CHECKING:
    from ...analysis.hands.strategy import Option


def _advise(hand: Hand, attempts: int, progress: Progress) -> "dict[str, Option]":
    from ...analysis.hands.strategy import options
    from ...analysis.hands.targets import retry_worth

    return {each.choice: each for each in options(hand, retry_worth(hand.rules, hand.target, attempts, progress))}


def _work_out_card(rules: HandRules, attempts: int, criticals: bool, progress: Progress) -> dict[str, Any]:
    from ...analysis.hands.criticals import HANDS, critical_odds
    from ...analysis.hands.strategy_card import strategy_card
    from ...analysis.hands.targets import HABITS, target_odds

    card = strategy_card(rules, attempts, progress)
    return {
        "rules": rules,
        "attempts": attempts,
        "card": card,
        "odds": {title: target_odds(rules, card.targets, habit, attempts, progress) for habit, title in HABITS.items()},
        "criticals": critical_odds(rules, card.targets, "best", attempts, progress) if criticals else None,
        "simulated_hands": HANDS,
    }


class DeckDealer(CheckForm, ErrandPanel):
    template = "deck_dealer"
    sample_rules = "cards"
    value_is = "hand"
    show_advice = setting(True, yes_or_no, "Whether each choice has its exact odds beside it.")
    show_card = setting(False, yes_or_no, "Whether the strategy card is open.")

    @trait
    def hand(self) -> Hand | None:
        """The hand on the table, or else the last one that was played."""
        dealing = self.game.state.dealing or self.game.state.last_hand
        return dealing.hand if dealing else None

    @trait
    def cards(self) -> tuple[str, ...]:
        """The faces of that hand, such as "10♥"."""
        return tuple(map(hand.rules.face, hand.kept + hand.kings)) if (hand := self.hand) else ()

    def reset(self) -> None:
        super().reset()
        # Alone, it opens on a lock, where a bust and a retry both mean something.
        self.form = {"obstacle": "the lock"} if self.alone else {}
        self.show_advice, self.show_card, self.criticals = True, False, False
        self.card_attempts = 1
        self._attempts: tuple[str, int] | None = None
        self.advice: Background[dict[str, Option]] = Background(self.redraw)
        self.card: Background[dict[str, Any]] = Background(self.redraw)

    def skills(self) -> dict[str, str]:
        return {key: skill.name for key, skill in self.game.ruleset.as_played().skills.items() if skill.dealt}

    def view(self) -> dict[str, Any]:
        game, state = self.game, self.game.state
        last = state.last_hand
        view = {
            "game": game,
            "state": state,
            "rules": game.ruleset,
            "deals": bool(self.skills()),
            "dealing": state.dealing,
            "last": last,
            "locked": last
            and any((each.who, each.obstacle) == (last.who, last.check.obstacle) for each in state.beaten),
            "retries": self._retries(),
        }
        if state.dealing:
            view |= self._advice_view(state.dealing)
        elif self.skills():
            view |= self.form_view()
        return view | {"sheet": self._sheet() if self.show_card and self.skills() else None}

    def _advice_view(self, dealing: Dealing) -> dict[str, Any]:
        attempts, why = time_for(self.game.site, self.game.state, dealing)
        if self._attempts and self._attempts[0] == dealing.key:
            attempts = self._attempts[1]
        hand, advice = dealing.hand, None
        if self.show_advice and hand.choices:
            advice = self.advice.answer((hand, attempts), lambda progress: _advise(hand, attempts, progress))
        risks = [wandering_risk(self.game.site, retries) for retries in (1, attempts - 1)]
        return {"attempts": attempts, "why": why, "advice": advice, "risks": risks}

    def _sheet(self) -> dict[str, Any] | None:
        rules, dealing = self.game.ruleset, self.game.state.dealing
        hand = dealing.hand.rules if dealing else cast(HandRules, rules.played(self.skill).how.deals(rules.hand))
        question = hand, self.card_attempts, self.criticals and rules.hand.criticals
        return self.card.answer(question, lambda progress: _work_out_card(*question, progress))

    def handle_attempts(self, value: str) -> None:
        if dealing := self.game.state.dealing:
            self._attempts = dealing.key, whole_number(value, "Attempts", 1, MOST_ATTEMPTS)

    def handle_advice(self, value: bool) -> None:
        self.show_advice = value

    def _retries(self) -> list[Dealing]:
        """The hands that stood short at an obstacle which is still there, and still at hand."""
        site, state = self.game.site, self.game.state

        def at_hand(dealing: Dealing) -> bool:
            member, check = state.member(dealing.who), dealing.check
            if check.obstacle in (*site.links, *site.hazards, PRIZE):
                return member.able and check.obstacle in obstacles(site, state, member.area, check.skill)
            return member.able and member.area == dealing.area

        return [] if state.over else [each for each in state.short_hands if at_hand(each)]

    def handle_retry(self, key: str = "", allow: bool = False) -> None:
        """Declared for the referee's turn. With no tracker to take that turn, the dealer takes it."""
        if not (last := next((each for each in reversed(self._retries()) if key in ("", each.key)), None)):
            raise RulesError("There is no hand to try again.")
        state, check = self.game.state, last.check
        due = max((effect.until + 1 for effect in state.member(last.who).effects if effect.bars), default=state.round)
        again = Declare([last.who], check.skill, check.obstacle, check.modifier, check.victim, allow)
        self.game.act(*([*[RefereeTurn()] * (due - state.round), again, RefereeTurn()] if self.alone else [again]))

    def handle_card(self, shown: bool) -> None:
        self.show_card = shown

    def handle_card_attempts(self, value: str) -> None:
        self.card_attempts = whole_number(value, "Attempts", 1, MOST_ATTEMPTS)

    def handle_criticals(self, value: bool) -> None:
        self.criticals = value

    def handle_print_card(self, save: bool = False) -> Download:
        if not (sheet := self._sheet()):
            raise RulesError("The card is still being worked out.")
        page = render(
            "printable", title=f"Strategy card: {self.game.ruleset.name}", body=render("strategy_card", **sheet)
        )
        return Download("strategy-card.html", page, print=not save)
