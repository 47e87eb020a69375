"""A Voilà server for one notebook, set up to be private, offline and tidy."""

import asyncio
import logging
import mimetypes
import os
import shutil
import signal
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any

import zmq
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from tornado.ioloop import PeriodicCallback
from tornado.web import RequestHandler, StaticFileHandler
from traitlets.config import Config
from voila.app import Voila
from voila.tornado.handler import TornadoVoilaHandler

from ..ui.base.markup import plotly_script, render, styles
from .gate import NoSuchPath, OddPaths, WrongToken, with_own_errors
from .older_browsers import plain_styles
from .spare_kernel import KeepsASpare

LOOPBACK = "127.0.0.1"
# A page that closes ends its own kernel. This reclaims those of pages that vanished.
ABANDONED_SECONDS = 90
# Python takes these from the Windows registry, where any program may have changed them, and browsers are strict.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


class _OwnPython(KernelSpecManager):
    """A user's own `python3` kernel may lack this package, so only the running Python is offered."""

    def _kernel_dirs_default(self) -> list[str]:
        return []

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        """With an empty IPython profile, since the user's start-up files could print or load anything."""
        spec = super().get_kernel_spec(kernel_name)
        server: Any = self.parent
        # Voilà names itself only to the kernels that it starts for a request, which a spare one is not.
        spec.env = {"IPYTHONDIR": server.connection_dir, "PYTHONSTARTUP": "", "SERVER_SOFTWARE": "voila"}
        spec.argv = [*spec.argv, "--HistoryManager.enabled=False"]
        return spec


class _Alive(RequestHandler):
    def get(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.finish("ok")


class _PlainStyles(RequestHandler):
    def get(self) -> None:
        self.set_header("Content-Type", "text/css; charset=UTF-8")
        self.finish(plain_styles(styles()))


def _cookie_secret(token: str) -> bytes:
    """A browser's cookie is good for just as long as the token that earned it."""
    return sha256(f"cookie {token}".encode()).digest()


class _Page(TornadoVoilaHandler):  # type: ignore[misc]
    async def get(self, path: str | None = None) -> None:
        server: Server = self.settings["voila"]
        if self.current_user and not path and server.open_pages() >= server.most_pages:
            self.set_status(503)
            await self.finish(render("full", most=server.most_pages))
        else:
            await super().get(path)


class Server(Voila):  # type: ignore[misc]
    name = "voila"

    def __init__(self, notebook: Path, ip: str, port: int, token: str, most_pages: int, for_players: bool) -> None:
        for suffix, media_type in _MEDIA_TYPES.items():
            mimetypes.add_type(media_type, suffix)
        os.environ["JUPYTER_PATH"] = os.pathsep.join(
            filter(None, [str(Path(__file__).parent / "jupyter"), os.environ.get("JUPYTER_PATH")])
        )
        config = Config()
        config.VoilaConfiguration = Config(
            template="referee",
            allow_template_override="NO",
            allow_theme_override="NO",
            resources={"charts": not for_players},
            file_denylist=[".*"],
            extension_allowlist=[
                "anywidget",
                "@jupyter-widgets/jupyterlab-manager",
                "@voila-dashboards/widgets-manager8",
            ],
            kernel_spec_manager_class=_OwnPython,
            multi_kernel_manager_class=KeepsASpare,
        )
        config.MappingKernelManager = Config(
            cull_idle_timeout=ABANDONED_SECONDS,
            cull_interval=ABANDONED_SECONDS // 6 + 1,
            transport_encryption="auto" if zmq.has("curve") else "disabled",
        )
        super().__init__(
            config=config,
            config_file_paths=[],
            notebook_path=str(notebook),
            ip=ip,
            port=port,
            token=token,
            cookie_secret=_cookie_secret(token),
            open_browser=False,
            log_level=logging.ERROR,
        )
        self.most_pages, self.for_players = most_pages, for_players
        # Tornado warns at every page load about Jupyter's own ping settings, which a referee cannot act on.
        logging.getLogger("tornado.general").setLevel(logging.ERROR)
        self.tornado_settings = {"log_function": lambda _: None}

    def open_pages(self) -> int:
        return len(self.kernel_manager.in_use())

    def init_handlers(self) -> list[Any]:
        own: list[Any] = [
            (OddPaths(), NoSuchPath),
            # Jupyter sends whoever lacks the token here, for a password that does not exist.
            ("/log(?:in|out)", WrongToken),
            ("/referee/alive", _Alive),
            (r"/referee/plain\.css", _PlainStyles),
            (r"/referee/(plotly\.min\.js)", StaticFileHandler, {"path": str(plotly_script().parent)}),
        ]
        stock = [
            (url, with_own_errors(_Page if kind is TornadoVoilaHandler else kind), *rest)
            for url, kind, *rest in super().init_handlers()
        ]
        return own + stock

    async def change_token(self, token: str) -> None:
        """Shut out the old link, its cookies and the pages that it opened."""
        self.token = self.identity_provider.token = token
        self.app.settings["cookie_secret"] = _cookie_secret(token)
        ending = (self.kernel_manager.shutdown_kernel(kernel) for kernel in self.kernel_manager.list_kernel_ids())
        await asyncio.gather(*ending, return_exceptions=True)

    def keep_a_spare_kernel(self) -> None:
        self.kernel_manager.wanted = True
        self.kernel_manager.start_spare()

    def stop(self) -> None:
        """Voilà's own takes the kernels' folder away first, while one that is starting still needs it."""
        asyncio.get_event_loop().run_until_complete(self.kernel_manager.close())
        shutil.rmtree(self.connection_dir, ignore_errors=True)

    def address(self) -> str:
        return f"http://{LOOPBACK}:{self.port}/?token={self.token}"

    def serve(self, on_ready: Callable[[], None]) -> None:
        """Until Ctrl+C or a request to terminate. `on_ready` is called once the port is known."""
        self.initialize([])
        asyncio.set_event_loop(loop := asyncio.new_event_loop())
        # A closed terminal, and Ctrl+Break on Windows, end it as tidily as Ctrl+C does.
        for name in ("SIGINT", "SIGHUP", "SIGBREAK"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), lambda *_: loop.call_soon_threadsafe(loop.stop))
        # Windows hands over a signal only when the loop wakes.
        PeriodicCallback(lambda: None, 500).start()
        loop.call_soon(on_ready)
        self.start()
