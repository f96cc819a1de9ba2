"""Turns as they are typed in a hurry: `kd` is "draw, discard KD"."""

from __future__ import annotations

import re

from archive.errors import ArchiveError
from engine.card_names import RANK_NAMES, card_named
from engine.moves import Draw, Move, Take
from engine.notation.actions import read_actions
from engine.notation.statements import Misread, Turn
from engine.notation.text import plain
from engine.position import Phase, Position

LETTERS = {"d": "draw", "t": "take", "m": "meld", "l": "lay", "s": "swap", "x": "discard", "f": "float", "o": "out"}
_LETTER = re.compile(rf"(?<![^ ,;])(?<!= )(?:([{''.join(LETTERS)}])|t([0-9]{{1,3}}))(?![^ ,;=])", re.IGNORECASE)
_LAST_WORD = re.compile(r"[ ,;]+out$", re.IGNORECASE)


def spelled_out(text: str) -> str:
    return _LETTER.sub(lambda match: LETTERS[match[1].lower()] if match[1] else f"take {match[2]} cards", plain(text))


def readings(text: str, position: Position) -> list[tuple[Move, ...]]:
    """What an entry could mean, the likelier first.

    A card on its own at the end is the discard. After other cards it may instead be one more of them, as it is in the
    notation, and then only the rules can tell.
    """
    text = spelled_out(text).strip(" ,;.")
    body = _LAST_WORD.sub("", text)
    *earlier, last = (part.strip() for part in re.split("[,;]", body))
    texts = [text]
    if _is_card(last) and not (earlier and _is_card(earlier[-1])):
        as_discard = ", ".join([*earlier, f"discard {last}"]) + text[len(body) :]
        after_cards = earlier and _is_card(earlier[-1].rpartition(" ")[2].rpartition("=")[2])
        texts = [as_discard, text] if after_cards else [as_discard]
    elif not earlier and all(map(_is_card, last.split())):
        raise ArchiveError(f"say what was done with these cards: m {last} is a spread, and l {last} lays them off")
    found, refusals = [], []
    for reading in texts:
        try:
            found.append(_moves(reading, position))
        except Misread as misread:
            refusals.append(misread.message)
    if not found:
        raise ArchiveError(refusals[0])
    return found


def _is_card(text: str) -> bool:
    return card_named(text) is not None or text.lower() in RANK_NAMES


def _moves(text: str, position: Position) -> tuple[Move, ...]:
    turn = read_actions(position.player, text)
    if not isinstance(turn, Turn):
        raise Misread(f"that is not a turn; if {position.player} went out, give the last card, as in: kd out")
    needs_draw = position.phase is Phase.DRAW and not isinstance(turn.moves[0], Draw | Take)
    return (Draw(), *turn.moves) if needs_draw else turn.moves
