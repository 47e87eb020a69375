"""Breadth-first search, over areas or squares alike."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def flood(starts: Iterable[Node], onward: Callable[[Node], Iterable[Node]], steps: int = -1) -> dict[Node, Node]:
    """Each node within any limit of `steps`, nearest first, with the one before it. A start comes after itself."""
    before = {start: start for start in starts}
    edge = list(before)
    while edge and steps:
        ahead, steps = [], steps - 1
        for node in edge:
            for other in onward(node):
                if other not in before:
                    before[other] = node
                    ahead.append(other)
        edge = ahead
    return before


def way_back(before: dict[Node, Node], node: Node) -> list[Node]:
    """From a node of a flood to its start, with both."""
    path = [node]
    while before[path[-1]] != path[-1]:
        path.append(before[path[-1]])
    return path
