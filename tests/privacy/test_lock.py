"""A locked site shows its host nothing, holds nothing private, and stays locked."""

import shutil
import sys
import zipfile

import pexpect
import pytest
from cryptography.exceptions import InvalidTag

from archive.publish import lock
from archive.publish.passphrases import WeakPassphrase, made_up_passphrase, refuse_weak
from tests.privacy.conftest import fill_the_disk, given_away
from tests.tones import published_bytes
from tests.unlocking import ANOTHER, PASSPHRASE, contents, opener, unlocked

RECORD = """Title: Quokka night
Players: Wilhelmina, Dad
Rules: hillbilly
Audio: a.wav
@0:02-0:28 Story: The marmalade loan
@0:03-0:05 Dad: "It was bitterly cold."
@0:10-0:20 Dad: "The zebra got out."
Hand 1
Score: Wilhelmina 45, Dad 615
"""
PLANTED = (b"quokka", b"wilhelmina", b"marmalade", b"bitterly", b"fotheringay", b"zebra")


@pytest.fixture
def site(home, write, cassette, monkeypatch):
    write("rummy.toml", 'title = "The Fotheringay games"\n'), write("quokka.rummy", RECORD)
    monkeypatch.setenv("RUMMY_PASSPHRASE", PASSPHRASE)
    return home / "site"


@pytest.fixture
def seen(site, tmp_path_factory):
    return lambda *passphrase: unlocked(site, tmp_path_factory.mktemp("seen"), *passphrase)


def assert_unreadable(site):
    everything = published_bytes(site).lower()
    assert [word for word in (*PLANTED, b"ftypm4a", b"ftypisom", PASSPHRASE.encode()) if word in everything] == []


def stamps(site):
    """The list of files is written each time, since its date says when the site was built."""
    files = [path for path in site.rglob("*") if path.is_file()]
    return {path: (path.read_bytes(), path.name == "rummy-site.txt" or path.stat().st_mtime_ns) for path in files}


def test_no_word_name_or_tone_is_in_the_folder_and_all_are_there_once_unlocked(rummy, site, seen, home):
    assert rummy("build", "--lock").exit_code == 0
    assert_unreadable(site)
    folder = seen()
    assert all(word in published_bytes(folder).lower() for word in PLANTED)
    assert given_away(folder) == {"words", "sound", "rest"}
    sound = next(folder.glob("sound/*")).read_bytes()
    assert not any(sound[at : at + 16] in published_bytes(site) for at in range(0, len(sound) - 16, 9973))
    assert PASSPHRASE.encode() not in published_bytes(home)


def test_locking_an_open_folder_leaves_nothing_readable_and_loses_nothing(rummy, site, write, home):
    rummy("build")
    write("site/games/mine.html", "Quokka"), write("site/Thumbs.db", "Quokka"), write("site/CNAME", "example.org")
    assert "went to set aside" in rummy("build", "--lock").stderr
    assert_unreadable(site)
    assert (home / "set aside/mine.html").exists() and (site / "CNAME").exists() and not (site / "games").exists()


def test_a_rebuild_changes_only_what_changed_even_with_no_caches(rummy, site, write, home):
    rummy("build", "--lock")
    before, files = stamps(site), contents(site)
    shutil.rmtree(home / ".rummy")
    rummy("build")
    assert stamps(site) == before
    write("quokka.rummy", RECORD + "> A new note.\n"), rummy("build")
    after = stamps(site)
    changed = {address for address, (_, paths) in files.items() if any(after.get(p) != before[p] for p in paths)}
    assert changed == {address for address, (now, _) in contents(site).items() if now != files[address][0]}
    assert "games/quokka.html" in changed and not any(address.startswith(("sound", "assets")) for address in changed)
    pieces = {content for path, (content, _) in [*before.items(), *after.items()] if path.suffix == ".bin"}
    assert len({content[:12] for content in pieces}) == len(pieces)


def test_a_piece_opens_only_in_its_own_place_and_a_rebuild_mends_a_damaged_one(rummy, site, seen, monkeypatch):
    monkeypatch.setattr(lock, "PIECE_BYTES", 4096), monkeypatch.setattr("archive.publish.locked_site.PIECE_BYTES", 4096)
    rummy("build", "--lock")
    files = contents(site)
    first, second, *_ = files["assets/site.css"][1]
    for other in second, files["assets/game.css"][1][0]:
        shutil.copy(other, first)
        with pytest.raises(InvalidTag):
            contents(site)
    rummy("build")
    assert seen()


