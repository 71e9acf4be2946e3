"""Parse, normalize and key: each calls its hook, and checks what comes back. No database."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import polars as pl

from ebisu_core.contract import layouts
from ebisu_core.contract.files import File
from ebisu_core.contract.layouts import FileLayout
from ebisu_core.contract.parts import Bundle, Part
from ebisu_core.errors import PluginError, Refused
from ebisu_core.history import sets
from ebisu_core.hookspecs import Rows
from ebisu_core.intake import defaults, joining, sifting
from ebisu_core.intake.binding import Binding
from ebisu_core.intake.column_map import as_text
from ebisu_core.intake.loading import blame
from ebisu_core.intake.margins import without_margins
from ebisu_core.intake.tables import to_cells
from ebisu_core.text import ROW, count
from ebisu_core.vessels import identity, validation


@dataclass(frozen=True)
class Parsed:
    """A file's rows of vessels, as published."""

    #: The row number, then a column per header; and for a Bundle, `joining.PART`.
    cells: pl.DataFrame
    layout: FileLayout
    not_vessels: int


@dataclass(frozen=True)
class Normalized:
    """Some rows' canonical fields, and their bad values by the `index` of the row."""

    fields: pl.DataFrame
    problems: pl.DataFrame
    is_removal: pl.Series


@dataclass(frozen=True)
class Keyed:
    """All that is derived from some reports' cells. Each frame has a `report_id`."""

    #: Without the rejected reports, which have no `key`.
    fields: pl.DataFrame
    keys: pl.DataFrame
    former_names: pl.DataFrame
    parties: pl.DataFrame
    problems: pl.DataFrame

    def hashed(self, hashes: pl.Series) -> Self:
        return replace(self, keys=self.keys.with_columns(hash=hashes))


def parse(binding: Binding, file: File) -> Parsed:
    plugin, source = binding.plugin, binding.source
    if isinstance(file, Bundle):
        vessels, rows_read = _table_of_parts(binding, file)
        layout = _layout(binding, vessels)
    else:
        cells = _cells(binding, file)
        layout, rows_read = _layout(binding, cells), len(cells)
        if not layout.headers:
            return Parsed(cells, layout, 0)
        vessels = without_margins(cells)
    if source.is_delta(file):
        sifting.refuse_unseen_removals(layout)
    else:
        sifting.refuse_unseen_keys(vessels, layout)
    vessels = sifting.without_withheld(vessels, layout, source.declaration.withheld)
    with blame(plugin, "its `only` column"):
        vessels = sifting.vessels_only(vessels, layout, is_delta=source.is_delta(file))
    layout = layouts.with_conventions(layout, vessels, source)
    if layout.doubt:
        raise Refused(layout.doubt)
    return Parsed(vessels, layout, rows_read - len(vessels))


def row_hashes(binding: Binding, cells: pl.DataFrame, layout: FileLayout) -> pl.Series:
    """Rows with the same hash are the same report, whatever their volatile columns say."""
    volatile = layout.matching([*layout.declared.volatile, *binding.source.settings.volatile])
    # A cell that is read decides what the report says, so it always counts.
    ignored = set(volatile) - set(layout.found.values())
    steady = pl.DataFrame([cells[name] for name in layout.headers if name not in ignored])
    return sets.row_hashes(steady, f"{layout.date_order}{layout.decimal_mark}")


def normalize(binding: Binding, cells: pl.DataFrame, layout: FileLayout) -> Normalized:
    plugin, source = binding.plugin, binding.source
    rows = layout.aligned(cells.drop(ROW, joining.PART, strict=False))
    if "normalize" in plugin.hooks:
        rows = rows.cast(pl.String)
    with binding.one_call_at_a_time, blame(plugin, "normalize"):
        given = _as_texts(binding.hook.normalize(rows=rows, layout=layout, source=source))
    if len(given) != len(cells):
        raise PluginError(
            f"{plugin} gave {count(len(given), 'row')} for {len(cells):,} in normalize: "
            "it needs a column map, or a hook that gives one row for each"
        )
    validator = validation.Validator(
        layout.kinds,
        source.settings.lookups,
        layout.date_order,
        layout.decimal_mark,
        layout.entity.canonical,
        layout.entity.literal_kinds,
        is_baddie=source.category == "BADDIE",
    )
    with binding.one_call_at_a_time, blame(plugin, "its `removes` column"):
        is_removal = sifting.removals(cells, layout)
    return Normalized(*validator.validate(given), is_removal)


