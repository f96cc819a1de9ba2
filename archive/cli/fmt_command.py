from __future__ import annotations

from pathlib import Path

import click

from archive.cli.common import ANY_PATH, Paths, Records, tell
from archive.cli.reports import headline, in_words
from archive.errors import ArchiveError
from archive.store.folder import Archive
from archive.store.records import read_record
from archive.store.session import Replace, Session
from engine.checker.meanings import standard_spelling
from engine.notation.record import obstacles


@click.command("fmt")
@click.argument("paths", cls=Paths, metavar="[PATH]...", nargs=-1, type=ANY_PATH)
@click.option("--check", "only_check", is_flag=True, help="Change nothing; exit with 1 if a record would change.")
def command(paths: tuple[Path, ...], only_check: bool) -> None:
    """Rewrite records in the standard spelling.

    Every remark, note and time is kept, and no line moves. A turn in everyday words keeps its play, and loses its
    asides. A record with an unreadable line is left as it is.

    \b
    Example:
      rummy fmt games/christmas.rummy
    """
    records = Records(paths)
    failed = False
    for path, archive in records:
        try:
            failed |= not _format(archive, path, only_check)
        except ArchiveError as error:
            tell(f"Error: {in_words(error.args[0])}")
            failed = True
    raise SystemExit(records.exit_status(errors=failed))


def _format(archive: Archive, path: Path, only_check: bool) -> bool:
    """Whether the record is now in the standard spelling."""
    session = Session(archive, path)
    if problems := obstacles(session.record if session.exists else read_record(path)):
        tell("\n".join([*(headline(str(path), problem) for problem in problems), f"{path} was left as it is."]))
        return False
    changes, in_doubt = standard_spelling(session.record, lambda: session.game)
    for number in in_doubt:
        tell(f"{path}:{number}: this line is left as it is, because its meaning is not certain; see rummy check")
    if not (edits := [Replace(*change) for change in changes.items()]):
        return not in_doubt
    if not only_check:
        tell(session.apply(*edits).notice)
    click.echo(f"{'Would reformat' if only_check else 'Reformatted'} {path}")
    return not only_check and not in_doubt
