"""Whatever is typed, the record stays sound, and the recorder's quick replay agrees with a whole one."""

from random import Random

import pytest

from archive.checking import game_json
from archive.recorder.dialogue import Dialogue
from archive.recorder.evening import Setup, write_header
from archive.recorder.sitting import Sitting
from archive.store.folder import Archive
from archive.store.session import Session
from engine import parse, replay
from engine.rules import BUILT_IN
from tests.archive.recorder.conftest import ScriptedScreen

FITTING = {
    "dealer": "a|b|c|?|",
    "face-up": "2c|3|2 ...|?|2c 3c 4c",
    "wild": "7|q|?|as 7h|a|none|jk 7 sic",
    "upcard": "none|9d|?|9",
    "turn": "?|?|kd|t|t2|d|m ? ? ?|m 5h 6h jk|m 2c 3c 4c, ?|l ?|l jk, ?|l 7h on spread 1 sic|s 7h|f|x ?|? out",
    "out": "a|b|c|nobody",
    "table": "0|165|150|as ah ad|k k k|?|jk=8 8 8|100+5",
    "caught": "0|30|5|qs|?|7 8|? ?",
    "won": "play on|undo",
    "broken": "undo|next",
}
ANY_TIME = (
    "undo|undo|redo|sic|sic|turns|pad|next|sheet|fix|fix 1|fix 2|fix line 9|fix line 2|delete|done|||n|join Di|"
    "join Ed before b|leave c|leave di|seats Bo Al Cy|score 100 50 5|score 300 0 ?|adjust Al -100|adjust Zed +5|"
    "dealer b|dealer c sic|wild 9|dealt a 2c ...|out nobody|note [/x] #y|say al hi|say|clock|stop the clock|photo x|"
    "Total: 100 100 100 (sic)|Total: Al 50|Winner: Al|Hand|Hand 7|Gap|Out: Bo|Al: draw, discard 2C|Cy: caught 5H|"
    "Upcard: 9D|House: target = 200|House: ace = no|Rules: rummy-500|Notation: 2|@0:10 Private|@x|>|#|\x07|+|,|=|…|"
    "7|9999999999|²|, ,|t0|m|(sic)|restore|help|\udcff|note \x1b[2J|# \x00|Players: Al|Al: table 5 points (sic)"
)


def summary(game):
    return game_json("", game), [(hand.dealer, hand.totals) for hand in game.hands], game.carried, game.record.lines


@pytest.mark.parametrize("seed", range(6))
def test_random_entries(game, seed):
    random = Random(seed)
    book = Session(Archive.around(game), game)
    write_header(book, Setup(list(BUILT_IN)[seed % 3], ("Al", "Bo", "Cy")))

    def entries():
        for _ in range(150):
            choices = FITTING[sitting.stage.question.topic] if random.random() < 0.65 else ANY_TIME
            entry = random.choice(choices.split("|"))
            yield check
            yield entry

    def check(screen):
        assert game.read_text(encoding="utf-8").splitlines() == book.lines
        assert summary(book.game) == summary(replay(parse("\n".join(book.lines)), advise=False))
        assert book.game.valid or any("anyway" in prompt for prompt in screen.prompts)
        if screen.suggest:
            screen.suggest(random.choice(ANY_TIME.split("|") + FITTING["turn"].split("|")))

    sitting = Sitting(book, ScriptedScreen(entries()))
    Dialogue(sitting).run()
    assert len(sitting.screen.prompts) > 150
