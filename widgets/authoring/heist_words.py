"""A heist's doors, guards, things and deadline in a few words each, for Prepare and the printed sheet."""

from ..basics.names import plain
from ..basics.words import counted
from ..rules.engine.site import Site, legs
from ..rules.model.heist import Link, Patrol, Thing


def direction_words(link: Link) -> list[str]:
    """What depends on which end of a link is which."""
    words = [f"only from {link.a} to {link.b}"] if link.one_way else []
    return [*words, f"barred on the {link.a} side"] if link.barred else words


def link_words(link: Link) -> list[str]:
    """Nothing for an ordinary link."""
    words = {
        "secret": link.secret,
        f"locked (opens with {link.key})" if link.key else "locked": link.has_lock,
        "a climb": link.climb,
        f"{link.feet} ft": link.feet,
    }
    return [text for text, applies in words.items() if applies] + direction_words(link)


def patrol_words(site: Site, patrol: Patrol) -> list[str]:
    first, sides, words = patrol.route[0], site.rules.patrols.sides, []
    if patrol.asleep:
        words.append(f"asleep in {first}")
    if len(patrol.route) > 1:
        words.append(" › ".join(", ".join(leg) for leg in legs(patrol, site.rules)))
    elif not patrol.asleep:
        words.append(f"posted in {first}")
    if patrol.notices is not None:
        words.append(f"notices on {patrol.notices}-in-{sides}")
    if patrol.ambush is not None:
        words.append(f"ambushed on {patrol.ambush}-in-{sides}")
    return words


def whereabouts(thing: Thing) -> str:
    if not thing.area:
        return "with the party"
    return f"hidden in {thing.area}" if thing.hidden else f"in {thing.area}"


def thing_words(site: Site, thing: Thing) -> list[str]:
    """What it is good for."""
    words = [f"opens {way.name}" for way in site.links.values() if way.key and plain(way.key) == plain(thing.name)]
    if thing.skill and thing.percent:
        skill = site.rules.skills.get(thing.skill)
        words.append(f"{thing.percent:+}% to {skill.name if skill else thing.skill}")
    if thing.fools:
        words.append(f"fools {thing.fools}")
    if thing.lures:
        words.append(f"lures {thing.lures} for {counted(thing.rounds, 'round')}")
    return [*words, f"worth {thing.value:,}"] if thing.value else words


def deadline_words(site: Site) -> str:
    if not (rounds := site.heist.deadline):
        return ""
    hours, minutes = divmod(rounds * site.rules.rounds.minutes, 60)
    time = " ".join(counted(number, unit) for number, unit in ((hours, "hour"), (minutes, "minute")) if number)
    return f"The game is lost when round {rounds} ends, after {time}."


def size_words(site: Site) -> str:
    heist = site.heist
    parts = {"area": heist.areas, "patrol": heist.patrols, "hazard": heist.hazards}
    return f"{', '.join(counted(len(rows), one) for one, rows in parts.items())}. {deadline_words(site)}".strip()


def wandering_words(site: Site) -> str:
    rules = site.rules.wandering
    often = "each round" if rules.every == 1 else f"every {rules.every} rounds"
    return f"{rules.chance}-in-{rules.sides} {often}, {rules.distance} feet away"
