"""What a sheet says of who won, and whether its rows are hands or the results of whole games."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low

from archive.errors import Advice, Choice
from archive.sheets.choices import Choices, Question
from archive.sheets.games import RulesOf, SheetHand, nearly_always_rise, player_meant, totals_after
from archive.sheets.headings import Role
from engine.notation.text import fold
from engine.rules import Rules
from engine.table.scoring import leaders
from engine.wording import counted

# As a share of the target. Hardly any hand is worth so much, so rows that usually are must be games.
_MORE_THAN_A_HAND = 0.4
_KINDS_OF_ROW = {"games": "each row is a whole game", "hands": "each row is one hand of a game"}
_TIE = re.compile(r"(?:a )?(?:tied?|draw|drawn|both|shared)(?: game)?")


def _reach(hands: Sequence[SheetHand], rules_of: RulesOf) -> list[float]:
    """Return how near the best figure of each row comes to its game's target."""
    targets = ((hand, rules.target) for hand in hands if (rules := rules_of(hand)) and rules.target)
    return [max(total or 0 for total in totals_after([hand]).values()) / target for hand, target in targets]


def _look_like_hands(hands: Sequence[SheetHand]) -> bool:
    of_hands = {Role.CHECKED, Role.WILD, Role.HAND_WINNER}
    return any(hand.number is not None or of_hands & set(hand.facts) for hand in hands)


def are_whole_games(hands: list[SheetHand], choices: Choices, rules_of: RulesOf) -> bool:
    """Return whether each row is a game, before any are put together: they name a winner, or reach the target."""
    if choices.rows:
        return choices.rows == "games"
    nights = [tuple(hand.fact(role) for role in (Role.GAME, Role.SESSION, Role.DATE, Role.PLAYED)) for hand in hands]
    shares_a_game = any(one == other and one[0] for one, other in pairwise(nights))
    if choices.split or choices.figures or shares_a_game or _look_like_hands(hands):
        return False
    reach = _reach(hands, rules_of)
    is_running = any(hand.totals for hand in hands) or nearly_always_rise([hands])
    if sum(bool(hand.winner or hand.fact(Role.WINNER)) for hand in hands) <= len(hands) / 2:
        if is_running or not any(nights[0]) or (hands[-1].totals_rows and nights[0] == nights[-1]):
            return False
        is_won = sum(share >= 1 for share in reach) > len(hands) / 2
        if not is_won and len(set(nights)) < len(nights) and len(reach) > 2 and min(reach) >= _MORE_THAN_A_HAND:
            raise Question("Every row's figures are large for one hand", "rows", _KINDS_OF_ROW)
        return is_won
    if all(one != other for one, other in pairwise(nights)) or all(hand.winner for hand in hands):
        return True
    if any(hand.scores and hand.totals for hand in hands) or any(hand.totals_rows for hand in hands[:-1]):
        return False
    rules = rules_of(hands[0])
    if not is_running and (median_low(reach) >= _MORE_THAN_A_HAND if reach else not (rules and rules.hands)):
        return True
    by_night = defaultdict(list)
    for night, hand in zip(nights, hands, strict=True):
        by_night[night].append(hand)
    sums = [SheetHand("", totals_after(own), facts=own[0].facts, titled=own[0].titled) for own in by_night.values()]
    if hands[-1].totals_rows or any(share >= 1 for share in _reach(sums, rules_of)):
        return False
    raise Question("The rows name a winner, but their figures are no larger than a hand's", "rows", _KINDS_OF_ROW)


def are_results(games: list[list[SheetHand]], choices: Choices, rules_of: RulesOf) -> bool:
    """Return whether games that have turned out to be one row each are results, and not lone hands."""
    hands = [game[0] for game in games]
    if choices.rows or any(len(game) > 1 for game in games) or _look_like_hands(hands):
        return False
    reach = _reach(hands, rules_of)
    is_large = len(reach) > 1 and median_low(reach) >= _MORE_THAN_A_HAND
    named = sum(Role.WINNER in hand.facts for hand in hands)
    return is_large or named > len(hands) / 2 or sum(share >= 1 for share in reach) > len(reach) / 2


def settle_results(hands: list[SheetHand], rules_of: RulesOf, told: list[str]) -> None:
    """Make each row a game. Where the sheet names no winner and nobody plays to the target, the best total won."""
    told.append("Each row has the final totals of a whole game, and is not a hand")
    is_open = all(share < 1 for share in _reach(hands, rules_of)) and all(Role.WINNER not in h.facts for h in hands)
    inferred = 0
    for hand in hands:
        hand.is_result, rules = True, rules_of(hand)
        hand.winner = hand.winner or hand.facts.pop(Role.WINNER, "")
        if not hand.winner and rules and rules.win == "going-out":
            out = player_meant(hand.fact(Role.OUT), hand.players)
            past = [name for name, total in totals_after([hand]).items() if (total or 0) >= (rules.target or 0)]
            hand.winner = out or ("" if len(past) != 1 or Role.OUT in hand.facts else past[0])
            inferred += bool(hand.winner and not out)
        elif not hand.winner and rules and not rules.has_cards and Role.OUT in hand.facts:
            hand.winner = hand.facts.pop(Role.OUT)  # In a tally, nobody goes out but the one who is starred.
        elif not hand.winner and rules and (rules.has_end or rules.win == "lowest") and is_open:
            best = leaders(rules, totals_after([hand]))
            hand.winner = best[0] if len(best) == 1 else ""
            inferred += bool(hand.winner)
    if inferred:
        told.append(f"The best total is taken to have won, in {counted(inferred, 'game')} with no winner named")


def settle_winners(games: list[list[SheetHand]], told: list[str]) -> None:
    """A `Winner` column names each game's, unless it changes within a game or just follows each hand's best score."""
    named = [[hand for hand in game if Role.WINNER in hand.facts] for game in games]
    changes = any(len({fold(hand.fact(Role.WINNER)) for hand in own}) > 1 for own in named)
    follows = any(len(own) > 1 for own in named) and all(map(_has_best_score, (hand for own in named for hand in own)))
    for game, own in zip(games, named, strict=True):
        for hand in own:
            winner = hand.facts.pop(Role.WINNER)
            if changes or follows:
                hand.facts[Role.HAND_WINNER] = winner
            else:
                game[-1].winner = game[-1].winner or winner
    if any(Role.HAND_WINNER in hand.facts for game in games for hand in game):
        told.append(
            Advice(
                "The winner of each hand is kept as a remark; if that is who went out, head the column Out, "
                "and if the rows are whole games, add ",
                Choice("rows", "games"),
            )
        )


def _has_best_score(hand: SheetHand) -> bool:
    winner = player_meant(hand.fact(Role.WINNER), hand.players)
    return bool(hand.scores) and hand.scores.get(winner or "") == max(score or 0 for score in hand.scores.values())


def winners_named(game: Sequence[SheetHand], rules: Rules) -> tuple[str, ...]:
    """Return those whom the sheet names as a game's winners, or nobody if that cannot be made out."""
    text, totals = game[-1].winner, totals_after(game)
    players = list(totals)
    if one := player_meant(re.sub(r"(?i)\W* (?:wins|won)\W*$|!+$", "", text), players):
        return (one,)
    if _TIE.fullmatch(fold(text)):
        return best if len(best := leaders(rules, totals)) > 1 else ()
    for between in ("[,;/+]", "[,;/+&]| and "):
        names = [player_meant(name.strip(), players) for name in re.split(between, text)]
        if all(names):
            return tuple(player for player in players if player in names)
    return ()
