"""Past a limit the refusal is clear, and below it the worst hands finish. Both within 1 GB of memory."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest
from PIL import Image

from tests.conftest import THOROUGH
from tests.safety.conftest import MEMORY_CAP
from tests.safety.large_files import INSIDE, LARGEST, OVER

IMPORT = ("--into", "games", "--rules", "hillbilly")


@pytest.fixture
def capped(run):
    def run_capped(*arguments):
        result = run(*arguments, before=MEMORY_CAP)
        return result.returncode, result.stdout + result.stderr

    return run_capped


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("huge.rummy", ["check"]),
        ("huge.rummy", ["build"]),
        ("rummy.toml", ["list"]),
        ("sheet.csv", ["import", "sheet.csv", *IMPORT]),
        ("game.rummy.txt", ["import", "game.rummy.txt"]),
        ("labels.txt", ["audio", "labels", "import", "game.rummy", "labels.txt"]),
        ("photo.jpg", ["build"]),
    ],
)
def test_a_file_of_two_gigabytes_is_refused_by_name(name, command, write, capped):
    write("game.rummy", "Title: Small\nPhoto: photo.jpg\n")
    with write(name, "").open("r+b") as file:
        file.truncate(2 << 30)
    _, said = capped(*command)
    assert name in said and "larger than the limit" in said


def test_a_small_photo_with_too_many_pixels_is_left_out(home, write, capped):
    Image.new("1", (20_000, 20_000)).save(home / "photo.png")
    write("game.rummy", "Photo: photo.png\n")
    assert "million pixels" in capped("build")[1]


def test_a_small_workbook_that_unpacks_to_too_much_is_refused(home, capped):
    with zipfile.ZipFile(home / "sheet.xlsx", "w", zipfile.ZIP_DEFLATED) as workbook:
        workbook.writestr("xl/worksheets/sheet1.xml", b" " * 50_000_000)
    status, said = capped("import", "sheet.xlsx", *IMPORT)
    assert status == 1 and "sheet.xlsx" in said and "limit" in said


def test_too_many_rows_or_labels_are_refused(write, capped):
    write("game.rummy", "Title: Small\n"), write("sheet.csv", "A,B\n" + "5,5\n" * 100_001)
    write("labels.txt", "1\t2\tx\n" * 20_001)
    assert "100,000" in capped("import", "sheet.csv", *IMPORT)[1]
    assert "20,000" in capped("audio", "labels", "import", "game.rummy", "labels.txt")[1]


EACH_IN_TURN = """
import json, sys
from click.testing import CliRunner
from archive.cli import main
print(json.dumps([CliRunner().invoke(main, line, catch_exceptions=False).output for line in json.load(sys.stdin)]))
sys.exit()
"""
BRINGING = {
    "transcript": lambda file, record: ["audio", "labels", "import", record, file],
    "sheet": lambda file, _: ["import", file, *IMPORT],
    "picture": lambda file, record: ["note", record, "--photo", file],
    "game": lambda file, _: ["import", file],
}


def not_as_expected(files, write, run):
    """One capped process brings in all the files, since starting it is much of the work."""
    write("archive/rummy.toml", "")
    lines = [
        BRINGING[name.split()[0]](str(write(name, make())), str(write(f"archive/{at}.rummy", "Audio: a.mp3\n")))
        for at, (name, (make, _)) in enumerate(files.items())
    ]
    said = run(before=f"{MEMORY_CAP}\nimport os; os.chdir('archive'){EACH_IN_TURN}", input=json.dumps(lines))
    assert said.returncode == 0, said.stderr
    answers = zip(files.items(), json.loads(said.stdout), strict=True)
    return {name: answer[-300:] for (name, (_, words)), answer in answers if words not in answer}


def test_a_file_past_a_limit_is_refused_with_the_limit_named(write, run):
    assert not_as_expected(OVER, write, run) == {}


@pytest.mark.parametrize("files", [INSIDE, *({name: LARGEST[name]} for name in LARGEST if THOROUGH)], ids=min)
def test_a_file_just_inside_a_limit_is_brought_in(files, write, run):
    assert not_as_expected(files, write, run) == {}


UPLOAD = """
import sys
from pathlib import Path
from tests.visitor import Visitor
app = Visitor(Path.cwd())
with open("large.wav", "rb") as file:
    print(app.client.put("/add/0123abcd?name=large.wav", input_stream=file).json)
print(app.client.post("/edit/save?file=a.rummy", json={"text": " " * 20_000_001}).json)
sys.exit()
"""


@pytest.mark.parametrize(
    ("size", "answer"), [(4_000_000_001, "limit of 4 GB"), *[(4_000_000_000, "/add/0123abcd")] * THOROUGH]
)
def test_the_app_holds_no_upload_in_memory(size, answer, home, write, run):
    with write("large.wav", "").open("r+b") as file:
        file.truncate(size)
    said = run(before=f"{MEMORY_CAP}\nimport sys; sys.path.append({str(Path(__file__).parents[2])!r}){UPLOAD}").stdout
    shutil.rmtree(home / ".rummy", ignore_errors=True)
    assert answer in said and "limit of 20 MB" in said


def _hand(house, turns, end):
    lines = [f"{'AB'[number % 2]}: draw, {turn}" for number, turn in enumerate(turns)]
    return "\n".join(["Rules: dirty-dora", f"House: {house}", "Players: A, B", "Hand 1", *lines, end, ""])


RUNS = [f"meld {low}{suit} JK {low + 2}{suit}, discard ?" for suit in "SH" for low in (3, 7)]
WORST_HANDS = {
    "undeclared wilds": _hand(
        "decks = 4, jokers = 4, wild = 2, deal = 40",
        [*RUNS, *["lay JK 2? JK 2?, discard ?"] * 6, "lay KD, discard ?"],
        "Gap",
    ),
    "wilds that decide the score": _hand(
        "decks = 4, jokers = 4, deal = 12",
        [*RUNS[:2], "lay JK JK JK, discard ?", "lay JK JK JK JK, discard ?", "lay JK JK JK JK JK JK, discard ?"],
        "Score: A 1234, B ?",
    ),
    "everything unknown": _hand(
        "decks = 4, deal = 60", ["meld ? ? ? ?, lay ? ?, swap ?, discard ?"] * 19 + ["discard ?"], "Gap"
    ),
    "a thousand unnoted discards": _hand("decks = 2", ["discard ?"] * 1000, "Gap"),
}


@pytest.mark.parametrize("name", WORST_HANDS)
def test_the_worst_hands_for_the_search_finish(name, write, run):
    write("game.rummy", WORST_HANDS[name])
    (game,) = json.loads(run("check", "--json", before=MEMORY_CAP).stdout)["games"]
    assert {problem["code"] for problem in game["problems"]} <= {"unconfirmed", "no-fit", "wrong-score"}
    assert "Published 1 record" in run("build", before=MEMORY_CAP).stdout
