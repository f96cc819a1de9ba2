"""The one door to the rules: what a move makes of a position. "May I?" and "do it" are the same check."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import combinations, islice
from typing import Any

from engine.cards import JOKER, UNKNOWN, Card, faces_of, show_cards
from engine.problems import Code, Illegal
from engine.table.moves import (
    WHOLE_PILE,
    Call,
    Described,
    Discard,
    Draw,
    EndTurn,
    Lay,
    Meld,
    Move,
    Named,
    Swap,
    Take,
    Target,
)
from engine.table.position import Obligation, Phase, Position
from engine.table.scoring import played_by, table_values
from engine.table.spreads import (
    NOT_WILD,
    Played,
    Spread,
    fits,
    lay_offs,
    loosened,
    readings,
    suits_allowed,
    why_no_spread,
)
from engine.table.whereabouts import (
    check_copies,
    draw_from_stock,
    give_up,
    lift_pile,
    located,
    name_in_pile,
    put_on_table,
    reshuffle,
    show_held,
)
from engine.wording import counted

# Many unknown cards in one lay-off can bridge to a run in countless orders, which differ in nothing that is known.
_MOST_WAYS_ON_ONE_SPREAD = 64
NO_CALLS = "rummy is not called under these rules"
ONLY_THE_TOP = "only the top discard may be taken"
WILDS_STAY = "a wild on the table stays there"
FLOATER_DRAWS = "{} is floating, so has to draw from the stock"
NOBODY_FLOATS = "nobody floats under these rules: with no cards left, {} is out"


def obligation_for(position: Position, taken: tuple[Card, ...]) -> Obligation | None:
    """For a player about to lift `taken` off the pile."""
    rules = position.pack.rules
    rule = rules.deep_take if len(taken) > 1 else rules.top_take
    if rule == "free" or rule == "never":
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
        if left is None or (card in obligation.all_seen and card not in hand.cards + hand.doubtful):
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


def hand_over(position: Position) -> Illegal:
    return Illegal(Code.HAND_OVER, f"the hand is over: {position.player} has gone out")


def _out_of_phase(position: Position, why: str) -> Illegal:
    return hand_over(position) if position.phase is Phase.OVER else Illegal(Code.BAD_TURN, f"{position.player} {why}")


def turn_of(position: Position, seat: int, sic: bool = False) -> Position:
    """The position in which `seat` starts a turn."""
    if position.phase is Phase.OVER:
        raise hand_over(position)
    if seat == position.seat:
        return position
    after = position.copy()
    after.breach(Illegal(Code.WRONG_TURN, f"it is {position.player}'s turn, not {position.players[seat]}'s"), sic)
    after.seat = seat
    return after


def _after_starting(position: Position) -> Position:
    if position.phase is not Phase.DRAW:
        raise _out_of_phase(position, "has already drawn in this turn, and has not discarded")
    after = position.copy()
    after.phase = Phase.PLAY
    after.floating = not position.hand.size
    if position.pack.rules.first_spread:
        after.opening = not played_by(position, position.seat)
    return after


def first_spread_lacks(position: Position) -> int:
    """Return by how many points the cards that the player has begun to put down fall short of a first spread."""
    played = played_by(position, position.seat) if position.opening else ()
    worth = sum(max(table_values(position.pack, each)) for each in played)
    return max(position.pack.rules.first_spread - worth, 0) if played else 0


def _check_first_spread(position: Position, sic: bool) -> None:
    if lacks := first_spread_lacks(position):
        least = position.pack.rules.first_spread
        message = f"the first cards that {position.player} puts down have to be worth {least}, not {least - lacks}"
        position.breach(Illegal(Code.BAD_SPREAD, message), sic)
    position.opening = False


def having_drawn(position: Position) -> Position:
    """A copy to play or discard from, which is only allowed after the draw."""
    if position.phase is not Phase.PLAY:
        raise _out_of_phase(position, "has to start the turn with a draw or a take")
    return position.copy()


def draw(position: Position, move: Draw, sic: bool) -> list[Position]:
    after = _after_starting(position)
    if not after.stock:
        if after.pack.rules.empty_stock == "end-hand":
            raise Illegal(Code.HAND_OVER, "the stock is empty, and these rules do not reshuffle")
        if len(after.pile) < 2:
            raise Illegal(Code.HAND_OVER, "the stock is empty, and there is no pile to make a new one from")
        reshuffle(after)
    draw_from_stock(after, move.card)
    return [after]


def take(position: Position, move: Take, sic: bool) -> list[Position]:
    started = _after_starting(position)
    if started.floating:
        started.breach(Illegal(Code.FLOATER_MUST_DRAW, FLOATER_DRAWS.format(position.player)), sic)
    outcomes: list[Position] = []
    refusals = []
    for slot in _slots(position.pile, move):
        after = started.copy()
        try:
            if after.pack.rules.deep_take == "never" and slot < len(after.pile) - 1:
                after.breach(Illegal(Code.NOT_IN_PILE, ONLY_THE_TOP), sic and not outcomes)
            for offset, card in enumerate(move.cards):
                name_in_pile(after, slot + offset, card)
        except Illegal as refusal:
            refusals.append(refusal)
            continue
        after.obligation = obligation_for(after, after.pile[slot:])
        taken = lift_pile(after, slot)
        after.set_hand(after.seat, after.hand.plus(taken))
        outcomes.append(after)
    if not outcomes:
        raise refusals[0]
    return outcomes


def _slots(pile: tuple[Card, ...], move: Take) -> list[int]:
    """The places in the pile that a take could go down to, the shallowest first."""
    if not pile:
        raise Illegal(Code.NOT_IN_PILE, "there is no pile to take from")
    if len(move.cards) == 1:
        card = move.cards[0]
        if slots := [slot for slot in reversed(range(len(pile))) if pile[slot].faces & card.faces]:
            return slots
        raise Illegal(Code.NOT_IN_PILE, f"the {card} is not in the pile", card)
    slot = 0 if move.count == WHOLE_PILE else len(pile) - (len(move.cards) or move.count)
    if slot < 0:
        raise Illegal(Code.NOT_IN_PILE, f"the pile has only {counted(len(pile), 'card')}")
    for there, card in zip(pile[slot:], move.cards, strict=False):
        if not there.could_be(card):
            message = f"the top of the pile is {show_cards(pile[slot:])}, not {show_cards(move.cards)}"
            raise Illegal(Code.NOT_IN_PILE, message, card)
    return [slot]


def discard(position: Position, move: Discard, sic: bool) -> list[Position]:
    after = having_drawn(position)
    card = give_up(after, after.seat, move.card, len(after.pile))
    after.pile += (card,)
    if not card.known or card not in position.hand.cards:
        check_copies(after, card)
    if after.obligation:
        check_met(after, card, sic)
    if after.opening:
        _check_first_spread(after, sic)
    if after.hand.size:
        _pass_turn(after)
    else:
        _check_forced_play(after, card, sic)
        _go_out(after, sic, with_discard=True)
    return [after]


def end_turn(position: Position, move: EndTurn, sic: bool) -> list[Position]:
    after = having_drawn(position)
    if held := after.hand.size:
        holds = f"{after.player} still holds {counted(held, 'card')}"
        if move.claim:
            raise Illegal(Code.BAD_TURN, f"{holds}, so is not {'out' if move.claim == 'out' else 'floating'}")
        raise Illegal(Code.BAD_TURN, f"{holds}, so the turn has to end with a discard")
    check_met(after, None, sic)
    _check_first_spread(after, sic)
    if after.pack.rules.going_out == "discard":
        if move.claim == "out":
            raise Illegal(Code.BAD_TURN, f"going out takes a discard, so {after.player} is only floating")
        _pass_turn(after)
    else:
        if move.claim == "float":
            raise Illegal(Code.BAD_TURN, NOBODY_FLOATS.format(after.player))
        _go_out(after, sic, with_discard=False)
    return [after]


def forced_to_play(position: Position) -> bool:
    """Whether the player may not go out on a card that could be laid off."""
    return could_be_forced(position) and may_lay_off(position)


def could_be_forced(position: Position) -> bool:
    """Whether that will be so by the end of the turn, provided that the player may then lay off."""
    rule = position.pack.rules.forced_play
    return rule == "last-card" or (rule == "floater" and position.floating)


def may_lay_off(position: Position) -> bool:
    return position.pack.rules.lay_off == "always" or any(spread.owner == position.seat for spread in position.spreads)


def _check_forced_play(position: Position, card: Card, sic: bool) -> None:
    if not forced_to_play(position):
        return
    pack = position.pack
    if all(any(fits(pack, spread, face) for spread in position.spreads) for face in card.possibilities()):
        if position.floating:
            message = f"{position.player} is floating, so the {card} just drawn has to be laid off"
        else:
            message = f"the {card} can be laid off, so {position.player} cannot go out by discarding it"
        position.breach(Illegal(Code.MUST_PLAY, message, card), sic)


def _pass_turn(position: Position) -> None:
    position.seat = (position.seat + 1) % len(position.players)
    position.turns += 1
    position.phase = Phase.DRAW
    position.obligation = None
    position.floating = False


def _go_out(position: Position, sic: bool, *, with_discard: bool) -> None:
    rule = position.pack.rules.first_turn_out
    if position.is_first_turn and (rule == "no" or (rule == "with-discard" and not with_discard)):
        unless = "" if rule == "no" else " without a discard"
        position.breach(
            Illegal(Code.FIRST_TURN_OUT, f"{position.player} may not go out on the first turn{unless}"), sic
        )
    position.turns += 1
    position.phase = Phase.OVER
    position.obligation = None
    position.out = position.seat


def _released(position: Position, cards: tuple[Named, ...]) -> tuple[Position, tuple[Named, ...]]:
    """The position with these cards out of the hand, and what is then known of them."""
    after = having_drawn(position)
    written = [card for card, _ in cards]
    played = put_on_table(after, written)
    if played == written:
        return after, cards
    return after, tuple(Named(card, named.stands_for) for card, named in zip(played, cards, strict=True))


def _forked(position: Position, readings: int) -> list[Position]:
    if readings == 1:
        return [position]
    position.guessed = True
    return [position, *(position.copy() for _ in range(1, readings))]


def _among(cards: tuple[Named, ...], faces: int) -> tuple[Named, ...]:
    return tuple(
        Named(card.narrowed(faces), declared) if card.faces & faces else Named(card, declared)
        for card, declared in cards
    )


def _as_written(named: Named, seat: int, position: Position) -> Played:
    """A card in a spread that has no shape to say what it stands for."""
    card, declared = named
    return Played(card, declared or (UNKNOWN if position.pack.could_be_wild(card) else card), seat)


def meld(position: Position, move: Meld, sic: bool) -> list[Position]:
    pack, seat = position.pack, position.seat
    after, cards = _released(position, move.cards)
    spreads = readings(pack, cards, seat)
    if spreads and not all(card.known for card, _ in cards):
        # Whichever reading is right, an unknown card is wild or is what one of these places needs.
        open_places = (
            played.stands_for
            for spread in spreads
            for played in spread.cards
            if not played.card.known or pack.could_be_wild(played.card)
        )
        after, cards = _released(position, _among(cards, faces_of(open_places) | pack.wild_faces))
        spreads = readings(pack, cards, seat)
    if not spreads:
        shown = show_cards(named.card for named in move.cards)
        after.breach(Illegal(Code.BAD_SPREAD, f"{shown} is not a spread: {why_no_spread(pack, cards)}"), sic)
        spreads = (Spread("loose", seat, tuple(_as_written(named, seat, after) for named in cards)),)
    if after.obligation and met_by(after, [named.card for named in cards], new_spread=True):
        after.obligation = None
    if len(spreads) == 1:
        after.spreads += spreads
        return [after]
    outcomes = _forked(after, len(spreads))
    for outcome, spread in zip(outcomes, spreads, strict=True):
        outcome.spreads += (spread,)
    return outcomes


def lay(position: Position, move: Lay, sic: bool) -> list[Position]:
    """Places the first card of a lay-off. While an outcome has cards `laying`, the same move places the next."""
    if position.laying:
        return _place_next(position.copy(), move.on, sic)
    after, cards = _released(position, move.cards)
    if len(cards) == 1 and not cards[0].card.known and not position.guessed and not sic:
        needed = [new for _, spread, _ in _placements(after, cards, move.on) for new in _ends(spread)]
        after, cards = _released(position, _among(cards, faces_of(needed) | position.pack.wild_faces))
    if not may_lay_off(after):
        after.breach(Illegal(Code.NO_FIT, f"{after.player} may not lay off before making a spread"), sic)
    if after.obligation and met_by(after, [named.card for named in cards], new_spread=False):
        after.obligation = None
    after.laying = cards
    return _place_next(after, move.on, sic)


def call(position: Position, move: Call, sic: bool) -> list[Position]:
    if position.phase is Phase.OVER:
        raise hand_over(position)
    if position.phase is Phase.PLAY:
        raise Illegal(Code.BAD_TURN, f"rummy is called between turns, and {position.player} has yet to discard")
    card, before = move.cards[0].card, position.copy()
    if position.pack.rules.call_rummy == "no":
        before.breach(Illegal(Code.BAD_TURN, NO_CALLS), sic)
    if not position.pile or not position.pile[-1].could_be(card):
        top = f"the top discard is the {position.pile[-1]}, not the {card}" if position.pile else "there is no pile"
        raise Illegal(Code.NOT_IN_PILE, top, card)
    if position.turns and (move.seat + 1) % len(position.players) == position.seat:
        before.breach(Illegal(Code.BAD_TURN, f"{position.players[move.seat]} cannot call their own discard"), sic)
    # For a moment it is the caller's turn, with that one card to play.
    name_in_pile(before, len(before.pile) - 1, card)
    before.seat, before.phase = move.seat, Phase.PLAY
    (card,) = lift_pile(before, len(before.pile) - 1)
    hand = before.hand
    before.set_hand(move.seat, hand.plus((card,)))
    before.opening = not played_by(before, move.seat)
    afters = lay(before, Lay((move.cards[0]._replace(card=card),), move.on), sic)
    for after in afters:
        _check_first_spread(after, sic)
        after.set_hand(move.seat, hand)
        after.seat, after.phase = position.seat, Phase.DRAW
    return afters


def _ends(spread: Spread) -> tuple[Card, ...]:
    """What the card last added to a spread may stand for."""
    if spread.kind == "loose":
        return (UNKNOWN,)
    return tuple(played.stands_for for played in (spread.cards[0], spread.cards[-1]) if not played.card.known)


def _targeted(position: Position, on: Target | None) -> list[int]:
    """The spreads that a move could mean, in order of preference: sets, then runs, the earlier first."""
    spreads = position.spreads
    if isinstance(on, int):
        return [on - 1] if 1 <= on <= len(spreads) else []
    return [
        index
        for kind in ("set", "run", "loose")
        for index, spread in enumerate(spreads)
        if spread.kind == kind and (on is None or _answers_to(position, spread, on))
    ]


def _answers_to(position: Position, spread: Spread, on: Card | Described) -> bool:
    if isinstance(on, Card):
        return spread.has(on)
    # People call a spread someone's if any of it lies in front of them.
    owners = {position.players[seat] for seat in (spread.owner, *(played.seat for played in spread.cards))}
    has_shape = spread.kind == "loose" or (
        on.kind in ("", spread.kind) and spread.cards[0].stands_for.could_be(on.part)
    )
    return has_shape and (not on.owner or on.owner in owners)


def _placements(
    position: Position, cards: tuple[Named, ...], on: Target | None
) -> list[tuple[int, Spread, tuple[Named, ...]]]:
    """Each place for the first of some cards: the spread's index, what it becomes, and the cards still to place."""
    named, others, placements = cards[0], cards[1:], []
    for index in _targeted(position, on):
        spread = position.spreads[index]
        if spread.kind == "loose":
            placements.append((index, loosened(spread, _as_written(named, position.seat, position)), others))
            continue
        ways = lay_offs(position.pack, spread, named, position.seat, others)
        for longer, left in islice(ways, _MOST_WAYS_ON_ONE_SPREAD):
            placements.append((index, longer, left))
    return placements


