"""A project's files: a first sources.yaml, its inboxes, and what is installed to fill them."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypedDict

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


class ExtensionRow(TypedDict):
    name: str
    status: str
    version: str | None
    hooks: Sequence[str] | None
    error: str | None


class PluginRow(ExtensionRow):
    category: str | None
    publisher: str | None


class SourceRow(TypedDict):
    name: str
    plugin: str | None
    enabled: bool
    schedule: str | None
    category: str | None
    publisher: str | None
    inbox: str | None
    download: str | None
    error: str | None


def describe_plugins() -> Iterator[PluginRow]:
    for name, plugin in Plugin.load_all().items():
        declaration = None if isinstance(plugin, EbisuError) else plugin.declaration
        yield {
            **_installed(name, plugin),
            "category": declaration.category if declaration else None,
            "publisher": declaration.publisher if declaration else None,
        }


def describe_extensions() -> Iterator[ExtensionRow]:
    return (_installed(name, extension) for name, extension in Extension.load_all().items())


def _installed(name: str, loaded: Plugin | Extension | EbisuError) -> ExtensionRow:
    if isinstance(loaded, EbisuError):
        return ExtensionRow(name=name, status="broken", version=None, hooks=None, error=str(loaded))
    return ExtensionRow(
        name=name, status="ok", version=loaded.version, hooks=loaded.hooks, error=None
    )


def describe_sources(ebisu: Ebisu) -> Iterator[SourceRow]:
    for name in ebisu.source_names():
        settings = ebisu.config.settings(name)
        try:
            source, fault = ebisu.bind(name).source, None
        except EbisuError as error:
            source, fault = None, str(error)
        yield SourceRow(
            name=name,
            plugin=settings.plugin,
            enabled=settings.enabled,
            schedule=settings.schedule,
            category=source.category if source else None,
            publisher=source.publisher if source else None,
            inbox=str(source.inbox) if source else None,
            download=source.declaration.download if source else None,
            error=fault,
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
