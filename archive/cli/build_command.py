from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

import click

from archive.cli.common import FOLDER, NEW_FOLDER, at_terminal, print_json, progress_bar, tell
from archive.cli.reports import notice_text
from archive.errors import ArchiveError, Notice, shown
from archive.publish.build import Built, build, chosen_for_building, default_site
from archive.publish.handouts import note_packed, zip_warnings
from archive.publish.plan import make_plan
from archive.publish.preview import Preview, preview
from archive.publish.site_folder import pack, remove_old_zip, zip_advice
from archive.publish.withdrawal import preview_folder
from archive.store.folder import Archive
from archive.store.freshness import noting_sources
from archive.store.sites import is_built_site, is_locked_site
from engine.notation.text import printable
from engine.wording import counted, listed

folder_argument = click.argument("folder", metavar="[ARCHIVE]", type=FOLDER, required=False)
output_option = click.option(
    "-o", "--output", type=NEW_FOLDER, help="The folder to build the site in. [default: site, in the archive]"
)


@click.command("build")
@folder_argument
@output_option
@click.option("--lock/--no-lock", default=None, help="Encrypt it with a passphrase, or not. [default: as before]")
@click.option("--zip", "zip_file", type=click.Path(dir_okay=False, path_type=Path), help="Also pack it, for a host.")
@click.option("--dry-run", is_flag=True, help="Only say what would be published and withheld, and why.")
@click.option("--json", "as_json", is_flag=True, help="With --dry-run, print that as JSON.")
def command(
    folder: Path | None, output: Path | None, lock: bool | None, zip_file: Path | None, dry_run: bool, as_json: bool
) -> None:
    """Make the family's site from an archive, or one of its folders.

    The exit status is 1 if a record has an error. The rest of the site is built all the same.
    A passphrase is asked for, or taken from RUMMY_PASSPHRASE.

    \b
    Example:
      rummy build --dry-run
      rummy build --lock --zip site.zip
    """
    if as_json and not dry_run:
        raise click.UsageError("--json goes with --dry-run")
    if dry_run:
        found = preview(make_plan(*chosen_for_building(folder)))
        (_print_json if as_json else _print)(found)
        raise SystemExit(int(_report(found.notices)))
    output = output or default_site(folder)
    if zip_file:
        remove_old_zip(zip_file, output)
    built = build_and_report(folder, output, lock)
    _report(zip_warnings(built.archive, output))
    if zip_file:
        _report(zip_advice(files := pack(output, zip_file, progress_bar)))
        note_packed(built.archive, zip_file, output)
        click.echo(f"Packed {counted(files, 'file')} in {zip_file} ({zip_file.stat().st_size / 1e6:.1f} MB).")
    if is_locked_site(output):
        click.echo("It is locked, so it opens only from an https:// host. Upload it, and delete older uploads there.")
        click.echo("'rummy serve' previews it here, and 'rummy invite' makes cards for the family.")
    else:
        click.echo(f"To see it, open this in a browser: {(output / 'index.html').resolve().as_uri()}")
    raise SystemExit(int(any(notice.severity == "error" for notice in built.notices)))


def _built(archive: Archive, only: Path | None, output: Path, lock: bool | None) -> Built:
    if lock is False or (lock is None and preview_folder(archive, output) == output):
        return build(archive, output, progress_bar, only, despite_lock=lock is False)
    from archive.cli.passphrase_prompts import VARIABLE, asked_keys  # An open site needs no cryptography.
    from archive.publish.locked_site import build_locked

    if lock is None and not at_terminal() and VARIABLE not in os.environ:
        raise ArchiveError(
            f"this archive's site is locked. Give its passphrase at a terminal or in {VARIABLE}, "
            "or say --no-lock to build one that anyone can read"
        )
    return build_locked(archive, output, asked_keys(archive, output), progress_bar, only)


def build_and_report(folder: Path | None, output: Path, lock: bool | None = None) -> Built:
    try:
        archive, only = chosen_for_building(folder)
        with noting_sources(archive, output):
            built = _built(archive, only, output, lock)
    except BaseException:
        if is_built_site(output):
            warning = f"The folder {shown(output)} must not be uploaded or shared until a build has finished"
            click.secho(
                printable(f"{warning}: it is incomplete, or may hold what is now private."), err=True, bold=True
            )
        raise
    _report(built.notices)
    withheld = f", and withheld {built.withheld}" if built.withheld else ""
    click.echo(f"Published {counted(built.published, 'record')} in {output / 'index.html'}{withheld}.")
    return built


def _report(notices: Iterable[Notice]) -> bool:
    notices = list(dict.fromkeys(notices))
    for notice in notices:
        tell(notice_text(notice))
    if has_errors := any(notice.severity == "error" for notice in notices):
        tell("'rummy check' explains each error, and how to mend it.")
    return has_errors


def _print_json(found: Preview) -> None:
    files = [{"file": item.file, "published": item.published, "detail": item.detail} for item in found.items]
    left_out = [omission._asdict() for omission in found.omissions]
    print_json({"files": files, "left_out": left_out, "hidden_names": found.hidden_names})


def _print(found: Preview) -> None:
    for published, heading in ((True, "Would publish:"), (False, "Would withhold:")):
        click.secho(heading, bold=True)
        lines = []
        for item in (item for item in found.items if item.published == published):
            lines.append(item.file + (f": {item.detail}" if item.detail else ""))
            lines += (f"  - {what}: {why}" for file, what, why, _ in found.omissions if file == item.file)
        if found.hidden_names and not published:
            lines.append(f"these names, except in photos and sound: {listed(found.hidden_names)}")
        click.echo("".join(f"  {printable(line)}\n" for line in lines or ["nothing"]))
