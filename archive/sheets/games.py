"""A sheet's games: its rows put together as hands, the hands divided into games, and its own sums checked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import NamedTuple

from archive.errors import Advice, Choice
from archive.sheets.choices import Choices, Question, SheetError
from archive.sheets.grid import past_limit
from archive.sheets.headings import Role
from archive.store.people import bare_name, slip_for
from engine.notation.text import fold
from engine.rules import Rules
from engine.table.scoring import leaders
from engine.wording import counted, first_few, listed

# None is a figure that nobody knows. Whoever sat out has no entry.
Figures = dict[str, int | None]
MOST_PLAYERS = 500
_KEYS = (Role.SESSION, Role.GAME, Role.OTHER)
_OF_A_PLAYER = (Role.OUT, Role.DEALER, Role.WINNER, Role.HAND_WINNER)
TICKS = ("yes", "y", "x", "true", "1", "✓", "✔", "*", "out", "won", "win", "w", "winner")
_NO = ("no", "n", "false", "0", "lost", "loss", "lose", "l", "loser")
WAYS = ("none", "empty-rows", "target")
_FEWEST_RISES = 6


@dataclass(slots=True)
class SheetHand:
    place: str  # such as `row 7`
    scores: Figures = field(default_factory=dict)
    totals: Figures = field(default_factory=dict)  # running totals, where the sheet gives them
    adjustments: dict[str, int] = field(default_factory=dict)
    number: int | None = None
    facts: dict[Role, str] = field(default_factory=dict)  # the date, the dealer and the like
    inherited: set[Role] = field(default_factory=set)  # those facts that were left blank, and taken from above
    notes: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # whatever else the row has, so that nothing is lost
    totals_rows: list[tuple[str, Figures]] = field(default_factory=list)  # those just below it, with their places
    private_notes: list[str] = field(default_factory=list)
    publish: str = ""  # `no` or `stories`, if the sheet asks for that
    awaits_consent: bool = False  # whether it has no yes, in a column where others have
    is_hidden: bool = False  # in a workbook
    after_gap: bool = False
    after_heading: bool = False
    starts_late: bool = False  # whether earlier hands of its game are missing
    seats: list[str] = field(default_factory=list)  # the names that head its table's columns
    titled: Rules | None = None  # the rules that a title above it names
    winner: str = ""  # of the game that ends with it, as the sheet has that
    is_result: bool = False  # whether it is a whole game

    @property
    def players(self) -> list[str]:
        return list(self.scores | self.totals)

    def fact(self, role: Role) -> str:
        return self.facts.get(role, "")


RulesOf = Callable[[SheetHand], Rules | None]


def first_fact(game: Sequence[SheetHand], role: Role) -> str:
    for hand in game:
        if role in hand.facts:
            return hand.facts[role]
    return ""


def player_meant(text: str, players: Sequence[str]) -> str | None:
    """Return the player with this name, or the only one whose name starts so."""
    key = bare_name(text)
    matches = [player for player in players if bare_name(player) == key]
    matches = matches or [player for player in players if key and bare_name(player).startswith(key)]
    return matches[0] if len(matches) == 1 else None


def totals_after(hands: Iterable[SheetHand], before: Figures | None = None) -> Figures:
    totals = dict(before or {})
    for hand in hands:
        for player, change in (*hand.scores.items(), *hand.adjustments.items()):
            total = totals.get(player, 0)
            totals[player] = None if total is None or change is None else total + change
        for player, total in hand.totals.items():
            if total is not None or player not in hand.scores:
                totals[player] = total
    return totals


def agree(stated: Figures, totals: Figures) -> bool:
    """Whether nothing that is known of the one contradicts the other."""
    return all(figure is None or totals.get(player, 0) in (figure, None) for player, figure in stated.items())


def fill_down(hands: list[SheetHand], told: list[str]) -> None:
    """A date or a game's number is often written on its first row alone."""
    dates = [hand.fact(Role.DATE) for hand in hands]
    dated_throughout = any(one and one == other for one, other in pairwise(dates))
    if len(hands) > 1 and (hands[0].number, hands[1].number) == (1, 2):  # The first row has none above it.
        hands[0].facts = {key: fact for key, fact in hands[1].facts.items() if key in _KEYS} | hands[0].facts
    for above, hand in pairwise(hands):
        is_new = any(hand.fact(key) not in ("", above.fact(key)) for key in _KEYS)
        for role in (*_KEYS, Role.DATE, Role.PLAYED):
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
    keys = [(*(row.fact(role) for role in (*_KEYS, Role.DATE, Role.PLAYED)), row.number) for row in rows]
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
        if fold(row.fact(role)) in TICKS:
            row.facts[role] = player
        elif fold(row.fact(role)) in _NO:
            del row.facts[role]


