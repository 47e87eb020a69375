"""What every other folder builds on. No rule of the game is here."""
