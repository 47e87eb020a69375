"""Playing cards and the faces of dice, as people type them.

A card is a number: its rank (0 for the Ace) plus 13 times its suit.
"""

import re

from .errors import RulesError

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = "♠♥♦♣"
_RANK_WORDS = ("ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king")
_RANK_OF = {word.lower(): rank for words in (RANKS, _RANK_WORDS) for rank, word in enumerate(words)} | {"1": 0, "t": 9}
_SUIT_WORDS = ("s ♠ ♤ spade spades", "h ♥ ♡ heart hearts", "d ♦ ♢ diamond diamonds", "c ♣ ♧ club clubs")
_SUIT_OF = {word: suit for suit, words in enumerate(_SUIT_WORDS) for word in words.split()}
_GAP = r"[\s,;+/&\ufe0f]*(?:and\s+)?"
_CARD = re.compile(
    rf"({'|'.join(sorted(_RANK_OF, key=len, reverse=True))})\s*(?:of\s+)?"
    rf"({'|'.join(sorted(_SUIT_OF, key=len, reverse=True))}){_GAP}"
)


def read_cards(typed: str) -> list[int]:
    text, cards, at = typed[:200].strip().lower(), [], 0
    while at < len(text):
        if not (found := _CARD.match(text, at)):
            raise RulesError(f"“{text[at:]}” is not a card. Type a rank and a suit, such as AS, 10h or queen of clubs.")
        cards.append(_RANK_OF[found[1]] + 13 * _SUIT_OF[found[2]])
        at = found.end()
    return cards


def read_faces(typed: str, sides: int) -> list[int]:
    words = re.sub(r"[,;+/&]|and", " ", typed[:200].lower()).split()
    for word in words:
        if not (word.isdecimal() and 1 <= int(word) <= sides):
            raise RulesError(f"“{word}” is not a face of a d{sides}.")
    return [int(word) for word in words]
