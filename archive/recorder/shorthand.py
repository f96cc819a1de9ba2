"""Turns as they are typed in a hurry (`kd` is "draw, discard KD"), and the legal ways to go on with one."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from archive.errors import ArchiveError
from archive.recorder.questions import Stage, table_now
from archive.store.session import Session
from engine.cards import DECK, JOKER, RANK_NAMES, Card, card_named, in_order
from engine.checker.meanings import standard_lines
from engine.notation.grammars import guesses_of, read_play
from engine.notation.spelling import spell, spell_line, spell_move
from engine.notation.statements import Line, Misread, Statement, Turn
from engine.notation.text import plain
from engine.problems import Illegal
from engine.table.legal import after_legal, meld_candidates
from engine.table.moves import Call, Discard, Draw, EndTurn, Lay, Meld, Move, Named, Swap, Take
from engine.table.play import play
from engine.table.position import Phase, Position
from engine.table.spreads import fits

_SIC = re.compile(r"(?:(?:^|[ ,]+)sic| *[(\[]sic[)\]])\.?$", re.IGNORECASE)
LETTERS = {"d": "draw", "t": "take", "m": "meld", "l": "lay", "s": "swap", "x": "discard", "f": "float", "o": "out"}
_LETTER = re.compile(rf"(?<![^ ,;])(?<!= )(?:([{''.join(LETTERS)}])|t([0-9]{{1,3}}))(?![^ ,;=])", re.IGNORECASE)
_DREW_AND = re.compile(r"(?i)(?:\w+ )*?(?:draws?|drew) and ")
_LAST_WORD = re.compile(r"[ ,;]+out$", re.IGNORECASE)
_MOST_OFFERED = 60
_MOST_MELDS_TRIED = 200


def without_sic(text: str) -> tuple[str, bool]:
    """The entry, and whether it ended in `(sic)` or `sic`."""
    bare = _SIC.sub("", text)
    return bare, bare != text


def spelled_out(text: str) -> str:
    return _LETTER.sub(lambda match: LETTERS[match[1].lower()] if match[1] else f"take {match[2]} cards", plain(text))


def readings(text: str, position: Position) -> list[tuple[Move, ...]]:
    """What an entry could mean, the likelier first.

    A card on its own at the end is the discard. After other cards it may instead be one more of them, as it is in the
    notation, and then only the rules can tell.
    """
    typed, text = plain(text), spelled_out(text).strip(" ,;.")
    body = _LAST_WORD.sub("", text)
    *earlier, last = (part.strip() for part in re.split("[,;]", body))
    texts = [text]
    if _is_card(last) and not (earlier and _is_card(earlier[-1])):
        as_discard = ", ".join([*earlier, f"discard {last}"]) + text[len(body) :]
        after_cards = earlier and _is_card(earlier[-1].rpartition(" ")[2].rpartition("=")[2])
        texts = [as_discard, text] if after_cards else [as_discard]
    elif not earlier and all(map(_is_card, last.split())):
        raise ArchiveError(f"say what was done with these cards: m {last} is a spread, and l {last} lays them off")
    found: list[tuple[Move, ...]] = []
    refusals = []
    for reading in (*texts, typed):  # In `queens (s, d, c)` the letters are not shorthand.
        try:
            found += _meanings(reading, position) if reading is not typed or not found else []
        except Misread as misread:
            refusals.append(with_guess(misread.message, misread.guesses))
    if not found:
        raise ArchiveError(refusals[0])
    return list(dict.fromkeys(found))


def with_guess(message: str, guesses: Sequence[Statement]) -> str:
    """Return why an entry cannot be read, with what to type if it was the likeliest thing."""
    is_told = not guesses or "write" in message or "did you mean" in message
    return message if is_told else f"{message}; perhaps: {spell(guesses[0]).partition(': ')[2]}"


def _is_card(text: str) -> bool:
    return card_named(text) is not None or text.lower() in RANK_NAMES


def _meanings(text: str, position: Position) -> list[tuple[Move, ...]]:
    try:
        says = read_play(position.player, text, position.players)
    except Misread as misread:
        match [guess.moves for guess in misread.guesses if isinstance(guess, Turn)]:
            case [(Draw(drawn), Discard(card)), unseen] if drawn is card and _DREW_AND.match(text):
                return [unseen]  # Whoever keeps score rarely sees the draw, and this is true either way.
        raise
    turns = [guess.moves for guess in guesses_of(says) if isinstance(guess, Turn)]
    if not turns:
        raise Misread(f"that is not a turn; if {position.player} went out, give the last card, as in: kd out")
    is_to_draw = position.phase is Phase.DRAW
    return [
        (Draw(), *moves) if is_to_draw and not isinstance(moves[0], Draw | Take | Call) else moves for moves in turns
    ]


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


def with_turn(book: Session, stage: Stage, text: str, sic: bool) -> list[str]:
    """The record with the entry written out in full."""
    position = table_now(stage.hand)
    assert position

    def lines_with(moves: tuple[Move, ...]) -> list[str]:
        return [*stage.lines, spell_line(Line(0, "", Turn(position.player, moves), sic=sic))]

    possible = readings(text, position)
    legal = [moves for moves in possible if not book.errors_in(lines_with(moves))]
    if not legal:
        return lines_with(possible[0])
    if len(legal) > 1 and not sic:  # With `sic` any cards make a spread, so the rules cannot choose.
        one, other = (", ".join(map(spell_move, moves)) for moves in legal[:2])
        is_last_card = isinstance(legal[0][-1], Discard) != isinstance(legal[1][-1], Discard) and "," in text
        remedy = "put x before a discard, or leave out the comma" if is_last_card else "type the one that you mean"
        raise ArchiveError(f"this could be '{one}' or '{other}'; {remedy}")
    moves = legal[0]
    after = table_now(book.trial(lines_with(moves)).hands[-1])
    if after and not after.hands[position.seat].size and not isinstance(moves[-1], EndTurn):
        moves = (*moves, EndTurn("out" if after.phase is Phase.OVER else "float"))
    return in_standard_words(book, lines_with(moves))


def in_standard_words(book: Session, lines: list[str]) -> list[str]:
    """Return a draft whose last line is written as the position settles it."""
    settled = (line for hand in book.trial(lines).hands[-1:] for line in standard_lines(hand))
    return [*lines[:-1], next((spell_line(line) for line in settled if line.number == len(lines)), lines[-1])]
