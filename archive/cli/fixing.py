"""`rummy check --fix`: shows each repair as a diff, and asks before it writes."""

from __future__ import annotations

from pathlib import Path

import click

from archive.checking import check_record
from archive.cli.common import tell
from archive.folder import Archive
from archive.record_file import RecordFile
from archive.reports import headline, printable
from engine.problems import Fix, Problem
from engine.replay.results import Replay


def offer_repairs(archive: Archive, path: Path) -> Replay:
    """Gives the game as it stands afterwards. Each repair is saved at once, and the record is then checked afresh."""
    file = RecordFile.open(path)
    asked_up_to = 0
    while True:
        game = check_record(archive, path, file.parse())
        problem = next((problem for problem in game.problems if problem.fixes and problem.line > asked_up_to), None)
        if problem is None:
            return game
        asked_up_to = problem.line
        if fix := _chosen(path, problem, file):
            file.replace(fix.line, fix.text)
            tell(file.save())
            click.echo(f"Mended line {fix.line}.\n")


def _chosen(path: Path, problem: Problem, file: RecordFile) -> Fix | None:
    click.echo(headline(str(path), problem))
    for fix in problem.fixes:
        click.echo(f"  {printable(fix.reason)}")
        old, new = file.lines[fix.line - 1], fix.text.split("\n")
        if old not in new:
            click.secho(f"{fix.line:>5} - {printable(old)}", fg="red")
        for offset, line in enumerate(new):
            sign, colour = (" ", None) if line == old else ("+", "green")
            click.secho(f"{fix.line + offset:>5} {sign} {printable(line)}", fg=colour)
        if click.confirm("  Make this change?", default=False):
            return fix
    click.echo()
    return None
