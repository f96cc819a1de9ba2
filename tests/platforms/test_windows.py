"""The wheel on Windows' own Python, under Wine, in a folder with spaces and accents."""

import json
import re
import shutil
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection

import pytest

from tests.platforms.programs import (
    CHECKOUT,
    ENVIRONMENT,
    PATIENCE,
    RECORD,
    TAPE,
    TYPED,
    Program,
    do_main_job,
    fetched,
    output_of,
    uv,
)
from tests.privacy.conftest import PUBLIC, SECRET, given_away, when_heard
from tests.privacy.test_sharing import opened_up
from tests.tones import published_bytes
from tests.unlocking import PASSPHRASE, unlocked

LINUX = Program([sys.executable, "-m", "archive"], ENVIRONMENT | {"PYTHONPATH": str(CHECKOUT)})

# Wine 8 lacks functions that later versions of these call, and that Python's own copying of a file does.
OLDER_FOR_WINE = ["cryptography==42.0.0", "pydantic==2.6.4", "sqlmodel==0.0.22"]
AT_START_UP = "import _winapi\ndel _winapi.CopyFile2\n"
# Its wbemprox hangs Python's `platform`, and the others would offer downloads, add menus or start a browser.
DISABLED = "wbemprox,mscoree,mshtml,winemenubuilder.exe,winebrowser.exe="


def as_windows_names(path):
    return "Z:" + str(path).replace("/", "\\")


