"""Each rule, kept and broken. In `rule_pairs/`, `{this|that}` marks what differs between the two records."""

import re
from pathlib import Path

import pytest

from archive.checking import game_json
from engine import parse, replay
from engine.rules.options import OPTIONS
from tests.cases import assert_as_expected, cases_in, without_expectations

PAIRS = cases_in(Path(__file__).with_name("rule_pairs"))
EITHER = re.compile(r"\{(.*?)\|(.*?)\}")


@pytest.mark.parametrize("title", PAIRS)
def test_keeping_the_rule_is_accepted(title):
    assert replay(parse(without_expectations(EITHER.sub(r"\1", PAIRS[title])))).problems == []


@pytest.mark.parametrize("title", PAIRS)
def test_breaking_the_rule_is_refused(title):
    record = EITHER.sub(r"\2", PAIRS[title])
    game = replay(parse(without_expectations(record)))
    assert not game.valid
    assert_as_expected(record, game_json("", game))


@pytest.mark.parametrize("option", OPTIONS)
def test_every_option_has_a_pair(option):
    assert any(re.search(rf"House:.* {option} = \{{", pair) for pair in PAIRS.values())
