"""`rummy audio`. The commands for the words on a tape are in `audio_labels`."""

from __future__ import annotations

import os
from collections import Counter
from pathlib import Path

import click

from archive.audio.checksums import LIST_NAME, verify
from archive.audio.tapes import attach, recording_of
from archive.audio.timeline import recording_at
from archive.audio.times import chosen_side, finish_shift, read_seconds, shift
from archive.cli.audio_labels import labels, rename_command, suggest_command, tape_option, transcribe_command
from archive.cli.common import (
    ANY_PATH,
    FILE,
    archive_argument,
    json_option,
    print_json,
    record_to_start,
    tell,
)
from archive.cli.open_command import run_app
from archive.cli.reports import in_words
from archive.errors import ArchiveError, shown
from archive.store.folder import Archive
from archive.store.media import find_media
from archive.store.session import Session
from archive.store.settings import SETTINGS_NAME
from engine.notation.text import printable
from engine.wording import counted, listed


def _seconds(ctx: click.Context, option: click.Parameter, text: str | None) -> float | None:
    try:
        return None if text is None else read_seconds(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


@click.group("audio", commands=[labels, rename_command, suggest_command, transcribe_command])
def command() -> None:
    """Link tapes to records, and look after them. A recording itself is never changed.

    \b
    Example:
      rummy audio attach games/christmas.rummy side-a.mp3
      rummy audio mark games/christmas.rummy
    """


@command.command("attach")
@click.argument("record", type=ANY_PATH)
@click.argument("file", type=FILE)
@click.option("--offset", metavar="TIME", callback=_seconds, help="Where on the recording the record's clock started.")
@click.option("--from-line", type=click.IntRange(min=1), metavar="N", help="The first line that is on this side.")
def attach_command(record: Path, file: Path, offset: float | None, from_line: int | None) -> None:
    """Give a record its recording, copying it into the archive if it is outside. It can start a new record.

    \b
    Example:
      rummy audio attach games/tonight.rummy voice-memo.m4a --offset 0:12
      rummy audio attach games/christmas.rummy side-b.mp3 --from-line 52
    """
    for message in filter(None, attach(record_to_start(record), file, offset or 0, from_line)):
        click.echo(in_words(message))


@command.command("shift")
@click.argument("file", type=ANY_PATH)
@click.option(
    "--offset", metavar="TIME", callback=_seconds, help="How much later everything now is; minus for earlier."
)
@click.option("--scale", type=click.FloatRange(0.25, 4), default=1.0, help="New length over old, if the speed differs.")
def shift_command(file: Path, offset: float | None, scale: float) -> None:
    """Move a recording's times in every record that uses it, after the tape has been copied afresh.

    \b
    Example:
      rummy audio shift audio/side-a.mp3 --offset -3.5
    """
    here = Archive.around(Path())
    archive = here if (here.root / SETTINGS_NAME).exists() or not file.exists() else Archive.around(file)
    if finish_shift(archive):
        click.echo("An earlier shift was interrupted, and has now been finished. Nothing else was moved.")
        return
    if not offset and scale == 1:
        raise click.UsageError("say how far to move the times, as in --offset 2.5 or --offset -1:10")
    path = file.resolve() if file.exists() else find_media(archive, archive.root / "_", str(file))
    moved = shift(archive, recording_at(archive, path), lambda time: time * scale + (offset or 0))
    if not moved:
        raise ArchiveError(f"no record in {archive.root} uses {file}")
    for record, times in moved.items():
        click.echo(f"{shown(record)}: moved {counted(times, 'time')}")


@command.command("mark")
@click.argument("record", type=FILE)
@tape_option
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
def mark_command(record: Path, tape: str | None, no_browser: bool) -> None:
    """Open a tape in the tape room, in your browser, to mark lines, stories, bleeps and private stretches.

    \b
    Example:
      rummy audio mark games/christmas.rummy
    """
    session = Session(archive := Archive.around(record), record)
    side = chosen_side(session, tape)
    recording_of(archive, record, side)
    greeting = "Marking at {}\nPress Finish there, or Ctrl-C here, to stop."
    run_app(archive.root, None, no_browser, greeting, Path(os.path.normpath(record.absolute())), side.number)
    click.echo(f"Every mark that the page confirmed is saved in {record}.")


@command.command("verify")
@archive_argument
@click.option("--accept", is_flag=True, help="Take the files as they now are, for changes that you made on purpose.")
@json_option
def verify_command(folder: Path, accept: bool, as_json: bool) -> None:
    """Check that no tape or photo has changed or gone, against a list of checksums kept beside them.

    \b
    Example:
      rummy audio verify
    """
    findings = list(verify(Archive.around(folder), accept=accept))
    states = Counter(finding.state for finding in findings)
    harmed = bool(states["unreadable"] or (not accept and (states["changed"] or states["gone"])))
    if as_json:
        print_json({"files": [{"file": shown(path), "state": state} for path, state in findings]})
    else:
        for path, state in findings:
            if state != "ok":
                click.secho(printable(f"{state}: {shown(path)}"), fg=None if state == "new" else "red")
        summary = listed(f"{number} {state}" for state, number in states.items())
        click.echo(
            f"{counted(len(findings), 'file')}: {summary}." if findings else "There are no tapes or photos here."
        )
    if harmed:
        tell(f"Restore those from a backup. If you changed them yourself, --accept brings {LIST_NAME} up to date.")
    raise SystemExit(int(harmed))


@command.command("clip")
@click.argument("record", type=FILE)
@click.option("--story", metavar="TITLE", help="The story to cut, by its title or part of it.")
@click.option("--hand", type=int, metavar="N", help="The hand to cut.")
@click.option("--from", "since", metavar="TIME", callback=_seconds, help="Or any stretch, from here.")
@click.option("--to", "until", metavar="TIME", callback=_seconds, help="Where that stretch ends.")
@tape_option
@click.option("-o", "--output", type=ANY_PATH, help="A new .mp3, .m4a or .wav file. [default: named after the clip]")
def clip_command(
    record: Path,
    story: str | None,
    hand: int | None,
    since: float | None,
    until: float | None,
    tape: str | None,
    output: Path | None,
) -> None:
    """Cut a story or a hand into a file to send to someone, with the same silences and bleeps as the site.

    A story comes without its skips, and is tagged with its title, teller and year.

    \b
    Example:
      rummy audio clip games/christmas.rummy --story "the creek" -o creek.mp3
    """
    from archive.publish.clips import Cut, make_clip

    if (story is not None) + (hand is not None) + (since is not None or until is not None) != 1:
        raise click.UsageError("say what to cut, with one of --story, --hand, or --from and --to")
    session = Session(Archive.around(record), record)
    target = make_clip(session, Cut(story, hand, since, until, tape), output)
    if session.record.header.publish == "no":
        tell("This record says 'Publish: no', so take care whom you send this to.")
    click.echo(f"Wrote {target}")
