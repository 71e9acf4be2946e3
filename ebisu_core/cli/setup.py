"""The commands that start a project, and show what it is made of."""

import shlex
from itertools import count
from pathlib import Path

import click

from ebisu_core.cli import tables
from ebisu_core.cli.context import App, json_option, pass_app
from ebisu_core.cli.output import Columns, print_json, print_table, say, show, working
from ebisu_core.errors import ConfigError


@click.command()
@json_option
@pass_app
def init(app: App, as_json: bool) -> None:
    """Create sources.yaml, the database and the inboxes.

    A sources.yaml that exists is kept as it is.
    """
    from ebisu_core.cli import project

    path = app.config_path or Path("sources.yaml")
    created = not path.exists()
    with working():
        if created:
            project.write_config(path)
        project.prepare(app.ebisu)
    config, database = app.ebisu.config, str(app.ebisu.database)
    if as_json:
        facts = {"config": config.path, "created": created, "database": database}
        return print_json(facts | {"sources": list(config.sources)})
    say(f"{'Wrote' if created else 'Kept'} {path}. Sources: {', '.join(config.sources) or 'none'}.")
    say(f"Database: {database}")
    return say("Next: `ebisu sources` shows each inbox. Put a file in one, then `ebisu run-all`.")


@click.command()
@click.argument("folder", required=False, type=click.Path(file_okay=False, path_type=Path))
@json_option
def demo(folder: Path | None, as_json: bool) -> None:
    """Import each plugin's invented samples in a new folder.

    FOLDER defaults to ebisu-demo. The demo has its own database, and touches no other.
    """
    from ebisu_core.api import Ebisu
    from ebisu_core.cli import project
    from ebisu_core.cli.imports import report
    from ebisu_core.intake.plugins import Plugin
    from ebisu_core.queries import changes, confirmations

    names = (Path("ebisu-demo" if n == 1 else f"ebisu-demo-{n}") for n in count(1))
    folder = folder or next(name for name in names if not name.exists())
    if folder.exists() and any(folder.iterdir()):
        raise ConfigError(f"{folder} is not empty: name a new folder")
    with working():
        if not any(getattr(p, "samples", None) for p in Plugin.load_all().values()):
            raise ConfigError("no installed plugin has samples: install one, such as rfmo_nafo")
        project.write_config(folder / "sources.yaml")
    with Ebisu(folder / "sources.yaml", f"sqlite:///{folder.absolute() / 'ebisu.db'}") as ebisu:
        with working():
            project.prepare(ebisu, samples=True)
            # Only the samples: a plugin's own `fetch` must not be set off by a demo.
            bindings = map(ebisu.bind, ebisu.source_names())
            results = [
                result
                for binding in bindings
                for sample in binding.plugin.samples
                for result in ebisu.run(binding.source.name, binding.source.inbox / sample.name)
            ]
        with ebisu.database.reading() as connection:
            logged = sorted(changes.logged(connection), key=lambda change: -change["risk_score"])
            confirmed = confirmations.confirmed(connection)
    if as_json or not all(result.ok for result in results):
        return report(results, as_json=as_json)

    sources = {result.source for result in results}
    say(f"Imported {len(results)} files of invented vessels from {len(sources)} sources.")
    say(f"\nChanges, riskiest first ({len(logged)} in all)", bold=True)
    print_table(logged[:8], tables.CHANGES, empty="None.")
    say(f"\nVessels that several sources confirm ({len(confirmed)} in all)", bold=True)
    print_table(confirmed[:5], tables.CONFIRMATIONS, empty="None.")
    say("\nTry next", bold=True)
    say(f"  cd {shlex.quote(str(folder))}")
    for command in _NEXT:
        say(f"  ebisu {command}")
    return None


_NEXT = (
    "status                    # each source's freshness and quality",
    "changes --min-risk 0.5    # what needs a look",
    "run-all                   # the same files again: nothing changes",
    "export -o vessels.xlsx",
)


@click.command()
@json_option
@pass_app
def sources(app: App, as_json: bool) -> None:
    """The sources in sources.yaml, and their inboxes."""
    from ebisu_core.cli import project

    with working():
        found = list(project.describe_sources(app.ebisu))
    broken = any(source["error"] for source in found)
    columns: Columns[project.SourceRow] = {
        "source": "name",
        **{name: name for name in ("plugin", "category", "enabled", "schedule")},
        "inbox, or what is wrong" if broken else "inbox": lambda row: (
            row["error"] or str(row["inbox"]).removeprefix(f"{Path.cwd()}/")
        ),
    }
    show(found, columns, as_json=as_json, empty="No sources.")
    if broken:
        raise click.exceptions.Exit(ConfigError.exit_code)


@click.command()
@json_option
def plugins(as_json: bool) -> None:
    """The installed plugins, and any that fail to load."""
    from ebisu_core.cli import project

    with working():
        found = list(project.describe_plugins())
    columns: Columns[project.PluginRow] = {
        "plugin": "name",
        **{name: name for name in ("version", "status", "category")},
        "own hooks": "hooks",
        "publisher or fault": lambda row: row["error"] or row["publisher"],
    }
    show(found, columns, as_json=as_json, empty="No plugins.")


@click.command()
@json_option
def extensions(as_json: bool) -> None:
    """The installed extensions, and any that fail to load."""
    from ebisu_core.cli import project

    with working():
        found = list(project.describe_extensions())
    columns = {"extension": "name", **{name: name for name in ("version", "status", "hooks")}}
    show(found, {**columns, "fault": "error"}, as_json=as_json, empty="None.")


COMMANDS = [demo, init, sources, plugins, extensions]
