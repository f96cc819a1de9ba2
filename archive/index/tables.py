"""The index's tables. Text that is searched is kept without capitals or accents."""

from sqlmodel import Field, SQLModel


class Stamp(SQLModel, table=True):
    """What the index was made with: one row for the program and the rules, and one for the people."""

    subject: str = Field(primary_key=True)
    digest: str


class Game(SQLModel, table=True):
    file: str = Field(primary_key=True)  # as JSON: SQLite refuses a name that is not Unicode, and a file can have one
    stamp: str  # changes when the file does
    date: str = Field(index=True)  # as much of 1990-12-24 as is known
    rules: str | None = Field(index=True)
    place: str
    words: str  # the title, place, notes, talk and stories
    summary: str  # a GameSummary with the names as written, as JSON


class Seat(SQLModel, table=True):
    """Someone played in a game."""

    file: str = Field(primary_key=True, foreign_key="game.file")
    name: str = Field(primary_key=True)  # as the record has it, folded
    person: str = Field(index=True)  # their own name, folded
