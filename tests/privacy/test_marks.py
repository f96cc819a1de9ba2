"""Reading marks and wishes, and what the user is told about them."""

import json
import re

import pytest

from engine import parse, replay
from engine.notation.record import canonical_lines
from engine.privacy.marks import marks_of
from engine.privacy.phrasebook import PHRASES, Holds
from engine.privacy.wishes import wish_in, wish_in_name
from tests.privacy.conftest import given_away

GAME = """Title: Eve
Place: Home
Rules: dirty-dora
Players: Mom, Dad
Hand 1
Dealer: Dad
@0:01 Mom: draw, discard 2C
Gap
Out: Mom
Dad: caught 2H
Score: Mom 50, Dad -5 (sic)
> A note
Photo: paper.jpg
"""


def warnings(rummy):
    (game,) = json.loads(rummy("check", "--json").stdout)["games"]
    return [problem for problem in game["problems"] if problem["code"] == "privacy"]


@pytest.mark.parametrize("number", range(len(GAME.splitlines())))
def test_any_line_can_end_in_a_mark_and_mean_the_same(number):
    lines = GAME.splitlines()
    lines[number] += " (private)"
    marked = parse("\n".join(lines))
    assert [line.says for line in marked.lines] == [line.says for line in parse(GAME).lines]
    assert [line.mark for line in marked.lines] == ["private" * (at == number) for at in range(len(lines))]
    assert canonical_lines(marked) == {}


@pytest.mark.parametrize("words", ["> He said this:", "Story: The creek:", "Title: One:", "@1:00 > Then:"])
def test_words_that_end_in_a_colon_can_be_marked(words):
    (marked,), (plain,) = parse(f"{words} (private)").lines, parse(words).lines
    assert (marked.mark, marked.says) == ("private", plain.says)


def test_fmt_moves_a_speakers_mark_to_the_end():
    assert canonical_lines(parse('Dad [PRIVATE]: "Hush."  # why\n')) == {1: 'Dad: "Hush." (private)  # why'}


def test_a_player_whose_name_ends_like_a_mark_keeps_it():
    text = (
        "Rules: hillbilly\nPlayers: Mom, Joe (Private)\nHand 1\nDealer: Joe (Private)\nScore: Mom 5, Joe (Private) 10"
    )
    assert replay(parse(text)).totals == {"Mom": 5, "Joe (Private)": 10}


@pytest.mark.parametrize(
    ("word", "phrase"),
    [pytest.param(word, phrase, id=phrase.example) for word, group in PHRASES.items() for phrase in group],
)
def test_each_phrase_finds_its_example(word, phrase):
    assert re.search(word, phrase.example) and re.search(phrase.pattern, phrase.example)
    assert wish_in(phrase.example, spoken=phrase.holds is Holds.EVEN_SPOKEN)


@pytest.mark.parametrize(
    "text",
    [
        "He was a private in the Signals",
        "From private to sergeant",
        "Private school days",
        "The family secret",
        "All in the family",
        "Rank: private",
        "The sign on the gate said PRIVATE",
        "She is very private",
        "They kept it secret for years",
        "He never published his poems",
        "Don't show your hand",
        "Leave out the jokers",
        "The tape is cut off here",
        "We had a private conversation on the porch",
    ],
)
def test_ordinary_words_are_no_wish(text):
    assert not wish_in(text) and not wish_in(text, spoken=True)


@pytest.mark.parametrize(
    ("name", "asks"),
    [("Private/eve", True), ("eve_PRIVATE", True), ("private-ryan", False), ("a-private", False), ("share/eve", False)],
)
def test_a_name_asks_only_if_it_can_mean_nothing_else(name, asks):
    assert bool(wish_in_name(name)) == asks


@pytest.mark.parametrize(
    ("lines", "remedy"),
    [
        ("> PRIVATE: the loan", "write: > PRIVATE: the loan (private)"),
        ("# family only", "add this line: Publish: no"),
        ("@0:10-0:20 > Private", "write in its place: @0:10-0:20 Private"),
        ("# @0:10-0:20 Private", "add this line: @0:10-0:20 Private"),
        ("@0:02-0:03 Private: and 0:10 to 0:20", "add this line: @0:10-0:20 Private"),
        ("@0:10-0:20 Story: Private", "write on line 2: @0:10-0:20 Story: Private (private)"),
        ('@0:10-0:12 Mom: "Hush."  # private', 'write: @0:10-0:12 Mom: "Hush." (private)  # private'),
        ('Mom: "Hush."\n@0:10-0:20 Private', 'write: Mom: "Hush." (public)'),
        ('@0:10-0:12 Mom: "Oh, [[drat]]."', "@0:10-0:12 Bleep"),
        ('@0:10-0:12 Mom: "Oh, drat."\n@0:11-0:12 Bleep', "double brackets on line 2"),
    ],
)
def test_a_doubt_gets_a_warning_with_the_line_to_write(lines, remedy, write, rummy, cassette):
    write("eve.rummy", f"Audio: a.wav\n{lines}\n")
    (warning,) = warnings(rummy)
    assert warning["severity"] == "warning" and remedy in warning["remedy"]
    built = rummy("build", "--dry-run")
    assert built.exit_code == 0 and remedy in built.stderr


