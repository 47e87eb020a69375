"""The ways in which a skill is checked."""
