"""A version that lacks one of its parts is completed or refused. It never looks like removals."""

from datetime import date

from ebisu_core.contract.files import File
from ebisu_core.contract.parts import Bundle, files_in
from ebisu_core.errors import Refused
from ebisu_core.intake import bundling
from ebisu_core.ledger import Ledger, lineage
from ebisu_core.store.tables import Record


def completed(ledger: Ledger, file: File, day: date, *, force: bool) -> File:
    """The previous version lends a joined part, or any part to a correction under its own date."""
    if not isinstance(file, Bundle):
        return file
    parts, previous = ledger.binding.source.parts, ledger.records.last_until(day)
    had = _parts_of(ledger, previous) if previous else []
    missing = [part for part in parts if part.name not in file.parts]
    is_correction = previous is not None and previous.data_date == day
    lent = [part.name for part in missing if part.name in had and (part.join or is_correction)]
    named = dict(file.parts)
    if previous and lent and (kept := lineage.kept_file(ledger, previous)):
        named |= {
            name: each for name, each in zip(had, files_in(kept), strict=True) if name in lent
        }

    stacked = {part.name for part in parts if not part.join}
    for part in (part for part in missing if part.name not in named):
        is_expected = not part.optional or (part.name in had and not force)
        if is_expected or (part.name in stacked and stacked.isdisjoint(named)):
            advice = ". If it is gone for good, use --force" if part.optional and had else ""
            raise Refused(
                f"the version of {day} lacks its part {part.name!r}, a file named like "
                f"{' or '.join(part.patterns)} with that date{advice}"
            )
    if len(named) > 1:
        return bundling.bundled(parts, named, like=file)
    # One part by itself is kept as the file that it is.
    [(name, alone)] = named.items()
    alone.part, alone.state, alone.is_delta = name, file.state, file.is_delta
    return alone


def _parts_of(ledger: Ledger, record: Record) -> list[str]:
    if names := list(lineage.of_parts(ledger, record)):
        return names
    part = bundling.part_of(ledger.binding.source.parts, lineage.of(ledger, record).file_name)
    return [part.name] if part else []
