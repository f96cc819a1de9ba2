from __future__ import annotations

from collections import Counter
from pathlib import Path

import click

from archive.checking import check_record
from archive.cli.common import ANY_PATH, Records, json_option, print_json, tell
from archive.record_file import read_record
from archive.reports import game_json, printable, problem_text
from archive.twins import twins_among, twins_warning
from engine.wording import counted, listed


@click.command("check")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=ANY_PATH)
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
        game = check_record(archive, path, read_record(path))
        if fix and any(problem.fixes for problem in game.problems):
            from archive.cli.fixing import offer_repairs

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
        for path, why in folder.unread.items():
            tell(
                printable(f"{path}: error: {why}") + "\n  Until then no sound is published, nor any talk from a tape.\n"
            )
            found["error"] += 1
        for twins in twins_among([*folder.records, *folder.unread]):
            tell(twins_warning(twins) + "\n")
            found["warning"] += 1
    return found