def _place_next(position: Position, on: Target | None, sic: bool) -> list[Position]:
    named = position.laying[0]
    placements = _placements(position, position.laying, on)
    if named.stands_for and len(placements) > 1:
        # `=8H` speaks of a run and `=8` of a set, but the other is better than refusing the play.
        unlikely = "set" if named.stands_for.known else "run"
        placements = [placement for placement in placements if placement[1].kind != unlikely] or placements
    if not placements:
        targets = _targeted(position, on)
        refusal = Illegal(Code.NO_FIT, _why_no_fit(position, named, on, targets), named.card)
        if on is None or not targets:
            raise refusal
        position.breach(refusal, sic)
        played = _as_written(named, position.seat, position)
        placements = [(index, loosened(position.spreads[index], played), position.laying[1:]) for index in targets]
    outcomes = _forked(position, len(placements))
    for outcome, (index, spread, left) in zip(outcomes, placements, strict=True):
        outcome.set_spread(index, spread)
        outcome.laying = left
    return outcomes


def _why_no_fit(position: Position, named: Named, on: Target | None, targets: list[int]) -> str:
    if not position.spreads:
        return f"there is no spread on the table to lay the {named.card} on"
    if not targets and isinstance(on, Described):
        return f"no spread on the table can be called {on}"
    if not targets:
        return f"there is no spread {on}" if isinstance(on, int) else f"no spread has the {on} in it"
    if named.stands_for and not position.pack.could_be_wild(named.card) and not named.card.could_be(named.stands_for):
        return NOT_WILD.format(named.card)
    where = "any spread" if on is None else f"spread {targets[0] + 1} ({position.spreads[targets[0]]})"
    return f"the {named.card} does not fit on {where}"


