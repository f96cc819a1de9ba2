"""Random evenings at the score pad: a rule set, and the taps. They know nothing of what the pad will make of them."""

from random import Random

from engine.rules import with_option
from engine.rules.ruleset import OFFERED
from engine.table.lookups import scoring_table

SCORING_OPTIONS = {
    "decks": ["1", "2", "4"],
    "jokers": ["0", "1", "4"],
    "deal": ["turn-up", "2", "13"],
    "wild": ["none", "dealt", "dealt-back", "dealer", "2", "A", "Q"],
    "ace": ["low", "high", "either", "wrap"],
    "going-out": ["discard", "either"],
    "caught": ["to-winner", "subtract"],
    "out-bonus": ["0", "25", "7"],
    "joker": ["0", "25"],
    "wild-card": ["0", "20"],
    "low-ace": ["1", "5"],
    "table-joker": ["as-card", "as-card", "30"],
    "A": ["1", "20"],
    "7": ["0", "17"],
    "QS": ["10", "40"],
    "AH": ["75"],
    "JD": ["0"],
}
ENDINGS = {
    "target": ["none", "50", "300", "1000"],
    "hands": ["none", "2", "5"],
    "win": ["highest", "going-out", "lowest"],
    "tie": ["play-on", "shared"],
}
NAMES = ["Mom", "Dad", "Aunt Sue", "Zoë", "小明", "Player 1", "Player 12", "O'Neil", "Ann & Bob", "__proto__", "<b"]
FIGURES = ["0", "0", "5", "50", "125", "100+35", "60-25", "-40", "7", "5+"]
NOTES = [
    "What a hand",
    "Game #3 # twice",
    "[[Ray]] came by",
    "Score: 5 (sic)",
    "two\nlines",
    '"Well!"',
    "> @1:00 (public)",
]


def evening(seed):
    random = Random(seed)
    rules = OFFERED[random.choice([*OFFERED, "hillbilly", "dirty-dora"])]
    options = {**SCORING_OPTIONS, **ENDINGS} if rules.has_cards else ENDINGS
    house = {option: random.choice(options[option]) for option in random.sample(list(options), random.randrange(5))}
    is_close = seed % 20 == 0  # Ties are otherwise too rare.
    house |= {"hands": "2", "tie": random.choice(ENDINGS["tie"])} if is_close else {}
    for option, value in house.items():
        rules = with_option(rules, option, value)
    table = {"name": rules.name, "title": rules.title, **scoring_table(rules)}
    table["house"] = ", ".join(f"{option} = {value}" for option, value in house.items())
    taps = _Taps(random, table, random.sample(NAMES, random.randint(2, 5)), is_close)
    setup = {"id": f"{seed:08x}", "rules": table, "names": taps.seats, "title": "", "ending": table["ending"]}
    for number in range(random.randint(1, 7)):
        taps.hand(number)
    return {"house": house, "setup": setup, "taps": taps.made}


