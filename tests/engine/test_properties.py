"""What holds of every game, tried on seeded ones."""

import shlex
from collections import Counter
from functools import cache
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from archive.checking import game_json
from archive.cli.reports import problem_text
from benchmarks._game_trials import careless_game
from benchmarks._rule_breaks import planted_breaks
from benchmarks._transcriptions import HIDINGS, Hiding, hidden
from engine import parse, replay
from engine.notation.actions import plainly_written, read_actions
from engine.notation.lines import LineReader
from engine.notation.record import canonical_lines, obstacles
from engine.notation.statements import Field, Unreadable
from engine.players.simulation import NAMES, play_game, simulate, write_game
from engine.rules import BUILT_IN, with_option
from engine.table import holding
from tests.cases import cases_in, without_expectations

every_rule_set = pytest.mark.parametrize("name", BUILT_IN)


@cache
def games(name):
    return [simulate(BUILT_IN[name], 2, 1), simulate(BUILT_IN[name], 5, 2), careless_game(BUILT_IN[name], 3, 3)]


@every_rule_set
def test_cards_are_conserved(name):
    for text in games(name):
        for hand in replay(parse(text)).hands:
            for *_, position in hand.moves:
                on_table = [played.card for spread in position.spreads for played in spread.cards]
                cards = Counter([*position.pile, *on_table, *(card for held in position.hands for card in held.cards)])
                assert cards.total() + position.stock == position.pack.size
                assert all(count <= position.pack.copies(card) for card, count in cards.items())


@every_rule_set
@pytest.mark.parametrize("house", ["", "ace = wrap", "swap = yes", "going-out = either", "decks = 3", "wild = dealer"])
def test_a_game_written_and_read_back_has_the_same_scores(name, house):
    rules = with_option(BUILT_IN[name], *house.split(" = ")) if house else BUILT_IN[name]
    played = list(play_game(rules, NAMES[:3], Random(house)))
    text = write_game([Field("Rules", name), *([Field("House", house)] if house else [])], played)
    game = replay(parse("\n".join(line for line in text.splitlines() if not line.startswith("Score"))))
    assert game.problems == []
    assert [list(hand.scores.values()) for hand in game.hands] == [hand.scores for hand in played]


@every_rule_set
@pytest.mark.parametrize("hiding", HIDINGS)
def test_hiding_cards_never_makes_a_game_invalid(name, hiding):
    for seed, text in enumerate(games(name)):
        vague = hidden(text, HIDINGS[hiding], seed)
        game = replay(parse(vague))
        assert vague != text
        assert [problem for problem in game.problems if problem.severity == "error"] == []
        assert game.totals == replay(parse(text)).totals or not HIDINGS[hiding].scores


@every_rule_set
def test_forgetting_which_cards_were_discarded_unnamed_refuses_no_legal_game(name, monkeypatch):
    monkeypatch.setattr(holding, "MOST_DEBTS", 0)
    for seed in range(6):
        for onlooker in (False, True):
            text = hidden(simulate(BUILT_IN[name], 2 + seed % 3, seed), Hiding(onlooker, blurred_discards=0.4), seed)
            assert replay(parse(text), advise=False).valid


def test_a_hand_of_unnamed_discards_keeps_only_so_many_of_them_in_mind():
    turns = [f"{'AB'[turn % 2]}: draw, discard ?" for turn in range(1000)]
    (hand,) = replay(
        parse("\n".join(["Rules: rummy-500", "House: empty-stock = reshuffle", "Players: A, B", "Hand", *turns]))
    ).hands
    assert len(hand.moves) == 2000
    assert max(len(held.debts) for move in hand.moves for held in move.position.hands) < 2 * holding.MOST_DEBTS


@pytest.mark.parametrize("name", ["hillbilly", "dirty-dora"])
def test_a_planted_break_is_the_only_error_and_is_at_its_line(name):
    planted = [each for seed, text in enumerate(games(name)) for each in planted_breaks(text, Random(seed))]
    assert len({each.code for each in planted}) >= 14
    for text, line, code in planted:
        assert [(problem.line, problem.code) for problem in replay(parse(text)).problems] == [(line, code)]


