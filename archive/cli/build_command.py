from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

import click

from archive.cli.common import FOLDER, NEW_FOLDER, print_json, progress_bar, tell
from archive.cli.reports import notice_text
from archive.errors import Notice, shown
from archive.publish.build import build, chosen_for_building, default_site
from archive.publish.plan import make_plan
from archive.publish.preview import Preview, preview
from archive.store.sites import is_built_site
from engine.notation.text import printable
from engine.wording import counted, listed

folder_argument = click.argument("folder", metavar="[ARCHIVE]", type=FOLDER, required=False)
output_option = click.option(
    "-o", "--output", type=NEW_FOLDER, help="The folder to build the site in. [default: site, in the archive]"
)


@click.command("build")
@folder_argument
@output_option
@click.option("--dry-run", is_flag=True, help="Only say what would be published and withheld, and why.")
@click.option("--json", "as_json", is_flag=True, help="With --dry-run, print that as JSON.")
def command(folder: Path | None, output: Path | None, dry_run: bool, as_json: bool) -> None:
    """Make the family's site from an archive, or one of its folders.

    The exit status is 1 if a record has an error. The rest of the site is built all the same.

    \b
    Example:
      rummy build --dry-run
      rummy build -o site
    """
    if as_json and not dry_run:
        raise click.UsageError("--json goes with --dry-run")
    if dry_run:
        found = preview(make_plan(*chosen_for_building(folder)))
        (_print_json if as_json else _print)(found)
        raise SystemExit(int(_report(found.notices)))
    output = output or default_site(folder)
    has_errors = build_and_report(folder, output)
    click.echo(f"To see it, open this in a browser: {(output / 'index.html').resolve().as_uri()}")
    raise SystemExit(int(has_errors))


def build_and_report(folder: Path | None, output: Path) -> bool:
    """Gives whether there were errors."""
    try:
        archive, only = chosen_for_building(folder)
        built = build(archive, output, progress_bar, only)
    except BaseException:
        if is_built_site(output):
            warning = f"The folder {shown(output)} must not be uploaded or shared until a build has finished"
            click.secho(
                printable(f"{warning}: it is incomplete, or may hold what is now private."), err=True, bold=True
            )
        raise
    has_errors = _report(built.notices)
    withheld = f", and withheld {built.withheld}" if built.withheld else ""
    click.echo(f"Published {counted(built.published, 'record')} in {output / 'index.html'}{withheld}.")
    return has_errors


def _report(notices: Iterable[Notice]) -> bool:
    notices = list(dict.fromkeys(notices))
    for notice in notices:
        tell(notice_text(notice))
    if has_errors := any(notice.severity == "error" for notice in notices):
        tell("'rummy check' explains each error, and how to mend it.")
    return has_errors


def _print_json(found: Preview) -> None:
    files, left_out = ([item._asdict() for item in items] for items in (found.items, found.omissions))
    print_json({"files": files, "left_out": left_out, "hidden_names": found.hidden_names})


def _print(found: Preview) -> None:
    for published, heading in ((True, "Would publish:"), (False, "Would withhold:")):
        click.secho(heading, bold=True)
        lines = []
        for item in (item for item in found.items if item.published == published):
            lines.append(item.file + (f": {item.detail}" if item.detail else ""))
            lines += (f"  - {what}: {why}" for file, what, why in found.omissions if file == item.file)
        if found.hidden_names and not published:
            lines.append(f"these names, wherever they are written: {listed(found.hidden_names)}")
        click.echo("".join(f"  {printable(line)}\n" for line in lines or ["nothing"]))
