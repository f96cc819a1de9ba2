"""The search over open readings: depth first, preferred reading first, within a budget of steps.

A record with one reading goes straight through. When a step fails, the search goes back only to choices that could
be to blame: where the cards are does not depend on the table's shape, nor the shape on which card was taken.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

from engine.cards import ACE, MORE, UNKNOWN, Card
from engine.checker.facts import Passage
from engine.notation.statements import SOMEONE, Held, Line
from engine.problems import Code, Illegal
from engine.table.moves import Call, Discard, Draw, EndTurn, Lay, Meld, Move, Named, Swap, Take, Target
from engine.table.pack import Pack
from engine.table.play import hand_over, outcomes, turn_of
from engine.table.position import Phase, Position
from engine.table.spreads import Played, Spread, card_at, could_stand_for, fits, places_beyond, readings, room_in
from engine.table.whereabouts import show_held
from engine.wording import counted

_SHAPE_CODES = frozenset({Code.NO_FIT, Code.BAD_SWAP, Code.MUST_PLAY})
_POINT_CODES = frozenset({Code.WRONG_SCORE, Code.WRONG_COUNT})


class Step(NamedTuple):
    """A move, or with no `move` a check. `run` gives the position after each of its readings, or raises `Illegal`."""

    line: Line
    run: Callable[[Step, Position], list[Position]]
    move: Move | None = None
    seat: int = 0
    action: int | None = None  # which of the line's actions it is, from 0


def turn_steps(passage: Passage, start: Position, *, closed: bool) -> list[Step]:
    """Unless the hand is `closed` by what follows, its last turn may stop in the middle."""
    steps: list[Step] = []
    seats, seat, ended = start.players, start.seat - 1, True
    for _, player, lines in passage.turns:
        line, first = lines[0][0], lines[0][1][0]
        if type(first) is Call:
            steps += [] if ended else [Step(steps[-1].line, _within_turn, EndTurn(), seat)]
            caller, ended = seats.index(player), True
            steps.append(Step(line, _within_turn, replace(first, seat=caller), caller, 0))
            continue
        # With no turn missing, `someone` is whoever's turn it is.
        goes_on = not ended and type(first) not in (Draw, Take) and player in (SOMEONE, seats[seat])
        if not ended and not goes_on:
            steps.append(Step(steps[-1].line, _within_turn, EndTurn(), seat))
        seat, started = seat if goes_on else seats.index(player) if player else (seat + 1) % len(seats), goes_on
        for line, moves in lines:
            for action, move in enumerate(moves):
                kind = type(move)
                if not started:
                    steps.append(Step(line, _start_turn, move, seat, action))
                elif not ended:
                    draws_again = action == 0 and (kind is Draw or kind is Take)
                    steps.append(Step(line, _draw_again if draws_again else _within_turn, move, seat, action))
                else:
                    steps.append(Step(line, partial(_after_turn, move), None, seat, action))
                    continue
                started, ended = True, kind is Discard or kind is EndTurn
    if not ended:
        steps.append(Step(steps[-1].line, _within_turn if closed else _end_if_done, EndTurn(), seat))
    for line in passage.holds:
        assert isinstance(line.says, Held)
        check = Step(line, partial(check_held, line.says.cards), seat=seats.index(line.says.player))
        steps.insert(sum(step.line.number <= line.number for step in steps), check)
    return steps


def check_held(cards: tuple[Card, ...], step: Step, position: Position) -> list[Position]:
    """Check the cards that a player is said to hold, which may end in `MORE`, and learn them."""
    shown, held = [card for card in cards if card is not MORE], position.hands[step.seat].size
    after = position.copy()
    if len(shown) > held or (len(shown) < held and MORE not in cards):
        message = f"{position.players[step.seat]} holds {counted(held, 'card')}, not {len(shown)}"
        after.breach(Illegal(Code.WRONG_COUNT, message), step.line.sic)
    else:
        show_held(after, step.seat, shown)
    return [after]


def _within_turn(step: Step, position: Position) -> list[Position]:
    assert step.move
    return outcomes(position, step.move, step.line.sic)


def _start_turn(step: Step, position: Position) -> list[Position]:
    assert step.move
    return outcomes(turn_of(position, step.seat, step.line.sic), step.move, step.line.sic)


def _draw_again(step: Step, position: Position) -> list[Position]:
    """A second draw with no discard between, which only starts a new turn for someone who had nothing to discard."""
    if position.hand.size:
        return _within_turn(step, position)
    return _start_turn(step, outcomes(position, EndTurn(), step.line.sic)[0])


def _end_if_done(step: Step, position: Position) -> list[Position]:
    return [position] if position.hand.size else _within_turn(step, position)


def _after_turn(move: Move, step: Step, position: Position) -> list[Position]:
    """Only a true `out` or `float` can follow the end of a turn."""
    player, held = position.players[step.seat], position.hands[step.seat].size
    if isinstance(move, EndTurn):
        truth = "out" if position.phase is Phase.OVER else None if held else "float"
        if move.claim == truth:
            return [position]
        state = {"out": "is out", "float": "is floating", None: f"still holds {held}"}[truth]
        raise Illegal(Code.BAD_TURN, f"'{move.claim}' is not so: {player} {state}")
    if position.phase is Phase.OVER and not step.action:
        raise hand_over(position)
    raise Illegal(Code.BAD_TURN, f"{player}'s turn has ended, and nothing more can be done in it")


class _Supply(NamedTuple):
    """A card still to be laid off."""

    step: int
    faces: int  # what it could stand for, or be
    on: Target | None


class _Prospect(NamedTuple):
    """A spread on the table or yet to come, as each shape that it could have."""

    number: int
    since: int  # the first step that could add to it
    shapes: Sequence[Spread]


class Lookahead:
    def __init__(self, steps: Sequence[Step], pack: Pack) -> None:
        self.steps, self.pack = steps, pack
        self.watched: list[int] = []

    def watch(self, index: int) -> None:
        if index in self.watched:
            self.watched.remove(index)
        self.watched.insert(0, index)  # The latest failure is the likeliest to happen again.

    def allows(self, position: Position, index: int) -> bool:
        """Whether every watched step could still succeed from a position that is about to take step `index`."""
        return all(self._could_succeed(position, index, target) for target in self.watched if target >= index)

    def _could_succeed(self, position: Position, index: int, target: int) -> bool:
        between = self.steps[index : target + 1]
        if any(step.line.sic for step in between) or any(spread.kind == "loose" for spread in position.spreads):
            return True
        prospects = [_Prospect(number, index, [spread]) for number, spread in enumerate(position.spreads, 1)]
        supplies: list[_Supply] = []
        cards: tuple[Named, ...] = ()
        for at, step in enumerate(between, index):
            if isinstance(step.move, Meld):
                prospects.append(_Prospect(len(prospects) + 1, at, self._shapes(step.move)))
            elif isinstance(step.move, Lay):
                cards = position.laying if at == index and position.laying else step.move.cards
                supplies += [_Supply(at, could_stand_for(self.pack, named), step.move.on) for named in cards]
        match self.steps[target].move:
            case Lay(_, on):
                return all(self._has_place(named, on, prospects, supplies) for named in cards)
            case Swap(card):
                return self._has_wild_for(card, position, between)
            case Discard(card) if card.known:
                return all(self._could_refuse(card, prospect, supplies) for prospect in prospects)
        return True

    def _shapes(self, meld: Meld) -> Sequence[Spread]:
        """Where `=` only suggests a set or a run, unknown cards can turn out to make it the other."""
        shapes = readings(self.pack, meld.cards, 0)
        if all(named.card.known for named in meld.cards):
            return shapes
        undeclared = tuple(Named(named.card) for named in meld.cards)
        return (*shapes, *readings(self.pack, undeclared, 0)) if undeclared != meld.cards else shapes

    def _has_place(self, named: Named, on: Target | None, prospects: list[_Prospect], supplies: list[_Supply]) -> bool:
        faces = could_stand_for(self.pack, named)
        for prospect in prospects:
            if isinstance(on, int) and on != prospect.number:
                continue
            for spread in prospect.shapes:
                if isinstance(on, Card) and not self._could_have(spread, on, _usable(prospect, supplies)):
                    continue
                if spread.kind == "set":
                    if faces & spread.cards[0].stands_for.faces and room_in(self.pack.rules, spread) > 0:
                        return True
                elif any(
                    _can_bridge(spread.suit, places, faces, list(_usable(prospect, supplies)))
                    for places in places_beyond(self.pack.rules, spread)
                ):
                    return True
        return False

    def _could_have(self, spread: Spread, card: Card, supplies: Iterator[_Supply]) -> bool:
        return spread.has(card) or self.pack.could_be_wild(card) or any(card.faces & s.faces for s in supplies)

    def _has_wild_for(self, card: Card, position: Position, between: Sequence[Step]) -> bool:
        wild = self.pack.could_be_wild
        on_table = (played for spread in position.spreads for played in spread.cards)
        to_come = [named for step in between if isinstance(step.move, Meld | Lay) for named in step.move.cards]
        return any(wild(played.card) and played.stands_for.could_be(card) for played in on_table) or any(
            wild(named.card) for named in to_come
        )

    def _could_refuse(self, card: Card, prospect: _Prospect, supplies: list[_Supply]) -> bool:
        """Whether a spread could end up with no place for a card."""
        usable = list(_usable(prospect, supplies))
        faces = could_stand_for(self.pack, Named(card))
        for spread in prospect.shapes:
            if not fits(self.pack, spread, card):
                return True
            if spread.kind == "set":
                same_rank = sum(bool(supply.faces & spread.cards[0].stands_for.faces) for supply in usable)
                if same_rank >= (1 if self.pack.rules.set_suits == "different" else room_in(self.pack.rules, spread)):
                    return True
            elif len(usable) >= room_in(self.pack.rules, spread) or any(s.faces & faces for s in usable):
                return True
        return not prospect.shapes


def _usable(prospect: _Prospect, supplies: list[_Supply]) -> Iterator[_Supply]:
    for supply in supplies:
        if supply.step >= prospect.since and (not isinstance(supply.on, int) or supply.on == prospect.number):
            yield supply


def _can_bridge(suit: str, places: range, faces: int, supplies: list[_Supply]) -> bool:
    """Whether a run can be carried along `places`, in the order that cards come, to one that suits `faces`."""
    since = 0
    for place in places:
        needed = card_at(place, suit).faces
        if faces & needed:
            return True
        usable = [supply for supply in supplies if supply.step >= since and supply.faces & needed]
        if not usable:
            return False
        # The earliest, and of those a natural card, which is of no use anywhere else.
        best = min(usable, key=lambda supply: (supply.step, supply.faces < 0))
        since = best.step
        if best.faces < 0:
            supplies.remove(best)
    return False


class Blame(NamedTuple):
    """The choices that a failure may be due to: any take from the pile, and plays up to some step."""

    takes: bool = False
    plays_until: int = -1

    def plus(self, other: Blame) -> Blame:
        return Blame(self.takes or other.takes, max(self.plays_until, other.plays_until))


@dataclass(slots=True)
class _Choice:
    index: int
    is_take: bool
    options: Iterator[Position]
    blame: Blame  # for running out of options


class DeadEnd(NamedTuple):
    step: int
    illegal: Illegal
    position: Position
    trail: list[Position]


class Search:
    """`readings` yields each trail that passes every step: the position after each of them."""

    def __init__(self, start: Position, steps: Sequence[Step], budget: int) -> None:
        self.start, self.steps = start, steps
        self.budget = len(steps) + budget
        self.furthest: DeadEnd | None = None
        self._choices: list[_Choice] = []
        self._lookahead = Lookahead(steps, start.pack)

    @property
    def ran_out(self) -> bool:
        return self.budget < 0

    @property
    def met_choices(self) -> bool:
        return bool(self._choices)

    def readings(self) -> Iterator[list[Position]]:
        """After the first, only those that could score differently are looked for."""
        trail: list[Position] = []
        position: Position | None = self.start
        while position:
            blame = self._advance(position, trail)
            if blame is None:
                yield list(trail)
                blame = self._points_blame if self._choices else Blame()
            position = self._go_back(blame, trail)
            if position and not position.laying:
                trail.append(position)

    def _advance(self, position: Position, trail: list[Position]) -> Blame | None:
        """Goes on to the end, or to a failure, and then says what that may be due to."""
        steps, index = self.steps, len(trail)
        while index < len(steps):
            step = steps[index]
            self.budget -= 1
            try:
                options = step.run(step, position)
            except Illegal as illegal:
                return self._fail(DeadEnd(index, illegal, position, trail))
            if len(options) == 1:
                position = options[0]
            else:
                is_take = isinstance(step.move, Take)
                own = Blame(takes=True) if is_take else Blame(self._plays_hide_cards, index)
                self._choices.append(_Choice(index, is_take, iter(options), own))
                if not (chosen := self._next_option(self._choices[-1])):
                    return own
                position = chosen
            if not position.laying:
                trail.append(position)
                index += 1
        return None

    def _next_option(self, choice: _Choice) -> Position | None:
        for option in choice.options:
            if choice.is_take or not self._lookahead.watched:
                return option
            self.budget -= 1
            if self._lookahead.allows(option, choice.index + (not option.laying)):
                return option
        return None

    def _go_back(self, blame: Blame, trail: list[Position]) -> Position | None:
        while self._choices and not self.ran_out:
            choice = self._choices[-1]
            if blame.takes if choice.is_take else choice.index <= blame.plays_until:
                blame = choice.blame = choice.blame.plus(blame)
                if option := self._next_option(choice):
                    del trail[choice.index :]
                    return option
            self._choices.pop()
        if not self._choices:
            self.budget = max(self.budget, 0)  # Nothing was left to try.
        return None

    def _fail(self, end: DeadEnd) -> Blame:
        best = self.furthest
        if best is None or _progress(end) > _progress(best):
            self.furthest = end._replace(trail=list(end.trail))
        code, step = end.illegal.code, self.steps[end.step]
        if code in _POINT_CODES or (code is Code.BAD_SPREAD and not isinstance(step.move, Meld)):
            return self._points_blame
        if code not in _SHAPE_CODES:
            return Blame(takes=True, plays_until=end.step if self._swaps_move_cards else -1)
        # Someone who holds one card more is not going out, so a forced play is only certain in the hand's last move.
        if not isinstance(step.move, Discard) or self._must_go_out(end):
            self._lookahead.watch(end.step)
        return Blame(code is Code.MUST_PLAY or self._plays_hide_cards, end.step)

    def _must_go_out(self, end: DeadEnd) -> bool:
        later = self.steps[end.step + 1 :]
        return end.position.stock > 0 and bool(later) and not any(step.move for step in later)

    @cached_property
    def _points_blame(self) -> Blame:
        moving = [index for index, step in enumerate(self.steps) if moves_points(step, self.start)]
        return Blame(takes=True, plays_until=max(moving, default=-1))

    @cached_property
    def _plays_hide_cards(self) -> bool:
        """Whether an unknown card is played, so that where it fits depends on what the hand could hold."""
        return any(hides_card(step) for step in self.steps)

    @cached_property
    def _swaps_move_cards(self) -> bool:
        """Whether the choice of a swap could change which card comes into the hand."""
        swaps = any(isinstance(step.move, Swap) for step in self.steps)
        return swaps and (self.start.pack.wild_rank is not None or self._plays_hide_cards)


def hides_card(step: Step) -> bool:
    if isinstance(step.move, Meld | Lay):
        return not all(named.card.known for named in step.move.cards)
    return isinstance(step.move, Swap) and not step.move.card.known


def moves_points(step: Step, position: Position) -> bool:
    """Whether the reading of a play could change what anybody scores."""
    if isinstance(step.move, Meld | Lay):
        return any(not position.pack.value_is_fixed(card) for card, _ in step.move.cards)
    return isinstance(step.move, Swap)


def _progress(end: DeadEnd) -> tuple[int, bool, int]:
    return end.step, bool(end.position.laying), -len(end.position.laying)


def without_shapes(steps: Sequence[Step]) -> list[Step]:
    return [_without_shape(step) for step in steps]


def _without_shape(step: Step) -> Step:
    match step.move:
        case Swap(card):
            return step._replace(move=Swap(card))
        case Lay():
            return step._replace(move=replace(step.move, on=None), run=partial(_blurred, step.run))
        case Meld():
            return step._replace(run=partial(_blurred, step.run))
    return step


def _blurred(run: Callable[[Step, Position], list[Position]], step: Step, position: Position) -> list[Position]:
    after = run(step, position)[0].copy()

    def blur(played: Played) -> Played:
        is_plain = played.card.known and played.card.rank != ACE and not after.pack.could_be_wild(played.card)
        return played if is_plain else Played(played.card, UNKNOWN, played.seat)

    after.spreads = tuple(
        spread._replace(kind="loose", cards=tuple(map(blur, spread.cards))) for spread in after.spreads
    )
    after.guessed = True
    return [after]
