"""Bringing in a map that a referee already has."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, count
from os import PathLike
from pathlib import Path

from ..analysis.heists.dials import LEVELS
from ..authoring import stocking
from ..basics.errors import RulesError
from ..basics.names import pick
from ..importing.sites.findings import Options, Reading
from ..importing.sites.limits import MOST_BYTES
from ..importing.sites.site_files import open_file
from ..live.game import playable
from ..rules.model.character import Character
from ..rules.model.heist import Heist
from ..rules.ruleset import Ruleset
from ..storage.heists import as_heist
from ..storage.parties import as_party
from ..storage.reading import read_bytes
from ..storage.rulesets import BASE, as_ruleset

Source = str | bytes | PathLike[str]
_UNNAMED = "Imported site"


def read_site(
    source: Source,
    *,
    onto: Heist | str | None = None,
    name: str = "",
    square: float | None = None,
    one_way: bool = False,
    sealed: bool = False,
) -> Reading:
    """As `import_site`, but the site is its `heist`, beside what was `read`, `guessed` and `left_out`."""
    if isinstance(source, str) and ("\n" in source or source.lstrip().startswith("{")):
        file = open_file(_UNNAMED, source.encode(errors="replace"))
    elif isinstance(source, bytes):
        file = open_file(_UNNAMED, source)
    elif isinstance(source, str | PathLike):
        file = open_file(Path(source).name, read_bytes(Path(source).expanduser(), MOST_BYTES))
    else:
        raise RulesError("Give a path, or a file's bytes or text.")
    file.keep_picture()
    reading = file.read(Options(square, one_way, sealed), as_heist(onto) if onto else None)
    return replace(reading, heist=reading.heist.but(name=name)) if name else reading


def import_site(
    source: Source,
    *,
    onto: Heist | str | None = None,
    name: str = "",
    square: float | None = None,
    one_way: bool = False,
    sealed: bool = False,
) -> Heist:
    """A site to explore, from the path, bytes or text of a Watabou, donjon, Universal VTT or Markdown file.

    `square` is the feet to a square. `one_way` makes a flowchart's arrows one-way. `sealed` keeps walled spaces
    that have no door. A room key in Markdown can go `onto` a site that is already there.
    """
    return read_site(source, onto=onto, name=name, square=square, one_way=one_way, sealed=sealed).heist


def stock(
    site: Heist | str,
    difficulty: str | None = "fair",
    party: Iterable[Character] | Character | None = None,
    rules: Ruleset | str = BASE,
    seed: object = 1,
) -> Heist:
    """With the goal, patrols, hazards and reward that it lacks, made "easy", "fair" or "hard" for the party.

    With no `difficulty` it is left as the dice fell. With no `party` it is for the sample one.
    It warns if it could only come near.
    """
    from ..analysis.heists.stocked import is_far_off, nearest_stock

    bare, rules = as_heist(site), as_ruleset(rules)
    rolled = stocking.stock(bare, rules, seed)
    if difficulty is None:
        return rolled
    wins = LEVELS[pick(difficulty, LEVELS, "difficulty")]
    heists = chain([rolled], (stocking.stock(bare, rules, f"{seed}|{n}") for n in count(2)))
    tuned = nearest_stock(bare, (playable(heist, rules) for heist in heists), as_party(party), wins)
    if is_far_off(tuned):
        warnings.warn(tuned.verdict, stacklevel=2)
    return tuned.heist
