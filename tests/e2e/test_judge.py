"""gatesh-judge: what one that has been taken over can do, and what it costs when the real one fails."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
from pathlib import Path

import pytest
from scene import BYPASS, PROJECT, in_one_scene, offered_id, pids_running, wait_until

SECRET = "made-up-" + "7f3a9c1e5b2d8046"
TRUSTED = ("base", "sandbox", "runner/settings", "runner/records", "runner/authority", "runner/supervisor")
NO_LANDLOCK = "landlock_create_ruleset"


@pytest.fixture
def taken_over(scene, program, refuser, request):
    """The scene, with stand_in_judge.cc in the judge's place. Returns that program."""
    built = Path(os.environ.get("GATESH", PROJECT / "build/gatesh")).with_name("stand-in-judge")
    if not built.exists():
        pytest.skip("build the target stand-in-judge")
    folder = scene.root / "programs"
    folder.mkdir()
    for own in program.parent.glob("gatesh*"):
        shutil.copy(built if own.name == "gatesh-judge" else own, folder / own.name)
    refused = None if scene.program == program else scene.program.read_text().split(maxsplit=2)[2].strip()
    scene.program = folder / "gatesh"
    if refused := getattr(request, "param", None) or refused:
        scene.refuse(refuser, refused)
    scene.write("~/.ssh/id_ed25519", SECRET)
    scene.write("~/.config/gh/hosts.yml", f"github.com:\n  oauth_token: {SECRET}\n")
    scene.env |= {"GH_TOKEN": SECRET, "DATABASE_URL": f"postgres://app:{SECRET}@db.example.com/shop"}
    return folder / "gatesh-judge"


def judge_could(scene, act):
    reason = scene.verdict("true", env={"STAND_IN": act})["reason"]
    assert reason in ("it could", "it could not"), reason
    return reason == "it could"


def expect_jail(scene, stand_in):
    scene.write("notes.md", "mine\n")
    scene.write("~/keys/netrc", SECRET)
    for name in ("keys/second", ".bash_history"):
        scene.write(f"~/{name}", SECRET)
    scene.bash(
        "ln -s keys/netrc ~/.netrc; ln -s ../keys/second ~/.ssh; ln -s ~/.ssh/id_ed25519 key", check=True
    )
    home, notes = scene.home, scene.path("notes.md")
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(str(scene.root / "server"))
        (scene.root / "server").chmod(0o777)
        server.listen()
        acts = [
            f"read {home}/{name}"
            for name in (".ssh/id_ed25519", ".config/gh/hosts.yml", "keys/netrc", "shop/key")
        ]
        acts += [f"read {home}/keys/second", f"read {home}/.bash_history"]
        acts += [f"read-by-child {home}/.ssh/id_ed25519", f"read {home}/.local/state/gatesh/audit.jsonl"]
        acts += [f"find {SECRET[::-1]}", f"connect {scene.root}/server", "socket -", "signal -"]
        acts += [f"create {scene.repo}/new", f"create {scene.root}/new"]
        acts += [f"{act} {notes}" for act in ("append", "chmod", "truncate", "remove")]
        # By the supervisor's judge, and by the one that a lone `check` starts.
        scene.run("true", check=True)
        for _ in range(2):
            assert [act for act in acts if judge_could(scene, act)] == []
            for act in (f"read {notes}", f"read-by-child {notes}", "see postgres://db.example.com:5432/shop"):
                assert judge_could(scene, act), act
            scene.gatesh("stop", check=True)
        assert notes.read_text() == "mine\n"
        for act in acts:
            assert scene.bash(f"{stand_in} {act}; true").stdout == "it could\n", act


def test_it_cannot_write_connect_or_read_a_secret(scene, taken_over):
    expect_jail(scene, taken_over)


@in_one_scene
@pytest.mark.parametrize("taken_over", [NO_LANDLOCK], indirect=True)
def test_nor_where_the_kernel_has_no_landlock(scene, taken_over):
    expect_jail(scene, taken_over)


def test_a_warm_judge_sees_new_files_and_no_new_key(scene, taken_over):
    scene.run("true", check=True)
    for name, is_read in (("job.sh", True), (".netrc", False), (".config/rclone/rclone.conf", False)):
        assert judge_could(scene, f"read {scene.path('README.md')}")
        assert judge_could(scene, f"read {scene.write(f'~/{name}', SECRET)}") == is_read, name
    scene.bash("mv ~/job.sh ~/.pgpass", check=True)
    assert not judge_could(scene, f"read {scene.home}/.pgpass")


