"""A digest of all that history is derived with. When it changes, a run first rebuilds.

Nothing here lists what matters. Every file of the core and of the plugin counts, and so does every
library that they require and every setting, but for the few that only say when and how to run.
"""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

import ebisu_core
from ebisu_core.config import Settings

if TYPE_CHECKING:
    from ebisu_core.intake.plugins import Plugin

#: These settings decide which files come in, and never what is made of a stored one.
_OPERATIONAL = {
    *("enabled", "schedule", "timezone", "timeout", "max_age"),
    *("url", "headers", "download", "guards", "cleaned", "keep_files_days"),
}


def of_source(plugin: Plugin, settings: Settings, weights: Mapping[str, float]) -> str:
    rules = settings.model_dump(mode="json", exclude=_OPERATIONAL)
    facts = [
        of_core(),
        plugin.version,
        _of_package(_top_package(plugin.code), plugin.requirements),
        rules,
        weights,
    ]
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()


@cache
def of_core() -> str:
    """As it was when first asked. A process goes on with its old code after an upgrade."""
    return _of_package(Path(ebisu_core.__file__).parent, metadata.requires("ebisu-core") or ())


def _of_package(code: Path, requirements: Iterable[str]) -> str:
    digest = hashlib.sha256(json.dumps([*map(_version, sorted(requirements))]).encode())
    for path in _files(code):
        digest.update(path.relative_to(code.parent).as_posix().encode(errors="replace"))
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def _top_package(code: Path) -> Path:
    is_inner = code.is_dir() and (code.parent / "__init__.py").exists()
    return _top_package(code.parent) if is_inner else code


def _files(code: Path) -> Iterator[Path]:
    if not code.is_dir():
        yield code  # If it is missing, reading it fails.
    elif code.name not in ("__pycache__", "samples"):
        for path in sorted(code.iterdir()):
            yield from _files(path)


@cache
def _version(requirement: str) -> str | None:
    """None for one that is not installed, such as an extra's."""
    name = re.split(r"[^\w.-]", requirement)[0]
    return next((found.version for found in metadata.distributions(name=name)), None)
