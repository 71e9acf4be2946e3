"""The `export` command, in any format that an extension offers."""

import sys
from datetime import date
from functools import reduce
from pathlib import Path

import click

from ebisu_core.cli.context import App, Day, any_source, output_option, pass_app
from ebisu_core.cli.output import say, working
from ebisu_core.contract.formats import Format
from ebisu_core.errors import ConfigError, suggest


@click.command()
@any_source
@click.option("--as-of", type=Day(), help="The versions that were current on this date.")
@click.option(
    "--format",
    "format_name",
    metavar="NAME",
    help="csv, jsonl, parquet, xlsx, ftm, or an extension's.  [default: by -o, else csv]",
)
@click.option(
    "--with",
    "additions",
    multiple=True,
    metavar="NAME",
    help="Further columns: verdicts, for each hull's verdict and risk, or an extension's.",
)
@output_option("[default: stdout]")
@pass_app
def export(
    app: App,
    source: str | None,
    as_of: date | None,
    format_name: str | None,
    additions: tuple[str, ...],
    output: Path | None,
) -> None:
    """Write the vessels as a file, one line each."""
    import polars as pl

    from ebisu_core.entities import VESSEL, entity_of
    from ebisu_core.intake import extensions
    from ebisu_core.queries import entities, export, formats
    from ebisu_core.store.tables import end_of

    if output:
        app.check_output(output)
    with app.reading(source) as connection:
        asked = {"ebisu": app.ebisu, "connection": connection, "source": source, "as_of": as_of}
        with working():
            offered = extensions.formats(**asked)
            columns = extensions.columns(**asked) if additions else {}
        format = _chosen(offered, format_name, output)
        for name in (name for name in additions if name not in columns):
            raise ConfigError(f"--with has no columns {name!r}. {suggest(name, columns)}")

        def widened(frame: pl.DataFrame) -> pl.DataFrame:
            further = (columns[name](frame) for name in dict.fromkeys(additions))
            return reduce(pl.DataFrame.hstack, further, frame)

        moment = end_of(as_of) if as_of else None
        frames = map(widened, export.as_of(connection, source, moment=moment))
        if output:
            written = formats.save(frames, format, output)
            other = entities.listed_by(connection, source)
            entity = entity_of(other["entity"]) if other else VESSEL
            say(f"Wrote {entity.count(written)} to {output}", err=True)
        else:
            formats.write(frames, format, sys.stdout.buffer)


def _chosen(offered: dict[str, Format], given: str | None, output: Path | None) -> Format:
    name = given or (output and output.suffix.lower()[1:]) or "csv"
    if given and name not in offered:
        raise ConfigError(f"there is no format {name!r}. {suggest(name, offered)}")
    if name not in offered:
        raise ConfigError(f"-o takes a name that ends in .{', .'.join(offered)}; or set --format")
    if not (offered[name].is_text or output) and sys.stdout.isatty():
        raise ConfigError(f"{name} is not text: name a file with -o")
    return offered[name]
