"""Repairs: the slips that a transcriber could have made, tried in turn until a broken hand replays."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from engine.cards import ACE, CARD_NAMES, KING, RANK_LETTERS, RANKS, SUIT_WORDS, SUITS, Card, card_of
from engine.checker.findings import Failure
from engine.checker.hand import Setting, replay_hand
from engine.checker.meanings import quoted, standard_lines
from engine.checker.results import HandResult
from engine.notation.actions import VERBS
from engine.notation.keys import KEYS, LATER_KEYS
from engine.notation.lines import LineReader, layout_of
from engine.notation.record import HandRecord, Record, players_of
from engine.notation.spelling import spell, spell_move
from engine.notation.statements import Dealer, Dealt, Figures, Line, Out, Statement, Turn, Unreadable, Wild
from engine.notation.text import fold
from engine.notation.tokens import CardToken, Place, tokens_of
from engine.problems import Code, Fix, Problem
from engine.table.moves import Draw, Lay, Meld, Take
from engine.table.pack import pack_for
from engine.wording import nearest

MOST_REPAIRS = 3
# Each trial replays the hand, so this bounds what an error costs.
_MOST_TRIALS = 60
# Once there is one repair, the search for others stops at the work of this many replays of the whole record.
_REPLAYS_FOR_OTHERS = 10
# A repair that leaves an error has to carry the replay this many moves on, or it may only have put the error off.
_WELL_PAST = 3
_MOST_LINES_REWORDED = 100
_LONGEST_CODE = 3
_SAME_COLOUR = dict(zip("SCHD", "CSDH", strict=True))
_LOOK_ALIKE = {6: 9, 9: 6, 3: 8, 8: 3}
_COMING_IN = frozenset({"dealt", "draw", "upcard"})


class _Trial(NamedTuple):
    fix: Fix
    result: HandResult

    @property
    def stop(self) -> float:
        """The line of the error that remains, or infinity."""
        unread = (line.number for line in self.result.written.lines if isinstance(line.says, Unreadable))
        return min((*(p.line for p in self.result.problems if p.severity == "error"), *unread), default=math.inf)


def repairs(record: Record, result: HandResult, setting: Setting) -> tuple[Fix, ...]:
    """Return repairs for a hand's failure, best first: those that mend it, or else those that get well past it."""
    hand, reader = result.written, _reader(record, result.written)
    slips = sorted(possible_slips(_respelled(result), setting), key=lambda slip: slip.unlikeliness)
    found: list[_Trial] = []
    further: list[_Trial] = []
    lines_left = _REPLAYS_FOR_OTHERS * len(record.lines)
    for fix in islice({(slip.fix.line, slip.fix.text): slip.fix for slip in slips}.values(), _MOST_TRIALS):
        if (trial := _tried(fix, hand, reader, setting)) and not _adds_doubt(trial.result, result):
            failure = trial.result.failure
            lines_left -= failure.line.number - hand.heading.number if failure else len(hand.lines)
            if trial.stop == math.inf:
                found.append(trial)
            elif _is_well_past(trial, result):
                further.append(trial)
        if len(found) == MOST_REPAIRS or (found and lines_left < 0):
            break
    return _worded(found or sorted(further, key=lambda trial: (-trial.stop, -len(trial.result.moves))))


