"""What can be done in a game."""