def _join(hand: SheetHand, row: SheetHand) -> None:
    hand.scores |= row.scores
    hand.totals |= row.totals
    hand.adjustments |= row.adjustments
    winners = dict.fromkeys(filter(None, (hand.fact(Role.WINNER), row.fact(Role.WINNER))))
    hand.facts = row.facts | hand.facts | ({Role.WINNER: ", ".join(winners)} if winners else {})
    hand.winner = hand.winner or row.winner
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
    order = {fold(name): at for at, name in enumerate(dict.fromkeys(choices.players or game[0].seats))}
    everyone = sorted(dict.fromkeys([*in_game, *seats]), key=lambda player: order.get(fold(player), len(order)))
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


def everyone_in(hands: list[SheetHand], choices: Choices) -> list[str]:
    """In the order that was chosen, or else of the columns, or else of arrival."""
    present = {fold(player): player for hand in hands for player in hand.players}
    order = list(dict.fromkeys(fold(name) for hand in hands for name in hand.seats))
    if not order and choices.players:
        order = [fold(name) for name in choices.players]
        if strangers := [player for key, player in present.items() if key not in order]:
            raise SheetError(
                Advice(f"the sheet has scores for {listed(strangers)}, whom ", Choice("players"), " does not name")
            )
    return [present[key] for key in dict.fromkeys([*order, *present]) if key in present]


class _Break(NamedTuple):
    """Why a new game starts, and the night's date or session if it is only that."""

    words: str
    night: Role | None = None


def games_of(hands: list[SheetHand], choices: Choices, rules_of: RulesOf, told: list[str]) -> list[list[SheetHand]]:
    hands = _in_order(hands, choices.split, told)
    games = [[hands[0]]]
    totals = totals_after(hands[:1])
    rules, reasons = rules_of(hands[0]), {}
    counts_each_game = any(hand.number == 1 for hand in hands[1:])
    cut_by_count = []
    for at, (last, hand) in enumerate(pairwise(hands), 1):
        is_full = rules is not None and _has_all_hands(games[-1], totals, rules)
        is_won = is_full or (rules is not None and _has_reached_target(last, totals, rules))
        restarts = bool(hand.scores) or _nearer_to_zero(hand.totals, totals)
        if fold(last.fact(Role.PLAYED)) != fold(hand.fact(Role.PLAYED)):
            reason = "another game is played"
        elif choices.split:
            reason = _as_chosen(choices.split, last, hand, is_won and restarts)
        elif counts_each_game and _runs_on(last, hand) and last.fact(Role.GAME) == hand.fact(Role.GAME):
            reason = ""
        else:
            reason, by = _by_keys(last, hand)
            reason = reason or _by_layout(hands, at, totals, is_won and restarts)
            if rules and is_full and restarts and not reason:
                reason = f"the last one has had its {counted(rules.hands or 0, 'hand')}"
                cut_by_count.append((len(games), rules.hands or 0))
            if by and not restarts and hand.number != 1:
                raise Question(
                    f"In {hand.place} {reason}, but the totals seem to run on",
                    "split",
                    {
                        by.value: f"each {by} starts from 0",
                        "target": "a game runs on until it is won",
                        "none": "it is all one tally",
                    },
                )
        if reason:
            reasons[reason] = True
            games.append([])
            rules = rules_of(hand)
        games[-1].append(hand)
        totals = totals_after([hand], None if reason else totals)
    for at, count in cut_by_count:
        if len(games[at]) < count:
            whole = next((role.value for role in (Role.GAME, Role.DATE) if role in hands[0].facts), "none")
            answers = {"target": "a new game starts there", whole: "the same game went on"}
            raise Question(f"The rows go on past {counted(count, 'hand')}, in {games[at][0].place}", "split", answers)
    if reasons:
        told.append(f"A new game starts where {listed(reasons, 'or')}")
    if not choices.split and (
        gaps := sum(hand.after_gap and hand.number is None for game in games for hand in game[1:])
    ):
        told.append(
            Advice(
                f"{counted(gaps, 'empty row')} did not start a new game; with ",
                Choice("split", "empty-rows"),
                " each one does",
            )
        )
    return games


