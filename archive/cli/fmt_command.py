from __future__ import annotations

from pathlib import Path

import click

from archive.cli.common import ANY_PATH, Records, tell
from archive.errors import ArchiveError
from archive.record_file import RecordFile
from archive.reports import headline
from engine.notation.formatting import canonical_lines, obstacles


@click.command("fmt")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=ANY_PATH)
@click.option("--check", "only_check", is_flag=True, help="Change nothing; exit with 1 if a record would change.")
def command(paths: tuple[Path, ...], only_check: bool) -> None:
    """Rewrite records in the standard spelling.

    Every remark, note and time is kept, and no line moves. A record with an unreadable line is left as it is.

    \b
    Example:
      rummy fmt games/christmas.rummy
    """
    records = Records(paths)
    failed = False
    for path, _ in records:
        try:
            failed |= not _format(path, only_check)
        except ArchiveError as error:
            tell(f"Error: {error}")
            failed = True
    raise SystemExit(records.exit_status(errors=failed))


def _format(path: Path, only_check: bool) -> bool:
    """Whether the record is now in the standard spelling."""
    file = RecordFile.open(path)
    record = file.parse()
    if problems := obstacles(record):
        tell("\n".join([*(headline(str(path), problem) for problem in problems), f"{path} was left as it is."]))
        return False
    file.replace_all(canonical_lines(record))
    if not file.changed:
        return True
    if not only_check:
        tell(file.save())
    click.echo(f"{'Would reformat' if only_check else 'Reformatted'} {path}")
    return not only_check
