"""A hand without turns: scored from the cards at its end, or else as the paper says."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from engine.cards import ACE, RANKS, Card, card_of
from engine.checker.deal import DealRead
from engine.checker.facts import Facts, Said
from engine.checker.findings import Broken, Failure, excused, impossible
from engine.checker.results import Outcome
from engine.notation.statements import Line
from engine.problems import Code, Dispute, Problem
from engine.rules import Rules
from engine.table.deal import SMALLEST_TURN_UP_HAND
from engine.table.moves import Named, Tally
from engine.table.pack import Pack, pack_for
from engine.table.points import Points
from engine.table.scoring import caught_seats, hand_score, total_of, value_count
from engine.table.whereabouts import too_many
from engine.wording import counted, listed


def count_hand(rules: Rules, facts: Facts, deal: DealRead) -> Outcome:
    """Return who went out, and the scores that the cards alone decide."""
    notes: list[Problem] = []
    outcome = Outcome(dict.fromkeys(facts.seats), problems=notes)
    try:
        outs = _who_could_be_out(rules, facts, notes)
        if len(outs) == 1:
            outcome = outcome._replace(
                out=None if outs[0] is None else facts.seats[outs[0]], nobody_out=outs[0] is None
            )
        if not facts.table and not facts.caught:
            return outcome
        outcome = outcome._replace(checked="counted")
        wild_ranks = [deal.wild_rank] if deal.wild_known else _possible_wilds(rules)
        packs = [pack_for(rules, len(facts.seats), rank) for rank in wild_ranks]
        _check_copies(packs, facts)
        _check_sizes(rules, facts, outs, notes)
        return outcome._replace(scores=_scores(packs, facts, outs, notes))
    except Broken as broken:
        return outcome._replace(failure=broken.failure)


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


def _possible_wilds(rules: Rules) -> list[int | None]:
    return [rank for rank in RANKS if rank != ACE] if rules.wild == "dealt" else [None, *RANKS]


def _who_could_be_out(rules: Rules, facts: Facts, notes: list[Problem]) -> list[int | None]:
    """Seats, and None for nobody."""
    claims = [*facts.outs, *([facts.last_word_out] if facts.last_word_out else [])]
    if not claims:
        empty_handed = [seat for seat, said in facts.caught.items() if said.value in ((), 0)]
        if len(empty_handed) == 1 and rules.going_out == "either":
            return [empty_handed[0]]
        return [None, *(seat for seat in range(len(facts.seats)) if seat not in facts.caught or seat in empty_handed)]
    first, *others = sorted(claims, key=lambda said: said.line.number)
    for said in others:
        if said.value != first.value:
            name = "nobody" if first.value is None else facts.seats[first.value]
            notes.append(excused(said.line, Code.WRONG_RESULT, f"line {first.line.number} says that {name} went out"))
            first = said
    if first.value is not None and (held := facts.caught.get(first.value)) and held.value:
        code = Code.WRONG_COUNT if held.line.number >= first.line.number else Code.WRONG_RESULT
        line = max(held.line, first.line, key=lambda line: line.number)
        notes.append(excused(line, code, f"{facts.seats[first.value]} cannot both go out and be caught with cards"))
    return [first.value]


def _listed_cards(facts: Facts) -> Iterator[tuple[Line, Named]]:
    tallies = sorted([*facts.table.values(), *facts.caught.values()], key=lambda said: said.line.number)
    return ((line, named) for line, tally in tallies if not isinstance(tally, int) for named in tally)


def _check_copies(packs: list[Pack], facts: Facts) -> None:
    pack = packs[0]
    seen: Counter[Card] = Counter()
    for total, (line, (card, part)) in enumerate(_listed_cards(facts), 1):
        for kind in dict.fromkeys([card, card_of(card.rank)] if card.rank else []):
            seen[kind] += 1
            if seen[kind] > pack.copies(kind):
                raise Broken(Failure(line, too_many(pack, kind, card)))
        if total > pack.size:
            raise impossible(line, Code.TOO_MANY_COPIES, f"these are more than the {pack.size} cards in the pack")
        if part and not card.could_be(part) and not any(other.could_be_wild(card) for other in packs):
            raise impossible(line, Code.BAD_SPREAD, f"the {card} is not wild, so it cannot stand for another card")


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
