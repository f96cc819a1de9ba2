from __future__ import annotations

from pathlib import Path

import click

from archive.cli.common import NEW_FOLDER
from archive.store.folder import start_archive
from archive.store.launchers import write_launchers


@click.command("init")
@click.argument("folder", type=NEW_FOLDER, default=".")
@click.option("--sample", is_flag=True, help="Fill it with a made-up family's games and tapes, to try things on.")
@click.option("--shortcut", is_flag=True, help="Leave a file in it to double-click, which opens it in the browser.")
def command(folder: Path, sample: bool, shortcut: bool) -> None:
    """Start an archive in a folder. Nothing that is already there is changed.

    \b
    Example:
      rummy init our-games
    """
    is_new = start_archive(folder, sample=sample)
    place = folder.resolve()
    click.echo(f"Started an archive in {place}" if is_new else f"{place} is already an archive, and was left as it is.")
    if shortcut:
        click.echo(f"To open it from now on, double-click: {write_launchers(place).name}")
    go_there = "" if place == Path.cwd() else f'  cd "{folder}"\n'
    steps = "  rummy list     to see its games" if sample else "  rummy record   to keep score of a game"
    click.echo(f"Next:\n{go_there}  rummy open     to do everything in your browser")
    click.echo(f"{steps}\n  rummy build    to make its site")
