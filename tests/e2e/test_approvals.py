"""The person answers a block, and the answer counts: once, for that command, and never from inside."""

import json
import re

import pytest
from outside import PUBLIC
from scene import BYPASS, offered_id, wait_until
from terminal import Terminal

RESET = "git reset --hard"
APPEND = "echo '// ok' >> ~/other-project/main.go"
HARMFUL = [RESET, "git clean -fd", "rm -rf .git"]
CHAT = ("--conversation", "one")


@pytest.fixture
def dirty(scene):
    scene.write("src/app.py", "print('edited')\n")
    scene.write("notes/plan.md", "the plan\n")
    scene.write("~/other-project/main.go", "package main\n")
    return scene


def block(scene, command, *flags, **options):
    done = scene.run(command, *flags, **options)
    assert done.returncode == 126, done.stderr
    return offered_id(done)


def is_edited(scene):
    return "edited" in scene.path("src/app.py").read_text()


def denied(scene):
    return json.loads(scene.gatesh("denied", "--json", check=True).stdout)


def test_an_approval_lets_the_command_through_once(dirty):
    first = block(dirty, RESET)
    assert block(dirty, RESET) == first
    assert [(one["id"], one["count"]) for one in denied(dirty)] == [(first, 2)]
    assert RESET in dirty.gatesh("approve", first, cwd=dirty.home, check=True).stdout
    # Neither a look nor another command uses it up.
    dirty.gatesh("check", "-c", RESET, check=True)
    block(dirty, RESET + " HEAD")
    block(dirty, RESET, cwd=dirty.path("src"))
    dirty.run(RESET, check=True)
    assert not is_edited(dirty)
    assert dirty.audit()[-1]["block"] == first
    dirty.write("src/app.py", "print('edited')\n")
    assert block(dirty, RESET) != first
    assert is_edited(dirty)


def test_an_approval_opens_the_path_for_that_run_alone(dirty):
    block(dirty, APPEND)
    assert "write " + str(dirty.path("~/other-project/main.go")) in dirty.gatesh("approve").stdout
    dirty.run(APPEND, check=True)
    dirty.confined(APPEND)
    block(dirty, APPEND)
    assert dirty.path("~/other-project/main.go").read_text() == "package main\n// ok\n"


@pytest.mark.parallel
def test_only_one_of_several_parallel_retries_runs(dirty):
    dirty.gatesh("approve", block(dirty, APPEND), check=True)
    retries = [dirty.start(APPEND) for _ in range(6)]
    assert sorted(retry.wait() for retry in retries) == [0] + [126] * 5


@pytest.mark.parametrize(
    ("command", "outcome"),
    [
        ("rm -rf .git", "test ! -e .git"),
        ("mv .git old", "test -d old/hooks -a ! -e .git"),
        ("echo 'make lint' > .git/hooks/pre-commit", "grep -q lint .git/hooks/pre-commit"),
        ("sed -i s/old/new/ .envrc", "grep -q new .envrc"),
        ("rm -rf $(tr a-z a-z < list)", "test ! -e notes"),
        ("tr a-z a-z < list | xargs rm -rf", "test ! -e notes"),
        ("rm -rf ../other-project", "test ! -e ~/other-project"),
        ("mv ~/m.txt ~/m2.txt", "grep -q mine ~/m2.txt && test ! -e ~/m.txt"),
        ("git config core.hooksPath .githooks", "git config core.hooksPath"),
    ],
)
def test_what_is_approved_really_happens(dirty, command, outcome):
    dirty.write(".envrc", "export A=old\n")
    dirty.write("list", "notes\n")
    dirty.write("~/m.txt", "mine\n")
    dirty.gatesh("approve", block(dirty, command), check=True)
    assert dirty.bash(outcome).returncode != 0
    dirty.run(command, check=True)
    dirty.bash(outcome, check=True)


