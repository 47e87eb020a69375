"""Whole heists: the gap finder, the three plans, the simulator, best play and tuning."""
