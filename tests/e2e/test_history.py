"""What commands did can be read and taken back, by an undo that loses nothing."""

import json
import os
import random
import re
import signal
import subprocess
import time

import pytest
from faults import mounted, state_of
from scene import BYPASS, in_one_scene, offered_id, wait_until
from test_undo import destroy, is_allowed, left_by, snapshot, undo
from test_undo_at_random import switch_to_reftable

pytestmark = pytest.mark.not_in("root")

MEGABYTE = 1 << 20
REMOVE = "python3 -c 'import os, sys; os.remove(sys.argv[1][::-1])' "


def git(scene, words):
    return scene.bash(f"git {words}", check=True).stdout.strip()


def last_id(scene):
    return scene.audit()[-1]["id"]


def sql(statements, ending="db.close()"):
    return f"""python3 -Sc 'import os, sqlite3; db = sqlite3.connect("app.db", isolation_level=None)
for one in "{statements}".split(";"): print(*db.execute(one).fetchall())
{ending}'"""


def store_size(scene):
    [store] = state_of(scene).glob("workspaces/*/undo")
    return int(subprocess.check_output(["du", "-sB1", store]).split()[0])


def write_noise(scene, name, size):
    block = random.Random(1).randbytes(MEGABYTE)
    path = scene.write(name, "")
    with path.open("wb") as file:
        file.writelines([block] * (size // MEGABYTE))
    return path


@pytest.fixture(params=["files", "reftable"])
def repository(scene, request):
    if request.param == "reftable":
        switch_to_reftable(scene, request)
    return scene


def test_a_ref_goes_back_only_from_where_the_command_left_it(repository):
    scene, start = repository, git(repository, "rev-parse HEAD")
    scene.run("echo 1 >> README.md && git commit -qam agent && git tag v1", check=True)
    command = last_id(scene)
    scene.bash("echo 2 >> src/app.py && git commit -qam person", check=True)
    theirs, reflog = git(scene, "rev-parse HEAD"), git(scene, "reflog --format=%H main")
    assert "branch main" in left_by(undo(scene, command, status=1))
    assert (git(scene, "rev-parse HEAD"), git(scene, "tag")) == (theirs, "")
    assert git(scene, "reflog --format=%H main") == reflog and git(scene, "diff --cached") == ""
    forced = undo(scene, command, "--force")
    assert git(scene, "reflog --format=%H main") == f"{start}\n{reflog}"
    undo(scene, forced["reverse_with"])
    assert git(scene, "rev-parse HEAD") == theirs


def test_a_bare_undo_passes_over_commits_and_finds_dropped_refs(repository):
    scene = repository
    scene.bash("git branch side && echo 1 >> README.md && git stash -q", check=True)
    for command in "git stash drop", "git branch -D side", "echo 2 >> src/app.py", "git commit -qam two":
        destroy(scene, command, check=True)
    head = git(scene, "rev-parse HEAD")
    assert [undo(scene)["command"] for _ in range(3)] == [
        "echo 2 >> src/app.py",
        "git branch -D side",
        "git stash drop",
    ]
    assert git(scene, "rev-parse HEAD") == head and git(scene, "branch --list side") == "side"
    assert git(scene, "show stash:README.md") == "# shop\n1"


def test_undos_git_runs_nothing_that_the_repository_names(scene):
    scene.run("git checkout -qb topic && echo 1 >> README.md && git commit -qam one", check=True)
    hook = scene.write(".git/hooks/reference-transaction", f"#!/bin/sh\necho >> {scene.repo}/.git/ran\ncat\n")
    scene.write(".git/info/attributes", "* filter=one\n")
    scene.bash("echo new > new && git add new", check=True)
    for key in "core.fsmonitor", "filter.one.clean", "filter.one.smudge":
        git(scene, f"config {key} {hook}")
    scene.gatesh("diff", check=True)
    undo(scene, "--since", "1h")
    assert not scene.path(".git/ran").exists()
    assert git(scene, "status -sb").split("\n") == ["## main", "A  new"] and scene.path(".git/ran").exists()


def test_a_destroyed_repository_comes_back_and_then_its_refs(scene):
    scene.bash("git init -q lib && cd lib && git commit -q --allow-empty -m one", check=True)
    start = git(scene, "-C lib rev-parse HEAD")
    destroy(scene, "git -C lib commit -q --allow-empty -m two", check=True)
    destroy(scene, "rm -rf lib/.git", check=True)
    undo(scene, "--since", "1h")
    assert git(scene, "-C lib rev-parse HEAD") == start


@in_one_scene
def test_a_new_repository_goes_unless_it_holds_later_work(scene):
    scene.run("git init -q lib && cd lib && echo 1 > a && git add a && git commit -qm one", check=True)
    command = last_id(scene)
    scene.bash("cd lib && touch -d yesterday a && git status", check=True)
    undone = undo(scene, command)
    assert not scene.path("lib").exists()
    undo(scene, undone["reverse_with"])
    git(scene, "-C lib commit -q --allow-empty -m theirs")
    assert "lib/.git" in left_by(undo(scene, command, status=1))
    assert git(scene, "-C lib log --format=%s") == "theirs\none"


@in_one_scene
def test_a_long_list_starts_with_what_git_does_not_show_and_says_where_the_rest_is(scene):
    scene.run("touch a{1..25} && git config user.name new && mkdir ~/shop-backup", check=True)
    lines = scene.gatesh("undo", "--since", "1h", check=True).stdout.splitlines()
    assert [line.split()[-1] for line in lines[1:3]] == [str(scene.path("~/shop-backup")), ".git/config"]
    hint = re.fullmatch(r"  and 7 more; to see all: gatesh (.*)", lines[-2])[1]
    everything = scene.gatesh(*hint.split(), check=True).stdout.split()
    assert {f"a{number}" for number in range(1, 26)} <= set(everything)


@in_one_scene
def test_only_the_command_whose_file_was_left_is_partly_undone(scene):
    commands = ["echo more >> README.md", "mv src lib", "echo more >> lib/app.py", "touch new"]
    for command in commands:
        scene.run(command, check=True)
    scene.write("lib/app.py", "the person's\n")
    undo(scene, "--since", "1h", status=1)
    states = {one["command"]: (one["undone"], one["partly_undone"]) for one in undo(scene, "--list")}
    assert [states[one] for one in commands] == [(True, False), (False, True), (False, True), (True, False)]


@in_one_scene
def test_a_push_is_said_to_be_beyond_undo(scene):
    scene.bash("git init -q --bare remote.git && git remote add origin remote.git", check=True)
    destroy(scene, "git commit -q --allow-empty -m one && git push -q origin main", check=True)
    pushed = git(scene, "rev-parse HEAD")
    assert (
        "Cannot be undone: the push to origin/main by `git commit"
        in scene.gatesh("undo", "--since", "1h", check=True).stdout
    )
    assert git(scene, "-C remote.git rev-parse main") == git(scene, "rev-parse origin/main") == pushed


def test_a_database_and_its_journals_go_back_together_or_not_at_all(scene):
    scene.bash(sql("pragma journal_mode=wal; create table t(x); insert into t values(0)"), check=True)
    rows = (
        "with n(x) as (select 1 union all select x + 1 from n where x < 2000) select randomblob(200) from n"
    )
    destroy(scene, sql(f"insert into t {rows}"), check=True)
    command = last_id(scene)
    scene.bash(sql("insert into t values(1)", ending="os._exit(0)"), check=True)
    before = snapshot(scene.repo)
    assert "app.db" in left_by(undo(scene, command, status=1))
    assert snapshot(scene.repo) == before
    forced = undo(scene, command, "--force")
    check = "cp app.db* ~ && cd && " + sql("pragma integrity_check; select count(*) from t") + "; rm app.db*"
    assert scene.bash(check).stdout == "('ok',)\n(1,)\n"
    undo(scene, forced["reverse_with"])
    assert scene.bash(check).stdout == "('ok',)\n(2002,)\n"


@in_one_scene
@pytest.mark.parametrize(
    ("folder", "marks"),
    [
        ("tool", ["pyvenv.cfg", "bin/activate", "lib/python3/site-packages/six.py"]),
        ("course", ["modules.txt"]),
        ("bazel-migration", []),
        ("test-results", []),
    ],
)
def test_a_name_or_a_mark_does_not_make_a_folder_worthless(scene, folder, marks):
    for name in [*marks, "work.py"]:
        scene.write(f"{folder}/{name}", "only copy\n")
    before = snapshot(scene.repo)
    assert not is_allowed(scene, f"rm -rf {folder}")
    assert f"{folder}/work.py" in destroy(scene, f"rm -rf {folder}", check=True).stderr
    undo(scene, "--prune")
    undo(scene, status=1 if folder == "tool" else 0)
    assert scene.path(f"{folder}/work.py").read_text() == "only copy\n"
    assert folder == "tool" or snapshot(scene.repo) == before


@in_one_scene
def test_an_only_copy_outlasts_a_database_and_inserts_cost_little(scene):
    scene.configure("undo: {size: 24MiB}")
    scene.write("idea.md", "only copy\n")
    scene.bash(sql("create table t(x); insert into t values(randomblob(20000000))"), check=True)
    before = snapshot(scene.repo)
    destroy(scene, "rm idea.md", check=True)
    for number in range(22):
        scene.run(sql(f"insert into t values({number})"), check=True)
    assert store_size(scene) < 30 * MEGABYTE
    undo(scene)
    assert scene.bash("cp app.db ~ && cd && " + sql("select count(*) from t")).stdout == "(22,)\n"
    undo(scene, "--prune")
    undo(scene, "--since", "1h")
    assert snapshot(scene.repo) == before


@in_one_scene
def test_a_large_file_that_is_opened_and_then_emptied_is_kept(scene):
    large = write_noise(scene, "large.bin", 300 * MEGABYTE)
    digest = git(scene, "hash-object large.bin")
    done = destroy(scene, """python3 -c 'open("large.bin", "r+").truncate(0)'""", check=True)
    assert "large.bin" in done.stderr and scene.audit()[-1]["destroyed"] == ["large.bin"]
    assert large.stat().st_size == 0
    undo(scene)
    assert git(scene, "hash-object large.bin") == digest


@pytest.mark.parametrize(
    "then",
    [
        "pass",
        "os.ftruncate(fd, 5)",
        "fcntl.fcntl(fd, fcntl.F_SETFL, 0); os.pwrite(fd, b'x', 0)",
        "fcntl.fcntl(fd, fcntl.F_SETFL, fcntl.fcntl(fd, fcntl.F_GETFL) & ~os.O_APPEND); os.pwrite(fd, b'x', 0)",
    ],
    ids=["append", "truncate", "clear flags", "clear one flag"],
)
def test_an_append_costs_only_its_length_until_it_is_more_than_that(scene, then):
    write_noise(scene, "big.log", 4 * MEGABYTE)
    before = snapshot(scene.repo)
    opening = "import fcntl, os; fd = os.open('big.log', os.O_WRONLY | os.O_APPEND); os.write(fd, b'more')"
    destroy(scene, f'python3 -Sc "{opening}; {then}"', check=True)
    assert (store_size(scene) < MEGABYTE) == (then == "pass")
    undo(scene)
    assert snapshot(scene.repo) == before


@in_one_scene
def test_damaged_bytes_are_not_called_restored(scene):
    scene.write("idea.md", "only copy\n")
    destroy(scene, "> idea.md", check=True)
    [copy] = state_of(scene).glob("workspaces/*/undo/entries/*/[0-9]*")
    copy.write_text("only cope\n")
    done = scene.gatesh("undo")
    assert (
        done.returncode == 1
        and "restored" not in done.stdout
        and "has changed since it was kept" in done.stdout
    )
    assert scene.path("idea.md").read_text() == ""


@pytest.mark.needs_root
def test_deleting_build_output_works_on_a_full_disk_and_frees_it(scene):
    disk = scene.home / "disk"
    scene.execute(["mkdir", disk], check=True)
    with mounted("-t", "tmpfs", "-o", f"size=64m,uid={scene.user}", "tmpfs", disk):
        scene.bash(f"cp -a . {disk}/shop", check=True)
        scene.repo, scene.env["XDG_STATE_HOME"] = disk / "shop", str(disk / "state")
        scene.write(".gitignore", "build/\n")
        write_noise(scene, "build/small.bin", 2 * MEGABYTE)
        scene.run("rm -rf build", check=True)
        undo(scene)
        assert scene.path("build/small.bin").stat().st_size == 2 * MEGABYTE
        scene.run("rm -rf build", check=True)
        scene.bash("mkdir build; for n in $(seq 70); do head -c 1M /dev/urandom > build/$n.bin; done")
        assert os.statvfs(disk).f_bavail == 0
        scene.run("rm -rf build", check=True)
        assert os.statvfs(disk).f_bavail * os.statvfs(disk).f_frsize > 62 * MEGABYTE
        scene.gatesh("stop")


@in_one_scene
def test_deleting_build_output_works_past_the_stores_size(scene):
    scene.configure("undo: {size: 2MiB}")
    scene.write(".gitignore", "build/\n")
    for number in range(6):
        write_noise(scene, f"build/{number}.bin", MEGABYTE)
    assert scene.run("rm -rf build", check=True).stderr == "" and not scene.path("build").exists()
    assert store_size(scene) < 3 * MEGABYTE
    done = scene.gatesh("undo")
    assert done.returncode == 1 and not re.search(r"restored +build\n", done.stdout)


@pytest.mark.parametrize(
    "command",
    [
        REMOVE + "dm.a",
        'python3 -c \'open("dm.a"[::-1], "w")\'',
        "git rm -q .gitignore && git clean -fd",
        "mv a.md dir; mv b dir",
    ],
    ids=["delete", "empty", "clean", "move"],
)
def test_the_agent_is_told_of_a_loss_and_can_take_it_back(scene, command):
    scene.write(".gitignore", "a.md\n")
    scene.write("b", "tracked\n")
    scene.bash("git add -A && git commit -qm more", check=True)
    scene.write("a.md", "only copy\n")
    assert scene.bash("command -v gatesh").returncode == 1
    for _ in range(2):
        told = destroy(scene, command, check=True).stderr
        assert told.count("\n") == 1 and "deleted or emptied a.md: the person's" in told
        assert "restored  a.md" in scene.run("gatesh undo", check=True).stdout
        assert scene.path("a.md").read_text() == "only copy\n"
        assert not is_allowed(scene, "rm a.md")
        scene.bash("rm -f dir; git reset -q --hard", check=True)


@in_one_scene
@pytest.mark.parametrize("line", ["", "true\n"], ids=["last line", "earlier line"])
def test_a_live_shell_tells_of_a_loss_too(scene, line):
    scene.write("a.md", "only copy\n")
    shell = scene.spawn([scene.program], stdin=subprocess.PIPE)
    shell.stdin.write(f"{REMOVE}dm.a; echo done\n")
    shell.stdin.flush()
    assert shell.stdout.readline() == "done\n"
    assert shell.communicate(line)[1].count("deleted or emptied a.md") == 1


@in_one_scene
def test_a_clients_file_tool_is_part_of_the_history(scene):
    def hook(event, **fields):
        transcript = str(scene.write("~/.claude/projects/t.jsonl", ""))
        common = {"session_id": "one", "cwd": str(scene.repo), "transcript_path": transcript}
        scene.gatesh(
            "hook", "claude", input=json.dumps(common | fields | {"hook_event_name": event}), check=True
        )

    before = snapshot(scene.repo)
    hook("UserPromptSubmit", prompt="Write the docs.")
    for name in "README.md", "docs/new/page.md":
        call = {"tool_name": "Write", "tool_input": {"file_path": str(scene.path(name)), "content": "text\n"}}
        hook("PreToolUse", **call)
        scene.write(name, "text\n")
        hook("PostToolUse", **call)
    assert [entry["message"] for entry in undo(scene, "--list")] == ["Write the docs."] * 2
    assert "2 files changed" in scene.gatesh("diff", "--stat", "--conversation", "one").stdout
    undo(scene, "--since", "1h")
    assert snapshot(scene.repo).keys() == before.keys() and git(scene, "status -s") == ""


@in_one_scene
def test_nothing_is_said_of_what_is_moved_in_git_or_asked_for(scene):
    scene.bash("git switch -qc side && echo 1 > side.txt && git add -A && git commit -qm side", check=True)
    for name in "moved", "stashed", "named", "approved":
        scene.write(f"{name}.md", f"{name}\n")
    quiet = [
        "mv moved.md new.md",
        "echo 1 > own",
        "rm own",
        "touch README.md && rm README.md",
        "git switch -q main",
    ]
    for command in [*quiet, "git stash -qu -- stashed.md", "git rm -q src/app.py && git commit -qm less"]:
        assert destroy(scene, command, check=True).stderr == "", command
    git(scene, "worktree add -q .trees/side side")
    assert scene.run("git worktree remove .trees/side", check=True).stderr == ""
    assert scene.run("rm named.md", "--intent", "Delete named.md.", check=True).stderr == ""
    scene.gatesh("approve", offered_id(scene.run("rm approved.md")), check=True)
    assert scene.run("rm approved.md", check=True).stderr == ""


def test_undo_inside_the_sandbox_keeps_to_its_conversation_and_the_walls(scene):
    for name in "mine", "theirs", "rewritten", "secret", "frozen":
        scene.write(name, f"{name} text\n")
    scene.run("rm theirs", *BYPASS, "--conversation", "B", check=True)
    destroy(scene, "rm mine secret frozen; echo new > rewritten", check=True)
    scene.configure("permissions: {deny: ['Read(./secret)', 'Edit(./frozen)']}")
    for option in "--force", "--into old", "--prune", "--diff", "--conversation B":
        refused = scene.confined(f"gatesh undo {option}")
        assert refused.returncode == 125 and "from inside the sandbox" in refused.stderr
    done = scene.run("gatesh undo --since 1h")
    assert done.returncode == 1 and re.search("failed +frozen", done.stdout)
    assert [name for name in ("mine", "theirs", "secret", "frozen") if scene.path(name).exists()] == ["mine"]
    assert scene.path("rewritten").read_text() == "new\n"
    entries = " ".join(line["id"] for line in scene.audit()[:2])
    fetch = f"for id in {entries}; do for n in $(seq 0 20); do cat <> /dev/gatesh-undo/$id/$n; done; done"
    fetched = scene.confined(fetch.replace("cat <>", "tac <>")).stdout
    assert "mine text" in fetched and "theirs text" not in fetched and "secret text" not in fetched


def test_modes_are_taken_back_and_lock_nobody_out(scene):
    before = snapshot(scene.repo)
    assert "no later command could start" in destroy(scene, "chmod -R 644 .").stderr
    assert scene.path("src").stat().st_mode & 0o777 == 0o644
    assert scene.run("echo next").stdout == "next\n"
    undo(scene)
    assert snapshot(scene.repo) == before and git(scene, "status -s") == ""
    destroy(scene, "chmod -R 644 .")
    scene.run("chmod -R u+X .")
    assert scene.run("cat src/app.py && git log --format=%s", check=True).stdout == "print('shop')\nstart\n"


@in_one_scene
def test_history_follows_a_renamed_project_and_outlasts_a_worktree(scene):
    scene.write("idea.md", "only copy\n")
    git(scene, "worktree add -q ../side")
    scene.write("../side/draft.md", "draft\n")
    destroy(scene, "rm idea.md", check=True)
    destroy(scene, "rm draft.md", cwd=scene.home / "side", check=True)
    in_worktree = last_id(scene)
    scene.bash("git worktree remove ../side && mv ../shop ../store", check=True)
    scene.repo = scene.home / "store"
    undo(scene)
    assert scene.path("idea.md").read_text() == "only copy\n" and not (scene.home / "shop").exists()
    assert in_worktree in scene.gatesh("undo", "--list").stdout
    undo(scene, in_worktree)
    assert scene.path("~/side/draft.md").read_text() == "draft\n"


@in_one_scene
def test_a_conversation_narrows_undo_and_diff(scene):
    for conversation, command in (
        ("B", "echo b > README.md"),
        ("A", "echo a > src/app.py"),
        ("B", "echo > new"),
    ):
        scene.run(command, "--conversation", conversation, check=True)
    changed = json.loads(scene.gatesh("diff", "--json", "--conversation", "B").stdout)["files"]
    assert [file["path"] for file in changed] == ["README.md", "new"]
    assert undo(scene, "--conversation", "B")["command"] == "echo b > README.md"
    assert (
        "another conversation" in scene.gatesh("undo", "--conversation", "B", scene.audit()[1]["id"]).stderr
    )
    undo(scene, "--conversation", "B", "--since", "1h")
    assert git(scene, "status -s") == "M src/app.py"


@in_one_scene
def test_a_limit_with_no_unit_and_a_wrong_word_are_errors(scene):
    for words, cause in (
        (["undo", "--since", "30"], "is no age, time or id"),
        (["diff", "--since", "25:00"], "is no age, time or id"),
        (["undo", "-n", "3"], "-n goes with --list"),
        (["undo", "--into", "x", "--force"], "do not go together"),
        (["undo", "--prune", "--force", "--conversation", "B"], "do not go together"),
    ):
        failed = scene.gatesh(*words)
        assert failed.returncode == 125 and cause in failed.stderr
    for setting in "age: 30", "size: 4":
        scene.configure(f"undo: {{{setting}}}")
        assert "has no unit" in scene.run("true").stderr


@in_one_scene
def test_diff_is_a_patch_that_git_applies(scene):
    scene.write(".gitignore", "*.env\nnode_modules/\n")
    for name in "notes a.md", "local.env", "run.sh", "old name":
        scene.write(name, f"{name}\n" * 20)
    scene.bash("cp -a . ~/copy", check=True)
    for command in (
        "sed -i 3d 'notes a.md' && printf 'no end' >> README.md && mv 'old name' src/new && chmod +x run.sh",
        "echo x > scratch; rm local.env; ln -s README.md link; git checkout -qb topic",
        "rm scratch; mkdir -p node_modules/pad && echo 1 | tee node_modules/pad/{a,b}.js; git add run.sh",
    ):
        destroy(scene, command, check=True)
    patch = scene.gatesh("diff", check=True).stdout
    assert "# node_modules: 2 files added\n" in patch and "# HEAD: main -> topic\n" in patch
    assert "rename from old name" in patch and "scratch" not in patch
    scene.execute(["git", "apply"], input=patch, cwd=scene.home / "copy", check=True)
    scene.bash(
        "diff -r -x .git -x node_modules --no-dereference . ~/copy && test -x ~/copy/run.sh", check=True
    )
    assert (
        scene.gatesh("diff", "--stat", "README.md").stdout
        == " README.md | 1 +\n 1 file changed, 1 insertion(+)\n"
    )
    later = json.loads(scene.gatesh("diff", "--json", "--since", last_id(scene)).stdout)
    assert [(file["change"], file["path"]) for file in later["files"]] == [("deleted", "scratch")]
    assert later["repositories"][0]["index"] == ["run.sh"]


@in_one_scene
def test_since_takes_a_local_time(scene):
    scene.env["TZ"] = "XXX-5:30"
    scene.run("echo one > first", check=True)
    time.sleep(1.05 - time.time() % 1)
    clock = scene.bash("date +%T").stdout.strip()
    scene.run("echo two > second", check=True)
    undo(scene, "--since", clock)
    assert git(scene, "status -s") == "?? first"


@in_one_scene
def test_the_list_is_grouped_by_the_persons_messages(scene):
    for message, command in (
        ("Add a file.", "echo 1 > a"),
        ("Now commit.", "git add a"),
        ("Now commit.", "git commit -qm a"),
    ):
        scene.run(command, "--intent", message, check=True)
    listed = re.sub(r"[0-9a-f]{12}  \S+ \S+|[0-9a-f]{10}", "_", scene.gatesh("undo", "--list").stdout)
    assert listed.splitlines() == [
        "> Now commit.",
        "_  git commit -qm a",
        "  moved       branch main  from _ to _",
        "_  git add a",
        "  staged      the index  a",
        "",
        "> Add a file.",
        "_  echo 1 > a",
        "  made        a",
    ]
    assert [entry["command"] for entry in undo(scene, "--list", "-n", "1")] == ["git commit -qm a"]


@in_one_scene
def test_prune_keeps_only_copies_unless_forced(scene):
    write_noise(scene, "only.bin", 2 * MEGABYTE)
    write_noise(scene, "node_modules/big.js", 4 * MEGABYTE)
    destroy(scene, "rm -r only.bin node_modules", check=True)
    assert json.loads(scene.gatesh("doctor", "--json").stdout)["undo_store_bytes"] == store_size(scene)
    assert store_size(scene) // MEGABYTE == 6
    assert undo(scene, "--prune")["size"] // MEGABYTE == 2
    assert undo(scene, "--prune", "--force")["size"] // MEGABYTE == 0


@in_one_scene
def test_an_undo_that_is_killed_can_be_given_again(scene):
    scene.bash("mkdir data && cd data && seq 2000 | split -l1 -a4", check=True)
    before = snapshot(scene.repo)
    destroy(scene, "sed -i s/^/x/ data/*; mv src lib", check=True)
    first = scene.spawn([scene.program, "undo", "--since", "1h"])
    wait_until(lambda: scene.path("data/xaaaa").read_text() == "1\n")
    first.send_signal(signal.SIGKILL)
    first.communicate()
    undo(scene, "--since", "1h")
    assert snapshot(scene.repo) == before


@in_one_scene
@pytest.mark.parametrize(
    "words", [[], ["--since", "1h", "--conversation", "A"]], ids=["bare", "conversation"]
)
def test_force_and_into_answer_an_undo_that_left_something(scene, words):
    for command in "echo 1 > src/app.py", "echo 2 > src/app.py; echo agent > README.md":
        scene.run(command, "--conversation", "A", check=True)
    scene.write("README.md", "person\n")
    assert left_by(undo(scene, *words, status=1)) == ["README.md"]
    assert not any(entry["undone"] for entry in undo(scene, "--list") if "agent" in entry["command"])
    undo(scene, *words, "--into", scene.home / "old")
    assert scene.path("~/old/README.md").read_text() == "# shop\n"
    undo(scene, *words, "--force")
    assert scene.path("README.md").read_text() == "# shop\n"
    assert scene.path("src/app.py").read_text() == ("print('shop')\n" if words else "1\n")


@in_one_scene
def test_undo_says_and_does_nothing_about_what_comes_to_nothing(scene):
    scene.run("cp README.md copy && cat copy > README.md && rm copy; mv src lib", check=True)
    scene.write("README.md", "person\n")
    assert [file["path"] for file in undo(scene, "--since", "1h")["files"]] == ["src"]
    assert undo(scene, "--since", "1h", "--force")["files"] == []
    assert scene.path("README.md").read_text() == "person\n"


@in_one_scene
@pytest.mark.parametrize("name", ["experiment.log", "dream-journal"])
def test_a_files_ending_does_not_hide_its_loss(scene, name):
    scene.write(name, "only copy\n")
    assert f"deleted or emptied {name}" in scene.run(REMOVE + name[::-1], check=True).stderr
    command = last_id(scene)
    scene.bash(sql("pragma journal_mode=wal; create table t(x)", ending="os._exit(0)"), check=True)
    assert scene.run(sql("select * from t"), check=True).stderr == ""
    for words in "", f"--since {command}":
        assert scene.run(f"gatesh undo {words}", check=True).stdout == f"restored  {name}\n"
        scene.path(name).unlink()


@in_one_scene
def test_the_agents_edit_of_a_committed_file_is_not_the_persons(scene):
    scene.write("src/app.py", "the person's edit\n")
    for _ in range(10):
        scene.run("echo more | tee -a README.md src/app.py", check=True)
    assert "deleted or emptied src/app.py: the" in destroy(scene, "rm README.md src/app.py").stderr


@in_one_scene
def test_a_commit_in_the_first_format_is_listed_and_goes_back_unless_built_on(scene):
    scene.run("touch made", check=True)
    [entries] = state_of(scene).glob("workspaces/*/undo/entries")
    branch = scene.path(".git/refs/heads/main")
    start, old = branch.read_text(), branch.stat()
    git(scene, "commit -q --allow-empty -m agent")
    step = ["W", branch, "", time.time_ns(), old.st_ino, old.st_size, old.st_mtime_ns, old.st_atime_ns]
    step += [old.st_mode, old.st_uid, old.st_gid, 1, 4096, 0]
    lines = [["gatesh-undo", 1, "0a0b0c", "git commit", ""], step, ["E", "", "", time.time_ns(), *[0] * 10]]
    scene.write(entries / "0a0b0c/journal", "".join("\t".join(map(str, line)) + "\n" for line in lines))
    scene.write(entries / "0a0b0c/0", start)
    assert undo(scene, "--list")[0]["id"] == "0a0b0c"
    undone = undo(scene, "0a0b0c")
    assert branch.read_text() == start
    undo(scene, undone["reverse_with"])
    git(scene, "commit -q --allow-empty -m person")
    assert left_by(undo(scene, "0a0b0c", status=1)) == [".git"]
    assert git(scene, "log --format=%s") == "person\nagent\nstart"


@in_one_scene
def test_diff_points_to_work_on_a_branch_that_is_not_checked_out(scene):
    scene.bash("git switch -qc mine && git commit -q --allow-empty -m mine && git branch old", check=True)
    for branch, how in ("new", "-c"), ("old", ""), ("merged", "-c"):
        commit = f"echo {branch} > {branch}.txt && git add . && git commit -qm {branch}"
        scene.run(f"git switch -q {how} {branch} && {commit} && git switch -q mine", check=True)
    scene.run("git switch -q main && git merge -q merged", check=True)
    text = scene.gatesh("diff", check=True).stdout
    advice = dict(re.findall(r"# Not shown: 1 commit on branch (\w+), .* See `(.*)`", text))
    assert sorted(advice) == ["new", "old"] and "+merged" in text
    for branch, command in advice.items():
        assert re.findall(r"^\+(\w+)", scene.bash(command, check=True).stdout, re.MULTILINE) == [branch]
    assert "commits on 2 branches that are not checked out" in scene.gatesh("report").stdout


@in_one_scene
def test_an_undo_of_one_path_says_that_it_is_no_more(scene):
    for command in "echo a >> README.md", "touch other", "echo b >> README.md":
        scene.run(command, check=True)
    said = scene.gatesh("undo", "--since", "1h", "README.md", check=True).stdout
    assert said.startswith("Undid the changes to README.md by 2 commands since ")
