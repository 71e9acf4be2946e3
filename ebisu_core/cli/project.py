"""A project's files: a first sources.yaml, its inboxes, and what is installed to fill them."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ebisu_core.api import Ebisu
from ebisu_core.errors import EbisuError
from ebisu_core.intake.extensions import Extension
from ebisu_core.intake.plugins import Plugin

_TEMPLATE = """\
database: sqlite:///ebisu.db  # or postgresql://user:${{PASSWORD}}@host/name
data_dir: vessel_data

sources:
{sources}
  # An ordinary table needs no Python:
  # harbour:
  #   plugin: table
  #   category: COUNTRY
  #   columns: {{registry_id: Reg no, name: Boat name, length_m: LOA}}
  #   constants: {{flag: ISL}}
"""


def describe_plugins() -> Iterator[dict[str, Any]]:
    for name, plugin in Plugin.load_all().items():
        row = dict.fromkeys(("version", "category", "publisher", "hooks", "error"), None)
        if isinstance(plugin, EbisuError):
            yield {"name": name, "status": "broken", **row, "error": str(plugin)}
            continue
        facts = {key: getattr(plugin.declaration, key, None) for key in ("category", "publisher")}
        yield {
            "name": name,
            "status": "ok",
            **row,
            **facts,
            "version": plugin.version,
            "hooks": plugin.hooks,
        }


def describe_extensions() -> Iterator[dict[str, Any]]:
    for name, extension in Extension.load_all().items():
        row = {"name": name, **dict.fromkeys(("status", "version", "hooks", "error"))}
        if isinstance(extension, EbisuError):
            yield row | {"status": "broken", "error": str(extension)}
        else:
            yield row | {"status": "ok", "version": extension.version, "hooks": extension.hooks}


def describe_sources(ebisu: Ebisu) -> Iterator[dict[str, Any]]:
    for name in ebisu.source_names():
        settings = ebisu.config.settings(name)
        row = {"name": name, **settings.model_dump(include={"plugin", "enabled", "schedule"})}
        row |= dict.fromkeys(("category", "publisher", "inbox", "download", "error"))
        try:
            source = ebisu.bind(name).source
        except EbisuError as error:
            yield row | {"error": str(error)}
        else:
            facts = {"category": source.category, "publisher": source.publisher}
            yield (
                row | facts | {"inbox": str(source.inbox), "download": source.declaration.download}
            )


def write_config(path: Path) -> None:
    """A sources.yaml with a source for each working plugin. None of them downloads."""
    names: dict[str, str] = {}
    for plugin in Plugin.load_all().values():
        if isinstance(plugin, Plugin) and plugin.declaration:
            names[plugin.name if plugin.source_name in names else plugin.source_name] = plugin.name
    entries = "".join(f"  {name}:\n    plugin: {plugin}\n" for name, plugin in names.items())
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(_TEMPLATE.format(sources=entries))


def prepare(ebisu: Ebisu, *, samples: bool = False) -> None:
    """Creates the database and the inboxes, with each plugin's samples if asked."""
    with ebisu.database.reading():
        pass
    for name in ebisu.config.sources:
        try:
            binding = ebisu.bind(name)
        except EbisuError:
            continue  # `ebisu sources` shows the fault.
        binding.source.inbox.mkdir(parents=True, exist_ok=True)
        for sample in binding.plugin.samples if samples else ():
            shutil.copy(sample, binding.source.inbox)
