"""The score sheet and the table, as the recorder shows them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from archive.recorder.screen import Screen
from archive.recorder.seating import seats_now
from archive.reports import printable, width_of
from engine.cards import in_order, rank_plural, show_cards
from engine.pack import pack_for
from engine.position import Phase, Position
from engine.replay.facts import facts_of
from engine.replay.results import HandResult, Replay
from engine.replay.tallies import caught_points, table_points
from engine.rules import Rules
from engine.scoring import caught_seats, total_of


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
    if game.rules and game.rules.target and not game.winner:
        seats = seats_now(game.record)
        footer.append(["Needs", *(_needs(game.rules, totals[p]) if p in seats else "away" for p in players)])
    heading = ["Hand", *map(printable, players)]
    for columns in _columns_that_fit([heading, *rows, *footer], screen.console.width):
        table = Table(box=box.SIMPLE_HEAD if not rows else box.HORIZONTALS, show_edge=False, pad_edge=False)
        for column in columns:
            table.add_column(Text(heading[column]), justify="right" if column else "left")
        for row in (*rows, *footer):
            cells = (Text(row[column]) for column in columns)
            table.add_row(*cells, style="bold" if row is footer[0] else "", end_section=bool(rows) and row is rows[-1])
        screen.say()
        screen.console.print(table)


def _cell(points: int | None) -> str:
    return "?" if points is None else f"{points:,}"


def _needs(rules: Rules, total: int | None) -> str:
    assert rules.target
    if total is None or total < rules.target:
        return _cell(None if total is None else rules.target - total)
    return "to go out" if rules.win == "going-out" else "the lead"


def _columns_that_fit(rows: list[list[str]], width: int) -> Iterator[list[int]]:
    """A wide table is shown in parts, since squeezing it would cut digits off."""
    widths = [max(width_of(row[column]) for row in rows) + 3 for column in range(len(rows[0]))]
    columns = [0]
    for column in range(1, len(widths)):
        if len(columns) > 1 and sum(widths[at] for at in (*columns, column)) > width:
            yield columns
            columns = [0]
        columns.append(column)
    yield columns


def arithmetic(rules: Rules, hand: HandResult) -> Iterator[str]:
    """How each score came about, where it is more than what the player played."""
    if hand.checked != "counted" or hand.broken or not (hand.out or hand.nobody_out):
        return
    facts = facts_of(hand.written)
    pack = pack_for(rules, len(facts.seats), hand.wild_rank)
    out = facts.seats.index(hand.out) if hand.out else None
    for seat, player in enumerate(facts.seats):
        others = caught_seats(rules, seat, out, len(facts.seats))
        if hand.scores[player] is None or seat not in facts.table or any(other not in facts.caught for other in others):
            continue
        caught = total_of(caught_points(pack, facts.caught[other].value) for other in others)
        terms = [f"+ {caught} from the other hands" if seat == out else f"- {caught} caught"] if others else []
        terms += [f"+ {rules.out_bonus} for going out"] if seat == out and rules.out_bonus else []
        if terms:
            played = table_points(pack, facts.table[seat].value)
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
