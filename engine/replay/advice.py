"""Makes a hand's error useful: where it is, the state that explains it, the remedy, and repairs."""

from __future__ import annotations

from dataclasses import replace

from engine.notation.places import Place, action_place, card_places, figure_place, key_place, value_place
from engine.notation.statements import Counted, Dealt, Figures, Turn, Unreadable
from engine.problems import Code, Problem
from engine.replay.explaining import explanation, names_player
from engine.replay.hand import Setting, replay_hand
from engine.replay.repairs import repairs
from engine.replay.results import Failure, HandResult, Replay
from engine.rules import Rules, with_option
from engine.rules.options import OPTIONS

# The options that each error could rest on.
_OPTIONS_BEHIND = {
    Code.BAD_DEAL: ("upcard", "wild"),
    Code.BAD_SPREAD: ("ace", "set-suits", "set-max", "naturals"),
    Code.NO_FIT: ("ace", "set-suits", "set-max", "lay-off"),
    Code.BAD_SWAP: ("swap",),
    Code.BAD_TURN: ("going-out",),
    Code.TAKE_NOT_PLAYED: ("top-take", "deep-take"),
    Code.MUST_PLAY: ("forced-play",),
    Code.FIRST_TURN_OUT: ("first-turn-out",),
    Code.HAND_OVER: ("empty-stock", "going-out"),
    Code.HAND_UNFINISHED: ("going-out",),
    Code.WRONG_SCORE: ("table-joker",),
}
_POINTS_AT_CARD = frozenset({Code.NOT_HELD, Code.NOT_IN_PILE, Code.TOO_MANY_COPIES, Code.NO_FIT})
_TRIAL_BUDGET = 500


def advise(game: Replay, result: HandResult, setting: Setting) -> None:
    """Adds to the hand's error, which is among its own problems or, for an unreadable line, the game's."""
    setting = setting._replace(budget=_TRIAL_BUDGET)
    if failure := result.failure:
        index = next(index for index, problem in enumerate(result.problems) if _is_for(problem, failure))
        place = _place(failure)
        result.problems[index] = replace(
            result.problems[index],
            column=place.at + 1,
            width=place.width,
            details=explanation(failure, result, setting),
            remedy=_remedy(failure, result, setting),
            fixes=repairs(game.record, result, setting),
        )
    elif fixes := repairs(game.record, result, setting):
        unreadable = next(line.says.problem for line in result.written.lines if isinstance(line.says, Unreadable))
        game.problems[game.problems.index(unreadable)] = replace(unreadable, fixes=fixes)


def _is_for(problem: Problem, failure: Failure) -> bool:
    return (problem.severity, problem.line, problem.code) == ("error", failure.line.number, failure.illegal.code)


def _place(failure: Failure) -> Place:
    line, illegal, action, _ = failure
    if illegal.code is Code.WRONG_TURN:
        return key_place(line)
    if isinstance(line.says, Figures):
        disputed = [player for player, _ in line.says.figures if names_player(illegal, player)]
        if len(disputed) == 1 and (place := figure_place(line, disputed[0])):
            return place
    if illegal.code in _POINTS_AT_CARD:
        places = [
            p for p in card_places(line) if p.card is illegal.card and not p.is_part and action in (None, p.action)
        ]
        if places:
            return places[-1].place
    if action is not None and isinstance(line.says, Turn | Dealt | Counted):
        return action_place(line, action)
    return value_place(line)


def _remedy(failure: Failure, result: HandResult, setting: Setting) -> str:
    code = failure.illegal.code
    sentences = []
    if failure.illegal.excusable:
        sentences.append("If the table let it stand, end the line with (sic).")
    elif code is Code.NO_FIT and failure.position and failure.position.spreads:
        sentences.append("If the table let it stand, say where it went ('on spread 1') and end the line with (sic).")
    if code in (Code.HAND_UNFINISHED, Code.WRONG_TURN):
        sentences.append("If turns are missing, put a line that says Gap in their place.")
    if code is Code.GAME_OVER:
        sentences.append("If this is a running tally: House: target = none")
    elif house_rule := _house_rule(failure, result, setting):
        sentences.append(f"If your family allows it: House: {house_rule}")
    return " ".join(sentences)


def _house_rule(failure: Failure, result: HandResult, setting: Setting) -> str:
    """A house rule under which the hand replays past this line."""
    rules = setting.ledger.rules
    for option in _OPTIONS_BEHIND.get(failure.illegal.code, ()):
        for value in _values_to_try(option, rules):
            changed = with_option(rules, option, value)
            if changed != rules:
                trial, _ = replay_hand(result.written, setting._replace(ledger=replace(setting.ledger, rules=changed)))
                if trial.failure is None or trial.failure.line.number > failure.line.number:
                    return f"{option} = {value}"
    return ""


def _values_to_try(option: str, rules: Rules) -> list[str]:
    """The smallest departure from the rules comes first."""
    return {
        "ace": ["either", "wrap"],
        "set-max": [str(size) for size in (8, 12, 16) if size > rules.set_max],
        "naturals": [str(fewest) for fewest in reversed(range(rules.naturals))],
        "top-take": ["keep", "free"],
        "first-turn-out": ["with-discard", "yes"],
        "upcard": ["optional"],
        "table-joker": ["as-card", str(rules.joker)],
    }.get(option, list(OPTIONS[option].words))
