"""The legal ways to go on with a turn that is being typed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from archive.errors import ArchiveError
from archive.recorder.shorthand import readings, spelled_out
from engine.cards import DECK, JOKER, Card, in_order
from engine.legal import after_legal, meld_candidates
from engine.moves import Discard, Draw, Lay, Meld, Move, Named, Swap, Take
from engine.notation.spelling import spell_move
from engine.play import play
from engine.position import Phase, Position
from engine.problems import Illegal
from engine.spreads import fits

_MOST_OFFERED = 60
_MOST_MELDS_TRIED = 200


def move_completions(position: Position, text: str) -> tuple[int, list[str]]:
    """How many characters at the end of `text` are an unfinished action, and the actions that could replace them."""
    unfinished = re.split("[,;]", text)[-1].lstrip()
    done = text[: len(text) - len(unfinished)]
    start = " ".join(spelled_out(unfinished).lower().split())
    try:
        for move in readings(done, position)[0] if done.strip(" ,;") else ():
            position = play(position, move)
        if done.strip(" ,;") and position.phase is not Phase.PLAY:
            return 0, []
        offers = list(islice(_offers(position, start, unfinished.lower()), _MOST_OFFERED))
    except (ArchiveError, Illegal):
        return 0, []
    return len(unfinished), list(dict.fromkeys(offers))


def _offers(position: Position, *starts: str) -> Iterator[str]:
    if position.phase is Phase.DRAW:
        yield from _matching(position, _draws(position), starts)
        if not starts[0]:
            return
        position = play(position, Draw())  # Shorthand leaves the draw unsaid.
    yield from _matching(position, _plays(position, any_discard=bool(starts[0])), starts)


def _matching(position: Position, moves: Iterator[Move], starts: tuple[str, ...]) -> Iterator[str]:
    for move in moves:
        text = spell_move(move)
        is_card_typed = isinstance(move, Discard) and move.card.code.lower().startswith(starts)
        if (is_card_typed or text.lower().startswith(starts)) and _is_legal(position, move):
            yield text


def _is_legal(position: Position, move: Move) -> bool:
    """With unseen cards in the hand, any move that is legal so far might be finished."""
    try:
        after = play(position, move)
    except Illegal:
        return False
    is_all_seen = after.phase is Phase.PLAY and all(card.known for card in after.hand.visible())
    return not is_all_seen or after_legal(position, move) is not None


def _draws(position: Position) -> Iterator[Move]:
    yield Draw()
    for count, card in enumerate(reversed(position.pile), 1):
        yield Take((card,)) if card.known and position.pile.count(card) == 1 else Take(count=count)


def _plays(position: Position, *, any_discard: bool) -> Iterator[Move]:
    held = in_order(position.hand.visible())
    seen = list(dict.fromkeys(card for card in held if card.known))
    faces: list[Card] = [*DECK, JOKER] if position.pack.jokers else [*DECK]
    possible = list(dict.fromkeys([*seen, *(face for face in faces if any(face.could_be(card) for card in held))]))
    for meld in islice(meld_candidates(position, most_wilds=1), _MOST_MELDS_TRIED):
        yield Meld(tuple(Named(card, None if part is card else part) for card, part in meld.cards))
    for card in possible:
        places = [number for number, spread in enumerate(position.spreads, 1) if fits(position.pack, spread, card)]
        if card in seen or not position.pack.could_be_wild(card) or any_discard:
            yield from (Lay((Named(card),), number if len(places) > 1 else None) for number in places)
    if position.pack.rules.swap == "yes" and position.spreads:
        yield from map(Swap, possible)
    yield from map(Discard, possible if any_discard else seen)
