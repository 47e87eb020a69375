"""A dealt hand of cards or d12s: what may be done with it, and how it ends.

Cards are numbered as in `basics.cards`. A d12 is a card with no suit.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from ...basics.cards import RANKS, SUITS, read_cards, read_faces
from ...basics.dice import Roller
from ...basics.errors import RulesError
from ..model.settings import Hands

Medium = Literal["cards", "d12"]
Choice = Literal["hit", "stand", "keep", "trade", "first", "second"]
Ending = Literal["success", "short", "bust"]

MOST_ATTEMPTS = 50
_DECK = tuple(range(52))


@dataclass(frozen=True, slots=True)
class HandRules:
    """All that the odds of a hand depend on, beside its target."""

    medium: Medium
    limit: int
    values: tuple[int, ...]
    copies: int
    trade: bool
    retrade: bool
    strict: bool
    critical_die: int

    @staticmethod
    def of(hand: Hands, medium: Medium) -> "HandRules":
        cards = medium == "cards"
        return _shared(
            medium,
            hand.bust_above,
            hand.card_values if cards else tuple(range(1, 13)),
            len(SUITS) if cards else hand.reroll_after,
            hand.trade,
            hand.trade and hand.retrade,
            hand.strict,
            (len(SUITS) if cards else hand.critical_die) if hand.criticals else 0,
        )

    @property
    def king(self) -> int:
        return len(self.values) - 1

    def face(self, card: int) -> str:
        return RANKS[card % 13] + SUITS[card // 13] if self.medium == "cards" else str(card + 1)


# Every chance of a dealt skill has them, and the same object is quicker to find in a table than an equal one.
_shared = lru_cache(maxsize=64)(HandRules)


@dataclass(frozen=True, slots=True)
class FaceUp:
    """A hand as anyone at the table sees it."""

    kept: tuple[str, ...]
    kings: tuple[str, ...]
    offer: tuple[str, ...]
    out: tuple[str, ...]
    total: int
    needed: int
    limit: int
    choices: tuple[Choice, ...]
    ending: Ending | None
    critical: bool
    critical_dice: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Hand:
    """`kings` are unsettled, `offer` is the choice in a trade, `out` is given up or passed over."""

    rules: HandRules
    target: int
    kept: tuple[int, ...] = ()
    kings: tuple[int, ...] = ()
    offer: tuple[int, ...] = ()
    out: tuple[int, ...] = ()
    owed: int = 2
    trading: bool = False
    stood: bool = False
    critical_dice: tuple[int, ...] = ()

    @property
    def total(self) -> int:
        """Of the kept cards. An unsettled King does not count yet."""
        values, total = self.rules.values, 0
        for card in self.kept:
            total += values[card % 13]
        return total

    @property
    def needed(self) -> int:
        return self.target + self.rules.strict

    @property
    def seen(self) -> tuple[int, ...]:
        return self.kept + self.kings + self.offer + self.out

    @property
    def ending(self) -> Ending | None:
        if self.owed or self.kings or self.offer:
            return None
        if (total := self.total) > self.rules.limit:
            return "bust"
        return ("success" if total >= self.needed else "short") if self.stood else None

    @property
    def choices(self) -> tuple[Choice, ...]:
        if self.owed or self.ending:
            return ()
        return ("first", "second") if self.offer else ("keep", "trade") if self.kings else ("hit", "stand")

    @property
    def could_be_critical(self) -> bool:
        ranks = {card % 13 for card in self.kept}
        return bool(self.rules.critical_die) and len(ranks) == len(self.kept) and self.ending in ("success", "bust")

    @property
    def owes_critical_dice(self) -> bool:
        return self.rules.medium == "d12" and not self.critical_dice and self.could_be_critical

    @property
    def critical(self) -> bool:
        marks = self.critical_dice if self.rules.medium == "d12" else [card // 13 for card in self.kept]
        return len(set(marks)) == 1 and self.could_be_critical

    @property
    def finished(self) -> bool:
        return self.ending is not None and not self.owes_critical_dice

    def undealt(self) -> list[int]:
        """The cards that can come next, all equally likely."""
        seen = self.seen
        if self.rules.medium == "cards":
            cards = list(_DECK)
            for card in seen:
                cards.remove(card)
            return cards
        return [face for face in range(12) if seen.count(face) < self.rules.copies]

    def given(self, card: int) -> "Hand":
        kept, kings, offer = self.kept, self.kings, self.offer
        if self.trading:
            offer += (card,)
        elif self.rules.trade and card % 13 == self.rules.king:
            kings += (card,)
        else:
            kept += (card,)
        return Hand(self.rules, self.target, kept, kings, offer, self.out, self.owed - 1, self.trading)

    def after(self, choice: Choice) -> "Hand":
        if choice not in self.choices:
            raise RulesError(f"This hand cannot “{choice}” now. It can: {', '.join(self.choices) or 'nothing'}.")
        rules, target, kept, kings, out = self.rules, self.target, self.kept, self.kings, self.out
        if choice in ("hit", "stand"):
            return Hand(rules, target, kept, out=out, owed=int(choice == "hit"), stood=choice == "stand")
        if choice == "keep":
            return Hand(rules, target, kept + kings[:1], kings[1:], out=out, owed=0)
        if choice == "trade":
            return Hand(rules, target, kept, kings[1:], out=out + kings[:1], owed=2, trading=True)
        taken, passed = self.offer if choice == "first" else self.offer[::-1]
        if rules.retrade and taken % 13 == rules.king:
            return Hand(rules, target, kept, (taken, *kings), out=(*out, passed), owed=0)
        return Hand(rules, target, (*kept, taken), kings, out=(*out, passed), owed=0)

    def with_critical_dice(self, faces: tuple[int, ...]) -> "Hand":
        return Hand(self.rules, self.target, self.kept, out=self.out, owed=0, stood=self.stood, critical_dice=faces)

    def dealt(self, roller: Roller, key: str) -> "Hand":
        """With whatever it is owed. The nth card depends on the key alone, as in a shuffled deck."""
        hand = self
        while hand.owed:
            cards = hand.undealt()
            hand = hand.given(cards[roller(f"{key}|{len(hand.seen)}", len(cards)) - 1])
        if hand.owes_critical_dice:
            sides = hand.rules.critical_die
            return hand.with_critical_dice(tuple(roller(f"{key}|c{n}", sides) for n in range(len(hand.kept))))
        return hand

    def played_out(self, player: "Player", roller: Roller, key: str) -> "Hand":
        hand = self.dealt(roller, key)
        while not hand.ending:
            hand = hand.after(player(hand)).dealt(roller, key)
        return hand

    def entered(self, typed: str) -> "Hand":
        """With the real cards or dice that the referee typed."""
        if self.owes_critical_dice:
            faces = read_faces(typed, self.rules.critical_die)
            if len(faces) != len(self.kept):
                raise RulesError(f"Type {len(self.kept)} numbers: one d{self.rules.critical_die} for each kept die.")
            return self.with_critical_dice(tuple(faces))
        cards = read_cards(typed) if self.rules.medium == "cards" else [n - 1 for n in read_faces(typed, 12)]
        if not 1 <= len(cards) <= self.owed:
            raise RulesError(f"This hand takes {self.owed} now, and {len(cards)} were typed.")
        hand = self
        for card in cards:
            if card not in hand.undealt():
                face = self.rules.face(card)
                if self.rules.medium == "cards":
                    raise RulesError(f"The {face} has already been dealt in this hand.")
                raise RulesError(f"{face} has come up {self.rules.copies} times in this hand: reroll it.")
            hand = hand.given(card)
        return hand

    def face_up(self) -> FaceUp:
        kept, kings, offer, out = (
            tuple(map(self.rules.face, cards)) for cards in (self.kept, self.kings, self.offer, self.out)
        )
        ending = self.ending if self.finished else None
        return FaceUp(
            kept,
            kings,
            offer,
            out,
            self.total,
            self.needed,
            self.rules.limit,
            self.choices,
            ending,
            self.critical,
            self.critical_dice,
        )

    def __str__(self) -> str:
        faces = " ".join(map(self.rules.face, self.kept))
        return f"{faces} = {self.total}, {'critical ' if self.critical else ''}{self.ending or 'in play'}"


Player = Callable[[Hand], Choice]
