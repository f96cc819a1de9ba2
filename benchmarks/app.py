"""The app in Chromium: a keystroke in a long game beside `rummy check`, and opening a long tape beside decoding it."""

from __future__ import annotations

import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter

from playwright.sync_api import Page, sync_playwright

from archive.audio.ffmpeg import program
from benchmarks._processes import RUMMY, run
from benchmarks.audio import make_cassette
from engine.notation.statements import Field
from engine.players.simulation import NAMES, play_hand, write_game
from engine.rules import BUILT_IN

_HANDS = 30
_TIME_THE_NEXT_KEY = """() => {
  const next = (name) => new Promise((resolve) => addEventListener(name, resolve, { once: true, capture: true }));
  window.taken = next("keydown").then(async (key) => (await next("checked")).timeStamp - key.timeStamp);
}"""


def _keystrokes(page: Page, address: str, lines: list[str], hand: int) -> list[float]:
    """Return the milliseconds from each key to its drawn result, as a turn's end is rubbed out and typed again."""
    heading = lines.index(f"Hand {hand}")
    number = next(at for at in range(heading, len(lines)) if "discard" in lines[at])
    page.goto(f"{address}/edit?file=game.rummy&line={number + 1}")
    page.wait_for_timeout(2000)
    taken = []
    for key in (*["Backspace"] * 10, *lines[number][-10:]):
        page.evaluate(_TIME_THE_NEXT_KEY)
        page.keyboard.press(key)
        taken.append(page.evaluate("taken"))
        page.wait_for_timeout(150)
    page.locator("#saving", has_text="Saved").wait_for()
    return taken


def _opening(page: Page, address: str) -> float:
    started = perf_counter()
    page.goto(f"{address}/tape?file=tape.rummy")
    page.locator("#status", has_text="Press Space").wait_for(timeout=600_000)
    return perf_counter() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder, random = Path(name), Random(1)
        hands = [play_hand(BUILT_IN["hillbilly"], NAMES[:4], number % 4, random) for number in range(_HANDS)]
        game = write_game((Field("Rules", "hillbilly"), Field("House", "target = none")), hands)
        (folder / "game.rummy").write_text(game, "utf-8")
        talk = (f'@{at // 60}:{at % 60:02} Dad: "This is the line at {at} seconds."\n' for at in range(0, 5400, 4))
        (folder / "tape.rummy").write_text("Audio: tape.mp3\n@20:00-22:30 Private\n" + "".join(talk), "utf-8")
        make_cassette(folder / "tape.mp3")
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        with subprocess.Popen([RUMMY, "open", name, "--no-browser", "--port", "0"], stdout=subprocess.PIPE) as app:
            assert app.stdout
            page.goto(address := re.findall(r"http\S+", app.stdout.readline().decode())[0])
            address = address.partition("/?")[0]
            check = median(run(RUMMY, "check", folder / "game.rummy").seconds for _ in range(5)) * 1000
            print(f"rummy check, {_HANDS} hands, {game.count(chr(10))} lines: {check:.0f} ms")
            for hand in (1, _HANDS):
                taken = _keystrokes(page, address, game.splitlines(), hand)
                usual = f"median {median(taken):.0f} ms ({median(taken) / check:.2f}x)"
                print(f"  a key in hand {hand}: {usual}, slowest {max(taken):.0f} ms")
            decoding = run(program(), "-i", folder / "tape.mp3", "-f", "null", "-").seconds
            first, later = _opening(page, address), median(_opening(page, address) for _ in range(5))
            print(f"ffmpeg decodes the 90-minute tape in {decoding:.1f} s")
            print(f"  the tape room, at first: {first:.1f} s ({first / decoding:.1f}x)")
            print(f"  after that: {later:.2f} s ({later / decoding:.2f}x)")
            app.terminate()
