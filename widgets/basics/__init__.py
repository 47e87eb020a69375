"""Small helpers that know nothing of the game, for every other folder."""
