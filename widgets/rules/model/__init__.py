"""What referees write: characters, heists, settings, traps and dice."""
