"""The score pad."""

import pytest

from archive.recorder.evening import today
from tests.archive.recorder.conftest import play_of

FIRST_HAND = "dad|7|mom|100+50+15|30|450|0|as jk 2c"


def test_a_four_player_hand_takes_one_answer_for_each_figure(sit, game):
    screen = sit("d|7|m|165|30|45|20|5|0|100|q", players="Dad,Mom,Gran,Bo")
    assert screen.prompts == [
        "Who deals?", "Wild rank:", "Who went out?", "Dad played:", "Dad was caught with:", "Mom played:",
        "Gran played:", "Gran was caught with:", "Bo played:", "Bo was caught with:", "Wild rank:", "Who went out?",
    ]  # fmt: skip
    assert play_of(game)[-4:] == ["Score: Dad 165, Mom 180, Gran 20, Bo 0", "Hand 2", "Dealer: Mom", "Wild: Q"]
    assert "Mom: 45 played + 135 from the other hands = 180" in screen.rows
    assert "Needs 4,835 4,820 4,980 5,000" in screen.rows
    assert "Hand 2: Mom deals" in screen.rows


def test_stopping_between_hands_leaves_no_empty_hand(sit, game):
    sit(FIRST_HAND, "quit")
    assert play_of(game) == [
        "Hand 1", "Dealer: Dad", "Wild: 7", "Out: Mom", "Dad: table 165 points, caught 30 points",
        "Mom: table 450 points", "Gran: table none, caught AS JK 2C", "Score: Dad 165, Mom 785, Gran 0",
    ]  # fmt: skip


def test_resuming_after_every_entry_gives_the_same_record(sit, game, home):
    entries = f"{FIRST_HAND}|?|g|?|10|5|?|60|turns|2c|3c|4c|9|none|kd|t|x ?|pad|d|50|5|5|5|5|j".split("|")
    sit(*entries, path=home / "at-once.rummy")
    for entry in entries:
        if entry not in ("turns", "2c"):
            sit(entry)
        elif entry == "2c":
            sit("turns", entry)
    assert game.read_text() == (home / "at-once.rummy").read_text()
    assert play_of(game)[-1] == "Wild: J"


@pytest.mark.parametrize(
    ("rules", "typed", "written"),
    [
        ("hillbilly", "1,040", "1040 points"),
        ("hillbilly", "3x10 + 2*5 - 5", "35 points"),
        ("hillbilly", "100 50 15", "165 points"),
        ("hillbilly", "10", "10 points"),
        ("hillbilly", "7 8 9", "7? 8? 9?"),
        ("hillbilly", "AS as AH", "AS AS AH"),
        ("hillbilly", "k k 5h + 100", "170 points"),
        ("hillbilly", "k+q+4", "K? Q? 4?"),
        ("hillbilly", "k + 10 + 7h", "K? 10? 7H"),
        ("hillbilly", "100+5", "105 points"),
        ("hillbilly", "5 points", "5 points"),
        ("hillbilly", "5? k", "5? K?"),
        ("rummy-500", "k+q+4", "K? Q? 4?"),
        ("rummy-500", "10+10+4", "24 points"),
        ("hillbilly", "queen of spades, joker", "QS JK"),
        ("hillbilly", "7 (sic)", "7 points (sic)"),
        ("dirty-dora", "qs qh jk=q", "QS QH JK=Q"),
        ("rummy-500", "as 2s 3s", "6 points"),
        ("rummy-500", "a a a", "45 points"),
        ("rummy-500", "qs ks as", "35 points"),
    ],
)
def test_points_as_people_type_them(sit, game, rules, typed, written):
    sit("dad|5|mom" if rules == "hillbilly" else "dad|mom", typed, rules=rules)
    assert play_of(game)[-1] == f"Dad: table {written}"


@pytest.mark.parametrize(
    ("rules", "typed", "cause"),
    [
        ("hillbilly", "7", "No cards can make 7"),
        ("hillbilly", "100+", "A figure is missing"),
        ("hillbilly", "1 040", "neither points nor cards"),
        ("hillbilly", "12.5", "is not a card"),
        ("hillbilly", "-20", "less than nothing"),
        ("hillbilly", "as as as", "A♠"),
        ("hillbilly", "lots", "'lots' is not a card"),
        ("dirty-dora", "q q q", "could be worth 10 or 30: give its suit"),
        ("dirty-dora", "5h 6h jk", "say what it stands for"),
        ("rummy-500", "as", "could be worth 1 or 15"),
    ],
)
def test_doubtful_points_are_refused(sit, game, rules, typed, cause):
    screen = sit("dad|5|mom" if rules == "hillbilly" else "dad|mom", typed, rules=rules)
    assert cause in screen.output.partition("✗")[2]
    assert play_of(game)[-1] == "Out: Mom"


def test_cards_are_not_counted_without_the_wild_rank(sit, game):
    screen = sit("dad|?|mom|9h 9c 9d|wild 9|9h 9c 9d")
    assert "without the wild rank" in screen.output
    assert "9♥ 50 + 9♣ 50 + 9♦ 50 = 150" in screen.rows


def test_a_figure_that_nobody_counted_is_unknown_and_not_zero(sit, game):
    sit("dad|7|mom|10|?|50|5|5")
    assert play_of(game)[-1] == "Score: Dad 10, Mom ?, Gran 5"


def test_dirty_dora_is_won_only_by_going_out(sit):
    screen = sit("d|m|650|-50|100|m|5|qs|385", rules="dirty-dora", players="Dad,Mom")
    assert "Needs to go out 385" in screen.rows
    assert "Mom: 385 played + 15 for going out = 400" in screen.rows
    assert screen.rows.count("Mom wins with 515!") == 1
    assert screen.prompts[-1] == "Game over>"


