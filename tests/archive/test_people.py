import pytest

from archive.catalogue.summaries import summarise
from archive.store.people import People, PeopleError
from engine import parse, replay

FAMILY = People({"Gran": ["Ruth", "Mom (until 1995)"], "Mom": ["Susie"], "Ada": ["Gran (1960–1995)"]})


@pytest.mark.parametrize(
    ("name", "year", "person"),
    [
        ("Mom", 1995, "Gran"),
        ("Mom", 1996, "Mom"),
        ("Mom", None, "Mom"),
        ("Gran", 1990, "Ada"),
        ("Gran", 1959, "Gran"),
        ("RUTH", None, "Gran"),
        ("gran", 2020, "Gran"),
        ("Visitor", 1990, "Visitor"),
    ],
)
def test_a_name_means_whoever_had_it_that_year(name, year, person):
    assert FAMILY.name_of(name, year) == person


@pytest.mark.parametrize(
    ("span", "years"),
    [
        ("1990", [1990]),
        ("from 1990", [1990, 1991]),
        ("1990-", [1990, 1991]),
        ("Until 1990", [1989, 1990]),
        ("from 1989 to 1990", [1989, 1990]),
    ],
)
def test_spans_of_years(span, years):
    people = People({"Gran": [f"Mom ({span})"]})
    assert [year for year in (1989, 1990, 1991) if people.name_of("Mom", year) == "Gran"] == years


@pytest.mark.parametrize(
    ("people", "message"),
    [
        ({"Gran": ["Mom"], "Mom": []}, "would mean both Mom and Gran"),
        ({"A": ["Mom (until 1995)"], "B": ["Mom (from 1995)"]}, "would mean both A and B"),
        ({"Gran": ["Mom (the 90s)"]}, "cannot read the years"),
        ({"Gran": ["Mom until 1995"]}, "cannot read the years"),
        ({"Gran": ["Mom (1995-1960)"]}, "end before they start"),
        ({"Gran": ["Ruth, Mom"]}, "cannot be a name"),
        ({" ": []}, "is not a name"),
    ],
)
def test_people_that_make_no_sense(people, message):
    with pytest.raises(PeopleError, match=message):
        People(people)


def summary(date, one, other):
    text = f"Date: {date}\nRules: dirty-dora\nPlayers: {one}, {other}\nHand\nDealer: {one}\nOut: {one}\nScore: 500 5"
    return summarise("a.rummy", replay(parse(text))).with_people(FAMILY)


def test_every_name_in_a_game_becomes_the_persons_own():
    game = summary(1990, "Mom", "Gran")
    assert (game.players, game.winner, game.totals) == (["Gran", "Ada"], "Gran", {"Gran": 500, "Ada": 5})
    assert (game.hands[0].dealer, game.hands[0].out, game.hands[0].scores) == ("Gran", "Gran", game.totals)


def test_two_players_at_one_table_are_never_merged():
    assert summary(2020, "Ruth", "Gran").totals == {"Ruth": 500, "Gran": 5}
