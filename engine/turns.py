"""How a turn begins and ends: the draw or take, the discard, floating and going out."""

from __future__ import annotations

from engine.cards import Card, show_cards
from engine.moves import Discard, Draw, EndTurn, Take
from engine.obligations import check_met, obligation_for
from engine.position import Phase, Position
from engine.problems import Code, Illegal
from engine.spreads import fits
from engine.whereabouts import check_copies, draw_from_stock, give_up, lift_pile, name_in_pile, reshuffle
from engine.wording import counted


def hand_over(position: Position) -> Illegal:
    return Illegal(Code.HAND_OVER, f"the hand is over: {position.player} has gone out")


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
    if position.phase is Phase.OVER:
        raise hand_over(position)
    if position.phase is Phase.PLAY:
        raise Illegal(Code.BAD_TURN, f"{position.player} has already drawn in this turn, and has not discarded")
    after = position.copy()
    after.phase = Phase.PLAY
    after.floating = not position.hand.size
    return after


def having_drawn(position: Position) -> Position:
    """A copy to play or discard from, which is only allowed after the draw."""
    if position.phase is Phase.OVER:
        raise hand_over(position)
    if position.phase is Phase.DRAW:
        raise Illegal(Code.BAD_TURN, f"{position.player} has to start the turn with a draw or a take")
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
        message = f"{position.player} is floating, so has to draw from the stock"
        started.breach(Illegal(Code.FLOATER_MUST_DRAW, message), sic)
    outcomes, refusals = [], []
    for slot in _slots(position.pile, move):
        after = started.copy()
        try:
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
    slot = len(pile) - (len(move.cards) or move.count)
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
    if after.pack.rules.going_out == "discard":
        if move.claim == "out":
            raise Illegal(Code.BAD_TURN, f"going out takes a discard, so {after.player} is only floating")
        _pass_turn(after)
    else:
        if move.claim == "float":
            raise Illegal(Code.BAD_TURN, f"nobody floats under these rules: with no cards left, {after.player} is out")
        _go_out(after, sic, with_discard=False)
    return [after]


def forced_to_play(position: Position) -> bool:
    """Whether the player may not go out on a card that could be laid off."""
    rule = position.pack.rules.forced_play
    return (rule == "last-card" or (rule == "floater" and position.floating)) and may_lay_off(position)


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