def rewordings(record: Record, hand: HandRecord, setting: Setting) -> Iterator[tuple[Problem, tuple[Fix, ...]]]:
    """Yield repairs for each line of a hand that cannot be read. Each line is tried with those above it mended."""
    reader = _reader(record, hand)
    hand = replace(hand, lines=[line if _is_seated(line, hand) else _unplayable(line) for line in hand.lines])
    for _ in range(_MOST_LINES_REWORDED):
        line = next((line for line in hand.lines if isinstance(line.says, Unreadable)), None)
        if line is None or not isinstance(unreadable := line.says, Unreadable):
            return
        guesses = [_guessed(line, guess) for guess in unreadable.guesses]
        slips = sorted(_mistyped(line, unreadable, hand.seats), key=lambda slip: slip.unlikeliness)
        # A short word is likelier to be a mistyped card than one to leave out.
        is_card = unreadable.problem.width <= _LONGEST_CODE and unreadable.problem.message.count("is not a card")
        fixes = [*(slip.fix for slip in slips), *guesses] if is_card or not guesses else guesses
        fixes = [*_misspelt_suits(line), *fixes]
        trials = [trial for fix in fixes[:_MOST_TRIALS] if (trial := _tried(fix, hand, reader, setting))]
        trials = sorted((t for t in trials if t.stop > line.number or t.fix in guesses), key=lambda trial: -trial.stop)
        best = [_in_standard_words(t) if t.fix in guesses else t for t in trials if t.stop == trials[0].stop]
        yield unreadable.problem, _worded([trial for at, trial in enumerate(best) if not _says_less(trial, best[:at])])
        hand = trials[0].result.written if trials else replace(hand, lines=[o for o in hand.lines if o is not line])


def _is_seated(line: Line, hand: HandRecord) -> bool:
    return all(player in hand.seats for player in players_of(line.says))


def _unplayable(line: Line) -> Line:
    """Only a hand's first line by someone who is not at the table is reported, but a trial must stop at any."""
    return line._replace(says=Unreadable(line.problem(Code.SYNTAX, "not at the table")))


def _says_less(trial: _Trial, better: list[_Trial]) -> bool:
    words = Counter(trial.fix.text.replace(",", " ").split())
    return any(words <= Counter(other.fix.text.replace(",", " ").split()) for other in better)


def _reader(record: Record, hand: HandRecord) -> LineReader:
    reader = LineReader(record.players)
    reader.bare_order = hand.seats
    return reader


def _tried(fix: Fix, hand: HandRecord, reader: LineReader, setting: Setting) -> _Trial | None:
    """None if the repair itself cannot be read, or does not belong in the hand."""
    edited = [reader.read(fix.line, text) for text in fix.text.split("\n")]
    if setting.next_heading and fix.line == setting.next_heading.number:
        lines = [*hand.lines, *edited[:-1]]
    else:
        lines = [new for line in hand.lines for new in (edited if line.number == fix.line else [line])]
    if any(isinstance(line.says, Unreadable) or not _is_seated(line, hand) for line in edited):
        return None
    return _Trial(fix, replay_hand(replace(hand, lines=lines), setting))


def _adds_doubt(trial: HandResult, before: HandResult) -> bool:
    """Return whether a hand only passes because less of it can now be checked."""
    return (trial.unconfirmed and not before.unconfirmed) or bool(trial.heard and before.passages and not before.heard)


def _is_well_past(trial: _Trial, before: HandResult) -> bool:
    assert before.failure
    if trial.stop <= before.failure.line.number or (trial.result.broken and not trial.result.failure):
        return trial.stop > before.failure.line.number
    heard = sum(before.failure.line.number <= line < trial.stop for line in trial.result.heard)
    is_at_the_count = trial.result.failure and not isinstance(trial.result.failure.line.says, Turn | Dealt)
    is_of_the_deal = not before.passages and (trial.result.passages or not is_at_the_count)
    return bool(is_at_the_count or is_of_the_deal) or len(trial.result.moves) - len(before.moves) + heard >= _WELL_PAST


def _worded(trials: list[_Trial]) -> tuple[Fix, ...]:
    """Return the best few repairs. Each says what becomes of the hand, unless that is as for the one before."""
    fixes, last = [], ""
    for trial in trials[:MOST_REPAIRS]:
        sequel = _sequel(trial)
        fixes.append(trial.fix._replace(reason=f"{trial.fix.reason} {sequel if sequel != last else ''}".rstrip()))
        last = sequel
    return tuple(fixes)


def _sequel(trial: _Trial) -> str:
    result = trial.result
    if trial.stop <= trial.fix.line and trial.stop < math.inf:
        return f"Line {trial.stop} has an error even so."
    if trial.stop < math.inf:
        return f"The check then gets as far as line {trial.stop}, where another error remains."
    paper = (line.says for line in result.written.lines if isinstance(line.says, Figures) and line.says.key != "Adjust")
    has_score = any(figure is not None for says in paper for _, figure in says.figures)
    passes = "replays" if result.moves and not result.is_partial else "has no error"
    return f"The hand then {passes}{', and agrees with the paper' if has_score else ''}."


