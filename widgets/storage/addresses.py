"""The tokens and ports of the two addresses, kept so that open pages and bookmarks outlast a restart."""

import re
import secrets
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from . import side_files


def new_token() -> str:
    return secrets.token_urlsafe(18)


@dataclass(frozen=True)
class Addresses:
    """`ports` has, for each port that was asked for, the one that was first got."""

    referee: str = field(default_factory=new_token)
    players: str = field(default_factory=new_token)
    ports: dict[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # An empty token would let anyone in, and a shared one would let the players see everything.
        strong = all(re.fullmatch(r"[\w-]{24,}", token, re.ASCII) for token in (self.referee, self.players))
        in_range = all(isinstance(port, int) and 0 < port < 65536 for port in self.ports.values())
        if not (strong and in_range) or self.referee == self.players:
            raise ValueError("These are not addresses that the command made.")

    def port(self, asked: int) -> int:
        return self.ports.get(str(asked), asked)

    def settled(self, got: dict[int, int]) -> "Addresses":
        """A port that is known stays, so that starting a second copy by mistake moves nothing."""
        return replace(self, ports={str(asked): port for asked, port in got.items()} | self.ports)


class AddressFile:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "addresses.json"

    def read(self) -> Addresses | None:
        try:
            kept = side_files.read(self.path)
            return Addresses(kept["referee"], kept["players"], dict(kept["ports"]))
        except (ValueError, TypeError, KeyError):
            return None

    def save(self, addresses: Addresses) -> None:
        """As a new file that only its owner can read."""
        side_files.write(self.path, asdict(addresses))

    def renew_players_token(self) -> None:
        self.save(replace(self.read() or Addresses(), players=new_token()))
