"""How bad input is refused."""

Place = tuple[str | int, ...]


class RulesError(ValueError):
    """Bad input, with a message that a referee can act on."""

    def __init__(self, message: str, place: Place = ()) -> None:
        super().__init__(message)
        self.reason = message
        self.place = place

    def __str__(self) -> str:
        steps = (f"no. {step + 1}" if isinstance(step, int) else step for step in self.place)
        return f"{' › '.join(steps)}: {self.reason}" if self.place else self.reason


class Forbidden(RulesError):
    """Against the rules, but the referee may repeat the action with `allow=True`."""
