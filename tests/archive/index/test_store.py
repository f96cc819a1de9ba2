import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from archive.store.folder import Archive

pytestmark = pytest.mark.usefixtures("family")


@pytest.fixture
def replayed(monkeypatch):
    """The titles of the records that have been replayed."""
    titles, replay = [], Archive.replay
    monkeypatch.setattr(Archive, "replay", lambda self, record: titles.append(record.title) or replay(self, record))
    return titles


def test_only_what_has_changed_is_replayed(rummy, write, home, replayed):
    rummy("list")
    replayed.clear()
    rummy("list")
    rummy("stats")
    write("rummy.toml", '[people]\nNana = ["Mom"]')
    assert "Nana 5,000" in rummy("list", "--player", "Nana").stdout
    assert replayed == []

    write("eve.rummy", "Title: Boxing Day\nRules: hillbilly\nPlayers: Dad, Kid")
    (home / "a-tape.rummy").unlink()
    assert len(rummy("list").stdout.splitlines()) == 3
    assert "eve.rummy" not in rummy("list", "--player", "Nana").stdout
    assert replayed == ["Boxing Day"]


def test_a_change_of_rules_is_noticed(rummy, write):
    write("ours.rummy", "Rules: ours\nPlayers: A, B\nHand\nScore: 300 0")
    for target, result in ((300, "A 300 (won), B 0"), (400, "A 300, B 0")):
        write("rummy.toml", f'[rules.ours]\nextends = "hillbilly"\ntarget = {target}')
        assert result in rummy("list", "--rules", "ours").stdout


def run_sql(index, sql):
    with closing(sqlite3.connect(index)) as database:
        database.executescript(sql)


DAMAGE = {
    "deleted": lambda index: index.unlink(),
    "emptied": lambda index: index.write_bytes(b""),
    "truncated": lambda index: index.write_bytes(index.read_bytes()[:5000]),
    "not a database": lambda index: index.write_text("Dear Gran," * 100),
    "another program's": lambda index: run_sql(index, "DROP TABLE game; CREATE TABLE game (id, name)"),
    "another version's": lambda index: run_sql(index, "UPDATE stamp SET digest = 'old'; DELETE FROM seat"),
    "a table lost": lambda index: run_sql(index, "DROP TABLE seat"),
    "garbled": lambda index: run_sql(index, "UPDATE game SET summary = '[1]'"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_index_heals(rummy, home, replayed, damage):
    expected = rummy("list", "--player", "Gran").output
    DAMAGE[damage](home / ".rummy/index.sqlite")
    assert rummy("list", "--player", "Gran").output == expected
    replayed.clear()
    assert rummy("list", "--player", "Gran").output == expected
    assert replayed == []


def test_a_read_only_archive(rummy, home, monkeypatch, tmp_path_factory):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    home.chmod(0o555)
    monkeypatch.setattr(os, "access", lambda path, mode: path != home)  # The administrator can write anywhere.
    try:
        assert "Gran 5,000 (won)" in rummy("list").stdout
    finally:
        home.chmod(0o755)
    assert not (home / ".rummy").exists()


def test_with_nowhere_to_keep_the_index_the_answer_still_comes(rummy, home):
    (home / ".rummy/index.sqlite").mkdir(parents=True)
    assert "Gran 5,000 (won)" in rummy("list", "--text", "pie").stdout


def test_two_commands_at_once(rummy):
    names = ("list", "stats")
    running = [subprocess.Popen([sys.executable, "-m", "archive", name], stdout=subprocess.PIPE) for name in names]
    results = [(process.communicate()[0].decode(), process.returncode) for process in running]
    assert results == [(rummy(name).stdout, 0) for name in names]
