"""What version 2 stores and version 1 did not, in a made-up archive. The browser's tests open `pad-game.json`."""

import json
import re
import shutil
from pathlib import Path

import pytest

from archive.catalogue import analyses
from tests.frozen import assert_still_given, every_result_in
from tests.tones import published_bytes
from tests.unlocking import PASSPHRASE, unlocked

HERE = Path(__file__).parent


@pytest.fixture
def archive(home, tape):
    return shutil.copytree(HERE / "archive", home, dirs_exist_ok=True)


@every_result_in(HERE)
def test_a_command_line_still_gives_its_result(frozen, home, rummy, tape):
    assert_still_given(frozen, HERE, home, rummy)


def test_the_passphrase_still_locks_a_site_with_every_address_and_no_secret(
    archive, rummy, tmp_path_factory, monkeypatch
):
    monkeypatch.setattr(analyses, "HANDS_FOR_HOUSE_RULES", 5)  # The bots take long to learn the family's rules.
    result = rummy("build", "--lock", input=PASSPHRASE)
    assert result.exit_code == 0 and "has changed" not in result.output
    kept, made = (
        json.loads(path.read_bytes()) for path in (HERE / "archive/rummy-lock.json", archive / "site/lock.json")
    )
    assert [made[key] for key in ("salt", "rounds", "check")] == [kept[key] for key in ("salt", "rounds", "check")]
    assert b"Made up, and locked" in (archive / "site/index.html").read_bytes()
    site = unlocked(archive / "site", tmp_path_factory.mktemp("seen"))
    for address, places in json.loads((HERE / "addresses.json").read_bytes()).items():
        assert set(places) <= set(re.findall(' id="([^"]+)"', (site / address).read_text("utf-8"))), address
    assert not re.search(b"(?i)zebra|hortense|thrown out", published_bytes(site))
    assert len(list(site.glob("photos/*.jpg"))) == 2


def test_what_is_in_the_bin_can_be_put_back(archive, app):
    assert "as it was before the score pad sent a correction" in app.read("/bin")
    for binned in (HERE / "archive/.bin").iterdir():
        assert app.submit("/bin", id=binned.name) == {"go": "/"}
    assert (archive / "games/old.rummy").read_text().startswith("Title: Thrown out")
    assert "Score: Mom 30, Dad 100" in (archive / "games/2026-12-29.rummy").read_text()


def test_a_renaming_that_was_cut_short_is_taken_back(archive, rummy):
    golf = archive / "games/golf.rummy"
    golf.write_bytes((before := golf.read_bytes()).replace(b"Pat", b"Patsy"))
    shutil.copy(HERE / "unfinished-renaming.json", archive / ".rummy-unfinished")
    assert rummy("check").exit_code == 0 and golf.read_bytes() == before
