"""A SQLite database in WAL mode is several files, which undo and the report take as one."""

import sqlite3
from contextlib import closing

import pytest
from faults import state_of
from test_history import last_id, sql
from test_report import CHAT, QUIET, outcomes
from test_undo import destroy, kept, snapshot, undo

pytestmark = pytest.mark.not_in("root")

KILLED = "os._exit(0)"  # so that the rows stay in the -wal
LOOK = sql("pragma integrity_check; select x from t")
EVENING = "('ok',)\n(0,)\n"


@pytest.fixture
def ledger(scene):
    scene.write(".gitignore", "app.db*\n")
    scene.bash(sql("pragma journal_mode=wal; create table t(x); insert into t values(0)"), check=True)
    return scene


def serve(scene):
    server = sqlite3.connect(scene.path("app.db"))
    server.execute("select * from t").fetchall()
    return closing(server)


def change(scene, statement, ending=KILLED):
    destroy(scene, sql(statement, ending), check=True)
    return last_id(scene)


def reasons(outcome):
    return {one["detail"].split(";")[0] for one in outcome["files"] if one["change"] == "left"}


@pytest.mark.parametrize("has_server", [False, True])
def test_the_evening_comes_back_after_undos_and_a_look(ledger, has_server):
    scene = ledger
    if has_server:
        destroy(
            scene,
            sql("insert into t values(1)", "import time; os.fork() or time.sleep(400); " + KILLED)
            + " >/dev/null 2>&1",
            check=True,
        )
    change(scene, "insert into t values(2)")
    last = change(scene, "delete from t")
    scene.gatesh("stop")
    undo(scene, undo(scene, "--since", "1h")["reverse_with"])
    undo(scene, last)
    assert "(2,)" in scene.bash(LOOK).stdout
    assert reasons(undo(scene, "--since", "1h", status=1)) == {"the database has changed since"}
    undo(scene, "--since", "1h", "--into", str(scene.path("~/old")), "app.db")
    assert scene.bash("cd ~/old && " + LOOK).stdout == EVENING
    undo(scene, "--since", "1h", "--force")
    assert scene.bash(LOOK).stdout == EVENING


def test_a_journal_never_goes_back_to_a_later_database(ledger):
    scene = ledger
    change(scene, "insert into t values(1)")
    only_the_journal = undo(scene, change(scene, "insert into t values(2)"))["reverse_with"]
    scene.bash(sql("insert into t values(3)"), check=True)
    before = snapshot(scene.repo)
    for way in ["--force"], ["--into", str(scene.path("~/old"))]:
        assert reasons(undo(scene, only_the_journal, *way, status=1)) == {"the database is not all kept"}
    assert snapshot(scene.repo) == before and not list(scene.path("~/old").iterdir())


def test_the_one_reason_for_leaving_a_database_is_named(ledger):
    scene = ledger
    command = change(scene, "delete from t", "db.close()")
    with serve(scene):
        assert reasons(undo(scene, command, status=1)) == {"the database is in use"}
    for copy in state_of(scene).glob(f"workspaces/*/undo/entries/{command}/[0-9]*"):
        copy.unlink()
    assert reasons(undo(scene, command, status=1)) == {"the database is not all kept"}


def test_into_fails_with_nothing_to_write(scene):
    scene.run("touch new", check=True)
    done = scene.gatesh("undo", last_id(scene), "--into", str(scene.path("~/old")))
    assert done.returncode == 125 and "no old file" in done.stderr


@pytest.mark.parametrize("ending", [KILLED, "db.close()"])
def test_the_report_names_a_changed_database_and_its_undo(ledger, ending):
    scene = ledger
    scene.run(sql("select x from t"), check=True)
    command = change(scene, "delete from t", ending)
    lost = outcomes(scene)["lost"]
    assert lost["count"] == 0 and lost["summary"] == (
        "No loss is on record. Commands changed your database `app.db`; "
        f"`gatesh undo --since {command} app.db` takes that back."
    )
    undo(scene, "--since", command, "app.db")
    assert scene.bash(LOOK).stdout == EVENING
    assert outcomes(scene)["lost"]["summary"] == QUIET["Lost"]


def test_reading_a_database_is_no_change(ledger):
    scene = ledger
    scene.run(LOOK, check=True)
    with serve(scene) as server:
        server.executescript("insert into t values(1)")
        scene.run(LOOK, check=True)
        server.executescript("insert into t values(2)")
    assert kept(scene) == [] and outcomes(scene)["lost"]["summary"] == QUIET["Lost"]


def test_nor_is_moving_its_journal_into_it(ledger):
    ledger.bash(sql("insert into t values(randomblob(20000))", KILLED), check=True)
    ledger.run(sql("select count(*) from t"), check=True)
    assert not ledger.path("app.db-wal").exists()
    assert outcomes(ledger)["lost"]["summary"] == QUIET["Lost"]


def test_a_database_that_git_has_or_the_agent_made_is_not_named(ledger):
    ledger.bash("git add -f app.db && git commit -qm data", check=True)
    for statement in "create table u(x)", "insert into u values(1)":
        ledger.run(f"mkdir -p own && {sql(statement)} && cd own && {sql(statement)}", *CHAT, check=True)
    assert outcomes(ledger)["lost"]["summary"] == QUIET["Lost"]
