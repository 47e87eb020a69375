"""The `referee` command."""

import os
import webbrowser
from pathlib import Path
from threading import Thread

import click

from ..storage.folders import DATA_VARIABLE, data_folder

DEFAULT_PORT = 8866
MOST_REFEREE_PAGES = 8


@click.command()
@click.option(
    "--port", type=click.IntRange(1, 65000), default=DEFAULT_PORT, help="If it is taken, the next is tried."
)
@click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where games and house rules are kept.",
)
@click.option("--no-browser", is_flag=True, help="Print the address without opening it.")
def referee(port: int, data_dir: Path | None, no_browser: bool) -> None:
    """Serve the referee's dashboard."""
    from .voila_app import LOOPBACK, NOTEBOOKS, Server

    if data_dir:
        os.environ[DATA_VARIABLE] = str(data_dir)
    # The kernels start in another folder, so they need the absolute path.
    os.environ[DATA_VARIABLE] = str(data_folder())
    server = Server(NOTEBOOKS / "dashboard.ipynb", LOOPBACK, port, MOST_REFEREE_PAGES, charts=True)

    def announce() -> None:
        click.echo(f"Referee: {server.address()}")
        click.echo(f"Games are saved in {data_folder()}. Press Ctrl+C to stop.")
        if not no_browser:
            Thread(target=webbrowser.open, args=[server.address()], daemon=True).start()

    server.serve(announce)
