"""`rummy audio labels`, `rename`, `suggest` and `transcribe`: the words on a tape."""

from __future__ import annotations

from pathlib import Path

import click

from archive.arrivals import add_transcript, draft_transcript, known_voices
from archive.audio.corrections import rename_speaker
from archive.audio.labels import audacity_track, read_labels, webvtt_text
from archive.audio.times import chosen_side
from archive.audio.transcripts import labels_of
from archive.audio.voices import is_placeholder
from archive.audio.whisper import DRAFT_NOTE, draft_path
from archive.cli.common import ANY_PATH, FILE, FOLDER, json_option, print_json, progress_bar, tell
from archive.cli.reports import notice_text
from archive.errors import ArchiveError, Notice
from archive.store.files import write_whole
from archive.store.folder import Archive
from archive.store.session import Session
from archive.store.sites import refuse_inside_site
from engine.notation.keys import name_fault
from engine.notation.spelling import spell
from engine.notation.statements import Speech
from engine.notation.text import printable
from engine.notation.times import spell_stretch, spell_time
from engine.privacy.marks import marks_of
from engine.wording import counted, listed

tape_option = click.option("--tape", metavar="NAME", help="Which of the record's recordings, by name or number.")


@click.group()
def labels() -> None:
    """Bring in a transcript or Audacity labels, or write labels out.

    \b
    Example:
      rummy audio labels import games/christmas.rummy side-a.txt
    """


@labels.command("import")
@click.argument("record", type=FILE)
@click.argument("file", type=FILE)
@tape_option
@click.option("--speaker", default="Someone", show_default=True, help="Who is speaking until the file names someone.")
def import_command(record: Path, file: Path, tape: str | None, speaker: str) -> None:
    """Add a transcript or an Audacity label track to a record, placed by time.

    It reads subtitles, Whisper's JSON, Word files, and text with times in it. Corrected words replace the old ones.

    \b
    Example:
      rummy audio labels import games/christmas.rummy christmas.draft.vtt
    """
    if fault := name_fault(speaker):
        raise click.BadParameter(f"'{speaker}' {fault}", param_hint="--speaker")
    session = Session(Archive.around(record), record)
    told: list[str] = []
    known = [*known_voices(session), speaker]
    done = add_transcript(session, chosen_side(session, tape), read_labels(file, known, told), speaker)
    warnings = (notice_text(Notice.of(record, warning)) for warning in marks_of(session.record).warnings)
    tell("\n".join([*told, *done.notices, *warnings]))
    click.echo(done.summary)
    if strangers := [name for name in _speakers(session) if name not in known or is_placeholder(name)]:
        tell(printable(f"The speakers include {listed(strangers)}."))
    if unnamed := next(filter(is_placeholder, strangers), None):
        tell(printable(f'To name one: rummy audio rename "{record}" "{unnamed}" NAME'))


def _speakers(session: Session) -> list[str]:
    return list(dict.fromkeys(line.says.speaker for line in session.record.lines if isinstance(line.says, Speech)))


@click.command("rename")
@click.argument("record", type=FILE)
@click.argument("speaker")
@click.argument("name")
@tape_option
def rename_command(record: Path, speaker: str, name: str, tape: str | None) -> None:
    """Give one of a record's speakers another name, on every line that they say.

    \b
    Example:
      rummy audio rename games/christmas.rummy SPEAKER_01 Mom
    """
    session = Session(Archive.around(record), record)
    sides = [chosen_side(session, tape)] if tape else session.readable().timeline.sides
    click.echo(f"Renamed {printable(speaker)} on {counted(rename_speaker(session, sides, speaker, name), 'line')}.")


@click.command("suggest")
@click.argument("record", type=FILE)
@click.option("--yes", is_flag=True, help="Take every cut without asking.")
@click.option("--model", type=FOLDER, help="A folder with the sentence model in it. [default: downloaded once]")
@json_option
def suggest_command(record: Path, yes: bool, model: Path | None, as_json: bool) -> None:
    """Find the card play inside each story, and offer to skip it. The whole tape keeps everything.

    It goes by the record's timed talk and turns. With --json nothing is changed.

    \b
    Example:
      rummy audio suggest games/christmas.rummy
    """
    from archive.audio.card_talk import CardTalk
    from archive.audio.skips import add_skip, suggested_skips

    session = Session(Archive.around(record), record)
    timeline = session.readable().timeline
    skips = suggested_skips(timeline, CardTalk(model).chances)
    if as_json:
        tapes = [{"tape": skip.side} if timeline.sides[2:] else {} for skip in skips]
        print_json({"skips": [{"start": s.start, "end": s.end, **tape} for s, tape in zip(skips, tapes, strict=True)]})
        return
    taken = 0
    for skip in skips:
        on_tape = f" of tape {skip.side}" if timeline.sides[2:] else ""
        click.secho(printable(f"\n{skip.story}: {spell_stretch((skip.start, skip.end))}{on_tape}"), bold=True)
        for line in filter(None, (skip.before, *skip.lines, skip.after)):
            is_cut = line in skip.lines
            words = spell(line.says) if line.says else ""
            when = spell_time(line.time.start) if line.time else ""
            click.secho(printable(f"  {'cut ' if is_cut else 'keep'} {when:>7}  {words}"), dim=not is_cut)
        if yes or click.confirm("Skip this?", default=None):
            tell(add_skip(session, skip))
            taken += 1
    if not any(part.time for story in timeline.stories for part in story.parts):
        click.echo(
            f"{record} has no timed story yet. Mark one with rummy audio mark, or write: @12:41-15:02 Story: title"
        )
    elif not skips:
        click.echo("No card play was found in the stories' timed talk.")
    else:
        click.echo(f"\n{counted(taken, 'Skip line')} added to {record}. To undo one, take its line out.")


@labels.command("export")
@click.argument("record", type=FILE)
@tape_option
@click.option("-o", "--output", type=ANY_PATH, help="A new file. [default: print the labels]")
def export_command(record: Path, tape: str | None, output: Path | None) -> None:
    """Write a record's timed lines as an Audacity label track. Private ones are included.

    \b
    Example:
      rummy audio labels export games/christmas.rummy -o side-a.txt
    """
    session = Session(Archive.around(record), record)
    track = audacity_track(labels_of(session.record, chosen_side(session, tape)))
    if output is None:
        click.echo(track, nl=False)
    elif output.exists() and output.read_bytes() != track.encode():
        raise ArchiveError(f"{output} already exists, and was left alone")
    else:
        refuse_inside_site(output)
        write_whole(output, track.encode())
        tell(f"Wrote {output}. In Audacity, choose File, Import, Labels.")


@click.command("transcribe")
@click.argument("record", type=FILE)
@tape_option
@click.option("--model", default="base", show_default=True, help="A Whisper model's name, or its folder.")
@click.option("--language", metavar="CODE", help="Such as en. [default: guessed from the start of the tape]")
def transcribe_command(record: Path, tape: str | None, model: str, language: str | None) -> None:
    """Make a draft transcript of a record's tape, on this computer, for you to correct and then import.

    \b
    Example:
      rummy audio transcribe games/christmas.rummy --language en
    """
    session = Session(Archive.around(record), record)
    side = chosen_side(session, tape)
    passages = draft_transcript(session, side, model, language, progress_bar, tell)
    draft = draft_path(record, side.number)
    write_whole(draft, webvtt_text(passages, DRAFT_NOTE).encode())
    which = f" --tape {side.number}" if tape else ""
    click.echo(f"Wrote {draft}, which is never published. Correct it, and then:")
    click.echo(f'  rummy audio labels import "{record}" "{draft}"{which}')
