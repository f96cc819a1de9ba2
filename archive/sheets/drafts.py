"""Writes a sheet's games in the notation, and proves by replaying them that they say what the sheet says."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from archive.errors import Advice, Choice
from archive.sheets.cells import whole_number
from archive.sheets.choices import SheetError
from archive.sheets.games import Figures, SheetHand, totals_after
from archive.sheets.headings import Role
from archive.sheets.privacy import extent_of
from archive.store.people import bare_name
from archive.store.settings import Settings
from engine import parse, replay
from engine.checker.results import Replay
from engine.notation import statements as s
from engine.notation.keys import NOBODY, READERS
from engine.notation.spelling import spell, spell_line
from engine.notation.text import HIDDEN_WORDS
from engine.privacy.marks import marks_of
from engine.privacy.wishes import wish_in_name
from engine.problems import Code
from engine.rules import Rules, RulesError, rules_named
from engine.wording import listed

# What a sheet may record although it breaks a rule or does not add up.
_MAY_STAND = ("Dealer:", "Wild:", "Out:", "Score:", "Total:", "Winner:")
_NO_TARGET = "House: target = none"


@dataclass(frozen=True, slots=True)
class Draft:
    """A record that has not been saved."""

    place: str  # of its first hand in the sheet
    lines: list[str]
    game: Replay
    doubts: list[str]  # what is odd about it, by the sheet's rows


def drafts_of(
    games: list[list[SheetHand]], source: str, rules: Rules | None, settings: Settings, told: list[str]
) -> list[Draft]:
    """`rules` are those that the user named."""
    rule_sets = [_rules_of(game, rules, settings, told) for game in games]
    won_at_once = [
        len(game) == 1
        and own.target is not None
        and any((total or 0) >= own.target for total in totals_after(game).values())
        for game, own in zip(games, rule_sets, strict=True)
        if not game[0].fact(Role.CHECKED) and game[0].number is None
    ]
    only_results = all(len(game) == 1 for game in games) and sum(won_at_once) > len(games) / 2
    if only_results:
        told.append("Each row has the final totals of a whole game, and is not a hand")
    drafts = [_draft(game, source, own, settings, only_results) for game, own in zip(games, rule_sets, strict=True)]
    if tallies := sum(_NO_TARGET in draft.lines for draft in drafts):
        told.append(f"Games that run past the target, and so get '{_NO_TARGET}': {tallies:,}")
    return drafts


def _first(game: list[SheetHand], role: Role) -> str:
    return next((hand.facts[role] for hand in game if role in hand.facts), "")


def _rules_of(game: list[SheetHand], chosen: Rules | None, settings: Settings, told: list[str]) -> Rules:
    name = _first(game, Role.RULES)
    try:
        stated = rules_named(name, settings.rule_sets) if name else None
    except RulesError as error:
        if not chosen:
            raise SheetError(Advice(f"{game[0].place}: {error}; say which to use with ", Choice("rules"))) from None
        told.append(f"The sheet's rules '{name}' are taken to be {chosen.name}")
        return chosen
    if stated and chosen and stated.name != chosen.name:
        raise SheetError(
            Advice(
                f"{game[0].place} is a game of {stated.name}, not {chosen.name}; leave out ",
                Choice("rules"),
                " to go by the sheet",
            )
        )
    if rules := stated or chosen or settings.rule_sets.get(settings.default_rules or ""):
        return rules
    raise SheetError(
        Advice("say which game this is with ", Choice("rules"), f"; the choices are {listed(settings.rule_sets)}")
    )


def _draft(game: list[SheetHand], source: str, rules: Rules, settings: Settings, only_result: bool) -> Draft:
    header = list(_header(game, source, rules))
    body = list(_result(game[0]) if only_result else _hands(game))
    played = _replayed(header + body, settings)
    if _runs_past_target(played, is_export=bool(game[0].fact(Role.CHECKED))):
        header.insert(-1, _NO_TARGET)
        played = _replayed(header + body, settings)
    lines = header + body
    if not played.valid:
        lines = _let_stand(lines, settings)
        played = _replayed(lines, settings)
    if error := next((problem for problem in played.problems if problem.severity == "error"), None):
        raise SheetError(f"the game at {game[0].place} cannot be written as a record: {error.message}")
    for hand, result in zip(game, played.hands, strict=False):
        if any(score is not None and result.scores.get(player) != score for player, score in hand.scores.items()):
            raise SheetError(f"{hand.place} would not read back as it is written; try plainer names for the players")
    doubts = [
        f"{hand.place}: {problem.message}" + " (kept as written)" * (problem.severity == "note")
        for hand, result in zip(game, played.hands, strict=False)
        for problem in result.problems
    ]
    doubts += [
        f"{hand.place}: cannot make out '{unread}', which is kept as a remark"
        for hand in game
        for unread in _facts(hand)[1]
        if not unread.startswith(Role.WINNER)
    ]
    marks = marks_of(played.record)
    if marks.extent == "no":
        doubts.append(f"the game at {game[0].place} gets 'Publish: no', so it is kept off the site")
    doubts += (f"the game at {game[0].place}: {warning.message}; rummy check says more" for warning in marks.warnings)
    return Draft(game[0].place, lines, played, doubts)


def _replayed(lines: list[str], settings: Settings) -> Replay:
    return replay(parse("\n".join(lines)), advise=False, rule_sets=settings.rule_sets)


def _let_stand(lines: list[str], settings: Settings) -> list[str]:
    """Adds `(sic)` where it is needed. One error hides others, so it is tried on every line that could need it."""
    excused = [f"{line} (sic)" if line.startswith(_MAY_STAND) else line for line in lines]
    needed = {problem.line for problem in _replayed(excused, settings).problems if problem.severity == "note"}
    return [excused[at] if at + 1 in needed else line for at, line in enumerate(lines)]


def _runs_past_target(played: Replay, *, is_export: bool) -> bool:
    rules = played.rules
    if any(problem.code is Code.GAME_OVER for problem in played.problems):
        return True
    if is_export or rules is None or rules.target is None or rules.win != "going-out":
        return False
    # Where only going out wins and the sheet does not say who did, the replay cannot see that the game was over.
    outs_unknown = (hand for hand in played.hands[:-1] if not hand.out and not hand.nobody_out)
    return any((total or 0) >= rules.target for hand in outs_unknown for total in hand.totals.values())


def _header(game: list[SheetHand], source: str, rules: Rules) -> Iterator[str]:
    fields = {
        "Title": _first(game, Role.TITLE),
        "Date": _first(game, Role.WRITTEN_DATE) or _first(game, Role.DATE),
        "Place": _first(game, Role.PLACE),
        "Source": source,
        "Rules": rules.name,
        "House": _first(game, Role.HOUSE),
    }
    yield from (spell(s.Field(key, _as_text(text))) for key, text in fields.items() if text)
    if extent := "no" if wish_in_name(Path(source).stem) else extent_of(game):
        yield f"Publish: {extent}"
    yield spell(s.Players(tuple(game[0].players)))


def _result(row: SheetHand) -> Iterator[str]:
    yield from ("", f"# {'; '.join([row.place, *row.remarks])}", _figures("Total", totals_after([row])))
    if winner := _player(row.fact(Role.WINNER), row.players):
        yield spell(s.Winner(winner))
    yield from _notes(row)


def _notes(hand: SheetHand) -> Iterator[str]:
    """Half a pair of double brackets may have been meant to hide something."""
    for note in (*hand.notes, *hand.private_notes):
        is_private = note in hand.private_notes or "[[" in HIDDEN_WORDS.sub("", note)
        yield spell_line(s.Line(0, "", s.Note(_as_text(note)), mark="private" * is_private))


def _hands(game: list[SheetHand]) -> Iterator[str]:
    first = game[0]
    # A sheet that numbers its hands straight through many games does not mean that each one starts late.
    start = first.number if first.number and (first.starts_late or first.fact(Role.CHECKED)) else 1
    carried: Figures = {
        player: total - score - first.adjustments.get(player, 0)
        for player, total in first.totals.items()
        if total is not None and (score := first.scores.get(player)) is not None
    }
    if carried and (start > 1 or any(carried.values())):
        yield _figures("Total", carried)
    seats = first.players
    for number, hand in enumerate(game, start):
        lines, unread = _facts(hand)
        yield from ("", f"Hand {number}  # {hand.place}")
        if set(hand.players) != set(seats):
            seats = hand.players
            yield spell(s.Players(tuple(seats)))
        yield from lines
        yield from [_figures("Score", hand.scores)] if hand.scores else []
        if adjustments := {name: change for name, change in hand.adjustments.items() if change}:
            yield _figures("Adjust", dict(adjustments))
        yield from [_figures("Total", hand.totals)] if hand.totals else []
        yield from _notes(hand)
        yield from [f"# {'; '.join([*unread, *hand.remarks])}"] if unread or hand.remarks else []


def _figures(key: Literal["Score", "Total", "Adjust"], figures: Figures) -> str:
    return spell(s.Figures(key, tuple(figures.items())))


def _facts(hand: SheetHand) -> tuple[list[str], list[str]]:
    """The lines for the dealer, the wild rank and who went out, and remarks for those that cannot be made out."""
    said: dict[Role, s.Statement] = {}
    if dealer := _player(hand.fact(Role.DEALER), hand.players):
        said[Role.DEALER] = s.Dealer(dealer)
    with suppress(s.Misread):
        said[Role.WILD] = READERS["wild"](str(whole_number(hand.fact(Role.WILD)) or hand.fact(Role.WILD)))
    if (out := _player(hand.fact(Role.OUT), hand.players)) or hand.fact(Role.OUT).lower() in (*NOBODY, "none"):
        said[Role.OUT] = s.Out(out)
    unread = [
        role for role in (Role.DEALER, Role.WILD, Role.OUT, Role.WINNER) if role in hand.facts and role not in said
    ]
    return [spell(statement) for statement in said.values()], [f"{role}: {hand.facts[role]}" for role in unread]


def _player(text: str, players: list[str]) -> str | None:
    """The player with this name, or the only one whose name starts so."""
    key = bare_name(text)
    matches = [p for p in players if bare_name(p) == key] or [
        p for p in players if key and bare_name(p).startswith(key)
    ]
    return matches[0] if len(matches) == 1 else None


def _as_text(text: str) -> str:
    """Spelled so that a record does not take any of it for a private remark, or for half of a hidden word."""
    text = re.sub(r"(?<!\S)#(?![0-9])", "＃", text)
    if re.search(r"\[\[|\]\]", HIDDEN_WORDS.sub("", text)):
        text = re.sub(r"([\[\]])(?=\1)", r"\1 ", text)
    return text