class _Taps:
    def __init__(self, random, table, seats, is_close):
        self.random, self.table, self.seats, self.is_close, self.made = random, table, seats, is_close, []

    def tap(self, do, **about):
        self.made.append({"do": do, **about})

    def perhaps(self, chance):
        return self.random.random() < chance

    def hand(self, number):
        random = self.random
        self.tap("playOn" if self.perhaps(0.5) else "endIfWon")
        self.aside()
        self.count()
        self.aside()
        if self.perhaps(0.3):
            self.tap("send")
        if self.perhaps(0.3):
            self.tap("fix", at=random.randint(0, number))
            self.aside()
            self.count(is_fix=True)
            self.tap("cancelFix")
        if self.perhaps(0.05):
            self.tap("removeHand", at=random.randint(0, number))
        if self.perhaps(0.3):
            self.tap("undoAndRedo", steps=random.randint(1, 30))
        if self.perhaps(0.1):
            self.made += [{"do": "undo"}] * random.randint(1, 6)

    def aside(self):
        random = self.random
        if self.perhaps(0.15):
            kept = [name for name in self.seats if self.perhaps(0.8)]
            self.seats = list(dict.fromkeys([*kept, *random.sample(NAMES, 2)]))[:6]
            self.tap("seats", names=self.seats)
        if self.perhaps(0.1):
            self.tap("adjust", name=random.choice(self.seats), points=random.choice([-100, -5, 50, 400]))
        if self.perhaps(0.1):
            self.tap("note", text=random.choice(NOTES), isPrivate=self.perhaps(0.3))
        if self.perhaps(0.05):
            self.tap("dealer", value=random.choice(self.seats))
        if self.perhaps(0.1):
            self.tap(random.choice(["startClock", "startClock", "stopClock"]))
        if self.perhaps(0.1):
            self.tap("silence", seconds=120)
        if self.perhaps(0.03):
            self.tap("removeAside", hand=random.randint(1, 3), at=0)
        if self.perhaps(0.03):
            self.tap("rename", name=self.seats[0], to=(new := f"Kid {random.choice('ABC')}"))
            self.seats = list(dict.fromkeys([new, *self.seats[1:]]))
        if self.perhaps(0.05):
            option = random.choice(list(ENDINGS))
            value = random.choice(ENDINGS[option])
            value = None if value == "none" else int(value) if value.isdigit() else value
            self.tap("about", title=random.choice(["", "Eve # 2"]), ending=self.table["ending"] | {option: value})

    def count(self, is_fix=False):
        random, table = self.random, self.table
        self.tap("out", value=random.choice([*self.seats, *self.seats, ""]))
        way = (
            random.choice(["scores", "points", "cards", "cards"])
            if table["hasCards"] and not self.is_close
            else "scores"
        )
        if table["wilds"] and (way == "cards" or self.perhaps(0.5)):
            self.tap("wild", value=random.choice(table["wilds"])["rank"])
        self.tap("way", value=way)
        fields = []
        for _ in range(12):
            fields.append([])
            if way == "cards" and self.perhaps(0.9):
                cards = [*table["keys"]["played"], *table["keys"]["jokerAs"][::3], *table["keys"]["caught"][-1:]]
                fields[-1] += ({"do": "card", "value": random.choice(cards)} for _ in range(random.randrange(9)))
                fields[-1] += [{"do": "erase"}] * self.perhaps(0.1)
            if way != "cards" or self.perhaps(0.1):
                typed = random.choice(FIGURES[: 3 if self.is_close else None])
                fields[-1] += ({"do": "key", "value": key} for key in typed)
        self.tap("fill", fields=fields[: random.randint(1, 2) if is_fix else None])


# Feeds the taps to the pad's own code. A few stand for several, where that depends on how far the game has got.
PLAY = """([evenings, limits]) => evenings.map(({ setup, taps }) => {
  let now = Date.UTC(2026, 11, 24, 19);
  let game = padGame.start(setup, limits, now);
  const [sent, faults] = [[], []];
  const tap = (action) => {
    try {
      game = padGame.act(game, action, limits, (now += 7000));
      return true;
    } catch (error) {
      if (!(error instanceof PadRefusal)) throw error;
    }
  };
  for (const action of taps) {
    if (["undoAndRedo", "fix"].includes(action.do)) game = JSON.parse(JSON.stringify(game)); // As a reload does.
    if (action.do === "endIfWon" && padGame.stageOf(game) === "won") break;
    if (action.do === "send") sent.push(padRecord.textOf(game));
    else if (action.do === "undoAndRedo") {
      const [before, steps] = [JSON.stringify(game.sheet), Math.min(action.steps, game.past.length)];
      for (const way of ["undo", "redo"]) for (let step = 0; step < steps; step++) tap({ do: way });
      if (JSON.stringify(game.sheet) !== before) faults.push("redo did not put it back");
    } else if (action.do === "fill") {
      const { hands } = game.sheet;
      for (let at = 0; at < 13 && game.sheet.hands === hands; at++) {
        action.fields[at]?.forEach(tap);
        if (!tap({ do: "next" })) tap({ do: "none" });
      }
    } else tap(action);
  }
  const ledger = padScoring.ledgerOf(game.rules, game.sheet);
  return {
    faults, sent: [...sent, padRecord.textOf(game)],
    totals: [...ledger[ledger.length - 1].totals],
    winners: padScoring.winnersIn(ledger),
    dealers: ledger.slice(0, -1).map(({ dealer }) => dealer),
    ways: game.sheet.hands.map(({ way }) => way),
  };
})"""
