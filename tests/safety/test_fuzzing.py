"""Damaged files are read, or refused in plain words. For a long run, set THOROUGH=1."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, note, settings
from hypothesis import strategies as st

from tests.conftest import THOROUGH
from tests.safety.parsers import PARSERS


@pytest.mark.parametrize("name", PARSERS)
@settings(max_examples=10_000 if THOROUGH else 50, derandomize=not THOROUGH)
@given(random=st.randoms(use_true_random=True), blows=st.integers(0, 6))
def test_a_damaged_file_keeps_its_meaning_or_is_refused(name, random, blows):
    parser = PARSERS[name]
    text = random.choice(parser.samples)
    for _ in range(blows):
        text = parser.damaged(text, random)
    note(text)
    with TemporaryDirectory() as folder:
        parser.check(text, Path(folder))
