"""The editing session, and the files under it."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from archive import Archive, ArchiveError
from archive.store import files
from archive.store.records import ChangedElsewhere
from archive.store.session import Insert, MarkPrivate, Refused, Replace, Retime, Session, edited
from engine.notation.statements import Span

TYPED = "Title:   Zoë’s night \r\n\r\n\t# mine\nHand 1"
GAME = "Rules: dirty-dora\nPlayers: Mom, Dad\nHand 1\nScore: 5, 10\n"
MARKS = {"utf-8": "", "utf-16-le": "\ufeff", "utf-16-be": "\ufeff", "utf-32-be": "\ufeff", "cp1252": ""}


@pytest.fixture
def session(home, write):
    return lambda content, name="game.rummy": Session(Archive(home), write(name, content))


@pytest.mark.parametrize(("encoding", "mark"), [*MARKS.items(), ("utf-8", "\ufeff"), ("utf-16-le", "")])
def test_an_edit_keeps_every_other_byte(encoding, mark, session):
    editing = session((mark + TYPED).encode(encoding))
    notice = editing.apply(Insert(1, ["> A note"]), Replace(4, "Hand")).notice
    assert "is read as Windows-1252" in notice if encoding == "cp1252" else notice == ""
    assert editing.path.read_bytes() == (mark + TYPED[:-2].replace("\r\n", "\r\n> A note\r\n", 1)).encode(encoding)
    assert editing.apply(Insert(1, ["> Another"])).notice == ""


def test_the_encoding_changes_only_for_a_character_that_does_not_fit(session):
    editing = session(TYPED.encode("cp1252"))
    assert "now saved as UTF-8" in editing.apply(Insert(4, ["> Q♠"])).notice
    assert editing.path.read_bytes() == f"{TYPED}\r\n> Q♠\r\n".encode()


@pytest.mark.parametrize("note", ["déjà vu", "nice ♥"])
def test_a_change_to_a_file_that_may_be_misread_shows_how_it_was_read(note, write, rummy):
    write("game.rummy", (GAME + "> René won\n").encode("mac_roman"))
    assert "'RenŽ'" in rummy("note", "game.rummy", note).stderr


def test_a_file_that_is_not_unicode_gets_a_note_with_a_word_as_it_was_read(write, rummy):
    write("game.rummy", (GAME + "> Zoë won\n").encode("cp1252")), write("s.csv", "Zoë,Al\n5,10\n5,0\n".encode("cp1252"))
    assert "game.rummy:5:1: note[syntax]: this file is not Unicode" in (checked := rummy("check")).stdout
    assert "if 'Zoë' is wrong" in checked.stdout and checked.exit_code == 0
    assert "Windows-1252" in rummy("import", "s.csv", "--rules", "hillbilly").stderr


@pytest.mark.parametrize("padding", ["", " "])
def test_a_file_that_fits_no_encoding_is_refused_and_loses_no_letter(padding, write, rummy):
    path = write("game.rummy", raw := f"title: François{padding}\n".encode("mac_roman"))
    assert "neither Unicode nor Windows-1252" in rummy("fmt").stderr and path.read_bytes() == raw


def test_edits_all_go_by_the_present_numbers():
    edits = (
        Insert(0, ["a"]),
        Replace(1, None),
        Retime(2, Span(5)),
        MarkPrivate(2),
        Insert(2, ["b\nc"]),
        Insert(2, ["d"]),
    )
    assert edited(["Gap", "  > x  # y", "z"], *edits) == ["a", "  @0:05 > x (private)  # y", "b", "c", "d", "z"]


def test_a_trial_writes_nothing_and_a_commit_can_be_undone_and_redone(session):
    editing = session(GAME)
    draft = edited(editing.lines, Insert(4, ["Total: 5, 15"]))
    with pytest.raises(Refused, match="Dad's total comes to 10"):
        editing.check(draft)
    assert not editing.trial(draft).valid and editing.path.read_text() == GAME
    change = editing.commit(draft)
    assert (change.added, [problem.code for problem in change.problems]) == (["Total: 5, 15"], ["wrong-score"])
    assert editing.undo().removed == change.added and editing.path.read_text() == GAME
    assert editing.redo().added == change.added and not editing.game.valid


def test_an_edit_made_elsewhere_is_never_overwritten_or_undone(session, write):
    editing = session("Title: Mine\n")
    editing.apply(Insert(1, ["> One"]))
    path = write("game.rummy", "Title: Ours\n")
    with pytest.raises(ChangedElsewhere):
        editing.apply(Insert(1, ["> Two"]))
    with editing.editing() as was_changed:
        assert was_changed and editing.record.title == "Ours"
    with pytest.raises(ArchiveError, match="nothing to undo"):
        editing.undo()
    assert path.read_text() == "Title: Ours\n"


def test_threads_that_share_a_session_lose_no_edit(session):
    editing = session("Title: Mine\n")

    def add(number):
        with editing.editing():
            editing.apply(Insert(len(editing.lines), [f"> {number}"]))

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(add, range(40)))
    assert sorted(editing.path.read_text().splitlines()[1:]) == sorted(f"> {number}" for number in range(40))


def test_threads_that_write_one_file_each_have_their_own_temporary_one(home):
    contents = [bytes([number]) * 200_000 for number in range(40)]
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda content: files.write_whole(home / "cache", content), contents))
    assert (home / "cache").read_bytes() in contents and len(list(home.iterdir())) == 1


def test_the_litter_of_a_killed_save_is_cleared_but_not_a_save_under_way(home, session, write):
    editing, other, busy = session(GAME), write("other.rummy", GAME), write("busy.rummy", GAME)
    for path in (editing.path, other, busy):
        write(f".123-{files._digest(path)}.saving", "half")
    with files.locked(busy):
        editing.apply(Insert(1, ["> A note"]))
    assert [path.name for path in home.glob(".*.saving")] == [f".123-{files._digest(busy)}.saving"]


def test_a_link_and_the_files_permissions_survive(home, write):
    write("real.rummy", "Title: Mine\n").chmod(0o600)
    (link := home / "link.rummy").symlink_to("real.rummy")
    Session(Archive(home), link).apply(Insert(1, ["> A note"]))
    assert link.is_symlink() and (home / "real.rummy").stat().st_mode & 0o777 == 0o600
    assert "A note" in (home / "real.rummy").read_text()


def test_a_rename_that_windows_refuses_for_a_moment_is_tried_again(session, monkeypatch):
    refusals, replace = [PermissionError(13, "in use")] * 2, Path.replace

    def reluctant(self, target):
        if refusals:
            raise refusals.pop()
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", reluctant)
    editing = session("Title: Mine\n")
    editing.apply(Insert(1, ["> A note"]))
    assert editing.path.read_text() == "Title: Mine\n> A note\n" and not refusals


@given(
    st.lists(
        st.sampled_from(["Mom: ", "Zoë", "−25", "5♥ 6♥", "…", "“so”", "½", "妈妈", "?;,", "1,040", "£5"]), max_size=8
    ),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]),
)
def test_short_texts_read_back_in_every_encoding(words, encoding):
    raw = ("Title: " + " ".join(words) + "\n").encode(encoding, errors="replace")
    assert files.decoded(raw).text == raw.decode(encoding)
