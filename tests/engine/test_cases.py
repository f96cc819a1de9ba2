import json
from pathlib import Path

import pytest

from tests.cases import assert_as_expected, cases_in, without_expectations

CASES = cases_in(Path(__file__).with_name("cases"))


@pytest.mark.parametrize("title", CASES)
def test_case(title, write, rummy):
    result = rummy("check", "--json", write("case.rummy", without_expectations(CASES[title]).encode()))
    (game,) = json.loads(result.stdout)["games"]
    assert_as_expected(CASES[title], game)
    assert result.exit_code == ("# error:" in CASES[title])
