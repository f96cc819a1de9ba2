import pytest
from PIL import Image

from archive.store.records import read_record
from engine.notation.statements import Note, Photo

GAME = """\
Rules: dirty-dora
Players: Dad, Mom

Hand 1
Score: Dad 10, Mom 20

Hand 2
Dad: draw
Mom: "Hurry up."
Dad: discard 2C  # slowly
> An old note
Mom: draw, discard 3C
"""


@pytest.fixture
def game(write):
    write("archive/rummy.toml", "")
    return write("archive/games/game.rummy", GAME)


def picture(path, colour="red"):
    path.parent.mkdir(exist_ok=True)
    Image.new("RGB", (4, 4), colour).save(path)
    return path


def said(path, kind):
    return [line.says for line in read_record(path).lines if isinstance(line.says, kind)]


@pytest.mark.parametrize(
    ("options", "after"),
    [([], 2), (["--hand", 1], 4), (["--hand", 2, "--turn", 1], 11), (["--hand", 2, "--turn", 2], 12)],
)
def test_notes_go_below_what_they_are_about_in_the_order_given(rummy, game, options, after):
    assert rummy("note", game, *options, "first").exit_code == 0
    assert rummy("note", game, *options, "and", "second").exit_code == 0
    lines = GAME.splitlines()
    assert game.read_text().splitlines() == [*lines[:after], "> first", "> and second", *lines[after:]]


def test_text_cannot_become_play_or_a_private_remark(rummy, game):
    rummy("note", game, '#1 [b]"best" #ever (sic)\r\nHand 9\n\n\x1b[2JPublish: no')
    assert said(game, Note)[:3] == [Note('#1 [b]"best" ＃ever (sic)'), Note("Hand 9"), Note("[2JPublish: no")]
    assert rummy("check", game).exit_code == 0


def test_the_files_encoding_and_line_ends_stay(rummy, game):
    game.write_bytes(GAME.replace("\n", "\r\n").encode("utf-16"))
    rummy("note", game, "--hand", 1, "Zoë ♠")
    assert game.read_bytes() == GAME.replace("Hand 1\n", "Hand 1\n> Zoë ♠\n").replace("\n", "\r\n").encode("utf-16")


def test_photos_are_copied_in_without_replacing_any(rummy, game, home):
    red, blue = picture(home / "a" / "the #paper.png"), picture(home / "b" / "the #paper.png", "blue")
    for photo, caption in ((red, ["Red"]), (blue, []), (red, ["Wrong (sic)"])):
        assert rummy("note", game, "--photo", photo, *caption).exit_code == 0
    assert said(game, Photo) == [Photo(red.name, "Red"), Photo("the #paper-2.png", "")]
    assert Note("Wrong (sic)") in said(game, Note)
    copies = {path.name: path.read_bytes() for path in (home / "archive" / "photos").iterdir()}
    assert copies == {red.name: red.read_bytes(), "the #paper-2.png": blue.read_bytes()}
    assert "no problems" in rummy("check", game).stdout


def test_a_photo_in_the_archive_stays_where_it_is(rummy, game, home):
    picture(game.parent / "paper.jpg", "blue")
    rummy("note", game, "--photo", picture(home / "archive" / "scans" / "paper.jpg"))
    assert said(game, Photo) == [Photo("scans/paper.jpg", "")]
    assert not (home / "archive" / "photos").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "give the note's text"),
        (["--turn", 1, "x"], "needs --hand"),
        (["--hand", 3, "x"], "the record has hands 1 to 2"),
        (["--hand", 1, "--turn", 1, "x"], "not written turn by turn"),
        (["--hand", 2, "--turn", 3, "x"], "has only 2 turns"),
        (["half [[hidden"], "needs [[ before it and ]] after it"),
        (["x" * 10_001], "at most 10,000 characters"),
        (["--photo", "archive/rummy.toml"], "cannot be read as a picture"),
    ],
)
def test_mistakes_change_nothing(rummy, game, arguments, cause):
    result = rummy("note", game, *arguments)
    assert result.exit_code
    assert cause in result.stderr
    assert game.read_text() == GAME


def test_turns_are_counted_as_the_site_counts_them(home, write, rummy):
    game = write(
        "gap.rummy", "Rules: dirty-dora\nPlayers: A, B\nHand 1\nA: draw\nGap\nA: discard 2C\nB: draw, discard 3C\n"
    )
    assert rummy("note", game, "--hand", 1, "--turn", 3, "The third.").exit_code == 0
    rummy("build")
    assert "The third." in (home / "site/games/gap.html").read_text("utf-8").partition('id="h1-t3"')[2]
