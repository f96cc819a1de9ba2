"""Whole games played by bots, written in the notation with every card known."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from engine.cards import Card
from engine.notation import statements as s
from engine.notation.spelling import spell
from engine.players.bots import Bot, simple_bot
from engine.rules import Rules, RulesError
from engine.table.deal import Deal, opening, shuffle_and_deal
from engine.table.legal import legal_calls, settled
from engine.table.moves import Draw, Lay, Move, Take
from engine.table.pack import pack_for
from engine.table.play import play
from engine.table.position import Phase, Position
from engine.table.scoring import final_scores, winners_after_hand

# Made-up names, enough for the largest table.
NAMES = ("Ada", "Ben", "Cal", "Dot", "Eve", "Fay", "Gus", "Hal", "Ida", "Jo", "Kit", "Lou")
# Under some house rules nobody wins, or nobody can go out. A game then stops here, and such a hand is dealt again.
MOST_HANDS = 100
HANDS_IN_A_TALLY = 10
_MOST_TURNS = 600
_MOST_REDEALS = 50


class PlayedHand(NamedTuple):
    dealer: int
    deal: Deal
    turns: list[s.Turn]
    end: Position
    scores: list[int]


def play_hand(
    rules: Rules, players: Sequence[str], dealer: int, random: Random, bot: Bot = simple_bot, deals: int = _MOST_REDEALS
) -> PlayedHand:
    for _ in range(deals):
        deal = shuffle_and_deal(rules, len(players), dealer, random)
        position = opening(pack_for(rules, len(players), deal.wild_rank), players, dealer, deal.hands, deal.upcard)
        if played := _play_turns(position, list(deal.stock), random, bot):
            return PlayedHand(dealer, deal, *played, final_scores(played[1]))
    raise RulesError("the bots cannot finish a hand under these rules")


def _play_turns(
    position: Position, stock: list[Card], random: Random, bot: Bot
) -> tuple[list[s.Turn], Position] | None:
    """None if the hand cannot be finished."""
    turns: list[s.Turn] = []
    while position.phase is not Phase.OVER:
        long_enough = len(turns) >= _MOST_TURNS // 3
        if not stock and (position.pack.rules.empty_stock == "end-hand" or len(position.pile) < 2 or long_enough):
            break
        player, moves, finished = position.player, [], position.turns
        while position.turns == finished:
            move = bot(position, random)
            if move is None or len(turns) > _MOST_TURNS:
                return None
            if isinstance(move, Draw):
                stock = stock or random.sample(position.pile[:-1], len(position.pile) - 1)
                move = Draw(stock.pop())
            before, position = position, play(position, move)
            moves.append(_as_written(move, before, position))
        turns.append(s.Turn(player, tuple(moves)))
        if calls := [call for seat in range(len(position.players)) for call in legal_calls(position, seat)]:
            position = play(position, call := random.choice(calls))
            turns.append(s.Turn(position.players[call.seat], (call,)))
    return turns, position


def _as_written(move: Move, before: Position, after: Position) -> Move:
    """Names the top card of a take wherever that leaves nothing open."""
    if isinstance(move, Take) and move.count == 1 and before.pile.count(before.pile[-1]) == 1:
        return Take(before.pile[-1:])
    return move if isinstance(move, Lay) else settled(move, before, after)[0]


def play_game(rules: Rules, players: Sequence[str], random: Random, bot: Bot = simple_bot) -> Iterator[PlayedHand]:
    totals = dict.fromkeys(players, 0)
    first_dealer = random.randrange(len(players))
    for number in range((rules.hands or 0) + MOST_HANDS if rules.has_end else HANDS_IN_A_TALLY):
        hand = play_hand(rules, players, (first_dealer + number) % len(players), random, bot)
        yield hand
        totals = {player: totals[player] + score for player, score in zip(players, hand.scores, strict=True)}
        if winners_after_hand(rules, totals, None if hand.end.out is None else players[hand.end.out], number + 1):
            return


def write_game(header: Sequence[s.Statement], hands: Sequence[PlayedHand]) -> str:
    players = hands[0].end.players
    lines = [spell(statement) for statement in (*header, s.Players(players))]
    for number, hand in enumerate(hands, 1):
        lines += ["", *map(spell, _statements(number, hand))]
    return "\n".join(lines) + "\n"


def _statements(number: int, hand: PlayedHand) -> Iterator[s.Statement]:
    players = hand.end.players
    yield s.HandStart(number)
    yield s.Dealer(players[hand.dealer])
    for offset in range(1, len(players) + 1):
        seat = (hand.dealer + offset) % len(players)
        yield s.Dealt(players[seat], hand.deal.hands[seat])
    if hand.deal.upcard:
        yield s.Upcard(hand.deal.upcard)
    yield from hand.turns
    if hand.end.out is None:
        yield s.Out(None)
    yield s.Figures("Score", tuple(zip(players, hand.scores, strict=True)))


def simulate(rules: Rules, players: int, seed: int | str, title: str = "A simulated game") -> str:
    """One whole game as a record. The same arguments always give the same text."""
    if not rules.has_cards:
        raise RulesError(f"{rules.title} is a plain tally, with no cards for bots to play")
    if not 2 <= players <= rules.most_players:
        raise RulesError(f"{rules.title} seats 2 to {rules.most_players} players, not {players}")
    header = [
        s.Field("Title", title),
        s.Field("Source", "Played by bots; the players are made up"),
        s.Field("Rules", rules.name),
    ]
    return write_game(header, list(play_game(rules, NAMES[:players], Random(seed))))
