"""A house with one of everything, for the tests of Play."""

import referee_widgets as rw

PARTY = [
    rw.Character("Wren", level=5, hit_points=14),
    rw.Character("Odo", level=3, hit_points=10),
    rw.Character("Isa", level=2, hit_points=8),
]
HOUSE = rw.Heist.read(
    {
        "name": "Candle House",
        "announcement": "The chandler is at the fair until dawn.",
        "start": "Porch",
        "deadline": 30,
        "goal": {"subject": "the ledger", "area": "Vault", "text": "Steal the ledger"},
        "areas": [
            {"name": "Porch", "entrance": True, "exit": True, "text": "Rain drips from the eaves.\n\nA boot scraper."},
            {"name": "Hall", "text": "Candles hang in pairs from the beams.", "notes": "Wax underfoot.\n\nIt creaks."},
            {"name": "Kitchen", "light": "bright"},
            {"name": "Study", "text": "A desk, and a cold grate.", "notes": "The panel is behind the desk."},
            {"name": "Vault"},
            {"name": "Cellar"},
            {"name": "Loft"},
        ],
        "links": [
            {"a": "Porch", "b": "Hall"},
            {"a": "Hall", "b": "Kitchen"},
            {"a": "Hall", "b": "Study", "key": "Brass key"},
            {"a": "Hall", "b": "Cellar", "lock": True},
            {"a": "Study", "b": "Vault", "secret": True},
            {"a": "Kitchen", "b": "Loft"},
        ],
        "patrols": [
            {"name": "Cook", "route": ["Kitchen"], "notes": "She screams before she thinks."},
            {"name": "Dog", "route": ["Loft"], "asleep": True},
        ],
        "hazards": [
            {"name": "Bell wire", "area": "Vault", "trigger": "prize", "description": "A bell jangles."},
            {"name": "Ink bomb", "area": "Vault", "trigger": "prize", "description": "Ink everywhere."},
        ],
        "things": [
            {"name": "Brass key", "area": "Hall"},
            {"name": "Ham", "lures": "Dog"},
            {"name": "Inkstand", "area": "Study", "value": 120, "hidden": True},
        ],
    }
)


def open_house(heist=HOUSE, rules="odnd", seed=1):
    desk = rw.Desk()
    desk.party.save(PARTY)
    desk.heists.save(heist)
    desk.start(heist, rules, seed)
    return desk
