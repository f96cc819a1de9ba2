"""`python -m benchmarks._bot_hands` plays the analyser's shipped hands again, as a change to the bot calls for."""

import gzip
import json
from pathlib import Path

from engine.analysis import samples
from engine.rules import BUILT_IN

if __name__ == "__main__":
    for name, rules in BUILT_IN.items():
        for players in range(2, rules.most_players + 1):
            sample = samples.play_sample(samples.rules_of_play(rules, players), players, samples.SHIPPED_HANDS)
            fields = {"weights": sample.weights, "outs": sample.outs, "scores": sample.scores}
            path = Path(samples.__file__).with_name("bot_hands") / f"{name}-{players}.json.gz"
            path.write_bytes(gzip.compress(json.dumps(fields, separators=(",", ":")).encode(), mtime=0))
            print(f"{name} for {players}: {len(sample.scores):,} hands", flush=True)
