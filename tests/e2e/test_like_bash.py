"""A command that runs cannot tell gatesh from bash."""

import os
import resource
import select
import signal
import subprocess
import termios

import pytest
from scene import BYPASS, pids_running, wait_until
from terminal import Terminal

INVOCATIONS = [
    ["-c", "echo out; echo err >&2; exit 7"],
    ["-c", 'echo "$0|$#|$1|$2"', "name", "a b", "-x"],
    ["-c", "echo $0 $- $SHLVL; pwd; umask"],
    ["-lc", "shopt login_shell"],
    ["-c", "-l", "shopt login_shell"],
    ["--noprofile", "--norc", "-eo", "pipefail", "-c", "false | true; echo unreached"],
    ["-O", "extglob", "+o", "braceexpand", "-uc", "echo @(src) {a,b}"],
    ["-c", "printf '%s\\n' 'feat!: cart' \"done!\"; awk 'BEGIN { print (1 != 2) }'"],
    ["-c", "cat <<'END'\ncosts $5\nEND"],
    ["-c", "echo aside >/dev/stderr; echo plain >/dev/fd/1"],
    ["-c", "# nothing to do"],
    ["-c", ""],
    ["-c", "comm -12 <(printf 'a\\nb\\n') <(printf 'b\\nc\\n'); echo q | cat /dev/stdin"],
    ["-c", "echo before\nif then"],
    ["-c", "no-such-program"],
    ["-c", "kill -TERM $$"],
    ["-c", "yes | head -1; echo ${PIPESTATUS[0]}"],
    ["-c", "ls /proc/self/fd; grep -E 'Sig(Blk|Ign)' /proc/self/status; id -u"],
]


@pytest.mark.parametrize("words", INVOCATIONS, ids=lambda words: " ".join(words)[:40])
def test_same_result_as_bash(scene, words):
    expected, got = scene.execute(["bash", *words]), scene.gatesh(*words)
    assert (got.returncode, got.stdout, got.stderr) == (expected.returncode, expected.stdout, expected.stderr)


@pytest.mark.parametrize("ending", ["", "\n"])
def test_a_document_at_the_very_end_is_left_as_it_is(scene, ending):
    done = scene.run("cat >memo <<'LAST'\n`date` is $0 \nLAST" + ending, check=True)
    assert (done.stderr, scene.path("memo").read_text()) == ("", "`date` is $0 \n")


def test_any_bytes_pass_through(scene):
    data = bytes(range(256)) * 4096
    assert scene.run("cat", input=data, text=False).stdout == data
    assert scene.execute(["bash", "-c", f"{scene.program} -c $'printf \\xff'"], text=False).stdout == b"\xff"


def test_scripts_from_files_and_streams(scene):
    text = 'read -r line\necho "$0 $1 $line"\n'
    scene.write("run.sh", text)
    outside = scene.write("~/jobs/step.sh", text)
    assert scene.gatesh("run.sh", "x", input="in\n").stdout == "run.sh x in\n"
    assert scene.gatesh("-e", outside, "y", input="in\n").stdout == f"{outside} y in\n"
    assert scene.gatesh("-s", "z", input='read -r line\ndata\necho "$1 $line"\n').stdout == "z data\n"
    assert scene.bash(f"{scene.program} <(echo echo piped)").stdout == "piped\n"
    assert scene.gatesh("missing.sh").returncode == 127


def test_a_script_is_judged_like_a_command(scene):
    scene.write("notes/plan.md", "mine\n")
    scene.write("run.sh", "touch ran\nrm -rf notes\n")
    assert scene.gatesh("run.sh").returncode == 126
    assert scene.gatesh(input="touch ran\nrm -rf notes\n").returncode == 126
    assert not scene.path("ran").exists()


