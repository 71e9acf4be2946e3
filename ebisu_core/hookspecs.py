"""The four hooks. A plugin implements only those where it differs from the default."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Protocol, TypeAlias

import pluggy

if TYPE_CHECKING:
    import polars as pl

    from ebisu_core.files import File
    from ebisu_core.layouts import FileLayout
    from ebisu_core.source import Source

hookspec = pluggy.HookspecMarker("ebisu")
hookimpl = pluggy.HookimplMarker("ebisu")

Rows: TypeAlias = "pl.DataFrame | Iterable[Mapping[str, object]]"


class Hooks(Protocol):
    """Returning None from any hook leaves the answer to the default."""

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
