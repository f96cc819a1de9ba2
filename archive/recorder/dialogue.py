"""The recorder's loop: show what has changed, ask, and pass the entry on."""

from __future__ import annotations

import os

from archive.errors import ArchiveError, cause_of, shown
from archive.recorder import clock
from archive.recorder.commands import COMMANDS, Command, command_in, enter_line, is_notation
from archive.recorder.displays import arithmetic, show_sheet, table_view
from archive.recorder.questions import paper_lines, table_now
from archive.recorder.screen import starting_with
from archive.recorder.seats import likely_dealer, seats_now
from archive.recorder.shorthand import move_completions, without_sic
from archive.recorder.sitting import Again, Sitting
from archive.store.session import Refused
from engine.notation.record import split_lines
from engine.notation.text import fold, partners_in
from engine.notation.times import spell_time
from engine.wording import counted, listed, nearest

_HANDS_SHOWN = 6
# These mean the same whatever the question is, so an edit made elsewhere does not put them in doubt.
_ANY_TIME = [COMMANDS[name].run for name in ("note", "say", "photo", "sheet", "fix", "rename", "clock", "stop clock")]
_WITHOUT_THE_FILE = [COMMANDS[name].run for name in ("quit", "help", "restore")]


class Dialogue:
    def __init__(self, sitting: Sitting) -> None:
        self.sitting, self.book, self.screen = sitting, sitting.book, sitting.screen
        self._refused = ""  # the entry that `sic` would keep
        self._shown: dict[str, object] = {}

    def run(self) -> bool:
        """Until the user stops. Says whether they want another game."""
        try:
            while True:
                self.show()
                self.enter(self.screen.ask(self._prompt(), self._hint(), self._suggest))
        except Again:
            return True
        except (KeyboardInterrupt, EOFError):
            return False

    def enter(self, text: str) -> None:
        """Several lines, as when they are pasted, are taken one by one until one is refused."""
        command = command_in(text)
        is_prose = command is not None and command[0] in (COMMANDS["note"], COMMANDS["say"])
        entries = [text] if is_prose or not text else [line.strip() for line in split_lines(text) if line.strip()]
        for done, entry in enumerate(entries, 1):
            entry = f"{self._refused} (sic)" if self._refused and without_sic(entry) == ("", True) else entry
            self._refused = ""
            try:
                self._take(entry)
            except (ArchiveError, OSError) as error:
                self._refuse(entry, error if isinstance(error, ArchiveError) else ArchiveError(cause_of(error)))
                if left := len(entries) - done:
                    self.screen.complain(f"so '{entry}' and the {counted(left, 'line')} after it were not written")
                return
            finally:
                self.sitting.look_again()

    def _refuse(self, entry: str, error: ArchiveError) -> None:
        self.sitting.explain(error)
        if isinstance(error, Refused):
            self._refused = without_sic(entry)[0]
        elif entry.isalpha() and not command_in(entry) and (meant := nearest(entry, COMMANDS, cutoff=0.75)):
            self.screen.say(f"    If you meant the command, it is: {meant}")

    def _take(self, text: str) -> None:
        sitting = self.sitting
        is_name = sitting.stage.question.topic in ("dealer", "out") and fold(text) in map(fold, self._seats)
        command, rest = (None if is_name else command_in(text)) or (None, "")
        if not (command and command.run in _WITHOUT_THE_FILE):
            self._notice_outside_edits(text, command)
        if command:
            command.run(sitting, rest)
        elif is_notation(text):
            enter_line(sitting, text)
        elif without_sic(text) == ("", True):
            raise ArchiveError("sic keeps an entry that was just refused for breaking a rule, and there is none")
        elif text or (text := self._usual_answer()):
            sitting.reply(*without_sic(text))

    def _notice_outside_edits(self, text: str, command: Command | None) -> None:
        sitting, name = self.sitting, shown(self.book.path)
        if not os.path.lexists(self.book.path):
            raise ArchiveError(f"not written: {name} has been moved or deleted; put it back, or type restore")
        if self.book.reread():
            asked = sitting.stage.place
            sitting.look_again()
            self.screen.say(f"  {name} was changed elsewhere, and has been read again.", "yellow")
            is_safe = command.run in _ANY_TIME if command else sitting.stage.place == asked or not text
            if not is_safe:
                raise ArchiveError(f"'{text}' was not acted on, in case it no longer fits; type it again if it does")

    @property
    def _seats(self) -> tuple[str, ...]:
        return seats_now(self.book.game.record)

    def _usual_answer(self) -> str:
        stage = self.sitting.stage
        return likely_dealer(stage.game) if stage.question.topic == "dealer" else ""

    def _prompt(self) -> str:
        usual = self._usual_answer()
        return self.sitting.stage.question.prompt + (f" [{usual}]" if usual else "")

    def _hint(self) -> str:
        stage = self.sitting.stage
        topic, player = stage.question
        if topic == "caught" and (end := table_now(stage.hand)) and stage.hand.checked == "replayed":
            return f"the {counted(end.hands[end.players.index(player)].size, 'card')}, or the points"
        if topic == "out" and paper_lines(stage.hand, "Score", "Total"):
            return "it decides the game: a name, nobody, or ?"
        if topic == "table" and player == stage.hand.out:
            return "only the cards played; the rest is added for you"
        if topic == "wild" and stage.by_turns and stage.rules.wild == "dealt":
            return "7, or if the deal went on, each card: as jk 7h"
        return stage.question.hint

    def _suggest(self, text: str) -> tuple[int, list[str]]:
        stage = self.sitting.stage
        if stage.question.topic == "turn" and (position := table_now(stage.hand)):
            replaced, moves = move_completions(position, text)
            if moves:
                return replaced, moves
        names = self._seats if stage.question.topic in ("dealer", "out") else ()
        words = [name for name, command in COMMANDS.items() if command.example and (text or not names)]
        return len(text), list(starting_with([*names, *words])(text)[1])

    def _is_news(self, subject: str, state: object) -> bool:
        is_news = self._shown.get(subject) != state
        self._shown[subject] = state
        return is_news

    def show(self) -> None:
        """Whatever has changed since it was last shown."""
        stage, game, screen = self.sitting.stage, self.book.game, self.screen
        hands = self.sitting.complete_hands
        sheet = [(hand.scores, hand.totals, hand.out) for hand in hands], game.carried, self._seats
        if self._is_news("sheet", sheet) and game.rules and (hands or any(game.carried.values())):
            if self._is_news("arithmetic", (len(hands), sheet[0][-1:] and sheet[0][-1][0])) and hands:
                for line in arithmetic(game.rules, hands[-1]):
                    screen.say(f"  {line}")
            show_sheet(screen, game, hands, _HANDS_SHOWN)
        errors = [problem for problem in stage.game.problems if problem.severity == "error"]
        if self._is_news("errors", errors) and errors:
            for error in errors[:_HANDS_SHOWN]:
                screen.explain(error, f"line {error.line}: ")
            screen.say("    Type fix to mend the first of these lines.")
        if self._is_news("winner", won := stage.question.topic == "won" and game.winners) and won:
            total = game.totals.get(won[0])
            wins = "share the win" if len(won) > 1 else "win" if len(partners_in(won[0])) > 1 else "wins"
            screen.say()
            screen.say(f"{listed(won)} {wins}{'' if total is None else f' with {total:,}'}!", "bold green")
        hand = stage.hand if stage.in_play else None
        if self._is_news("hand", hand and (hand.number, hand.dealer)) and hand:
            seconds = clock.reading(self.book.lines)
            screen.say()
            deals = f": {hand.dealer} deals" if hand.dealer else ""
            last = stage.rules.hands or 0
            of = f" of {last}" if hand.number <= last else ", to break the tie" if last else ""
            screen.say(f"Hand {hand.number}{of}{deals}{'' if seconds is None else f' · {spell_time(seconds)}'}", "bold")
        position = table_now(hand) if hand and stage.question.topic == "turn" else None
        if self._is_news("table", view := position and list(table_view(position))) and view:
            for line in view:
                screen.say(f"    {line}")
