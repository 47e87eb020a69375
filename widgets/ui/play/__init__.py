"""Running a game: the Play, Party and Games tabs."""
