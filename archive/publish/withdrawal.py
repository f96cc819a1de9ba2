"""What was published and should not be any longer: in the site being built, and in sites that were built before."""

from __future__ import annotations

import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from archive.errors import Advice, ArchiveError, Choice, Notice, shown
from archive.pages.addresses import download_address
from archive.publish.audit import Auditor
from archive.publish.plan import Plan, make_plan
from archive.publish.site_folder import SiteFolder
from archive.store.caches import digest_of_text, recall, remember
from archive.store.files import first_free
from archive.store.folder import Archive
from archive.store.resources import program_stamp
from archive.store.settings import SETTINGS_NAME
from archive.store.sites import (
    ARCHIVE_LOCK,
    DOWNLOAD_ENDING,
    built_addresses,
    is_built_site,
    is_locked_site,
    is_lone_pad,
)
from engine.privacy.names import words_of_name

# The list of sites is kept through upgrades.
_EDITION = "sites 1"
_OPEN_COPIES = "unlocked"
_SET_ASIDE = "set aside"


def is_locked(archive: Archive, site: Path) -> bool:
    """Return whether building this site with no lock would undo one."""
    return (archive.surroundings / ARCHIVE_LOCK).exists() or is_locked_site(site)


def open_copy_of(archive: Archive, locked_site: Path) -> Path:
    """Return where a locked site is built before it is sealed. That is also how to tell what it holds."""
    copy = archive.derived / _OPEN_COPIES / digest_of_text(str(locked_site.resolve()))
    remember(copy.with_suffix(".for"), str(locked_site.resolve()), _EDITION)
    return copy


def preview_folder(archive: Archive, site: Path) -> Path:
    """Return where to build a preview, which must never take a locked site's place."""
    return archive.derived / _OPEN_COPIES / "preview" if is_locked(archive, site) else site


def _as_uploaded(archive: Archive, site: Path) -> Path | None:
    """Return the folder that someone might upload for a built one: itself, or the locked site that it is a copy of."""
    if site.parent != (archive.derived / _OPEN_COPIES).resolve():
        return None if is_locked_site(site) else site
    locked_site = recall(site.with_suffix(".for"), _EDITION)
    return Path(locked_site) if locked_site and is_locked_site(Path(locked_site)) else None


def withdraw(archive: Archive, site: SiteFolder, sources: set[str], still_right: Collection[str]) -> None:
    """Before anything is written, empty a site of all that may have been withdrawn since it was built.

    `sources` has a key for each record as it is now to be published. While every key that the site was made from is
    among them, nothing has been withdrawn. Otherwise only the files that are `still_right` stay.
    """
    note = archive.derived / "sites" / digest_of_text(str(site.path.resolve()))
    _, program, made_from = recall(note, _EDITION) or ("", "", set())
    if program != program_stamp() or not made_from <= sources or not made_from:
        site.withdraw(address for address in site.built if address not in still_right)
    if (program, made_from) != (program_stamp(), sources):
        with suppress(OSError):
            note.unlink()  # On a full disk no note is better than an old one.
        remember(note, (str(site.path.resolve()), program_stamp(), sources), _EDITION)


def audit(auditor: Auditor, site: SiteFolder) -> None:
    """Raise `ArchiveError` if a finished site holds anything withheld, once that has been taken out."""
    finds = auditor.finds(site.path)
    if not finds:
        return
    archive = auditor.plan.archive
    own = {find.address for find in finds} & site.built
    site.remove(own)
    lines = []
    for address, what in finds:
        done = "removed" if address in own else f"moved to {shown(set_aside(archive, site.path / address))}"
        lines.append(f"  {shown(site.path / address)} had {what}, and was {done}")
        if address in auditor.sounds:
            (archive.derived / address).unlink(missing_ok=True)
    advice = "If the words are in a template of your own, take them out. Otherwise this is a fault in Rummy Archive."
    advice = advice if own else "Build again to finish the site."
    raise ArchiveError("\n".join(["the last check of the site found something that is withheld:", *lines, advice]))


def set_aside(archive: Archive, path: Path) -> Path:
    """A file that no build made may be the only copy of something."""
    folder = first_free(_SET_ASIDE, "", lambda name: not os.path.lexists(archive.root / name / path.name), " {}")
    target = archive.root / folder / path.name
    target.parent.mkdir(exist_ok=True)
    return Path(shutil.move(path, target))


def names_no_longer_hidden(plan: Plan, *, is_built: bool) -> Iterator[Notice]:
    """Yield a warning if a name was hidden in the last build, by a record that may only have been moved away."""
    note = plan.archive.derived / "names"
    before = recall(note, _EDITION) or ()
    still_hidden = {word for name in plan.names for word in words_of_name(name)}
    for name in before:
        if not still_hidden.issuperset(words_of_name(name)):
            yield Notice(
                f"{name} was hidden in the last build, but nothing hides that name now, so it is published.",
                "warning",
                remedy=f"To go on hiding it, add this under [people] in {SETTINGS_NAME}, and build again: "
                f'"[[{name}]]" = []',
            )
    if is_built and before != plan.names:
        remember(note, plan.names, _EDITION)


def other_site_warnings(auditor: Auditor, output: Path) -> Iterator[Notice]:
    """Yield a warning for each site of this archive, other than `output`, that holds something withdrawn."""
    plan = auditor.plan
    others = sorted(site for site in _sites_of(plan) if site != output.resolve())
    sites = {site: uploaded for site in others if (uploaded := _as_uploaded(plan.archive, site))}
    is_whole = all(entry.is_chosen for entry in plan.entries if entry.path.is_relative_to(plan.archive.root))
    if sites and not is_whole:
        auditor = Auditor(plan := make_plan(plan.archive))
    allowed = {*auditor.sounds, *(download_address(entry.name) for entry in plan.entries if entry.is_published)}
    endings: tuple[str, ...] = (DOWNLOAD_ENDING, ".m4a")
    if is_whole:
        allowed, endings = allowed | built_addresses(output), (*endings, ".jpg")
    for site, uploaded in sites.items():
        built = (address for address in built_addresses(site) if not address.startswith("assets/"))
        is_stale = any(a.endswith(endings) and a not in allowed and (site / a).exists() for a in built)
        if is_stale or auditor.finds(site):
            again = "write it again by rummy pad," if is_lone_pad(site) else "build it again"
            yield Notice(
                f"{shown(uploaded)} was built earlier, and still holds something that is no longer published.",
                "warning",
                remedy=Advice(
                    f"It must not be uploaded. Delete it, or {again} with ", Choice("output", shown(uploaded))
                ),
            )


def _sites_of(plan: Plan) -> set[Path]:
    archive = plan.archive
    remembered = (recall(note, _EDITION) for note in (archive.derived / "sites").glob("*"))
    # One that lies beside settings of its own is another archive's.
    inside = (
        site
        for site in plan.sites
        if site.is_relative_to(archive.root)
        and (site.parent == archive.root or not (site.parent / SETTINGS_NAME).exists())
    )
    return {
        site.resolve() for site in (*(Path(note[0]) for note in remembered if note), *inside) if is_built_site(site)
    }
