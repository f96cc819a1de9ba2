"""Divides a sheet's hands into games."""

from __future__ import annotations

from itertools import pairwise

from archive.sheets.choices import Choices, Question
from archive.sheets.hands import Figures, SheetHand, agree, totals_after
from archive.sheets.headings import Role
from engine.wording import counted, listed

WAYS = ("none", "empty-rows", "target")
_BY_NIGHT = ("the date changes", "the session changes")


def games_of(hands: list[SheetHand], choices: Choices, target: int | None, told: list[str]) -> list[list[SheetHand]]:
    hands = _in_order(hands, choices.split, told)
    games = [[hands[0]]]
    totals = totals_after(hands[:1])
    reasons = {}
    for at, (last, hand) in enumerate(pairwise(hands), 1):
        is_won = target is not None and any(total is not None and total >= target for total in totals.values())
        restarts = bool(hand.scores) or _nearer_to_zero(hand.totals, totals)
        if choices.split:
            reason = _as_chosen(choices.split, last, hand, is_won and restarts)
        else:
            reason = _by_keys(last, hand) or _by_layout(hands, at, totals, is_won and restarts)
            if reason in _BY_NIGHT and not restarts and hand.number != 1:
                by = "session" if "session" in reason else "date"
                raise Question(
                    f"In {hand.place} {reason}, but the totals seem to run on",
                    "split",
                    {
                        by: f"each {by} starts from 0",
                        "target": "a game runs on until it is won",
                        "none": "it is all one tally",
                    },
                )
        if reason:
            reasons[reason] = True
            games.append([])
        games[-1].append(hand)
        totals = totals_after([hand], None if reason else totals)
    if reasons:
        told.append(f"A new game starts where {listed(reasons, 'or')}")
    if not choices.split and (
        gaps := sum(hand.after_gap and hand.number is None for game in games for hand in game[1:])
    ):
        told.append(f"{counted(gaps, 'empty row')} did not start a new game; with --split empty-rows each one does")
    return games


def _in_order(hands: list[SheetHand], split: str, told: list[str]) -> list[SheetHand]:
    """Brings a game's rows together and sorts them by hand, where the sheet says enough to do so safely."""
    if any(hand.after_heading for hand in hands[1:]) or split in WAYS:
        return hands
    hands[0].after_heading = False
    ordered = hands
    has_games = all(Role.GAME in hand.facts for hand in hands)
    for roles in ((Role.SESSION, Role.GAME), (Role.SESSION, Role.GAME, Role.DATE)):
        keys = [tuple(hand.fact(role) for role in roles) for hand in hands]
        first_seen = {key: at for at, key in enumerate(dict.fromkeys(keys))}
        places = [(first_seen[key], hand.number or 0) for key, hand in zip(keys, hands, strict=True)]
        # Without numbers for the games, hands 3 and 4 of one night and 1 and 2 of the next are not one game.
        is_safe = has_games or Role.DATE in roles
        is_numbered = all(hand.number is not None for hand in hands) and len(set(places)) == len(places)
        if is_safe and (is_numbered or (has_games and Role.DATE in roles and not any(hand.number for hand in hands))):
            ordered = [hands[at] for at in sorted(range(len(hands)), key=places.__getitem__)]
            break
    if any(one is not other for one, other in zip(hands, ordered, strict=True)):
        told.append("The rows are put in the order of their games and hands")
    return ordered


def _as_chosen(split: str, last: SheetHand, hand: SheetHand, is_over: bool) -> str:
    if split == "empty-rows":
        return "there is an empty row" if hand.after_gap else ""
    if split == "target":
        return "someone has reached the target" if is_over else ""
    role = next((role for role in (Role.DATE, Role.SESSION, Role.GAME) if role == split), Role.OTHER)
    return f"the {split} changes" if split != "none" and last.fact(role) != hand.fact(role) else ""


def _runs_on(last: SheetHand, hand: SheetHand) -> bool:
    return last.number is not None and hand.number == last.number + 1


def _by_keys(last: SheetHand, hand: SheetHand) -> str:
    if last.fact(Role.GAME) != hand.fact(Role.GAME):
        return "the game changes"
    if last.number is not None and hand.number is not None and hand.number <= min(last.number, 1):
        return "the hands' numbers start again"
    # A numbered game may last past midnight, though every night may have its own game 1.
    game = "" if Role.GAME in hand.inherited else hand.fact(Role.GAME)
    if game and (_runs_on(last, hand) or (game != "1" and hand.number is None)):
        return ""
    return next((f"the {role} changes" for role in (Role.SESSION, Role.DATE) if last.fact(role) != hand.fact(role)), "")


def _by_layout(hands: list[SheetHand], at: int, totals: Figures, is_over: bool) -> str:
    last, hand = hands[at - 1], hands[at]
    if _runs_on(last, hand):
        return ""
    if hand.after_heading:
        return "there is a new heading"
    if last.totals_rows and not _totals_run_on(hands, at, totals):
        return "a totals row ends the last one"
    if is_over and hand.number is None and (hand.after_gap or not hand.scores):
        return "the last one has been won, and the sheet starts afresh"
    return ""


def _totals_run_on(hands: list[SheetHand], start: int, totals: Figures) -> bool:
    """Whether a totals row was only a subtotal, as the next one shows by including it."""
    afresh: Figures = {}
    for at in range(start, len(hands)):
        totals, afresh = totals_after([hands[at]], totals), totals_after([hands[at]], afresh)
        if hands[at].totals_rows:
            stated = hands[at].totals_rows[0][1]
            matches = [sum(figure == sums.get(name) for name, figure in stated.items()) for sums in (totals, afresh)]
            return not agree(stated, afresh) and matches[0] > matches[1]
    return start > 1 and bool(hands[start - 2].totals_rows)


def _nearer_to_zero(now: Figures, before: Figures) -> bool:
    """Whether running totals look more like a first hand than like one more."""
    pairs = [(total, before.get(player) or 0) for player, total in now.items() if total is not None]
    return sum(abs(total) for total, _ in pairs) <= sum(abs(total - old) for total, old in pairs)
