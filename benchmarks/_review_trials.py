"""Trials of the review's verdicts: a joker thrown away, a player who takes its advice, and a second opinion."""

from __future__ import annotations

from random import Random

from benchmarks._transcriptions import replayed
from engine.cards import JOKER
from engine.notation import statements as s
from engine.players.bots import simple_bot
from engine.players.simulation import NAMES, play_hand, write_game
from engine.review.game import parts_of
from engine.review.options import ways_to_go_on, ways_to_start
from engine.review.results import Decision, moves_in
from engine.review.sight import Known, known_at_the_start
from engine.review.stakes import Stakes
from engine.review.turns import review_turn
from engine.review.verdicts import Trials
from engine.rules import BUILT_IN, Rules
from engine.table.deal import Deal, opening, shuffle_and_deal
from engine.table.holding import Holding
from engine.table.legal import after_legal
from engine.table.moves import Discard, Draw, Move
from engine.table.pack import pack_for
from engine.table.play import play
from engine.table.position import Phase, Position
from engine.table.scoring import final_scores

_MOST_TURNS = 200


def thrown_joker(seed: int, effort: float = 1) -> Decision | None:
    """Review a turn in which a bot plays as if it had no joker, and throws that with other cards still in hand."""
    random, thrown = Random(seed), list[int]()
    earliest = random.randrange(8)

    def careless(position: Position, random: Random) -> Move | None:
        cards = list(position.hand.cards)
        if (
            thrown
            or position.phase is not Phase.PLAY
            or position.turns < earliest
            or JOKER not in cards
            or len(cards) < 2
        ):
            return simple_bot(position, random)
        cards.remove(JOKER)
        (without := position.copy()).set_hand(position.seat, Holding(tuple(cards)))
        move = simple_bot(without, random)
        if isinstance(move, Discard) and after_legal(position, Discard(JOKER)):
            thrown.append(position.turns)
            return Discard(JOKER)
        return simple_bot(position, random) if position.obligation or not cards else move

    rules, players = BUILT_IN["hillbilly"], 2 + seed % 3
    game = replayed(
        write_game([s.Field("Rules", rules.name)], [play_hand(rules, NAMES[:players], 0, random, careless)])
    )
    turns = (turn for part in parts_of(game) for turn in part.turns if turn.before.position.turns in thrown)
    return next((review_turn(turn, Stakes(rules, players), "0", effort).decisions[-1] for turn in turns), None)


def _advice(known: Known, stakes: Stakes, seed: str, effort: float) -> tuple[Move, ...]:
    """Return what the review calls best, which for a turn's start is only its draw or take."""
    trials = Trials(known.sight_of(known.position.seat), stakes, seed, effort)
    position = trials.sight.position
    options = ways_to_start(position) if position.phase is Phase.DRAW else ways_to_go_on(position)
    if len(options) < 2:
        return options[0].moves[: 1 if position.phase is Phase.DRAW else None] if options else ()
    return moves_in(trials.judge(options, 1).best)


def _lead(rules: Rules, deal: Deal, advised: int, seed: int, effort: float) -> int:
    position = opening(pack_for(rules, 2, deal.wild_rank), NAMES[:2], 0, deal.hands, deal.upcard)
    known, stock, random = known_at_the_start(position, is_deal=True), list(deal.stock), Random(seed)
    while (position := known.position).phase is not Phase.OVER and position.turns < _MOST_TURNS:
        if position.phase is Phase.DRAW and not stock and (rules.empty_stock == "end-hand" or len(position.pile) < 2):
            break
        seat = position.seat
        moves = _advice(known, Stakes(rules, 2), f"{seed} {position.turns}", effort) if seat == advised else ()
        for move in moves or filter(None, [simple_bot(position, random)]):
            if isinstance(move, Draw):
                stock = stock or random.sample(position.pile[:-1], len(position.pile) - 1)
                move = Draw(stock.pop())
            known = known.after(seat, move, play(known.position, move))
    scores = final_scores(known.position)
    return scores[advised] - scores[1 - advised]


def advice_against_the_bot(name: str, effort: float, seed: int) -> float:
    """Return the advised player's mean lead over one deal, played once from each seat."""
    deal = shuffle_and_deal(BUILT_IN[name], 2, 0, Random(f"duplicate {seed}"))
    return sum(_lead(BUILT_IN[name], deal, seat, seed, effort) for seat in (0, 1)) / 2


def second_opinions(text: str) -> list[tuple[Decision, Decision]]:
    """Return each mistake and blunder of a game, and as it is judged with another seed and ten times the effort."""
    pairs: list[tuple[Decision, Decision]] = []
    for rules, hand, _, totals, turns in parts_of(replayed(text)):
        stakes = Stakes(rules, len(hand.written.seats), totals, hand.number)
        for turn in turns:
            first = review_turn(turn, stakes, f"0 {hand.number}", 1).decisions
            if any(decision.grade in ("mistake", "blunder") for decision in first):
                again = review_turn(turn, stakes, f"1 {hand.number}", 10).decisions
                pairs += zip(first, again, strict=True)
    return pairs
