"""Writes a new plugin: a package that installs and passes its tests as it is."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import starmap
from pathlib import Path
from string import Template
from typing import get_args

from packaging.version import Version

from ebisu_authoring.draft import Draft
from ebisu_authoring.guesses import PERIOD_PARTS, Guess
from ebisu_authoring.invented import invented_sample
from ebisu_authoring.profiles import Profile
from ebisu_authoring.sheets import choose, drafts
from ebisu_core import __version__
from ebisu_core.contract.files import File
from ebisu_core.errors import ConfigError, Refused
from ebisu_core.intake.plugins import Plugin
from ebisu_core.vessels.fields import Category

_TEMPLATES = Path(__file__).with_name("templates")
_ARGUMENTS = dict(zip(PERIOD_PARTS, ("scope", "start", "end"), strict=True))


@dataclass(frozen=True)
class Scaffold:
    folder: Path
    files: list[Path]
    #: What the author must check.
    notes: list[str]


def write_plugin(
    name: str,
    example_file: Path | None = None,
    *,
    category: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Scaffold:
    """Creates the folder `name`, with a column map guessed from `example_file`, if any."""
    _check_name(name)
    draft = choose(drafts(File.at(example_file or _TEMPLATES / "example.csv"), encoding), sheet)
    if draft.weakness:
        raise Refused(f"{draft.weakness}. Leave out --from, and write the column map yourself.")
    prefixes = (known for known in get_args(Category) if name.startswith(f"{known.lower()}_"))
    stated = category or next(prefixes, None)
    package, core = f"ebisu_{name}", Version(__version__)
    values = {
        "name": name,
        "package": package,
        "distribution": package.replace("_", "-"),
        "core": f">={core.major}.{core.minor},<{core.major}.{core.minor + 1}",
        **_code(draft, stated or "COUNTRY", encoding),
    }
    templates = {
        "setup.cfg": "setup.cfg",
        "pyproject.toml": "pyproject.toml",
        f"{package}/__init__.py": "plugin.py",
        f"tests/test_{name}.py": "test.py",
    }
    contents = {
        path: Template((_TEMPLATES / f"{template}.txt").read_text("utf-8"))
        .substitute(values)
        .encode()
        for path, template in templates.items()
    }
    contents[f"{package}/samples/{name.upper()}_2025-01-01.csv"] = invented_sample(draft, encoding)
    for path, content in contents.items():
        Path(name, path).parent.mkdir(parents=True, exist_ok=True)
        Path(name, path).write_bytes(content)
    notes = [*draft.notes()] if example_file else []
    if not stated:
        notes.append("category is 'COUNTRY': a guess, since the name does not start with one.")
    return Scaffold(Path(name), [Path(name, path) for path in contents], notes)


def _check_name(name: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", name):
        raise ConfigError(
            f"{name!r} cannot name a plugin: use lower-case letters, digits and _, "
            "as in country_iceland"
        )
    if Path(name).exists():
        raise ConfigError(f"{name} exists already: choose another name, or another folder")
    # The package of a plugin named `core` would hide one of Ebisu's own.
    if name in {*Plugin.installed(), "core", "analysis", "authoring", "bundled"}:
        raise ConfigError(f"the name {name!r} is taken by an installed package: choose another")


def _code(draft: Draft, category: str, encoding: str | None) -> dict[str, str]:
    """The parts of the plugin's module. Whatever comes from the file goes through `_literal`."""
    guesses = draft.guesses
    columns = {slot: _column(guess) for slot, guess in guesses.items() if slot not in PERIOD_PARTS}
    parts = [
        f"{_ARGUMENTS[part]}={_column(guesses[part])}" for part in _ARGUMENTS if part in guesses
    ]
    if parts:
        columns["authorizations"] = f"Period({', '.join(parts)})"
    used = {
        "Period": parts,
        "Column": any(g.unit or g.scheme for g in guesses.values()),
        "Nested": draft.withheld or any(g.pick for g in guesses.values()),
        "where": draft.only,
    }
    only = [
        f"only=where({{{_literal(header)}: [{', '.join(map(_literal, cells))}]}})"
        for header, cells in draft.only.items()
    ]
    settings = [f"encoding={_literal(encoding)}"] if encoding else []
    if draft.withheld:
        settings.append(f"withheld=[{', '.join(starmap(_nested, draft.withheld))}]")
    raw = _lines(8, (_literal(column.header) for column in draft.unmapped))
    key = (", ".join(map(_literal, fields)) for fields in draft.key)
    return {
        "imports": ", ".join(sorted(["Declaration", "Layout", *filter(used.get, used)])),
        "columns": _lines(8, (f'"{field}": {code}' for field, code in columns.items())),
        "raw": f"[{raw}\n    ]" if raw else "[]",
        "conventions": _lines(4, [*only, *(f'{n}="{v}"' for n, v in draft.conventions.items())]),
        "category": category,
        "key": ", ".join(f"({fields})" if "," in fields else fields for fields in key),
        "encoding": _lines(4, settings),
    }


def _nested(header: str, key: str) -> str:
    return f"Nested({_literal(header)}, {_literal(key)})"


def _column(guess: Guess) -> str:
    if guess.pick:
        return _nested(guess.column.header, guess.pick)
    parts = [
        f"{name}=Column({_literal(part.header)})"
        if isinstance(part, Profile)
        else f"{name}={_literal(part)}"
        for name, part in (("unit", guess.unit), ("scheme", guess.scheme))
        if part
    ]
    header = _literal(guess.column.header)
    return f"Column({', '.join([header, *parts])})" if parts else header


def _lines(indent: int, items: Iterable[str]) -> str:
    return "".join(f"\n{' ' * indent}{item}," for item in items)


def _literal(text: str) -> str:
    """JSON quotes printable text as Python does, and with the double quotes of formatted code."""
    return json.dumps(text, ensure_ascii=False) if text.isprintable() else ascii(text)
