"""The commands that edit and check stored history."""

from __future__ import annotations

import sys
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ebisu_core.cli.context import App, any_source, json_option, one_source, pass_app
from ebisu_core.cli.output import print_json, say, working
from ebisu_core.errors import EbisuError
from ebisu_core.text import count, rewritten

if TYPE_CHECKING:
    from ebisu_core.ledger.sweep import Sweep


@click.command()
@one_source
@click.option("--batch", type=int, metavar="ID", help="This batch instead of the current one.")
@click.option("--undo", is_flag=True, help="Bring a withdrawn batch back.")
@json_option
@pass_app
def rollback(app: App, source: str, batch: int | None, undo: bool, as_json: bool) -> None:
    """Withdraw a batch, as if it had never come.

    By default that is the newest by data date. Its file and reports stay on record.
    """
    from ebisu_core.queries import batches, status

    with working():
        batch_id = app.ebisu.rollback(source, batch, undo=undo)
    with app.reading() as connection:
        [now] = (row for row in status.of_sources(connection) if row["source"] == source)
        standing = [b for b in batches.listed(connection, source) if not b["is_withdrawn"]]
    done = "restored" if undo else "withdrawn"
    if as_json:
        current = {"current_batch_id": now["batch_id"], "as_of": now["data_date"]}
        return print_json({"source": source, "status": done, "batch_id": batch_id} | current)
    stands = f"batch {now['batch_id']}, of {now['data_date']}" if now["batch_id"] else "none"
    say(f"{source}: batch {batch_id} {done}. Current version: {stands}.")
    if not undo:
        say(f"To undo: ebisu rollback --source {source} --batch {batch_id} --undo")
    last = max((each["batch_id"] for each in standing), default=0)
    if last > batch_id and not (undo or batch):
        say(f"Batch {last}, a backfill, came after it and stays. `--batch {last}` withdraws that.")
    return None


@click.command()
@any_source
@json_option
@pass_app
def rebuild(app: App, source: str | None, as_json: bool) -> None:
    """Derive everything again from the stored reports."""

    def one(name: str, sweep: Sweep) -> tuple[bool, str]:
        return True, f"rebuilt, and {rewritten(app.ebisu.rebuild(name, sweep=sweep))}"

    _for_each(app, source, one, as_json=as_json)


@click.command()
@any_source
@json_option
@pass_app
def reread(app: App, source: str | None, as_json: bool) -> None:
    """Parse the kept files again, after a change to their reading."""

    def one(name: str, sweep: Sweep) -> tuple[bool, str]:
        counts = app.ebisu.reread(name, sweep=sweep)
        read, pruned = count(counts.pop("files"), "file"), counts.pop("pruned")
        left = f"; {count(pruned, 'pruned file')} could not be" if pruned else ""
        return True, f"read {read} again, and {rewritten(counts)}{left}"

    _for_each(app, source, one, as_json=as_json)


@click.command()
@any_source
@json_option
@pass_app
def verify(app: App, source: str | None, as_json: bool) -> None:
    """Check kept files by hash, and derived tables by a rebuild."""

    def one(name: str, sweep: Sweep) -> tuple[bool, str]:
        faults = app.ebisu.verify(name, sweep=sweep)
        return not faults, "; ".join(faults) or "files match their hashes, and history a rebuild"

    _for_each(app, source, one, as_json=as_json)


@click.command()
@any_source
@click.option(
    "--keep-days",
    type=click.IntRange(0, 100_000),
    metavar="N",
    help="By data date.  [default: the source's keep_files_days]",
)
@click.option("--dry-run", is_flag=True, help="Say what would go, and drop nothing.")
@json_option
@pass_app
def prune(
    app: App, source: str | None, keep_days: int | None, dry_run: bool, as_json: bool
) -> None:
    """Drop the kept bytes of old files. Reports always stay."""
    from ebisu_core.ledger import maintenance

    def one(name: str, sweep: Sweep) -> tuple[bool, str]:
        days = app.ebisu.config.settings(name).keep_files_days if keep_days is None else keep_days
        if days is None:
            return True, "no `keep_files_days` is set, so every file stays"
        with app.ebisu.ledger(name, keep=not dry_run, sweep=sweep) as ledger:
            dropped = maintenance.prune(ledger, datetime.now(UTC).date() - timedelta(days))
        return True, f"{'would drop' if dry_run else 'dropped'} {count(dropped, 'file')}"

    _for_each(app, source, one, as_json=as_json)


@click.command()
@click.argument("batch", type=int)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="A new file, or - for stdout.  [default: its own name]",
)
@pass_app
def extract(app: App, batch: int, output: Path | None) -> None:
    """Write a batch's original file again, byte for byte."""
    from ebisu_core.queries import batches

    with app.reading() as connection:
        name, data = batches.kept_file(connection, batch)
    if str(output) == "-":
        sys.stdout.buffer.write(data)
        return
    # The name came from a publisher, so it must not choose the folder.
    output = output or Path(Path(name).name)
    if output.exists():
        raise EbisuError(f"{output} exists already: name another file with -o")
    output.write_bytes(data)
    say(f"Wrote {count(len(data), 'byte')} to {output}")


def _for_each(
    app: App, source: str | None, act: Callable[[str, Sweep], tuple[bool, str]], *, as_json: bool
) -> None:
    """Acts on one source, or on all that are stored. One that fails does not stop the others."""
    from ebisu_core.ledger.sweep import Sweep
    from ebisu_core.queries import status

    with app.reading(source) as connection:
        names = [source] if source else status.names(connection)
    results, sweep = [], Sweep()
    for name in names:
        try:
            with working():
                ok, message = act(name, sweep)
        except EbisuError as error:
            ok, message = False, str(error)
        results.append({"source": name, "status": "ok" if ok else "failed", "message": message})
        if not as_json:
            say(": ".join(results[-1].values()))
    if as_json:
        print_json(results)
    elif not results:
        say("Nothing is stored yet.")
    if any(result["status"] != "ok" for result in results):
        raise click.exceptions.Exit(1)


COMMANDS = [rollback, rebuild, reread, verify, prune, extract]
