"""The family's people, and the names that they go by: 1990's "Mom" is today's "Gran"."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from engine.notation.keys import name_fault
from engine.notation.text import fold, partners_in, plain, tidy_name, unaccented
from engine.privacy.names import Hider
from engine.wording import nearest

_EARLIEST, _LATEST = 0, 9999
_SPAN = re.compile(
    r"(?P<only>\d{4})"
    r"|(?:from |since )?(?P<first>\d{4})?(?: ?- ?|(?:^| )(?:to|until|till) )(?P<last>\d{4})?"
    r"|(?:from|since) (?P<since>\d{4})"
)
_ENDS_IN_YEARS = re.compile(r"(.*?) *\(([^()]*\d[^()]*)\)")


class PeopleError(ValueError):
    """A list of people that makes no sense."""


class OtherName(NamedTuple):
    """`name` means `person` in the games of these years, both included."""

    person: str
    name: str
    first_year: int = _EARLIEST
    last_year: int = _LATEST

    @property
    def has_span(self) -> bool:
        return (self.first_year, self.last_year) != (_EARLIEST, _LATEST)

    @property
    def years(self) -> str:
        """When it holds, in words, or nothing if it always does."""
        first, last = self.first_year, self.last_year
        if first == _EARLIEST or last == _LATEST:
            return f"from {first}" * (first != _EARLIEST) + f"until {last}" * (last != _LATEST)
        return f"in {first}" if first == last else f"from {first} to {last}"

    def holds_in(self, year: int | None) -> bool:
        return not self.has_span if year is None else self.first_year <= year <= self.last_year


class People:
    """Made from each person's own name and their other names, as in `{"Gran": ["Ruth", "Mom (until 1995)"]}`."""

    def __init__(self, other_names: Mapping[str, Sequence[str]] | None = None) -> None:
        self._meanings: dict[str, list[OtherName]] = {}
        self.names = tuple(_checked(name) for name in other_names or {})
        for person in self.names:
            self._add(OtherName(person, person))
        for person, texts in zip(self.names, (other_names or {}).values(), strict=True):
            for text in texts:
                self._add(_other_name(person, text))

    def _add(self, new: OtherName) -> None:
        meanings = self._meanings.setdefault(fold(new.name), [])
        for old in meanings:
            overlap = old.first_year <= new.last_year and new.first_year <= old.last_year
            if old.person != new.person and old.has_span == new.has_span and overlap:
                raise PeopleError(
                    f"'{new.name}' would mean both {old.person} and {new.person}; give it years that do not overlap, "
                    f'as in "{new.name} (until 1995)"'
                )
        meanings.append(new)
        meanings.sort(key=lambda meaning: not meaning.has_span)  # Within its years, a span outranks the rest.

    def name_of(self, name: str, year: int | None) -> str:
        """The own name of whoever was called this in that year. A name that is nobody's stays as it is."""
        if len(partners := partners_in(name)) > 1 and not self.knows(name):
            return " & ".join(self.name_of(partner, year) for partner in partners)
        return next((other.person for other in self._meanings.get(fold(name), ()) if other.holds_in(year)), name)

    def at_one_table(self, names: Iterable[str], year: int | None) -> dict[str, str]:
        """Each player's own name. Two players are never one person, so names that would clash stay as written."""
        own = {name: self.name_of(name, year) for name in names}
        while True:
            taken = [fold(person) for person in own.values()]
            clashing = [name for name, person in own.items() if name != person and taken.count(fold(person)) > 1]
            if not clashing:
                return own
            own |= {name: name for name in clashing}

    def without_hidden(self, hider: Hider) -> People:
        """Return these people as a site may know them. Linking a hidden name to any other would give it away."""
        public = People()
        own = {name: shown for name in self.names if not hider.is_hidden(shown := hider.person(name))}
        public.names = tuple(own.values())
        for other in (other for meanings in self._meanings.values() for other in meanings if other.person in own):
            if other.name == other.person or hider.person(other.name) == other.name:
                meanings = public._meanings.setdefault(fold(hider.person(other.name)), [])
                meanings.append(other._replace(person=own[other.person], name=hider.person(other.name)))
        return public

    def other_names(self, person: str) -> list[OtherName]:
        """Return what else someone is called, apart from their own name."""
        others = (other for meanings in self._meanings.values() for other in meanings)
        return [other for other in others if fold(other.person) == fold(person) != fold(other.name)]

    def knows(self, name: str) -> bool:
        """Whether this is anyone's name, in any year."""
        return fold(name) in self._meanings

    @property
    def every_name(self) -> list[str]:
        return [meanings[-1].name for meanings in self._meanings.values()]


