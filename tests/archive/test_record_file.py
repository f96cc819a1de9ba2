from pathlib import Path

import pytest

from archive.record_file import ChangedElsewhere, RecordFile

TYPED = "Title:   Zoë’s night \r\n\r\n\t# mine\nHand 1"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_edit_keeps_every_other_byte(encoding, write):
    path = write("game.rummy", TYPED.encode(encoding))
    file = RecordFile.open(path)
    file.insert(1, "> A note")
    assert file.save() == ""
    assert path.read_bytes() == TYPED.replace("\r\n", "\r\n> A note\r\n", 1).encode(encoding)


def test_the_encoding_changes_only_for_a_character_that_does_not_fit(write):
    path = write("game.rummy", TYPED.encode("cp1252"))
    file = RecordFile.open(path)
    file.append("> Q♠")
    assert "now saved as UTF-8" in file.save()
    assert path.read_bytes() == f"{TYPED}\r\n> Q♠\r\n".encode()


def test_an_edit_made_elsewhere_is_never_overwritten(write):
    file = RecordFile.open(write("game.rummy", "Title: Mine\n"))
    file.append("> A note")
    path = write("game.rummy", "Title: Ours\n")
    with pytest.raises(ChangedElsewhere):
        file.save()
    assert path.read_text() == "Title: Ours\n"


def test_a_link_and_the_files_permissions_survive(home, write):
    write("real.rummy", "Title: Mine\n").chmod(0o600)
    (home / "link.rummy").symlink_to("real.rummy")
    file = RecordFile.open(home / "link.rummy")
    file.append("> A note")
    file.save()
    assert (home / "link.rummy").is_symlink() and (home / "real.rummy").stat().st_mode & 0o777 == 0o600
    assert "A note" in (home / "real.rummy").read_text()


def test_a_rename_that_windows_refuses_for_a_moment_is_tried_again(write, monkeypatch):
    refusals, replace = [PermissionError(13, "in use")] * 2, Path.replace

    def reluctant(self, target):
        if refusals:
            raise refusals.pop()
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", reluctant)
    file = RecordFile.open(path := write("game.rummy", "Title: Mine\n"))
    file.append("> A note")
    file.save()
    assert path.read_text() == "Title: Mine\n> A note\n" and not refusals
