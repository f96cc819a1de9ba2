from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

import click

from archive.building import build
from archive.cli.common import NEW_FOLDER, archive_argument, print_json, tell
from archive.cli.progress import progress_bar
from archive.folder import Archive
from archive.publication.plan import Notice, make_plan
from archive.publication.preview import preview
from archive.reports import printable
from engine.wording import counted

output_option = click.option(
    "-o", "--output", type=NEW_FOLDER, default="site", show_default=True, help="The folder to build the site in."
)


@click.command("build")
@archive_argument
@output_option
@click.option("--dry-run", is_flag=True, help="Only list what would be published and withheld.")
@click.option("--json", "as_json", is_flag=True, help="With --dry-run, print that list as JSON.")
def command(folder: Path, output: Path, dry_run: bool, as_json: bool) -> None:
    """Make the family's site from an archive.

    The exit status is 1 if a record has an error. The rest of the site is built all the same.

    \b
    Example:
      rummy build --dry-run
      rummy build -o site
    """
    if as_json and not dry_run:
        raise click.UsageError("--json goes with --dry-run")
    archive = Archive.around(folder)
    if dry_run:
        raise SystemExit(_dry_run(archive, as_json))
    has_errors = build_and_report(archive, output)
    click.echo(f"To see it, open this in a browser: {(output / 'index.html').resolve().as_uri()}")
    raise SystemExit(int(has_errors))


def build_and_report(archive: Archive, output: Path) -> bool:
    """Gives whether there were errors."""
    built = build(archive, output, progress_bar)
    has_errors = _report(built.notices)
    withheld = f", and withheld {built.withheld}" if built.withheld else ""
    click.echo(f"Published {counted(built.published, 'record')} in {output / 'index.html'}{withheld}.")
    return has_errors


def _report(notices: Iterable[Notice]) -> bool:
    notices = list(dict.fromkeys(notices))
    for notice in notices:
        tell("\n".join(map(printable, notice.text.split("\n"))))
    if has_errors := any(notice.is_error for notice in notices):
        tell("'rummy check' explains each error, and how to mend it.")
    return has_errors


def _dry_run(archive: Archive, as_json: bool) -> int:
    items, notices = preview(archive, make_plan(archive))
    if as_json:
        print_json({"files": [item._asdict() for item in items]})
    else:
        for published, heading in ((True, "Would publish:"), (False, "Would withhold:")):
            click.secho(heading, bold=True)
            lines = [
                item.file + (f": {item.detail}" if item.detail else "") for item in items if item.published == published
            ]
            click.echo("".join(f"  {printable(line)}\n" for line in lines or ["nothing"]))
    return int(_report(notices))
