"""What every action is, and how one is read from its stored form."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cache
from typing import Annotated, Any, ClassVar

from pydantic import Field, TypeAdapter

from ...basics.names import pick
from ...basics.records import Tidy, plain_errors
from ..engine.draft import Draft
from ..engine.position import Member, Position
from ..engine.site import Site
from ..engine.state import State

Rounds = Annotated[int, Field(ge=1, le=999)]
Points = Annotated[int, Field(ge=0, le=999)]
Short = Annotated[str, Field(max_length=200)]
Modifier = Annotated[int, Field(ge=-200, le=200), Tidy]
_KINDS: dict[str, type["Action"]] = {}


@dataclass
class Action:
    """Something that happens in a game. It changes the draft, or raises RulesError.

    Its `kind` is the name that saved games know it by, and never changes.
    """

    kind: ClassVar[str]
    # One that rolls may have to pause, and is then played again from its start.
    rolls: ClassVar[bool] = False
    while_paused: ClassVar[bool] = True
    after_the_end: ClassVar[bool] = False
    __pydantic_config__: ClassVar[dict[str, Any]] = {"extra": "forbid", "str_strip_whitespace": True}

    def __init_subclass__(cls, kind: str = "") -> None:
        if kind:
            cls.kind, _KINDS[kind] = kind, cls

    def apply(self, draft: Draft) -> None:
        raise NotImplementedError

    def data(self) -> dict[str, Any]:
        return {"kind": self.kind} | asdict(self)


@dataclass
class Order(Action):
    """What the characters in `who` do, or with no names, all who can act."""

    while_paused: ClassVar[bool] = False
    who: list[str] = field(default_factory=list)

    def plan(self, site: Site, state: Position) -> object:
        """Work out what it comes to, changing nothing. Every refusal is raised here, so it can be asked ahead."""
        raise NotImplementedError


def acts(state: State, member: Member) -> None:
    if member.name not in state.acted:
        state.acted.append(member.name)
    if state.up == member.name:
        state.up = ""


def names(members: list[Member]) -> list[str]:
    return [member.name for member in members]


@cache
def _reader(kind: str) -> TypeAdapter[Action]:
    return TypeAdapter(_KINDS[kind])


def read_action(data: Mapping[str, Any]) -> Action:
    with plain_errors():
        given = {name: value for name, value in data.items() if name != "kind"}
        return _reader(pick(data.get("kind"), _KINDS, "action")).validate_python(given)
