from __future__ import annotations

from pathlib import Path

import click

from archive.cli.build_command import folder_argument
from archive.cli.passphrase_prompts import passphrase_if_given
from archive.errors import ArchiveError
from archive.publish.build import chosen_for_building, default_site
from archive.publish.locked_site import Invitations
from archive.store.files import write_whole
from archive.store.sites import refuse_inside_site


@click.command("invite")
@click.argument("address")
@folder_argument
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), default="invitation.html", show_default=True
)
def command(address: str, folder: Path | None, output: Path) -> None:
    """Write invitation cards to print, with a locked site's address, a QR code and its passphrase.

    With no passphrase, the cards have a line to write it on.

    \b
    Example:
      rummy invite https://pruitts.example.org
    """
    refuse_inside_site(output)
    if output.exists():
        raise ArchiveError(f"{output} already exists, and was left alone; give another name with --output")
    invitations = Invitations(chosen_for_building(folder)[0], default_site(folder), address)
    passphrase = passphrase_if_given(invitations.lock)
    write_whole(output, invitations.page(passphrase).encode(errors="replace"))
    click.echo(f"Open this in a browser, and print it: {output.resolve().as_uri()}")
    if passphrase:
        click.echo("Then delete it, since it holds the passphrase.")
