"""Makes a hand's error useful: where it is, the state that explains it, and the remedy."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from engine.cards import Card, card_of, in_order, rank_plural, show_cards
from engine.checker.facts import Facts
from engine.checker.findings import Failure
from engine.checker.hand import Setting, replay_hand
from engine.checker.repairs import repairs, rewordings
from engine.checker.results import HandResult
from engine.checker.turns import TRIAL_BUDGET
from engine.notation.record import Record
from engine.notation.statements import Figures
from engine.notation.tokens import Place, tokens_of
from engine.problems import Code, Problem, Ways
from engine.rules import Rules, with_option
from engine.rules.options import OPTIONS
from engine.table.moves import Named, Tally
from engine.table.pack import Pack, pack_for
from engine.table.points import Points
from engine.table.position import Position
from engine.table.scoring import caught_seats, played_by, table_values, value_count

# The options that each error could rest on.
_OPTIONS_BEHIND = {
    Code.BAD_DEAL: ("upcard", "wild"),
    Code.BAD_SPREAD: ("ace", "set-suits", "set-max", "naturals", "first-spread"),
    Code.NOT_IN_PILE: ("deep-take",),
    Code.NO_FIT: ("ace", "set-suits", "set-max", "lay-off"),
    Code.BAD_SWAP: ("swap",),
    Code.BAD_TURN: ("going-out", "call-rummy"),
    Code.TAKE_NOT_PLAYED: ("top-take", "deep-take"),
    Code.MUST_PLAY: ("forced-play",),
    Code.FIRST_TURN_OUT: ("first-turn-out",),
    Code.HAND_OVER: ("empty-stock", "going-out"),
    Code.HAND_UNFINISHED: ("going-out",),
    Code.WRONG_SCORE: ("table-joker",),
}
_POINTS_AT_CARD = frozenset({Code.NOT_HELD, Code.NOT_IN_PILE, Code.TOO_MANY_COPIES, Code.NO_FIT})


def advised(
    record: Record, result: HandResult, of_the_record: list[Problem], setting: Setting
) -> tuple[HandResult, list[Problem]]:
    """Return a hand and the record's own problems, with advice on the hand's error, whichever has it."""
    setting = setting._replace(budget=TRIAL_BUDGET)
    if reworded := dict(rewordings(record, result.written, setting)):
        of_the_record = [replace(p, fixes=reworded[p]) if p in reworded else p for p in of_the_record]
        result = replace(result, problems=[replace(p, fixes=reworded.get(p, p.fixes)) for p in result.problems])
    if (failure := result.failure) is None:
        return result, of_the_record
    place, ways = _place(failure), _ways(failure, result, setting)
    details = explanation(failure, result, setting)
    error = replace(
        failure.problem,
        column=place.at + 1,
        width=place.width,
        details=details,
        remedy=ways.worded(),
        ways=ways,
        fixes=repairs(record, result, setting),
    )
    return replace(result, problems=[error if p == failure.problem else p for p in result.problems]), of_the_record


def _place(failure: Failure) -> Place:
    line, illegal, action, _ = failure
    tokens = tokens_of(line)
    if illegal.code is Code.WRONG_TURN:
        return tokens.key
    places = [token.place for token in tokens.figures if [token.player] == [d.player for d in illegal.disputes]]
    if illegal.code in _POINTS_AT_CARD:
        places += (
            t.place for t in tokens.cards if t.card is illegal.card and not t.is_part and action in (None, t.action)
        )
    return places[-1] if places else tokens.actions[action] if action is not None and tokens.actions else tokens.value


def _ways(failure: Failure, result: HandResult, setting: Setting) -> Ways:
    code, can_stand = failure.illegal.code, failure.illegal.excusable
    return Ways(
        sic=can_stand,
        sic_with_place=not can_stand and code is Code.NO_FIT and bool(failure.position and failure.position.spreads),
        gap=code in (Code.HAND_UNFINISHED, Code.WRONG_TURN),
        seating=code is Code.WRONG_TURN and len(result.written.seats) > max(2, len({m.seat for m in result.moves})),
        tally=code is Code.GAME_OVER,
        house_rule=_house_rule(failure, result, setting),
    )


def _house_rule(failure: Failure, result: HandResult, setting: Setting) -> str:
    """A house rule under which the hand replays past this line."""
    rules = setting.ledger.rules
    for option in _OPTIONS_BEHIND.get(failure.illegal.code, ()) if rules.has_cards else ():
        for value in _values_to_try(option, rules):
            changed = with_option(rules, option, value)
            if changed != rules:
                trial = replay_hand(result.written, setting._replace(ledger=replace(setting.ledger, rules=changed)))
                if trial.failure is None or trial.failure.line.number > failure.line.number:
                    return f"{option} = {value}"
    return ""


def _values_to_try(option: str, rules: Rules) -> list[str]:
    """The smallest departure from the rules comes first."""
    return {
        "ace": ["either", "wrap"],
        "set-max": [str(size) for size in (8, 12, 16) if size > rules.set_max],
        "naturals": [str(fewest) for fewest in reversed(range(rules.naturals))],
        "first-spread": ["0"],
        "top-take": ["keep", "free"],
        "first-turn-out": ["with-discard", "yes"],
        "upcard": ["optional"],
        "wild": ["dealt-back", "dealt", "dealer", "none"],
        "table-joker": ["as-card", str(rules.joker)],
    }.get(option, list(OPTIONS[option].words))


def explanation(failure: Failure, result: HandResult, setting: Setting) -> tuple[str, ...]:
    code, position = failure.illegal.code, failure.position
    if code is Code.WRONG_SCORE and isinstance(failure.line.says, Figures):
        # A hand that says something twice has no one sum to show, and nor has one that is known in part.
        facts = result.facts
        is_partly_known = not position and not all(dispute.right for dispute in failure.illegal.disputes)
        if is_partly_known and (result.is_partial or facts.some_table or facts.some_caught):
            return ()
        return () if facts.failure else tuple(_arithmetic(failure, failure.line.says, result, setting))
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


def _arithmetic(failure: Failure, paper: Figures, result: HandResult, setting: Setting) -> Iterator[str]:
    seats, position = result.written.seats, failure.position
    pack = pack_for(setting.ledger.rules, len(seats), result.wild_rank)
    facts, disputed = result.facts, [dispute.player for dispute in failure.illegal.disputes]
    said_out = next((said.value for said in facts.outs), None)
    out = position.out if position else said_out
    for seat, player in enumerate(seats):
        if player not in disputed:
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


def _sum(parts: Sequence[tuple[object, Points]]) -> str:
    terms = " + ".join(f"{card} {'?' if points.exact is None else points}" for card, points in parts)
    known = [points.exact for _, points in parts if points.exact is not None]
    return f"{terms} = {sum(known) if len(known) == len(parts) else '?'}" if parts else "nothing"


def _table_sum(pack: Pack, facts: Facts, position: Position | None, seat: int) -> str:
    if position:
        return _sum([(played, Points.one_of(table_values(pack, played))) for played in played_by(position, seat)])
    tally: Tally = facts.table[seat].value if seat in facts.table else ()
    if isinstance(tally, int):
        return f"{tally} points"
    return _sum(value_count(pack, tally, on_table=True, whole_table=facts.whole_table).parts)


def _caught_sum(pack: Pack, facts: Facts, position: Position | None, seat: int) -> str:
    tally: Tally = tuple(map(Named, in_order(position.hands[seat].visible()))) if position else ()
    tally = facts.caught[seat].value if seat in facts.caught else tally
    if isinstance(tally, int):
        return f"{tally} points"
    return _sum(value_count(pack, tally, on_table=False).parts)
