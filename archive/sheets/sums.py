"""Tells totals from scores, and checks the sheet's own arithmetic."""

from __future__ import annotations

from itertools import pairwise

from archive.sheets.choices import Question, SheetError
from archive.sheets.hands import Figures, SheetHand, agree, totals_after
from engine.wording import listed

_FEWEST_RISES = 6


def find_unlabelled_totals(hands: list[SheetHand], told: list[str]) -> None:
    """A last row that adds up those above it is not a hand. Nor are such rows after every hand."""
    if len(hands) >= 5 and len(hands) % 2:
        totals = totals_after(hands[:1])
        for hand, row in zip(hands[1::2], hands[2::2], strict=True):
            if not _is_sum(row, totals := totals_after([hand], totals)):
                break
        else:
            told.append(f"Every other row from {hands[2].place} adds up those above it, and is not a hand")
            for hand, row in zip(hands[1::2], hands[2::2], strict=True):
                hand.totals_rows.append((row.place, row.scores))
            del hands[2::2]
            return
    if len(hands) >= 3 and _is_sum(hands[-1], totals_after(hands[:-1])):
        row = hands.pop()
        hands[-1].totals_rows += [(row.place, row.scores), *row.totals_rows]
        hands[-1].remarks += [*row.notes, *row.remarks]
        told.append(f"{row.place.capitalize()} adds up the rows above it, so it is not a hand; if it is one, number it")


def _is_sum(row: SheetHand, totals: Figures) -> bool:
    return row.number is None and row.scores == totals and sum(map(bool, totals.values())) >= 2


def doubt_last_row(game: list[SheetHand], warnings: list[str]) -> None:
    """Totals with no label that were added up wrong must not pass for a hand."""
    *hands, last = game
    if last.number is not None or last.totals_rows or len(hands) < 2:
        return
    if all(hand.number is not None for hand in hands):
        raise SheetError(f"{last.place} has no number, and is not the sum of the hands; number it, or write Total")
    sums = totals_after(hands)
    if (
        len(hands) > 2
        and all(
            score and (total := sums.get(player)) and abs(score - total) <= abs(total) / 10
            for player, score in last.scores.items()
        )
        and last.scores
    ):
        warnings.append(
            f"{last.place} is read as a hand, but is close to the sum of those above; if it is one, write Total"
        )


def drop_opening_zeros(game: list[SheetHand], told: list[str]) -> None:
    first = game[0]
    if len(game) > 1 and not first.scores and not first.number and set(first.totals.values()) == {0}:
        told.append(f"{first.place.capitalize()} is where the totals start, and is not a hand")
        game[1].facts, game[1].notes = first.facts | game[1].facts, first.notes + game[1].notes
        del game[0]


def ask_if_running_totals(games: list[list[SheetHand]], target: int | None, warnings: list[str]) -> None:
    """Scores go up and down. Figures that nearly always rise are more likely to be totals."""
    steps = [
        after - before
        for game in games
        for one, other in pairwise(game)
        for player, after in other.scores.items()
        if after is not None and (before := one.scores.get(player)) is not None
    ]
    if any(hand.totals for game in games for hand in game) or any(_has_sum(game) for game in games):
        return
    rises, falls = sum(step > 0 for step in steps), sum(step < 0 for step in steps)
    highest = max((score or 0 for game in games for hand in game for score in hand.scores.values()), default=0)
    reaches = highest / (target or 500)
    if falls > rises / 5 or rises < _FEWEST_RISES - 2 * (reaches >= 1):
        return
    if reaches >= 0.5 or rises >= 2 * _FEWEST_RISES:
        raise Question(
            "The figures nearly always rise from one hand to the next",
            "figures",
            {"totals": "they are running totals", "scores": "they are each hand's own scores"},
        )
    warnings.append(
        "the figures keep rising, and are read as each hand's scores; if they are running totals, add --totals"
    )


def _has_sum(game: list[SheetHand]) -> bool:
    return any(stated == totals_after(game) for _, stated in game[-1].totals_rows)


def check_totals_rows(games: list[list[SheetHand]], told: list[str], warnings: list[str]) -> None:
    """A totals row may be of the game so far, or of the whole sheet. One that is neither is kept as a note."""
    overall: Figures = {}
    for game in games:
        overall = totals_after([SheetHand("", totals_after(game))], overall)
    agreeing = []
    for game in games:
        final, so_far = totals_after(game), Figures()
        for hand in game:
            so_far = totals_after([hand], so_far)
            for place, stated in hand.totals_rows:
                if stated and all(figure is None for figure in stated.values()):
                    told.append(f"{place.capitalize()} is a totals row with no figures to check")
                elif any(agree(stated, totals) for totals in (so_far, final, overall)):
                    agreeing.append(place)
                    hand.remarks.append(f"{place}, totals: {_spelled(stated)}")
                else:
                    wrong = {name: total for name, total in stated.items() if not agree({name: total}, so_far)}
                    due = _spelled({name: so_far.get(name, 0) for name in wrong})
                    warnings.append(f"the totals in {place} have {_spelled(wrong)}, but the hands add up to {due}")
                    hand.notes.append(f"The sheet's totals here: {_spelled(stated)}.")
    if agreeing:
        more = [f"{len(agreeing) - 3:,} more"] if len(agreeing) > 3 else []
        told.append(f"Totals, which agree with the hands: {listed([*agreeing[:3], *more])}")


def _spelled(figures: Figures) -> str:
    return ", ".join(f"{name} {'?' if figure is None else f'{figure:,}'}" for name, figure in figures.items())
