from __future__ import annotations

import textwrap
from pathlib import Path

import click

from archive.cli.common import json_option, print_json, print_table, rules_option_value
from archive.store.folder import Archive
from engine.rules.words import describe


@click.command("rules")
@click.argument("name", required=False)
@json_option
def command(name: str | None, as_json: bool) -> None:
    """Print a rule set in plain words, or list the rule sets.

    \b
    Example:
      rummy rules dirty-dora
    """
    settings = Archive.around(Path()).settings
    if name is None:
        choices = [{"name": rules.name, "title": rules.title} for rules in settings.rule_sets.values()]
        if as_json:
            print_json({"rules": choices})
        else:
            print_table([("Name", "Game"), *((choice["name"], choice["title"]) for choice in choices)])
            click.echo("\nTo read one: rummy rules NAME")
        return
    rules = rules_option_value(name, settings)
    if as_json:
        print_json({"name": rules.name, "title": rules.title, "sections": [s._asdict() for s in describe(rules)]})
        return
    click.secho(rules.title, bold=True)
    for heading, sentences in describe(rules):
        click.secho(f"\n{heading}", bold=True)
        for sentence in sentences:
            click.echo(textwrap.fill(sentence, 80, initial_indent="  - ", subsequent_indent="    "))
