from archive.catalogue.statistics import statistics
from archive.catalogue.summaries import summarise
from engine import parse, replay


def game(file, *hands, date="1990", players="Mom, Dad", rules="rummy-500", house=""):
    header = f"Date: {date}\nRules: {rules}\nHouse: {house}\nPlayers: {players}\n"
    return summarise(file, replay(parse(header + "".join(f"Hand\n{hand}\n" for hand in hands))))


def won_by(winner, day):
    return game(f"{day}.rummy", "Score: 500 0" if winner == "Mom" else "Score: 0 500", date=f"1990-01-{day:02}")


def test_an_unknown_score_is_not_a_zero():
    [stats] = statistics([game("a", "Score: 100 ?", "Score: ? ?", "Out: Mom\nScore: 50 ?")])
    mom, dad = stats.person("Mom"), stats.person("Dad")
    assert (mom.hands, mom.scored_hands, mom.points, mom.average_hand) == (3, 2, 150, 75)
    assert (mom.times_out, mom.hands_with_out_known) == (1, 1)
    assert (dad.points, dad.average_hand, dad.best_hand, dad.average_total) == (None, None, None, None)
    assert {(pair.hands_ahead, pair.hands_behind, pair.hands_level) for pair in stats.head_to_head} == {(0, 0, 0)}


def test_points_are_added_only_where_they_mean_the_same():
    houses = [
        "",
        "ace = low, target = none",
        "A = 15",
        "A = 100, ace = low",
        "ace = high; a = 100",
        "out bonus = 25",
    ]
    games = [game(f"{number}", "Score: 100 5", house=house) for number, house in enumerate(houses)]
    found = statistics([*games, game("dora", "Score: 100 5", rules="dirty-dora")])
    assert [(stats.title, stats.person("Mom").points) for stats in found] == [
        ("Rummy 500", 300),
        ("Rummy 500 (A = 100)", 200),
        ("Dirty Dora", 100),
        ("Rummy 500 (out-bonus = 25)", 100),
    ]


def test_streaks_go_by_date_and_pass_over_games_with_no_winner_or_date():
    winners = ["Mom", "Mom", "Mom", "Dad", "Mom", "Mom"]
    games = [won_by(winner, day) for day, winner in enumerate(winners, 8)]
    games += [game("unfinished", "Score: 5 5", date="1990-01-09"), game("undated", "Score: 0 500", date="")]
    [stats] = statistics(reversed(games))
    mom = stats.person("Mom")
    assert (mom.games, mom.decided_games, mom.wins, mom.current_streak) == (8, 7, 5, 2)
    streak = mom.longest_streak
    assert (streak.value, streak.since.file, streak.where.file) == (3, "8.rummy", "10.rummy")
    assert [(pair.person, pair.wins, pair.losses, pair.hands_level) for pair in stats.head_to_head] == [
        ("Dad", 2, 5, 1),
        ("Mom", 5, 2, 1),
    ]


def test_family_records_say_where_they_were_set():
    comeback = game("a", "Score: -40 200", "Out: Mom\nScore: 300 100", "Out: Mom\nScore: 250 190")
    rout = game("b", "Score: 300 0", "Score: 260 10", date="1991")
    short = game("c", "Score: 100 95", date="1992", house="target = 100")
    [stats] = statistics([comeback, rout, short])
    held = {r.key: (r.value, [(f.person, f.where.file, f.where.hand) for f in r.holders]) for r in stats.records}
    assert held == {
        "best-hand": (300, [("Mom", "a", 2), ("Mom", "b", 1)]),
        "worst-hand": (-40, [("Mom", "a", 1)]),
        "highest-total": (560, [("Mom", "b", None)]),
        "biggest-win": (550, [("Mom", "b", None)]),
        "closest-win": (20, [("Mom", "a", None)]),
        "biggest-comeback": (240, [("Mom", "a", 1)]),
        "shortest-game": (2, [("Mom", "b", None)]),
        "longest-game": (3, [("Mom", "a", None)]),
        "winning-streak": (3, [("Mom", "c", None)]),
        "out-streak": (2, [("Mom", "a", 3)]),
    }
    assert stats.person("Mom").average_total == 535


def test_letter_case_does_not_make_a_new_person():
    [stats] = statistics([game("a", "Score: 5 5"), game("b", "Score: 5 5", players="mom, DAD")])
    assert [(person.name, person.games) for person in stats.people] == [("Dad", 2), ("Mom", 2)]


def test_the_games_of_one_day_are_in_the_order_of_their_numbers():
    files = ["eve.rummy", "eve-2.rummy", "eve-10.rummy"]
    assert statistics([game(file, "Score: 5 5") for file in sorted(files)])[0].files == tuple(files)
