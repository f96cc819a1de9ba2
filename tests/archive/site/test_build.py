"""`rummy build`: its folder, its bad input, its addresses and its cache."""

import shutil

import pytest

from archive.store.folder import Archive
from engine.players.simulation import simulate
from engine.rules import BUILT_IN
from tests.tones import published_bytes

GAME = "Title: Christmas\nDate: 1990-12-24\nRules: hillbilly\nPlayers: Mom, Dad\nHand 1\nScore: 100, 50\n"


def page(home, address):
    return (home / "site" / address).read_text("utf-8")


def test_an_empty_archive_says_what_to_do_next(home, rummy):
    assert rummy("build").exit_code == 0
    assert "add a game or a score sheet" in page(home, "index.html")


def test_a_broken_hand_is_marked_and_an_unreadable_record_withheld(home, write, rummy):
    write("good.rummy", GAME), write("wrong.rummy", GAME + "Total: 100, 55\n"), write("typo.rummy", GAME + "Totl\n")
    result = rummy("build")
    assert result.exit_code == 1 and "Published 2 records" in result.stdout and "withheld 1" in result.stdout
    assert "This hand has an error" in page(home, "games/wrong.html")
    assert "has an error" not in page(home, "games/good.html") and not (home / "site/games/typo.html").exists()


def test_the_turn_at_fault_is_pointed_out(home, write, rummy):
    write("game.rummy", "Rules: dirty-dora\nPlayers: A, B\nHand 1\nA: draw, discard 2C\nB: take 9S\nA: draw\n")
    rummy("build")
    turns = page(home, "games/game.html").split('<li id="h1-t')[1:]
    assert ["The error is in this line." in turn for turn in turns] == [False, True, False]


def test_addresses_are_distinct_plain_and_do_not_change_as_games_come(home, write, rummy):
    names = [
        "eve.rummy",
        "Eve.rummy",
        "eve.rummy.txt",
        "1990/eve.rummy",
        "1990-eve.rummy",
        "圣诞.rummy",
        "Ёлка.rummy",
        "con.rummy",
    ]
    seen = set()
    for name in names:
        write(name, GAME)
        rummy("build")
        pages = {path.name for path in home.glob("site/games/*.html")}
        assert seen < pages
        seen = pages
    assert len({name.lower() for name in seen}) == len(names) and all(map(str.isascii, seen)) and "con.html" not in seen


def test_a_folder_that_is_someone_elses_is_refused(home, write, rummy):
    write("game.rummy", GAME), write("site/letter.txt", "Dear Ray")
    assert "was not made by rummy build" in rummy("build").stderr
    assert "holds the archive itself" in rummy("build", "-o", ".").stderr
    assert [path.name for path in home.glob("site/*")] == ["letter.txt"]


def test_only_its_own_stale_files_are_removed(home, write, rummy):
    record = write("game.rummy", GAME.replace("Christmas", "Lammas"))
    rummy("build")
    assert b"Lammas" in published_bytes(home / "site")
    write("site/CNAME", "ours.example"), record.unlink()
    rummy("build")
    assert b"Lammas" not in published_bytes(home / "site") and page(home, "CNAME") == "ours.example"


CHANGES = {
    "a game": ("1.rummy", GAME),
    "a new game": ("9.rummy", GAME),
    "the title": ("rummy.toml", 'title = "Ours"'),
    "the people": ("rummy.toml", '[people]\n"Adaline" = ["Ada"]'),
    "a template": ("templates/parts/sheet.html", "<p>Our own sheet</p>"),
    "a stylesheet": ("templates/assets/extra.css", "body { color: navy }"),
    "a published page": ("site/games/1.html", "scribble"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_rebuild_gives_the_bytes_of_a_cold_build(change, home, write, rummy):
    for seed in (1, 2):
        write(f"{seed}.rummy", simulate(BUILT_IN["dirty-dora"], 2, seed))
    rummy("build")
    before = published_bytes(home / "site")
    write(*CHANGES[change])
    rummy("build")
    shutil.rmtree(home / ".rummy")
    rummy("build", "-o", "cold")
    assert published_bytes(home / "site") == published_bytes(home / "cold")
    assert (published_bytes(home / "site") == before) == (change == "a published page")


def test_a_rebuild_replays_only_what_changed(home, write, rummy, monkeypatch):
    write("a.rummy", GAME), write("b.rummy", GAME)
    rummy("build")
    write("b.rummy", GAME.replace("Christmas", "Easter"))
    replayed, replay = [], Archive.replay
    monkeypatch.setattr(Archive, "replay", lambda self, record: replayed.append(record.title) or replay(self, record))
    rummy("build")
    assert replayed == ["Easter"]
    monkeypatch.setattr("archive.store.caches.program_stamp", lambda: "a later version")
    rummy("build")
    assert replayed == ["Easter", "Christmas", "Easter"]


def test_a_mistake_in_an_own_template_is_named(write, rummy):
    write("game.rummy", GAME), write("templates/game.html", "fine\n{{ nothing.at_all }}")
    assert "game.html:2: this template cannot be used" in rummy("build").stderr


def test_search_engines_are_asked_to_keep_out_unless_the_settings_say_so(home, write, rummy):
    write("game.rummy", GAME)
    for settings, kept_out in (("", True), ("search-engines = true", False)):
        write("rummy.toml", settings)
        rummy("build")
        pages = set(home.glob("site/**/*.html")) - {home / "site/pad/index.html"}
        assert {"noindex" in path.read_text("utf-8") for path in pages} == {kept_out}
        assert "noindex" in page(home, "pad/index.html")


def test_no_page_grows_with_the_archive(home, write, rummy):
    sizes = []
    for count in (130, 260):
        for number in range(count):
            write(f"{number}.rummy", GAME)
        rummy("build")
        sizes.append(max(path.stat().st_size for path in home.glob("site/**/*.html")))
    assert sizes[1] < 1.1 * sizes[0]


def test_other_names_are_published_only_if_neither_they_nor_their_owner_is_hidden(home, write, rummy):
    write("rummy.toml", '[people]\nOpal = ["Gran", "[[Zebedee]]"]\n"[[Quincy]]" = ["Yardley"]\nXena = ["Wombat"]')
    write("game.rummy", GAME.replace("Mom, Dad", "Opal, Quincy"))
    write("kept.rummy", "Publish: no\n" + GAME.replace("Mom, Dad", "Xena, Opal"))
    rummy("build")
    assert "Also known as Gran." in page(home, "people/opal.html")
    site = published_bytes(home / "site").lower()
    assert not [name for name in (b"zebedee", b"quincy", b"yardley", b"xena", b"wombat") if name in site]


def test_an_archive_with_nothing_published_gives_no_hidden_name_in_its_rules(home, write, rummy):
    write("rummy.toml", '[people]\n"[[Quincy]]" = []\n[rules.quincy]\nextends = "hillbilly"\ntitle = "Quincy rules"')
    rummy("build")
    assert len(list(home.glob("site/rules/*.pad.html"))) > 3 and b"quincy" not in published_bytes(home / "site").lower()
