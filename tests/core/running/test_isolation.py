import json
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from support import TABLE, fleet
from support.unattended import drop, eventually, finish, plugin, statuses


def in_hook(hook, *lines):
    return f"@hookimpl\ndef {hook}(source):\n" + "".join(f"    {line}\n" for line in lines)


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


def test_a_plugin_that_raises_hangs_or_dies_costs_only_its_own_source(project):
    hang, brief = "time.sleep(600)", {"timeout": "1s"}
    faults = {
        "raises": (in_hook("parse", "raise KeyError('x')"), {}, "failed in parse: KeyError"),
        "quits": ("sys.exit(3)", {}, "failed in its import"),
        "exits": ("os._exit(7)", {}, "exit code 7"),
        "killed": (in_hook("parse", "os.kill(os.getpid(), 9)"), {}, "signal 9"),
        "hangs": (in_hook("parse", hang), brief, "stopped after 1 s"),
    }
    sources = {name: plugin(project, name, code) | keys for name, (code, keys, _) in faults.items()}
    project.configure({"first": TABLE, **sources, "last": TABLE})
    for name in ["first", *faults, "last"]:
        drop(project, name, fleet(), "2025-01-01")
    command = project.spawn("run-all", "--json")
    first, *failed, last = finish(command)

    assert command.returncode == 1
    assert (first["new"], last["new"]) == (20, 20)
    assert statuses(failed) == [(name, "failed") for name in faults]
    for result, (*_, cause) in zip(failed, faults.values(), strict=True):
        assert cause in result["message"]
    assert project.sql("SELECT count(*) FROM run_attempts") == [(7,)]
    assert project.sql("SELECT count(*) FROM data_lineage") == [(2,)]


def test_a_fetch_that_dies_beside_another_source_is_the_one_blamed(lite):
    # The bystander is at work for as long as the other has yet to die.
    bystander = in_hook("parse", "while not Path('died').exists(): time.sleep(0.02)")
    dying = in_hook("fetch", "time.sleep(0.3)", "Path('died').touch()", "os._exit(1)")
    lite.configure({"a": plugin(lite, "bystander", bystander), "b": plugin(lite, "dying", dying)})
    drop(lite, "a", fleet(), "2025-01-01")
    assert statuses(lite.json("run-all", exit_code=1)) == [("a", "imported"), ("b", "failed")]


@pytest.mark.parametrize("hook", ["fetch", "parse", "normalize"])
def test_sources_that_hang_keep_none_after_them_from_being_committed(project, hook):
    wait = in_hook(hook, "while not Path('go on').exists(): time.sleep(0.02)")
    stuck = dict.fromkeys("abc", plugin(project, "stuck", wait))
    project.configure(stuck | {"last": TABLE})
    for name in [*stuck, "last"]:
        drop(project, name, fleet(), "2025-01-01")
    project.cli("status", exit_code=None)
    command = project.spawn("run-all", "--json")
    try:
        eventually(lambda: project.json("batches", "--source", "last"))
    finally:
        Path("go on").touch()
    assert [result["status"] for result in finish(command)] == ["imported"] * 4


def test_sources_get_their_ids_in_their_order_even_if_a_later_one_is_read_first(lite):
    dawdling = plugin(lite, "dawdling", in_hook("parse", "time.sleep(0.2)"))
    lite.configure({"a": dawdling, "b": TABLE, "c": TABLE})
    for name in "abc":
        drop(lite, name, fleet(), "2025-01-01")
    assert [result["batch_id"] for result in finish(lite.spawn("run-all", "--json"))] == [1, 2, 3]
    numbered = lite.sql("SELECT name FROM original_sources_vessels ORDER BY source_id")
    assert numbered == [("a",), ("b",), ("c",)]


def test_a_file_that_kills_its_worker_keeps_no_later_file_out(lite):
    fatal = "@hookimpl\ndef parse(file):\n    if '01-01' in file.name: os._exit(5)\n"
    lite.configure({"a": plugin(lite, "fragile", fatal)})
    drop(lite, "a", fleet(), "2025-01-01")
    drop(lite, "a", fleet(21), "2025-02-01")
    assert statuses(lite.json("run-all", exit_code=1)) == [("a", "failed"), ("a", "imported")]