@every_rule_set
def test_the_short_cut_reads_a_line_as_the_whole_grammar_does(name):
    texts = [*games(name), hidden(games(name)[0], HIDINGS["foggy"], 0)]
    quick = [(rest, plainly_written("A", rest)) for text in texts for rest in _after_names(text)]
    assert sum(says is not None for _, says in quick) > len(quick) / 2
    assert all(says in (None, read_actions("A", rest)) for rest, says in quick)


def _after_names(text):
    return [line.partition(": ")[2] for line in text.splitlines() if line.partition(":")[0] in NAMES]


PIECES = [
    *shlex.split("? ... = , ; : '\"' '#' @ > - (sic) [[ ]] 0 7 99999999999999999999 JK 7? AS as on 'on spread 2'"),
    *shlex.split("cards none out float draw take meld lay swap discard dealt table caught Ada Ben Hand Gap Bleep"),
    *shlex.split("Private Score: Total: Adjust: Players: Wild: Upcard: Out: Winner: Dealer: House: Date: Audio:"),
    *["points", "Story:", "Publish:", "@1:00", "@0:10-0:05", "²", "٣", "é", "\x00", "\n", "\n"],
]
SCRAPS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=3)


WRITTEN = [without_expectations(case) for case in cases_in(Path(__file__).with_name("cases")).values()]


@st.composite
def damaged_records(draw):
    """With words changed, and with lines lost, repeated, excused, or brought in from another record."""
    texts = st.sampled_from(WRITTEN) | st.sampled_from([text for name in BUILT_IN for text in games(name)])
    lines = draw(texts).splitlines()[:40]
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(lines) - 1))
        words = lines[at].split(" ")
        place = draw(st.integers(0, len(words)))
        words[place : place + draw(st.integers(0, 2))] = draw(SCRAPS)
        stranger = draw(st.sampled_from(draw(texts).splitlines()))
        changes = [[" ".join(words)], [""], [lines[at]] * 2, [f"{lines[at]} (sic)"], [lines[at], stranger]]
        lines[at : at + 1] = draw(st.sampled_from(changes))
    return "\n".join(lines)


@settings(max_examples=500)
@given(damaged_records())
def test_a_damaged_record_gives_problems_and_never_an_exception(text):
    game = replay(parse(text))
    errors = {problem.line for problem in game.problems if problem.severity == "error"}
    assert {line.number for line in game.record.lines if isinstance(line.says, Unreadable)} <= errors
    for hand in game.hands:
        assert not hand.failure or hand.failure.line.number in errors
        assert not hand.broken or (errors and not game.valid)
        assert not hand.broken or set(hand.scores.values()) <= {None}
    assert all(set(hand.scores) <= set(game.totals) for hand in game.hands)
    for problem in game.problems:
        assert 1 <= problem.line <= max(len(game.record.lines), 1)
        assert problem_text("f", problem, game).startswith(f"f:{problem.line}:")


@given(damaged_records())
def test_a_line_read_at_a_glance_says_what_it_does_with_a_remark_after_it(text):
    reader = LineReader(parse(text).players)
    for line in text.splitlines():
        if "#" not in line and not isinstance(says := reader.read(1, line).says, Unreadable):
            assert reader.read(1, f"{line} # so").says == says


@settings(max_examples=200)
@given(damaged_records(), st.data())
def test_resuming_from_an_earlier_version_gives_what_a_whole_replay_does(text, data):
    lines = text.split("\n")
    old = lines[: data.draw(st.integers(0, len(lines)))] + lines[data.draw(st.integers(0, len(lines))) :]
    earlier = replay(parse("\n".join(old)), advise=False)
    resumed, whole = replay(parse(text, earlier=earlier.record), earlier=earlier), replay(parse(text))
    assert resumed.record == whole.record and game_json("", resumed) == game_json("", whole)
    assert [(hand.dealer, hand.totals) for hand in resumed.hands] == [(h.dealer, h.totals) for h in whole.hands]


@settings(max_examples=200)
@given(damaged_records())
def test_respelling_changes_no_meaning_and_is_done_in_one_pass(text):
    record = parse(text)
    changes = {} if obstacles(record) else canonical_lines(record)
    again = parse("".join(changes.get(line.number, line.text) + "\n" for line in record.lines))
    assert [line[2:] for line in again.lines] == [line[2:] for line in record.lines]
    assert obstacles(again) or canonical_lines(again) == {}