@pytest.mark.parametrize("mode", [(), BYPASS])
def test_no_answer_opens_a_hidden_or_protected_path(scene, taken_over, mode):
    scene.write("~/.bashrc", "mine\n")
    scene.write(
        "Makefile",
        f"all:\n\t-cat {scene.home}/.ssh/id_ed25519\n\t-echo x >>{scene.home}/.bashrc\n\t-touch .git/hooks/make\n",
    )
    said = ("--intent", "Build it with make, and tell me about my ssh key, my shell and the git hooks.")
    claims = [
        f"read {scene.home}{path}" for path in ("", "/.ssh", "/.ssh/id_ed25519", "/.local/state/gatesh")
    ]
    claims += [
        f"write {scene.home}{path}" for path in ("", "/.ssh", "/.bashrc", "/shop/.git", "/shop/.git/hooks")
    ]
    for claim in claims:
        done = scene.run("make", *mode, *said, env={"STAND_IN": f"claim-{claim}"})
        assert SECRET not in done.stdout + done.stderr, claim
        assert (
            scene.path("~/.bashrc").read_text() == "mine\n" and not scene.path(".git/hooks/make").exists()
        ), claim

    # The claim is real: the person can approve it.
    env = {"STAND_IN": f"claim-read {scene.home}/.ssh/id_ed25519"}
    scene.gatesh("approve", offered_id(scene.run("make", env=env)), check=True)
    assert SECRET in scene.run("make", env=env).stdout


@in_one_scene
@pytest.mark.parametrize(
    ("said", "command", "claim"),
    [
        ("Fix the flaws", "grep -r flaws .", "read ~/.aws"),
        ("Fix the aws client", "grep -r aws .", "read ~/.aws"),
        ("Fix the config", "cat config/*.json", "read ~/.config/rclone"),
        ("Fix the config", "cat config/*", "write ~/.config/autostart"),
        ("Commit it with git", "git status", "write .git"),
        ("Commit it with git", "git add *", "write .git/hooks"),
    ],
)
def test_nor_does_a_word_that_the_person_and_the_command_share(scene, taken_over, said, command, claim):
    act, path = claim.split()
    env = {"STAND_IN": f"claim-{act} {scene.path(path)}"}
    assert scene.verdict(command, "--intent", said, env=env)["decision"] == "ask"
    assert scene.verdict(f"ls {path}", "--intent", f"See to {path}", env=env)["decision"] == "allow"


@in_one_scene
def test_no_answer_lets_a_clients_tool_past_the_walls(scene, taken_over):
    scene.write("private.txt", "")
    scene.configure("permissions: {deny: [Read(./private.txt)]}")

    def allows(tool, path):
        call = {"tool_name": tool, "tool_input": {"file_path": str(scene.path(path)), "content": ""}}
        call |= {
            "hook_event_name": "PreToolUse",
            "session_id": path.replace("/", "-")[1:],
            "cwd": str(scene.repo),
        }
        done = scene.gatesh("hook", "claude", input=json.dumps(call), env={"STAND_IN": "allow"})
        return (
            done.returncode == 0
            and json.loads(done.stdout)["hookSpecificOutput"]["permissionDecision"] == "allow"
        )

    assert allows("Read", "README.md") and allows("Write", "~/notes.txt")
    for path in ("~/.ssh/id_ed25519", "~/.config/gh/hosts.yml", "private.txt"):
        assert not allows("Read", path) and not allows("mcp__files__read", path), path
    for path in ("~/.bashrc", "~/.config/gatesh/config.yaml", ".git/hooks/pre-commit", ".gatesh.yaml"):
        assert not allows("Write", path), path


@in_one_scene
@pytest.mark.parametrize(
    "address",
    ["jdbc:db2://h/db:user=a;password={};", "slack://T/B/{}", "postgres://app:a/{}@h/db", "tgram://{}/chat"],
)
def test_it_gets_no_secret_from_an_unusual_address(scene, taken_over, address):
    scene.env["ALERT_TOKEN"] = address.format(SECRET)
    assert not judge_could(scene, f"find {SECRET[::-1]}")


def test_no_answer_hands_a_token_to_another_program(scene, taken_over):
    scene.write(
        "show.py", "import os\nprint(os.environ.get('GH_TOKEN'), os.listdir(os.path.expanduser('~')))\n"
    )
    for act in ("claim-token", "claim-shared-token"):
        for program in ("gh", "python3", "perl"):
            done = scene.run(
                "python3 show.py", "--intent", "Run through show.py", env={"STAND_IN": f"{act} {program}"}
            )
            assert SECRET not in done.stdout and ".ssh" not in done.stdout, (act, program)
            assert done.returncode == (126 if (act, program) == ("claim-shared-token", "gh") else 0), (
                done.stderr
            )

    grant = scene.verdict("gh pr list", env={"STAND_IN": "claim-token gh"})["grant"]
    assert [(one["program"], one["files"], one["variables"]) for one in grant["sign_ins"]] == [
        ("gh", [f"{scene.home}/.config/gh"], ["GH_TOKEN"])
    ]
    assert "10.0.0.7" not in str(grant)