def test_what_is_made_private_leaves_the_locked_site(rummy, site, seen, write):
    rummy("build", "--lock"), write("quokka.rummy", RECORD + "@0:10-0:20 Private\n"), rummy("build")
    assert given_away(folder := seen()) == {"rest"} and b"bitterly" in published_bytes(folder)


@pytest.mark.parametrize("trouble", ["template", "disk"])
def test_a_build_that_fails_leaves_nothing_to_open(rummy, site, write, monkeypatch, trouble):
    rummy("build", "--lock"), write("quokka.rummy", RECORD + "@0:10-0:20 Private\n")
    write("templates/game.html", "{% broken") if trouble == "template" else fill_the_disk(monkeypatch)
    assert "must not be uploaded" in rummy("build").stderr
    assert not list(site.glob("pieces/*")) and not (site / "lock.json").exists()


def test_a_new_passphrase_makes_new_keys(rummy, site, seen, monkeypatch):
    rummy("build", "--lock")
    before, (old_lock, _) = set(site.glob("pieces/*")), opener(site)
    monkeypatch.setenv("RUMMY_PASSPHRASE", ANOTHER)
    assert "passphrase has changed" in rummy("build").stderr
    assert seen(ANOTHER) and opener(site)[0]["salt"] != old_lock["salt"] and not before & set(site.glob("pieces/*"))
    with pytest.raises(InvalidTag):
        seen()


def test_capitals_and_spacing_are_no_new_passphrase(rummy, site, monkeypatch):
    rummy("build", "--lock")
    before = stamps(site)
    monkeypatch.setenv("RUMMY_PASSPHRASE", f" {PASSPHRASE.title().replace(' ', '-', 2)}. ")
    assert rummy("build").exit_code == 0 and stamps(site) == before


@pytest.mark.parametrize("lost", [(), (".rummy", "site"), (".rummy", "rummy-lock.json")])
def test_a_locked_archive_is_not_built_open_by_accident(rummy, site, home, monkeypatch, lost):
    rummy("build", "--lock"), monkeypatch.delenv("RUMMY_PASSPHRASE")
    for path in (home / name for name in lost):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    refused = rummy("build")
    assert refused.exit_code == 1 and "--no-lock" in refused.stderr
    assert_unreadable(site)
    assert rummy("build", "--no-lock").exit_code == 0 and not list(site.glob("lock*")) and given_away(site)


def test_an_open_copy_for_a_memory_stick_leaves_the_lock_on_and_each_is_told_when_it_is_stale(rummy, site, write):
    rummy("build", "--lock"), write("quokka.rummy", RECORD + "@0:10-0:20 Private\n")
    assert "site was built earlier" in rummy("build", "--no-lock", "-o", "stick").stderr
    assert "built earlier" not in rummy("build").stderr + rummy("build", "--no-lock", "-o", "stick").stderr
    assert_unreadable(site)


def test_the_lock_page_has_only_the_name_that_is_chosen_for_it(rummy, site, write):
    write("rummy.toml", 'lock-title = "<Cards> with [[Zebra]]"\n'), rummy("build", "--lock")
    page = (site / "index.html").read_text()
    assert "&lt;Cards&gt; with" in page and "zebra" not in page.lower()


@pytest.mark.parametrize(
    "weak",
    ["", "rummy", "password123", "Fotheringay1990", "a" * 90, "password password password", "1 2 3 4 5 6 7 8 9 10",
     "qwertyuiop asdfghjkl", "the fotheringay games", "i love you grandma", "Hillbilly Rummy!"],
)  # fmt: skip
def test_a_weak_passphrase_is_refused_before_anything_is_written(rummy, site, home, monkeypatch, weak):
    monkeypatch.setenv("RUMMY_PASSPHRASE", weak)
    assert rummy("build", "--lock").exit_code == 1 and not site.exists() and not (home / "rummy-lock.json").exists()


def test_made_up_passphrases_differ_and_are_strong():
    offered = {made_up_passphrase() for _ in range(5)}
    assert len(offered) == 5 and [refuse_weak(each, []) for each in offered] == [None] * 5
    with pytest.raises(WeakPassphrase):
        refuse_weak(each := offered.pop(), [each.replace(" ", "")])


