import pytest

from archive.store.caches import digest_of_text, recall, remember
from engine.cards import DECK, JOKER, MORE, SOME_WILD, UNKNOWN


def test_every_kind_of_card_comes_back_as_itself(tmp_path):
    cards = [*DECK, JOKER, UNKNOWN, SOME_WILD, MORE]
    remember(tmp_path / "cache", cards)
    assert recall(tmp_path / "cache") == cards


@pytest.mark.parametrize("function", [print, digest_of_text])
def test_a_cache_that_would_call_a_function_is_not_there(function, tmp_path):
    class Call:
        def __reduce__(self):
            return function, ("called",)

    remember(tmp_path / "cache", [Call()])
    assert (tmp_path / "cache").exists() and recall(tmp_path / "cache") is None
