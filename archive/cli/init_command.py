from __future__ import annotations

from pathlib import Path

import click

from archive.cli.common import NEW_FOLDER
from archive.errors import ArchiveError
from archive.folder import files_in
from archive.resources import SAMPLE, TEMPLATES
from archive.saving import write_whole
from archive.settings import SETTINGS_NAME
from archive.sites import refuse_inside_site


@click.command("init")
@click.argument("folder", type=NEW_FOLDER, default=".")
@click.option("--sample", is_flag=True, help="Fill it with a made-up family's games and tapes, to try things on.")
def command(folder: Path, sample: bool) -> None:
    """Start an archive in a folder. Nothing that is already there is changed.

    \b
    Example:
      rummy init our-games
    """
    refuse_inside_site(folder)
    if sample:
        wanted = {folder / path.relative_to(SAMPLE): path.read_bytes() for path in files_in(SAMPLE)}
        if clashes := [path for path, content in wanted.items() if path.exists() and path.read_bytes() != content]:
            raise ArchiveError(
                f"{clashes[0]} already exists; give the sample a folder of its own: rummy init --sample sample"
            )
    else:
        wanted = {folder / SETTINGS_NAME: (TEMPLATES / "new-archive.toml").read_bytes()}
    new = {path: content for path, content in wanted.items() if not path.exists()}
    for path, content in new.items():
        write_whole(path, content)
    (folder / "audio").mkdir(exist_ok=True)
    place = folder.resolve()
    click.echo(f"Started an archive in {place}" if new else f"{place} is already an archive, and was left as it is.")
    go_there = "" if place == Path.cwd() else f'  cd "{folder}"\n'
    steps = "  rummy list     to see its games" if sample else "  rummy record   to keep score of a game"
    click.echo(f"Next:\n{go_there}{steps}\n  rummy build    to make its site")
