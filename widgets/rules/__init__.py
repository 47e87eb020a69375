"""The rules of the game. Nothing here touches a widget, a file, the clock or global randomness."""