@pytest.mark.parametrize(
    "lines",
    [
        "> PRIVATE: the loan",
        "# family only",
        "@0:10-0:20 > Private",
        "# @0:10-0:20 Private",
        "@0:10-0:20 Story: Private",
        "@0:10-0:20 Story: The loan\nAbout: private",
        '@0:10-0:12 Mom: "Hush."  # private',
        '@0:10-0:12 Mom: "Keep this off the internet."',
    ],
)
def test_every_line_that_a_warning_offers_ends_it(lines):
    written = f"Audio: a.wav\n{lines}".split("\n")
    (warning,) = marks_of(parse("\n".join(written))).warnings
    offers = re.findall(r"(write|in its place|add this line|on line (\d+)): (.*)", warning.remedy)
    assert len(offers) >= 2
    for how, elsewhere, line in offers:
        mended = list(written)
        if how == "add this line":
            mended.append(line)
        else:
            mended[int(elsewhere or warning.line) - 1] = line
        record = parse("\n".join(mended))
        assert (record.problems, marks_of(record).warnings) == ([], []), mended


def test_a_name_hidden_elsewhere_that_can_be_heard_gets_a_warning(write, rummy, cassette):
    write("a.rummy", 'Audio: a.wav\n@0:01-0:03 Mom: "Ray did it."\n'), write("b.rummy", '[[Ray]]: "Hello."\n')
    assert "a.rummy:2: warning[privacy]: a word that is hidden here can still be heard" in rummy("build").stderr


def test_hidden_people_stay_distinct_across_records(home, write, rummy):
    for name in ("Ray", "Zoe"):
        write(f"{name}.rummy", f"Rules: hillbilly\nPlayers: Mom, [[{name}]]\nHand 1\nScore: 5, 10\n")
    assert "Published 2 records" in rummy("build").stdout
    assert sorted(page.name[:8] for page in home.glob("site/people/*")) == ["hidden-a", "hidden-b", "mom.html"]
    assert sorted(page.name for page in home.glob("site/games/*.html")) == ["hidden-2.html", "hidden.html"]


def test_a_dry_run_says_what_is_withheld_and_why(write, rummy, cassette):
    write("eve.rummy", 'Audio: a.wav\n@0:01-0:02 [[Ray]]: "Hush." (private)\n@0:25 Mom: "Oh."\n')
    write("two.rummy", "Publish: no\nAudio: a.wav\n@0:24-0:26 Story: The loan\n")
    assert rummy("build", "--dry-run").stdout.splitlines() == [
        "Would publish:",
        "  eve.rummy: without the talk on lines 2 and 3",
        '    - line 2 (@0:01-0:02 [[Ray]]: "Hush." (private)): it is marked (private)',
        '    - line 3 (@0:25 Mom: "Oh."): it is in a private stretch of the tape',
        "  audio/a.wav: silent 0:01 to 0:02 and 0:24 to 0:26",
        "    - 0:01 to 0:02: eve.rummy marks it as private",
        "    - 0:24 to 0:26: two.rummy is about that part of the tape, and is not published",
        "",
        "Would withhold:",
        "  two.rummy: it says Publish: no",
        "  these names, except in photos and sound: Ray",
        "",
    ]


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ('@0:01 Mom: "Hush." *private*', 'write: @0:01 Mom: "Hush." (private)'),
        ("0:10 to 0:20 private", "write in its place: @0:10-0:20 Private"),
        ("END PRIVATE", "one line like this"),
    ],
)
def test_an_unreadable_wish_is_told_how_to_say_it(line, remedy, write, rummy, cassette):
    write("eve.rummy", f"Audio: a.wav\n{line}\n")
    assert remedy in warnings(rummy)[0]["remedy"]


def test_a_name_that_is_no_longer_hidden_gets_a_warning(home, write, rummy):
    write("a.rummy", "> Zebra did it.\n"), write("b.rummy", "> [[Zebra]]\n")
    rummy("build")
    (home / "b.rummy").unlink()
    for command in (["build", "--dry-run"], ["build"]):
        assert 'build again: "[[Zebra]]" = []' in rummy(*command).stderr
    write("rummy.toml", '[people]\n"[[Zebra]]" = []')
    assert rummy("build").exit_code == 0 and given_away(home / "site") == set()
