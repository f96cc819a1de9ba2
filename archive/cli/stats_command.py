from __future__ import annotations

from dataclasses import asdict

import click

from archive.catalogue.statistics import FamilyRecord, HeadToHead, PersonStats, RuleSetStats, statistics
from archive.catalogue.summaries import GameSummary
from archive.cli.common import json_option, print_json, print_table
from archive.cli.filters import warn_of_errors, with_chosen_games
from engine.notation.text import printable
from engine.wording import counted

_UNKNOWN = "-"


@click.command("stats")
@with_chosen_games
@json_option
def command(games: list[GameSummary], as_json: bool) -> None:
    """Wins, averages, head-to-head and the family's records, for each rule set.

    Unknown scores are left out, and points of different rule sets are never added together.

    \b
    Example:
      rummy stats
      rummy stats --rules hillbilly --year 1994
    """
    warn_of_errors(games)
    rule_sets = statistics(games)
    if as_json:
        print_json({"rule_sets": [asdict(stats) for stats in rule_sets]})
        return
    if games and not rule_sets:
        click.echo("None of these records has a game that can be scored.")
    for stats in rule_sets:
        _print(stats)


def _print(stats: RuleSetStats) -> None:
    size = f"{counted(stats.games, 'game')}, {counted(stats.hands, 'hand')}"
    click.secho(f"{printable(stats.title)}: {size}\n", bold=True, underline=True)
    people = ("Player", "Games", "Won", "Hands", "Points", "Per hand", "Per game", "Best hand", "Went out", "Streak")
    pairs = [pair for pair in stats.head_to_head if pair.person < pair.other]
    pairs.sort(key=lambda pair: -pair.games)
    for heading, rows, right_aligned in (
        (people, [_person(person) for person in stats.people], range(1, len(people))),
        (("Head to head", "Games", "Wins", "Hands ahead"), [_pair(pair) for pair in pairs], (1, 2, 3)),
        (("Record", "", "Held by", "Date", "Where"), [row for r in stats.records for row in _record(r)], (1,)),
    ):
        if rows:
            print_table([heading, *rows], right_aligned)
            click.echo()


def _person(person: PersonStats) -> tuple[str, ...]:
    return (
        person.name,
        f"{person.games:,}",
        _share(person.wins, person.decided_games),
        f"{person.hands:,}" + f" ({person.scored_hands:,} scored)" * (person.scored_hands < person.hands),
        _known(person.points),
        _known(person.average_hand),
        _known(person.average_total),
        _known(person.best_hand.value if person.best_hand else None),
        _share(person.times_out, person.hands_with_out_known),
        _known(person.longest_streak.value if person.longest_streak else None),
    )


def _known(value: float | None) -> str:
    return _UNKNOWN if value is None else f"{value:,}"


def _share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,}" if whole else _UNKNOWN


def _pair(pair: HeadToHead) -> tuple[str, ...]:
    wins = f"{pair.wins:,} to {pair.losses:,}" if pair.wins or pair.losses else _UNKNOWN
    hands = f"{pair.hands_ahead:,} to {pair.hands_behind:,}"
    return f"{pair.person} v {pair.other}", f"{pair.games:,}", wins, hands


def _record(record: FamilyRecord) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = []
    for feat, times in record.first_of_each:
        label = ("", "") if rows else (record.title, counted(record.value, record.unit))
        where = feat.where.file + (f", hand {feat.where.hand}" if feat.where.hand else "")
        rows.append((*label, feat.person + f" ({times:,} times)" * (times > 1), feat.where.date, where))
    return rows
