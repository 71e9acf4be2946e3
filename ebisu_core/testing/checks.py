"""The rules that every plugin must keep. Each failure says where it is, and what mends it."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import wraps
from os import PathLike
from pathlib import Path
from typing import ClassVar

import polars as pl

from ebisu_core.contract.declaration import columns_of
from ebisu_core.errors import EbisuError, PluginError, Refused, suggest
from ebisu_core.intake.plugins import Plugin
from ebisu_core.testing import copies, trial
from ebisu_core.testing.samples import Outcome, Sample, Subject
from ebisu_core.text import count
from ebisu_core.vessels import identity

# pytest leaves this module out of a failure's traceback: the fault is the plugin's.
__tracebackhide__ = True

_ROWS_READ_ALONE = 4
_DATE_ADVICE = "Set `date_order` in the Layout, or give the Column a `convert` that reads it."
_FLAG_ADVICE = "Give the Column a `convert` that gives its ISO code, or None if it is no flag."
_SHAPE_ADVICE = "Find each column by its header, in any case, or else raise Refused."
_CELL_ADVICE = (
    "Give the `convert` a keyword-only parameter `read`, and use `read.number`, `read.date` or "
    "`read.code`."
)
_ADVICE = {
    **dict.fromkeys(("flag", "flags", "member"), _FLAG_ADVICE),
    **dict.fromkeys(("date", "authorizations", "listings"), _DATE_ADVICE),
}


def conformance(plugin: str, *files: str | PathLike[str], **settings: object) -> type:
    """A pytest class that checks a plugin on its samples, or on these files.

        TestConformance = conformance("rfmo_nafo")

    `settings` are the keys of the source in sources.yaml.
    """
    subject = Subject(plugin, [Path(file).absolute() for file in files], settings)
    tests = {name: _plainly(test) for name, test in vars(Checks).items() if name.startswith("test")}
    return type("TestConformance", (), {"subject": subject, **tests})


def _plainly(check: Callable[[Checks], None]) -> Callable[[Checks], None]:
    """Fails with the message, and with no traceback but that of the plugin's own exception."""

    @wraps(check)
    def test(self: Checks) -> None:
        try:
            check(self)
        except (AssertionError, EbisuError) as error:
            raise AssertionError(str(error)) from error.__cause__

    return test


