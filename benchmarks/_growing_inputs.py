"""Made-up inputs of any size. Each function fills the current folder with `n` of what it is named for."""

from __future__ import annotations

import wave
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from functools import cache
from itertools import product
from pathlib import Path
from random import Random

from PIL import Image

from engine.notation.statements import Field
from engine.notation.times import spell_time
from engine.players.simulation import NAMES, play_hand, write_game
from engine.rules import BUILT_IN

_ENDLESS = ("Rules: hillbilly", "House: target = none")
_TABLE = "Players: Ada, Ben, Cora"
_SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
_TAPE_RATE = 8000


def _write(name: str, lines: Iterable[str]) -> None:
    Path(name).write_text("".join(f"{line}\n" for line in lines), "utf-8")


@cache
def _words() -> list[str]:
    words = ["".join(syllables) + "n" for syllables in product(_SYLLABLES, repeat=3)]
    return Random(1).sample(words, 50_000)


def _name(number: int) -> str:
    return _words()[-1 - number].title()


def _sentence(number: int) -> str:
    return " ".join(Random(number).choices(_words()[:3000], k=8)).capitalize() + "."


def _day(number: int) -> date:
    return date(1975, 1, 1) + timedelta(number * 7919 % 18_000)


def _figures(number: int, players: int = 3) -> list[str]:
    random = Random(number)
    return [str(5 * random.randrange(1, 60)) for _ in range(players)]


def _paper(hands: Iterable[int]) -> Iterator[str]:
    for number in hands:
        yield from ("Hand", f"Score: {' '.join(_figures(number))}")


def _played(count: int) -> list[str]:
    random = Random(1)
    hands = [play_hand(BUILT_IN["hillbilly"], NAMES[:3], number % 3, random) for number in range(count)]
    return write_game((Field("Rules", "hillbilly"), Field("House", "target = none")), hands).splitlines()


def _game(number: int, players: str = _TABLE) -> list[str]:
    header = f"Title: Game {number}", f"Date: {_day(number)}", f"Place: {_name(number % 20)}", "Rules: hillbilly"
    hands = _paper(range(5 * number, 5 * number + 5))
    return [*header, "House: hands = 5", players, *hands, f"> {_sentence(number)}"]


def games(n: int) -> None:
    for number in range(n):
        _write(f"game-{number}.rummy" if number else "game.rummy", _game(number))


def games_with_new_people(n: int) -> None:
    for number in range(n):
        _write(f"game-{number}.rummy", _game(number, f"Players: Ada, {_name(number)}, {_name(number + 1)}"))


def records_to_import(n: int) -> None:
    Path("sent").mkdir()
    Path("games").mkdir()
    for number in range(n):
        _write(f"sent/game-{number}.rummy", _game(number))
        _write(f"games/old-{number}.rummy", _game(n + number))


def scored_hands(n: int) -> None:
    _write("game.rummy", [*_ENDLESS, _TABLE, *_paper(range(n))])


def played_hands(n: int) -> None:
    _write("game.rummy", _played(n))


def hands_with_errors(n: int) -> None:
    _write("game.rummy", [*_ENDLESS, _TABLE, *["Hand", "Score: 5 10 15", "Total: 5 5 5"] * n])


def players(n: int) -> None:
    """Three sit at the table, and each hand one of them gives way to someone new."""
    lines = list(_ENDLESS)
    for number in range(n):
        seats = _name(number), _name(number + 1), _name(number + 2)
        scores = ", ".join(map(" ".join, zip(seats, _figures(number), strict=True)))
        lines += [f"Players: {', '.join(seats)}", "Hand", f"Score: {scores}"]
    _write("game.rummy", lines)


def unnamed_discards(n: int) -> None:
    turns = (f"{('Ben', 'Ada')[number % 2]}: take, discard ?" for number in range(n))
    _write("game.rummy", ["Rules: rummy-500", "Players: Ada, Ben", "Hand 1", "Dealer: Ada", *turns])


def blank_lines(n: int) -> None:
    _write("game.rummy", [*_ENDLESS, _TABLE, *[""] * n, *_paper([1])])


def notes(n: int) -> None:
    _write("game.rummy", [*_ENDLESS, _TABLE, *_paper([1]), *(f"> {_sentence(number)}" for number in range(n))])


def hidden_names(n: int) -> None:
    _write("game.rummy", [*_game(0), *(f"> {_sentence(number)} [[{_name(number + 20)}]] came." for number in range(n))])


def photos(n: int) -> None:
    for number in range(n):
        Image.frombytes("L", (16, 16), Random(number).randbytes(256)).save(f"photo-{number}.png")
    _write("game.rummy", [*_game(0), *(f"Photo: photo-{number}.png {_sentence(number)}" for number in range(n))])


