"""Under any fault nothing runs unconfined or unlogged, nothing is lost, and the next command works or says why not."""

import json
import os
import shutil
import signal
import subprocess

import pytest
from faults import expect_nothing_left, kill_together, logged, named, small_disk, state_of, use_up
from model_server import HANG, ModelServer
from scene import BYPASS, pids_running, wait_until

pytestmark = pytest.mark.parametrize("scene", ["user", "container"], indirect=True)
shortages = pytest.mark.parametrize("what", ["blocks", "inodes"])
starves_sanitizers = pytest.mark.not_sanitized("their check of a virtual call needs two descriptors")


def supervisor_of(scene):
    return scene.sandboxes()[0]["supervisor"]


def says_why(done):
    """A cause, and after it a remedy."""
    return done.returncode == 125 and done.stderr.startswith("gatesh: ") and "; " in done.stderr


def test_a_command_is_logged_though_its_caller_and_supervisor_are_killed(scene):
    for recover in (["log"], ["report"], ["-c", "true"]):
        running = scene.start("sleep 460")
        wait_until(lambda: pids_running("sleep", "460"))
        kill_together(running.pid, supervisor_of(scene))
        expect_nothing_left()
        scene.gatesh(*recover, check=True)
        assert [line.get("interrupted") for line in scene.audit() if line["command"] != "true"][-1]
    assert [line["command"] for line in logged(scene)] == ["sleep 460"] * 3 + ["true"]
    assert "cut off" in scene.gatesh("report").stdout and not pids_running("sleep", "460")


def test_jobs_end_though_all_above_their_keeper_is_killed_at_once(scene):
    scene.run("sleep 461 >/dev/null 2>&1 &", check=True)
    kill_together(supervisor_of(scene), *named("gatesh-init"))
    expect_nothing_left()
    assert not pids_running("sleep", "461")


@pytest.mark.parametrize("victim", ["gatesh", "gatesh-init", "gatesh-launcher", "gatesh-keeper"])
@pytest.mark.parallel
def test_a_stopped_process_is_continued(scene, victim):
    scene.write("~/lib/notes", "granted\n")
    running = scene.start("echo started; read -r line; echo $line", stdin=subprocess.PIPE)
    assert running.stdout.readline() == "started\n"
    for pid in set(named(victim)) - {running.pid}:
        os.kill(pid, signal.SIGSTOP)
    others = [scene.start("cat ../lib/notes"), scene.start("echo plain")]
    assert running.communicate("typed\n", timeout=20) == ("typed\n", "")
    assert [one.communicate(timeout=20)[0] for one in others] == ["granted\n", "plain\n"]
    os.kill(supervisor_of(scene), signal.SIGSTOP)
    scene.gatesh("stop", check=True)
    expect_nothing_left()


def test_a_killed_keeper_is_mentioned_and_a_killed_spare_is_not_used(scene):
    running = scene.start("sleep 464")
    wait_until(lambda: pids_running("sleep", "464"))
    kill_together(*named("gatesh-keeper"))
    assert "the sandbox was ended or harmed" in running.communicate(timeout=20)[1]
    for to_keeper in (signal.SIGSTOP, signal.SIGKILL):
        scene.gatesh("stop", check=True)
        scene.run("true", check=True)
        threads = f"/proc/{supervisor_of(scene)}/task"
        wait_until(lambda threads=threads: len(os.listdir(threads)) == 1)
        keeper, spare = sorted(named("gatesh-keeper"))
        os.kill(keeper, to_keeper)
        if to_keeper == signal.SIGSTOP:
            os.kill(spare, signal.SIGKILL)
        wait_until(lambda spare=spare: spare not in named("gatesh-keeper"))
        assert scene.run("echo next").stdout == "next\n"


def test_a_stopped_init_does_not_outlive_its_supervisor(scene):
    scene.run("true", check=True)
    [init] = named("gatesh-init")
    supervisor = supervisor_of(scene)
    os.kill(init, signal.SIGSTOP)
    kill_together(supervisor)
    expect_nothing_left()