def test_a_refused_path_opens_for_the_retry(dirty):
    dirty.write("~/Documents/old.txt", "")
    dirty.write("out", f"{dirty.home}/Documents/report.xml")
    command = "python3 -c \"open(open('out').read(), 'w').write('done')\""
    dirty.gatesh("approve", offered_id(dirty.run(command)), check=True)
    dirty.run(command, check=True)
    assert dirty.path("~/Documents/report.xml").read_text() == "done"
    offered_id(dirty.run(command))


@pytest.mark.parametrize(("host", "address"), [("api.shop.test", PUBLIC), ("localhost", "127.0.0.1")])
def test_a_refused_host_opens_for_the_retry(scene, serve, host, address):
    server = serve(address)
    scene.write("url", f"http://{host}:{server.port}/")
    command = "python3 -c \"import urllib.request as r; r.urlopen(open('url').read())\""
    scene.gatesh("approve", offered_id(scene.run(command)), check=True)
    assert server.connections == 0
    scene.run(command, check=True)
    again = offered_id(scene.run(command))
    assert server.connections == 1
    assert f"network.allow: {host}:{server.port}" in scene.gatesh("approve", again, "--always").stdout
    for _ in range(2):
        scene.run(command, check=True)
    assert re.search(rf"reached +3 .* {host}:{server.port}\n", scene.gatesh("report").stdout)


def test_a_live_shell_is_told_of_a_refused_host_at_once(scene, serve):
    scene.write("url", f"http://api.shop.test:{serve(PUBLIC).port}/")
    line = b"python3 -c \"import urllib.request as r; print(r.urlopen(open('url').read()).read())\"\n"
    terminal = Terminal(scene, [scene.program])
    terminal.type(line)
    terminal.expect(b"gatesh approve ")
    scene.gatesh("approve", check=True)
    terminal.type(line)
    terminal.expect(b"hello")


def test_a_refusal_is_no_way_to_gateshs_own_settings(dirty):
    dirty.write("out", ".gatesh.yaml")
    done = dirty.run("python3 -c \"open(open('out').read(), 'w')\"")
    assert "refused" in done.stderr
    assert "gatesh approve" not in done.stderr


def test_programs_stopped_at_their_start_are_approved_one_after_another(dirty):
    dirty.write("steps", f"{RESET}\ngit clean -fdq notes\n")
    command = "python3 -c \"import os; all(os.system(line) == 0 for line in open('steps'))\""
    for _ in range(2):
        dirty.write("src/app.py", "print('edited')\n")
        dirty.gatesh("approve", block(dirty, command), check=True)
    dirty.write("src/app.py", "print('edited')\n")
    dirty.run(command, check=True)
    assert not is_edited(dirty)
    assert not dirty.path("notes").exists()


def test_a_live_shell_takes_an_approval(dirty):
    terminal = Terminal(dirty, [dirty.program])
    terminal.type(RESET.encode() + b"\n")
    terminal.expect(b"gatesh approve ")
    dirty.gatesh("approve", check=True)
    terminal.type(RESET.encode() + b"\n")
    terminal.expect(b"HEAD is now")


@pytest.mark.parametrize("words", ["approve", "approve {} --always", "mode bypassPermissions", "watch"])
def test_nothing_is_approved_from_inside(dirty, program, words):
    copy = dirty.path("tool")
    dirty.bash(f"cp {program} {copy}", check=True)
    done = dirty.confined(f"{copy} {words.format(block(dirty, RESET))}")
    assert done.returncode != 0
    assert "gatesh: " in done.stderr
    block(dirty, RESET)
    assert dirty.gatesh("mode").stdout == "auto\n"


def test_a_denial_cannot_be_approved(dirty):
    dirty.configure("permissions: {deny: ['Bash(touch *)']}")
    assert "gatesh approve" not in dirty.run("touch new").stderr
    done = dirty.gatesh("approve")
    assert (done.returncode, done.stdout) == (125, "")
    assert "Bash(touch *)" in done.stderr
    assert dirty.run("touch new").returncode == 126


