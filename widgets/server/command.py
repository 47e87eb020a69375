"""The `referee` command."""

import os
import shutil
import sqlite3
import webbrowser
from importlib.util import find_spec
from pathlib import Path
from threading import Thread

import click

from ..basics.errors import RulesError
from ..storage.addresses import Addresses, AddressFile
from ..storage.folders import DATA_VARIABLE, NOTEBOOKS, data_folder
from ..storage.unused_pictures import clear_unused
from .players import PlayersServer

DEFAULT_PORT = 8866
MOST_PAGES = 8
# Clear of the ports that the referee's own server moves on to first.
PLAYERS_PORTS_AWAY = 10
# Saves use serialize(), which is built in from 3.36.
LEAST_SQLITE = (3, 36)


@click.group(invoke_without_command=True)
@click.option("--port", type=click.IntRange(1, 65000), default=DEFAULT_PORT, help="If it is taken, the next is tried.")
@click.option(
    "--data-dir", type=click.Path(file_okay=False, path_type=Path), help="Where games and house rules are kept."
)
@click.option("--no-browser", is_flag=True, help="Print the address without opening it.")
@click.option("--lan", is_flag=True, help="Let phones on the local network open the players' screen.")
@click.pass_context
def referee(context: click.Context, port: int, data_dir: Path | None, no_browser: bool, lan: bool) -> None:
    """Serve the referee's dashboard and the players' screen."""
    if sqlite3.sqlite_version_info < LEAST_SQLITE:
        raise click.ClickException(
            f"This Python has SQLite {sqlite3.sqlite_version}, and saving games needs "
            f"{'.'.join(map(str, LEAST_SQLITE))} or later. Install Referee Widgets with a newer Python."
        )
    if data_dir:
        os.environ[DATA_VARIABLE] = str(data_dir)
    # The kernels start in another folder, so they need the absolute path.
    os.environ[DATA_VARIABLE] = str(data_folder())
    if context.invoked_subcommand is None:
        kept = AddressFile(data_folder())
        addresses = kept.read() or Addresses()
        players = PlayersServer(addresses.port(port + PLAYERS_PORTS_AWAY), lan, addresses.players, kept)
        try:
            _serve(port, players, addresses, kept, open_browser=not no_browser)
        finally:
            players.stop()


def _serve(port: int, players: PlayersServer, addresses: Addresses, kept: AddressFile, open_browser: bool) -> None:
    from .voila_app import LOOPBACK, Server

    notebook = NOTEBOOKS / "dashboard.ipynb"
    server = Server(notebook, LOOPBACK, addresses.port(port), addresses.referee, MOST_PAGES, for_players=False)

    def announce_players() -> None:
        link = players.link()
        try:
            kept.save(addresses.settled({port: server.port, port + PLAYERS_PORTS_AWAY: players.port}))
        except RulesError:
            click.echo(f"{kept.path} cannot be written, so the addresses may change at the next start.", err=True)
        click.echo(" ".join(filter(None, ["Players:", *link.get("addresses", [])[:1], link["problem"]])))
        click.echo(f"Games are saved in {data_folder()}. Press Ctrl+C to stop.")
        if link.get("addresses"):
            players.attend()

    def announce() -> None:
        server.keep_a_spare_kernel()
        click.echo(f"Referee: {server.address()}")
        Thread(target=announce_players, daemon=True).start()
        Thread(target=clear_unused, args=[data_folder()], daemon=True).start()
        if open_browser:
            Thread(target=webbrowser.open, args=[server.address()], daemon=True).start()

    server.serve(announce)


@referee.command("notebooks", context_settings={"ignore_unknown_options": True})
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default="referee-notebooks")
@click.argument("lab_options", nargs=-1, type=click.UNPROCESSED)
@click.option("--copy-only", is_flag=True, help="Do not start JupyterLab.")
def open_notebooks(folder: Path, lab_options: tuple[str, ...], copy_only: bool) -> None:
    """Copy the notebooks to FOLDER and open them in JupyterLab. Your changed copies are never overwritten."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for source in sorted(NOTEBOOKS.glob("*.ipynb")):
            if source.stem != "players" and not (folder / source.name).exists():
                shutil.copyfile(source, folder / source.name)
    except OSError as error:
        raise click.ClickException(f"The notebooks could not be copied to {folder}: {error.strerror}.") from None
    click.echo(f"The notebooks are in {folder.absolute()}.")
    if copy_only:
        return
    if not find_spec("jupyterlab"):
        raise click.ClickException("JupyterLab is not installed. Install this package with its extra, [lab].")
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance([f"--ServerApp.root_dir={folder.absolute()}", *lab_options])  # type: ignore[no-untyped-call]
