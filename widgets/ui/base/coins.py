"""The value of loot, as referees type it."""

import re

from ...basics.records import whole_number


def coins(typed: object) -> int:
    """“1,200 gp” is 1200, and a blank is 0. Other coins are refused, since there is no rate of exchange."""
    return whole_number(re.sub(r"(?i)\s*(gp|gold)\.?$", "", str(typed).strip()) or 0, "Value", 0, 10**9)
