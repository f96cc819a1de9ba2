"""Records that carry their own expected results, as remarks.

`# error: CODE`, `# warning: CODE` or `# note: CODE` marks the line concerned, and no other problem may appear.
`# totals: A 10, B ?` and `# winner: A` (or `none`, or `# winners: A, B`) give the result.
"""

import re
from pathlib import Path

EXPECTATION = re.compile(r"\s*# (error|warning|note|totals|winners?): (.*)$")


def cases_in(folder):
    """Each record of the files in a folder, where it stands under `=== its title`."""
    return {
        f"{path.stem}: {title}": record
        for path in sorted(Path(folder).glob("*.txt"))
        for title, record in (part.split("\n", 1) for part in path.read_text("utf-8").split("=== ")[1:])
    }


def without_expectations(record):
    return "".join(EXPECTATION.sub("", line) + "\n" for line in record.splitlines())


def assert_as_expected(record, game):
    """`game` is what `rummy check --json` gives for the record."""
    expected = []
    for number, line in enumerate(record.splitlines(), 1):
        kind, value = match.groups() if (match := EXPECTATION.search(line)) else (None, None)
        if kind == "totals":
            pairs = (item.rsplit(" ", 1) for item in value.split(", "))
            assert game["totals"] == {name: None if points == "?" else int(points) for name, points in pairs}
        elif kind == "winner":
            assert (game["winner"] or "none") == value
        elif kind == "winners":
            assert game["winners"] == value.split(", ")
        elif kind:
            expected.append((number, kind, value))
    found = [(problem["line"], problem["severity"], problem["code"]) for problem in game["problems"]]
    assert found == expected, [problem["message"] for problem in game["problems"]]