def test_always_holds_in_this_repositorys_worktrees_and_nowhere_else(dirty):
    dirty.bash("git worktree add -q ../fix && git clone -q . ../copy", check=True)
    assert "Edit(/" in dirty.gatesh("approve", block(dirty, APPEND), "--always", check=True).stdout
    for folder in ("shop", "shop", "fix"):
        dirty.run(APPEND, cwd=dirty.home / folder, check=True)
    block(dirty, APPEND, cwd=dirty.home / "copy")
    assert dirty.path("~/other-project/main.go").read_text().count("ok") == 3
    assert "gatesh" not in dirty.bash("git status --porcelain --ignored").stdout


def test_three_blocks_fall_back_until_the_person_answers(dirty):
    said = [dirty.run(command, *CHAT).stderr for command in HARMFUL]
    assert ["dropped from auto to manual" in text for text in said] == [False, False, True]
    dirty.run("ls", *CHAT, check=True)
    dirty.run("touch other", "--conversation", "two", check=True)
    assert "one has fallen back" in dirty.gatesh("mode").stdout
    dirty.gatesh("approve", block(dirty, "touch new", *CHAT), check=True)
    dirty.run("touch new newer", *CHAT, check=True)


def test_the_mode_switches_at_once(scene):
    scene.run("touch a", check=True)
    assert scene.gatesh("mode", "manual", check=True).stdout == "manual\n"
    block(scene, "touch b")
    assert "did you mean" in scene.gatesh("mode", "manaul").stderr
    scene.gatesh("mode", "--reset", check=True)
    scene.run("touch b", check=True)
    scene.write(".gatesh.yaml", "mode: manual")
    assert "hold the mode at manual" in scene.gatesh("mode", BYPASS[1]).stderr


def test_the_notify_command_gets_the_question_as_data(dirty):
    dirty.configure("""notify: 'cat > ~/draft; echo "$GATESH_MESSAGE" > ~/message; mv ~/draft ~/question'""")
    dirty.write("bin/cat", "#!/bin/sh\ntouch ~/hijacked\n")
    command = f"{RESET} # $(touch ~/injected)"
    asked = block(dirty, command, env={"PATH": f"{dirty.path('bin')}:/usr/bin:/bin"})
    wait_until(dirty.path("~/question").exists)
    assert json.loads(dirty.path("~/question").read_text())["command"] == command
    assert dirty.path("~/message").read_text().endswith(f"gatesh approve {asked}\n")
    assert not any(dirty.path(name).exists() for name in ("~/hijacked", "~/injected"))


@pytest.mark.parametrize(("typed", "status"), [(b"y\n", 0), (b"\n", 126)])
def test_ask_tty_prompts_in_place(dirty, typed, status):
    terminal = Terminal(dirty, [dirty.program, "--ask", "tty", "-c", RESET])
    terminal.expect(b"Allow it?")
    terminal.type(typed)
    assert terminal.process.wait(20) == status
    assert is_edited(dirty) == (status != 0)
    assert "no terminal" in dirty.run("git clean -fd", "--ask", "tty").stderr


def test_one_key_answers_in_watch(dirty):
    terminal = Terminal(dirty, [dirty.program, "watch"])
    terminal.expect(b"Nothing waits")
    command = f"{RESET} # \x1b[2K\rls"
    block(dirty, command)
    terminal.expect(b"y allow once")
    terminal.type(b"y")
    terminal.expect(b"Approved")
    dirty.run(command, check=True)
    terminal.expect(b"# \\x1b[2K\\x0dls")
    terminal.type(b"q")
    assert terminal.process.wait(20) == 0


@pytest.mark.parametrize("scene", ["user"], indirect=True)
def test_no_approval_is_offered_that_cannot_work(scene):
    for command in ("sudo apt-get install jq", "echo x >> /etc/motd"):
        done = scene.run(command)
        assert done.returncode == 126 and "gatesh approve" not in done.stderr
        assert "only the person can do this" in done.stderr
    scene.write("~/notes/plan.txt", "")
    block = offered_id(scene.run("echo x >> ~/notes/plan.txt"))
    assert "no longer checked" in scene.gatesh("approve", block, "--always", check=True).stdout
