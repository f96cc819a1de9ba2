"""Other tables' ways at the recorder, and the evenings that do not go smoothly."""

import pytest

from archive.recorder.evening import today
from archive.recorder.seats import read_names
from tests.archive.recorder.conftest import play_of


@pytest.mark.parametrize(
    ("typed", "as_card", "as_points"),
    [
        ("k+10", "K? 10?", "20 points"),
        ("10 k q", "10? K? Q?", "30 points"),
        ("10", "10?", "10 points"),
        ("3x10", "10? 10? 10?", "30 points"),
        ("10 10", "10? 10?", "20 points"),
        ("k + 100 + 10", "160 points", "120 points"),
    ],
)
def test_a_ten_that_could_be_wild_or_points_is_asked_about(sit, home, typed, as_card, as_points):
    for reply, written in ("card", as_card), ("p", as_points):
        screen = sit("dad|10|mom", typed, "", reply, path=home / f"{reply}.rummy")
        assert screen.prompts[-2] == "Is 10 the card, worth 50, or 10 points? [card/points]"
        assert play_of(home / f"{reply}.rummy")[-1] == f"Dad: table {written}"


def test_cards_that_need_their_points_are_kept_beside_them(sit, game, rummy):
    sit("dad|mom|as 2s 3s|k + 20|as", rules="rummy-500", players="Dad,Mom")
    assert play_of(game)[3:] == [
        "Dad: table AS 2S 3S ...", "Dad: table 6 points, caught 30 points", "Dad: caught K? ...",
    ]  # fmt: skip
    screen = sit("as ah ad", "9", "fix 1||kc kd kh|5|done")
    assert "A♠" in screen.output.partition("✗")[2]
    assert play_of(game)[3:] == [
        "Dad: table KC KD KH, caught 5 points", "Mom: table 9 points", "Score: Dad 25, Mom 9",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("reply", "written", "next_prompt"),
    [("dad", "Out: Dad", "Game over>"), ("mom", "Out: Mom", "Who went out?"), ("?", "Out: ?", "Who went out?")],
)
def test_who_went_out_is_asked_when_it_decides_the_game(sit, game, reply, written, next_prompt):
    screen = sit("d|score 20 10|score 500 90", reply, rules="dirty-dora", players="Dad,Mom")
    assert play_of(game)[3:] == ["Hand 2", "Dealer: Mom", written, "Score: Dad 500, Mom 90"]
    assert screen.prompts[-1] == next_prompt
    assert ("Dad wins with 520!" in screen.rows) == (reply == "dad")


def test_a_plain_tally_asks_only_for_figures(sit, game, rummy):
    screen = sit("House: hands = 2, win = lowest, tie = shared|turns|7|-3|0|10+3|?|9|fix 2||16||", rules="scores")
    assert set(screen.prompts[:8]) == {"Dad scored:", "Mom scored:", "Gran scored:"}
    assert "A plain tally has no turns" in screen.output
    assert "Hand 2 of 2" in screen.rows
    assert play_of(game) == ["Hand 1", "Score: Dad 7, Mom -3, Gran 0", "Hand 2", "Score: Dad 13, Mom 16, Gran 9"]
    assert "Gran wins with 9!" in screen.rows
    assert rummy("check", game).exit_code == 0


def test_a_win_may_be_shared(sit):
    screen = sit("House: tie = shared|d|score 5000 5000 0")
    assert "Dad and Mom share the win with 5,000!" in screen.rows
    assert screen.prompts[-1] == "Game over>"


@pytest.mark.parametrize(
    ("typed", "known", "players"),
    [
        ("Mom & Dad, Ann & Bob", (), ("Mom & Dad", "Ann & Bob")),
        ("Mom & Dad, Ann", (), ("Mom & Dad", "Ann")),
        ("Mom, Dad & Gran", (), ("Mom", "Dad", "Gran")),
        ("Mom & Dad", (), ("Mom", "Dad")),
        ("Ann, Mom & Dad", ("Mom & Dad",), ("Ann", "Mom & Dad")),
    ],
)
def test_an_ampersand_joins_partners_unless_it_ends_a_list(typed, known, players):
    assert read_names(typed, known) == players


def test_partners_keep_their_column_when_others_join(sit, game):
    screen = sit("House: target = 50|10|20|join Cy & Di|0|45|0", rules="scores", players="Mom & Dad,Ann & Bob")
    assert "Players: Mom & Dad, Ann & Bob, Cy & Di" in play_of(game)
    assert "Ann & Bob win with 65!" in screen.rows


