"""From a file to checked reports: parse, normalize and key, each followed by the core's checks."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from ebisu_core.contract import layouts
from ebisu_core.contract.files import File
from ebisu_core.contract.layouts import Bindings, FileLayout
from ebisu_core.errors import ConfigError, PluginError, Refused, suggest
from ebisu_core.history.pairing import Matching
from ebisu_core.history.sets import row_hashes
from ebisu_core.hookspecs import Rows
from ebisu_core.intake.column_map import as_text, read_column
from ebisu_core.intake.loading import blame
from ebisu_core.intake.margins import without_margins
from ebisu_core.intake.plugins import Binding
from ebisu_core.intake.tables import to_cells
from ebisu_core.text import ROW, count
from ebisu_core.vessels import identity, validation
from ebisu_core.vessels.fields import FIELDS


@dataclass(frozen=True)
class Table:
    """A file's vessel rows."""

    #: The row number, then a column per header.
    cells: pl.DataFrame
    layout: FileLayout
    not_vessels: int


@dataclass(frozen=True)
class Reading:
    """All that is derived from some reports' cells. Each frame has a `report_id`."""

    fields: pl.DataFrame
    keys: pl.DataFrame
    former_names: pl.DataFrame
    problems: pl.DataFrame


class Reader:
    def __init__(self, binding: Binding) -> None:
        self.hook = binding.hook
        self.plugin = binding.plugin
        self.source = binding.source

    def parse(self, file: File) -> Table:
        with blame(self.plugin, "parse"):
            rows = self.hook.parse(file=file, source=self.source)
            cells = to_cells(rows) if "parse" in self.plugin.hooks else rows
        layout = self.layout([header for header in cells.columns if header != ROW])
        if not layout.headers:
            return Table(cells, layout, 0)
        if layout.missing:
            raise Refused(
                f"{count(len(layout.missing), 'required column')} missing: "
                f"{', '.join(map(repr, layout.missing))}. "
                f"The headers found are {', '.join(map(repr, layout.headers))}"
            )
        vessels = without_margins(cells)
        if only := layout.declared.only:
            with blame(self.plugin, "its `only` column"):
                vessels = vessels.filter(
                    read_column(layout.aligned(vessels), only)["value"] == "True"
                )
        layout = layouts.with_conventions(layout, vessels, self.source)
        if layout.doubt:
            raise Refused(layout.doubt)
        return Table(vessels, layout, len(cells) - len(vessels))

    def layout(self, headers: list[str], before: Bindings | None = None) -> FileLayout:
        in_key = {name for identifier in self.identifiers for name in identifier}
        return layouts.fit(self.source, headers, in_key, before)

    def can_identify(self, layout: FileLayout) -> bool:
        usable = (set(identifier) <= layout.fields.keys() for identifier in self.identifiers)
        return "normalize" in self.plugin.hooks or any(usable)

    def unsupplied(self, layout: FileLayout) -> list[str]:
        """The fields that another of the plugin's layouts has, and this one lacks."""
        return sorted(self._declared - layout.fields.keys())

    def hashes(self, cells: pl.DataFrame, layout: FileLayout) -> pl.Series:
        volatile = layout.matching([*layout.declared.volatile, *self.source.settings.volatile])
        # A cell that is read decides what the report says, so it always counts.
        ignored = set(volatile) - set(layout.found.values())
        steady = pl.DataFrame([cells[name] for name in layout.headers if name not in ignored])
        return row_hashes(steady, f"{layout.date_order}{layout.decimal_mark}")

    def read(self, cells: pl.DataFrame, layout: FileLayout, report_ids: pl.Series) -> Reading:
        validator = validation.Validator(
            layout.kinds, self.source.settings.lookups, layout.date_order, layout.decimal_mark
        )
        fields, problems = validator.validate(self._normalize(cells, layout))
        fields = identity.with_match_forms(fields)
        keys = identity.keys(fields, self.identifiers)

        rejected = keys["key"].is_null()
        needed = " or ".join(map(identity.label, self.identifiers))
        rejections = pl.DataFrame({"index": rejected.arg_true()}).with_columns(
            field=pl.lit("row"), reason=pl.lit(f"rejected: it has no {needed}")
        )
        problems = pl.concat([problems, rejections], how="diagonal")
        problems = problems.with_columns(report_id=report_ids.gather(problems["index"]))
        fields = fields.select(
            *validation.SCHEMA,
            *identity.MATCH_FORMS,
            report_id=report_ids,
            identifier=keys["key"],
            data_completeness_score=validation.completeness(),
        )
        keys = keys.with_columns(
            report_id=report_ids,
            completeness=pl.when(~rejected).then(fields["data_completeness_score"]),
            has_problem=report_ids.is_in(problems["report_id"].implode()),
        )
        fields = fields.filter(~rejected)
        return Reading(fields, keys, identity.former_names(fields), problems.drop("index"))

    @cached_property
    def identifiers(self) -> list[identity.Identifier]:
        with blame(self.plugin, "key"):
            key = self.source.settings.key or self.hook.key(source=self.source)
            found = [(part,) if isinstance(part, str) else tuple(part) for part in key]
        place = f"source {self.source.name}"
        known = FIELDS.keys() | self._declared
        for name in {name for identifier in found for name in identifier} - known:
            raise ConfigError(
                f"{place}: {name!r} in its key is not a field. {suggest(name, known)}"
            )
        supplied = known if "normalize" in self.plugin.hooks else self._declared
        if usable := [identifier for identifier in found if set(identifier) <= supplied]:
            return list(dict.fromkeys(usable))
        raise ConfigError(
            f"{place} has no identifier: map {' or '.join(map(identity.label, found))}, "
            "or set `key`"
        )

    @cached_property
    def matching(self) -> Matching:
        return Matching(list(map(identity.column, self.identifiers)), identity.ANCHORS, "imo")

    @cached_property
    def _declared(self) -> set[str]:
        return {name for layout in self.source.declaration.layouts for name in layout.fields}

    def _normalize(self, cells: pl.DataFrame, layout: FileLayout) -> pl.DataFrame:
        rows = layout.aligned(cells.drop(ROW, strict=False))
        with blame(self.plugin, "normalize"):
            given = _as_texts(self.hook.normalize(rows=rows, layout=layout, source=self.source))
        if len(given) != len(cells):
            raise PluginError(
                f"plugin {self.plugin.name} gave {count(len(given), 'row')} for {len(cells):,} "
                "in normalize: it needs a column map, or a hook that gives one row for each"
            )
        return given


def _as_texts(rows: Rows) -> pl.DataFrame:
    if isinstance(rows, pl.DataFrame):
        return pl.DataFrame(
            pl.Series(column.name, map(as_text, column.to_list()), pl.String)
            if column.dtype.is_nested()
            else column.cast(pl.String)
            for column in rows
        )
    given: list[Mapping[str, object]] = list(rows)
    fields = dict.fromkeys(name for row in given for name in row)
    return pl.DataFrame(
        pl.Series(name, [as_text(row.get(name)) for row in given], pl.String) for name in fields
    )
