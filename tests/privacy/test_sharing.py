"""A shared file has what the site would have of one game or story, and nothing else."""

import re
from base64 import b64decode

import pytest

from archive.publish import build, sharing
from engine import parse
from tests.privacy.conftest import PUBLIC, SECRET, given_away, when_heard

RECORD = """Title: Eve
Audio: a.wav
@0:01 Mom: "Before the story."
@0:03-0:28 Story: The loan
@0:04-0:06 Dad: "It was cold."
@0:10-0:20 Dad: "The zebra got out."
"""
WAYS = {"game": (), "story": ("--story", "loan"), "player": ("--embed",)}


def opened_up(folder):
    """Lay what is inside a page out beside it, as in a site."""
    (page,) = folder.glob("*.html")
    text = page.read_text("utf-8")
    sounds = [b64decode(data) for data in re.findall(r'audio/mp4;base64,([^"]+)', text)]
    (folder / "sound").mkdir()
    for number, sound in enumerate([*sounds, *(path.read_bytes() for path in folder.glob("*.m4a"))]):
        (folder / f"sound/{number}.m4a").write_bytes(sound)
    page.write_text(re.sub(r'base64,[^"]+', "", text), "utf-8")
    return folder


@pytest.fixture
def shared(rummy, write, cassette, tmp_path_factory):
    def share(way, text=RECORD, **others):
        for name, content in {"eve": text, **others}.items():
            write(f"{name}.rummy", content)
        folder = tmp_path_factory.mktemp("shared")
        result = rummy("share", "eve.rummy", *WAYS[way], "-o", folder / "it.html")
        return result.stderr if result.exit_code and not any(folder.iterdir()) else opened_up(folder)

    return share


@pytest.mark.parametrize("way", WAYS)
def test_every_records_marks_hold_and_the_public_words_are_there(shared, way):
    assert given_away(shared(way)) == {"words", "sound", "rest"}
    folder = shared(way, other="Audio: a.wav\n@0:10-0:20 Private\n")
    assert given_away(folder) == {"rest"} and "It was cold" in (folder / "it.html").read_text("utf-8")


@pytest.mark.parametrize("way", WAYS)
def test_a_name_that_another_record_hides_is_hidden(shared, way):
    assert "words" not in given_away(shared(way, RECORD.replace("zebra", "Zebra"), other="> About [[Zebra]].\n"))


@pytest.mark.parametrize("way", ["story", "player"])
def test_a_story_has_none_of_the_rest_of_the_tape(shared, way):
    folder = shared(way, RECORD.replace("0:03-0:28", "0:03-0:09"))
    (sound,) = folder.glob("sound/*")
    assert not when_heard(sound, SECRET) and 5 < max(when_heard(sound, PUBLIC)) < 6.5
    assert not re.search(r"Before the story|zebra|\bEve\b", (folder / "it.html").read_text("utf-8"))


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("line", ["Publish: no", "# dont publish this", "Dad: drwa"])
def test_a_withheld_record_is_not_shared(shared, way, line):
    assert "is withheld" in shared(way, f"{line}\n{RECORD}")


def test_a_private_story_is_not_shared(shared):
    assert "is private" in shared("story", RECORD + "@0:02-0:29 Private\n")


@pytest.mark.parametrize("way", WAYS)
def test_the_audit_stops_a_file_if_redaction_fails(shared, way, monkeypatch):
    clear = build.clear

    def leaking(plan):
        cleared = clear(plan)
        lines = [*(line.text for line in cleared.redacted.record.lines), '@0:07 Dad: "The zebra got out."']
        return cleared._replace(redacted=cleared.redacted._replace(record=parse("\n".join(lines))))

    monkeypatch.setattr(build, "clear", leaking)
    assert "the last check found" in shared(way, RECORD.replace('out."', 'out." (private)'))


@pytest.mark.parametrize("way", WAYS)
def test_it_links_to_nothing_and_warns_if_it_is_too_big_for_mail(rummy, home, way, monkeypatch):
    rummy("init", "--sample")
    arguments = (
        "share",
        "1990-christmas-eve.rummy",
        *(("--story", "creek") if way != "game" else ()),
        "-o",
        "out/it.html",
    )
    arguments += WAYS[way] * (way == "player")
    assert "too big" not in rummy(*arguments).stderr
    page = re.sub(r"(?s)<script>.*?</script>", "", (home / "out/it.html").read_text("utf-8"))
    assert set(re.findall(r'(?:href|src)="(?!#|data:)([^"]*)', page)) == {"it.sound.m4a"} & {
        p.name for p in home.glob("out/*")
    }
    monkeypatch.setattr(sharing, "MOST_BYTES_BY_MAIL", 1000)
    assert "too big for most mail" in rummy(*arguments).stderr


def test_a_player_comes_with_its_snippet_and_replaces_only_its_own_files(rummy, write, cassette, home):
    write("eve.rummy", RECORD.replace("The loan", 'The "<loan>"')), write("mine.html", "Mine"), rummy("build")
    for _ in range(2):
        snippet = rummy("share", "eve.rummy", "--embed", "--address", "https://example.org/a/", "-o", "blog").stdout
        assert snippet.startswith(
            '<iframe src="https://example.org/a/the-loan.html" title="The &#34;&lt;loan&gt;&#34;"'
        )
    assert sorted(path.name for path in home.glob("blog/*")) == ["the-loan.html", "the-loan.sound.m4a"]
    assert [rummy("share", "eve.rummy", "-o", name).exit_code for name in ("mine.html", "site/a.html", "a.mp3")] == [
        1,
        1,
        2,
    ]
    assert (home / "mine.html").read_text() == "Mine"


def test_the_app_hands_over_nothing_that_was_made_before_a_change(app, write, cassette, tmp_path_factory):
    write("eve.rummy", RECORD + "@0:10-0:20 Private\n"), write("kept.rummy", "Title: Kept\nPublish: no\n")
    assert "The story “The loan”" in (offered := app.read("/publish")) and "All of Kept" not in offered
    assert "Save the-loan.html" in app.read(app.submit("/publish/share", what="eve.rummy|The loan")["go"])
    ((folder := tmp_path_factory.mktemp("saved")) / "it.html").write_bytes(app.client.get("/publish/ready/0").data)
    assert given_away(opened_up(folder)) == {"rest"}
    write("eve.rummy", RECORD + "@0:00-0:20 Private\n")
    assert app.client.get("/publish/ready/0").status_code == 400


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("change", "is_stale"),
    [
        (lambda text: text + "> A new note.\n", False),
        (lambda text: text.replace("zebra", "[[zebra]]"), True),
        (lambda text: text + "@0:22-0:24 Private\n", True),
        (lambda text: "Publish: no\n" + text, True),
    ],
)
def test_a_build_names_a_file_that_holds_what_was_since_withdrawn(rummy, write, cassette, home, way, change, is_stale):
    write("eve.rummy", RECORD), rummy("share", "eve.rummy", *WAYS[way], "-o", "it.html")
    write("eve.rummy", change(RECORD))
    assert ("'it.html' was made earlier" in rummy("build").stderr) == is_stale
    rummy("share", "eve.rummy", *WAYS[way], "-o", "it.html").exit_code and (home / "it.html").unlink()
    assert "was made earlier" not in rummy("build").stderr
