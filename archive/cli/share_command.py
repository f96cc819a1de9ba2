from __future__ import annotations

from pathlib import Path

import click

from archive.cli.common import ANY_PATH, FILE, progress_bar, tell
from archive.cli.reports import notice_text
from archive.publish.build import chosen_for_building
from archive.publish.sharing import share
from archive.store.folder import root_of
from engine.notation.text import printable
from engine.wording import listed


def _folder_of(record: Path) -> Path | None:
    """As for a build, so that the same records' marks are in force."""
    return (
        None if record.absolute().is_relative_to(Path.cwd()) and root_of(record) == root_of(Path()) else record.parent
    )


@click.command("share")
@click.argument("record", type=FILE)
@click.option("--story", metavar="TITLE", help="Only this story. A few words of its title will do.")
@click.option("--embed", is_flag=True, help="Write a story's player for a blog, with its sound beside it.")
@click.option("--address", metavar="URL", help="With --embed, the web folder that the files will be put in.")
@click.option("-o", "--output", type=ANY_PATH, default=".", help="An .html file, or a folder. [default: this folder]")
def command(record: Path, story: str | None, embed: bool, address: str | None, output: Path) -> None:
    """Write one game or story as a single file to send, with its sound and words inside.

    It has only what the site would have, works with no internet, and has no lock.

    \b
    Example:
      rummy share eve.rummy --story creek -o creek.html
    """
    if address and not embed:
        raise click.UsageError("--address goes with --embed")
    if output.suffix.lower() not in ("", ".html", ".htm") and not output.is_dir():
        raise click.UsageError(f"{output} has to end in .html, or be a folder")
    shared = share(chosen_for_building(_folder_of(record))[0], record, story, output, progress_bar, embed=embed)
    for notice in dict.fromkeys(shared.notices):
        tell(notice_text(notice))
    size = sum(path.stat().st_size for path in shared.files) / 1e6
    wrote = printable(f"Wrote {listed(map(str, shared.files))} ({max(size, 0.1):.1f} MB).")
    if not embed:
        click.echo(wrote)
        return
    tell(f"{wrote} Put them in one folder on the web, and paste this into the blog as HTML:")
    click.echo(printable(shared.snippet(address)))
    tell("" if address else "Change YOUR-ADDRESS to that folder's, or give it with --address.")