@pytest.mark.parallel
def test_sixty_four_first_commands_after_a_crash(scene):
    scene.run("true", check=True)
    kill_together(supervisor_of(scene))
    running = [scene.start(f"echo {number}", "--conversation", "one") for number in range(64)]
    assert [one.communicate(timeout=120) for one in running] == [(f"{number}\n", "") for number in range(64)]
    assert len(scene.sandboxes()) == 1 and len({line["id"] for line in scene.audit()}) == 65


@shortages
@pytest.mark.needs_root
def test_a_full_state_folder(scene, what):
    scene.write("notes.md", "only copy\n")
    with small_disk(scene, state_of(scene)):
        scene.run("true", check=True)
        filler = use_up(what, state_of(scene))
        refused = scene.run("rm notes.md", *BYPASS)
        assert "cannot be kept for undo" in refused.stderr and scene.path("notes.md").exists()
        # For a while, commands still run: one of them may free some space.
        ran = 0
        while ran < 30 and (done := scene.run(f"echo {ran} >>ran # {'long ' * 1000}")).returncode == 0:
            ran += 1
        assert ran > 5 and (what == "inodes" or (says_why(done) and "No space left" in done.stderr))
        scene.gatesh("stop", check=True)
        assert (done := scene.run("true")).returncode == 0 or says_why(done)
        shutil.rmtree(filler)
        scene.run("rm notes.md", *BYPASS, check=True)
        echoes = [line for line in logged(scene) if ">>ran" in line["command"] and line["exit_status"] != 125]
        assert [line["command"].split()[1] for line in echoes] == scene.path("ran").read_text().split()
        scene.gatesh("undo", check=True)
        assert scene.path("notes.md").read_text() == "only copy\n"


@shortages
@pytest.mark.needs_root
def test_a_state_folder_that_is_full_from_the_start(scene, what):
    with small_disk(scene, state_of(scene)):
        filler = use_up(what, state_of(scene))
        refused = scene.run("touch ran")
        assert says_why(refused) and "free some space" in refused.stderr and not scene.path("ran").exists()
        shutil.rmtree(filler)
        scene.run("touch ran", check=True)
        assert (scene.sandboxes()[0]["tier"] == "namespaces") == scene.has_namespaces


@shortages
@pytest.mark.needs_root
def test_a_full_workspace(scene, what):
    disk = scene.home / "small"
    with small_disk(scene, disk):
        scene.repo = disk
        notes = scene.write("notes.md", "only copy\n")
        other = scene.write("other.md", "other\n" * 1000)
        scene.run("rm other.md; echo new >notes.md", *BYPASS, check=True)
        filler = use_up(what, disk)
        assert "No space left" in scene.run("echo more >more.md").stderr
        failed = scene.gatesh("undo")
        assert failed.returncode == 1 and "No space left" in failed.stdout and notes.read_text() == "new\n"
        shutil.rmtree(filler)
        scene.gatesh("undo", check=True)
        assert (notes.read_text(), other.read_text()) == ("only copy\n", "other\n" * 1000)
        assert not list(disk.glob(".gatesh*"))


@pytest.mark.needs_namespaces
@pytest.mark.parametrize("fill", ["cat /dev/zero >/tmp/big/0", "touch /tmp/big/{1..400}"])
@pytest.mark.needs_root
def test_an_agent_can_clear_the_tmp_that_it_has_filled(scene, fill):
    with small_disk(scene, state_of(scene)):
        assert "No space left" in scene.run(f"mkdir /tmp/big; {fill}").stderr
        for _ in range(10):
            scene.run("ls /tmp", check=True)
        scene.run("rm -r /tmp/big", check=True)
        assert scene.run("echo room >/tmp/note").stderr == ""
        assert len(scene.audit()) == 13