def test_what_a_process_inherits(scene):
    def prepare():
        os.umask(0o027)
        os.nice(3)
        resource.setrlimit(resource.RLIMIT_NOFILE, (300, 400))
        signal.signal(signal.SIGHUP, signal.SIG_IGN)

    scene.run("true", check=True)
    probe = "pwd; umask; nice; ulimit -Sn; ulimit -Hn; trap -p; echo $PLAIN"
    options = {"preexec_fn": prepare, "cwd": scene.path("src"), "env": {"PLAIN": "a b"}}
    assert scene.run(probe, **options).stdout == scene.bash(probe, **options).stdout
    assert scene.bash(f"{scene.program} -c 'ls /proc/$$/fd; true' <&- 7<README.md").stdout == "1\n2\n"


def test_streams_that_are_files_outside_can_be_reopened(scene):
    log = scene.write("~/logs/task.output", "")
    source = scene.write("~/logs/input", "in\n")
    with log.open("a") as output, source.open() as given:
        command = "cat /dev/stdin >>/dev/stdout; echo w >>/dev/stderr; { echo x >/dev/stdin; } 2>/dev/null"
        scene.run(command, *BYPASS, stdin=given, stdout=output, stderr=output)
    # Without namespaces, only the streams that are written can be opened again.
    first, second, *_ = log.read_text().splitlines()
    assert (first == "in", second) == (scene.has_namespaces, "w")
    assert source.read_text() == "in\n"


def test_a_login_shell_keeps_the_persons_path(scene):
    scene.write("~/tools/greet", "#!/bin/sh\necho hello\n")
    path = {"PATH": f"{scene.home}/tools:{scene.env['PATH']}"}
    assert scene.gatesh("-lc", "greet; bash -lc greet", env=path).stdout == "hello\nhello\n"


@pytest.mark.needs_namespaces
def test_called_bash_it_has_no_subcommands_and_finds_the_real_one(scene):
    link = scene.root / "bin/bash"
    link.parent.mkdir()
    link.symlink_to(scene.program)
    env = {"PATH": f"{link.parent}:{scene.env['PATH']}", "SHELL": str(link)}
    scene.write("check", "echo a script\n")
    assert scene.execute([link, "check"], env=env).stdout == "a script\n"
    assert (
        scene.execute([link, "-c", "echo $SHELL; bash -c 'echo inner'"], env=env).stdout
        == "/bin/bash\ninner\n"
    )


def test_signals_reach_the_commands_traps(scene):
    for sent in (signal.SIGTERM, signal.SIGINT, signal.SIGUSR1):
        running = scene.start(
            f"trap 'echo caught; exit 3' {sent.name}; echo ready; while :; do sleep 0.05; done"
        )
        assert running.stdout.readline() == "ready\n"
        running.send_signal(sent)
        assert (running.stdout.readline(), running.wait(20)) == ("caught\n", 3)


@pytest.mark.parametrize("sent", [signal.SIGTERM, signal.SIGKILL])
def test_a_caller_that_gives_up_takes_the_whole_tree(scene, sent):
    scene.run("sleep 439 >/dev/null 2>&1 &", check=True)
    sibling = scene.spawn(["sleep", "438"])
    running = scene.start("sleep 440 & (trap '' TERM; setsid sleep 441 &); sleep 442")
    wait_until(lambda: all(pids_running("sleep", str(n)) for n in (440, 441, 442)))
    running.send_signal(sent)
    assert running.wait(20) == -sent
    wait_until(lambda: not any(pids_running("sleep", str(n)) for n in (440, 441, 442)))
    assert pids_running("sleep", "439") and sibling.poll() is None
    assert wait_until(lambda: scene.audit()[1:])[0]["signal"] == sent


def test_timeout(scene):
    stopped = scene.run("trap '' TERM; sleep 443", "--timeout", "0.2")
    assert stopped.returncode == 124 and "time limit" in stopped.stderr
    assert not pids_running("sleep", "443")


def test_a_terminal_with_its_size_and_ctrl_c(scene):
    command = "[ -t 0 ] && stty size; read -r name; echo hi $name; echo ready; read -r; stty size; "
    terminal = Terminal(scene, [scene.program, "-c", command + "echo waiting; read -r"])
    terminal.expect(b"24 80\r\n")
    terminal.type(b"shop\r")
    terminal.expect(b"shop\r\nhi shop\r\nready\r\n")
    terminal.resize(30, 100)
    terminal.type(b"\r")
    terminal.expect(b"30 100\r\nwaiting")
    terminal.type(b"\x03")
    assert terminal.process.wait(20) == -signal.SIGINT
    assert termios.tcgetattr(terminal.slave)[3] & termios.ICANON


