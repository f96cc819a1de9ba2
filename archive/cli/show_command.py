from __future__ import annotations

from pathlib import Path

import click

from archive.cli.common import FILE, json_option, print_json, tell
from archive.cli.views import position_json, position_lines, print_score_sheet
from archive.errors import ArchiveError
from archive.folder import Archive
from archive.record_file import read_record
from archive.reports import headline, printable
from archive.summaries import summarise
from engine.position import Position
from engine.replay.results import HandResult, Replay


@click.command("show")
@click.argument("file", type=FILE)
@click.option("--line", type=click.IntRange(min=1), metavar="N", help="Show the table as it stood after this line.")
@json_option
def command(file: Path, line: int | None, as_json: bool) -> None:
    """Print a game's score sheet, or the table at one of its lines.

    \b
    Example:
      rummy show games/christmas.rummy --line 14
    """
    game = Archive.around(file).replay(read_record(file))
    for problem in game.problems:
        if problem.severity == "error":
            tell(headline(str(file), problem))
    if line and game.record.lines:
        hand, position = _table_at(game, line, file)
        if as_json:
            print_json({"hand": hand.number, "line": line, **position_json(position)})
        else:
            click.secho(
                f"Hand {hand.number}, after line {line}: {printable(game.record.lines[line - 1].text.strip())}",
                bold=True,
            )
            click.echo("\n".join(map(printable, position_lines(position))))
    elif as_json:
        print_json(summarise(str(file), game).to_json())
    elif game.record.lines:
        print_score_sheet(game)
    raise SystemExit(0 if game.valid else 1)


def _table_at(game: Replay, line: int, file: Path) -> tuple[HandResult, Position]:
    if line > len(game.record.lines):
        raise click.UsageError(f"{file} has only {len(game.record.lines)} lines")
    hand = next((hand for hand in reversed(game.hands) if hand.written.heading.number <= line), None)
    if hand is None:
        raise ArchiveError(f"line {line} of {file} is not in a hand, so there is no table to show")
    if hand.opening is None:
        raise ArchiveError(f"hand {hand.number} of {file} is not replayed turn by turn, so there is no table to show")
    last = hand.moments[-1].line if hand.moments else hand.written.heading.number
    if line > last and hand.checked != "replayed" and hand.finished:
        tell(f"The replay of this hand stops at line {last}, so this is the table as it stood there.")
    return hand, next((moment.position for moment in reversed(hand.moments) if moment.line <= line), hand.opening)
