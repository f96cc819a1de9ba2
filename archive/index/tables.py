"""The index's tables."""

from sqlmodel import Field, SQLModel


class Version(SQLModel, table=True):
    """One row: the program and the settings that the index was made with."""

    stamp: str = Field(primary_key=True)


class Game(SQLModel, table=True):
    file: str = Field(primary_key=True)
    stamp: str  # changes when the file does
    summary: str  # a GameSummary, as JSON
