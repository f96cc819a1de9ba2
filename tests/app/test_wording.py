"""What the library says for a terminal reaches the app's user in plain words."""

import ast
import re
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from archive.app import wording
from archive.app.wording import sentence
from archive.audio.whisper import load_model
from archive.errors import ArchiveError, missing_extra

JARGON = re.compile(r"\bpipx?\b|\bmodel\b|toml|\[(people|renamed)\]|\brummy [a-z]+|Unicode|1252")
GAME = "Rules: dirty-dora\nPlayers: {}\nHand 1\nScore: 5, 10\n"


@pytest.fixture
def family(app, write):
    write("rummy.toml", 'title = "Us"\n[people]\n"Walter" = ["Dad"]\n"Opall" = []\n')
    return app


def test_every_rewording_is_of_something_that_is_still_said():
    root = Path(wording.__file__).parents[2]
    sources = (path for part in ("archive", "engine") for path in (root / part).rglob("*.py"))
    trees = (ast.parse(path.read_text("utf-8")) for path in sources if not path.samefile(wording.__file__))
    said = "\n".join(str(node.value) for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant))
    for pattern in wording._REWORDINGS:
        # Messages are put together from pieces, so one of a pattern's longer runs of words has to be enough.
        runs = sorted(re.findall(r"(?<!\\)\b[A-Za-z][A-Za-z ]*[a-z]\b(?!\?)", pattern), key=len)
        assert any(run in said for run in runs[-2:] if " " in run or run == runs[-1]), pattern


def test_a_missing_extra_gives_one_line_to_paste():
    told = sentence(str(missing_extra("transcribing")))
    assert not JARGON.search(told) and re.search(r'^  uv tool install .*"$', told, re.MULTILINE)


def test_a_failed_download_is_called_that(monkeypatch):
    monkeypatch.setitem(sys.modules, "faster_whisper", SimpleNamespace(WhisperModel=None))
    with pytest.raises(ArchiveError) as failure:
        load_model("base")
    assert "internet connection" in (told := sentence(str(failure.value))) and not JARGON.search(told)


def test_doubts_about_names_lead_to_the_settings_forms(family, write):
    for number, players in enumerate(["Walter, Dad", "Waltter, Opal", "Opal, Bo", "Opal, Cy"]):
        write(f"{number}.rummy", f"Title: Game {number}\n" + GAME.format(players))
    told = family.read("/")
    assert all(words in told for words in ("counted apart", "“Game 1”: 'Waltter' is a new name", "'Opall' is close"))
    assert not JARGON.search(told)


def test_correcting_a_name_says_how_to_keep_the_old_one_off_the_site(family, write):
    write("eve.rummy", GAME.format("Walter, Rae"))
    told = family.read("/settings/rename", old="Rae", new="Ray").partition("The settings: 2 lines")[0]
    assert "“edit the settings as text”" in told and not JARGON.search(told)
    assert "edit the settings as text" in (settings := family.read("/settings")) and not JARGON.search(settings)


def test_a_name_that_is_no_longer_hidden_can_be_hidden_from_the_settings(family, write):
    write("eve.rummy", "Title: Eve\n> About [[Edna]].\n"), family.submit("/publish")
    write("eve.rummy", "Title: Eve\n> About Edna.\n")
    assert "add [[Edna]] under People in the settings" in (told := family.read("/publish")) and not JARGON.search(told)
