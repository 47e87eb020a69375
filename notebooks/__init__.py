"""The dashboard, the players' screen and worked experiments."""