@pytest.mark.parametrize("is_running", [False, True])
@pytest.mark.needs_root
def test_a_read_only_state_folder(scene, is_running):
    state = scene.root / "state"
    scene.env["XDG_STATE_HOME"] = str(state)
    with small_disk(scene, state):
        scene.run("true", check=True)
        if not is_running:
            scene.gatesh("stop", check=True)
        scene.execute(["chmod", "-R", "a-w", state], check=True)
        for _ in range(3):
            done = scene.run("echo ran >>ran")
        assert says_why(done) and str(state) in done.stderr
        scene.execute(["chmod", "-R", "u+w", state], check=True)
        scene.run("echo ran >>ran", check=True)
        ran = [line for line in logged(scene)[1:] if line["exit_status"] == 0]
        assert len(ran) == len(scene.path("ran").read_text().split())


@pytest.mark.parametrize(
    ("option", "amounts"),
    [pytest.param("-n", range(4, 26), marks=starves_sanitizers), ("-u", range(1, 8)), ("-f", [0, 1])],
)
def test_a_caller_with_low_limits(scene, option, amounts):
    """It harms no running sandbox, and one that it starts is neither weaker nor kept for others."""
    limits = scene.bash(f"ulimit -H {option}").stdout
    tier = "namespaces" if scene.has_namespaces else "landlock"
    for is_running in (False, True):
        if is_running:
            scene.run("sleep 462 >/dev/null 2>&1 &", check=True)
        for amount in amounts:
            if not is_running:
                scene.gatesh("stop", check=True)
                expect_nothing_left()
            done = scene.bash(f"ulimit {option} {amount}; exec {scene.program} -c 'echo ran'")
            assert done.stdout == "ran\n" or done.stderr, amount
            assert scene.run(f"ulimit -H {option}", check=True).stdout == limits, amount
            assert [(one["tier"], is_running <= len(one["jobs"])) for one in scene.sandboxes()] == [
                (tier, True)
            ]


@pytest.mark.parametrize("limit", [pytest.param("nofile", marks=starves_sanitizers), "nproc"])
@pytest.mark.parametrize("command", ["rm notes.md", "echo new >draft; mv draft notes.md"])
def test_a_supervisor_that_runs_short(scene, limit, command):
    for spare in range(12 if limit == "nofile" else 7):
        notes = scene.write("notes.md", f"version {spare}\n")
        scene.run("true", check=True)
        pid = supervisor_of(scene)
        most = len(os.listdir(f"/proc/{pid}/fd")) + spare if limit == "nofile" else spare + 2
        scene.execute(["prlimit", f"--pid={pid}", f"--{limit}={most}:"], check=True)
        done = scene.run(command, *BYPASS)
        if notes.exists() and notes.read_text() != "new\n":
            assert done.returncode != 0 and done.stderr
        else:
            assert "notes.md" in logged(scene)[-1]["destroyed"]
            scene.gatesh("undo", check=True)
        assert notes.read_text() == f"version {spare}\n"
        scene.gatesh("stop", check=True)


@pytest.mark.parametrize("change", ["rm -rf", "mv -t .."])
def test_the_state_folder_goes_while_the_supervisor_lives(scene, change):
    scene.run("sleep 463 >out 2>&1 &", check=True)
    running = scene.start("read -r; echo ended", stdin=subprocess.PIPE)
    wait_until(lambda: len(scene.sandboxes()[0]["jobs"]) == 2)
    scene.bash(f"{change} gatesh", cwd=state_of(scene).parent, check=True)
    assert scene.run("echo next").stdout == "next\n"
    assert running.communicate("\n", timeout=20)[0] == "ended\n"
    assert [line["command"] for line in logged(scene)] == ["echo next", "read -r; echo ended"]
    scene.gatesh("stop", check=True)
    expect_nothing_left()
    assert "no command can reach this job" in scene.path("out").read_text()


def test_the_workspace_is_renamed_while_the_supervisor_lives(scene):
    scene.run("true", "--conversation", "one", check=True)
    renamed = scene.repo.rename(scene.home / "store")
    scene.run("rm README.md", "--conversation", "one", cwd=renamed, check=True)
    scene.gatesh("undo", cwd=renamed, check=True)
    assert (renamed / "README.md").exists() and not scene.repo.exists()


