"""What a tuning may change, and the win rates that have names."""

DIALS = {
    "deadline": "the deadline",
    "locks": "locks",
    "patrols": "how many patrols, and how wary",
    "hazards": "new hazards",
    "routes": "patrols' routes",
    "timing": "patrols' timing",
}
LEVELS = {"easy": 0.8, "fair": 0.55, "hard": 0.3}