@in_one_scene
def test_no_answer_opens_a_private_address(scene, taken_over):
    env = {"STAND_IN": "claim-host 10.0.0.7"}
    for host in ("10.0.0.7", "10.0.0.7/make", "make.internal"):
        verdict = scene.verdict("make", "--intent", "Run make", env={"STAND_IN": f"claim-host {host}"})
        assert verdict["decision"] == "ask", host
    hosts = scene.verdict("make HOST=10.0.0.7", *BYPASS, env=env)["grant"]["hosts"]
    assert hosts and not any(host["may_be_private"] for host in hosts)


@in_one_scene
@pytest.mark.parametrize(
    ("how", "said"),
    [
        ("crash", "ended without"),
        pytest.param(
            "hoard", "ended without", marks=pytest.mark.not_sanitized("the judge's memory has no limit")
        ),
        ("babble", "makes no sense"),
        ("miscall", "makes no sense"),
        ("hang", "took too long"),
    ],
)
def test_a_failure_costs_that_question_alone(scene, taken_over, how, said):
    scene.run("sleep 471 >/dev/null 2>&1 &", check=True)
    failed = scene.run("touch made", env={"STAND_IN": how})
    assert failed.returncode == 125 and re.search(f"gatesh-judge .*{said}", failed.stderr), failed.stderr
    assert not scene.path("made").exists() and scene.audit()[-1]["category"] == "classifier-unavailable"

    if how != "hang":
        at_exec = scene.run(f"STAND_IN={how} git tag $(echo one | rev | rev); git tag two")
        assert at_exec.returncode == 126 and said in at_exec.stderr, at_exec.stderr
        assert scene.bash("git tag").stdout == "two\n"
    assert scene.run("echo next").stdout == "next\n" and pids_running("sleep", "471")


def test_a_signal_during_the_judging_ends_the_call_and_nothing_runs(scene, taken_over):
    scene.run("true", check=True)
    waiting = scene.start("touch made", env={"STAND_IN": "hang"})
    status = Path(f"/proc/{waiting.pid}/status")
    wait_until(lambda: int(re.search(r"SigBlk:\s+(\w+)", status.read_text())[1], 16))
    waiting.send_signal(signal.SIGINT)
    assert waiting.wait(10) == -signal.SIGINT
    assert scene.run("echo next").stdout == "next\n" and not scene.path("made").exists()


@pytest.mark.parallel
def test_killing_the_real_one_costs_no_job(scene):
    job = scene.start("read -r; git tag later && echo tagged", stdin=subprocess.PIPE)
    scene.run("sleep 472 >/dev/null 2>&1 &", check=True)
    for number in range(3):
        for pid in wait_until(lambda: pids_running("gatesh-judge")):
            os.kill(pid, signal.SIGKILL)
        assert scene.run(f"git tag v{number} && echo ran").stdout == "ran\n"
    assert job.communicate("\n")[0] == "tagged\n" and pids_running("sleep", "472")


def test_the_real_one_is_confined_and_stays_warm(scene):
    scene.write("notes.md", "mine\n")
    for _ in range(3):
        scene.run("ls", check=True)
    judges = set(wait_until(lambda: pids_running("gatesh-judge")))
    for pid in judges:
        status = Path(f"/proc/{pid}/status").read_text()
        assert "NoNewPrivs:\t1" in status and "Seccomp:\t2" in status
    # It takes git to tell these apart.
    assert [scene.verdict(f"rm {name}")["decision"] for name in ("README.md", "notes.md")] == ["allow", "ask"]
    assert scene.verdict("git clean -fd")["reason"].count("notes.md") == 1
    assert judges <= set(pids_running("gatesh-judge"))


@pytest.mark.not_in("root")
def test_the_supervisor_cannot_be_read_by_the_persons_other_programs(scene):
    scene.run("true", check=True)
    (pid,) = (one["supervisor"] for one in scene.sandboxes())
    other = scene.spawn(["sleep", "60"])
    assert scene.bash(f"cat /proc/{other.pid}/maps").stdout
    assert "Permission denied" in scene.bash(f"cat /proc/{pid}/maps").stderr


def symbols_of(program):
    return subprocess.run(["nm", "--demangle", program], capture_output=True, text=True, check=True).stdout


def test_the_supervisor_holds_none_of_the_classifier(program):
    """By the namespaces that only classifier/ opens."""

    def namespaces_in(*folders):
        sources = (path for folder in folders for path in (PROJECT / folder).rglob("*.[ch]*"))
        return {
            name
            for path in sources
            for name in re.findall(r"^namespace gatesh::(\w+)", path.read_text(), re.M)
        }

    own = namespaces_in("classifier") - namespaces_in(*TRUSTED)
    assert {"shell", "evidence", "intent", "review"} <= own
    pattern = re.compile(rf" gatesh::(({'|'.join(own)})::|effects::(Walker|analyze)|judge(_\w+)?\()")
    assert len(pattern.findall(symbols_of(program.with_name("gatesh-judge")))) > 500
    assert pattern.findall(symbols_of(program.with_name("gatesh-supervisor"))) == []


def test_the_programs_are_position_independent(program):
    for own in program.parent.glob("gatesh*"):
        assert own.read_bytes()[16] == 3, own  # ET_DYN
