"""`rummy check`, and the repairs that it offers."""

from __future__ import annotations

from collections import Counter
from pathlib import Path

import click

from archive.checking import check_record, game_json
from archive.cli.common import ANY_PATH, Paths, Records, json_option, print_json, tell
from archive.cli.reports import headline, notice_text, problem_text
from archive.store.folder import Archive
from archive.store.records import read_record
from engine.checker.results import Replay
from engine.notation.text import printable
from engine.problems import Fix, Problem
from engine.wording import counted, listed


@click.command("check")
@click.argument("paths", cls=Paths, metavar="[PATH]...", nargs=-1, type=ANY_PATH)
@json_option
@click.option("--fix", is_flag=True, help="Show each repair, and ask before making it.")
def command(paths: tuple[Path, ...], as_json: bool, fix: bool) -> None:
    """Replay records, and say what cannot have happened.

    A PATH is a record or a folder of them; the default is the current folder. The exit status is 0 with no errors,
    1 with errors, and 2 if the command itself was wrong.

    \b
    Example:
      rummy check games/christmas.rummy
    """
    if fix and as_json:
        raise click.UsageError("--fix asks questions, so it cannot be used with --json")
    records = Records(paths)
    games = []
    found: Counter[str] = Counter()
    for path, archive in records:
        game = check_record(archive, path, read_record(path, noting_encoding=True))
        if fix and any(problem.fixes for problem in game.problems):
            game = offer_repairs(archive, path)
        found.update(["record", *(problem.severity for problem in game.problems)])
        if as_json:
            games.append(game_json(str(path), game))
        else:
            for problem in game.problems:
                click.echo(problem_text(str(path), problem, game) + "\n")
    found += _check_files(records)
    if as_json:
        print_json({"games": games})
    elif found:
        problems = [counted(found[severity], severity) for severity in ("error", "warning", "note") if found[severity]]
        click.echo(f"Checked {counted(found['record'], 'record')}: {listed(problems) or 'no problems'}.")
    raise SystemExit(records.exit_status(errors=found["error"] > 0))


def _check_files(records: Records) -> Counter[str]:
    """Tell of files that may be records, and of copies, in the folders that were named."""
    found: Counter[str] = Counter()
    for folder in records.surveys:
        from archive.store.twins import twins_among, twins_warning

        for path, why in folder.unread.items():
            tell(
                printable(f"{path}: error: {why}") + "\n  Until then no sound is published, nor any talk from a tape.\n"
            )
            found["error"] += 1
        for twins in twins_among([*folder.records, *folder.unread]):
            tell(notice_text(twins_warning(twins)) + "\n")
            found["warning"] += 1
    return found


def offer_repairs(archive: Archive, path: Path) -> Replay:
    """Gives the game as it stands afterwards. Each repair is saved at once, and the record is then checked afresh."""
    from archive.store.session import Replace, Session  # Start-up time matters, and most checks mend nothing.

    session = Session(archive, path)
    passed_over: set[Problem] = set()
    while True:
        game = check_record(archive, path, session.record)
        problem = next((problem for problem in game.problems if problem.fixes and problem not in passed_over), None)
        if problem is None:
            return game
        if fix := _chosen(path, problem, session.lines):
            tell(session.apply(Replace(fix.line, fix.text)).notice)
            click.echo(f"Mended line {fix.line}.\n")
        else:
            passed_over.add(problem)


def _chosen(path: Path, problem: Problem, lines: list[str]) -> Fix | None:
    click.echo(headline(str(path), problem))
    for fix in problem.fixes:
        click.echo(f"  {printable(fix.reason)}")
        old, new = lines[fix.line - 1], fix.text.split("\n")
        if old not in new:
            click.secho(f"{fix.line:>5} - {printable(old)}", fg="red")
        for offset, line in enumerate(new):
            sign, colour = (" ", None) if line == old else ("+", "green")
            click.secho(f"{fix.line + offset:>5} {sign} {printable(line)}", fg=colour)
        if click.confirm("  Make this change?", default=False):
            return fix
    click.echo()
    return None
