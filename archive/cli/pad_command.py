from __future__ import annotations

from pathlib import Path

import click

from archive.cli.build_command import folder_argument
from archive.cli.common import NEW_FOLDER, tell
from archive.cli.reports import notice_text
from archive.publish.build import chosen_for_building
from archive.publish.lone_pad import write_pad
from engine.notation.text import printable


@click.command("pad")
@folder_argument
@click.option("-o", "--output", type=NEW_FOLDER, default="pad", help="The folder to write it in. [default: pad]")
@click.option("--names", is_flag=True, help="Offer the names of those who play in the published games.")
def command(folder: Path | None, output: Path, names: bool) -> None:
    """Write the score pad for a phone, without the rest of the site.

    It has the archive's rule sets, and nobody's name unless you ask. Every site has the pad in it already.

    \b
    Example:
      rummy pad -o pad --names
    """
    for notice in write_pad(chosen_for_building(folder)[0], output, names=names):
        tell(notice_text(notice))
    click.echo(printable(f"Wrote the score pad in {output}, with {'the published' if names else 'no'} names."))
    click.echo("For a phone, put that folder on an https:// host, and open its address there once.")
    click.echo(f"To try it here, open this in a browser: {(output / 'index.html').resolve().as_uri()}")
