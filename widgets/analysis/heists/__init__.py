"""Whole heists: the gap finder, plans and the simulator."""
