"""An evening at the table: settles which game to keep, then keeps it, and any that follow."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from archive.errors import ArchiveError, shown
from archive.folder import Archive
from archive.name_doubts import slip_for
from archive.recorder import clock
from archive.recorder.dialogue import Dialogue
from archive.recorder.new_game import Setup, check_seats, last_game, path_for_today, today, write_header
from archive.recorder.scorebook import Scorebook, sole_recorder
from archive.recorder.screen import Screen, Suggester, starting_with
from archive.recorder.seating import read_names, seats_now
from archive.recorder.sitting import Sitting
from engine.notation.text import fold
from engine.notation.times import spell_time
from engine.replay.results import Replay
from engine.rules import Rules, RulesError, rules_named
from engine.wording import counted, listed

_T = TypeVar("_T")


def keep_score(screen: Screen, archive: Archive, path: Path | None, setup: Setup, *, by_turns: bool) -> None:
    try:
        last = None if path and path.exists() else last_game(archive)
        if path is None:
            is_resumed = last and setup == Setup() and _wants_to_resume(screen, *last)
            path = last[0] if last and is_resumed else path_for_today(Path())
        while True:
            with sole_recorder(path):
                book = Scorebook(archive, path)
                if book.game.record.too_new or (any(book.lines) and not book.game.record.lines):
                    raise ArchiveError(f"{shown(path)}: {book.game.problems[0].message}")
                write_header(book, _completed(screen, book, setup, Setup.like(last[1]) if last else Setup()))
                _greet(screen, book)
                sitting = Sitting(book, screen, by_turns=by_turns)
                again = Dialogue(sitting).run()
            screen.say(f"Saved in {shown(path)}." if path.exists() else f"{shown(path)} is no longer there.")
            if not again:
                break
            path, setup, by_turns = path_for_today(path.parent), Setup.like(book.game), sitting.by_turns
    except (KeyboardInterrupt, EOFError):
        screen.say("No game was started.")
        return
    if not book.game.winner and path.exists():
        name = shown(path)
        screen.say("To carry on: rummy record " + (f'"{name}"' if " " in name else name))


def _wants_to_resume(screen: Screen, path: Path, game: Replay) -> bool:
    if game.winner or not game.record.date or game.record.date.sort_key != today():
        return False
    about = f"{listed(seats_now(game.record))}, {counted(len(game.hands), 'hand')}"
    screen.say(f"Today's game in {shown(path)} is not finished ({about}).")
    return screen.agrees("Carry on with it?", usually=True)


def _completed(screen: Screen, book: Scorebook, setup: Setup, last: Setup) -> Setup:
    """Asks for what neither the record nor the command line says."""
    record, settings = book.game.record, book.archive.settings
    rules = book.game.rules
    if setup.rules:
        rules = settings.rule_sets[setup.rules]
    elif not rules and not any(record.fields("Rules")):
        for number, choice in enumerate(settings.rule_sets.values(), 1):
            screen.say(f"  {number}  {choice.title}")
        usual = last.rules or settings.default_rules or next(iter(settings.rule_sets))
        names = starting_with(list(settings.rule_sets))
        rules = _asked(screen, "Which game?", usual, "a number or a name", names, lambda text: _rules(book, text))
        setup = setup._replace(rules=rules.name)
        if last.house and rules.name == last.rules:
            screen.say(f"The last game had house rules: {'; '.join(last.house)}")
            setup = setup._replace(house=last.house if screen.agrees("Use them again?", usually=True) else ())
    if not setup.players and not record.players:

        def read_players(text: str) -> tuple[str, ...]:
            players = read_names(text)
            if rules:
                check_seats(rules, players)
            return players

        usual = ", ".join(last.players)
        hint = "Enter for the same, or Tab to change them" if usual else "clockwise, with commas: Mom, Dad, Gran"
        players = _asked(screen, "Who is playing?", usual, hint, starting_with([usual]), read_players)
        setup = setup._replace(players=players)
        _query_new_names(screen, players, [*last.players, *settings.people.every_name])
    return setup


def _query_new_names(screen: Screen, players: tuple[str, ...], known: list[str]) -> None:
    """A slip here would split one person's games between two."""
    absent = [name for name in known if fold(name) not in map(fold, players)]
    for name in players:
        if fold(name) not in map(fold, known) and (meant := slip_for(name, absent)):
            seats = ", ".join(meant if player == name else player for player in players)
            screen.say(f"  ! {name} is a new name. If you meant {meant}, type: seats {seats}", "yellow")


def _asked(screen: Screen, prompt: str, usual: str, hint: str, suggest: Suggester, read: Callable[[str], _T]) -> _T:
    while True:
        text = screen.ask(prompt + (f" [{usual}]" if usual else ""), hint, suggest) or usual
        if text.lower() in ("quit", "exit"):
            raise EOFError
        try:
            return read(text)
        except (ArchiveError, RulesError) as error:
            screen.complain(str(error))


def _rules(book: Scorebook, text: str) -> Rules:
    known = book.archive.settings.rule_sets
    by_number = {str(number): rules for number, rules in enumerate(known.values(), 1)}
    typed = text.lower()
    begun = [rules for rules in known.values() if any(w.startswith(typed) for w in rules.name.lower().split("-"))]
    return by_number.get(text) or (begun[0] if len(begun) == 1 else rules_named(text, known))


def _greet(screen: Screen, book: Scorebook) -> None:
    rules, seats = book.game.rules, seats_now(book.game.record)
    screen.say()
    if rules:
        aim = f" to {rules.target:,}" if rules.target else ""
        screen.say(f"{rules.title}{aim}, for {counted(len(seats), 'player')}: {', '.join(seats)}", "bold")
    screen.say(f"Each entry is saved in {shown(book.path)}. At any time: undo, help or quit.")
    if (seconds := clock.reading(book.lines)) is not None:
        screen.say(f"The clock is still running, at {spell_time(seconds)}. To end that: stop the clock")
