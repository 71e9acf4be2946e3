"""Ebisu's public surface: all that a plugin or an orchestrator imports."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from ebisu_core.api import Ebisu
    from ebisu_core.declaration import Column, Constant, Declaration, Layout, Listing, Period
    from ebisu_core.errors import ConfigError, EbisuError, PluginError, Refused
    from ebisu_core.files import File
    from ebisu_core.helpers import all_of, gt_or_grt, imo_by_type, other_by_type
    from ebisu_core.hookspecs import hookimpl
    from ebisu_core.intake.http import download, json_pages
    from ebisu_core.intake.tables import read_table
    from ebisu_core.layouts import FileLayout
    from ebisu_core.results import Result
    from ebisu_core.source import Source

__all__ = [
    "Column",
    "ConfigError",
    "Constant",
    "Declaration",
    "Ebisu",
    "EbisuError",
    "File",
    "FileLayout",
    "Layout",
    "Listing",
    "Period",
    "PluginError",
    "Refused",
    "Result",
    "Source",
    "all_of",
    "download",
    "gt_or_grt",
    "hookimpl",
    "imo_by_type",
    "json_pages",
    "other_by_type",
    "read_table",
]

# Names load on first use, so that `ebisu --help` does not wait for Polars and SQLModel.
_HOMES = {
    "api": ("Ebisu",),
    "declaration": ("Column", "Constant", "Declaration", "Layout", "Listing", "Period"),
    "errors": ("ConfigError", "EbisuError", "PluginError", "Refused"),
    "files": ("File",),
    "helpers": ("all_of", "gt_or_grt", "imo_by_type", "other_by_type"),
    "hookspecs": ("hookimpl",),
    "intake.http": ("download", "json_pages"),
    "intake.tables": ("read_table",),
    "layouts": ("FileLayout",),
    "results": ("Result",),
    "source": ("Source",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
