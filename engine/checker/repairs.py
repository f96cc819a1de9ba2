"""Repairs: the slips that a transcriber could have made, tried in turn until a broken hand replays."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from engine.cards import ACE, CARD_NAMES, KING, RANK_LETTERS, RANKS, SUITS, Card, card_of
from engine.checker.findings import Failure
from engine.checker.hand import Setting, replay_hand
from engine.checker.results import HandResult
from engine.notation.actions import VERBS
from engine.notation.keys import KEYS
from engine.notation.lines import LineReader, layout_of
from engine.notation.record import HandRecord, Record, players_of
from engine.notation.statements import Dealer, Figures, Line, Out, Turn, Unreadable, Wild
from engine.notation.tokens import CardToken, Place, tokens_of
from engine.problems import Code, Fix, has_errors
from engine.table.moves import Lay, Meld
from engine.table.pack import pack_for
from engine.wording import nearest

MOST_REPAIRS = 3
# Each trial replays the hand, so this bounds what an error costs.
_MOST_TRIALS = 60
# Once there is one repair, the search for others stops at the work of this many replays of the whole record.
_REPLAYS_FOR_OTHERS = 10
_SAME_COLOUR = dict(zip("SCHD", "CSDH", strict=True))
_LOOK_ALIKE = {6: 9, 9: 6, 3: 8, 8: 3}
_COMING_IN = frozenset({"dealt", "draw", "upcard"})


def repairs(record: Record, result: HandResult, setting: Setting) -> tuple[Fix, ...]:
    """Best first. Each has been replayed."""
    hand = result.written
    reader = LineReader(record.players)
    reader.bare_order = hand.seats
    slips = sorted(possible_slips(result, setting), key=lambda slip: slip.unlikeliness)
    found: list[Fix] = []
    lines_left = _REPLAYS_FOR_OTHERS * len(record.lines)
    for fix in islice({(slip.fix.line, slip.fix.text): slip.fix for slip in slips}.values(), _MOST_TRIALS):
        if trial := _replayed_with(fix, hand, reader, setting):
            lines_left -= trial.failure.line.number - hand.heading.number if trial.failure else len(hand.lines)
            if _is_sound(trial):
                found.append(fix)
        if len(found) == MOST_REPAIRS or (found and lines_left < 0):
            break
    return tuple(found)


def _replayed_with(fix: Fix, hand: HandRecord, reader: LineReader, setting: Setting) -> HandResult | None:
    """None if the hand would still have a line that cannot be read there."""
    edited = [reader.read(fix.line, text) for text in fix.text.split("\n")]
    if setting.next_heading and fix.line == setting.next_heading.number:
        lines = [*hand.lines, *edited[:-1]]
    else:
        lines = [new for line in hand.lines for new in (edited if line.number == fix.line else [line])]
    is_seated = all(player in hand.seats for line in edited for player in players_of(line.says))
    if not is_seated or any(isinstance(line.says, Unreadable) for line in lines):
        return None
    return replay_hand(replace(hand, lines=lines), setting)


def _is_sound(trial: HandResult) -> bool:
    doubts = (Code.UNCONFIRMED, Code.BAD_DEAL)
    in_doubt = any(problem.severity == "warning" and problem.code in doubts for problem in trial.problems)
    return not has_errors(trial.problems) and not in_doubt


class Slip(NamedTuple):
    unlikeliness: float
    fix: Fix


def possible_slips(result: HandResult, setting: Setting) -> Iterator[Slip]:
    failure = result.failure
    if failure is None:
        for line in result.written.lines:
            if isinstance(line.says, Unreadable):
                yield from _mistyped(line, line.says, result.written.seats)
        return
    yield from _wrong_names(failure, result.written.seats)
    yield from _missing_or_wrong_actions(failure)
    if failure.illegal.code in (Code.WRONG_SCORE, Code.WRONG_COUNT):
        yield from _wrong_figures(failure, result)
        yield from _cards_of_wrong_value(result, setting)
    else:
        yield from _misread_cards(failure, result)
    yield from _wrong_wild(failure, result)


def _edit(unlikeliness: float, line: Line, place: Place, new: str, reason: str) -> Slip:
    return Slip(unlikeliness, Fix(line.number, place.replaced(line.text, new), reason))


def _mistaken_for(card: Card) -> dict[Card, float]:
    """The cards that this one is easily misread as, with how unlikely each is."""
    if not card.suit:
        return {}
    alike = {card_of(card.rank, s): 1.0 if s == _SAME_COLOUR[card.suit] else 1.2 for s in SUITS if s != card.suit}
    ranks = {card.rank % KING + 1: 1.1, (card.rank - 2) % KING + 1: 1.1}
    if card.rank in (ACE, KING):
        ranks[ACE + KING - card.rank] = 1.3
    if card.rank in _LOOK_ALIKE:
        ranks[_LOOK_ALIKE[card.rank]] = 1.6
    return alike | {card_of(rank, card.suit): unlikeliness for rank, unlikeliness in ranks.items()}


def _card_edit(unlikeliness: float, line: Line, at: CardToken, card: Card) -> Slip:
    return _edit(unlikeliness, line, at.place, card.code, f"Was the {at.card} on line {line.number} the {card}?")


def _misread_cards(failure: Failure, result: HandResult) -> Iterator[Slip]:
    """The card at fault was misread here, or it or one like it was misread earlier."""
    failing, illegal, action, position = failure
    here = [at for at in tokens_of(failing).cards if action is None or at.action == action]
    suspects = {illegal.card} if illegal.card else {at.card for at in here if illegal.code is not Code.BAD_DEAL}
    held = position.hand.visible() if position else ()
    player = getattr(failing.says, "player", None)
    for line in result.written.lines:
        # A card turned up in the deal decides the wild rank, wherever its line stands.
        for at in tokens_of(line).cards if line.number <= failing.number or illegal.code is Code.BAD_DEAL else ():
            is_here = line is failing and at in here
            is_own = getattr(line.says, "player", None) == player
            for card, unlikeliness in _mistaken_for(at.card).items():
                if is_here:
                    plausible = at.is_part or at.verb in (*_COMING_IN, "take", "caught", "table") or _holds(held, card)
                    if plausible and (illegal.code is not Code.BAD_DEAL or card.rank != at.card.rank):
                        yield _card_edit(unlikeliness + (0 if at.card in suspects else 0.8), line, at, card)
                elif at.card in suspects or card in suspects:
                    yield _card_edit(
                        unlikeliness + _distance(illegal.code, at, at.card in suspects, is_own), line, at, card
                    )
                elif illegal.code in (Code.NO_FIT, Code.MUST_PLAY) and at.verb in ("meld", "lay"):
                    yield _card_edit(unlikeliness + 3, line, at, card)


def _holds(held: tuple[Card, ...], card: Card) -> bool:
    return not held or any(other.could_be(card) for other in held)


def _distance(code: Code, at: CardToken, is_suspect: bool, is_own: bool) -> float:
    """How much less likely the slip is for being at an earlier mention, of the card at fault or of one like it."""
    comes_in = at.verb in _COMING_IN
    if code is Code.TOO_MANY_COPIES:
        return 0.05 if is_suspect else 3
    if code is Code.NOT_HELD:
        return 0.05 if is_own and is_suspect != comes_in else 0.6 if at.verb == "discard" else 3
    if code is Code.NOT_IN_PILE:
        return 0.05 if at.verb in ("discard", "upcard") and not is_suspect else 2
    return 1 if is_own else 2


def _cards_of_wrong_value(result: HandResult, setting: Setting) -> Iterator[Slip]:
    """A misread card that was never played shows only in the points."""
    values = pack_for(setting.ledger.rules, len(result.written.seats), result.wild_rank).values
    end = result.moves[-1].position if result.moves else None
    for line in result.written.lines:
        player = getattr(line.says, "player", None)
        held = end.hands[end.players.index(player)].visible() if end and player in end.players else None
        for at in tokens_of(line).cards:
            if at.verb in ("table", "caught") or (at.card in held if held is not None else False) or at.is_part:
                for card, unlikeliness in _mistaken_for(at.card).items():
                    if at.is_part or values[card] != values[at.card]:
                        yield _card_edit(unlikeliness + (2 if at.is_part else 0.5), line, at, card)


def _wrong_wild(failure: Failure, result: HandResult) -> Iterator[Slip]:
    code = failure.illegal.code
    if code not in (Code.BAD_DEAL, Code.BAD_SPREAD, Code.NO_FIT, Code.WRONG_SCORE):
        return
    for line in result.written.lines:
        if isinstance(line.says, Wild) and isinstance(line.says.rank, int):
            for rank in RANKS if code is Code.BAD_DEAL else _mistaken_ranks(line.says.rank):
                unlikeliness = 1.5 if rank in _mistaken_ranks(line.says.rank) else 2.5
                yield _edit(
                    unlikeliness, line, tokens_of(line).value, RANK_LETTERS[rank], f"Was the wild {RANK_LETTERS[rank]}?"
                )
        elif result.wild_rank and (places := [at for at in tokens_of(line).cards if at.verb == "dealt"]):
            for at in (places[0], places[-1]):
                for card, unlikeliness in _mistaken_for(at.card).items():
                    if card.rank != at.card.rank and (code is Code.BAD_DEAL or at.card.rank == result.wild_rank):
                        yield _card_edit(unlikeliness + (0.9 if code is not Code.BAD_DEAL else -0.2), line, at, card)


def _mistaken_ranks(rank: int) -> set[int]:
    return {card.rank for card in _mistaken_for(card_of(rank, "S"))} - {rank}


def _wrong_names(failure: Failure, seats: tuple[str, ...]) -> Iterator[Slip]:
    line, code = failure.line, failure.illegal.code
    says = line.says
    if isinstance(says, Dealer | Out) or code in (Code.WRONG_TURN, Code.SYNTAX, Code.WRONG_COUNT, Code.NOT_HELD):
        named_last = isinstance(says, Dealer | Out) and tokens_of(line).key.of(line.text).lower() in KEYS
        if hasattr(says, "player"):
            place = tokens_of(line).value if named_last else tokens_of(line).key
            unlikeliness = 1 if code in (Code.WRONG_TURN, Code.WRONG_DEALER, Code.WRONG_RESULT) else 2.5
            yield from (_edit(unlikeliness, line, place, name, f"Was it {name}?") for name in seats)


def _missing_or_wrong_actions(failure: Failure) -> Iterator[Slip]:
    line, illegal, action, position = failure
    indent = line.text[: len(line.text) - len(line.text.lstrip())]
    if illegal.code is Code.WRONG_TURN and position:
        turn = f"{indent}{position.player}: draw, discard ?\n"
        yield _edit(1.5, line, Place(0, 0), turn, f"Is a turn of {position.player}'s missing?")
    if illegal.code is Code.HAND_UNFINISHED:
        yield _edit(2, line, Place(0, 0), f"{indent}Gap\n", "Are the last turns missing?")
    if not isinstance(line.says, Turn):
        return
    if illegal.code is Code.BAD_TURN:
        yield _edit(1, line, Place(tokens_of(line).value.at, 0), "draw, ", "Is the draw missing?")
        end = len(layout_of(line.text).plain[: layout_of(line.text).end].rstrip(" .,;"))
        yield _edit(1, line, Place(end, 0), ", discard ?", "Is the discard missing?")
    if action is not None and isinstance(move := line.says.moves[action], Meld | Lay):
        place, verb = tokens_of(line).actions[action], "lay" if isinstance(move, Meld) else "meld"
        first_card = next(at.place.at for at in tokens_of(line).cards if at.action == action)
        reason = "Was it a new spread?" if verb == "meld" else "Was it laid off?"
        yield _edit(0.9, line, Place(place.at, first_card - place.at), f"{verb} ", reason)


def _wrong_figures(failure: Failure, result: HandResult) -> Iterator[Slip]:
    """A figure had two digits swapped, or is simply what the cards say that it should be."""
    for line in result.written.lines:
        for place, figure, player in (
            tokens_of(line).figures if line is failure.line or isinstance(line.says, Figures) else ()
        ):
            disputes = [d for d in failure.illegal.disputes if d.written == figure and player in (None, d.player)]
            if line is failure.line and not disputes:
                continue
            written, rights = str(figure), sorted(right for d in disputes for right in d.right if line is failure.line)
            options = {str(right): _figure_distance(written, str(right)) for right in rights}
            sign = "+" * place.of(line.text).startswith("+")
            for new, unlikeliness in (options | dict.fromkeys(_transposed(written), 0.8)).items():
                if new != written:
                    reason = f"Should the {written} on line {line.number} be {new}?"
                    yield _edit(unlikeliness, line, place, sign + new, reason)


def _transposed(figure: str) -> Iterator[str]:
    for at in range(figure.startswith("-"), len(figure) - 1):
        yield str(int(figure[:at] + figure[at + 1] + figure[at] + figure[at + 2 :]))


def _figure_distance(written: str, right: str) -> float:
    if written.lstrip("-") == right.lstrip("-"):
        return 0.9
    one_digit = len(written) == len(right) and sum(a != b for a, b in zip(written, right, strict=True)) == 1
    return 1.75 if one_digit else 3


def _mistyped(line: Line, unreadable: Unreadable, seats: tuple[str, ...]) -> Iterator[Slip]:
    problem = unreadable.problem
    place = Place(problem.column - 1, problem.width)
    word = place.of(line.text)
    if not word:
        return
    if match := nearest(word, [*seats, *KEYS.values(), *VERBS]):
        yield _edit(1, line, place, match, f"Is '{word}' a slip for {match}?")
    yield _edit(1.5, line, Place(place.at + place.width, 0), ":", "Is a colon missing?")
    cards = {CARD_NAMES[name] for name in CARD_NAMES if _one_key_off(name, word.lower())}
    for card in sorted(cards, key=lambda card: card.faces):
        if card.rank:
            yield _edit(2 + card.known, line, place, card.code, f"Is '{word}' a slip for {card}?")


def _one_key_off(name: str, word: str) -> bool:
    """Also `H7` for `7H`, and a rank with its suit left off."""
    differing = sum(a != b for a, b in zip(name, word, strict=False)) + abs(len(name) - len(word))
    return name.isascii() and (differing == 1 or sorted(name) == sorted(word))
