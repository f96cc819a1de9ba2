from __future__ import annotations

from pathlib import Path

import click

from archive.cli.common import ANY_PATH, FILE, record_to_start, tell
from archive.errors import shown
from archive.store.folder import RECORD_ENDINGS
from archive.store.notes import add_note
from engine.notation.text import printable


@click.command("note")
@click.argument("file", type=ANY_PATH)
@click.argument("words", metavar="TEXT", nargs=-1)
@click.option("--hand", type=click.IntRange(min=1), metavar="N", help="Put the note on this hand.")
@click.option("--turn", type=click.IntRange(min=1), metavar="N", help="Put it on this turn of the hand, from 1.")
@click.option("--photo", type=FILE, help="Add a picture, with TEXT as its caption. It is copied into the archive.")
def command(file: Path, words: tuple[str, ...], hand: int | None, turn: int | None, photo: Path | None) -> None:
    """Add a note or a photo to a game, a hand or a turn.

    Notes are published with the game. No other line of the record is changed. A photo can start a new record.

    \b
    Example:
      rummy note games/christmas.rummy --hand 3 "Gran's first joker in a year"
      rummy note games/christmas.rummy --photo paper.jpg "The score paper"
    """
    text = " ".join(words)
    if turn and not hand:
        raise click.UsageError("--turn counts the turns of one hand, so it needs --hand")
    if not text.strip() and not photo:
        raise click.UsageError("give the note's text, in quotes, or a --photo")
    if not file.name.lower().endswith(RECORD_ENDINGS):
        raise click.UsageError(f"{file} is not a record: its name does not end in .rummy")
    if not file.exists() and not photo:
        raise click.UsageError(f"{file} does not exist; only a --photo can start a record")
    after, change = add_note(record_to_start(file), text, hand, turn, photo)
    tell(change.notice)
    if not change.added:
        click.echo(printable(f"{shown(file)} already has this photo, on line {after}."))
        return
    click.echo(printable(f"{'Added to' if change.before.lines else 'Started'} {shown(file)}:"))
    for number in range(max(after, 1), after + len(change.added) + 1):
        shown_line = f"{number:>5} {'+' if number > after else ' '} {change.after.lines[number - 1]}"
        click.secho(printable(shown_line), fg="green" if number > after else None)
