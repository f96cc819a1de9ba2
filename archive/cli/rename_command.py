from __future__ import annotations

import click

from archive.catalogue.summaries import GameSummary
from archive.cli.common import at_terminal, tell
from archive.cli.filters import is_filtered, with_chosen_games
from archive.errors import ArchiveError, shown
from archive.store.folder import Archive
from archive.store.renaming import FileChange, NewName, plan_renaming
from engine.notation.text import printable
from engine.wording import counted

_FILES_SHOWN, _LINES_SHOWN = 20, 3


@click.command("rename")
@click.argument("old")
@click.argument("new")
@with_chosen_games
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
def command(games: list[GameSummary], old: str, new: str, yes: bool) -> None:
    """Correct a name in every record, and in the settings.

    It changes the name of a player, a speaker or a teller, and never what was said or noted. It shows the change
    and asks first. The site's old address for the person still leads to them.

    \b
    Example:
      rummy rename Gram Gran
      rummy rename Mom Ruth --to 1995
    """
    archive = Archive.around(click.get_current_context().params["folder"])
    chosen = [archive.root / game.file for game in games] if is_filtered() else None
    renaming = plan_renaming(archive, NewName(old, new), chosen)
    *others, last = renaming.changes
    for change in [*others[: _FILES_SHOWN - 1], last]:
        _show(change)
    if len(renaming.changes) > _FILES_SHOWN:
        click.echo(f"... and {counted(len(renaming.changes) - _FILES_SHOWN, 'more file')}")
    click.echo("".join(f"\n{printable(note)}." for note in renaming.notes))
    files = counted(len(renaming.changes), "file")
    if not yes and not at_terminal():
        raise ArchiveError(f"nothing was renamed; add --yes to change {files}")
    if not yes and not click.confirm(printable(f"Change {old} to {new} in {files}?"), err=True):
        tell("Nothing was renamed.")
        return
    tell(printable("\n".join(renaming.save())))
    click.echo(printable(f"Renamed {old} to {new} in {files}."))


def _show(change: FileChange) -> None:
    removed, added = change.removed_and_added()
    click.secho(printable(f"{shown(change.file.path)}: {counted(max(len(removed), len(added)), 'line')}"), bold=True)
    for sign, lines, colour in (("-", removed, "red"), ("+", added, "green")):
        for line in lines[:_LINES_SHOWN]:
            click.secho(printable(f"  {sign} {line}"), fg=colour)
