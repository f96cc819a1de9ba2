"""Logging a hand turn by turn, and the clock."""

from datetime import UTC, datetime, timedelta

import pytest

from archive.recorder import clock
from tests.archive.recorder.conftest import play_of

# Gran is next, with 5♥ 6♥ 7♥ on the table and K♦ 2♣ in the pile.
OPENING = "turns|gran|k|k|k|9|none|kd|m 5h 6h 7h, 2c"


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("4s", "draw, discard 4S"),
        ("?", "draw, discard ?"),
        ("ts", "draw, discard 10S"),
        ("d 4s, 4s", "draw 4S, discard 4S"),
        ("t, as", "take, discard AS"),
        ("t kd, m kd kh ks, 3c", "take KD, meld KD KH KS, discard 3C"),
        ("t2 m kd kh jk=k x 3c", "take 2 cards, meld KD KH JK=K, discard 3C"),
        ("l 8h, 3c", "draw, lay 8H, discard 3C"),
        ("l 8h, x 4h", "draw, lay 8H, discard 4H"),
        ("meld 2s, 3s, 4s", "draw, meld 2S 3S 4S"),
        ("m 2s 3s, 4s", "draw, meld 2S 3S 4S"),
        ("picked up the two of clubs, threw Q♠", "take 2C, discard QS"),
        ("draws, hits the hearts with the 8 of hearts and pitches 3c", "draw, lay 8H on spread 1, discard 3C"),
        ("Gran drew and threw the king of hearts", "draw, discard KH"),
        ("draws and puts the queen of hearts on the pile", "draw, discard QH"),
        ("took the king of diamonds, played it with the KH and KS", "take KD, meld KD KH KS"),
        ("m 2s 3h 4s, 8c|sic", "draw, meld 2S 3H 4S, discard 8C (sic)"),
        ("m 2s 3h 4s sic", "draw, meld 2S 3H 4S (sic)"),
    ],
)
def test_shorthand_is_written_out_in_full(sit, game, typed, written):
    sit(OPENING, typed)
    assert play_of(game)[-1] == f"Gran: {written}"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("l 8h, 4h", "could be 'draw, lay 8H, discard 4H' or 'draw, lay 8H 4H'"),
        ("5s 6s 7s", "Say what was done with these cards"),
        ("7", "needs its suit"),
        ("t 3", "could mean two things"),
        ("t qs", "Q♠ is not in the pile"),
        ("l 3c", "does not fit"),
        ("kd out", "'out' is not so"),
        ("score 0 15 0", "type pad"),
        ("sic", "there is none"),
    ],
)
def test_a_bad_turn_is_explained_and_not_written(sit, game, typed, cause):
    screen = sit(OPENING, typed)
    assert cause in screen.output
    assert play_of(game)[-1] == "Mom: draw, meld 5H 6H 7H, discard 2C"
    assert screen.prompts[-1] == "Gran>"


def test_what_the_table_let_stand_can_be_kept(sit, game, rummy):
    screen = sit(OPENING, "t kd, 3c|sic")
    assert "type sic to keep it" in screen.output
    assert play_of(game)[-1] == "Gran: take KD, discard 3C (sic)"
    assert rummy("check", game).exit_code == 0


def test_the_table_is_shown_before_each_turn(sit):
    assert sit(OPENING).rows[-6:-3] == [
        "Spread 1 5♥ 6♥ 7♥ (Mom)", "Pile K♦ 2♣ ← top", "Cards Dad 11, Mom 8, Gran 11 · stock 73 · nines wild",
    ]  # fmt: skip


def test_floating_going_out_and_the_count(sit, game):
    screen = sit("turns|d|2c|2d|ac 7h|none|m ac 2c 3c 7h=4c 5c|kd|9s|jk 2d|jk 2d 4h", players="Dad,Mom")
    assert play_of(game)[2:] == [
        "Mom: dealt 2C ... AC 7H", "Dad: dealt 2D ...", "Wild: 7", "Upcard: none",
        "Mom: draw, meld AC 2C 3C 7H=4C 5C, float", "Dad: draw, discard KD", "Mom: draw, discard 9S, out",
        "Dad: caught JK 2D 4H", "Score: Dad 0, Mom 375",
    ]  # fmt: skip
    assert "Dad holds 3 cards, not 2" in screen.output
    assert screen.prompts[-1] == "Dad's face-up card:"