def _with_words(line: Line, says: Statement) -> str:
    """Return a line's text with other words, and with its indent, time, marks and remark as they were."""
    layout = layout_of(line.text)
    return line.text[: layout.start] + spell(says) + line.text[layout.end :]


def _guessed(line: Line, guess: Statement) -> Fix:
    return Fix(line.number, _with_words(line, guess), f"Did you mean {quoted(line._replace(says=guess))}?")


def _in_standard_words(trial: _Trial) -> _Trial:
    line = next((line for line in standard_lines(trial.result) if line.number == trial.fix.line), None)
    return trial._replace(fix=_guessed(line, line.says)) if line and line.says else trial


def _respelled(result: HandResult) -> HandResult:
    """Return a hand with its everyday turns in the standard spelling, in which each card has a place to be changed."""

    def standard(line: Line) -> Line:
        if not isinstance(line.says, Turn) or tokens_of(line).actions:
            return line
        says = Turn(line.says.player, line.says.moves)
        return line._replace(says=says, text=_with_words(line, says))

    assert result.failure
    lines = {id(line): standard(line) for line in result.written.lines}
    failure = result.failure._replace(line=lines.get(id(result.failure.line), result.failure.line))
    return replace(result, written=replace(result.written, lines=list(lines.values())), failure=failure)


class Slip(NamedTuple):
    unlikeliness: float
    fix: Fix


def possible_slips(result: HandResult, setting: Setting) -> Iterator[Slip]:
    failure = result.failure
    assert failure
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
    move = None if action is None else line.says.moves[action]
    if action is not None and illegal.code is Code.NOT_IN_PILE and isinstance(move, Take) and len(move.cards) == 1:
        drawn = spell_move(Draw(move.cards[0]))
        is_loose = not tokens_of(line).actions[action].of(line.text).startswith("take ")
        yield _edit(
            0.9 if is_loose else 1.25, line, tokens_of(line).actions[action], drawn, "Was it drawn from the stock?"
        )
    if action is not None and illegal.code is Code.NO_FIT and isinstance(move, Lay):
        elsewhere = spell_move(Lay(move.cards))
        yield _edit(1.45, line, tokens_of(line).actions[action], elsewhere, "Did it go on another spread?")
    if action is not None and isinstance(move, Meld | Lay):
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
    for name in seats:
        if fold(word) in fold(name).split():
            yield _edit(0.9, line, place, name, f"Is '{word}' short for {name}?")
    if match := nearest(word, [*seats, *KEYS.values(), *LATER_KEYS.values(), "Resume", *VERBS]):
        yield _edit(1, line, place, match, f"Is '{word}' a slip for {match}?")
    yield _edit(1.5, line, Place(place.at + place.width, 0), ":", "Is a colon missing?")
    cards = {CARD_NAMES[name] for name in CARD_NAMES if _one_key_off(name, word.lower())}
    for card in sorted(cards, key=lambda card: card.faces):
        if card.rank:
            yield _edit(2 + card.known, line, place, card.code, f"Is '{word}' a slip for {card}?")


def _misspelt_suits(line: Line) -> Iterator[Fix]:
    for found in re.finditer(r"(?<=\bof )[^\W\d]+", line.text):
        if (suit := nearest(found[0], SUIT_WORDS.values())) and not suit.startswith(found[0].lower()):
            yield _edit(0, line, Place(found.start(), len(found[0])), suit, f"Is '{found[0]}' a slip for {suit}?").fix


def _one_key_off(name: str, word: str) -> bool:
    """Also `H7` for `7H`, and a rank with its suit left off."""
    differing = sum(a != b for a, b in zip(name, word, strict=False)) + abs(len(name) - len(word))
    return name.isascii() and (differing == 1 or sorted(name) == sorted(word))
