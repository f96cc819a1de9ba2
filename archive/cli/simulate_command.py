from __future__ import annotations

from pathlib import Path

import click

from archive.cli.common import NEW_FOLDER, rules_option_value, tell
from archive.errors import ArchiveError
from archive.store.files import stem_for
from archive.store.folder import Archive
from archive.store.records import RecordFile
from engine.players.simulation import simulate
from engine.rules import RulesError
from engine.wording import counted


@click.command("simulate")
@click.option("--rules", "name", metavar="NAME", help="The rule set. [default: the archive's, or hillbilly]")
@click.option("--players", type=int, default=4, show_default=True)
@click.option("--games", type=click.IntRange(min=1), default=1, show_default=True)
@click.option("--seed", type=int, default=1, show_default=True, help="The same seed gives the same games.")
@click.option(
    "-o", "--output", type=NEW_FOLDER, help="The folder to write records to. Without it, one game is printed."
)
def command(name: str | None, players: int, games: int, seed: int, output: Path | None) -> None:
    """Have bots play whole games, and write them as records.

    \b
    Example:
      rummy simulate --rules hillbilly --players 4 --games 10 --seed 1 -o practice
    """
    if output is None and games > 1:
        raise click.UsageError("several games need a folder to go in: add -o FOLDER")
    settings = Archive.around(Path()).settings
    rules = rules_option_value(name or settings.default_rules or "hillbilly", settings)
    for number in range(1, games + 1):
        try:
            text = simulate(rules, players, f"{seed}-{number}", f"Simulated game {number} (seed {seed})")
        except RulesError as error:
            raise click.UsageError(str(error)) from None
        if output is None:
            click.echo(text, nl=False)
        else:
            _save(output / f"{stem_for(rules.name, 'game')}-{players}p-seed{seed}-{number:04}.rummy", text)
    if output:
        tell(f"Wrote {counted(games, 'game')} to {output}")


def _save(path: Path, text: str) -> None:
    if path.exists():
        if RecordFile.open(path).lines != text.splitlines():
            raise ArchiveError(f"{path} already exists with something else in it, and was left alone")
        return
    RecordFile(path).saved_as(text.splitlines())
