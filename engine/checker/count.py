"""A hand without turns: scored from the cards at its end, or else as the paper says."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import product

from engine.cards import Card, card_of
from engine.checker.facts import Facts, Said
from engine.checker.findings import Broken, Failure, excused, impossible
from engine.checker.fragments import Fragments
from engine.checker.results import Outcome
from engine.notation.statements import Line
from engine.problems import Code, Dispute, Illegal, Problem
from engine.rules import Rules
from engine.table.deal import SMALLEST_TURN_UP_HAND
from engine.table.moves import Named, Tally
from engine.table.pack import Pack
from engine.table.points import Points
from engine.table.scoring import caught_seats, hand_score, total_of, value_count
from engine.table.spreads import NOT_WILD
from engine.table.whereabouts import more_than_there_are, too_many
from engine.wording import counted, listed


def count_hand(facts: Facts, heard: Fragments, by_totals: Mapping[int, Said[int]]) -> Outcome:
    """Return who went out, and the scores that the cards alone decide. `by_totals` are those that totals imply."""
    notes: list[Problem] = []
    rules, outcome = heard.rules, Outcome(dict.fromkeys(facts.seats), problems=notes)
    try:
        outs = _who_could_be_out(rules, facts, heard.out, notes)
        if len(outs) == 1:
            outcome = outcome._replace(
                out=None if outs[0] is None else facts.seats[outs[0]], nobody_out=outs[0] is None
            )
        if facts.table or facts.caught:
            outcome = outcome._replace(checked="counted")
        if facts.table or facts.caught or facts.some_table or facts.some_caught:
            _check_copies(heard.packs, facts)
            _check_points(heard.packs, facts, notes)
            _check_sizes(rules, facts, outs, notes)
            _check_against_heard(facts, heard, notes)
            outcome = outcome._replace(scores=_scores(heard.packs, facts, outs, notes))
        elif not any(passage.has_play for passage in facts.passages):
            return outcome
        figures = {seat: Said(line, figure) for seat, (line, figure) in facts.scores.items() if figure is not None}
        figures = {
            seat: said for seat, said in by_totals.items() if outcome.scores[facts.seats[seat]] is None
        } | figures
        _check_cover(facts, heard, outs, figures, notes)
        return outcome
    except Broken as broken:
        return outcome._replace(failure=broken.failure)


def _check_against_heard(facts: Facts, heard: Fragments, notes: list[Problem]) -> None:
    """Check the lists of cards at the end against what was heard to go on the table."""
    for seat, (line, table) in facts.table.items():
        player = facts.seats[seat]
        if isinstance(table, int):
            if table < (least := min(heard.least_played(pack, seat) for pack in heard.packs)):
                message = f"the cards that {player} played are worth at least {least}, not {table}"
                notes.append(excused(line, Code.WRONG_COUNT, message))
        elif missing := heard.missing_from(seat, [named.card for named in table]):
            notes.append(excused(line, Code.WRONG_COUNT, f"{player} played {missing}, so the list has to include that"))
    caught = sorted(_fullest(facts.caught, facts.some_caught).items(), key=lambda item: item[1].line.number)
    for seat, (line, tally) in caught:
        if tally and seat in heard.floaters:
            notes.append(excused(line, Code.WRONG_COUNT, f"{facts.seats[seat]} is floating, so is caught with nothing"))
    if any(passage.has_play for passage in facts.passages):
        lists = ((line, tally) for _, (line, tally) in caught if not isinstance(tally, int))
        heard.check_caught(Said(line, named.card) for line, tally in lists for named in tally)


def _fullest(whole: Mapping[int, Said[Tally]], some: Mapping[int, Said[tuple[Named, ...]]]) -> dict[int, Said[Tally]]:
    return {seat: Said[Tally](*said) for seat, said in some.items()} | dict(whole)


def _check_cover(
    facts: Facts, heard: Fragments, outs: list[int | None], figures: Mapping[int, Said[int]], notes: list[Problem]
) -> None:
    """Check that the scores leave room for every card that is known to have been played or caught."""
    unremarked = {seat: said for seat, said in figures.items() if all(n.line != said.line.number for n in notes)}
    shortfalls = []
    for pack, out in product(heard.packs, outs) if unremarked else ():
        bounds = {seat: _bounds(pack, facts, heard, seat, out) for seat in unremarked}
        nearest = {seat: int(max(low, min(high, figures[seat].value))) for seat, (low, high) in bounds.items()}
        if not (wrong := {seat: limit for seat, limit in nearest.items() if limit != figures[seat].value}):
            return
        shortfalls.append(wrong)
    if not shortfalls:
        return
    wrong = min(shortfalls, key=lambda wrong: sum(abs(limit - figures[seat].value) for seat, limit in wrong.items()))
    line = max(figures[seat].line for seat in wrong)
    limits = {seat: limit for seat, limit in wrong.items() if figures[seat].line is line}
    message = "by the cards that are known, " + listed(
        f"{facts.seats[seat]} scored at {'least' if limit > figures[seat].value else 'most'} {limit}, "
        f"not {figures[seat].value}"
        for seat, limit in limits.items()
    )
    disputes = tuple(Dispute(facts.seats[seat], figures[seat].value) for seat in limits)
    if facts.some_table or facts.some_caught or any(passage.has_play for passage in facts.passages):
        notes.append(excused(line, Code.WRONG_SCORE, message, disputes))
    else:
        notes.append(Illegal(Code.ODD_SCORE, message, disputes=disputes).at(line.number, "warning"))


def _bounds(pack: Pack, facts: Facts, heard: Fragments, seat: int, out: int | None) -> tuple[float, float]:
    """Return the least and the most that a player can have scored."""

    def worth(whole: Mapping[int, Said[Tally]], some: Mapping[int, Said[Tally]], of: int) -> tuple[float, float]:
        on_table = whole is facts.table
        points = value_count(pack, some[of].value, on_table=on_table).total if of in some else Points()
        is_all = of in whole or (not on_table and of in heard.floaters)
        return points.low, points.high if is_all else math.inf

    low, high = worth(facts.table, _fullest(facts.table, facts.some_table), seat)
    if seat not in facts.table:
        low = max(low, heard.least_played(pack, seat))
    hands, seats = _fullest(facts.caught, facts.some_caught), caught_seats(pack.rules, seat, out, len(facts.seats))
    caught = [worth(facts.caught, hands, other) for other in seats]
    least, most = sum(low for low, _ in caught), sum(high for _, high in caught)
    bonus = pack.rules.out_bonus
    return (low + least + bonus, high + most + bonus) if seat == out else (low - most, high - least)


def _scores(packs: list[Pack], facts: Facts, outs: list[int | None], notes: list[Problem]) -> dict[str, int | None]:
    by_cards: dict[str, int | None] = dict.fromkeys(facts.seats)
    wrong: dict[Line, list[Dispute]] = {}
    for seat, player in enumerate(facts.seats):
        scores = [_score(pack, facts, seat, out) for pack in packs for out in outs]
        possible = [points for points in scores if points is not None]
        if len(possible) < len(scores):
            continue
        exact = {points.exact for points in possible}
        by_cards[player] = next(iter(exact)) if len(exact) == 1 else None
        said = facts.scores.get(seat)
        if said is None or said.value is None or any(points.allows(said.value) for points in possible):
            continue
        if None not in exact and (len(packs) == 1 or len(exact) == 1):
            right = tuple(sorted({points.low for points in possible}))
            wrong.setdefault(said.line, []).append(Dispute(player, said.value, right))
        else:
            message = f"the cards listed cannot make {said.value} for {player}, however the rest is filled in"
            notes.append(said.line.problem(Code.ODD_SCORE, message, "warning"))
    for line, disputes in wrong.items():
        faults = (f"{player} scored {listed(right, 'or')}, not {written}" for player, written, right in disputes)
        notes.append(excused(line, Code.WRONG_SCORE, f"by the cards, {listed(faults)}", tuple(disputes)))
    return by_cards


def _who_could_be_out(
    rules: Rules, facts: Facts, heard: Said[int | None] | None, notes: list[Problem]
) -> list[int | None]:
    """Seats, and None for nobody."""
    claims = [*facts.outs, *([heard] if heard else [])]
    caught = _fullest(facts.caught, {seat: said for seat, said in facts.some_caught.items() if said.value})
    if not claims:
        empty_handed = [seat for seat, said in facts.caught.items() if said.value in ((), 0)]
        if len(empty_handed) == 1 and rules.going_out == "either":
            return [empty_handed[0]]
        return [None, *(seat for seat in range(len(facts.seats)) if seat not in caught or seat in empty_handed)]
    first, *others = sorted(claims, key=lambda said: said.line.number)
    for said in others:
        if said.value != first.value:
            name = "nobody" if first.value is None else facts.seats[first.value]
            notes.append(excused(said.line, Code.WRONG_RESULT, f"line {first.line.number} says that {name} went out"))
            first = said
    if first.value is not None and (held := caught.get(first.value)) and held.value:
        code = Code.WRONG_COUNT if held.line.number >= first.line.number else Code.WRONG_RESULT
        line = max(held.line, first.line, key=lambda line: line.number)
        notes.append(excused(line, code, f"{facts.seats[first.value]} cannot both go out and be caught with cards"))
    return [first.value]


def _listed_cards(facts: Facts) -> Iterator[tuple[Line, Named]]:
    tallies = [*_fullest(facts.table, facts.some_table).values(), *_fullest(facts.caught, facts.some_caught).values()]
    tallies += [Said[Tally](*some) for _, some, _ in _beside_points(facts)]
    tallies.sort(key=lambda said: said.line.number)
    return ((line, named) for line, tally in tallies if not isinstance(tally, int) for named in tally)


def _beside_points(facts: Facts) -> Iterator[tuple[bool, Said[tuple[Named, ...]], Said[int]]]:
    """Yield whether it is of the table, a list that ends in `...`, and the points that were given for the whole."""
    for whole, some in (facts.table, facts.some_table), (facts.caught, facts.some_caught):
        for seat, (line, tally) in whole.items():
            if seat in some and isinstance(tally, int):
                yield whole is facts.table, some[seat], Said(line, tally)


def _check_points(packs: list[Pack], facts: Facts, notes: list[Problem]) -> None:
    for on_table, some, (line, points) in _beside_points(facts):
        if points < (least := min(value_count(pack, some.value, on_table=on_table).total.low for pack in packs)):
            message = f"the cards on line {some.line.number} are worth at least {least}, not {points}"
            notes.append(excused(line, Code.WRONG_COUNT, message))


def _check_copies(packs: list[Pack], facts: Facts) -> None:
    pack = packs[0]
    seen: Counter[Card] = Counter()
    for total, (line, (card, part)) in enumerate(_listed_cards(facts), 1):
        for kind in dict.fromkeys([card, card_of(card.rank)] if card.rank else []):
            seen[kind] += 1
            if seen[kind] > pack.copies(kind):
                raise Broken(Failure(line, too_many(pack, kind, card)))
        if total > pack.size:
            raise Broken(Failure(line, more_than_there_are(pack)))
        if part and not card.could_be(part) and not any(other.could_be_wild(card) for other in packs):
            raise impossible(line, Code.BAD_SPREAD, NOT_WILD.format(card))


def _check_sizes(rules: Rules, facts: Facts, outs: list[int | None], notes: list[Problem]) -> None:
    fewest = rules.deal_for(len(facts.seats)) or SMALLEST_TURN_UP_HAND
    for seat, table in facts.table.items():
        caught: Said[Tally] | None = facts.caught.get(seat) or (Said(table.line, ()) if outs == [seat] else None)
        if caught is None or isinstance(table.value, int) or isinstance(caught.value, int):
            continue
        if (cards := len(table.value) + len(caught.value)) < fewest:
            message = (
                f"{facts.seats[seat]} has {counted(cards, 'card')} in all, and nobody is dealt fewer than {fewest}"
            )
            notes.append(excused(max(table.line, caught.line, key=lambda line: line.number), Code.WRONG_COUNT, message))


def _score(pack: Pack, facts: Facts, seat: int, out: int | None) -> Points | None:
    """None if it rests on a part that was left out."""
    seats = caught_seats(pack.rules, seat, out, len(facts.seats))
    if seat not in facts.table or any(other not in facts.caught for other in seats):
        return None
    table = value_count(pack, facts.table[seat].value, on_table=True, whole_table=facts.whole_table).total
    caught = total_of(value_count(pack, facts.caught[other].value, on_table=False).total for other in seats)
    return hand_score(pack.rules, table, caught, is_out=seat == out)