def swap(position: Position, move: Swap, sic: bool) -> list[Position]:
    started, ((card, _),) = _released(position, (Named(move.card),))
    wilds = _wilds_on_table(started, move.on)
    matching = [(index, at) for index, at in wilds if _buys(started, started.spreads[index], at, card)]
    if started.pack.rules.swap == "no":
        refusal = Illegal(Code.BAD_SWAP, WILDS_STAY, card)
    elif not matching:
        where = "on the table" if move.on is None else "in that spread"
        refusal = Illegal(Code.BAD_SWAP, f"no wild {where} stands for the {card}", card)
    else:
        refusal = None
    if refusal:
        if not wilds:
            raise refusal
        started.breach(refusal, sic)
    if started.obligation and started.obligation.rule == "keep" and card.could_be(started.obligation.card):
        started.obligation = None
    started.guessed |= len(matching or wilds) > 1
    return [_swapped(started, index, at, card, fitting=bool(matching)) for index, at in matching or wilds]


def _wilds_on_table(position: Position, on: Target | None) -> list[tuple[int, int]]:
    """The spread and the place in it of each card that may be standing in for another, jokers first."""
    found: dict[tuple[int, Card, Card, int], tuple[int, int]] = {}
    for index in _targeted(position, on):
        for at, (card, stands_for, seat, _) in enumerate(position.spreads[index].cards):
            if position.pack.could_be_wild(card) and not (card.known and card is stands_for):
                # Of two such jokers in one set the earlier played goes, where we know that they are two such jokers.
                whose = -1 if card.known and stands_for.rank else seat
                found.setdefault((index, card, stands_for, whose), (index, at))
    return [found[key] for key in sorted(found, key=lambda key: key[1] is not JOKER)]


