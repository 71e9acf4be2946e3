"""A version that lacks one of its parts is completed or refused. It never looks like removals."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from ebisu_core.contract.files import File, date_of
from ebisu_core.contract.parts import Bundle, Part, files_in
from ebisu_core.errors import Refused
from ebisu_core.intake import bundling
from ebisu_core.ledger import Ledger, lineage
from ebisu_core.store.tables import Record


def completed(ledger: Ledger, file: File, day: date, *, force: bool) -> File:
    """The previous version lends a joined part, or any part to a correction under its own date."""
    source = ledger.profile.source
    if not (source.parts or isinstance(file, Bundle)):
        return file
    previous = ledger.records.last_until(day)
    had, is_trusted = _parts_of(ledger, previous), force or source.is_delta(file)
    if not isinstance(file, Bundle):
        stacked = [part for part in source.parts if part.name in had and not part.join]
        if len(stacked) > 1 and not (is_trusted or _is_known(ledger, file, day)):
            names = " and ".join(part.patterns[0] for part in stacked)
            raise Refused(
                f"the previous version came in parts, named like {names}, and this file is named "
                "like none of them. If it is the whole list, use --force"
            )
        return file

    named = dict(file.parts)
    if previous:
        named |= _lent(ledger, previous, named, is_correction=previous.data_date == day)
    _refuse_missing(source.parts, named, day, [] if force else had)
    whole = _as_file(source.parts, named, like=file)
    if not (is_trusted or _is_known(ledger, whole, day)):
        for doubt in _doubts(ledger, file, named, day, had):
            raise Refused(f"{doubt}. If all is as it should be, use --force")
    return whole


def _as_file(parts: Sequence[Part], named: Mapping[str, File], like: Bundle) -> File:
    """One part by itself is kept as the file that it is."""
    if len(named) > 1:
        return bundling.bundled(parts, named, like)
    [(name, alone)] = named.items()
    alone.part, alone.state, alone.is_delta = name, like.state, like.is_delta
    return alone


def _lent(
    ledger: Ledger, previous: Record, named: Mapping[str, File], *, is_correction: bool
) -> dict[str, File]:
    had = _parts_of(ledger, previous)
    lendable = {part.name for part in ledger.profile.source.parts if part.join or is_correction}
    wanted = lendable.intersection(had) - named.keys()
    if not (wanted and (kept := lineage.kept_file(ledger, previous))):
        return {}
    return {name: each for name, each in zip(had, files_in(kept), strict=True) if name in wanted}


def _refuse_missing(
    parts: Sequence[Part], named: Mapping[str, File], day: date, had: list[str]
) -> None:
    has_vessels = any(part.name in named for part in parts if not part.join)
    for part in parts:
        is_expected = not part.optional or part.name in had or not (part.join or has_vessels)
        if is_expected and part.name not in named:
            advice = ". If it is gone for good, use --force" if part.optional and had else ""
            raise Refused(
                f"the version of {day} lacks its part {part.name!r}, a file named like "
                f"{' or '.join(part.patterns)} with that date. Give all its parts together{advice}"
            )


def _doubts(
    ledger: Ledger, bundle: Bundle, named: Mapping[str, File], day: date, had: list[str]
) -> Iterator[str]:
    """Signs that a stacked part is not the one that its name says, or would seem to be removed."""
    joined = {part.name for part in ledger.profile.source.parts if part.join}
    stacked = {name: file for name, file in named.items() if name not in joined}
    first_with: dict[str, File] = {}
    for file in stacked.values():
        if (twin := first_with.setdefault(file.sha256, file)) is not file:
            yield f"{twin.name} and {file.name} are the same file, but are named as two parts"

    given = ((file, date_of(file)) for name, file in bundle.parts.items() if name in stacked)
    days = {dated.day: file.name for file, dated in given if dated.basis == "file name"}
    if len(days) > 1:
        yield f"{' and '.join(days.values())} are named for different days"

    later = next((record for record in ledger.records.standing if record.data_date > day), None)
    if later and not later.is_partial and (has := _parts_of(ledger, later)):
        for name in sorted(stacked.keys() - has - set(had)):
            yield (
                f"the next version, of {later.data_date}, lacks the part {name!r}, "
                "whose rows would be logged as removed on that day: withdraw batch "
                f"{later.record_id} with `ebisu rollback`, and import that day's parts together"
            )


def _is_known(ledger: Ledger, file: File, day: date) -> bool:
    """What was once accepted by force lies in the inbox, and comes again with each run."""
    return any(record.data_date == day for record in ledger.records.of_file(file.sha256))


def _parts_of(ledger: Ledger, record: Record | None) -> list[str]:
    if not record:
        return []
    if names := list(lineage.of_parts(ledger, record)):
        return names
    part = bundling.part_of(ledger.profile.source.parts, lineage.of(ledger, record).file_name)
    return [part.name] if part else []
