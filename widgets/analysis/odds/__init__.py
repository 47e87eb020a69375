"""Exact odds of dice, skills and traps, and rulesets side by side."""