def test_a_tie_plays_on_and_so_may_a_won_game(sit, game, rummy):
    screen = sit("d|score 5000 5000 0|score 5 0 0|7|play on|score 0 100 0")
    assert "Needs the lead the lead 5,000" in screen.rows
    assert "The game is over" in screen.output
    assert [row for row in screen.rows if "wins" in row] == ["Dad wins with 5,005!", "Mom wins with 5,100!"]
    assert rummy("check", game).exit_code == 0


def test_names_need_only_be_unambiguous_and_outrank_commands(sit, game):
    screen = sit("ma|x|mar|7|pad", players="Mary Ann,Max,Pad")
    assert "'ma' could be Mary Ann or Max" in screen.output
    assert play_of(game) == ["Hand 1", "Dealer: Mary Ann", "Wild: 7", "Out: Pad"]


def test_people_join_leave_and_come_back_to_their_total(sit, game):
    screen = sit("d|score 10 20 30|join Ann after dad|adjust Ann +15||score 5 5 5 5|leave m||score 5 5 5|join mom")
    assert [line for line in play_of(game) if line.startswith(("Players", "Dealer"))] == [
        "Dealer: Dad", "Players: Dad, Ann, Mom, Gran", "Dealer: Ann", "Players: Dad, Ann, Gran", "Dealer: Gran",
        "Players: Dad, Ann, Mom, Gran",
    ]  # fmt: skip
    assert "Needs 4,980 away 4,960 4,975" in screen.rows
    assert "Needs 4,980 4,975 4,960 4,975" in screen.rows


def test_seats_do_not_change_in_the_middle_of_a_hand(sit, game):
    screen = sit("seats Dad, Mum, Gran|d|7|m|join Ann|leave gran")
    assert screen.output.count("finish hand 1 first") == 2
    assert game.read_text().count("Players:") == 1
    assert "Players: Dad, Mum, Gran" in game.read_text()


def test_text_stays_text(sit, game):
    screen = sit("d", "note [red]x[/] :smile: #1 #fun\nScore: 1 2 3", 'say gran She said "no" (sic)', "say Al B: hi")
    assert play_of(game)[2:] == [
        "> [red]x[/] :smile: #1 ＃fun", "> Score: 1 2 3", 'Gran: "She said "no" (sic)"', 'Al B: "hi"',
    ]  # fmt: skip
    assert "✓ > [red]x[/] :smile: #1 ＃fun" in screen.rows


def test_header_lines_go_in_the_header(sit, game):
    sit("d|Title: Eve|House: target = 100|title: Christmas Eve|score 100 0 0")
    assert game.read_text().splitlines()[3:5] == ["Title: Christmas Eve", "House: target = 100"]
    assert sit().prompts == ["Game over>"]


def test_a_paste_stops_at_its_first_bad_line(sit, game):
    screen = sit("dad\n7\nzed\n10\n20")
    assert play_of(game)[-1] == "Wild: 7"
    assert "the 2 lines after it were not written" in screen.output


def test_a_wide_sheet_is_split_and_loses_no_digits(sit):
    screen = sit("a|score " + "1005 " * 12, players=",".join(letter * 9 for letter in "abcdefghijkl"), width=60)
    assert sum(row.split().count("3,995") for row in screen.rows) == 12


def test_a_new_game_offers_the_last_one_by_date(sit, write, home):
    write("games/b.rummy", "Date: 2020-01-02\nRules: dirty-dora\nHouse: target = 300\nPlayers: Al, Bea\n")
    write("games/a.rummy", "Date: 1990\nRules: hillbilly\nPlayers: Cy, Di\n")
    screen = sit("||", path=None)
    assert screen.prompts[:3] == ["Which game? [dirty-dora]", "Use them again? [Y/n]", "Who is playing? [Al, Bea]"]
    header = f"Date: {today()}\nRules: dirty-dora\nHouse: target = 300\nPlayers: Al, Bea\n"
    assert (home / "games" / f"{today()}.rummy").read_text() == header


def test_todays_game_is_offered_and_never_overwritten(sit, home):
    screen = sit("whist|dora|Al|A B C D E F G|Al and Bea|al", path=None)
    for cause in ("no rules called 'whist'", "at least two players", "seats at most 6"):
        assert cause in screen.output
    sit("|al|500|0|5|again", path=None)
    assert play_of(home / f"{today()}.rummy")[-1] == "Score: Al 515, Bea -5"
    assert (home / f"{today()}-2.rummy").read_text().endswith("Rules: dirty-dora\nPlayers: Al, Bea\n")


def test_a_likely_slip_in_a_name_is_pointed_out(sit, write):
    write("old.rummy", "Rules: hillbilly\nPlayers: Gran, Mom\n")
    assert "If you meant Gran, type: rename Gram to Gran" in sit("|Gram, Tom", path=None).output


def test_giving_up_at_the_first_questions_writes_nothing(sit, home):
    assert "No game was started." in sit("1", path=None).output
    assert not list(home.iterdir())


def test_cards_are_valued_as_the_checker_values_them(sit, game):
    game.write_text("Rules: rummy-500\nHouse: ace = high\nPlayers: Mom, Dad\nHand 1\nOut: Dad\n")
    assert "A♥ 15 + 2♥ 2 + 2♠ 2 + 2♦ 2 = 21" in sit("ah 2h 2s 2d", players="Mom,Dad", rules="rummy-500").rows
