from __future__ import annotations

import sys
from collections.abc import Iterator
from io import BufferedIOBase
from pathlib import Path
from typing import cast

import click

from archive.cli.common import at_terminal, rules_option_value, tell
from archive.cli.reports import headline
from archive.errors import ArchiveError, shown
from archive.recorder.evening import Setup, keep_score, path_for_today, record_path, sole_recorder, write_header
from archive.recorder.piped import Report, append_lines
from archive.recorder.seats import read_names
from archive.store.folder import Archive
from engine.notation.record import MOST_BYTES
from engine.notation.text import printable
from engine.problems import Problem


@click.command("record")
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--rules", metavar="NAME", help="The rules of a new game, instead of being asked.")
@click.option("--players", metavar="A,B,C", help="The players of a new game, clockwise, instead of being asked.")
@click.option("--turns", "by_turns", is_flag=True, help="Log every turn, and not just the score.")
def command(file: Path | None, rules: str | None, players: str | None, by_turns: bool) -> None:
    """Keep score at the table.

    With no FILE it starts a game, named from today's date. With one, it carries on where the record stops. Every
    entry is saved at once; type help for all that you can type.

    If standard input is piped, it is read as lines of the notation. The good ones are added, the others are reported,
    and the exit status is 1 if there were any.

    \b
    Example:
      rummy record
      rummy record games/christmas.rummy
    """
    path = record_path(file) if file else None
    archive = Archive.around(path or Path())
    try:
        names = read_names(players) if players is not None else ()
    except ArchiveError as error:
        raise click.UsageError(f"--players: {error}") from None
    setup = Setup(rules_option_value(rules, archive.settings).name if rules is not None else "", names)
    if not at_terminal():
        raise SystemExit(_take_piped(archive, path or path_for_today(Path()), setup))
    from archive.cli.terminal import Terminal  # It brings in rich and prompt_toolkit.

    keep_score(Terminal(), archive, path, setup, by_turns=by_turns)


def _take_piped(archive: Archive, path: Path, setup: Setup) -> int:
    any_refused = False
    with sole_recorder(archive, path) as book:
        if book.game.record.too_new:
            raise ArchiveError(f"{shown(path)}: {book.game.problems[0].message}")
        before = book.lines
        if setup != Setup():
            write_header(book, setup)
        for report in append_lines(book, _arriving() if sys.stdin else ()):
            tell(report_text(report))
            any_refused = any_refused or report.is_error
    click.echo(printable(f"Nothing was added to {shown(path)}." if book.lines == before else f"Saved {shown(path)}."))
    return int(any_refused)


def _arriving() -> Iterator[bytes]:
    """Yield whatever has come to standard input, without waiting for more."""
    while piece := cast(BufferedIOBase, sys.stdin.buffer).read1(MOST_BYTES):
        yield piece


def report_text(report: Report) -> str:
    first = headline(report.source, report.about) if isinstance(report.about, Problem) else printable(report.about)
    return "\n  ".join([first, *map(printable, report.advice)])