def test_the_rest_of_a_hand_can_be_left_to_the_pad(sit, game):
    screen = sit(OPENING, "pad|mom|0|100|45|0|100")
    assert play_of(game)[-6:-4] == ["Gap", "Out: Mom"]
    assert play_of(game)[-1] == "Score: Dad 0, Mom 245, Gran 0"
    assert screen.prompts[-1] == "Wild rank:"


def test_a_hand_can_end_with_the_stock(sit, game):
    screen = sit("turns|d|9d", *["?"] * 25, "?|out nobody|50|60", rules="rummy-500", players="Dad,Mom")
    assert "type: out nobody" in screen.output
    assert "do not reshuffle" in screen.output
    assert play_of(game)[-1] == "Score: Dad -50, Mom -60"


def offered(sit, entries, text, **setup):
    found = []
    sit(entries, lambda screen: found.append(screen.suggest(text)), **setup)
    return found[0]


@pytest.mark.parametrize(
    ("text", "replaced", "offers"),
    [
        ("", 0, ["draw", "take 2C", "take KD"]),
        ("t k", 3, ["take KD"]),
        ("d, lay 4", 5, ["lay 4H"]),
        ("l 8h, q", 1, ["discard QS", "discard QH", "discard QD", "discard QC"]),
        ("un", 2, ["undo"]),
        ("t qs, ", 6, []),
    ],
)
def test_completion_with_unseen_cards(sit, text, replaced, offers):
    assert offered(sit, OPENING, text) == (replaced, offers)


def test_completion_offers_only_takes_that_can_be_played(sit):
    entries = "turns|dad|dealt dad 2c 2d 5h 6h 9s js kd ac|dealt mom 3c 3d 8h 7s 9d jc kh ad|d 2h, 2h"
    assert offered(sit, entries, "t, m", rules="dirty-dora", players="Dad,Mom")[1] == ["meld 2H 2D 2C"]
    assert offered(sit, "t, m 2c 2d 2h, ac", "")[1] == ["draw"]


@pytest.fixture
def wait(monkeypatch):
    """An entry that lets some seconds go by."""
    moments = [datetime(2026, 12, 24, 19, 0, tzinfo=UTC)]
    monkeypatch.setattr(clock, "now", lambda: moments[-1])
    return lambda seconds: lambda _: moments.append(moments[-1] + timedelta(seconds=seconds))


def test_the_clock_times_entries_and_outlives_the_recorder(sit, game, wait):
    sit("d|start the clock", wait(42), "7|note ha|# private")
    screen = sit(wait(3600), "@0:50-0:55 Bleep|m|stop the clock|10")
    assert play_of(game)[3:] == [
        "@0:42 Wild: 7", "@0:42 > ha", "# private", "@0:50-0:55 Bleep", "@1:00:42 Out: Mom", "# Clock stopped",
        "Dad: table 10 points",
    ]  # fmt: skip
    assert "The clock is still running, at 0:42" in screen.output


def test_last_weeks_clock_does_not_time_tonight(sit, game, wait):
    sit("clock 12:41|d", wait(7 * 86400), "7")
    assert play_of(game) == ["@12:41 Hand 1", "@12:41 Dealer: Dad", "Wild: 7"]


def test_a_second_run_of_the_clock_is_another_recording(sit, game, wait):
    sit("clock", wait(90), "d|stop the clock|start the clock", wait(5), "7")
    assert play_of(game)[3].startswith("Audio: game-")
    assert play_of(game)[-1] == "@0:05 Wild: 7"


def test_any_part_of_a_name_will_do_if_it_is_only_one_persons(sit, game):
    screen = sit("dealer aunt", "dealer sue", "say ray: Deal them.", players="Aunt Sue,Aunt May,Uncle Ray")
    assert "could be Aunt Sue or Aunt May" in screen.output
    assert {"Dealer: Aunt Sue", 'Uncle Ray: "Deal them."'} <= set(play_of(game))
