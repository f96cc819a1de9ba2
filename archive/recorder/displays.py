"""The score sheet and the table, as the recorder shows them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from archive.recorder.screen import Screen
from archive.recorder.seats import seats_now
from engine.cards import in_order, rank_plural, show_cards
from engine.checker.results import HandResult, Replay
from engine.notation.text import printable
from engine.rules import Rules
from engine.table.pack import pack_for
from engine.table.position import Phase, Position
from engine.table.scoring import caught_seats, total_of, value_count


def arithmetic(rules: Rules, hand: HandResult) -> Iterator[str]:
    """How each score came about, where it is more than what the player played."""
    if hand.checked != "counted" or hand.broken or not (hand.out or hand.nobody_out):
        return
    facts = hand.facts
    pack = pack_for(rules, len(facts.seats), hand.wild_rank)
    out = facts.seats.index(hand.out) if hand.out else None
    for seat, player in enumerate(facts.seats):
        others = caught_seats(rules, seat, out, len(facts.seats))
        if hand.scores[player] is None or seat not in facts.table or any(other not in facts.caught for other in others):
            continue
        caught = total_of(value_count(pack, facts.caught[other].value, on_table=False).total for other in others)
        terms = [f"+ {caught} from the other hands" if seat == out else f"- {caught} caught"] if others else []
        terms += [f"+ {rules.out_bonus} for going out"] if seat == out and rules.out_bonus else []
        if terms:
            played = value_count(pack, facts.table[seat].value, on_table=True).total
            yield f"{player}: {played} played {' '.join(terms)} = {hand.scores[player]}"


def table_view(position: Position) -> Iterator[str]:
    for number, spread in enumerate(position.spreads, 1):
        yield f"Spread {number}  {spread}  ({position.players[spread.owner]})"
    pile = f"{show_cards(position.pile)} ← top" if position.pile else "empty"
    wild = f" · {rank_plural(position.pack.wild_rank)} wild" if position.pack.wild_rank else ""
    yield f"Pile      {pile}"
    sizes = (f"{name} {held.size or 'floating'}" for name, held in zip(position.players, position.hands, strict=True))
    yield f"Cards     {', '.join(sizes)} · stock {position.stock}{wild}"
    if seen := [card for card in in_order(position.hand.visible()) if card.rank]:
        unseen = position.hand.size - len(seen)
        yield f"{position.player} holds {show_cards(seen)}" + (f" and {unseen} unseen" if unseen else "")
    if position.phase is Phase.PLAY:
        yield f"{position.player} has drawn, and has yet to discard."
    elif not position.stock:
        yield "The stock is empty. If the hand ends here, type: out nobody"


def show_sheet(screen: Screen, game: Replay, hands: Sequence[HandResult], latest: int | None = None) -> None:
    """`hands` are those that are complete. With `latest`, only that many get a row of their own."""
    players = game.record.players
    totals = game.totals if len(hands) == len(game.hands) else hands[-1].totals if hands else game.carried
    hidden = max(len(hands) - latest, 0) if latest else 0
    before = hands[hidden - 1].totals if hidden else game.carried
    rows = [["Before", *(_cell(before[p]) for p in players)]] if hidden or any(n != 0 for n in before.values()) else []
    for hand in hands[hidden:]:
        scores = ("out " * (p == hand.out) + _cell(hand.scores[p]) if p in hand.scores else "" for p in players)
        rows.append([str(hand.number), *scores])
        if changes := hand.adjustments:
            rows.append(["Adjust", *(f"{changes[p]:+,}" if p in changes else "" for p in players)])
    footer = [["Total", *(_cell(totals[player]) for player in players)]]
    if game.rules and game.rules.target and not game.winners:
        seats, label = seats_now(game.record), "Room left" if game.rules.win == "lowest" else "Needs"
        footer.append([label, *(_needs(game.rules, totals[p]) if p in seats else "away" for p in players)])
    heading = ["Hand", *map(printable, players)]
    screen.table(heading, rows, footer)


def _cell(points: int | None) -> str:
    return "?" if points is None else f"{points:,}"


def _needs(rules: Rules, total: int | None) -> str:
    assert rules.target
    if total is None or total < rules.target:
        return _cell(None if total is None else rules.target - total)
    return {"going-out": "to go out", "highest": "the lead", "lowest": "0"}[rules.win]
