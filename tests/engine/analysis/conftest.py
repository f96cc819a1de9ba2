import textwrap

import pytest

from archive.catalogue.analyses import analyse_game
from benchmarks._transcriptions import replayed


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def analysed(cache):
    """Analyses a record, which has to be valid unless the test says otherwise. Its first line is line 1."""

    def analyse(text, valid=True):
        game = replayed(textwrap.dedent(text).lstrip("\n"))
        assert game.valid == valid, game.problems
        return analyse_game(game, cache)

    return analyse
