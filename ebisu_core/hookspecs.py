"""The hooks: four for a source's plugin, and four for an extension."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from typing import TYPE_CHECKING, Protocol, TypeAlias

import pluggy

if TYPE_CHECKING:
    import click
    import polars as pl
    from sqlalchemy import Connection

    from ebisu_core import Ebisu, File, FileLayout, Format, Result, Source

hookspec = pluggy.HookspecMarker("ebisu")
hookimpl = pluggy.HookimplMarker("ebisu")

Rows: TypeAlias = "pl.DataFrame | Iterable[Mapping[str, object]]"


class PluginHooks(Protocol):
    """A plugin implements those where it differs from the default. None leaves it the answer."""

    @hookspec(firstresult=True)
    def fetch(self, source: Source) -> Iterable[File] | None:
        """Files from the publisher, each a whole version. The inbox is read besides."""

    @hookspec(firstresult=True)
    def parse(self, file: File, source: Source) -> Rows | None:
        """The file's rows, as published."""

    @hookspec(firstresult=True)
    def normalize(self, rows: pl.DataFrame, layout: FileLayout, source: Source) -> Rows | None:
        """Canonical fields for each row, in order, from that row's cells and the layout alone."""

    @hookspec(firstresult=True)
    def key(self, source: Source) -> Sequence[str | Sequence[str]] | None:
        """The fields that identify a vessel, strongest first. An inner list is one identifier."""


class ExtensionHooks(Protocol):
    """An extension adds to Ebisu as a whole. One that fails is reported, and the rest goes on."""

    @hookspec(firstresult=True)
    def register_commands(self, cli: click.Group) -> None:
        """Adds commands to the group, which `ebisu` then offers beside its own."""

    @hookspec(firstresult=True)
    def register_formats(
        self, ebisu: Ebisu, connection: Connection, source: str | None, as_of: date | None
    ) -> Iterable[Format] | None:
        """Further formats for `ebisu export`. The connection sees what the export sees."""

    @hookspec(firstresult=True)
    def register_columns(
        self, ebisu: Ebisu, connection: Connection, source: str | None, as_of: date | None
    ) -> Mapping[str, Callable[[pl.DataFrame], pl.DataFrame]] | None:
        """For `ebisu export --with NAME`: functions that give further columns for its rows."""

    @hookspec(firstresult=True)
    def after_import(self, ebisu: Ebisu, result: Result) -> None:
        """Acts on each imported file, after its commit."""