def test_a_fetch_ends_with_the_worker_that_one_of_its_files_has_killed(lite):
    fetch = in_hook("fetch", "yield from (File(f'{n}.csv', b'Id,Name') for n in 'ab')")
    lite.configure({"a": plugin(lite, "fragile", fetch + in_hook("parse", "os._exit(5)"))})
    results = lite.json("run-all", exit_code=1)
    assert [(r["file"], "exit code 5" in r["message"]) for r in results] == [
        ("a.csv", True),
        (None, True),
    ]


def test_a_fetch_that_hangs_is_stopped(lite):
    entry = plugin(lite, "stuck", in_hook("fetch", "time.sleep(600)")) | {"timeout": "0.5s"}
    lite.configure({"a": entry})
    [result] = lite.json("run", "--source", "a", exit_code=1)
    assert "`timeout`" in result["message"]


def test_a_program_that_a_plugin_started_ends_with_the_worker(lite):
    start = "Path('pid').write_text(str(subprocess.Popen(['sleep', '600']).pid))"
    lite.configure({"a": plugin(lite, "leaving", in_hook("fetch", start, "os._exit(1)"))})
    lite.cli("run-all", exit_code=1)
    assert eventually(lambda: not is_running(Path("pid").read_text()))


def test_the_caller_imports_no_plugin_and_a_worker_no_database_layer(lite):
    tell = "Path('loaded').write_text(' '.join(sys.modules))"
    lite.configure({"a": plugin(lite, "telling", in_hook("normalize", tell))})
    drop(lite, "a", fleet(), "2025-01-01")
    lite.cli("run-all")
    assert {"telling", "sqlalchemy"} & set(Path("loaded").read_text().split()) == {"telling"}
    assert "telling" not in sys.modules


def test_what_a_plugin_prints_stays_out_of_the_json(lite):
    noise = in_hook("fetch", "print('hook')", "os.write(1, b'raw')", "os.system('echo program')")
    lite.configure({"a": plugin(lite, "noisy", f"print('import')\n{noise}")})
    out, err = lite.spawn("run-all", "--json").communicate()
    assert statuses(json.loads(out)) == [("a", "skipped")]
    assert all(word in err for word in ("import", "hook", "raw", "program"))


@pytest.mark.parametrize("stuck", ["time.sleep(600)", "re.match('(a+)+$', 'a' * 99 + 'b')"])
def test_a_killed_run_leaves_no_worker_and_no_lock(project, stuck):
    if stuck.startswith("re") and sys.platform != "linux":
        pytest.skip("only Linux can end a process that holds the interpreter")
    once = f"if not Path('pid').exists(): Path('pid').write_text(str(os.getpid())); {stuck}"
    entry = plugin(project, "stuck", in_hook("parse", once)) | {"schedule": "0 6 * * *"}
    project.configure({"a": entry})
    drop(project, "a", fleet(), "2025-01-01")
    with project.spawn("run-all", "--due") as command:
        worker = eventually(lambda: Path("pid").exists() and Path("pid").read_text())
        command.send_signal(signal.SIGKILL)
    eventually(lambda: not is_running(worker))
    assert statuses(finish(project.spawn("run-all", "--due", "--json"))) == [("a", "imported")]


def test_a_category_selects_by_the_entry_or_else_by_the_plugin(lite):
    listed = plugin(lite, "listed", category="BADDIE")
    sources = {"a": TABLE, "b": TABLE | {"category": "BADDIE"}, "c": listed}
    lite.configure(sources | {"d": plugin(lite, "other"), "e": listed | {"enabled": False}})
    assert [r["source"] for r in lite.json("run-all", "--category", "baddie")] == ["b", "c"]
    assert "'BADDIE'?" in lite.cli("run-all", "--category", "badie", exit_code=2).stderr


def test_under_a_memory_cap_a_named_file_that_aborts_its_reader_is_a_result(lite):
    entry = plugin(lite, "greedy", in_hook("parse", "time.sleep(0.3)", "os.abort()"))
    lite.configure({"a": entry | {"timeout": "0.1s"}})

    def capped():
        resource.setrlimit(resource.RLIMIT_AS, (2**40, 2**40))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    command = ["run", "--source", "a", "--file", lite.write(fleet()), "--json"]
    [result] = finish(lite.spawn(*command, preexec_fn=capped))
    assert result["status"] == "failed"
    assert "more memory" in result["message"]
