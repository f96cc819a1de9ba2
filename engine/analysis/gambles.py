"""Moments of the pile: deep takes and what came of them, aces that were picked up, and discards that fed someone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from engine.analysis.hand import Account, named
from engine.cards import ACE, Card
from engine.checker.certainty import KnownTurn
from engine.table.moves import Discard, Lay, Meld, Swap
from engine.table.position import Position
from engine.wording import counted


@dataclass(slots=True)
class _Picked:
    """A card from the pile, and what became of it."""

    card: Card
    turn: KnownTurn
    fate: Literal["held", "played", "given", "unknown"] = "held"
    points: int | None = 0  # on the table
    turns_held: int = 0


def tell_of_pile(account: Account, turns: Sequence[KnownTurn]) -> None:
    held: list[list[_Picked]] = [[] for _ in account.players]
    takes: list[list[_Picked]] = []
    for turn in turns:
        if turn.taken:
            takes.append([_Picked(card, turn) for card in turn.taken])
            held[turn.seat] += takes[-1]
        if held[turn.seat]:
            held[turn.seat] = _follow(account, turn, held[turn.seat])
    for picked in takes:
        if len(picked) > 1:
            _deep_take(account, picked)
        for ace in picked:
            if ace.card.rank == ACE and ace.turns_held:
                _ace_held(account, ace)
    for turn, following in pairwise(turns):
        if following.taken:
            _fed(account, turn, following)


def _follow(account: Account, turn: KnownTurn, held: list[_Picked]) -> list[_Picked]:
    """Gives those still held after the turn. Of two equal cards, the one last picked up counts as the first to go."""
    for card, points in _partings(account, turn):
        matches = [picked for picked in held if picked.fate in ("held", "unknown") and picked.card.could_be(card)]
        if matches and card.known and matches[-1].card.known and matches[-1].fate == "held":
            matches[-1].fate, matches[-1].points = ("given", 0) if points == "given" else ("played", points)
        else:
            for picked in matches:
                picked.fate = "unknown"
    for picked in held:
        if not turn.cards_sure and picked.fate == "held":
            picked.fate = "unknown"
        picked.turns_held += picked.fate == "held" and turn.is_finished
    return [picked for picked in held if picked.fate in ("held", "unknown")]


def _partings(account: Account, turn: KnownTurn) -> Iterator[tuple[Card, int | Literal["given"] | None]]:
    """Each card that left the hand in a turn, with its points on the table if they are known."""
    pack = account.pack
    for (_, _, _, before), (_, _, move, after) in pairwise(turn.moves):
        if isinstance(move, Discard):
            yield after.pile[-1], "given"
        elif isinstance(move, Swap):
            yield move.card, "given"
        elif isinstance(move, Meld | Lay):
            cards = after.tabled[len(before.tabled) :]
            if all(card.known and pack.value_is_fixed(card) for card in cards):
                yield from ((card, pack.table_value(card, card, False)) for card in cards)
            else:
                yield from _valued(before, after, turn.doubtful_after)


def _valued(before: Position, after: Position, doubtful: frozenset[int]) -> Iterator[tuple[Card, int | None]]:
    pack = after.pack
    for index, spread in enumerate(after.spreads):
        earlier = before.spreads[index].cards if index < len(before.spreads) else ()
        if spread.cards is not earlier:
            for card, part, _, low in (Counter(spread.cards) - Counter(earlier)).elements():
                sure = card.known and (pack.value_is_fixed(card) or (index not in doubtful and part.rank))
                yield card, pack.table_value(card, part, low) if sure else None


def _deep_take(account: Account, picked: list[_Picked]) -> None:
    turn, deepest = picked[0].turn, picked[0].card
    count = f"{len(picked)} cards" if turn.depth_sure else f"at least {len(picked)} cards"
    text = f"{account.players[turn.seat]} took {count} from the pile"
    text += f" to reach {named([deepest])}" if deepest.known else ""
    line, boldness = turn.moves[0].line, min(2 * len(picked), 25)
    unknown = any(each.fate == "unknown" or each.points is None or not each.card.known for each in picked)
    if unknown or not turn.depth_sure or not (account.ended or all(each.fate != "held" for each in picked)):
        account.say("deep-take", line, turn.seat, text + ".", boldness)
        return
    earned = sum(each.points or 0 for each in picked)
    stuck = [each.card for each in picked if each.fate == "held"]
    counts_against = account.rules.caught == "subtract" or account.result.out is not None
    lost = sum(account.pack.values[card] for card in stuck) if counts_against else 0
    net = earned - lost
    if not lost:
        text += f", and the gamble earned {counted(earned, 'point')}."
    else:
        verdict = f"earned {net:,}" if net > 0 else f"cost {-net:,}" if net else "broke even"
        text += f". Of those, {counted(earned, 'point')} went down and {lost:,} got caught, so the gamble {verdict}."
    account.say("deep-take", line, turn.seat, text, boldness + (75 if net < 0 else 55) * account.weight(net), net)


def _ace_held(account: Account, ace: _Picked) -> None:
    turn, value = ace.turn, account.pack.values[next(ace.card.possibilities())]
    text = f"{account.players[turn.seat]} picked up {named([ace.card]) if ace.card.known else 'an ace'} and "
    interest = 5 + 20 * account.weight(value)
    if ace.fate == "held" and account.ended:
        text += "was still holding it when the hand ended."
        interest *= 2
    elif ace.fate in ("played", "given"):
        sequel = account.once("finding it a home", "playing it") if ace.fate == "played" else "discarding it"
        text += f"held it for {counted(ace.turns_held, 'turn')} before {sequel}."
    else:
        text += "held on to it."
    account.say(
        "ace-held", turn.moves[0].line, turn.seat, text, interest, 0 if ace.fate == "unknown" else ace.turns_held
    )


def _fed(account: Account, turn: KnownTurn, following: KnownTurn) -> None:
    card = following.taken[-1] if following.cards_sure else turn.discard
    if turn.discard is None or card is None or not card.known or card not in following.tabled:
        return
    went_out = following.end.out is not None
    sequel = "played it and went out" if went_out else account.once("put it straight on the table", "played it")
    text = f"{account.players[turn.seat]} threw {named([card])} to {account.players[following.seat]}, who {sequel}."
    value = account.pack.values[card]
    account.say("fed", turn.moves[-1].line, turn.seat, text, 8 + 60 * account.weight(value) + 25 * went_out, value)
