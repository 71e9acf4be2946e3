"""What `ebisu inspect` says about a file."""

from pathlib import Path
from typing import Any, TypedDict

from ebisu_authoring import table_entry
from ebisu_authoring.draft import Draft
from ebisu_authoring.guesses import PERIOD_PARTS
from ebisu_authoring.profiles import Profile
from ebisu_authoring.sheets import choose, contenders, drafts
from ebisu_core.contract.files import File
from ebisu_core.testing import trial
from ebisu_core.text import count

_EXAMPLES = 3
#: The trial judges the entry, not whether the file's name gives its date.
_ANY_DAY = "2025-01-01"


class SheetSummary(TypedDict):
    name: str | None
    header_row: int | None
    rows: int
    columns: int
    chosen: bool


class ColumnSummary(TypedDict):
    header: str
    filled: float
    distinct: int
    examples: list[str]
    field: str | None
    reason: str | None


class Trial(TypedDict):
    """The result of importing the file with the drafted entry."""

    status: str
    message: str
    rows: int
    new: int
    rejected: int
    problems: int


class Inspection(TypedDict):
    file: str
    sheets: list[SheetSummary]
    columns: list[ColumnSummary]
    candidate_keys: list[str]
    notes: list[str]
    entry: dict[str, Any]
    yaml: str
    trial: Trial


def inspect(
    path: Path, category: str | None, sheet: str | None, encoding: str | None
) -> Inspection:
    file = File.at(path)
    found = drafts(file, encoding)
    draft = choose(found, sheet)
    entry = table_entry.settings(
        draft,
        category=category or "COUNTRY",
        sheet=draft.sheet.name if len(found) > 1 else None,
        encoding=encoding,
    )
    notes = [f"This entry is only a start: {draft.weakness}."] if draft.weakness else []
    notes += [
        f"The sheet {other.sheet.name!r} ({count(len(other.sheet.frame), 'row')}) could be the "
        "list too, or a part of it. --sheet drafts an entry for it."
        for other in contenders(found)
        if other is not draft and not sheet
    ]
    notes += [*draft.notes(), *table_entry.notes(draft)]
    if not category:
        notes.append("category is 'COUNTRY' unless you give --category.")
    return Inspection(
        file=file.name,
        sheets=[_sheet_summary(each, chosen=each is draft) for each in found],
        columns=[_column_summary(column, draft) for column in draft.columns],
        candidate_keys=[column.header for column in draft.candidate_keys],
        notes=notes,
        entry=entry,
        yaml=table_entry.as_yaml(table_entry.source_name(file.name), entry),
        trial=_try(entry, path),
    )


def _sheet_summary(draft: Draft, *, chosen: bool) -> SheetSummary:
    return SheetSummary(
        name=draft.sheet.name,
        header_row=draft.sheet.header_row,
        rows=len(draft.sheet.frame),
        columns=len(draft.columns),
        chosen=chosen,
    )


def _column_summary(column: Profile, draft: Draft) -> ColumnSummary:
    slot = next((slot for slot, guess in draft.guesses.items() if guess.column is column), None)
    # Nested records are told by their keys, since some of their values may be private.
    keys = column.nested_keys
    return ColumnSummary(
        header=column.header,
        filled=round(column.filled, 3),
        distinct=len(column.distinct),
        examples=[f"{{{', '.join(keys)}}}"] if keys else column.distinct.head(_EXAMPLES).to_list(),
        field=f"authorizations.{slot}" if slot in PERIOD_PARTS else slot,
        reason=draft.guesses[slot].reason if slot else None,
    )


def _try(entry: dict[str, Any], path: Path) -> Trial:
    with trial.project("table", entry) as ebisu:
        [result] = ebisu.run(trial.SOURCE, path, as_of=_ANY_DAY)
    return Trial(
        status=result.status,
        message=result.message,
        rows=result.rows,
        new=result.new,
        rejected=result.rejected,
        problems=result.problems,
    )
