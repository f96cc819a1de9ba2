"""The canonical spelling of everything that a record can say."""

from __future__ import annotations

from collections.abc import Iterable
from typing import assert_never

from engine.cards import RANK_LETTERS, Card
from engine.notation import statements as s
from engine.notation.keys import READERS
from engine.notation.text import plain, remark_start
from engine.notation.times import spell_span
from engine.table.moves import Discard, Draw, EndTurn, Lay, Meld, Move, Named, Swap, Take, Tally, Target
from engine.wording import counted


def spell_line(line: s.Line) -> str:
    """With its time, `(sic)`, mark and remark. A line that could not be read stays as it is."""
    if isinstance(line.says, s.Unreadable):
        return line.text
    parts = (line.time and spell_span(line.time), line.says and spell(line.says), line.sic and "(sic)")
    said = " ".join(part for part in (*parts, line.mark and f"({line.mark})") if part)
    return "  ".join(filter(None, (said, line.remark)))


def spell(says: s.Statement) -> str:
    match says:
        case s.Turn(player, moves):
            return f"{player}: {', '.join(map(spell_move, moves))}".rstrip(", ")
        case s.Field(key, text) | s.Detail(key, text):
            return f"{key}: {text}".rstrip()
        case s.TitleLine(text):
            return text
        case s.Players(names):
            return f"Players: {', '.join(names)}"
        case s.Winner(player) | s.Dealer(player):
            return f"{type(says).__name__}: {player}"
        case s.HandStart(number):
            return "Hand" if number is None else f"Hand {number}"
        case s.Wild(rank):
            return f"Wild: {RANK_LETTERS[rank] if isinstance(rank, int) else rank}"
        case s.Upcard(card):
            return f"Upcard: {card.code if card else 'none'}"
        case s.Dealt(player, cards, after_dots):
            dots = [] if after_dots is None else ["...", *(card.code for card in after_dots)]
            return f"{player}: dealt {' '.join([*(card.code for card in cards), *dots])}"
        case s.Counted(player, table, caught, out):
            parts = [f"{verb} {_tally(t)}" for verb, t in (("table", table), ("caught", caught)) if t is not None]
            return f"{player}: {', '.join([*parts, *['out'] * out])}"
        case s.Out(player):
            return f"Out: {player or 'nobody'}"
        case s.Figures(key, figures):
            form = "+d" if key == "Adjust" else "d"
            return f"{key}: " + ", ".join(f"{name} {'?' if n is None else format(n, form)}" for name, n in figures)
        case s.Mark(word):
            return word
        case s.Note(text):
            return f"> {text}".rstrip() if not text.startswith("#") else f">{text}"
        case s.Speech(speaker, text):
            return f'{speaker}: "{text}"'
        case s.Photo(file, caption):
            return _media_line("Photo", says, file, caption)
        case s.Audio(file):
            return _media_line("Audio", says, file)
        case s.Story(title):
            return f"Story: {title}"
        case s.Private(label):
            return f"Private: {label}" if label else "Private"
        case s.Publish(extent):
            return f"Publish: {extent}"
        case s.Unreadable():
            raise ValueError("an unreadable line has no spelling")
    assert_never(says)


def _media_line(key: str, says: s.Photo | s.Audio, file: str, caption: str = "") -> str:
    """The file name goes in quotes only where it would otherwise be misread."""
    value = f"{file} {caption}".rstrip()
    try:
        reads_back = READERS[key.lower()](value) == says and remark_start(plain(f"x {value}")) > len(value)
    except s.Misread:
        reads_back = False
    return f"{key}: {value}" if reads_back else f'{key}: "{file}" {caption}'.rstrip()


def spell_move(move: Move) -> str:
    match move:
        case Draw(card):
            return f"draw {card.code}" if card.rank else "draw"
        case Take(cards, count):
            return f"take {_cards(cards)}" if cards else "take" if count == 1 else f"take {counted(count, 'card')}"
        case Meld(named):
            return f"meld {_named(named)}"
        case Lay(named, on):
            return f"lay {_named(named)}{_target(on)}"
        case Swap(card, on):
            return f"swap {card.code}{_target(on)}"
        case Discard(card):
            return f"discard {card.code}"
        case EndTurn(claim):
            return claim or ""
    assert_never(move)


def _cards(cards: Iterable[Card]) -> str:
    return " ".join(card.code for card in cards)


def _named(cards: Iterable[Named]) -> str:
    return " ".join(f"{card.code}={part.code.rstrip('?')}" if part else card.code for card, part in cards)


def _target(on: Target | None) -> str:
    return "" if on is None else f" on spread {on}" if isinstance(on, int) else f" on {on.code}"


def _tally(tally: Tally) -> str:
    return f"{tally} points" if isinstance(tally, int) else _named(tally) or "none"