def _buys(position: Position, spread: Spread, at: int, card: Card) -> bool:
    wild = spread.cards[at]
    if not wild.stands_for.could_be(card) or (wild.card.known and not wild.is_stand_in and spread.kind != "loose"):
        return False
    others = [played.card for played in (*spread.cards[:at], *spread.cards[at + 1 :])]
    return spread.kind != "set" or suits_allowed(position.pack, [card, *others])


def _swapped(position: Position, index: int, at: int, card: Card, *, fitting: bool) -> Position:
    after = position.copy()
    spread = position.spreads[index]
    wild = spread.cards[at]
    tabled = list(after.tabled)
    tabled.remove(wild.card)
    if fitting:
        tabled[-1] = card = card.narrowed(wild.stands_for.faces)
    cards = (*spread.cards[:at], wild._replace(card=card), *spread.cards[at + 1 :])
    after.set_spread(index, spread._replace(kind=spread.kind if fitting else "loose", cards=cards))
    after.tabled = tuple(tabled)
    after.set_hand(after.seat, after.hand.plus((wild.card.narrowed(position.pack.wild_faces),)))
    return after


_RULE_FOR: dict[type, Callable[[Position, Any, bool], list[Position]]] = {
    Draw: draw,
    Take: take,
    Meld: meld,
    Lay: lay,
    Call: call,
    Swap: swap,
    Discard: discard,
    EndTurn: end_turn,
}


def outcomes(position: Position, move: Move, sic: bool = False) -> list[Position]:
    """The position after each reading of a move, the preferred one first. Raises `Illegal` if there is none.

    A lay-off of several cards goes a card at a time: give the same move again while the outcome has cards `laying`.
    With `sic`, what the table could have let stand takes effect, and is added to the outcome's `excused`.
    """
    return _RULE_FOR[type(move)](position, move, sic)


def play(position: Position, move: Move) -> Position:
    """The position after a move that leaves nothing open, or else after its preferred reading."""
    position = outcomes(position, move)[0]
    return play(position, move) if position.laying else position
