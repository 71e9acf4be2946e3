"""A draft for each table of a file, and which of them is likeliest to be the list."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ebisu_authoring.draft import Draft
from ebisu_core.contract.files import File
from ebisu_core.errors import ConfigError, Refused, suggest
from ebisu_core.intake.tables import Sheet, read_sheets, read_table
from ebisu_core.vessels import vocabulary

#: A sheet with such a name is about vessels that were on the list.
_OF_THE_PAST = (
    r"(histor|archiv|arquiv|delist|remov|inac?ti[fv]|cancel|lapse|expir|withdraw|retir|vencid)\w*"
    r"|former|previous|old|changes|log|bajas?|baixas?|radie\w*|anterior\w*|ancien\w*"
)


def drafts(file: File, encoding: str | None) -> list[Draft]:
    try:
        return [_draft(file, encoding, each) for each in read_sheets(file.data, encoding=encoding)]
    except Refused as refusal:
        raise Refused(
            f"{refusal}. If the file is as its publisher meant it, it needs a plugin with a "
            "`parse` hook: start with `ebisu new-plugin NAME`, without --from."
        ) from None


def choose(found: Sequence[Draft], sheet: str | None) -> Draft:
    """The named sheet, or else the one that says most about today's vessels."""
    if sheet is None:
        return max(contenders(found) or found, key=_promise)
    by_name = {draft.sheet.name: draft for draft in found if draft.sheet.name}
    if sheet not in by_name:
        advice = suggest(sheet, by_name) if by_name else "The file is a single table."
        raise ConfigError(f"there is no sheet {sheet!r}. {advice}")
    return by_name[sheet]


def contenders(found: Sequence[Draft]) -> list[Draft]:
    """Those that could be the list: they have rows, and half as many fields as any other."""
    usable = [draft for draft in found if len(draft.sheet.frame) and not draft.is_blind]
    most = max((len(draft.guesses) for draft in usable), default=0)
    return [draft for draft in usable if len(draft.guesses) * 2 >= most]


def _promise(draft: Draft) -> tuple[int, ...]:
    sheet = draft.sheet
    is_past = vocabulary.says(sheet.name, _OF_THE_PAST)
    return not is_past, not sheet.hidden, len(draft.guesses), -sheet.depth, len(sheet.frame)


def _draft(file: File, encoding: str | None, sheet: Sheet) -> Draft:
    draft = Draft(sheet)
    if sheet.header_row and draft.first_row_is_data:
        header = [f"column {place}" for place in range(1, sheet.width + 1)]
        # Titles above the rows can make that reading fail.
        with suppress(Refused):
            frame = read_table(file.data, header=header, encoding=encoding, sheet=sheet.name)
            return Draft(replace(sheet, header_row=None, frame=frame), header)
    return draft
