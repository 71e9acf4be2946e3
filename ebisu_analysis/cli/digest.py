"""The `digest` command: a period's changes on a page or two, to hand on."""

from datetime import date
from pathlib import Path

import click

from ebisu_analysis.cli import tables
from ebisu_core.cli.context import App, Day, check_period, json_option, output_option, pass_app
from ebisu_core.cli.output import print_json, save_text
from ebisu_core.errors import ConfigError


@click.command()
@click.option("--since", type=Day(), required=True, help="From this data date on.")
@click.option("--until", type=Day(), help="Up to this data date.")
@click.option(
    "--most",
    type=click.IntRange(0),
    default=4,
    show_default=True,
    help="How many hulls each section tells in full. 0 tells all.",
)
@output_option("Write a .html or .md file.  [default: print Markdown]")
@json_option
@pass_app
def digest(
    app: App, since: date, until: date | None, most: int, output: Path | None, as_json: bool
) -> None:
    """The changes that matter, by hull and gravest first."""
    from ebisu_analysis import digest, digest_text

    check_period(since, until)
    writers = {".html": digest_text.as_html, ".md": digest_text.as_markdown}
    if not (write := writers.get(output.suffix.lower() if output else ".md")):
        raise ConfigError("-o takes a name that ends in .html or .md")
    if output:
        app.check_output(output)
    with app.reading() as connection:
        found = digest.of(connection, app.ebisu.config, since, until)
    text = write(digest_text.of(found, most or None))
    if output:
        save_text(text, output)
    if as_json:
        print_json(found)
    elif not output:
        click.echo(text, nl=False)
    tables.warn(found["caveats"])
