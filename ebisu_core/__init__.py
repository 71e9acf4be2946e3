"""Ebisu's public surface: all that a plugin, an extension or a program imports."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.1"

if TYPE_CHECKING:
    from ebisu_core.api import Ebisu
    from ebisu_core.cli.context import pass_ebisu
    from ebisu_core.contract.cells import CellReader
    from ebisu_core.contract.conditions import where
    from ebisu_core.contract.declaration import (
        Column,
        Constant,
        Declaration,
        Layout,
        Listing,
        Period,
    )
    from ebisu_core.contract.files import File
    from ebisu_core.contract.formats import Format
    from ebisu_core.contract.helpers import all_of, gt_or_grt, imo_by_type, other_by_type
    from ebisu_core.contract.layouts import FileLayout
    from ebisu_core.contract.nesting import Nested
    from ebisu_core.contract.parts import Bundle, Part
    from ebisu_core.contract.results import Result
    from ebisu_core.contract.source import Source
    from ebisu_core.errors import ConfigError, EbisuError, PluginError, Refused
    from ebisu_core.hookspecs import hookimpl
    from ebisu_core.intake.http import DownloadError, download, http_client, json_pages
    from ebisu_core.intake.tables import read_table

__all__ = [
    "Bundle",
    "CellReader",
    "Column",
    "ConfigError",
    "Constant",
    "Declaration",
    "DownloadError",
    "Ebisu",
    "EbisuError",
    "File",
    "FileLayout",
    "Format",
    "Layout",
    "Listing",
    "Nested",
    "Part",
    "Period",
    "PluginError",
    "Refused",
    "Result",
    "Source",
    "all_of",
    "download",
    "gt_or_grt",
    "hookimpl",
    "http_client",
    "imo_by_type",
    "json_pages",
    "other_by_type",
    "pass_ebisu",
    "read_table",
    "where",
]

# Names load on first use, so that `ebisu --help` does not wait for Polars and SQLModel.
_HOMES = {
    "api": ("Ebisu",),
    "cli.context": ("pass_ebisu",),
    "contract.cells": ("CellReader",),
    "contract.conditions": ("where",),
    "contract.nesting": ("Nested",),
    "contract.formats": ("Format",),
    "contract.declaration": ("Column", "Constant", "Declaration", "Layout", "Listing", "Period"),
    "errors": ("ConfigError", "EbisuError", "PluginError", "Refused"),
    "contract.files": ("File",),
    "contract.helpers": ("all_of", "gt_or_grt", "imo_by_type", "other_by_type"),
    "hookspecs": ("hookimpl",),
    "intake.http": ("DownloadError", "download", "http_client", "json_pages"),
    "intake.tables": ("read_table",),
    "contract.layouts": ("FileLayout",),
    "contract.parts": ("Bundle", "Part"),
    "contract.results": ("Result",),
    "contract.source": ("Source",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