def _has_reached_target(last: SheetHand, totals: Figures, rules: Rules) -> bool:
    out = player_meant(last.fact(Role.OUT), last.players) if rules.win == "going-out" else None
    reached = [player for player, total in totals.items() if total is not None and total >= (rules.target or 0)]
    return rules.target is not None and (out in reached if out else bool(reached))


def _has_all_hands(game: list[SheetHand], totals: Figures, rules: Rules) -> bool:
    if rules.hands is None or len(game) < rules.hands:
        return False
    return rules.tie != "play-on" or len(leaders(rules, totals)) <= 1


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
        return "the last one has been won" if is_over else ""
    role = next((role for role in (Role.DATE, Role.SESSION, Role.GAME) if role == split), Role.OTHER)
    return f"the {split} changes" if split != "none" and last.fact(role) != hand.fact(role) else ""


def _runs_on(last: SheetHand, hand: SheetHand) -> bool:
    return last.number is not None and hand.number == last.number + 1


def _by_keys(last: SheetHand, hand: SheetHand) -> _Break:
    if last.fact(Role.GAME) != hand.fact(Role.GAME):
        return _Break("the game changes")
    if last.number is not None and hand.number is not None and hand.number <= min(last.number, 1):
        return _Break("the hands' numbers start again")
    # A numbered game may last past midnight, though every night may have its own game 1.
    game = "" if Role.GAME in hand.inherited else hand.fact(Role.GAME)
    if game and (_runs_on(last, hand) or (game != "1" and hand.number is None and not game.isalpha())):
        return _Break("")
    night = next((role for role in (Role.SESSION, Role.DATE) if last.fact(role) != hand.fact(role)), None)
    return _Break(f"the {night} changes" if night else "", night)


def _by_layout(hands: list[SheetHand], at: int, totals: Figures, is_over: bool) -> str:
    last, hand = hands[at - 1], hands[at]
    if _runs_on(last, hand):
        return ""
    if hand.after_heading:
        return "there is a new heading"
    if last.totals_rows and not _totals_run_on(hands, at, totals):
        return "a totals row ends the last one"
    if (last.winner and not hand.winner) or (is_over and Role.WINNER in last.facts and Role.WINNER not in hand.facts):
        return "the last one's winner is named"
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
        hands[-1].winner = row.winner or row.fact(Role.WINNER) or hands[-1].winner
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


def _rises_and_falls(games: list[list[SheetHand]]) -> tuple[int, int]:
    steps = [
        after - before
        for game in games
        for one, other in pairwise(game)
        for player, after in other.scores.items()
        if after is not None and (before := one.scores.get(player)) is not None
    ]
    return sum(step > 0 for step in steps), sum(step < 0 for step in steps)


def nearly_always_rise(games: list[list[SheetHand]]) -> bool:
    rises, falls = _rises_and_falls(games)
    return falls <= rises / 5 and rises >= _FEWEST_RISES - 2


def ask_if_running_totals(games: list[list[SheetHand]], target: int | None, warnings: list[str]) -> None:
    """Scores go up and down. Figures that nearly always rise are more likely to be totals."""
    if any(hand.totals for game in games for hand in game) or any(_has_sum(game) for game in games):
        return
    rises, falls = _rises_and_falls(games)
    highest = max((score or 0 for game in games for hand in game for score in hand.scores.values()), default=0)
    reaches = highest / (target or 500)
    never_fall = not falls and rises >= _FEWEST_RISES - 2 and sum(len(game) - 1 for game in games) > 2
    if not never_fall and (falls > rises / 5 or rises < _FEWEST_RISES - 2 * (reaches >= 1)):
        return
    if never_fall or reaches >= 0.5 or rises >= 2 * _FEWEST_RISES:
        raise Question(
            "The figures nearly always rise from one hand to the next",
            "figures",
            {"totals": "they are running totals", "scores": "they are each hand's own scores"},
        )
    warnings.append(
        Advice(
            "the figures keep rising, and are read as each hand's scores; if they are running totals, add ",
            Choice("totals"),
        )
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
        told.append(f"Totals, which agree with the hands: {first_few(agreeing, 3)}")


def _spelled(figures: Figures) -> str:
    return ", ".join(f"{name} {'?' if figure is None else f'{figure:,}'}" for name, figure in figures.items())
