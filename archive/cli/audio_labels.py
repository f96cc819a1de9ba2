"""`rummy audio labels` and `rummy audio transcribe`: words with times, into and out of a record."""

from __future__ import annotations

from pathlib import Path

import click

from archive.audio.labels import audacity_track, read_labels, webvtt_text
from archive.audio.tapes import open_side, recording_of
from archive.audio.timeline import Recording
from archive.audio.times import chosen_side
from archive.audio.transcripts import DRAFT_NOTE, draft_path, import_labels, labels_of, load_model, transcribe
from archive.cli.common import ANY_PATH, FILE, progress_bar, tell
from archive.cli.reports import notice_text
from archive.errors import ArchiveError, Notice
from archive.publish.plan import entry_for
from archive.store.files import write_whole
from archive.store.folder import Archive
from archive.store.session import Session
from archive.store.sites import refuse_inside_site
from engine.notation.keys import name_fault
from engine.privacy.marks import marks_of
from engine.wording import counted

tape_option = click.option("--tape", metavar="NAME", help="Which of the record's recordings, by name or number.")


@click.group()
def labels() -> None:
    """Bring in Audacity labels or subtitles, or write labels out.

    \b
    Example:
      rummy audio labels import games/christmas.rummy side-a.txt
    """


@labels.command("import")
@click.argument("record", type=FILE)
@click.argument("file", type=FILE)
@tape_option
@click.option("--speaker", default="Someone", show_default=True, help="Who says the subtitles that name nobody.")
def import_command(record: Path, file: Path, tape: str | None, speaker: str) -> None:
    """Add an Audacity label track, an SRT or a WebVTT file to a record, placed by time.

    \b
    Example:
      rummy audio labels import games/christmas.rummy christmas.draft.vtt
    """
    if fault := name_fault(speaker):
        raise click.BadParameter(f"'{speaker}' {fault}", param_hint="--speaker")
    session = Session(Archive.around(record), record)
    side = chosen_side(session, tape)
    opened = open_side(session.archive, record, side)
    recording = opened if isinstance(opened, Recording) else None
    private = entry_for(session.archive, record).tapes[side.number].private if recording else ()
    told: list[str] = []
    done = import_labels(session, side, recording, read_labels(file, told), speaker, private)
    warnings = (notice_text(Notice.of(record, warning)) for warning in marks_of(session.record).warnings)
    tell("\n".join([*told, *done.notices, *warnings]))
    click.echo(f"{counted(done.added, 'line')} added, {done.timed} given a time, {done.already} already there.")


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
    archive = Archive.around(record)
    side = chosen_side(Session(archive, record), tape)
    recording = recording_of(archive, record, side)
    loaded = load_model(model)
    with progress_bar(f"Transcribing {recording.path.name}", recording.seconds) as advance:
        marked = entry_for(archive, record).tapes[side.number].marked_edits
        passages = list(transcribe(loaded, recording, marked, language, advance))
    if not passages:
        raise ArchiveError(f"no speech was heard on {recording.path.name}")
    draft = draft_path(record, side.number)
    write_whole(draft, webvtt_text(passages, DRAFT_NOTE).encode())
    which = f" --tape {side.number}" if tape else ""
    click.echo(f"Wrote {draft}, which is never published. Correct it, and then:")
    click.echo(f'  rummy audio labels import "{record}" "{draft}"{which}')