def _tape(name: str, seconds: float, seed: int = 0) -> None:
    """Noise that swells and fades, so that no two tapes pass for copies."""
    random = Random(seed)
    noise = [bytes(128 + random.randrange(-level, level) for _ in range(_TAPE_RATE)) for level in (3, 10, 30, 90)]
    with wave.open(name, "wb") as tape:
        tape.setparams((1, 1, _TAPE_RATE, 0, "NONE", ""))
        tape.writeframes(b"".join(random.choices(noise, k=int(seconds) + 1)))


def _stretch(start: float, end: float) -> str:
    return f"@{spell_time(round(start, 3))}-{spell_time(round(end, 3))}"


def _taped(n: int, *kinds: str, above: str = "") -> None:
    """Each kind of line in turn, `n` times over, and so close together that the tape need not be long."""
    step = 0.05
    _tape("tape.wav", n * len(kinds) * step + 1)
    lines = (
        f"{_stretch(at * step, (at + 0.8) * step)} " + kinds[at % len(kinds)].format(_sentence(at))
        for at in range(n * len(kinds))
    )
    _write("game.rummy", ["Title: A tape", "Audio: tape.wav", above, *lines])


def lines_of_talk(n: int) -> None:
    _taped(n, 'Ada: "{}"', above="@0:00 Story: A long one")


def private_marks(n: int) -> None:
    _taped(n, 'Ada: "{}"', "Private", 'Ben: "{}" (private)', above="@0:00 Story: A long one")


def bleeps(n: int) -> None:
    _taped(n, 'Ada: "{}"', "Bleep", above="@0:00 Story: A long one")


def skips(n: int) -> None:
    _taped(n, 'Ada: "{}"', 'Ben: "{}"', "Skip", above="@0:00 Story: A long one")


def lines_of_card_talk(n: int) -> None:
    """One story, which the play interrupts again and again."""
    _tape("tape.wav", 3 * n)
    said = "That was the winter that the creek froze.", "Whose turn is it?", "I'll discard the four of clubs."
    lines = (f'{_stretch(3 * at, 3 * at + 2.5)} Ada: "{said[at % 3]}"' for at in range(n))
    _write("game.rummy", ["Title: A tape", "Audio: tape.wav", "@0:00 Story: A long one", *lines])


def stories(n: int) -> None:
    _tape("tape.wav", n + 1)
    lines = ["Title: A tape", "Audio: tape.wav"]
    for at in range(n):
        lines += [f"{_stretch(at, at + 0.9)} Story: {_sentence(at)}", f"Told by: {_name(at // 5)}"]
        lines += [f"About: {_name(at // 3)}", f'{_stretch(at, at + 0.8)} Ada: "{_sentence(n + at)}"']
    _write("game.rummy", lines)


def tapes(n: int) -> None:
    for number in range(n):
        _tape(f"tape-{number}.wav", 8, number)
        lines = f"Audio: tape-{number}.wav", f'@0:01-0:02 Ada: "{_sentence(number)}"', "@0:04-0:05 Private"
        _write(f"game-{number}.rummy", [f"Title: Tape {number}", *lines])


def seconds_of_tape(n: int) -> None:
    _tape("tape.wav", n)
    _write("game.rummy", ["Title: A tape", "Audio: tape.wav", f"{_stretch(0, n)} Story: A long one"])


def captions(n: int) -> None:
    """The record already has a line for every tenth of them."""
    _tape("tape.wav", 2 * n + 2)
    known = (f'{_stretch(2 * at, 2 * at + 1.5)} Ada: "{_sentence(at)}"' for at in range(0, n, 10))
    _write("game.rummy", ["Title: A tape", "Audio: tape.wav", *known])
    cues = (
        f"{at + 1}\n{timedelta(seconds=2 * at)},000 --> {timedelta(seconds=2 * at + 1)},500\n"
        f"{('Ada', 'Ben')[at % 2]}: {_sentence(at)}\n"
        for at in range(n)
    )
    _write("talk.srt", cues)


def rows(n: int) -> None:
    """Ten hands to a game."""
    hands = (f"{_day(number // 10)},{','.join(_figures(number))}" for number in range(n))
    _write("sheet.csv", ["Date,Ada,Ben,Cora", *hands])


def rows_of_one_game(n: int) -> None:
    _write("sheet.csv", ["Ada,Ben,Cora", *(",".join(_figures(number)) for number in range(n))])


def sheets(n: int) -> None:
    Path("shoebox").mkdir()
    for sheet in range(n):
        hands = (f"{_day(sheet)},{','.join(_figures(number))}" for number in range(3 * sheet, 3 * sheet + 3))
        _write(f"shoebox/{_name(sheet)}.csv", ["Date,Ada,Ben,Cora", *hands])


def nothing(n: int) -> None:
    """For a command that is told the size itself."""
