"""The pad's own code against the engine."""

import json
import re
from collections import Counter
from random import Random

import pytest

from archive import Archive
from archive.pages.score_pad import notation_limits, pad_file
from archive.record_imports import RecordImporter
from engine import parse, replay
from engine.cards import CARD_NAMES
from engine.notation.statements import Note, Private
from engine.rules import BUILT_IN
from engine.table.lookups import scoring_table
from engine.table.moves import Named
from engine.table.pack import pack_for
from engine.table.scoring import value_count
from tests.browser.pad.evenings import ENDINGS, PLAY, SCORING_OPTIONS, evening


@pytest.fixture
def play(page):
    for name in "scoring", "record", "game":
        page.add_script_tag(content=pad_file(f"core/{name}.js").decode())
    # As text, which is many times quicker than passing each value.
    through_json = f"(text) => JSON.stringify(({PLAY})(JSON.parse(text)))"
    return lambda evenings: json.loads(page.evaluate(through_json, json.dumps([evenings, notation_limits()])))


def said(record):
    return [(line.says, line.sic) for line in record.lines if line.says]


def test_a_thousand_evenings_come_to_the_same_in_the_engine(play):
    evenings, seen = [evening(seed) for seed in range(1000)], Counter()
    for played, pad in zip(evenings, play(evenings), strict=True):
        text = pad["sent"][-1]
        game = replay(parse(text), advise=False)
        assert pad["faults"] == []
        assert {each.code for each in game.problems if each.severity != "note"} <= {"odd-score"}, (text, game.problems)
        assert game.valid and dict(pad["totals"]) == dict.fromkeys(dict(pad["totals"]), 0) | game.totals, text
        assert list(game.winners) == pad["winners"], text
        hands = game.hands[: len(pad["ways"])]
        assert not game.rules.has_cards or [hand.dealer for hand in hands] == pad["dealers"], text
        # With the pad's own sums taken out, the engine has only the counts to go by.
        counts = replay(parse(re.sub(r"(?m)^(.*: table .*\n)(?:@\S+ )?Score: .*\n", r"\1", text)), advise=False)
        assert (counts.totals, counts.winners) == (game.totals, game.winners), text
        seen.update([*played["house"].items(), *pad["ways"], f"{min(len(game.winners), 2)} won"])
        seen.update(sign for sign in ("Adjust", "(sic)", "JK=", "...", "Audio", "@") if sign in text)
        seen["reseated"] += any(hand.written.reseated for hand in hands)
    options = {(option, value) for option, values in (SCORING_OPTIONS | ENDINGS).items() for value in values}
    kinds = {"scores", "points", "cards", "0 won", "1 won", "2 won", "reseated", "Adjust", "(sic)", "JK=", "...", "@"}
    assert [each for each in (*options, *kinds, "Audio") if seen[each] < 5] == []


def test_sending_a_game_as_it_goes_gives_the_record_that_sending_it_once_would(play, tmp_path):
    evenings = [each for seed in range(250) if {"do": "send"} in (each := evening(seed))["taps"]]
    for number, pad in enumerate(play(evenings)):
        (folder := tmp_path / str(number)).mkdir()
        for text in pad["sent"]:
            (tmp_path / "sent.txt").write_text(text, "utf-8")
            arrival = RecordImporter(Archive(folder), folder).bring(tmp_path / "sent.txt")
            assert arrival.state != "conflict", pad["sent"]
        kept, whole = arrival.game, replay(parse(text))
        assert len(list(folder.glob("[!.]*.rummy"))) == 1 and kept.valid, pad["sent"]
        assert [hand.scores for hand in kept.hands] == [hand.scores for hand in whole.hands], pad["sent"]
        assert (kept.totals, kept.winners) == (whole.totals, whole.winners), pad["sent"]
        here, there = Counter(said(kept.record)), Counter(said(whole.record))
        assert not there - here and set(here - there) <= {(Private(""), False)}, pad["sent"]  # Only home lifts that.


def test_whatever_is_typed_as_a_name_or_a_note_is_refused_or_read_back(play, page):
    random = Random(1)
    pieces = [
        *"aßİ1 .#＃:：,，[]()&'’\"“>@-–?\t\n\u200b\ufeff\u2028\x85é",
        "[[",
        "]]",
        "Hand",
        "out",
        "(sic)",
        "Score",
        "🂡",
    ]
    texts = ["".join(random.choices(pieces, k=random.randint(1, 4))) for _ in range(1500)]
    rules = {"name": "hillbilly", "house": "", "title": "", **scoring_table(BUILT_IN["hillbilly"])}
    setup = {"id": "0" * 8, "rules": rules, "names": ["ss", "Ann"], "title": "", "ending": rules["ending"]}
    hand = [{"do": "fill", "fields": [[{"do": "key", "value": "5"}]] * 3}]
    taps = [
        [{"do": "seats", "names": ["ss", "Ann", name]}, {"do": "note", "text": f"a{name}z", "isPrivate": False},
         {"do": "about", "title": name, "ending": rules["ending"]}, {"do": "out", "value": "Ann"}, *hand]
        for name in texts
    ]  # fmt: skip
    results = play([{"setup": setup, "taps": each} for each in taps])
    for pad in results:
        game = replay(parse(pad["sent"][-1]), advise=False)
        assert game.valid and list(game.totals.values()) == [5] * len(pad["totals"]), pad["sent"]
        assert all(line.says.text.endswith("z") for line in game.record.lines if isinstance(line.says, Note))
    assert 100 < sum(len(pad["totals"]) == 3 for pad in results) < 1400


@pytest.mark.parametrize(("cards", "key"), [("AS 2S 3S", "A?<"), ("QS KS AS", "A?")])
def test_an_aces_two_keys_are_worth_what_the_engine_gives_it_there(cards, key):
    """A record gives points beside such an ace, so the evenings cannot tell."""
    rules = BUILT_IN["rummy-500"]
    named = tuple(Named(CARD_NAMES[code.lower()]) for code in cards.split())
    worths = dict(value_count(pack_for(rules, 2, None), named, on_table=True, whole_table=named).parts)
    assert scoring_table(rules)["worth"]["played"][key] == worths[CARD_NAMES["as"]].exact
