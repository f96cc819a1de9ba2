"""Turns in everyday words: read as meant, or refused with the likeliest standard line."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import parse, replay
from engine.checker.meanings import standard_spelling
from engine.notation.everyday.vocabulary import MEANINGS
from engine.notation.grammars import guesses_of
from engine.notation.record import obstacles
from engine.notation.statements import Turn
from engine.table.moves import Discard, Draw, Lay, Meld, Swap, Take

PHRASINGS = re.findall(r"^(\S.*)\n  = (.*)", Path(__file__).with_name("phrasings.txt").read_text("utf-8"), re.MULTILINE)
ANYONE = "Rules: hillbilly\nPlayers: Mom, Dad, Gran, Pop, Zoë, Uncle Ray, Aunt Sue\nHand 1\nGap\n"
# Dad is next. Mom has 5♥ 6♥ and a joker for the 7♥, and the pile is 9♣ 4♥.
TABLE = """Rules: dirty-dora
Players: Mom, Dad
Hand 1
Resume
Spread: Mom 5H 6H JK=7H
Pile: 9C 4H
Mom: holds 4 cards
Dad: holds 7H 8H 9D 9S KS KD KC 2C
"""


def formatted(text):
    record = parse(text)
    changes, _ = ({}, []) if obstacles(record) else standard_spelling(record, lambda: replay(record))
    return "".join(changes.get(line.number, line.text) + "\n" for line in record.lines)


def cards_moved(turn):
    """Each action's kind and cards. A take is known by its deepest card, and lay-offs one by one."""
    done = []
    for move in turn.moves:
        if isinstance(move, Meld):
            done.append(("meld", sorted(named.card.code for named in move.cards)))
        elif isinstance(move, Lay):
            done += [("lay", named.card.code) for named in move.cards]
        elif isinstance(move, Take):
            done.append(("take", [card.code for card in move.cards[:1]]))
        elif isinstance(move, Draw | Swap | Discard):
            done.append((type(move), move.card.code))
    return done


@pytest.mark.parametrize(("words", "meaning"), PHRASINGS, ids=range(len(PHRASINGS)))
def test_what_was_meant_is_among_a_phrasings_readings(words, meaning):
    said, meant = (parse(ANYONE + line).lines[-1].says for line in (words, meaning))
    assert isinstance(said, Turn)
    assert cards_moved(meant) in [cards_moved(reading) for reading in guesses_of(said)]


@pytest.mark.parametrize(
    ("words", "standard"),
    [
        ("he drew the 3 of clubs and threw it away", "draw 3C, discard 3C"),
        ("draws 3D, plays three kings, pitches the deuce", "draw 3D, meld KS KD KC, discard 2C"),
        ("draws, plays the 8 of hearts on Mom's run and tosses 2c", "draw, lay 8H on spread 1, discard 2C"),
        ("picks up the 4 of hearts, hits Mom's hearts with it, discards 2C", "take 4H, lay 4H on spread 1, discard 2C"),
        ("digs down to the 9 of clubs and lays down three nines. Dicards 2C.", "take 9C, meld 9D 9S 9C, discard 2C"),
        ("draws, trades the 7 of hearts for the joker, throws the 2 of clubs", "draw, swap 7H, discard 2C"),
        ("Dad's drawing, and it's the 3 of clubs, so out goes the 2C", "draw 3C, discard 2C"),
        ("has drawn, lays down KS KD KC for three kings, and has thrown 2C", "draw, meld KS KD KC, discard 2C"),
        ("takes the whole pile, melds three nines, throws 4h", "take all, meld 9D 9S 9C, discard 4H"),
    ],
)
def test_the_position_settles_the_words_and_fmt_writes_the_result(words, standard):
    text = f"{TABLE}Dad: {words}\n"
    assert replay(parse(text)).problems == []
    assert formatted(text) == f"{TABLE}Dad: {standard}\n"


@pytest.mark.parametrize(
    "words",
    [
        "draws, does not play the 8 of hearts, discards 2C",
        "draws, almost discards the king of spades",
        "draws, could have laid down three kings, discards 2C",
        "draws, discards the 2 of clubs, no, the 9 of spades",
        "draws, discards the 2 of clubs instead of the king of spades",
        "draws, keeps the 8 of hearts and discards 2C",
        "draws and Mom discards the 2 of clubs",
        "draws, zorps the 8 of hearts, discards 2C",
        "draws, lays down the three kings with the other, discards 2C",
        "draws, adds the 8 of hearts to Mom's run (now 5-8), discards 2C",
        "wants the 4 of hearts but draws, discards 2C",
    ],
)
def test_words_that_could_change_the_meaning_are_never_passed_over(words):
    (problem,) = replay(parse(f"{TABLE}Dad: {words}\n")).problems
    assert (problem.line, problem.code) == (9, "syntax")


