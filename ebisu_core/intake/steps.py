"""Parse, normalize and key: each calls its hook, and checks what comes back. No database."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from ebisu_core.contract import layouts
from ebisu_core.contract.files import File
from ebisu_core.contract.layouts import FileLayout
from ebisu_core.errors import PluginError, Refused
from ebisu_core.history import sets
from ebisu_core.hookspecs import Rows
from ebisu_core.intake.binding import Binding
from ebisu_core.intake.column_map import as_text, read_column
from ebisu_core.intake.loading import blame
from ebisu_core.intake.margins import without_margins
from ebisu_core.intake.tables import to_cells
from ebisu_core.text import ROW, count
from ebisu_core.vessels import identity, validation


@dataclass(frozen=True)
class Parsed:
    """A file's rows of vessels, as published."""

    #: The row number, then a column per header.
    cells: pl.DataFrame
    layout: FileLayout
    not_vessels: int


@dataclass(frozen=True)
class Normalized:
    """Some rows' canonical fields, and their bad values by the `index` of the row."""

    fields: pl.DataFrame
    problems: pl.DataFrame


@dataclass(frozen=True)
class Keyed:
    """All that is derived from some reports' cells. Each frame has a `report_id`."""

    #: Without the rejected reports, which have no `key`.
    fields: pl.DataFrame
    keys: pl.DataFrame
    former_names: pl.DataFrame
    problems: pl.DataFrame


def parse(binding: Binding, file: File) -> Parsed:
    plugin, source = binding.plugin, binding.source
    with blame(plugin, "parse"):
        rows = binding.hook.parse(file=file, source=source)
        cells = to_cells(rows) if "parse" in plugin.hooks else rows
    headers = [header for header in cells.columns if header != ROW]
    layout = layouts.fit(source, headers, binding.key_fields)
    if not headers:
        return Parsed(cells, layout, 0)
    if layout.missing:
        raise Refused(
            f"{count(len(layout.missing), 'required column')} missing: "
            f"{', '.join(map(repr, layout.missing))}. "
            f"The headers found are {', '.join(map(repr, headers))}"
        )
    vessels = without_margins(cells)
    if only := layout.declared.only:
        with blame(plugin, "its `only` column"):
            vessels = vessels.filter(read_column(layout.aligned(vessels), only)["value"] == "True")
    layout = layouts.with_conventions(layout, vessels, source)
    if layout.doubt:
        raise Refused(layout.doubt)
    return Parsed(vessels, layout, len(cells) - len(vessels))


def row_hashes(binding: Binding, cells: pl.DataFrame, layout: FileLayout) -> pl.Series:
    """Rows with the same hash are the same report, whatever their volatile columns say."""
    volatile = layout.matching([*layout.declared.volatile, *binding.source.settings.volatile])
    # A cell that is read decides what the report says, so it always counts.
    ignored = set(volatile) - set(layout.found.values())
    steady = pl.DataFrame([cells[name] for name in layout.headers if name not in ignored])
    return sets.row_hashes(steady, f"{layout.date_order}{layout.decimal_mark}")


def normalize(binding: Binding, cells: pl.DataFrame, layout: FileLayout) -> Normalized:
    plugin, source = binding.plugin, binding.source
    rows = layout.aligned(cells.drop(ROW, strict=False))
    with binding.one_call_at_a_time, blame(plugin, "normalize"):
        given = _as_texts(binding.hook.normalize(rows=rows, layout=layout, source=source))
    if len(given) != len(cells):
        raise PluginError(
            f"{plugin} gave {count(len(given), 'row')} for {len(cells):,} in normalize: "
            "it needs a column map, or a hook that gives one row for each"
        )
    validator = validation.Validator(
        layout.kinds, source.settings.lookups, layout.date_order, layout.decimal_mark
    )
    return Normalized(*validator.validate(given))


def key(binding: Binding, normalized: Normalized, report_ids: pl.Series) -> Keyed:
    """Says which vessel each row is about, and rejects those that have no identifier."""
    report_ids = report_ids.cast(pl.Int64)
    fields = identity.with_match_forms(normalized.fields)
    keys = identity.keys(fields, binding.identifiers)

    rejected = keys["key"].is_null()
    needed = " or ".join(map(identity.label, binding.identifiers))
    rejections = pl.DataFrame({"index": rejected.arg_true()}).with_columns(
        field=pl.lit("row"), reason=pl.lit(f"rejected: it has no {needed}")
    )
    problems = pl.concat([normalized.problems, rejections], how="diagonal")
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
    return Keyed(fields, keys, identity.former_names(fields), problems.drop("index"))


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
