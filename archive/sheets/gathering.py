"""Puts rows together: fills in what was written only once, and joins the rows that make one hand."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from itertools import groupby, pairwise

from archive.name_doubts import slip_for
from archive.sheets.choices import Choices, Question, SheetError
from archive.sheets.columns import Columns
from archive.sheets.grid import past_limit
from archive.sheets.hands import Figures, SheetHand
from archive.sheets.headings import Role
from engine.notation.text import fold
from engine.wording import counted, listed

MOST_PLAYERS = 500

_KEYS = (Role.SESSION, Role.GAME, Role.OTHER)
_OF_A_PLAYER = (Role.OUT, Role.DEALER, Role.WINNER)
_YES, _NO = ("yes", "y", "x", "true", "1", "✓", "✔", "*", "out", "won"), ("no", "n", "false", "0")


def fill_down(hands: list[SheetHand], told: list[str]) -> None:
    """A date or a game's number is often written on its first row alone."""
    dates = [hand.fact(Role.DATE) for hand in hands]
    dated_throughout = any(one and one == other for one, other in pairwise(dates))
    if len(hands) > 1 and (hands[0].number, hands[1].number) == (1, 2):  # The first row has none above it.
        hands[0].facts = {key: fact for key, fact in hands[1].facts.items() if key in _KEYS} | hands[0].facts
    for above, hand in pairwise(hands):
        is_new = any(hand.fact(key) not in ("", above.fact(key)) for key in _KEYS)
        for role in (*_KEYS, Role.DATE):
            # Where every other row has its date, a game without one is undated.
            if (
                role not in hand.facts
                and role in above.facts
                and not (role is Role.DATE and dated_throughout and is_new)
            ):
                hand.facts[role] = above.facts[role]
                hand.inherited.add(role)
    if dated_throughout and (undated := [hand for hand in hands if Role.DATE in hand.inherited]):
        told.append(
            f"With no date, and given that of the row above: {counted(len(undated), 'row')}, from {undated[0].place}"
        )


def spell_names_alike(hands: list[SheetHand]) -> None:
    usual: dict[str, str] = {}
    for hand in hands:
        for name in hand.players:
            usual.setdefault(fold(name), name)
    for hand in hands:
        hand.scores = {usual[fold(name)]: score for name, score in hand.scores.items()}
        hand.totals = {usual[fold(name)]: total for name, total in hand.totals.items()}
        hand.adjustments = {usual.get(fold(name), name): change for name, change in hand.adjustments.items()}
        hand.totals_rows = [
            (place, {usual.get(fold(name), name): total for name, total in totals.items()})
            for place, totals in hand.totals_rows
        ]


def doubts_about_names(hands: list[SheetHand]) -> list[str]:
    """Two names that are alike, and never in one hand, may be one person's."""
    played: dict[str, set[str]] = {}
    for hand in hands:
        for name in hand.players:
            played.setdefault(name, set()).add(hand.place)
    if len(played) > MOST_PLAYERS:
        raise past_limit("players", MOST_PLAYERS)
    names = sorted(played, key=lambda name: -len(played[name]))
    return [
        f"'{name}' and '{known}' are read as two people; if they are one, spell them alike in the sheet"
        for at, name in enumerate(names)
        if (known := slip_for(name, (other for other in names[:at] if played[name].isdisjoint(played[other]))))
    ]