class Checks:
    subject: ClassVar[Subject]

    def test_it_is_discovered_by_its_entry_point(self) -> None:
        name, installed = self.subject.plugin, Plugin.installed()
        if name not in installed:
            raise AssertionError(
                f"no entry point in the group `ebisu` is named {name!r}. "
                f"{suggest(name, installed)} Add it to the package's metadata, "
                "then run `pip install --no-deps -e .` again."
            )
        Plugin.load(name, installed)

    def test_it_is_deterministic(self) -> None:
        advice = "Sort every set, and use neither the clock nor random numbers."
        here = [(sample, sample.outcome) for sample in self.subject.samples]
        for (sample, first), second in zip(here, self.subject.outcomes_elsewhere(), strict=True):
            if len(first) != len(second):
                raise AssertionError(
                    f"{sample.path.name} has {count(len(first), 'row')}, "
                    f"but {len(second):,} in another process. {advice}"
                )
            _same(sample, second, "in another process", advice)

    def test_rows_have_identifiers(self) -> None:
        for sample in self.subject.samples:
            keys, name = sample.reading.keys, sample.path.name
            tolerated = sample.binding.source.settings.guards.max_rejected * len(keys)
            labels = " or ".join(map(identity.label, sample.binding.identifiers))
            rejected = keys.filter(pl.col("key").is_null())["report_id"]
            if len(rejected) > tolerated:
                raise AssertionError(
                    f"{sample.at(rejected[0])} has no {labels} ({len(rejected):,} of "
                    f"{count(len(keys), 'row')} have none). Map the column that identifies such a "
                    "vessel and name it in `key`, or leave out rows of other things with `only`."
                )
            imos = pl.col("imo").drop_nulls().n_unique().over("key")
            joined = keys.drop_nulls("key").filter(imos > 1)["key"]
            if len(joined) - joined.n_unique() > max(tolerated, 1):
                raise AssertionError(
                    f"{name}: rows with different IMO numbers share {joined[0]!r}, and become one "
                    "vessel. Start `key` with an identifier that no two vessels share."
                )

    def test_row_order_is_irrelevant(self) -> None:
        advice = "Work out each row's fields from its own cells: move other work to `parse`."
        for sample in self.subject.samples:
            places = sample.places
            _same(sample, sample.outcome_of(places[::-1]), "with the rows reversed", advice)
            for place in places[:: -max(1, len(places) // _ROWS_READ_ALONE)]:
                _same(sample, sample.outcome_of([place]), "when the row is read alone", advice)

    def test_a_reimport_changes_nothing(self) -> None:
        paths = [sample.path for sample in self.subject.samples]
        with trial.project(self.subject.plugin, self.subject.settings) as ebisu:
            results = [result for path in paths for result in ebisu.run(trial.SOURCE, path)]
            for result in results:
                if not result.ok:
                    raise AssertionError(f"{result.file} does not import: {result.message}")
            before = trial.reports(ebisu)
            for path, first in zip(paths, results, strict=True):
                # Known bytes are skipped unread, unless forced.
                copy = shutil.copy(path, ebisu.config.path.with_name(f"copy of {path.name}"))
                [again] = ebisu.run(trial.SOURCE, copy, as_of=first.as_of, force=True)
                if not again.ok or trial.reports(ebisu) != before:
                    raise AssertionError(
                        f"{path.name} gives other rows when it comes again under another name"
                        f"{'' if again.ok else f' ({again.message})'}. `parse` must give what the "
                        "bytes say and no more; a column that changes by itself is `volatile`."
                    )

    def test_a_copy_from_a_spreadsheet_changes_nothing(self) -> None:
        for sample in self.subject.samples:
            if not (grid := _grid_if_read_as_csv(sample)):
                continue
            if not sample.binding.source.declaration.header:
                for how, copy in copies.rearranged(grid):
                    _unchanged(sample, copy, how, _SHAPE_ADVICE)
            # How a plain column is read is the core's affair.
            fields = sample.table.layout.fields.items()
            plain = [name for name, spec in fields if not any(c.convert for c in columns_of(spec))]
            for how, copy in copies.respelt(grid, sample.table.layout):
                _unchanged(sample, copy, how, _CELL_ADVICE, ignored=plain)

    def test_every_column_is_mapped_or_left_raw(self) -> None:
        for sample in self.subject.samples:
            if unused := sample.table.layout.unused:
                raise AssertionError(
                    f"{sample.path.name}: nothing reads {', '.join(map(repr, unused))}. In the "
                    "Layout, map each to a field or an extra; or list it under `required` if your "
                    "`normalize` reads it, or under `raw` if it says nothing about the vessel."
                )

    def test_flags_and_dates_are_understood(self) -> None:
        faults = [
            f"{sample.at(problem['report_id'])}: {problem['field']} {problem['value']!r}: "
            f"{problem['reason']}. {advice}"
            for sample in self.subject.samples
            for problem in sample.reading.problems.unique(
                ["field", "value", "reason"], keep="first", maintain_order=True
            ).to_dicts()
            if (advice := _ADVICE.get(sample.table.layout.kinds.get(problem["field"], "")))
        ]
        if faults:
            raise AssertionError("\n".join(faults))


def _grid_if_read_as_csv(sample: Sample) -> copies.Grid | None:
    """No spreadsheet saves the PDF or XML that a plugin's own `parse` may need."""
    usual = sample.fields
    with suppress(Refused, PluginError):
        grid = copies.grid_of(sample)
        if sample.fields_in(copies.as_file(grid, sample)) == usual:
            return grid
    return None


def _unchanged(
    sample: Sample, copy: copies.Grid, how: str, advice: str, ignored: Collection[str] = ()
) -> None:
    """The copy must log no change, unless it is refused."""
    try:
        found = sample.fields_in(copies.as_file(copy, sample))
    except Refused:
        return
    except PluginError as error:
        said = f"{sample.path.name}, with {how}: {error}. {advice}"
        raise AssertionError(said) from error.__cause__
    for place, fields in sample.fields.items():
        if place not in found:
            raise AssertionError(f"{sample.at(place)} is lost in a copy with {how}. {advice}")
        changed, _ = sample.binding.entity.differences(fields, found[place], ignored)
        for name, (usual, other) in changed.items():
            raise AssertionError(
                f"{sample.at(place)}: {name} is {usual!r}, but {other!r} in a copy with {how}. "
                f"{advice}"
            )


def _same(sample: Sample, other: Outcome, when: str, advice: str) -> None:
    for place, row in other.items():
        usual = sample.outcome[place]
        for name in usual | row:
            if usual.get(name) != row.get(name):
                raise AssertionError(
                    f"{sample.at(place)}: {name} is {usual.get(name)!r}, "
                    f"but {row.get(name)!r} {when}. {advice}"
                )
