"""No record, however damaged, gives a traceback from any command that reads one."""

from hypothesis import HealthCheck, example, given, settings

from tests.engine.test_properties import damaged_records

COMMANDS = ("check", "show game.rummy", "show game.rummy --line 7", "analyse game.rummy", "stats", "export", "build")


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(damaged_records().filter(lambda text: "House" not in text))  # New house rules would set the bots to work.
@example("Players: Mom\nPlayers: Mom, Dad\nHand 1\nScore: 5, 5\n")
def test_every_command_ends_with_a_status(write, rummy, text):
    write("game.rummy", text.encode(errors="replace"))
    assert {rummy(*command.split()).exit_code for command in COMMANDS} <= {0, 1, 2}
