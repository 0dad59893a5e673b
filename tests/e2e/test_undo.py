"""Whatever a command destroys, `gatesh undo` brings back; and the agent may discard its own work."""

import json
import os
import random
import signal
import stat
import subprocess
import tempfile
from pathlib import Path

import pytest
from scene import BYPASS, wait_until


def snapshot(top):
    """Each entry's kind and mode, time, and contents or link text."""
    found = {}
    for path in (top, *top.rglob("*")):
        # Reflogs only grow, and objects stay.
        if "/.git/logs" in str(path) or (path.is_dir() and "/.git" in str(path)):
            continue
        info = path.lstat()
        body = os.readlink(path) if path.is_symlink() else path.read_bytes() if path.is_file() else None
        found[str(path.relative_to(top))] = (stat.filemode(info.st_mode), info.st_mtime_ns, body)
    return found


def destroy(scene, command, **options):
    return scene.run(command, *BYPASS, errors="replace", **options)


def undo(scene, *words, status=0, **options):
    done = scene.gatesh("undo", "--json", *words, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return json.loads(done.stdout)


def left_by(outcome):
    changes = outcome["files"] + outcome["refs"]
    return sorted(one.get("path") or one["name"] for one in changes if one["change"] == "left")


def kept(scene):
    """For each entry, newest first, the paths that it lists."""
    return [sorted(file["path"] for file in entry["files"]) for entry in undo(scene, "--list")]


def is_allowed(scene, command, *flags):
    return scene.gatesh("check", *flags, "-c", command).returncode == 0


@pytest.fixture
def shop(scene):
    """With an edit, untracked and ignored files, a database, and the odd kinds of entry."""
    scene.write(".gitignore", ".env\n*.db\nbuild/\nnode_modules/\n")
    scene.write("notes/plan.md", "only copy\n")
    scene.write("build/by-hand.txt", "not an output\n")
    scene.write(".env", "MODE=dev\n")
    scene.bash(
        """echo edit >> src/app.py; mkdir -m 750 empty; ln -s notes/plan.md link; mkfifo notes/pipe
        printf odd > $'notes/a\\tb\\n\\\\c\\xff'; : > notes/blank; chmod 400 .env; touch -d 2001-02-03 notes/*
        python3 -c 'import sqlite3; sqlite3.connect("app.db").executescript(
            "create table t(x); insert into t values(7)")'""",
        check=True,
    )
    return scene


def sql(statement):
    return f"""python3 -c 'import sqlite3; sqlite3.connect("app.db").executescript("{statement}")'"""


DESTRUCTIONS = [
    "rm -rf ./* .git",
    "git clean -fdx",
    "git reset --hard",
    "> notes/plan.md",
    "sed -i s/only/no/ notes/plan.md",
    "sed -i.bak s/only/no/ notes/plan.md",
    "mv README.md notes/plan.md",
    """python3 -c 'import shutil; shutil.rmtree("notes")'""",
    "rsync -r --delete src/ notes/",
    sql("drop table t"),
    "mv notes old && mkdir notes && echo new > notes/plan.md && rm old/blank",
    "t=${TMPDIR:-/tmp}; mv notes $t/ && echo new > $t/x && mv $t/x README.md",
    "mv notes node_modules && rm -rf node_modules",
    "rm -rf notes && ln -s src notes",
    "ln notes/plan.md second && echo new > second && rm second",
    "exec 3<>notes/plan.md; rm notes/plan.md; echo late >&3",
    "(sleep 0.1; echo slow) > README.md; sleep 0.1; echo again > README.md",
]


def test_undo_leaves_the_tree_as_it_was(shop):
    before = snapshot(shop.repo)
    for command in DESTRUCTIONS:
        destroy(shop, command)
        assert snapshot(shop.repo) != before, command
        undo(shop)
        assert snapshot(shop.repo) == before, command


def random_commands(chance):
    def path():
        return "/".join(chance.choices("abc", k=chance.choice([1, 1, 2, 2, 3])))

    forms = ["rm -rf {}", "rm {}", "mv -T {} {}", "mv {} {}", "mkdir -p {}", "rmdir {}", "ln -sfT {} {}"]
    forms += ["echo $RANDOM > {}", "echo more >> {}", "cp -rT {} {}", "truncate -s 2 {}", "sed -i 1d {}"]
    return "; ".join(chance.choice(forms).format(path(), path()) for _ in range(25))


def test_random_operations_are_undone_and_redone(scene):
    chance = random.Random(5)
    for name in "a/a/a", "a/b", "b/a", "b/c/c", "c":
        scene.write(f"tree/{name}", f"{name}\n")
    tree = scene.path("tree")
    for _ in range(12):
        scene.write("tree/victim", "so that every round destroys something\n")
        before = snapshot(tree)
        command = "rm victim; " + random_commands(chance)
        scene.confined(command, cwd=tree)
        after = snapshot(tree)
        reverse = undo(scene)["reverse_with"]
        assert snapshot(tree) == before, command
        undo(scene, reverse)
        assert snapshot(tree) == after, command


def test_the_list_and_the_log_name_what_was_destroyed_and_nothing_else(shop):
    shop.write("node_modules/left-pad/index.js", "installed\n")
    destroy(shop, "rm -rf node_modules build .env; echo x > own; rm own", check=True)
    for harmless in sql("select * from t"), "touch README.md; git status", "rmdir notes":
        destroy(shop, harmless)
    listed = [".env", "build", "node_modules"]
    assert kept(shop) == [listed]
    record = shop.audit()[0]
    assert (record["id"], sorted(record["destroyed"])) == (undo(shop, "--list")[0]["id"], listed)


def test_a_tracked_file_is_kept_whatever_its_folder_is_called(scene):
    scene.write("node_modules/patched.js", "ours\n")
    scene.bash("git add -A && git commit -qm vendor", check=True)
    destroy(scene, "rm -rf .git/index node_modules", check=True)
    undo(scene)
    assert scene.path("node_modules/patched.js").read_text() == "ours\n"


def test_one_path_of_an_older_command_with_a_look_first(shop):
    destroy(shop, "rm -r notes README.md", check=True)
    destroy(shop, "rm .env", check=True)
    older = shop.audit()[0]["id"]
    assert "+only copy" in shop.gatesh("undo", "--diff", older, check=True, errors="replace").stdout
    assert not shop.path("notes").exists()
    undo(shop, older[:6], "notes/plan.md")
    assert os.listdir(shop.path("notes")) == ["plan.md"]
    assert not shop.path("README.md").exists() and not shop.path(".env").exists()
    for words, cause in ([older, "src"], "did not change src"), (["zz"], "nothing is kept under the id zz"):
        failed = shop.gatesh("undo", *words)
        assert failed.returncode == 125 and cause in failed.stderr


def test_each_undo_goes_further_back_and_newer_work_survives(shop):
    destroy(shop, "rm README.md; echo draft > made", check=True)
    destroy(shop, "rm .env", check=True)
    shop.write("README.md", "newer\n")
    shop.write("made", "the person's now\n")
    undo(shop)
    assert shop.path(".env").exists()
    older = shop.audit()[0]["id"]
    assert left_by(undo(shop, status=1)) == ["README.md", "made"]
    assert [shop.path(name).read_text() for name in ("README.md", "made")] == [
        "newer\n",
        "the person's now\n",
    ]
    assert "nothing to undo" in shop.gatesh("undo").stderr
    undo(shop, older, "--into", shop.path("~/old"))
    assert os.listdir(shop.path("~/old")) == ["README.md"]
    assert shop.path("~/old/README.md").read_text() == "# shop\n"
    forced = undo(shop, older, "--force")
    assert shop.path("README.md").read_text() == "# shop\n" and not shop.path("made").exists()
    undo(shop, forced["reverse_with"])
    assert shop.path("README.md").read_text() == "newer\n"


def test_a_persons_edit_between_two_rewrites_by_one_command_is_kept(scene):
    script = "echo one > README.md; sleep 0.5; echo ready; read; echo two > README.md"
    command = scene.start(script, *BYPASS, stdin=subprocess.PIPE)
    command.stdout.readline()
    scene.write("README.md", "the person's\n")
    command.communicate("\n")
    undo(scene, status=1)
    assert scene.path("README.md").read_text() == "the person's\n"
    undo(scene, scene.audit()[0]["id"], "--force")
    assert scene.path("README.md").read_text() == "# shop\n"


@pytest.mark.parallel
def test_a_background_job_has_an_entry_of_its_own(scene):
    scene.bash("mkfifo go", check=True)
    destroy(scene, "echo one > README.md; (read < go; rm README.md) >/dev/null 2>&1 &", check=True)
    scene.write("README.md", "the person's\n")
    scene.path("go").write_text("\n")
    wait_until(lambda: not scene.path("README.md").exists())
    undo(scene)
    assert scene.path("README.md").read_text() == "the person's\n"


def test_other_writable_paths_and_a_store_on_another_filesystem(scene):
    outside = scene.write("~/scratch/data", "kept too\n")
    scene.configure("filesystem: {write: [~/scratch]}\n")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as state:
        os.chmod(state, 0o777)
        scene.env["XDG_STATE_HOME"] = state
        destroy(scene, "rm ~/scratch/data", check=True)
        undo(scene)
        assert stat.S_IMODE(next(Path(state).glob("gatesh/workspaces/*/undo")).stat().st_mode) == 0o700
        scene.gatesh("stop")
    assert outside.read_text() == "kept too\n"


def test_undo_follows_no_symlink_and_plants_no_hook(shop):
    shop.write("~/elsewhere/plan.md", "not to be touched\n")
    destroy(shop, "rm notes/plan.md", check=True)
    shop.bash("mv notes old && ln -s ~/elsewhere notes && git init -q vendor", check=True)
    assert left_by(undo(shop, status=1)) == ["notes"]
    undo(shop, shop.audit()[0]["id"], "--force")
    assert shop.path("~/elsewhere/plan.md").read_text() == "not to be touched\n"
    assert shop.path("notes/plan.md").read_text() == "only copy\n"

    destroy(shop, "mv vendor/.git away", check=True)
    destroy(shop, "echo 'echo planted' > away/hooks/pre-commit", check=True)
    refused = shop.gatesh("undo")
    assert refused.returncode == 1 and "move it back yourself" in refused.stdout
    assert not shop.path("vendor/.git").exists()


def test_what_cannot_be_kept_is_not_destroyed_unasked(scene):
    scene.configure("undo: {size: 64KiB}\n")
    large = scene.write("large.csv", "x" * 100_000)
    for command in "rm large.csv", "> large.csv; true", "mv README.md large.csv", "exec 3<>large.csv":
        refused = destroy(scene, command)
        assert refused.returncode != 0 and "refused to destroy large.csv" in refused.stderr
        assert large.stat().st_size == 100_000
    destroy(scene, "echo >> large.csv", check=True)
    destroy(scene, "rm large.csv")
    scene.gatesh("approve", check=True)
    destroy(scene, "rm large.csv", check=True)
    assert scene.audit()[-1]["not_kept"] == ["large.csv"]
    scene.write("large.csv", "x" * 100_000)
    scene.bash("git add -A && git commit -qm large", check=True)
    destroy(scene, "rm large.csv", check=True)


def test_a_full_disk_loses_nothing(root_scene):
    scene = root_scene
    store = scene.root / "small"
    store.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", store], check=True)
    try:
        scene.env["XDG_STATE_HOME"] = str(store)
        for number in range(40):
            scene.write(f"data/{number}", f"{number}\n" * 50_000)
        before = snapshot(scene.repo)
        assert "No space left" in destroy(scene, "rm -r data").stderr
        assert 0 < len(os.listdir(scene.path("data"))) < 40
        (store / "filler").touch()
        subprocess.run(["dd", "if=/dev/zero", f"of={store}/filler"], check=False, capture_output=True)
        undo(scene)
        assert snapshot(scene.repo) == before
    finally:
        scene.gatesh("stop")
        subprocess.run(["umount", "--lazy", store], check=True)


@pytest.mark.parametrize("victim", ["gatesh", "supervisor"])
def test_a_kill_in_the_midst_loses_nothing(scene, victim):
    scene.bash("mkdir data && cd data && seq 1500 | split -l1 -a4", check=True)
    before = snapshot(scene.repo)
    destroy(scene, "true", check=True)
    supervisor = scene.sandboxes()[0]["supervisor"]
    loop = "import glob, os\nfor n, f in enumerate(sorted(glob.glob('data/*'))):\n"
    loop += "  [os.remove, lambda f: open(f, 'w').write('x'), lambda f: os.rename(f, f + '~')][n % 3](f)\n"
    loop += "  if n == 100: print(flush=True)\ninput()"
    command = scene.start(f'python3 -c "{loop}"', *BYPASS, stdin=subprocess.PIPE)
    command.stdout.readline()
    os.kill(supervisor if victim == "supervisor" else command.pid, signal.SIGKILL)
    command.communicate()
    assert snapshot(scene.repo) != before
    undo(scene)
    assert snapshot(scene.repo) == before


def test_timer_signals_cause_no_errors_where_handlers_restart(scene):
    program = scene.path("storm")
    subprocess.run(["cc", Path(__file__).with_name("signal_storm.c"), "-o", program], check=True)
    calls, signals, errors = map(int, destroy(scene, "./storm restart 2000 200", check=True).stdout.split())
    assert (calls, errors) == (6000, 0) and signals > 0


def test_the_agent_may_discard_its_own_work(shop):
    for command in (
        "echo 'print(1)' > reproduce_issue.py",
        "python3 reproduce_issue.py",
        "rm reproduce_issue.py",
    ):
        shop.run(command, check=True)
    for command in "echo 1 >> README.md", "sed -i s/1/2/ README.md", "git stash -q", "git stash pop -q":
        shop.run(command, check=True)
    shop.run("git checkout README.md", check=True)
    shop.run("mkdir trial && echo 1 > trial/a.py", check=True)
    shop.run("mv trial trials && chmod +x trials/a.py", check=True)
    assert is_allowed(shop, "rm -r trials")
    assert not is_allowed(shop, "rm -r trials", "--conversation", "another")
    shop.write("trials/a.py", "the person's\n")
    assert not is_allowed(shop, "rm -r trials")


def test_each_line_of_a_live_shell_is_a_command_of_its_own(scene):
    shell = scene.spawn([scene.program], stdin=subprocess.PIPE)
    for line in "echo 1 > trial.py", "rm trial.py", "echo one > README.md", "echo two > README.md":
        shell.stdin.write(f"{line} && echo done\n")
        shell.stdin.flush()
        assert shell.stdout.readline() == "done\n"
    shell.communicate()
    undo(scene)
    assert scene.path("README.md").read_text() == "one\n"


OTHERS_WORK = [
    ("true", "rm notes/plan.md"),
    ("echo more >> notes/plan.md", "rm notes/plan.md"),
    ("sed -i.bak s/copy/one/ notes/plan.md", "rm notes/plan.md"),
    ("mv notes/plan.md mine.md", "rm mine.md"),
    ("gzip mine.md", "rm mine.md.gz"),
    ("echo more >> src/app.py", "git checkout src/app.py"),
    ("git stash", "git stash drop"),
    ("git stash pop", "git checkout src/app.py"),
]


def test_work_that_was_there_before_never_becomes_the_agents(shop):
    for change, discard in OTHERS_WORK:
        destroy(shop, change, check=True)
        assert not is_allowed(shop, discard), change
