"""What the clauses of a line do: their roles in a turn, and the moves that each could be."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, pairwise, permutations, product
from typing import Literal, NamedTuple

from engine.cards import JOKER, MORE, SOME_WILD, SUIT_FACES, UNKNOWN, Card, card_of, card_with
from engine.notation.everyday.card_lists import divisions, named_in, parts_of
from engine.notation.everyday.clauses import Clause, Doubt, Mention
from engine.notation.everyday.guesses import Moves
from engine.notation.everyday.lexer import Token
from engine.notation.everyday.syntax import clauses_in
from engine.notation.everyday.vocabulary import Sense
from engine.notation.statements import Counted, Dealer, Dealt, Held, Out, Statement, Turn
from engine.table.moves import WHOLE_PILE, Described, Discard, Draw, EndTurn, Lay, Meld, Move, Named, Swap, Take, Target
from engine.table.spreads import SMALLEST_SPREAD

# A get may be a draw or a take, a play a meld or a lay-off, and a put a play or a discard.
Role = Literal["draw", "take", "get", "meld", "play", "put", "lay", "swap", "discard", "out", "float", ""]

_MOST_TURNS = 150
_MOST_IN_ONE_LIST = 40
_ROLES: dict[Sense, Role] = {
    Sense.DRAW: "draw", Sense.TAKE: "take", Sense.GET: "get", Sense.MELD: "meld", Sense.PLAY: "play", Sense.PUT: "put",
    Sense.ADD: "lay", Sense.THROW: "discard", Sense.DISCARD: "discard", Sense.SWAP: "swap", Sense.GIVE: "put",
    Sense.OUT: "out", Sense.FLOAT: "float",
}  # fmt: skip
_PLAYS = ("meld", "play", "put", "lay")


class _Action(NamedTuple):
    """A clause whose role is settled, with the clauses that only go on with its list of cards."""

    role: Role
    clauses: list[Clause]

    @property
    def cards(self) -> list[Mention]:
        return [mention for clause in self.clauses for mention in clause.cards]

    @property
    def is_open_list(self) -> bool:
        """Whether it plays cards, and has yet to say where they went."""
        return self.role in (*_PLAYS, "") and not self.clauses[-1].target

    @property
    def marks(self) -> set[Sense]:
        return {mark for clause in self.clauses for mark in clause.marks}


class Attempt:
    """One way of hearing the words, and all that they could then mean."""

    def __init__(self, tokens: list[Token], player: str) -> None:
        self.player = player
        self.clauses, self.doubts = clauses_in(tokens, player)
        self.tokens, self.first = tokens, tokens[0]
        self.meanings: list[Statement] = []
        self.in_hand: list[Card] = []  # what came in during this turn, and has not gone out again
        self.last_named: list[Card] = []  # what `it` or `them` would be
        self.last_spread: Target | None = None

    def doubt(self, token: Token, message: str = "") -> None:
        self.doubts.append(Doubt(token, message))

    def read(self) -> Attempt:
        if not self.clauses:
            self.doubt(self.first, "this does not say what was done")
        elif self.clauses[0].action in (Sense.DEALT, Sense.DEALS, Sense.CAUGHT, Sense.HOLDS) and (
            says := self._state()
        ):
            self.meanings = [says]
        else:
            actions = self._in_order(self._actions())
            choices = [self._moves(action, action is actions[-1]) for action in actions]
            turns = (_tidied(sum(parts, ())) for parts in islice(product(*choices), _MOST_TURNS))
            self.meanings = [self._statement(moves) for moves in turns if moves]
            if not self.meanings:
                self.doubt(self.first, "this does not say what was done")
        return self

    def _statement(self, moves: Moves) -> Statement:
        return Out(self.player) if moves == (EndTurn("out"),) else Turn(self.player, moves)

    def _state(self) -> Statement | None:
        """Read a line that tells of a deal, or of the cards held."""
        first, *others = self.clauses
        if any(clause.verb for clause in others) or any(
            clause.target or clause.marks - {Sense.NUMBER} for clause in self.clauses
        ):
            return None
        assert first.verb
        mentions = [mention for clause in self.clauses for mention in clause.cards]
        cards = tuple(mention.card for mention in mentions)
        if first.action is Sense.DEALS:
            return None if cards or first.count else Dealer(self.player)
        if cards and first.action is Sense.HOLDS and _is_bare_number(mentions[0]) and not cards[1:]:
            return Held(self.player, (UNKNOWN,) * cards[0].rank)  # has three left
        if [token.text for token in self.tokens[1:]] == ["one"] and first.action is Sense.HOLDS:
            self.doubts.clear()
            return Held(self.player, (UNKNOWN,))
        for mention in mentions:
            self._check_count(mention, is_alone=not cards[1:])
        if first.count and not cards:
            cards = (UNKNOWN,) * first.count.value
        elif first.count or MORE in cards[:-1] or any(m.token.sense in (Sense.IT, Sense.THEM) for m in mentions):
            return None
        if first.action is Sense.CAUGHT:
            return Counted(self.player, caught=tuple(map(Named, cards))) if cards else None
        if first.action is Sense.HOLDS:  # `has a joker` does not say that she has nothing else
            return Held(self.player, cards if first.count or MORE in cards else (*cards, MORE)) if cards else None
        if not first.count:
            self.doubt(first.verb, "a deal is listed in order, the face-up card first, with ... for the rest")
        return Dealt(self.player, tuple(card for card in cards if card is not MORE), is_count=bool(first.count))

    # What each clause does.

    def _actions(self) -> list[_Action]:
        actions: list[_Action] = []
        for clause in self.clauses:
            role, last = self._role(clause), actions[-1] if actions else None
            if last and self._goes_on(last, clause, role):
                last.clauses.append(clause)
                if (role and last.role == "") or (role in ("take", "draw") and last.role in ("get", "take", "draw")):
                    actions[-1] = last._replace(role=role)
            elif last and last.is_open_list and role == "lay" and not (clause.cards or clause.verb):
                last.clauses[-1].target = clause.target  # the 6S, wild, on Mom's queens
                actions[-1] = last._replace(role=last.role or role)
            elif last and last.role == "swap" and not last.cards and role in ("put", "") and len(clause.cards) == 1:
                last.clauses.append(clause)  # Ray's joker, by putting in the KC
            elif last and role == "swap" and not clause.cards and last.role in ("swap", "lay"):
                actions[-1] = last._replace(role="swap")  # and takes the joker
            else:
                actions.append(_Action(role, [clause]))
        return actions

    def _role(self, clause: Clause) -> Role:
        marks, verb = clause.marks, clause.verb
        role = _ROLES.get(verb.sense, "") if verb else ""
        if verb and not role:
            self.doubt(verb, f"'{verb.text}' cannot share a line with a turn")
        is_lone_joker = [mention.card for mention in clause.cards] == [JOKER] and not marks
        has_swapped = any(other.wants_wild or other.action is Sense.GIVE for other in self.clauses)
        if role in ("take", "get") and is_lone_joker and has_swapped and clause is not self.clauses[0]:
            clause.cards, clause.wants_wild = [], True
        if clause.wants_wild or role == "swap":
            return "swap"
        is_acquiring = role in ("draw", "take", "get")
        if Sense.STOCK in marks:
            if role and not is_acquiring:
                self.doubt(clause.start)
            return "draw"
        if marks & {Sense.DEEP, Sense.DEEPEST} and Sense.TO not in marks and role in ("", "put", "get", "draw"):
            return "take"
        if Sense.PILE in marks:
            is_leaving = Sense.TO in marks or Sense.BACK in marks or (role and Sense.DEEP not in marks)
            return "discard" if is_leaving and not is_acquiring else "take"
        if is_acquiring:
            if clause.target:
                self.doubt(clause.start)
            return "get" if role == "take" and Sense.OFF in marks else "take" if verb and _is_pick_up(clause) else role
        if clause.target:
            if verb and (
                verb.sense is Sense.DISCARD or (verb.sense is Sense.THROW and isinstance(clause.target, Card))
            ):
                self.doubt(verb)
            return "lay"
        if Sense.BACK in marks and role in ("", "put"):
            return "discard"
        if Sense.OFF in marks and role == "play":
            return "lay"
        if Sense.SPREAD in marks and role in ("", "play", "put", "discard"):
            return "meld"
        return "put" if Sense.DOWN in marks and role in ("", "discard") else role

    def _goes_on(self, last: _Action, clause: Clause, role: Role) -> bool:
        """Return whether a clause with no verb belongs to the action before it."""
        if clause.verb:
            return clause.verb_is_last and last.role == "" and clause.after is Sense.PAUSE and role in _PLAYS
        if clause.cards and not role and all(mention.is_remark for mention in clause.cards):
            return True
        if last.role in ("draw", "take", "get"):
            is_more_taken = last.role != "draw" and clause.after is Sense.PAUSE and len(clause.cards) == 1
            is_first_named = not last.cards and len(clause.cards) <= (1 if last.role == "draw" else _MOST_IN_ONE_LIST)
            is_source = role in ("draw", "take") and (not clause.cards or clause.after is Sense.PAUSE)
            return is_source or (not role and (is_more_taken or is_first_named or not clause.cards))
        is_listed = role in ("", "put") or (role == "meld" and last.role != "lay") or (role == "lay" and clause.cards)
        if last.role == "":
            return clause.after is Sense.PAUSE and bool(is_listed or role == "take")
        if last.is_open_list:
            return bool(is_listed)
        if role or last.role not in ("discard", "lay", "play", "put", "out"):
            return False
        is_listing = last.clauses[0].target_is_first and last.clauses[0].verb is not None
        return not clause.cards or (clause.after is Sense.PAUSE and (is_listing or not last.cards))

    def _in_order(self, actions: list[_Action]) -> list[_Action]:
        """Put a draw first and a discard last. That they were not is a doubt, except for `goes out by discarding`."""
        places = {"draw": 0, "take": 0, "get": 0, "discard": 2, "out": 3, "float": 3}
        done = [action for action in actions if action.role not in ("out", "float") or action.cards]
        for earlier, later in pairwise(done):
            place, next_place = places.get(earlier.role, 1), places.get(later.role, 1)
            if place > next_place or place == next_place != 1:
                self.doubt(later.clauses[0].start, "a turn is one draw, then any plays, then one discard")
        self._check_shared_card(done)
        is_told = [action for action in actions if action.role or action.cards]
        for action in actions:
            if action not in is_told:
                self.doubt(action.clauses[0].start)
        # A lone card with no verb, at the very start, is probably the one drawn.
        starts = is_told[:1] if is_told and not is_told[0].role and len(is_told[0].cards) == 1 else []
        return sorted(is_told, key=lambda action: 0 if action in starts else places.get(action.role, 1))

    def _check_shared_card(self, actions: list[_Action]) -> None:
        """In `drew and discarded the king`, one card may be meant for both verbs."""
        if [action.role for action in actions] in (["draw", "discard"], ["get", "discard"]):
            first, last = (action.clauses[0] for action in actions)
            is_bare = not (actions[0].cards or first.marks or first.count) and first.verb is not None
            if first.cards and not (last.cards or last.count):
                self.doubt(last.start, "say which card was discarded")
                last.cards = [replace(mention) for mention in first.cards]
            elif is_bare and last.cards and last.follows_and:
                self.doubt(first.start, "it is not clear whether the card discarded is the one drawn")
                first.cards = [replace(mention) for mention in last.cards]

    # The moves that an action could be.

    def _moves(self, action: _Action, is_last: bool) -> list[Moves]:
        role, clause = action.role, action.clauses[0]
        if any(mention.card is MORE for mention in action.cards) or len(action.cards) > _MOST_IN_ONE_LIST:
            self.doubt(clause.start, "a turn needs a ? for each card that nobody noted")
            for each in action.clauses:
                each.cards = [mention for mention in each.cards if mention.card is not MORE][:SMALLEST_SPREAD]
        is_first = not self.last_named and clause is self.clauses[0]
        if role in ("draw", "take", "get") or (not role and is_first and len(action.cards) == 1):
            if not role:
                self.doubt(clause.start, "say what was done with this card")
            return self._acquired(action)
        self._resolve(action)
        cards = [mention.card for mention in action.cards]
        if role in ("out", "float"):
            end = EndTurn("out" if role == "out" else "float")
            return [(*moves, end) for moves in self._last_card(action)] if cards else [(end,)]
        if role == "swap":
            return [(self._swap(action),)]
        if role == "discard" and len(cards) < SMALLEST_SPREAD:
            if len(cards) > 1 or any(mention.stands_for for mention in action.cards):
                self.doubt(action.cards[-1].token, "only one card is discarded")
            return [(Discard(cards[0] if cards else UNKNOWN),)]
        if role == "discard" or (not role and len(cards) < SMALLEST_SPREAD):
            self.doubt(clause.start, "say what was done with " + ("these cards" if cards[1:] else "this card"))
        is_unplaced = role in ("put", "") or Sense.DOWN in action.marks
        is_lone = len(cards) == 1 and not action.cards[0].stands_for and not any(each.target for each in action.clauses)
        if len(cards) == 1 and action.cards[0].may_be_count:
            return self._card_or_count(action)
        if is_lone and is_unplaced and (is_last or not role):
            return self._last_card(action)
        return self._played(action)

    def _card_or_count(self, action: _Action) -> list[Moves]:
        """Return what `plays two hearts` could be."""
        card, as_card = action.cards[0].card, self._played(action)
        several = (Named(card_with(SUIT_FACES[card.suit])),) * card.rank
        placed = next((clause for clause in action.clauses if clause.target), None)
        if placed or len(several) < SMALLEST_SPREAD:
            return [*as_card, (Lay(several, self._target(placed) if placed else None),)]
        is_new = action.role == "meld" or bool(action.marks & {Sense.DOWN, Sense.SPREAD})
        return [(Meld(several),), *as_card] if is_new else [*as_card, (Meld(several),)]

    def _last_card(self, action: _Action) -> list[Moves]:
        if len(action.cards) > 1:
            return self._played(action)
        card = action.cards[0].card
        return [(Discard(card),), (Lay((Named(card),)),)]

    def _acquired(self, action: _Action) -> list[Moves]:
        role, marks, first = action.role, action.marks, action.clauses[0].start
        mentions = action.cards[:1] if Sense.ABOVE in marks else action.cards
        cards = tuple(mention.card for mention in mentions)
        for mention in action.cards:
            if mention.token.sense in (Sense.IT, Sense.THEM) or mention.stands_for:
                self.doubt(mention.token)
            self._check_bare_number(mention)
        if Sense.NUMBER in marks and cards[1:]:
            self.doubt(mentions[0].token, f"'{mentions[0].token.text}' could be a number of cards, or a rank")
        self.last_named = list(cards[:1] if Sense.DEEPEST in marks else cards)
        self.in_hand = [mention.card for mention in action.cards]
        counted = next((clause.count for clause in action.clauses if clause.count), None)
        count = counted.value if counted else len(cards)
        if role == "draw" or (role != "take" and count <= 1):
            if count > 1 or len(cards) > 1 or Sense.WHOLE in marks:
                self.doubt(counted or first, "only one card is drawn from the stock")
            ways: list[Move] = [Draw(cards[0] if cards else UNKNOWN), Take(cards[:1])]
            return [(move,) for move in (ways[:1] if role == "draw" else ways[::-1])]
        if not cards:
            if counted and counted.sense is Sense.RANK:
                self.doubt(counted, f"'{counted.text}' could be a number of cards, or a card of that rank")
                return [(Take(count=count),), (Take((card_of(count),)),)]
            is_whole = Sense.WHOLE in marks or (not counted and _is_the_pile(action))
            if not is_whole and not counted and marks & {Sense.DEEP, Sense.DEEPEST}:
                self.doubt(first, "say how deep the take was")
            return [(Take(count=count or (WHOLE_PILE if is_whole else 1)),)]
        if len(cards) == 1:
            if count > 1 and not marks & {Sense.DEEPEST, Sense.ABOVE}:
                self.doubt(mentions[0].token, "say which card was the deepest, as in 'down to the 7 of hearts'")
            return [(Take((*cards, *[UNKNOWN] * (count - 1))),)]
        if count != len(cards) or (Sense.DEEPEST in marks and not counted):
            self.doubt(first, "name the deepest card, or all of them")
            return [(Take((card,)),) for card in cards]
        if UNKNOWN in cards:
            return [(Take(cards),)]
        orders = permutations(cards) if len(cards) <= SMALLEST_SPREAD else (cards, cards[::-1])
        return [(Take(order),) for order in dict.fromkeys(orders)]

    def _check_bare_number(self, mention: Mention) -> None:
        if _is_bare_number(mention):
            self.doubt(mention.token, f"'{mention.token.text}' could be a number of cards, or a card of that rank")

    def _check_count(self, mention: Mention, *, is_alone: bool) -> None:
        """In a list, `4 spades` is plainly a card."""
        if mention.may_be_count and (is_alone or mention.token.text.isalpha()):
            self.doubt(mention.token, f"this could be the {mention.card}, or {mention.card.rank} cards of that suit")

    def _resolve(self, action: _Action) -> None:
        """Put cards in place of `it`, `them` and `the four`, and of an object that is left out."""
        clause = action.clauses[0]
        if not action.cards and action.role in ("lay", "swap") and len(self.last_named) == 1 and not clause.count:
            clause.cards = [Mention(replace(clause.start, sense=Sense.IT))]
        for each in action.clauses:
            each.cards = [known for mention in each.cards for known in self._meant(mention)]
        for mention in action.cards:
            if mention.card in self.in_hand:
                self.in_hand.remove(mention.card)
        if action.role == "swap":
            self.in_hand.append(JOKER)
        if action.cards or action.role == "swap":
            self.last_named = []

    def _meant(self, mention: Mention) -> list[Mention]:
        token = mention.token
        if token.sense in (Sense.IT, Sense.THEM):
            is_plural = token.sense is Sense.THEM
            cards = self.last_named if self.last_named and (len(self.last_named) > 1) == is_plural else None
            if cards is None:
                self.doubt(token, f"it is not clear which card{'s' * is_plural} '{token.text}' means")
                cards = (self.in_hand if is_plural else self.in_hand[-1:]) or [UNKNOWN]
            return [replace(mention, card=card) for card in cards]
        same_rank = {card for card in self.in_hand if card.rank == mention.card.rank}
        if mention.lacks_suit and token.articles == {"the"} and len(same_rank) == 1 and not mention.is_remark:
            mention.card = same_rank.pop()
        return [mention]

    def _target(self, clause: Clause) -> Target | None:
        if clause.target == "the same":
            if self.last_spread is None:
                self.doubt(clause.start, "it is not clear which spread is meant")
            return self.last_spread
        assert not isinstance(clause.target, str)
        self.last_spread = clause.target
        return None if clause.target == Described() else clause.target

    def _swap(self, action: _Action) -> Swap:
        given = [mention.card for mention in action.cards if mention.card not in (JOKER, SOME_WILD)]
        clause = action.clauses[0]
        says_wild = any(each.wants_wild for each in action.clauses) or (clause.verb and "swap" in clause.verb.text)
        if len(given) > 1 or not says_wild or action.marks & {Sense.STOCK, Sense.PILE}:
            self.doubt(clause.start, "a swap gives one card for the wild that stands for it")
        return Swap(given[0] if given else UNKNOWN, self._target(clause))

    def _played(self, action: _Action) -> list[Moves]:
        """Return the ways that a list of cards could fall into new spreads and a lay-off."""
        clauses, start = action.clauses, action.clauses[0].start
        parts = parts_of(clauses)
        placed = next((clause for clause in clauses if clause.target), None)
        target, is_placed = self._target(placed) if placed else None, placed is not None
        if not parts:
            count = next((clause.count.value for clause in clauses if clause.count), 0)
            is_new = action.role == "meld" or (Sense.DOWN in action.marks and not count) or count >= SMALLEST_SPREAD
            if (is_new or action.role != "lay" or not clauses[0].verb) and not count:
                self.doubt(start, "say which cards were played, with a ? for each that nobody noted")
            suit = next((clause.suit for clause in clauses if clause.suit), "")
            cards = (Named(card_with(SUIT_FACES[suit]) if suit else UNKNOWN),) * (
                count or (SMALLEST_SPREAD if is_new else 1)
            )
            return [(Meld(cards) if is_new and not is_placed and action.role != "lay" else Lay(cards, target),)]
        self._check_list(action, is_placed, [mention for part in parts for mention in part.cards])
        only_lays = action.role == "lay" and (not is_placed or len(clauses) == 1 or clauses[0].action is Sense.ADD)
        ways: list[Moves] = [
            (*map(Meld, spreads), *([Lay(rest, target)] if rest else []))
            for spreads, rest in ([((), named_in(parts))] if only_lays else divisions(parts))
            if (bool(rest) if is_placed else not rest or self._may_lay_off(action, spreads, rest))
        ]
        if not ways:
            cards = named_in(parts)
            ways = [(Lay(cards, target) if is_placed or len(cards) < SMALLEST_SPREAD else Meld(cards),)]
            spreads, rest = divisions(parts)[0]
            if spreads:
                self.doubt(action.cards[-1].token, "say what was done with this card")
                ways = (
                    [(*map(Meld, spreads), Lay(rest) if len(rest) < SMALLEST_SPREAD else Meld(rest))] if rest else ways
                )
            if (action.role == "meld" or len(cards) > 1) and len(cards) < SMALLEST_SPREAD and not is_placed:
                self.doubt(start, "a new spread needs at least three cards")
                ways = [*((Meld((Named(card), *cards)),) for card in self.in_hand[:1] if cards[1:]), *ways]
        if not is_placed and isinstance(last := ways[0][-1], Meld):
            self.last_spread = next((named.card for named in last.cards if named.card.suit), None)
        return ways

    def _may_lay_off(self, action: _Action, spreads: Sequence[object], rest: tuple[Named, ...]) -> bool:
        """Return whether cards that are not said to go anywhere may have been laid off."""
        is_new = action.role == "meld" or Sense.DOWN in action.marks
        return not is_new or (len(rest) < SMALLEST_SPREAD and not spreads and action.role != "meld")

    def _check_list(self, action: _Action, is_placed: bool, mentions: list[Mention]) -> None:
        """Doubt whatever could be a word about the cards, and not one more of them."""
        plays = (clause for clause in self.clauses if clause.action in (None, Sense.MELD, Sense.PLAY, Sense.PUT))
        played = {
            m.card.rank
            for clause in plays
            for m in clause.cards
            if m.card.suit and not clause.target and not clause.marks & {Sense.PILE, Sense.STOCK}
        }
        for mention in mentions:
            is_bare = mention.lacks_suit and "a" not in mention.token.articles and any(m.card.suit for m in mentions)
            is_repeated = mention.copies and mention.card.rank in played and not is_placed
            if is_bare or is_repeated or mention.is_remark:
                self.doubt(mention.token)
        if len(mentions) == 1 and not is_placed:
            self._check_bare_number(mentions[0])
        for mention in mentions if len(mentions) < SMALLEST_SPREAD else ():
            self._check_count(mention, is_alone=not mentions[1:])
        for clause in action.clauses:
            suitless = [mention for mention in clause.cards if mention.copies >= SMALLEST_SPREAD]
            if suitless and any(mention.follows_with and not mention.copies for mention in clause.cards):
                self.doubt(suitless[0].token, "it is not clear whether the wild is one of those cards, or one more")
            if clause.count and clause.count.value != len(mentions):
                self.doubt(clause.count)


def _is_bare_number(mention: Mention) -> bool:
    return bool(mention.lacks_suit and mention.token.count and not mention.token.articles)


def _is_pick_up(clause: Clause) -> bool:
    return clause.verb is not None and clause.verb.text.startswith("pick") and Sense.UP in clause.marks


def _is_the_pile(action: _Action) -> bool:
    """Return whether the pile itself was taken, and not something from it."""
    return (
        action.clauses[0].verb is not None
        and Sense.PILE in action.marks
        and Sense.FROM not in action.marks
        and Sense.TOP not in action.marks
    )


def _tidied(moves: Moves) -> Moves:
    """Return a turn with `out` said only once."""
    return tuple(move for at, move in enumerate(moves) if not isinstance(move, EndTurn) or move not in moves[at + 1 :])