def joined(rows: list[SheetHand]) -> list[SheetHand]:
    """Makes hands of rows that each have one player, in whatever order they were sorted."""
    rows = [row for row in rows if row.players]
    if any(row.number is not None for row in rows):
        for above, row in pairwise(rows):
            row.number = above.number if row.number is None else row.number
    keys = [(*(row.fact(role) for role in (*_KEYS, Role.DATE)), row.number) for row in rows]
    seats = [(key, row.players[0]) for key, row in zip(keys, rows, strict=True)]
    hands: dict[Hashable, SheetHand] = {}
    seen: Counter[Hashable] = Counter()
    # With each player's rows together, a player's second row is the second hand. Otherwise a repeat starts one.
    by_player = len(set(seats)) == len(seats) or (seats[0] == seats[1] and len(list(groupby(seats))) == len(set(seats)))
    run, in_run = 0, set[str]()
    for at, (row, (key, player)) in enumerate(zip(rows, seats, strict=True)):
        if seen[key, player] and row.number is not None and row.fact(Role.GAME):
            raise SheetError(
                f"{row.place} gives {player} a second score for hand {row.number} of game {row.fact(Role.GAME)}"
            )
        if player in in_run or (at and key != keys[at - 1]):
            run, in_run = run + 1, set()
        in_run.add(player)
        _note_marks(row, player)
        hand = hands.setdefault((key, seen[key, player]) if by_player else run, row)
        seen[key, player] += 1
        if hand is not row:
            _join(hand, row)
    return list(hands.values())


def _note_marks(row: SheetHand, player: str) -> None:
    """A tick in a player's row stands for their name."""
    for role in _OF_A_PLAYER:
        if fold(row.fact(role)) in _YES:
            row.facts[role] = player
        elif fold(row.fact(role)) in _NO:
            del row.facts[role]


def _join(hand: SheetHand, row: SheetHand) -> None:
    hand.scores |= row.scores
    hand.totals |= row.totals
    hand.adjustments |= row.adjustments
    hand.facts = row.facts | hand.facts
    hand.notes += [note for note in row.notes if note not in hand.notes]
    hand.remarks += [f"{row.players[0]}'s {remark}" for remark in row.remarks if remark not in hand.remarks]
    hand.totals_rows += row.totals_rows
    hand.private_notes += [note for note in row.private_notes if note not in hand.private_notes]
    hand.publish = min(filter(None, (hand.publish, row.publish)), default="")
    hand.awaits_consent &= row.awaits_consent
    hand.is_hidden &= row.is_hidden


def seat_players(game: list[SheetHand], everyone: list[str], choices: Choices) -> None:
    """Deals with hands that lack someone. A hand needs two players, so one with a single figure is not clear."""
    if len(everyone) < 2:
        raise SheetError(f"only {everyone[0]} has scores, and a game needs at least two players")
    in_game = list(dict.fromkeys(player for hand in game for player in hand.players))
    seats = in_game if len(in_game) > 1 else everyone
    totals: Figures = {}
    for hand in game:
        if len(hand.players) < 2 and not choices.blank:
            raise Question(
                f"In {hand.place} only {hand.players[0]} has a figure, so what a blank means is not clear",
                "blank",
                {"zero": "they scored nothing", "unknown": "nobody knows their score", "absent": "they sat out"},
            )
        figures = hand.scores or hand.totals
        if choices.blank in ("zero", "unknown") or len(hand.players) < 2:
            for player in [player for player in seats if player not in hand.players]:
                unchanged = totals.get(player, 0) if figures is hand.totals else 0
                figures[player] = unchanged if choices.blank == "zero" else None
        totals |= hand.totals
        # Whatever order the rows were in, the seats stay the same.
        hand.scores = {player: hand.scores[player] for player in everyone if player in hand.scores}
        hand.totals = {player: hand.totals[player] for player in everyone if player in hand.totals}


def seating_order(hands: list[SheetHand], columns: Columns, choices: Choices) -> list[str]:
    """That of --players, or else of the columns, or else of arrival."""
    present = {fold(player): player for hand in hands for player in hand.players}
    order = [fold(seat.name) for seat in columns.seats if seat.name]
    if not order and choices.players:
        order = [fold(name) for name in choices.players]
        if strangers := [player for key, player in present.items() if key not in order]:
            raise SheetError(f"the sheet has scores for {listed(strangers)}, whom --players does not name")
    return [present[key] for key in dict.fromkeys([*order, *present]) if key in present]
