"""The players' screen, and the referee's side of it."""
