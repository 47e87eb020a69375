"""What a request meets before Voilà's handlers do, and the pages that say why it got no further."""

import re
from typing import Any
from urllib.parse import unquote

from jupyter_server.base.handlers import APIHandler
from tornado.httputil import HTTPServerRequest
from tornado.routing import Matcher
from tornado.web import RequestHandler

from ..ui.base.markup import render

_PLAIN_PATH = re.compile(r"(/[\w@][\w@.~+-]*)*/?", re.ASCII)


def is_plain(path: str) -> bool:
    """Whether a URL's path is only simple names, so that no system reads a drive, a share or a parent in it."""
    return bool(_PLAIN_PATH.fullmatch(unquote(path)))


class OddPaths(Matcher):
    """Voilà asks the file system about a path before checking it. On Windows, that logs in to any share named."""

    def match(self, request: HTTPServerRequest) -> dict[str, Any] | None:
        return None if is_plain(request.path) else {}


class _OwnErrors(RequestHandler):
    def write_error(self, status_code: int, **kwargs: Any) -> None:
        self.set_header("Content-Type", "text/html; charset=UTF-8")
        why = kwargs.get("why") or ("fault" if status_code >= 500 else "path")
        self.finish(render("turned_away", why=why, for_players=self.settings["voila"].for_players))


def with_own_errors(kind: type[RequestHandler]) -> type[RequestHandler]:
    """Voilà's error pages link to a CDN. Those of the API are JSON, which the page's scripts read."""
    return kind if issubclass(kind, APIHandler) else type(kind.__name__, (_OwnErrors, kind), {})


class NoSuchPath(_OwnErrors):
    def prepare(self) -> None:
        self.send_error(400)


class WrongToken(_OwnErrors):
    def prepare(self) -> None:
        self.send_error(403, why="token")
