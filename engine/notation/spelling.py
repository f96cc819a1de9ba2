"""The canonical spelling of everything that a record can say."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import assert_never

from engine.cards import MORE, RANK_LETTERS, UNKNOWN, Card, spell_card
from engine.notation import statements as s
from engine.notation.keys import READERS
from engine.notation.text import plain, remark_start
from engine.notation.times import spell_span
from engine.table.moves import (
    WHOLE_PILE,
    Call,
    Discard,
    Draw,
    EndTurn,
    Lay,
    Meld,
    Move,
    Named,
    Swap,
    Take,
    Tally,
    Target,
)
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
        case s.Turn(player, moves, words):
            actions = "".join(words.pieces) if words else ", ".join(map(spell_move, moves)).rstrip(", ")
            return f"{player or 'Someone'}: {actions}"
        case s.Field(key, text) | s.Detail(key, text):
            return f"{key}: {text}".rstrip()
        case s.TitleLine(text):
            return text
        case s.Players(names) | s.Winner(names):
            return f"{type(says).__name__}: {', '.join(names)}"
        case s.Dealer(player):
            return f"Dealer: {player}"
        case s.HandStart(number):
            return "Hand" if number is None else f"Hand {number}"
        case s.Wild(rank):
            return f"Wild: {RANK_LETTERS[rank] if isinstance(rank, int) else rank}"
        case s.Upcard(card):
            return f"Upcard: {spell_card(card) if card else 'none'}"
        case s.Dealt(player, cards, after_dots, is_count):
            cards += () if after_dots is None else (MORE, *after_dots)
            return f"{player}: dealt {counted(len(cards), 'card') if is_count else _cards(cards)}"
        case s.Held(player, cards):
            return f"{player}: holds {_cards_or_count(cards)}"
        case s.PileSeen(cards):
            return f"Pile: {_cards_or_count(cards)}"
        case s.SpreadSeen(shares):
            return "Spread: " + ", ".join(f"{player} {_named(cards)}" for player, cards in shares)
        case s.Counted(player, table, caught, out):
            parts = [f"{verb} {_tally(t)}" for verb, t in (("table", table), ("caught", caught)) if t is not None]
            return f"{player}: {', '.join([*parts, *['out'] * out])}"
        case s.Out(player):
            return f"Out: {'nobody' if player is None else player or '?'}"
        case s.Figures(key, figures, rough):
            form, vague = "+d" if key == "Adjust" else "d", {name: f"about {figure}" for name, figure in rough}
            entries = (f"{name} {vague.get(name, '?') if n is None else format(n, form)}" for name, n in figures)
            return f"{key}: {', '.join(entries)}"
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
            return f"Story: {title}".rstrip()
        case s.Treatment(track, channels, less):
            items = [track and f"track {track}", channels, *(f"less {noise}" for noise in less)]
            return f"Sound: {', '.join(item for item in items if item)}"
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
            return "draw" if card is UNKNOWN else f"draw {spell_card(card)}"
        case Take(count=count) if count == WHOLE_PILE:
            return "take all"
        case Take(cards, count):
            return f"take {_cards(cards)}" if cards else "take" if count == 1 else f"take {counted(count, 'card')}"
        case Meld(named):
            return f"meld {_named(named)}"
        case Lay(named, on):
            return f"{'rummy' if type(move) is Call else 'lay'} {_named(named)}{_target(on)}"
        case Swap(card, on):
            return f"swap {spell_card(card)}{_target(on)}"
        case Discard(card):
            return f"discard {spell_card(card)}"
        case EndTurn(claim):
            return claim or ""
    assert_never(move)


def _cards(cards: Iterable[Card]) -> str:
    return " ".join(map(spell_card, cards))


def _cards_or_count(cards: Sequence[Card]) -> str:
    is_count = all(card is UNKNOWN for card in cards)
    return "none" if not cards else counted(len(cards), "card") if is_count else _cards(cards)


def _named(cards: Iterable[Named]) -> str:
    return " ".join(spell_card(card) + (f"={part.code.rstrip('?')}" if part else "") for card, part in cards)


def _target(on: Target | None) -> str:
    if isinstance(on, Card):
        return f" on {spell_card(on)}"
    return "" if on is None else f" on spread {on}" if isinstance(on, int) else f" on {on}"


def _tally(tally: Tally) -> str:
    return f"{tally} points" if isinstance(tally, int) else _named(tally) or "none"
