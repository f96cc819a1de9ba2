import json

import pytest


@pytest.fixture
def run_import(rummy, write):
    """Imports a sheet, given as text, bytes or a path, into `games`."""

    def run(sheet, *options, input=None):
        path = write("sheet.csv", sheet) if isinstance(sheet, str | bytes) else sheet
        rules = [] if "--rules" in options else ["--rules", "dirty-dora"]
        return rummy("import", path, "--into", "games", *rules, *options, input=input)

    return run


@pytest.fixture
def imported(run_import, rummy):
    """The scores that `rummy check` finds in what was imported: `Mom 5 Dad 10, ...`, with a bar between games."""

    def scores(sheet, *options, input=None):
        result = run_import(sheet, "--json", *options, input=input)
        assert result.exit_code == 0, result.output
        files = [game["file"] for game in json.loads(result.stdout[result.stdout.index("{") :])["games"]]
        games = json.loads(rummy("check", "--json", *files).stdout)["games"]
        assert all(game["valid"] for game in games)
        return " | ".join(
            ", ".join(" ".join(f"{name} {n}" for name, n in hand["scores"].items()) for hand in game["hands"])
            for game in games
        )

    return scores
