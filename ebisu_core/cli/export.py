"""The `export` command, in any format that an extension offers."""

import sys
from datetime import date
from pathlib import Path

import click

from ebisu_core.cli.context import App, Day, any_source, pass_app
from ebisu_core.cli.output import say, working
from ebisu_core.errors import ConfigError, suggest


@click.command()
@any_source
@click.option("--as-of", type=Day(), help="The versions that were current on this date.")
@click.option(
    "--format",
    "format_name",
    metavar="NAME",
    help="csv, jsonl, parquet, xlsx, or an extension's.  [default: by -o, else csv]",
)
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="[default: stdout]"
)
@pass_app
def export(
    app: App, source: str | None, as_of: date | None, format_name: str | None, output: Path | None
) -> None:
    """Write the vessels as a file, one line each."""
    from ebisu_core.entities import VESSEL, entity_of
    from ebisu_core.intake import extensions
    from ebisu_core.queries import entities, export, formats
    from ebisu_core.store.tables import end_of

    if output:
        app.check_output(output)
    with working():
        offered = extensions.formats()
    name = format_name or (output and output.suffix.lower()[1:]) or "csv"
    if format_name and name not in offered:
        raise ConfigError(f"there is no format {name!r}. {suggest(name, offered)}")
    if name not in offered:
        raise ConfigError(f"-o takes a name that ends in .{', .'.join(offered)}; or set --format")
    if not (offered[name].is_text or output) and sys.stdout.isatty():
        raise ConfigError(f"{name} is not text: name a file with -o")
    with app.reading(source) as connection:
        frames = export.as_of(connection, source, moment=end_of(as_of) if as_of else None)
        if output:
            written = formats.save(frames, offered[name], output)
            other = entities.listed_by(connection, source)
            entity = entity_of(other["entity"]) if other else VESSEL
            say(f"Wrote {entity.count(written)} to {output}", err=True)
        else:
            formats.write(frames, offered[name], sys.stdout.buffer)