@pytest.fixture(scope="module")
def windows(wheel, tmp_path_factory):
    python, folder = fetched("windows"), tmp_path_factory.mktemp("wine")
    packages = folder / "packages"
    for_windows = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", "3.12", "--no-build"]
    uv("pip", "install", *for_windows, "--target", packages, wheel, *OLDER_FOR_WINE)
    (packages / "sitecustomize.py").write_text(AT_START_UP)
    (folder / "prefix").mkdir()
    env = ENVIRONMENT | {
        "WINEPREFIX": str(folder / "prefix"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": DISABLED,
        "WINEPATH": as_windows_names(python / "Library/bin"),
        "PYTHONPATH": as_windows_names(packages),
        "LC_ALL": "C.UTF-8",
        "DISPLAY": "",
    }
    # Wine's own processes outlive the command that starts them, and would hold its pipes open.
    apart = {"env": env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "timeout": PATIENCE}
    subprocess.run(["wineserver", "--persistent"], check=True, **apart)
    try:
        subprocess.run(["wineboot", "--init"], check=True, **apart)
        # It claims to be Windows 7 but has the pipes of later ones, on which Python's process pools then hang.
        subprocess.run(["wine", "winecfg", "-v", "win10"], check=True, **apart)
        yield Program(["wine", python / "python.exe", "-m", "archive"], env)
    finally:
        subprocess.run(["wineserver", "--kill"], **apart)


@pytest.fixture(scope="module")
def _made(windows, tmp_path_factory):
    return do_main_job(windows, tmp_path_factory.mktemp("Bureau"))


@pytest.fixture
def archive(_made, tmp_path):
    """A copy of the archive that was made on Windows."""
    return shutil.copytree(_made, tmp_path / "Chez Zoë" / _made.name)


def files_of(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def words_of(site):
    """Sound and pictures are made by each system's own encoders, so only their names can be the same."""
    return {name: name.endswith((".m4a", ".jpg", ".png")) or content for name, content in files_of(site).items()}


def test_this_is_windows_with_its_old_code_page_and_the_wheel(windows):
    facts = "import archive, locale, os; print(os.name, locale.getencoding(), archive.__file__)"
    printed = output_of([*windows.command[:2], "-P", "-c", facts], env=windows.env)
    assert printed.startswith(f"nt cp1252 {windows.env['PYTHONPATH']}")


def test_the_records_and_the_site_are_those_of_linux(archive, tmp_path):
    (tmp_path / "linux").mkdir()
    usual = do_main_job(LINUX, tmp_path / "linux")
    records = [
        {name: text for name, text in files_of(each).items() if name.endswith(".rummy")} for each in (archive, usual)
    ]
    assert len(records[0]) == 2 and records[0] == records[1]
    assert words_of(archive / "site") == words_of(usual / "site")
    assert given_away(archive / "site") == {"rest"} and "café".encode() in published_bytes(archive / "site")


def test_the_sample_with_its_photo_and_tapes_builds_as_on_linux(windows, tmp_path):
    """It has enough records to be shared out between processes."""
    for rummy, name in ((windows, "Échantillon un"), (LINUX, "Échantillon deux")):
        rummy(tmp_path, "init", "--sample", name)
        rummy(tmp_path / name, "build")
    assert words_of(tmp_path / "Échantillon un/site") == words_of(tmp_path / "Échantillon deux/site")


def test_check_takes_wildcards_but_a_name_with_brackets_is_itself(windows, archive):
    (archive / "Réveillon 1.rummy").write_text(TYPED.replace("7♥=4♣", "9♠"))
    assert windows(archive, "check", RECORD) == "Checked 1 record: no problems.\n"
    printed = windows(archive, "check", "*.rummy", "Vieux jeux\\*", status=1)
    assert "Réveillon 1.rummy:8" in printed and "9♠" in printed and "Checked 3 records: 1 error" in printed


def test_a_note_is_not_taken_for_a_pattern_or_a_variable(windows, archive):
    windows(archive, "note", RECORD, "*", "%OS%", "Łódź")
    assert "* %OS% Łódź" in (archive / RECORD).read_text()


def test_scores_come_out_as_on_linux_from_a_damaged_index(windows, archive):
    (archive / ".rummy/index.sqlite").write_bytes(b"not a database" * 100)
    windows(archive, "export", "-o", "Résultats.csv")
    assert (archive / ".rummy/index.sqlite").read_bytes().startswith(b"SQLite")
    listed = json.loads(windows(archive, "list", "--json"))
    shutil.rmtree(archive / ".rummy")
    assert listed == json.loads(LINUX(archive, "list", "--json"))
    LINUX(archive, "export", "-o", "usual.csv")
    assert (archive / "Résultats.csv").read_bytes() == (archive / "usual.csv").read_bytes()
    assert "René" in (archive / "Résultats.csv").read_text()


def test_a_clip_of_a_story_with_a_reserved_name_has_no_secret(windows, archive):
    assert windows(archive, "audio", "clip", RECORD, "--story", "Con") == "Wrote story.mp3\n"
    assert when_heard(archive / "story.mp3", PUBLIC) and not when_heard(archive / "story.mp3", SECRET)


def test_a_shared_story_has_no_secret(windows, archive):
    windows(archive, "share", RECORD, "--story", "Con", "-o", "..\\À envoyer")
    folder = opened_up(archive.parent / "À envoyer")
    assert given_away(folder) == {"rest"} and "café" in (folder / "shared.html").read_text()


def test_a_rebuild_changes_nothing_until_a_record_does_and_then_withdraws_it(windows, archive):
    site = archive / "site"
    dates = {path: path.stat().st_mtime for path in site.rglob("*.html")}
    windows(archive, "build")
    assert {path: path.stat().st_mtime for path in site.rglob("*.html")} == pytest.approx(dates, abs=0.001)
    with (archive / RECORD).open("ab") as record:
        record.write(b"@0:00-0:30 Private\r\n")
    windows(archive, "build")
    assert given_away(site) == set() and "café".encode() not in published_bytes(site)


def test_a_locked_site_opens_with_its_passphrase_and_has_no_secret(windows, archive, tmp_path):
    for _ in range(2):
        windows(archive, "build", "--lock", "--zip", "site.zip", feed=f"{PASSPHRASE} ł\r\n")
    assert "café".encode() not in published_bytes(archive / "site")
    shutil.unpack_archive(archive / "site.zip", tmp_path / "uploaded")
    inside = unlocked(tmp_path / "uploaded", tmp_path / "inside", f"{PASSPHRASE} ł")
    assert given_away(inside) == {"rest"} and "café".encode() in published_bytes(inside)


def test_the_launcher_opens_the_app_which_adds_marks_and_publishes(windows, archive):
    launcher = ["wine", "cmd", "/c", as_windows_names(archive / "Open on Windows.cmd")]
    with windows.app(archive.parent, launcher) as app:
        assert "Réveillon chez Zoë" in app.read("/")
        assert 'href="/edit?file=Vieux+jeux' in app.html("/").replace("%20", "+")
        app.submit(app.drop(aux_rummy="Title: Côté jardin\n".encode()))
        assert "Côté jardin" in app.read("/")
        sound = app.client.get(app.ask("/tape/ready", {}, file=RECORD)["sound"], headers={"Range": "bytes=0-99"})
        assert (sound.status_code, len(sound.data)) == (206, 100)
        assert not app.tape_room(RECORD)("add", kind="private", time=0, end=30)
        assert "error" not in app.submit("/publish")
        assert "Réveillon chez Zoë" in app.read("/preview/games.html") + app.read("/preview/")
        app.submit("/remove", file="aux-file.rummy")
    assert given_away(archive / "site") == set() and len(list(archive.glob(".bin/*/aux-file.rummy"))) == 1
    assert (archive / "audio" / TAPE).exists()


def test_a_sound_that_is_paused_in_the_preview_can_be_withdrawn(windows, archive):
    sound = next(archive.glob("site/sound/*"))
    sound.write_bytes(bytes(24_000_000))  # More than the sockets will hold, so that the answer waits.
    with windows.app(archive) as app, closing(HTTPConnection("127.0.0.1", app.port)) as player:
        player.request("GET", f"/preview/sound/{sound.name}?{app.key}")
        with player.getresponse() as paused:
            assert paused.read(10) == bytes(10)
            assert not app.tape_room(RECORD)("add", kind="private", time=0, end=30)
            assert "error" not in app.submit("/publish") and not sound.exists()


def test_the_app_serves_scripts_as_scripts_whatever_the_registry_says(windows, archive):
    for ending in (".js", ".css"):
        output_of(
            ["wine", "reg", "add", f"HKCR\\{ending}", "/v", "Content Type", "/d", "text/plain", "/f"], env=windows.env
        )
    with windows.app(archive) as app:
        used = re.findall(r'(?:src|href)="([^"?]+\.(?:js|css))', app.html("/"))
        served = {app.client.get(address).mimetype for address in [*used, "/preview/assets/site.js"]}
    assert served == {"text/javascript", "text/css"}
