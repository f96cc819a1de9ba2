"""The state that explains an error: the hand, the pile, the table, or a score's arithmetic card by card."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from engine.cards import Card, card_of, in_order, rank_plural, show_cards
from engine.moves import Named
from engine.notation.statements import Figures, Tally
from engine.pack import Pack, pack_for
from engine.points import Points
from engine.position import Position
from engine.problems import Code, Illegal
from engine.replay.facts import Facts, facts_of
from engine.replay.hand import Setting
from engine.replay.results import Broken, Failure, HandResult
from engine.replay.tallies import caught_points, table_points
from engine.scoring import caught_seats, played_by, table_values


def explanation(failure: Failure, result: HandResult, setting: Setting) -> tuple[str, ...]:
    code, position = failure.illegal.code, failure.position
    if code is Code.WRONG_SCORE and isinstance(failure.line.says, Figures):
        try:
            return tuple(_arithmetic(failure, failure.line.says, result, setting))
        except Broken:
            return ()  # The hand says something twice, so there is no one sum to show.
    if code is Code.GAME_OVER:
        return (f"Totals: {', '.join(f'{name} {total}' for name, total in setting.ledger.totals.items())}",)
    if position is None:
        return ()
    seat = position.seat
    if (player := getattr(failure.line.says, "player", None)) in position.players:
        seat = position.players.index(player)
    hand = f"{position.players[seat]} holds: {show_cards(in_order(position.hands[seat].visible()))}"
    wild = [f"Wild: {rank_plural(position.pack.wild_rank)} and jokers"] if position.pack.wild_rank else []
    match code:
        case Code.TOO_MANY_COPIES if failure.illegal.card:
            return tuple(_sightings(position, failure.illegal.card))
        case Code.NOT_IN_PILE:
            return (f"The pile, from the bottom: {show_cards(position.pile)}",)
        case Code.BAD_SPREAD:
            return (*wild, hand)
        case Code.NO_FIT | Code.BAD_SWAP | Code.MUST_PLAY:
            return (*wild, *table_lines(position))
        case Code.TAKE_NOT_PLAYED if position.obligation:
            before = show_cards(in_order(position.obligation.held_before.visible()))
            return (f"Taken: {show_cards(position.obligation.taken)}", f"Held before that: {before}")
        case Code.HAND_UNFINISHED:
            sizes = (f"{name} {held.size}" for name, held in zip(position.players, position.hands, strict=True))
            return (f"Cards in hand: {', '.join(sizes)}",)
        case Code.WRONG_COUNT:
            return (f"{position.players[seat]} played: {' '.join(map(str, played_by(position, seat))) or 'none'}", hand)
        case Code.NOT_HELD | Code.BAD_TURN:
            return (hand,)
    return ()


def table_lines(position: Position) -> list[str]:
    spreads = [f"spread {n} ({position.players[s.owner]}) {s}" for n, s in enumerate(position.spreads, 1)]
    return [f"{'' if index else 'On the table:':13} {spread}" for index, spread in enumerate(spreads)]


def _sightings(position: Position, card: Card) -> Iterator[str]:
    places: dict[str, Iterable[Card]] = {"in the pile": position.pile}
    places |= {f"in spread {n}": [played.card for played in s.cards] for n, s in enumerate(position.spreads, 1)}
    places |= {
        f"with {name}": (*h.cards, *h.unspent()) for name, h in zip(position.players, position.hands, strict=True)
    }
    exact = card.known and sum(list(cards).count(card) for cards in places.values()) >= position.pack.copies(card)
    kind = card if exact else card_of(card.rank)
    seen = [f"{other} {place}" for place, cards in places.items() for other in cards if not other.faces & ~kind.faces]
    if seen:
        yield f"Already seen: {', '.join(seen)}"


def names_player(illegal: Illegal, player: str) -> bool:
    return re.search(rf"(?:^|, |and ){re.escape(player)}(?:'s| \w+ )", illegal.message) is not None


def _arithmetic(failure: Failure, paper: Figures, result: HandResult, setting: Setting) -> Iterator[str]:
    seats, position = result.written.seats, failure.position
    pack = pack_for(setting.ledger.rules, len(seats), result.wild_rank)
    facts = facts_of(result.written)
    said_out = next((said.value for said in facts.outs), None)
    out = position.out if position else said_out
    for seat, player in enumerate(seats):
        if not names_player(failure.illegal, player):
            continue
        before, score = setting.ledger.totals[player], result.scores[player]
        if paper.key == "Total" and before is not None and score is not None:
            adjusted = f" {result.adjustments[player]:+} adjusted" if player in result.adjustments else ""
            yield f"{player}: {before} before this hand {score:+} scored{adjusted}"
        if result.checked != "paper" or position:
            yield f"{player} played: {_table_sum(pack, facts, position, seat)}"
            for other in caught_seats(pack.rules, seat, out, len(seats)):
                sign = "less what was still held" if other == seat else f"plus {seats[other]}'s hand"
                yield f"  {sign}: {_caught_sum(pack, facts, position, other)}"
            if seat == out and pack.rules.out_bonus:
                yield f"  plus {pack.rules.out_bonus} for going out"


def _sum(parts: list[tuple[object, Points]]) -> str:
    terms = " + ".join(f"{card} {'?' if points.exact is None else points}" for card, points in parts)
    known = [points.exact for _, points in parts if points.exact is not None]
    return f"{terms} = {sum(known) if len(known) == len(parts) else '?'}" if parts else "nothing"


def _table_sum(pack: Pack, facts: Facts, position: Position | None, seat: int) -> str:
    if position:
        return _sum([(played, Points.one_of(table_values(pack, played))) for played in played_by(position, seat)])
    tally: Tally = facts.table[seat].value if seat in facts.table else ()
    if isinstance(tally, int):
        return f"{tally} points"
    return _sum([(named.card, table_points(pack, (named,))) for named in tally])


def _caught_sum(pack: Pack, facts: Facts, position: Position | None, seat: int) -> str:
    tally: Tally = tuple(map(Named, in_order(position.hands[seat].visible()))) if position else ()
    tally = facts.caught[seat].value if seat in facts.caught else tally
    if isinstance(tally, int):
        return f"{tally} points"
    return _sum([(named.card, caught_points(pack, (named,))) for named in tally])