@pytest.mark.parametrize(
    ("entries", "seats"),
    [("leave dad|join dad", "Dad, Mom, Gran"), ("leave mom|join Ann|leave dad|join mom", "Mom, Gran, Ann")],
)
def test_someone_who_comes_back_has_their_old_seat(sit, game, entries, seats):
    sit("d|score 10 20 30", entries)
    assert play_of(game)[-1] == f"Players: {seats}"


def test_someone_comes_back_by_part_of_their_name(sit, game):
    sit("d|score 10 20 30|leave sue|join sue", players="Dad,Aunt Sue,Gran")
    assert play_of(game)[-1] == "Players: Dad, Aunt Sue, Gran"


@pytest.mark.parametrize("call", ["rummy dad", "rummy Dad 8h", "Dad: calls rummy on 8H"])
def test_a_call_of_rummy_leaves_the_turn_where_it_was(sit, game, call):
    entries = "House: call-rummy = yes|turns|gran|2d|m 5h 6h 7h, x 9c|8h"
    screen = sit(entries, call, "kd", rules="rummy-500")
    assert play_of(game)[-2:] == ["Dad: rummy 8H", "Gran: draw, discard KD"]
    assert "✗" not in screen.output


@pytest.mark.parametrize(("days", "reply"), [(1, ""), (7, ""), (40, "y")])
def test_an_unfinished_game_is_offered_on_a_later_day(sit, write, days, reply):
    header = f"Date: {today(days_ago=days)}\nRules: hillbilly\nPlayers: Dad, Mom\n"
    write("earlier.rummy", f"Date: {today(days_ago=days + 1)}\nRules: hillbilly\nPlayers: Dad, Gran\n")
    unfinished = write("late.rummy", header + "Hand 1\nScore: Dad 5, Mom 10\n")
    write("won.rummy", header + "Total: Dad 5000, Mom 10\n")
    screen = sit(reply, "score 15 20", path=None)
    assert f"The game of {today(days_ago=days)} in late.rummy is not finished" in screen.output
    assert play_of(unfinished)[-1] == "Score: Dad 15, Mom 20"


@pytest.mark.parametrize("header", [f"Date: {today(days_ago=3)}\nRules: scores", "Date: 1990\nRules: hillbilly"])
def test_an_old_tally_with_no_end_is_not_offered_nor_a_game_with_no_day(sit, write, header):
    write("old.rummy", f"{header}\nPlayers: Dad, Mom\nHand 1\nScore: Dad 5, Mom 10\n")
    assert sit(path=None).prompts[0].startswith("Which game?")


@pytest.mark.parametrize("entries", ["again", "fix 1", "fix line 3", "10|mom|k+10"])
def test_quit_works_at_every_question(sit, game, entries):
    screen = sit("d|7|m|10|10|10|10|10", entries, "quit", "note never written")
    assert "never" not in game.read_text()
    assert screen.rows[-1] == "To carry on: rummy record game.rummy"


def test_quit_works_before_the_game_starts(sit, write, home):
    write("late.rummy", f"Date: {today(days_ago=0)}\nRules: hillbilly\nPlayers: Dad, Mom\n")
    assert sit("quit", "1", "A, B", path=None).rows[-1] == "No game was started."


def test_a_name_can_be_corrected_in_mid_game(sit, game):
    screen = sit(
        "d|score 10 20 30|say Gram: Gram wins|7|gram|rename gram to aunt sue|rename dad mom", players="Dad,Mom,Gram"
    )
    assert play_of(game)[2:4] == ["Score: Dad 10, Mom 20, Aunt Sue 30", 'Aunt Sue: "Gram wins"']
    assert "Out: Aunt Sue" in play_of(game)
    assert "Dad and Mom both play in this game" in screen.output
    sit("rename sue to Gran|undo")
    assert "Players: Dad, Mom, Aunt Sue" in game.read_text()


def test_last_time_s_slip_does_not_put_the_usual_name_in_doubt(sit, write):
    for year, name in (1990, "Gran"), (1991, "Gram"):
        write(f"{year}.rummy", f"Date: {year}\nRules: hillbilly\nPlayers: Dad, {name}\n")
    assert "new name" not in sit("|Dad, Gran", path=None).output
