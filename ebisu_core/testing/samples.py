"""A plugin's sample files as the pipeline reads them, with no database."""

import os
import pickle
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from ebisu_core.config import load_config
from ebisu_core.contract.files import File
from ebisu_core.errors import PluginError, Refused
from ebisu_core.intake import steps
from ebisu_core.intake.binding import Binding
from ebisu_core.intake.plugins import Plugin
from ebisu_core.testing.trial import SOURCE, config_file
from ebisu_core.text import ROW

#: What each row came to, by its place among the file's vessel rows.
Outcome = dict[int, dict[str, Any]]


@dataclass(frozen=True)
class Sample:
    path: Path
    binding: Binding

    @cached_property
    def table(self) -> steps.Parsed:
        try:
            table = steps.parse(self.binding, File.at(self.path))
        except Refused as refusal:
            raise AssertionError(
                f"{self.path.name} is refused: {refusal}. Mend the Layout or the sample."
            ) from None
        except PluginError as error:
            raise AssertionError(f"{self.path.name}: {error}") from error.__cause__
        if table.cells.is_empty():
            raise AssertionError(f"{self.path.name} has no rows of vessels: add some.")
        return table

    @property
    def places(self) -> range:
        return range(len(self.table.cells))

    @cached_property
    def reading(self) -> steps.Keyed:
        """Each `report_id` in it is a row's place."""
        return self._read(self.places)

    @cached_property
    def fields(self) -> Outcome:
        """What each row that has an identifier comes to, less its cells."""
        return _by_place(self.reading)

    @cached_property
    def outcome(self) -> Outcome:
        return self._outcome(self.places, self.reading)

    def outcome_of(self, places: Sequence[int]) -> Outcome:
        """What these rows come to when `normalize` is given them and no others."""
        return self._outcome(places, self._read(places))

    def fields_in(self, copy: File) -> Outcome:
        """The same as `fields`, for a copy of this file."""
        table = steps.parse(self.binding, copy)
        normalized = steps.normalize(self.binding, table.cells, table.layout)
        return _by_place(steps.key(self.binding, normalized, pl.Series(range(len(table.cells)))))

    def at(self, place: int) -> str:
        return f"{self.path.name}, row {self.table.cells[ROW][place]}"

    def _read(self, places: Sequence[int]) -> steps.Keyed:
        chosen = pl.Series(places, dtype=pl.Int64)
        normalized = steps.normalize(self.binding, self.table.cells[chosen], self.table.layout)
        return steps.key(self.binding, normalized, chosen)

    def _outcome(self, places: Sequence[int], reading: steps.Keyed) -> Outcome:
        layout, settings = self.table.layout, self.binding.source.settings
        volatile = layout.matching([*layout.declared.volatile, *settings.volatile])
        steady = [header for header in layout.headers if header not in volatile]
        fields = _by_place(reading)
        rows = self.table.cells[list(places)].iter_rows(named=True)
        return {
            place: {f"cell {header!r}": row[header] for header in steady} | fields.get(place, {})
            for place, row in zip(places, rows, strict=True)
        }


def _by_place(reading: steps.Keyed) -> Outcome:
    return reading.fields.rows_by_key("report_id", named=True, unique=True)


@dataclass(frozen=True)
class Subject:
    """A plugin under test, with the files and settings to try it on."""

    plugin: str
    files: Sequence[Path]
    settings: Mapping[str, object]

    @cached_property
    def samples(self) -> list[Sample]:
        plugin = Plugin.load(self.plugin)
        if not (paths := self.files or plugin.samples):
            raise AssertionError(
                f"plugin {self.plugin} has no samples: put a file of invented vessels, in the "
                "publisher's layout, in a samples/ folder inside its package."
            )
        with config_file(self.plugin, self.settings) as config:
            binding = Binding(load_config(config), SOURCE)
        return [Sample(path, binding) for path in paths]

    def outcomes_elsewhere(self) -> list[Outcome]:
        """Each sample's outcome in a process where sets have another order, and it is yesterday."""
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(sys.path),
            "PYTHONHASHSEED": "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1",
            "TZ": "AWAY+24",
        }
        done = subprocess.run(
            [sys.executable, "-P", "-c", f"import {__name__}; {__name__}.answer()"],
            input=pickle.dumps((self.plugin, self.files, self.settings)),
            env=environment,
            capture_output=True,
        )
        if done.returncode:
            said = done.stderr.decode(errors="replace")
            raise AssertionError(f"plugin {self.plugin} fails in a new process:\n{said}")
        outcomes: list[Outcome] = pickle.loads(done.stdout)
        return outcomes


def answer() -> None:
    """The far end of `outcomes_elsewhere`."""
    with redirect_stdout(sys.stderr):
        outcomes = [sample.outcome for sample in Subject(*pickle.load(sys.stdin.buffer)).samples]
    pickle.dump(outcomes, sys.stdout.buffer)
