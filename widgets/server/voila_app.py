"""A Voilà server for one notebook, set up to be private, offline and tidy."""

import asyncio
import logging
import os
import secrets
import signal
from collections.abc import Callable
from pathlib import Path
from typing import Any

import zmq
from jupyter_client.kernelspec import KernelSpecManager
from tornado.ioloop import PeriodicCallback
from tornado.web import RequestHandler, StaticFileHandler
from traitlets.config import Config
from voila.app import Voila
from voila.tornado.handler import TornadoVoilaHandler

from ..ui.base.markup import plotly_script, render

LOOPBACK = "127.0.0.1"
# A page that closes ends its own kernel. This reclaims those of pages that vanished.
ABANDONED_SECONDS = 90


class _OwnPython(KernelSpecManager):
    """A user's own `python3` kernel may lack this package, so only the running Python is offered."""

    def _kernel_dirs_default(self) -> list[str]:
        return []


class _Alive(RequestHandler):
    def get(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.finish("ok")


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

    def __init__(self, notebook: Path, ip: str, port: int, most_pages: int, charts: bool) -> None:
        os.environ["JUPYTER_PATH"] = os.pathsep.join(
            filter(None, [str(Path(__file__).parent / "jupyter"), os.environ.get("JUPYTER_PATH")])
        )
        config = Config()
        config.VoilaConfiguration = Config(
            template="referee",
            allow_template_override="NO",
            allow_theme_override="NO",
            resources={"charts": charts},
            file_denylist=[".*"],
            extension_allowlist=[
                "anywidget",
                "@jupyter-widgets/jupyterlab-manager",
                "@voila-dashboards/widgets-manager8",
            ],
            kernel_spec_manager_class=_OwnPython,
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
            token=secrets.token_urlsafe(18),
            open_browser=False,
            log_level=logging.ERROR,
        )
        self.most_pages = most_pages
        # Tornado warns at every page load about Jupyter's own ping settings, which a referee cannot act on.
        logging.getLogger("tornado.general").setLevel(logging.ERROR)
        self.tornado_settings = {"log_function": lambda _: None}

    def open_pages(self) -> int:
        return len(self.kernel_manager.list_kernel_ids())

    def init_handlers(self) -> list[Any]:
        own = [
            ("/referee/alive", _Alive),
            (r"/referee/(plotly\.min\.js)", StaticFileHandler, {"path": str(plotly_script().parent)}),
        ]
        stock = [
            (url, _Page if kind is TornadoVoilaHandler else kind, *rest) for url, kind, *rest in super().init_handlers()
        ]
        return own + stock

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