@pytest.mark.parametrize("gone", ["src/old", "src/old/deep", ".", "~/elsewhere"])
def test_a_command_can_leave_a_deleted_folder(scene, gone):
    scene.run("true", check=True)
    folder = scene.write(f"{gone}/file", "").parent
    top = scene.path(gone.removesuffix("/deep"))
    command = "ls -A; touch made || echo refused; cd /usr && pwd"
    done = scene.bash(
        f"rm -rf {top}; exec {scene.program} --mode bypassPermissions -c '{command}'", cwd=folder
    )
    assert (done.returncode, done.stdout) == (0, "refused\n/usr\n"), done.stderr
    assert scene.audit()[-1]["folder"] == str(folder) and not top.exists()
    assert not list(scene.home.rglob("made")) and not list(scene.home.rglob(".gatesh-*"))


def test_a_deleted_folder_keeps_its_parent(scene):
    done = scene.bash(f"mkdir src/old; cd src/old; rmdir ../old; exec {scene.program} -c 'cd .. && ls -A'")
    assert done.stdout == "app.py\n"


@pytest.mark.parametrize("flags", ["O_RDONLY", "O_PATH"])
def test_a_kept_file_cannot_be_changed_through_an_old_descriptor(scene, flags):
    scene.write(
        "spoil.py",
        f"import os\nold = os.open('notes.md', os.{flags})\nos.remove('notes.md')\n"
        "open(f'/proc/self/fd/{old}', 'w').write('spoiled')\nprint(open(f'/proc/self/fd/{old}').read())\n",
    )
    notes = scene.write("notes.md", "only copy\n")
    assert scene.bash("python3 spoil.py").stdout == "spoiled\n"
    scene.write("notes.md", "only copy\n")
    scene.run("python3 spoil.py", *BYPASS)
    scene.gatesh("undo", check=True)
    assert notes.read_text() == "only copy\n"


def test_gits_own_records_are_not_reported_as_destroyed(scene):
    scene.bash("git remote add origin . && git branch other", check=True)
    scene.run("git commit -q --allow-empty -m more && git switch -qc fix && git branch -qu other", check=True)
    assert "destroyed" not in scene.audit()[-1]
    scene.run("git branch -qD other", *BYPASS, check=True)
    assert "branch other deleted" in scene.gatesh("report").stdout


def test_the_file_size_limit_is_named_though_its_signal_is_ignored(scene):
    scene.configure("limits: {file_size: 1MiB}")
    write = """python3 -c 'open("{}", "w").write("x" * {}); exit(1)'"""
    assert "limit" not in scene.run(write.format("small", 1000)).stderr
    done = scene.run(write.format("big", 2 << 20))
    assert "File too large" in done.stderr and "file size limit of 1 MiB" in done.stderr


@pytest.fixture
def model(scene):
    server = ModelServer("openai")
    settings = {"api": "openai", "url": server.url, "name": "judge", "timeout": "5m"}
    scene.configure(f"classifier: {json.dumps({'model': settings})}")
    yield server
    server.close()


def test_stop_ends_the_models_service(scene, model):
    scene.run("touch one", check=True)
    assert model.requests and named("gatesh-model")
    scene.gatesh("stop", check=True)
    wait_until(lambda: not named("gatesh-model"))
    assert scene.run("touch two").stderr == ""


@pytest.mark.parametrize("ending", ["signal", "timeout"])
@pytest.mark.parallel
def test_a_command_can_be_ended_while_the_model_judges_its_program(scene, model, ending):
    scene.write("notes/plan.md", "only copy\n")
    scene.write("tidy.py", "import os, sys\nprint(flush=True)\nos.system('git ' + input())\n")
    flags = ("--timeout", "2") if ending == "timeout" else ()
    running = scene.start("python3 tidy.py", *flags, stdin=subprocess.PIPE)
    running.stdout.readline()
    model.replies = [HANG]
    print("clean -fd", file=running.stdin, flush=True)
    wait_until(lambda: not model.replies)
    if ending == "signal":
        running.terminate()
    assert running.wait(20) == (124 if ending == "timeout" else -signal.SIGTERM)
    assert scene.path("notes/plan.md").exists()