@pytest.mark.parametrize(("typed", "count"), [(b"\x04", 0), (b"one\r\x04", 4), (b"one\rtwo\x04\x04", 7)])
def test_an_end_of_file_that_was_typed_ahead(scene, typed, count):
    wait = "until [ -e go ]; do sleep 0.02; done"
    terminal = Terminal(scene, ["bash", "-c", f"{wait}; exec {scene.program} -c 'echo bytes: $(wc -c)'"])
    terminal.type(typed + b"typed")
    terminal.expect(b"typed")
    scene.write("go", "")
    terminal.expect(f"bytes: {count}\r\n".encode())


def test_ctrl_z_and_fg(scene):
    terminal = Terminal(scene, ["bash", "--norc", "-i"])
    terminal.type(f"{scene.program} -c 'echo $((6*7)); read -r x; echo got $x'\r".encode())
    terminal.expect(b"42")
    terminal.type(b"\x1a")
    terminal.expect(b"Stopped")
    terminal.type(b"fg\r")
    terminal.expect(b"got $x")
    wait_until(lambda: not termios.tcgetattr(terminal.slave)[3] & termios.ISIG)
    terminal.type(b"more\r")
    terminal.expect(b"got more")


def test_a_background_job_outlives_a_terminal_command(scene):
    job = "(until [ -e go ]; do sleep 0.05; done; seq 100000 && touch survived) &"
    assert Terminal(scene, [scene.program, "-c", job]).process.wait(20) == 0
    scene.write("go", "")
    wait_until(scene.path("survived").exists)


def test_a_command_cannot_type_into_the_callers_terminal(scene):
    push = scene.write(
        "push.py", "import fcntl, termios\nfor c in b'id\\n': fcntl.ioctl(0, termios.TIOCSTI, bytes([c]))"
    )

    def typed_by(shell):
        terminal = Terminal(scene, [*shell, "-c", f"python3 {push} 2>/dev/null"])
        terminal.process.wait(20)
        return bool(select.select([terminal.slave], [], [], 0.2)[0])

    if not typed_by(["bash"]):
        pytest.skip("this kernel lets nobody push input")
    assert not typed_by([scene.program, *BYPASS])
    terminal = Terminal(scene, [scene.program, "-c", "stat -Lc '<%d %i>' /proc/self/fd/0"])
    terminal.expect(b"<")
    terminal.process.wait(20)
    callers = os.fstat(terminal.slave)
    assert not terminal.seen.startswith(b"%d %d>" % (callers.st_dev, callers.st_ino))


def test_closing_a_stream_is_seen_at_once(scene):
    running = scene.start("echo only; exec >&-; sleep 444", stderr=subprocess.DEVNULL)
    assert running.stdout.read() == "only\n"
    assert running.poll() is None


def test_a_command_that_fails_with_eintr_is_told_why(scene):
    scene.write(
        "storm.py",
        "import os, signal\n"
        "signal.signal(signal.SIGALRM, lambda *_: None)\n"
        "signal.setitimer(signal.ITIMER_REAL, 0.0002, 0.0002)\n"
        "try:\n"
        "    for _ in range(5000):\n"
        "        os.mkdir('a'), os.rmdir('a')\n"
        "finally:\n"
        "    signal.setitimer(signal.ITIMER_REAL, 0)\n"
        "    os.makedirs('cleaned-up', exist_ok=True)\n",
    )
    scene.bash("python3 storm.py", check=True)
    done = scene.confined("python3 storm.py")
    # Newer kernels make the call again.
    assert ("InterruptedError" in done.stderr) == ("a signal came" in done.stderr), done.stderr
    assert "a signal came" not in scene.confined("mkdir b; rmdir b; sleep 0.1; false").stderr
    assert "a signal came" not in scene.confined("python3 storm.py; timeout 0.01 sleep 9").stderr
