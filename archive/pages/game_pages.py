"""The pages of one record: its game, and each of its stories. They depend on no other record."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, groupby, pairwise
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from markupsafe import Markup

from archive.catalogue.crowds import foremost, score_sheets
from archive.catalogue.summaries import GameSummary, summarise
from archive.pages.addresses import download_address, game_address, game_slug, numbered
from archive.pages.album import tile_of
from archive.pages.charts import Chart, line_chart
from archive.pages.entries import Cue, Entry, EntryMaker
from archive.pages.frames import guesses_of, hand_frames
from archive.pages.published import Files, Found, GameCard, Highlight, Published, RulesCard, Sound
from archive.pages.rule_cards import rules_card
from archive.pages.stories import StoryView, stories_of
from archive.pages.theme import Theme, figure, script
from archive.pages.verdicts import Verdict, in_words, puzzles_in, verdict_on
from engine.analysis.results import Analysis, Moment
from engine.cards import RANK_LETTERS, rank_plural
from engine.checker.certainty import Guess
from engine.checker.results import HandResult
from engine.notation.dates import MONTHS, Date
from engine.notation.statements import Figures
from engine.notation.text import fold, partners_in
from engine.problems import Problem
from engine.review.results import Review
from engine.table.moves import EndTurn
from engine.table.position import Phase
from engine.wording import ordinal

# A game with more to show than this goes on over further pages, so that its first view stays light.
_MOST_BYTES_OF_HANDS = 130_000
_MOST_HANDS_ON_A_PAGE = 100
_HOLIDAYS = {"christmas|xmas|-12-2[456]$": "Christmas Xmas December", "thanksgiving": "November"}
_MOST_CHART_POINTS = 200
_MOST_COLUMNS_OF_A_CROWD = 8  # With more, a phone would show row after row of empty cells.


@dataclass(slots=True)
class HandView:
    result: HandResult
    entries: list[Entry]
    problems: list[Problem]
    remarks: list[Moment]  # those that belong to no entry
    guesses: dict[int, Guess]
    verdicts: dict[int, list[Verdict]]  # by line
    is_open: bool = False
    html: Markup = field(default_factory=Markup)
    page: str = ""

    @property
    def anchor(self) -> str:
        return f"h{self.result.number}"

    @property
    def has_replay(self) -> bool:
        return bool(self.result.moves) or any(passage.is_resumed for passage in self.result.passages)

    @property
    def has_talk(self) -> bool:
        return any(entry.kind not in ("turn", "play", "gap") or entry.cue for entry in self.entries)

    @property
    def wild(self) -> str:
        return RANK_LETTERS.get(self.result.wild_rank or 0, "")

    @property
    def wilds(self) -> str:
        return rank_plural(self.result.wild_rank) if self.result.wild_rank else ""

    @property
    def disputed(self) -> dict[str, str]:
        """What is written for each player whose figure is an error."""
        lines = {line.number: line.says for line in self.result.written.lines}
        return {
            dispute.player: f"{says.key.lower()} {figure(dispute.written)}"
            for problem in self.result.problems
            if problem.severity == "error" and isinstance(says := lines.get(problem.line), Figures)
            for dispute in problem.disputes
        }

    @property
    def floats(self) -> Counter[str]:
        """How many turns each player ended floating."""
        ends = (m for m in self.result.moves if type(m.move) is EndTurn and m.position.phase is not Phase.OVER)
        return Counter(moment.position.players[moment.seat] for moment in ends)


class SheetView(NamedTuple):
    """As much of the score sheet as is one table."""

    hands: list[HandView]
    players: tuple[str, ...]
    brought: HandResult | None  # the hand before these, if there is one
    carried: HandResult | None  # the last of these, unless it ends the game


class _Place(NamedTuple):
    page: str
    anchor: str

    def __str__(self) -> str:
        return f"{self.page}#{self.anchor}"


def game_files(
    published: Published, analysis: Analysis, review: Review, theme: Theme, *, in_one_page: bool
) -> tuple[Files, GameCard]:
    return _GamePages(published, analysis, review, theme, in_one_page).make()


class _GamePages:
    def __init__(
        self, published: Published, analysis: Analysis, review: Review, theme: Theme, in_one_page: bool
    ) -> None:
        self.published, self.analysis, self.theme, self.in_one_page = published, analysis, theme, in_one_page
        self.game, self.review, self.decisions = published.game, review, review.decisions
        self.as_written = summarise(published.file, self.game)
        self.title = _title(self.as_written)
        self.people = theme.settings.people.at_one_table(self.as_written.players, self.as_written.year)
        self.address = game_address(published.file)
        self.maker = EntryMaker(published, analysis.moments)
        self.opening = self.maker.entries(self.game.record.opening, None, {})
        self.hands = [self._hand_view(hand) for hand in self.game.hands]
        self.stories = stories_of(published, theme.settings.people, self.as_written.year)
        self.shared = {
            "root": "../",
            "best": analysis.best,
            "photo_sizes": published.photo_sizes,
            "photo_pages": published.photo_pages,
            "story_titles": {line: story.title for story in self.stories for line in story.lines},
            "story_addresses": {line: story.address for story in self.stories for line in story.lines},
        }
        self.hand_labels = {hand.number: hand.written.label for hand in self.game.hands}
        sheets = score_sheets(self.game, _MOST_COLUMNS_OF_A_CROWD)
        self.columns = [sheet.players for sheet in sheets for _ in sheet.hands]  # for each hand
        self.charted = foremost(self.as_written)
        self.pages = self._paginate()
        self.places = {entry.line: _Place(self.address, entry.anchor) for entry in self.opening}
        for hand in self.hands:
            self.places |= {
                line.number: _Place(hand.page, hand.anchor)
                for line in (hand.result.written.heading, *hand.result.written.lines)
            }
            self.places |= {entry.line: _Place(hand.page, entry.anchor) for entry in hand.entries}

    def _hand_view(self, hand: HandResult) -> HandView:
        guesses = guesses_of(hand)
        entries = self.maker.entries(hand.written.lines, hand, guesses)
        shown = {entry.line for entry in entries}
        problems = [p for p in hand.problems if p.severity != "note" or p.line not in shown]
        remarks = [r for r in self.maker.remarks_by_hand.get(hand.number, ()) if r.line not in shown]
        verdicts: dict[int, list[Verdict]] = {}
        for decision in (each for each in self.decisions if each.hand == hand.number):
            verdicts.setdefault(decision.line, []).append(verdict_on(hand, decision))
        return HandView(hand, entries, problems, remarks, guesses, verdicts)

    def _paginate(self) -> list[list[HandView]]:
        first_replay = next((hand for hand in self.hands if hand.has_replay), None)
        pages: list[list[HandView]] = [[]]
        size = 0
        for hand in self.hands:
            hand.is_open = (
                hand is first_replay
                or hand.has_talk
                or hand.result.is_partial
                or not hand.has_replay
                or hand.result.broken
            )
            cue = self.maker.cues.get(hand.result.written.heading.number)
            hand.html = self.theme.fragment("parts/hand.html", hand=hand, cue=cue, **self.shared)
            size += len(hand.html)
            is_full = size > _MOST_BYTES_OF_HANDS or len(pages[-1]) >= _MOST_HANDS_ON_A_PAGE
            if pages[-1] and is_full and not self.in_one_page:
                pages.append([])
                size = len(hand.html)
            pages[-1].append(hand)
            hand.page = numbered(self.address, len(pages))
        return pages

    def make(self) -> tuple[Files, GameCard]:
        name, download = game_slug(self.published.file), download_address(self.published.file)
        is_game = self.game.rules and self.as_written.rules
        rules = rules_card(self.game.rules, self.as_written.house) if self.game.rules and is_game else None
        about = {
            "title": self.title,
            "game": self.game,
            "summary": self.as_written,
            "people": self.people,
            "rules": rules,
        }
        files = {download: self.published.text.encode("utf-8-sig", errors="replace")}
        puzzles = [(each, self.places[each.decision.line]) for each in puzzles_in(self.game, self.decisions)]
        puzzles_page = f"games/{name}.puzzles.html" if puzzles else ""
        if puzzles:
            files |= self._page(
                puzzles_page, "puzzles.html", **about, puzzles=puzzles, game_page=self.address, in_words=in_words
            )
        in_hands = {problem for hand in self.game.hands for problem in hand.problems}
        whole_sheet = len(self.hands) <= _MOST_HANDS_ON_A_PAGE
        of_every_page = about | {
            "pages": [(page[0].page, page[0].result.number, page[-1].result.number) for page in self.pages if page],
            "opening": self.opening,
            "stories": self.stories,
            "moments": [(remark, self.places.get(remark.line, self.address)) for remark in self.analysis.best],
            "hand_labels": self.hand_labels,
            "luck": self.analysis.luck,
            "review": self.review,
            "puzzles_page": puzzles_page,
            "totals_chart": self._totals_chart(),
            "chances_chart": self._chances_chart(),
            "errors": self._errors(),
            "problems": [p for p in self.game.problems if p.severity != "warning" and p not in in_hands],
            "download": download,
        }
        for number, (first, end) in enumerate(pairwise(accumulate(map(len, self.pages), initial=0)), 1):
            hands = self.hands[first:end]
            replays = {hand.anchor: hand_frames(hand.result, hand.guesses) for hand in hands if hand.has_replay}
            replay_script = f"games/{name}.{number}.js" if replays else ""
            if replays:
                files[replay_script] = script("replays", replays)
            on_sheet = range(len(self.hands) if number == 1 else 0) if whole_sheet else range(first, end)
            sheets = self._sheets(on_sheet)
            files |= self._page(
                numbered(self.address, number),
                "game.html",
                **of_every_page,
                number=number,
                hands=hands,
                sheets=sheets,
                sheet=[self.hands[at] for at in on_sheet],
                # A family's own game.html may include the sheet just once, and not for each of `sheets`.
                brought=sheets[0].brought,
                carried=sheets[-1].carried,
                tapes=self._tapes(hands),
                replay_script=replay_script,
            )
        for story in self.stories:
            files |= self._page(
                story.address,
                "story.html",
                **about,
                story=story,
                tapes=self._story_tapes(story),
                game_page=self.address,
                in_game=self.places.get(story.lines[0], self.address),
            )
        card = self._card(rules)
        return files, card if self.in_one_page else card._replace(tile=tile_of(card, self.theme))

    def _sheets(self, shown: range) -> list[SheetView]:
        """Return the tables for the hands at these places in the game."""
        results, sheets = self.game.hands, []
        for players, run in groupby(shown, self.columns.__getitem__):
            places = list(run)
            first, end = places[0], places[-1] + 1
            brought, carried = results[first - 1] if first else None, results[end - 1] if end < len(results) else None
            sheets.append(SheetView(self.hands[first:end], players, brought, carried))
        return sheets or [SheetView([], self.game.record.players, None, None)]

    def _errors(self) -> list[tuple[Problem, HandResult | None, _Place | None]]:
        errors = (problem for problem in self.game.problems if problem.severity == "error")
        return [(error, self.game.hand_at(error.line), self.places.get(error.line)) for error in errors]

    def _page(self, address: str, template: str, **values: Any) -> Files:
        return self.theme.page(address, template, **self.shared, **values)

    def _totals_chart(self) -> Chart | None:
        game = self.game
        hands = [hand for hand in game.hands if hand.finished]
        hands = hands[::-1][:: len(hands) // _MOST_CHART_POINTS + 1][::-1]
        series = {p: [game.carried.get(p), *(hand.totals[p] for hand in hands)] for p in self.charted}
        labels = ["start", *(hand.written.label for hand in hands)]
        return line_chart(series, labels, game.rules.target if game.rules else None) if len(hands) > 1 else None

    def _chances_chart(self) -> Chart | None:
        chances = self.analysis.chances[-_MOST_CHART_POINTS:]
        if not any(chances[1:]):
            return None
        series = {p: [100 * c[p] if c and p in c else None for c in chances] for p in self.charted}
        return line_chart(
            series, [str(number) for number in self.analysis.chance_hands[-_MOST_CHART_POINTS:]], unit="%"
        )

    def _tapes(self, hands: list[HandView]) -> list[dict[str, Any]]:
        """Each has every hand of the game on it, with the page of those that are not among `hands`."""
        if not self.published.sounds:
            return []
        marks: dict[str, list[dict[str, Any]]] = {name: [] for name in self.published.sounds}
        here = hands[0].page if hands else self.address
        openings = {entry.cue.sound for entry in self.opening if entry.cue}
        for hand in self.hands:
            cues = [self.maker.cues.get(hand.result.written.heading.number)]
            cues += (entry.cue for entry in hand.entries if entry.kind != "story")
            for sound, start in {cue.sound: cue.start for cue in reversed(cues) if cue}.items():
                page = {"page": hand.page} if hand.page != here else {}
                marks[sound].append({"hand": hand.result.written.label, "start": start, **page})
        for sound in openings if here != self.address else ():
            marks[sound].append({"start": 0, "page": self.address})
        for story in self.stories:
            for part in story.parts:
                marks[part.sound].append(_story_mark(story, part))
        return [_tape(self.published.sounds[name], tape_marks) for name, tape_marks in marks.items()]

    def _story_tapes(self, story: StoryView) -> list[dict[str, Any]]:
        names = dict.fromkeys(part.sound for part in story.parts)
        marks = {name: [_story_mark(story, part) for part in story.parts if part.sound == name] for name in names}
        own = [_tape(story.sound, []) | {"isStory": True}] if story.sound else []
        return [*own, *(_tape(self.published.sounds[name], marks[name]) for name in names)]

    def _card(self, rules: RulesCard | None) -> GameCard:
        remarks = dict.fromkeys([*self.analysis.best, *_extremes(self.analysis.moments)])
        return GameCard(
            summary=self.as_written.renamed(self.people),
            title=self.title,
            rules=rules,
            stories=[story.card for story in self.stories],
            has_sound=bool(self.published.sounds),
            replayed_hands=sum(hand.has_replay for hand in self.hands),
            highlights=[
                Highlight(
                    r,
                    self.people.get(r.player, r.player),
                    str(self.places.get(r.line, self.address)),
                    self.hand_labels[r.hand],
                )
                for r in remarks
            ],
            luck={self.people[player]: luck for player, luck in self.analysis.luck.items()},
            found=list(self._found()),
        )

    def _found(self) -> Iterator[Found]:
        summary, record = self.as_written, self.game.record
        names = dict.fromkeys([*summary.players, *self.people.values()])
        seated = (name + f" ({own})" * (fold(own) != fold(name)) for name, own in self.people.items())
        about = " · ".join(filter(None, [summary.date, summary.place, summary.rules_title, ", ".join(seated)]))
        setting = summary.place, _spellings(record.date) if record.date else ""
        yield Found(self.address, "Game" if summary.rules else "Tape", self.title, about, self._names(names), *setting)
        in_stories = set()
        for story in self.stories:
            about = " · ".join([*story.tellers, *story.topics])
            yield Found(story.address, "Story", story.title, about, self._names(story.tellers), *setting)
            in_stories |= {entry.line for entry in story.transcript}
            yield from (self._line(f"{story.address}#{e.anchor}", story.title, e) for e in story.transcript if e.text)
        for entry in (*self.opening, *(entry for hand in self.hands for entry in hand.entries)):
            if entry.kind in ("speech", "note", "photo") and entry.text and entry.line not in in_stories:
                yield self._line(str(self.places[entry.line]), self.title, entry)

    def _names(self, names: Iterable[str]) -> str:
        """Return every name of these people."""
        people = self.theme.settings.people
        own = [people.name_of(person, self.as_written.year) for name in names for person in partners_in(name)]
        return ", ".join(dict.fromkeys([*own, *(other.name for name in own for other in people.other_names(name))]))

    def _line(self, address: str, context: str, entry: Entry) -> Found:
        kind = "Talk" if entry.kind == "speech" else entry.kind.capitalize()
        text = f"{entry.who}: {entry.text}" if entry.who else entry.text
        return Found(address, kind, context, text, self._names([entry.who]) if entry.who else "")


def _spellings(date: Date) -> str:
    """Return the words and numbers of every usual way to write a date."""
    year, month, day = date.year, date.month, date.day
    words = [date.text, *(f"{each} {each % 100:02} {each // 10}0s {each // 10 % 10}0s" for each in date.years)]
    words += [f"{MONTHS[month - 1]} {month} {month:02}"] if month else []
    words += [f"{day} {day:02} {ordinal(day)} {year}{month:02}{day:02}"] if day else []
    words += [other for holiday, other in _HOLIDAYS.items() if re.search(holiday, f"{date.text} {date.sort_key}", re.I)]
    return " ".join(words)


def _story_mark(story: StoryView, part: Cue) -> dict[str, Any]:
    return {"story": story.title, "start": part.start, "end": part.end}


def _tape(sound: Sound, marks: list[dict[str, Any]]) -> dict[str, Any]:
    files = [{"name": name, "start": start} for name, start in sound.files]
    shape = {"seconds": sound.seconds, "peaks": sound.peaks.hex(), "silences": sound.silences}
    return {"sound": sound.name, "files": files, **shape, "marks": marks}


def _extremes(remarks: tuple[Moment, ...]) -> Iterator[Moment]:
    """Those that could be among the family's bests, and each player's best."""
    for kind, pick in (("float", max), ("haul", max), ("deep-take", min)):
        if of_kind := [remark for remark in remarks if remark.kind == kind and remark.size]:
            most = pick(remark.size for remark in of_kind)
            yield from (remark for remark in of_kind if remark.size == most)
    yield from {remark.player: remark for remark in sorted(remarks, key=lambda remark: remark.interest)}.values()


def _title(summary: GameSummary) -> str:
    if summary.title:
        return summary.title
    if summary.rules and summary.date:
        return f"{summary.rules_title}, {summary.date}"
    return PurePosixPath(summary.file).name.rpartition(".rummy")[0] or summary.file