def test_a_terminal_offers_a_passphrase_and_does_not_take_a_slip_for_a_new_one(site, seen, monkeypatch):
    monkeypatch.delenv("RUMMY_PASSPHRASE")

    def build(*exchanges):
        terminal = pexpect.spawn(sys.executable, ["-m", "archive", "build", "--lock"], encoding="utf-8", timeout=60)
        shown = ""
        for question, answer in exchanges:
            terminal.expect(question)
            shown += terminal.before
            terminal.sendline(answer)
        assert "Published" in terminal.read()
        return shown

    shown = build(("type your own: ", "rummy"), ("type your own: ", ""))
    offered = shown.split("passphrase:")[1].strip().splitlines()[0]
    assert "too easy" in shown and seen(offered)
    assert offered not in build(("passphrase: ", offered + "s"), ("y/N", ""), ("passphrase: ", offered))
    build(("passphrase: ", "lost"), ("y/N", "y"), ("your own: ", ANOTHER), ("again: ", ANOTHER))
    assert seen(ANOTHER)


@pytest.mark.parametrize("options", [(), ("--lock",)])
def test_a_zip_is_the_site_as_it_now_is(rummy, site, write, home, options):
    rummy("build", *options, "--zip", "site.zip"), write("quokka.rummy", RECORD + "@0:10-0:20 Private\n")
    assert rummy("build", "--zip", "site.zip").exit_code == 0
    zipfile.ZipFile(home / "site.zip").extractall(packed := home / ".packed")
    assert published_bytes(packed) == published_bytes(site)
    assert given_away(unlocked(packed, home / ".seen") if options else packed) == {"rest"}
    write("rummy.toml", "broken"), rummy("build", "--zip", "site.zip")
    assert not (home / "site.zip").exists()


@pytest.mark.parametrize("target", ["quokka.rummy", "site/site.zip"])
def test_a_zip_goes_neither_over_another_file_nor_into_the_site(rummy, site, home, target):
    assert rummy("build", "--zip", target).exit_code == 1 and (home / "quokka.rummy").read_text() == RECORD


def test_cards_have_the_address_and_only_the_true_passphrase(rummy, site, home, write, monkeypatch):
    assert "has not been locked" in rummy("invite", "example.org").stderr
    write("rummy.toml", 'title = "Cards with [[Zebra]]"\n'), rummy("build", "--lock")
    for address, output in ("http://example.org", "a.html"), ("example.org", "site/a.html"), ("my site", "a.html"):
        assert rummy("invite", address, "-o", output).exit_code == 1
    rummy("invite", "example.org/cards")
    cards = (home / "invitation.html").read_text()
    assert all(part in cards for part in ("https://example.org/cards", PASSPHRASE, "<svg")) and "Zebra" not in cards
    monkeypatch.setenv("RUMMY_PASSPHRASE", ANOTHER)
    assert "not the site's passphrase" in rummy("invite", "example.org", "-o", "b.html").stderr


def test_the_app_locks_and_its_preview_never_opens_the_sites_folder(app, site, seen, write):
    app.submit("/publish")
    assert "too easy" in app.submit("/publish/lock", passphrase="rummy")["error"]
    assert "go" in app.submit("/publish/lock", passphrase=PASSPHRASE, title="Our cards")
    assert f"now “{PASSPHRASE}”" in (shown := app.read("/publish")) and "up to date, and locked" in shown
    write("quokka.rummy", RECORD + "@0:10-0:20 Private\n")
    while (state := app.client.post("/preview/-preview.json").json)["isBuilding"] or state["builds"] < 2:
        pass
    assert "bitterly" in app.read("/preview/games/quokka.html") and "latest changes" in app.read("/publish")
    assert_unreadable(site)
    assert "error" in app.submit("/publish/zip") and "error" in app.submit("/publish", passphrase=ANOTHER)
    assert (
        "go" in app.submit("/publish")
        and given_away(seen()) == {"rest"}
        and "Our cards" in (site / "404.html").read_text()
    )
    assert PASSPHRASE in app.read(app.submit("/publish/invite", address="example.org", passphrase=PASSPHRASE)["go"])
    assert "error" in app.submit("/publish/unlock") and "go" in app.submit("/publish/unlock", sure="on")
    assert given_away(site) == {"rest"} and "It has no lock" in app.read("/publish")


@pytest.mark.parametrize("option", ["--lock", "--no-lock"])
def test_a_build_names_a_zip_file_that_is_out_of_date(rummy, site, write, option):
    def is_warned(*more):
        return "site.zip still has the site as it was" in rummy("build", option, *more).stderr

    assert not is_warned("--zip", "site.zip") and not is_warned()
    write("quokka.rummy", RECORD.replace("zebra", "[[zebra]]"))
    assert is_warned() and is_warned()
    assert not is_warned("--zip", "site.zip")
