"""A package outside Ebisu adds commands, formats and reactions, and harms only itself."""

import shlex
import sys

import pytest

from support import fleet, imo
from support.manual import example, examples, shell
from support.unattended import drop

HEAD = "import click, sys\nfrom ebisu_core import Format, hookimpl\n"


def install(project, name, code):
    project.install(name, HEAD + code, group="ebisu_extensions")


def test_the_manuals_package_adds_a_command_a_format_columns_and_a_reaction(lite):
    for block in examples("docs/extensions.md", "ebisu_tally") + examples(
        "docs/extensions.md", "def after_import"
    ):
        block.save()
    pip, *commands = example("docs/extensions.md", "pip install").splitlines()
    shell(f"{sys.executable} -m {pip} --no-build-isolation --target {lite.site}")
    lite.load(fleet(3), "2025-01-01")
    listed, flags, _, sized = (lite.cli(*shlex.split(command)[1:]).stdout for command in commands)

    assert "tally" in listed
    assert flags == "ESP 3\n"
    assert (lite.folder / "numbers.imo").read_text().split() == [imo(0), imo(1), imo(2)]
    assert [line.split(",")[-1] for line in sized.splitlines()] == ["is_large", *["false"] * 3]
    assert (lite.folder / "imports.log").read_text() == "a 2025-01-01 3\n"
    assert "Count the vessels under each flag" in lite.cli("--help").stdout


def test_after_import_hears_of_each_imported_file_once_it_is_committed(project):
    install(
        project,
        "listener",
        "@hookimpl\n"
        "def after_import(ebisu, result):\n"
        "    seen = len(ebisu.vessels(result.source, result.as_of))\n"
        "    print(result.file, seen, file=open('heard', 'a'), flush=True)\n",
    )
    drop(project, "a", fleet(3), "2025-01-01")
    drop(project, "a", fleet(4), "2025-02-01")
    drop(project, "b", "", "2025-02-01")
    project.cli("run", "--source", "a", "--dry-run")
    for _ in range(2):
        project.cli("run-all", exit_code=1)
    heard = (project.folder / "heard").read_text().splitlines()
    assert heard == ["list_2025-01-01.csv 3", "list_2025-02-01.csv 4"]


def hook(signature, body):
    return f"@hookimpl\ndef {signature}:\n    {body}\n"


@pytest.mark.parametrize(
    ("code", "fault"),
    [
        ("import no_such_library", "failed in its import"),
        ("sys.exit(3)", "SystemExit"),
        (hook("after_imports(result)", "pass"), "Did you mean 'after_import'"),
        (hook("after_import(results)", "pass"), "Did you mean 'result'"),
        (hook("after_import(result)", "result.status = 'failed'; 1 / 0"), "ZeroDivisionError"),
        (hook("register_formats()", "return ['tsv']"), "expected Format objects"),
        (hook("register_formats()", "return [Format('jsonl', print)]"), "format 'jsonl' already"),
        (hook("register_commands(cli)", "cli.add_command(click.Command('run'))"), "'run' already"),
        (hook("register_commands(cli)", "raise OSError('no')"), "failed in register_commands"),
    ],
)
def test_a_broken_extension_is_named_and_harms_nothing_else(lite, caplog, code, fault):
    install(lite, "a_broken_one", code)
    install(lite, "sound", hook("register_commands(cli)", "cli.add_command(click.Command('hi'))"))
    assert lite.load(fleet(3), "2025-01-01")["status"] == "imported"
    assert len(lite.vessels()) == 3
    lite.cli("hi")
    assert "extension a_broken_one" in caplog.text
    assert fault in caplog.text


def test_an_export_fails_rather_than_lack_the_columns_that_were_asked_for(lite, caplog):
    install(lite, "odd", hook("register_columns()", "return {'odd': lambda frame: 1 / 0}"))
    install(lite, "worse", hook("register_columns()", "return 1"))
    lite.load(fleet(3), "2025-01-01")
    assert "ZeroDivisionError" in lite.cli("export", "--with", "odd", exit_code=1).stderr
    assert "Did you mean 'odd'" in lite.cli("export", "--with", "od", exit_code=2).stderr
    assert "extension worse failed in register_columns" in caplog.text


def test_a_format_that_fails_leaves_the_old_file(lite):
    writer = "lambda frames, file: (file.write(b'half'), 1 / 0)"
    install(lite, "odd", hook("register_formats()", f"return [Format('odd', {writer})]"))
    lite.load(fleet(3), "2025-01-01")
    old = lite.write("whole", "vessels.odd")
    assert "ZeroDivisionError" in lite.cli("export", "-o", old, exit_code=1).stderr
    assert old.read_text() == "whole"
