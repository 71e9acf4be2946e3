"""What `ebisu inspect` says about a file."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from ebisu_authoring import table_entry
from ebisu_authoring.draft import Draft, choose, drafts
from ebisu_authoring.guesses import PERIOD_PARTS
from ebisu_authoring.profiles import Profile
from ebisu_core.contract.files import File
from ebisu_core.testing import trial

_EXAMPLES = 3


def inspect(
    path: Path, category: str | None, sheet: str | None, encoding: str | None
) -> dict[str, Any]:
    file = File.at(path)
    found = drafts(file, encoding)
    draft = choose(found, sheet)
    report = {
        "file": file.name,
        "sheets": [
            {
                "name": each.sheet.name,
                "header_row": each.sheet.header_row,
                "rows": len(each.sheet.frame),
                "columns": len(each.columns),
                "chosen": each is draft,
            }
            for each in found
        ],
        "columns": [_describe(column, draft) for column in draft.columns],
        "candidate_keys": [column.header for column in draft.candidate_keys],
    }
    if draft.obstacle:
        notes = [f"No entry: {draft.obstacle}."]
        return report | {"notes": notes} | dict.fromkeys(("entry", "yaml", "trial"))

    sheet = draft.sheet.name if len(found) > 1 else None
    entry = table_entry.settings(
        draft, category=category or "COUNTRY", sheet=sheet, encoding=encoding
    )
    with trial.project("table", entry) as ebisu:
        [result] = ebisu.run(trial.SOURCE, path)
    counts = ("status", "message", "rows", "new", "rejected", "problems")
    unstated = [] if category else ["category is 'COUNTRY' unless you give --category."]
    return report | {
        "notes": [*draft.notes(), *table_entry.notes(draft), *unstated],
        "entry": entry,
        "yaml": table_entry.as_yaml(table_entry.source_name(file.name), entry),
        "trial": {name: asdict(result)[name] for name in counts},
    }


def _describe(column: Profile, draft: Draft) -> dict[str, Any]:
    slot = next((slot for slot, guess in draft.guesses.items() if guess.column is column), None)
    return {
        "header": column.header,
        "filled": round(column.filled, 3),
        "distinct": len(column.distinct),
        "examples": column.distinct.head(_EXAMPLES).to_list(),
        "field": f"authorizations.{slot}" if slot in PERIOD_PARTS else slot,
        "reason": draft.guesses[slot].reason if slot else None,
    }