def key(binding: Binding, normalized: Normalized, report_ids: pl.Series) -> Keyed:
    """Says which vessel each row is about, and rejects those that have no identifier."""
    report_ids = report_ids.cast(pl.Int64)
    fields, keys = binding.entity.identify(normalized.fields, binding.identifiers)

    rejected = keys["key"].is_null()
    needed = " or ".join(map(identity.label, binding.identifiers))
    rejections = pl.DataFrame({"index": rejected.arg_true()}).with_columns(
        field=pl.lit("row"), reason=pl.lit(f"rejected: it has no {needed}")
    )
    # Of a removal only the key is used, so its other values cannot be wrong.
    is_removal = normalized.is_removal & ~rejected
    bad_values = normalized.problems.filter(~is_removal.gather(normalized.problems["index"]))
    problems = pl.concat([bad_values, rejections], how="diagonal")
    problems = problems.with_columns(report_id=report_ids.gather(problems["index"]))
    fields = fields.select(
        *validation.SCHEMA,
        *identity.MATCH_FORMS,
        "data_completeness_score",
        report_id=report_ids,
        identifier=keys["key"],
    )
    keys = keys.with_columns(
        report_id=report_ids,
        completeness=pl.when(~rejected).then(fields["data_completeness_score"]),
        has_problem=report_ids.is_in(problems["report_id"].implode()),
        is_removal=is_removal,
    )
    fields = fields.filter(~rejected)
    parties = binding.entity.parties(fields)
    return Keyed(fields, keys, identity.former_names(fields), parties, problems.drop("index"))


def _cells(binding: Binding, file: File) -> pl.DataFrame:
    mode = "partial" if binding.source.is_delta(file) else "full"
    source = replace(
        binding.source, settings=binding.source.settings.model_copy(update={"mode": mode})
    )
    with blame(binding.plugin, "parse"):
        if "parse" in binding.plugin.hooks:
            return to_cells(binding.hook.parse(file=file, source=source))
        return defaults.parse(file, source, may_pack=True)


def _layout(binding: Binding, cells: pl.DataFrame) -> FileLayout:
    headers = [header for header in cells.columns if header not in (ROW, joining.PART)]
    layout = layouts.fit(binding.source, headers, binding.key_fields)
    with blame(binding.plugin, "its `removes` column"):
        only_removes = len(cells) and sifting.removals(cells, layout).all()
    if headers and layout.missing and not only_removes:
        raise Refused(
            f"{count(len(layout.missing), 'required column')} missing: "
            f"{', '.join(map(repr, layout.missing))}. "
            f"The headers found are {', '.join(map(repr, headers))}"
        )
    return layout


def _table_of_parts(binding: Binding, bundle: Bundle) -> tuple[pl.DataFrame, int]:
    """Also gives how many rows the stacked parts have."""
    parts = {part.name: part for part in binding.source.parts}
    stacked, joined, rows_read = {}, {}, 0
    for name, file in bundle.parts.items():
        file.part, file.is_delta, part = name, bundle.is_delta, parts.get(name, Part(name))
        try:
            cells = _cells(binding, file)
            if cells.is_empty() and not binding.source.is_delta(bundle):
                raise Refused("it has no rows")
            if part.join:
                joined[name] = cells
            else:
                stacked[name] = without_margins(cells), _layout(binding, cells)
                rows_read += len(cells)
        except Refused as refusal:
            raise Refused(f"{file.name}: {refusal}") from None
    vessels = joining.stacked(stacked)
    for name, cells in joined.items():
        vessels = joining.joined(vessels, parts[name], cells)
    return vessels, rows_read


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
