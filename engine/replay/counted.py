"""A hand without turns: scored from the cards at its end, or else as the paper says."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from engine.cards import ACE, JOKER_RANK, KING, RANKS, SUITS, Card, card_of
from engine.deal import SMALLEST_TURN_UP_HAND
from engine.moves import Named
from engine.notation.statements import Line, Tally
from engine.pack import Pack, pack_for
from engine.points import Points
from engine.problems import Code
from engine.replay.dealing import DealRead
from engine.replay.facts import Facts, Said
from engine.replay.results import Broken, Failure, HandResult, impossible
from engine.replay.tallies import caught_points, table_points
from engine.rules import Rules
from engine.scoring import caught_seats, hand_score, total_of
from engine.whereabouts import too_many
from engine.wording import counted, listed


def count_hand(rules: Rules, facts: Facts, deal: DealRead, result: HandResult) -> None:
    """Fills in `result`, with the scores that the cards alone decide."""
    players = len(facts.seats)
    outs = _who_could_be_out(rules, facts, result)
    if len(outs) == 1:
        result.out, result.nobody_out = (None, True) if outs[0] is None else (facts.seats[outs[0]], False)
    if not facts.table and not facts.caught:
        return
    result.checked = "counted"
    wild_ranks = [deal.wild_rank] if deal.wild_known else _possible_wilds(rules)
    packs = [pack_for(rules, players, rank) for rank in wild_ranks]
    _check_copies(packs, facts)
    _check_sizes(rules, facts, outs, result)
    wrong: dict[Line, list[str]] = {}
    for seat, player in enumerate(facts.seats):
        scores = [_score(pack, facts, seat, out) for pack in packs for out in outs]
        possible = [points for points in scores if points is not None]
        if len(possible) < len(scores):
            continue
        exact = {points.exact for points in possible}
        result.scores[player] = next(iter(exact)) if len(exact) == 1 else None
        said = facts.scores.get(seat)
        if said is None or said.value is None or any(points.allows(said.value) for points in possible):
            continue
        if None not in exact and (deal.wild_known or len(exact) == 1):
            right = listed(sorted({points.low for points in possible}), "or")
            wrong.setdefault(said.line, []).append(f"{player} scored {right}, not {said.value}")
        else:
            message = f"the cards listed cannot make {said.value} for {player}, however the rest is filled in"
            result.problems.append(said.line.problem(Code.ODD_SCORE, message, "warning"))
    for line, faults in wrong.items():
        result.refuse(line, Code.WRONG_SCORE, f"by the cards, {listed(faults)}")


def _possible_wilds(rules: Rules) -> list[int | None]:
    return [rank for rank in RANKS if rank != ACE] if rules.wild == "dealt" else [None, *RANKS]


def _who_could_be_out(rules: Rules, facts: Facts, result: HandResult) -> list[int | None]:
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
            result.refuse(said.line, Code.WRONG_RESULT, f"line {first.line.number} says that {name} went out")
            first = said
    if first.value is not None and (held := facts.caught.get(first.value)) and held.value:
        code = Code.WRONG_COUNT if held.line.number >= first.line.number else Code.WRONG_RESULT
        line = max(held.line, first.line, key=lambda line: line.number)
        result.refuse(line, code, f"{facts.seats[first.value]} cannot both go out and be caught with cards")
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


def _check_sizes(rules: Rules, facts: Facts, outs: list[int | None], result: HandResult) -> None:
    fewest = rules.deal_for(len(facts.seats)) or SMALLEST_TURN_UP_HAND
    for seat, table in facts.table.items():
        caught: Said[Tally] | None = facts.caught.get(seat) or (Said(table.line, ()) if outs == [seat] else None)
        if caught is None or isinstance(table.value, int) or isinstance(caught.value, int):
            continue
        if (cards := len(table.value) + len(caught.value)) < fewest:
            message = (
                f"{facts.seats[seat]} has {counted(cards, 'card')} in all, and nobody is dealt fewer than {fewest}"
            )
            result.refuse(max(table.line, caught.line, key=lambda line: line.number), Code.WRONG_COUNT, message)


def _score(pack: Pack, facts: Facts, seat: int, out: int | None) -> Points | None:
    """None if it rests on a part that was left out."""
    seats = caught_seats(pack.rules, seat, out, len(facts.seats))
    if seat not in facts.table or any(other not in facts.caught for other in seats):
        return None
    table = table_points(pack, facts.table[seat].value, _ace_places(pack, facts))
    caught = total_of(caught_points(pack, facts.caught[other].value) for other in seats)
    return hand_score(pack.rules, table, caught, is_out=seat == out)


def _ace_places(pack: Pack, facts: Facts) -> dict[str, bool]:
    """For each suit where the cards on the table leave no doubt, whether its ace lies below a 2."""
    if pack.rules.low_ace is None or pack.rules.ace == "high":
        return dict.fromkeys(SUITS, False)
    tables = [said.value for said in facts.table.values() if not isinstance(said.value, int)]
    if len(tables) < len(facts.seats):
        return {}
    cards = [part or card for table in tables for card, part in table]
    parts = [card if card.rank != JOKER_RANK and card.rank != pack.wild_rank else None for card in cards]

    def on_table(*needed: Card) -> bool:
        return all(any(part is None or part.could_be(card) for part in parts) for card in needed)

    in_a_set = sum(part is None or part.could_be(card_of(ACE)) for part in parts) >= 3
    places = {}
    for suit in SUITS:
        low = on_table(card_of(2, suit)) and (pack.rules.ace == "wrap" or on_table(card_of(3, suit)))
        high = in_a_set or (pack.rules.ace != "low" and on_table(card_of(KING, suit), card_of(KING - 1, suit)))
        if low != high:
            places[suit] = low
    return places
