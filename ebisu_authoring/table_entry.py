"""A draft as a `table` entry for sources.yaml."""

import math
import re
from collections.abc import Iterator
from typing import Any

import yaml

from ebisu_authoring.draft import Draft
from ebisu_authoring.guesses import KINDS, PERIOD_PARTS, Guess
from ebisu_authoring.profiles import Profile
from ebisu_core.text import fold
from ebisu_core.vessels import measures
from ebisu_core.vessels.vocabulary import words


def settings(draft: Draft, **given: str | None) -> dict[str, Any]:
    guesses = draft.guesses
    columns: dict[str, object] = {
        slot: _column(slot, guess)
        for slot, guess in guesses.items()
        if slot not in PERIOD_PARTS and len(_units(slot, guess)) <= 1
    }
    if period := {part: guesses[part].column.header for part in PERIOD_PARTS if part in guesses}:
        columns["authorizations"] = period
    withheld = [{"column": header, "pick": key} for header, key in draft.withheld]
    optional = {**given, "header": draft.header, "only": draft.only, "withheld": withheld}
    return {
        "plugin": "table",
        **{name: value for name, value in optional.items() if value},
        **draft.conventions,
        # A table with no columns at all still gets an entry to fill in.
        "columns": columns or {"name": "Name"},
        "key": [list(fields) if len(fields) > 1 else fields[0] for fields in draft.key] or ["name"],
    }


def notes(draft: Draft) -> Iterator[str]:
    for slot, guess in draft.guesses.items():
        if isinstance(guess.unit, Profile) and len(_units(slot, guess)) > 1:
            yield (
                f"{slot} is left out: {guess.unit.header!r} gives each row its own unit, "
                "which only a plugin can read."
            )


def source_name(file_name: str) -> str:
    """`harbour` for `Harbour_vessels_2025-08-26.csv`."""
    stem = re.sub(r"\.\w+$", "", file_name)
    return next((word for word in words(stem).split() if word.isalpha()), "source")


def as_yaml(name: str, entry: dict[str, Any]) -> str:
    """A whole sources.yaml, with a line for each setting and each column."""
    lines = ["sources:", f"  {_inline(name)}:"]
    for key, value in entry.items():
        if key == "columns":
            lines += ["    columns:", *(f"      {f}: {_inline(c)}" for f, c in value.items())]
        else:
            lines.append(f"    {key}: {_inline(value)}")
    return "\n".join(lines) + "\n"


def _column(slot: str, guess: Guess) -> object:
    parts = {
        "unit": next(iter(_units(slot, guess)), None),
        "scheme": guess.scheme,
        "pick": guess.pick,
    }
    stated = {name: value for name, value in parts.items() if isinstance(value, str)}
    return {"column": guess.column.header, **stated} if stated else guess.column.header


def _units(slot: str, guess: Guess) -> set[str]:
    if not isinstance(guess.unit, Profile):
        return {guess.unit} if guess.unit else set()
    return {measures.UNITS[KINDS[slot]].get(fold(text), text) for text in guess.unit.distinct}


def _inline(value: object) -> str:
    def dump(**style: Any) -> str:
        listed: str = yaml.safe_dump(
            [value], default_flow_style=True, sort_keys=False, width=math.inf, **style
        )
        return listed.strip()[1:-1]

    # Line ends and invisible characters survive a terminal and a clipboard only as escapes.
    text = dump(allow_unicode=True)
    return text if text.isprintable() else dump(default_style='"')
