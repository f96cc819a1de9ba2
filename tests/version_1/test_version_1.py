"""Records, settings and command lines of version 1, with results that every later release has to give."""

from pathlib import Path

from tests.frozen import assert_still_given, every_result_in

HERE = Path(__file__).parent


@every_result_in(HERE)
def test_a_command_line_still_gives_its_result(frozen, home, rummy, tape):
    assert_still_given(frozen, HERE, home, rummy)
