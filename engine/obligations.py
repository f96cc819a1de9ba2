"""What taking from the pile obliges a player to do."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

from engine.cards import Card
from engine.position import Obligation, Position
from engine.problems import Code, Illegal
from engine.whereabouts import located, show_held


def obligation_for(position: Position, taken: tuple[Card, ...]) -> Obligation | None:
    """For a player about to lift `taken` off the pile."""
    rules = position.pack.rules
    rule = rules.deep_take if len(taken) > 1 else rules.top_take
    if rule == "free":
        return None
    all_seen = [card for card in taken if card.known and located(position, card) >= position.pack.copies(card)]
    return Obligation("any-play" if rule == "must-play" else rule, taken, position.hand, tuple(all_seen))


def met_by(position: Position, played: Sequence[Card], *, new_spread: bool) -> bool:
    """Whether cards just put on the table meet the player's obligation."""
    obligation = position.obligation
    if obligation is None or (not new_spread and obligation.rule in ("new-spread", "from-hand")):
        return False
    for index, card in enumerate(played):
        if card.could_be(obligation.card):
            others = [*played[:index], *played[index + 1 :]]
            if obligation.rule != "from-hand":
                return True
            if any(_held_before(obligation, pair) for pair in combinations(others, 2)):
                return True
    return False


def _held_before(obligation: Obligation, cards: tuple[Card, ...]) -> bool:
    hand = obligation.held_before
    for card in cards:
        left = hand.minus(card)
        if left is None or (card in obligation.all_seen and card not in (*hand.cards, *hand.doubtful)):
            return False
        hand = left[0]
    return True


def check_met(position: Position, discard: Card | None, sic: bool) -> None:
    """At the end of a turn, after its discard if it has one."""
    obligation = position.obligation
    if obligation is None or (obligation.rule == "keep" and _kept(position, obligation.card, discard)):
        return
    demand = {
        "keep": "may not discard it in the same turn",
        "any-play": "has to play it in the same turn",
        "new-spread": "has to put it in a new spread in the same turn",
        "from-hand": "has to put it in a new spread, with two cards that were already in the hand",
    }[obligation.rule]
    took = "took the pile down to" if len(obligation.taken) > 1 else "took"
    message = f"{position.player} {took} the {obligation.card}, so {demand}"
    position.breach(Illegal(Code.TAKE_NOT_PLAYED, message, obligation.card), sic)


def _kept(position: Position, taken: Card, discard: Card | None) -> bool:
    if discard is None or not discard.could_be(taken):
        return True
    # Throwing the twin of the card taken is allowed, if the player can have had one.
    trial = position.copy()
    try:
        show_held(trial, trial.seat, [taken])
    except Illegal:
        return False
    position.hands = trial.hands
    return position.hand.size > 0