@pytest.mark.parametrize(
    ("line", "standard"),
    [
        ("Mom: has three left", "Mom: holds 3 cards"),
        ("Mom: has a three", "Mom: holds 3? ..."),
        ("Mom: is down to one", "Mom: holds 1 card"),
        ("Mom: left with the ace of diamonds and the 6 of clubs", "Mom: caught AD 6C"),
        ("Mom: takes Dad's deuce", "Mom: take 2?"),
        ("Mom: goes down with three sixes", "Mom: meld 6? 6? 6?"),
        ('Mom says "Who dealt: you?"', 'Mom: "Who dealt: you?"'),
        ("Score: Mom 850 I think, Dad 90 or so, Gran minus 5", "Score: Mom about 850, Dad about 90, Gran -5"),
        ("Resume\nSpread: Aunt Sue has the 5, 6 and 7 of hearts, Dad an 8", "Spread: Aunt Sue 5H 6H 7H, Dad 8?"),
        ("Resume\nPile: the 4 of spades and the king of diamonds", "Pile: 4S KD"),
    ],
)
def test_what_was_heard_has_its_standard_spelling(line, standard):
    assert formatted(ANYONE + line).splitlines()[-1] == standard


@pytest.mark.parametrize(
    ("line", "cause", "fixes"),
    [
        ("Mom: lays down three hearts", "3 cards of that suit", ["Mom: meld ?H ?H ?H"]),
        ("Mom: plays two hearts on Dad's run", "2 cards of that suit", ["Mom: lay 2H on Dad's run"]),
        ("Mom: caught with five spades", "5 cards of that suit", ["Mom: caught 5S"]),
        ("Mom: lays down a run in hearts", "say which cards", ["Mom: meld ?H ?H ?H"]),
        ("Mom: plays Dad's king", "the card played, or where it went", ["Mom: lay ? on K?"]),
        ("012 nines are wild", "'012' is not a time", []),
        ("Score: Mom four hundred", "a whole number", []),
    ],
)
def test_what_could_be_misread_is_refused(line, cause, fixes):
    (problem,) = replay(parse(ANYONE + line)).problems
    assert cause in problem.message and [fix.text for fix in problem.fixes[:1]] == fixes


def test_two_names_joined_by_and_are_pointed_out():
    (problem,) = replay(parse("Rules: hillbilly\nPlayers: Mom, Sue and Earl\n")).problems
    assert (problem.line, problem.severity) == (2, "warning") and "one player" in problem.message


def test_an_unknown_word_gets_the_likeliest_line_as_its_first_fix():
    (problem,) = replay(parse(f"{TABLE}Dad: draws, zorps the 8 of hearts on Mom's run, discards 2C\n")).problems
    assert "zorps" in problem.message and problem.fixes[0].text.startswith("Dad: draw, lay 8H")


def test_an_accent_with_no_letter_is_passed_over():
    assert replay(parse(f"{TABLE}Dad: draws the 3 of hearts \u0301 and discards the two of clubs\n")).problems == []


def test_two_readings_are_an_error_that_offers_both():
    (problem,) = replay(
        parse(
            f"{TABLE}Dad: draws, plays 7H 8H 9H, discards 2C\n".replace("7H 8H 9D 9S", "7H 8H 9H 9S")
            .replace("5H 6H JK=7H", "4H 5H JK=6H")
            .replace("9C 4H", "9C")
        )
    ).problems
    assert [fix.text for fix in problem.fixes[:2]] == [
        "Dad: draw, meld 7H 8H 9H, discard 2C",
        "Dad: draw, lay 7H 8H 9H, discard 2C",
    ]


WORDS = st.sampled_from(sorted(MEANINGS)) | st.sampled_from(
    ["draws", "takes", "plays", "discards", "the", "and", ",", "7H", "8H", "king", "of", "on", "Mom's", "run", "?"]
)


@settings(max_examples=400)
@given(st.lists(WORDS, min_size=1, max_size=9), st.sampled_from([TABLE, ANYONE]))
def test_fmt_keeps_the_meaning_of_any_words_and_is_done_in_one_pass(words, start):
    text = f"{start}Dad: {' '.join(words)}\n"
    game, tidy = replay(parse(text), advise=False), formatted(text)
    again = replay(parse(tidy), advise=False)
    assert (again.valid, again.totals) == (game.valid, game.totals)
    assert not game.valid or formatted(tidy) == tidy
