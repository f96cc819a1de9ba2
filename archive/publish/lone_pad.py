"""The score pad in a folder of its own, for a family that publishes no site. It knows only what a site would."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from archive.catalogue.summaries import GameSummary, summarise
from archive.errors import Advice, ArchiveError, Choice, Notice, shown
from archive.pages.rule_cards import rules_card
from archive.pages.score_pad import PastGame, pad_files
from archive.publish.audit import Auditor
from archive.publish.build import holding
from archive.publish.plan import Plan, make_plan
from archive.publish.redaction import public_archive, public_record, record_plan
from archive.publish.site_folder import SiteFolder
from archive.publish.withdrawal import audit, is_locked, withdraw
from archive.store.folder import Archive
from archive.store.sites import built_addresses, is_locked_site, refuse_inside_site


def write_pad(archive: Archive, output: Path, *, names: bool) -> list[Notice]:
    refuse_inside_site(output.resolve().parent)
    # A pad whose writing was cut short may lack any of its files, so this goes by what only a site has.
    if is_locked_site(output) or any(address.startswith("assets/") for address in built_addresses(output)):
        advice = f"{shown(output)} is a site, which has the pad in it already; name another folder with "
        raise ArchiveError(Advice(advice, Choice("output")))
    with holding(archive, output):
        site, plan = SiteFolder(output), make_plan(archive)
        public = public_archive(plan)
        dated = sorted(
            _published(plan, public), key=lambda pair: (bool(pair[0].sort_date), pair[0].order), reverse=True
        )
        withdraw(archive, site, set(), ())
        site.write(pad_files([game for _, game in dated], public.settings, names=names, in_site=False))
        site.finish()
        audit(Auditor(plan), site)
    has_no_lock = "Unlike the site, this has no lock: whoever finds it can read the names."
    return [Notice(has_no_lock)] if names and is_locked(archive, archive.root / "site") else []


def _published(plan: Plan, public: Archive) -> Iterator[tuple[GameSummary, PastGame]]:
    for entry in (entry for entry in plan.entries if entry.is_published):
        record = public_record(record_plan(plan, entry))
        if record and (game := public.replay(record)).rules:
            summary = summarise(entry.name, game).with_people(public.settings.people)
            yield summary, PastGame(game.rules, rules_card(game.rules, summary.house).house, summary.players)
