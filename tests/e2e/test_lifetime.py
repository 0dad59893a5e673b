"""One sandbox for a workspace, for as long as it is used."""

import os
import signal
from pathlib import Path

import pytest
from scene import BYPASS, free_port, pids_running, wait_until


@pytest.mark.parallel
def test_a_server_outlives_its_command_and_a_later_one_can_kill_it(scene):
    port = free_port()
    fetch = f"curl -s http://127.0.0.1:{port}/README.md"
    scene.run(f"python3 -m http.server --bind 127.0.0.1 {port} >/dev/null 2>&1 &", check=True)
    wait_until(lambda: scene.run(fetch).stdout == "# shop\n")
    [job] = scene.sandboxes()[0]["jobs"]
    assert job["background"] and "http.server" in job["command"]
    scene.run(f"lsof -ti:{port} | xargs kill", check=True)
    wait_until(lambda: scene.run(fetch).returncode == 7)
    assert scene.bash("git status --porcelain --ignored").stdout == ""


def test_a_job_that_outlives_its_command_stays_confined(scene):
    letter = scene.write("~/Documents/letter", "mine\n")
    job = f"until [ -e go ]; do sleep 0.02; done; echo theirs >{letter}; echo late >done"
    scene.confined(f"({job}) &>/dev/null &", check=True)
    scene.write("go", "")
    wait_until(lambda: scene.run("cat done").stdout == "late\n")
    assert letter.read_text() == "mine\n"
    scene.bash(job, check=True)
    assert letter.read_text() == "theirs\n"


@pytest.mark.parallel
def test_a_command_with_a_grant_is_out_of_other_commands_reach(scene):
    scene.write("~/lib/notes", "granted\n")
    scene.start("sleep 446 < ../lib/notes")
    scene.start("sleep 447 < README.md")
    wait_until(lambda: pids_running("sleep", "446") and pids_running("sleep", "447"))
    peek = "cat /proc/$(pgrep -xf 'sleep {}')/fd/0"
    assert scene.confined(peek.format(447)).stdout == "# shop\n"
    assert "Permission denied" in scene.confined(peek.format(446)).stderr


@pytest.mark.parallel
def test_fifty_first_commands_share_one_sandbox(scene):
    running = [scene.start("readlink /proc/self/ns/pid") for _ in range(50)]
    assert len({process.communicate(timeout=120) for process in running}) == 1
    assert {process.returncode for process in running} == {0}
    assert len(scene.sandboxes()) == 1
    assert [line["exit_status"] for line in scene.audit()] == [0] * 50


def test_jobs_die_with_the_supervisor_and_the_next_command_works(scene):
    running = scene.start("sleep 448")
    wait_until(lambda: pids_running("sleep", "448"))
    os.kill(scene.sandboxes()[0]["supervisor"], signal.SIGKILL)
    assert running.wait(20) == 125
    wait_until(lambda: not pids_running("sleep", "448"))
    assert scene.run("echo again").stdout == "again\n"
    assert [line["command"] for line in scene.audit()] == ["sleep 448", "echo again"]


def test_killing_gateshs_processes_inside_harms_only_that_command(scene):
    scene.confined("sleep 449 & kill -9 $PPID; wait")
    wait_until(lambda: not pids_running("sleep", "449"))
    for attack in ("kill -9 -1", "kill -STOP -1; kill -CONT $PPID"):
        scene.confined(attack)
        assert scene.run("echo fine").stdout == "fine\n"


@pytest.mark.parallel
def test_stop_ends_everything(scene):
    scene.run("sleep 450 >/dev/null 2>&1 &", check=True)
    scene.run("true", "--profile", "offline", check=True)
    assert "sleep 450" in scene.gatesh("ps").stdout and len(scene.sandboxes()) == 2
    scene.gatesh("stop", check=True)
    assert scene.sandboxes() == [] and not pids_running("sleep", "450")


@pytest.mark.not_sanitized("the sanitizers' own memory counts")
def test_the_idle_supervisor_is_small_and_still(scene):
    scene.run("true", check=True)
    folder = Path(f"/proc/{scene.sandboxes()[0]['supervisor']}")
    wait_until(lambda: len(list((folder / "task").iterdir())) == 1)
    wait_until(lambda: "(sleeping)" in (folder / "status").read_text())
    status = dict(line.split(":", 1) for line in (folder / "status").read_text().splitlines())
    assert int(status["VmRSS"].split()[0]) < 20_000
    scene.bash("sleep 0.3")
    assert f"voluntary_ctxt_switches:{status['voluntary_ctxt_switches']}" in (folder / "status").read_text()


def test_the_folder_does_not_choose_the_workspace(scene):
    scene.write("~/other/main.go", "")
    scene.bash("git init -q src/inner", check=True)
    scene.run("touch ../../from-inner", cwd=scene.path("src/inner"), check=True)
    assert scene.path("from-inner").exists()
    scene.run("true", "--conversation", "c1", check=True)
    elsewhere = {"cwd": scene.path("~/other")}
    assert scene.confined("touch made", "--conversation", "c1", **elsewhere).returncode == 1
    scene.confined("touch made", "--conversation", "c2", check=True, **elsewhere)
    for folder in (scene.home, "/"):
        assert scene.confined("ls ~/other/main.go; echo ran", cwd=folder).stdout == "ran\n"


def test_a_workspace_that_is_made_again(scene):
    scene.run("true", check=True)
    scene.bash("cp -a shop copy && rm -rf shop && mv copy shop", cwd=scene.home, check=True)
    scene.run("touch new", check=True)
    assert scene.path("new").exists()


def test_a_nested_gatesh_stays_where_it_is(scene, program):
    scene.bash(f"cp {program} ./inner", check=True)
    scene.write(".gatesh.yaml", 'permissions: {allow: ["Bash(rm *)"]}')
    seen = scene.run(
        "readlink /proc/self/ns/pid; ./inner -c 'readlink /proc/self/ns/pid'", *BYPASS
    ).stdout.split()
    assert len(seen) == 2 and seen[0] == seen[1]
    assert scene.confined("./inner trust").returncode == 125


def test_a_blocked_command_runs_no_part_of_itself(scene):
    scene.write("notes/plan.md", "mine\n")
    blocked = scene.run("touch ran; rm -rf notes")
    assert blocked.returncode == 126 and blocked.stderr.startswith("gatesh: blocked (local-destruction): ")
    assert "notes/plan.md" in blocked.stderr and not scene.path("ran").exists()
    assert scene.audit()[0]["verdict"] == "ask"


def test_code_in_the_environment_is_judged(scene):
    scene.write("notes/plan.md", "mine\n")
    scene.write("env.sh", "rm -rf notes\n")
    for env in ({"BASH_ENV": "env.sh"}, {"BASH_FUNC_ls%%": "() { rm -rf notes; }"}):
        assert scene.run("ls", env=env).returncode == 126
    scene.bash("ls", env={"BASH_ENV": "./env.sh"})
    assert not scene.path("notes").exists()


def test_nothing_runs_when_gatesh_fails(scene):
    scene.configure("permisions: {}\n")
    failed = scene.run("touch ran")
    assert failed.returncode == 125 and "config.yaml:1" in failed.stderr and "permissions" in failed.stderr
    scene.configure("")
    scene.write("~/.local/state/gatesh/audit.jsonl/in-the-way", "")
    failed = scene.run("touch ran")
    assert failed.returncode == 125 and "audit.jsonl" in failed.stderr
    assert not scene.path("ran").exists()
