"""Writes a sheet's games in the notation, and proves by replaying them that they say what the sheet says."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from archive.catalogue.summaries import GameSummary, summarise
from archive.sheets.cells import whole_number
from archive.sheets.choices import SheetError
from archive.sheets.games import Figures, SheetHand, first_fact, player_meant, totals_after
from archive.sheets.headings import Role
from archive.sheets.privacy import extent_of
from archive.sheets.results import winners_named
from archive.sheets.rulebook import GameRules, Rulebook
from archive.store.settings import Settings
from engine import parse, replay
from engine.checker.results import Replay
from engine.notation import statements as s
from engine.notation.keys import NOBODY, READERS
from engine.notation.record import Header
from engine.notation.spelling import spell, spell_line
from engine.notation.text import HIDDEN_WORDS
from engine.privacy.marks import keeps_back, marks_of
from engine.privacy.wishes import wish_in_name
from engine.problems import Code
from engine.rules import Rules
from engine.table.scoring import leaders, winners_after_hand

# What a sheet may record although it breaks a rule or does not add up.
_MAY_STAND = ("Dealer:", "Wild:", "Out:", "Score:", "Total:", "Winner:")
_OF_A_HAND = (Role.DEALER, Role.WILD, Role.OUT, Role.HAND_WINNER)
_NO_TARGET = "House: target = none"
_RUNS_ON = f"Games that run past the target, and so get '{_NO_TARGET}'"
_WON_EARLY = "Games that stop short of their end, and whose winner is kept with (sic)"
_NOBODY_OUT = "Games with no winner yet, since only going out wins and the sheet does not say who did"


@dataclass(frozen=True, slots=True)
class Draft:
    """A record that has not been saved. Its replay is not kept, since those of a large sheet would fill the memory."""

    place: str  # of its first hand in the sheet
    lines: list[str]
    header: Header
    game: GameSummary
    doubts: list[str]  # what is odd about it, by the sheet's rows
    kinds: list[str]  # what is odd about it, and may be so of many
    keeps_back: bool


def drafts_of(games: list[list[SheetHand]], source: str, rulebook: Rulebook, told: list[str]) -> list[Draft]:
    drafts = [_draft(game, source, rulebook.of(game, told), rulebook.settings) for game in games]
    counts = Counter(kind for draft in drafts for kind in draft.kinds)
    told += [f"{kind}: {counts[kind]:,}" for kind in (_RUNS_ON, _WON_EARLY, _NOBODY_OUT) if counts[kind]]
    return drafts


def _stands_by_sic(played: Replay) -> bool:
    return any(isinstance(line.says, s.Winner) and line.sic for line in played.record.lines)


def _is_won_early(played: Replay) -> bool:
    return bool(_stands_by_sic(played) and played.rules and played.winners == leaders(played.rules, played.totals))


def _lacks_who_went_out(played: Replay) -> bool:
    rules, last = played.rules, played.hands[-1:]
    if not rules or rules.win != "going-out" or played.winners or any(hand.out or hand.nobody_out for hand in last):
        return False
    return rules.target is not None and any((total or 0) >= rules.target for total in played.totals.values())


def _draft(game: list[SheetHand], source: str, played_by: GameRules, settings: Settings) -> Draft:
    rules, winners = played_by.rules, winners_named(game, played_by.rules)
    shared = ["tie = shared"] if len(winners) > 1 and rules.tie != "shared" else []
    header = list(_header(game, source, rules, [*played_by.house, *shared]))
    body = list(_result(game[0]) if game[0].is_result else _hands(game))
    if stated := game[-1].winner:
        body += [*[""] * (not game[0].is_result), spell(s.Winner(winners)) if winners else f"# winner: {stated}"]
    body += _notes(game[0]) if game[0].is_result else []
    lines = header + body
    if not shared and _plainly_runs_on(game, rules):  # The replay would show this too, but would then need another.
        lines.insert(len(header) - 1, _NO_TARGET)
    played = _replayed(lines, settings)
    if past_end := next((problem.line for problem in played.problems if problem.code is Code.GAME_OVER), None):
        if rules.hands or rules.win == "going-out":
            lines[past_end - 1] = lines[past_end - 1].replace("  #", " (sic)  #", 1)
        else:
            lines.insert(len(header) - 1, _NO_TARGET)
        played = _replayed(lines, settings)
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
        if not unread.startswith(Role.HAND_WINNER)
    ]
    if stated and not winners:
        doubts.append(f"{game[-1].place}: the winner '{stated}' is none of the players, and is kept only as a remark")
    elif _stands_by_sic(played) and not _is_won_early(played):
        doubts.append(f"{game[-1].place}: the totals do not make {stated} the winner (kept as written)")
    marks = marks_of(played.record)
    if marks.extent == "no":
        doubts.append(f"the game at {game[0].place} gets 'Publish: no', so it is kept off the site")
    doubts += (f"the game at {game[0].place}: {warning.message}; rummy check says more" for warning in marks.warnings)
    is_so = {_RUNS_ON: _NO_TARGET in lines, _WON_EARLY: _is_won_early(played), _NOBODY_OUT: _lacks_who_went_out(played)}
    kinds, record = [kind for kind in is_so if is_so[kind]], played.record
    return Draft(game[0].place, lines, record.header, summarise("", played), doubts, kinds, keeps_back(record, marks))


def _plainly_runs_on(game: list[SheetHand], rules: Rules) -> bool:
    """Return whether the scores alone take someone to the target before the last hand."""
    if rules.hands or _first_number(game) > 1 or any(hand.totals for hand in game):
        return False
    totals: Figures = {}
    for number, hand in enumerate(game[:-1], 1):
        totals = totals_after([hand], totals)
        if winners_after_hand(rules, {player: totals[player] for player in hand.scores}, None, number):
            return True
    return False


def _replayed(lines: list[str], settings: Settings) -> Replay:
    return replay(parse("\n".join(lines)), advise=False, rule_sets=settings.rule_sets)


def _let_stand(lines: list[str], settings: Settings) -> list[str]:
    """Adds `(sic)` where it is needed. One error hides others, so it is tried on every line that could need it."""
    excused = [f"{line} (sic)" if line.startswith(_MAY_STAND) else line for line in lines]
    needed = {problem.line for problem in _replayed(excused, settings).problems if problem.severity == "note"}
    return [excused[at] if at + 1 in needed else line for at, line in enumerate(lines)]


def _header(game: list[SheetHand], source: str, rules: Rules, house: list[str]) -> Iterator[str]:
    fields = {
        "Title": first_fact(game, Role.TITLE),
        "Date": first_fact(game, Role.WRITTEN_DATE) or first_fact(game, Role.DATE),
        "Place": first_fact(game, Role.PLACE),
        "Source": source,
        "Rules": rules.name,
    }
    yield from (spell(s.Field(key, _as_text(text))) for key, text in fields.items() if text)
    yield from (spell(s.Field("House", _as_text(text))) for text in house)
    if extent := "no" if wish_in_name(Path(source).stem) else extent_of(game):
        yield f"Publish: {extent}"
    yield spell(s.Players(tuple(game[0].players)))


def _result(row: SheetHand) -> Iterator[str]:
    of_a_hand = [f"{role}: {row.facts[role]}" for role in _OF_A_HAND if role in row.facts]
    yield from ("", f"# {'; '.join([row.place, *of_a_hand, *row.remarks])}", _figures("Total", totals_after([row])))


def _notes(hand: SheetHand) -> Iterator[str]:
    """Half a pair of double brackets may have been meant to hide something."""
    for note in (*hand.notes, *hand.private_notes):
        is_private = note in hand.private_notes or "[[" in HIDDEN_WORDS.sub("", note)
        yield spell_line(s.Line(0, "", s.Note(_as_text(note)), mark="private" * is_private))


def _first_number(game: list[SheetHand]) -> int:
    """A sheet that numbers its hands straight through many games does not mean that each one starts late."""
    first = game[0]
    return first.number if first.number and (first.starts_late or first.fact(Role.CHECKED)) else 1


def _hands(game: list[SheetHand]) -> Iterator[str]:
    first, start = game[0], _first_number(game)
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
    if hand.facts.keys().isdisjoint(_OF_A_HAND):
        return [], []
    said: dict[Role, s.Statement] = {}
    if dealer := player_meant(hand.fact(Role.DEALER), hand.players):
        said[Role.DEALER] = s.Dealer(dealer)
    with suppress(s.Misread):
        said[Role.WILD] = READERS["wild"](str(whole_number(hand.fact(Role.WILD)) or hand.fact(Role.WILD)))
    if (out := player_meant(hand.fact(Role.OUT), hand.players)) or hand.fact(Role.OUT).lower() in (*NOBODY, "none"):
        said[Role.OUT] = s.Out(out)
    unread = [role for role in _OF_A_HAND if role in hand.facts and role not in said]
    return [spell(statement) for statement in said.values()], [f"{role}: {hand.facts[role]}" for role in unread]


def _as_text(text: str) -> str:
    """Spelled so that a record does not take any of it for a private remark, or for half of a hidden word."""
    text = re.sub(r"(?<!\S)#(?![0-9])", "＃", text)
    if re.search(r"\[\[|\]\]", HIDDEN_WORDS.sub("", text)):
        text = re.sub(r"([\[\]])(?=\1)", r"\1 ", text)
    return text