def _checked(name: str) -> str:
    name = tidy_name(name)
    if fault := name_fault(name) if fold(name) else "is not a name":
        raise PeopleError(f"'{name}' {fault}")
    return name


def _other_name(person: str, text: str) -> OtherName:
    text = tidy_name(text)
    dated = _ENDS_IN_YEARS.fullmatch(text)
    span = _SPAN.fullmatch(plain(dated[2]).strip().lower()) if dated else None
    if not dated and not re.search(r"\d{4}", text):
        return OtherName(person, _checked(text))
    if not dated or not span:
        raise PeopleError(
            f'cannot read the years in \'{text}\'; write "Mom (1960-1995)", "Mom (until 1995)" or "Mom (from 1996)"'
        )
    first = int(span["only"] or span["first"] or span["since"] or _EARLIEST)
    last = int(span["only"] or span["last"] or _LATEST)
    if last < first:
        raise PeopleError(f"the years in '{text}' end before they start")
    return OtherName(person, _checked(dated[1]), first, last)


def without_years(other_name: str) -> str:
    dated = _ENDS_IN_YEARS.fullmatch(other_name.strip())
    return dated[1] if dated else other_name


def with_years_of(other_name: str, name: str) -> str:
    """Return `Mum (until 1995)` for `Mom (until 1995)` and `Mum`."""
    return other_name.replace(without_years(other_name), name, 1)


def bare_name(text: str) -> str:
    """The form in which `Zoë` and `zoe` are equal."""
    return unaccented(fold(text))


def slip_for(name: str, known: Iterable[str]) -> str | None:
    """`Gram` may be a slip for `Gran`, and `Mmo` for `Mom`. `Tom` is somebody else."""
    bare, by_bare = bare_name(name), {bare_name(other): other for other in known}
    jumbled = (other for other in by_bare if other[:1] == bare[:1] and sorted(other) == sorted(bare))
    match = nearest(bare, by_bare, cutoff=0.75) or next(jumbled, None)
    return by_bare[match] if match else None


def clashes_at_table(players: Sequence[str], year: int | None, people: People) -> Iterator[tuple[str, str]]:
    """Yield each name that the settings make the same person as another player, with what to say of it."""
    for name, own in people.at_one_table(players, year).items():
        if own != (person := people.name_of(name, year)):
            yield name, f"'{name}' and another player are both {person} in rummy.toml, so they are counted apart"


def doubts_at_table(players: Sequence[str], year: int | None, people: People) -> Iterator[tuple[str, str]]:
    """The doubtful names of one game, each with the reason, going by the settings alone."""
    yield from clashes_at_table(players, year, people)
    own = [name for player in people.at_one_table(players, year).values() for name in partners_in(player)]
    absent = [other for other in people.every_name if people.name_of(other, year) not in own]
    for player in players:
        for name in partners_in(player):
            if not people.knows(name) and (known := slip_for(name, absent)):
                yield player, close_to(name, known)


def close_to(name: str, known: str) -> str:
    remedy = "correct it with rummy rename, or add it under [people] in rummy.toml"
    return f"'{name}' is a new name, close to '{known}'; {remedy}"
