"""The person runs a blocked command later, and only as it was."""

import json
import shutil

import pytest
from outside import PUBLIC
from scene import in_one_scene, offered_id
from terminal import Terminal

CHAT = ("--conversation", "night")
PUSH = "git push -q origin HEAD:release"
COMMIT = "git commit -q --allow-empty -m"
RESET = "git reset --hard"
MAIL = '#!/bin/sh\n{ echo "$@"; cat; } >> "$OUTBOX"\n'


def block(scene, command, *flags, **options):
    done = scene.run(command, *flags, **options)
    assert done.returncode == 126, done.stderr
    return offered_id(done)


def run(scene, asked, **options):
    return scene.gatesh("approve", asked, "--run", cwd=scene.home, **options)


def refused(scene, asked, status=126):
    """Returns why. The block is left as it was."""
    before = scene.gatesh("denied", "--json").stdout
    done = run(scene, asked)
    assert done.returncode == status and scene.gatesh("denied", "--json").stdout == before, done.stderr
    return done.stderr


def held(scene):
    return list(scene.home.glob(".local/state/gatesh/projects/*/held/*"))


def is_edited(scene):
    return "edited" in scene.path("src/app.py").read_text()


@pytest.fixture
def dirty(scene):
    scene.write("src/app.py", "print('edited')\n")
    return scene


@pytest.fixture
def mailer(scene):
    """`mail` writes to a file. Only the agent's commands have its variable."""
    scene.write("~/.local/bin/mail", MAIL)
    scene.write("body.txt", "The cart is fixed.\n")
    return {"PATH": f"{scene.home}/.local/bin:{scene.env['PATH']}", "OUTBOX": str(scene.path("outbox"))}


def released(scene):
    return scene.bash("git -C ~/forge/acme/shop.git log -1 --format=%s release").stdout.strip()


def test_a_push_shows_all_that_its_branch_would_gain(shop):
    shop.bash("git push -q origin HEAD:release", check=True)
    shop.run(f"{COMMIT} One && {COMMIT} Two && git push -q origin HEAD:dedupe", *CHAT, check=True)
    shop.run(f"{COMMIT} Three", *CHAT, check=True)
    shown = run(shop, block(shop, PUSH, *CHAT)).stderr
    assert [line.split()[-1] for line in shown.splitlines() if "| " in line] == ["Three", "Two", "One"]
    sent = json.loads(shop.gatesh("report", "--json").stdout)["outcomes"]["sent"]["rows"]
    assert [row["to"] for row in sent] == ["origin/dedupe, 2 commits", "origin/release, 3 commits"]
    beyond = shop.gatesh("undo", "--since", "1h", "--diff").stdout
    assert "undone: the push to origin/dedupe" in beyond and "undone: the push to origin/release" in beyond


def test_a_push_is_queued_and_runs_in_the_morning(shop):
    shop.run(f"{COMMIT} 'Fix the \x1b[2Jcart'", *CHAT, check=True)
    done = shop.run(PUSH, *CHAT)
    asked = offered_id(done)
    assert f"queued for the person, who can run it later with: gatesh approve {asked} --run" in done.stderr
    shop.run("echo more > other.txt", *CHAT, check=True)
    shop.gatesh("stop", check=True)
    (blocks,) = shop.home.glob(".local/state/gatesh/projects/*/blocks.json")
    stored = json.loads(blocks.read_text())
    stored["blocks"][0]["last"] -= 9 * 3600_000
    blocks.write_text(json.dumps(stored))

    done = run(shop, asked)
    assert done.returncode == 0 and released(shop) == "Fix the \x1b[2Jcart", done.stderr
    assert "sends    main as origin/release" in done.stderr and "Fix the \\x1b[2Jcart" in done.stderr
    assert (shop.audit()[-1]["block"], shop.audit()[-1]["conversation"]) == (asked, "night")
    assert "has been approved and has run" in shop.gatesh("approve", "--run").stderr
    # The approval is used up.
    block(shop, PUSH, *CHAT)


@in_one_scene
@pytest.mark.parametrize(
    ("command", "meanwhile", "named"),
    [
        (PUSH, f"{COMMIT} 'Slipped in'", "Slipped in"),
        (PUSH, "git remote set-url origin https://git.shop.test/acme/other.git", "acme/other.git"),
        (f"git commit -qam more && {PUSH}", "echo more >> src/app.py", "send has changed: src/app.py"),
        (f"git add -A && git commit -qm more && {PUSH}", "echo new > new.txt", "also send new.txt"),
        (RESET, "echo more >> src/app.py", "destroy has changed: src/app.py"),
        (RESET, "echo more >> README.md", "also destroy README.md"),
        ("rm -r notes", "echo more >> notes/plan.md", "destroy has changed: notes/plan.md"),
        ("git clean -fd", "echo new > notes/new.md", "also destroy notes/new.md"),
        ("git branch -D idea", "git branch -f idea $(git commit-tree -p idea -m Later idea^{tree})", "Later"),
        ("git stash clear", "git stash -qm again && git stash apply -q", "stash@{1}"),
        ("npm publish", "mkdir dist && echo new > dist/index.js", "also send dist/index.js"),
        ("sh tidy.sh", "echo date >> tidy.sh", "tidy.sh"),
        (RESET, "echo 'permissions: {deny: [Bash(git reset *)]}' > .gatesh.yaml", "now denied"),
    ],
)
def test_it_refuses_what_has_changed_and_names_that(dirty, command, meanwhile, named):
    dirty.bash(
        "git remote add origin https://git.shop.test/acme/shop.git && git stash -q && git stash apply -q"
        " && git branch idea $(git commit-tree -p main -m Idea main^{tree})",
        check=True,
    )
    dirty.write("notes/plan.md", "the plan\n")
    dirty.write("tidy.sh", RESET + "\n")
    asked = block(dirty, command)
    dirty.bash(meanwhile, check=True)
    assert named in refused(dirty, asked)
    assert is_edited(dirty) and dirty.path("notes/plan.md").exists()


@pytest.mark.parametrize(
    "command", ['mail -s "$SUBJECT" a@shop.test < body.txt', 'cat body.txt | mail -s "$SUBJECT" a@shop.test']
)
def test_a_message_is_shown_and_sent_as_it_was(scene, mailer, command):
    asked = block(scene, command, env=mailer | {"SUBJECT": "Done"})
    scene.write("body.txt", "Something else.\n")
    assert "send has changed: body.txt (new: Something else.)" in refused(scene, asked)
    scene.write("body.txt", "The cart is fixed.\n")
    done = run(scene, asked, env={"SUBJECT": "Other"})
    assert "mail -s Done a@shop.test" in done.stderr and "| The cart is fixed." in done.stderr
    assert scene.path("outbox").read_text() == "-s Done a@shop.test\nThe cart is fixed.\n"
    sent = json.loads(scene.gatesh("report", "--json").stdout)["outcomes"]["sent"]
    assert [(row["kind"], row["state"], row["command"]) for row in sent["rows"]] == [
        ("message", "sent", command)
    ]


def test_it_runs_the_exact_call_in_its_own_sandbox(dirty):
    dirty.write("~/lib/notes", "notes\n")
    secret = "canary-" + "9921"
    text = f'DB_PASSWORD={secret}; {RESET}; echo "$DB_PASSWORD $1 $- \udcff" > ~/lib/out; pwd; exit 3'
    flags = ("--add-dir", dirty.path("~/lib"), "--profile", "offline", "-u")
    options = {
        "cwd": dirty.path("src"),
        "env": {"SHOP_TOKEN": "canary-" + "withheld-77"},
        "errors": "replace",
    }
    asked = offered_id(dirty.gatesh(*flags, "-c", text, "name", "one two", **options))
    (file,) = held(dirty)
    assert file.stat().st_mode & 0o077 == 0 and b"withheld-77" not in file.read_bytes()
    assert secret not in dirty.gatesh("denied", "--json").stdout
    assert dirty.confined(f"cat {file}").returncode != 0 and dirty.bash(f"test -r {file}").returncode == 0
    dirty.gatesh("stop", check=True)

    done = run(dirty, asked, errors="replace")
    assert (
        done.returncode == 3 and done.stdout.endswith(f"{dirty.path('src')}\n") and secret not in done.stderr
    )
    assert dirty.path("~/lib/out").read_bytes() == f"{secret} one two huBc ".encode() + b"\xff\n"
    assert [one["profile"] for one in dirty.sandboxes()] == ["offline"] and not is_edited(dirty)


@in_one_scene
def test_a_script_file_runs_only_while_it_is_the_same(dirty):
    dirty.write("job.sh", f"echo $0 $1; {RESET}\n")
    asked = offered_id(dirty.gatesh("job.sh", "now"))
    dirty.write("job.sh", f"echo other; {RESET}\n")
    assert "its script has changed" in refused(dirty, asked)
    dirty.write("job.sh", f"echo $0 $1; {RESET}\n")
    assert run(dirty, asked).stdout.startswith("job.sh now\n")


def test_a_command_that_was_stopped_as_it_ran(dirty, serve):
    dirty.write("words", RESET)
    dirty.write("go.py", "import subprocess\nsubprocess.run(open('words').read().split(), check=True)\n")
    asked = offered_id(dirty.run("python3 go.py"))
    dirty.write("src/app.py", "print('edited again')\n")
    assert "destroy has changed: src/app.py" in refused(dirty, asked)
    dirty.write("src/app.py", "print('edited')\n")
    done = run(dirty, asked)
    assert done.returncode == 0 and "will run from its start" in done.stderr and not is_edited(dirty)

    dirty.write("url", f"http://api.shop.test:{serve(PUBLIC).port}/")
    fetch = "python3 -c \"import urllib.request as r; r.urlopen(open('url').read())\""
    assert run(dirty, offered_id(dirty.run(fetch))).returncode == 0


@in_one_scene
def test_what_cannot_be_run(dirty):
    def latest():
        return json.loads(dirty.gatesh("denied", "--json").stdout)[-1]["id"]

    dirty.configure("permissions: {deny: [Bash(date *)]}\n")
    assert "queued" not in dirty.run("date").stderr
    assert "cannot be approved" in refused(dirty, latest(), 125) and not held(dirty)

    call = {"tool_name": "Write", "tool_input": {"file_path": str(dirty.path("~/.bashrc")), "content": "x"}}
    event = {"hook_event_name": "PreToolUse", "session_id": "one", "cwd": str(dirty.repo)} | call
    dirty.gatesh("hook", "claude", input=json.dumps(event))
    assert "one of the client's own tools" in refused(dirty, latest(), 125)

    asked = block(dirty, RESET, cwd=dirty.path("src"))
    shutil.copy(dirty.program, dirty.path("inner"))
    done = dirty.confined(f"./inner approve {asked} --run")
    assert done.returncode == 125 and "from inside the sandbox" in done.stderr
    assert dirty.gatesh("approve", asked, "--run", "--always").returncode == 125
    dirty.path("src").rename(dirty.path("moved"))
    assert "is gone" in refused(dirty, asked, 125)
    dirty.path("moved").rename(dirty.path("src"))

    terminal = Terminal(dirty, [dirty.program, "--ask", "tty", "-c", "git checkout ."])
    terminal.expect(b"Allow it?")
    count = len(held(dirty))
    terminal.type(b"n\n")
    assert terminal.process.wait(20) == 126 and len(held(dirty)) == count - 1
    assert "it was declined" in refused(dirty, latest(), 125) and is_edited(dirty)


@in_one_scene
def test_a_block_with_no_held_command_runs_only_if_nothing_is_in_doubt(dirty):
    """As version 0.1.0 left its blocks."""
    dirty.bash("git remote add origin https://git.shop.test/acme/shop.git", check=True)
    dirty.write("notes.md", "mine\n")
    commands = [f"DB_PASSWORD=canary-31 {RESET}", PUSH, "rm notes.md", RESET]
    masked, push, remove, reset = (block(dirty, command) for command in commands)
    for file in held(dirty):
        file.unlink()
    dirty.write("notes.md", "more\n")
    assert "exact text is not on record" in refused(dirty, masked, 125)
    assert "did not record what it would send" in refused(dirty, push)
    assert "destroy has changed: notes.md" in refused(dirty, remove)
    assert run(dirty, reset).returncode == 0 and not is_edited(dirty)


def test_watch_has_a_key_for_it(dirty):
    block(dirty, RESET)
    terminal = Terminal(dirty, [dirty.program, "watch"])
    for answer in (b"n\n", b"y\n"):
        assert is_edited(dirty)
        terminal.expect(b"r run now")
        terminal.type(b"r")
        terminal.expect(b"destroys src/app.py")
        terminal.expect(b"Run it now?")
        terminal.type(answer)
        terminal.expect(b"Press Enter")
        terminal.type(b"\n")
    terminal.expect(b"Nothing waits")
    terminal.type(b"q")
    assert terminal.process.wait(20) == 0 and not is_edited(dirty)


@in_one_scene
def test_it_refuses_a_program_that_has_been_put_on_the_path_since(scene):
    scene.write("notes.md", "only copy\n")
    asked = block(scene, "rm notes.md", env={"PATH": f"{scene.repo}/bin:{scene.env['PATH']}"})
    for name in "rm", "other":
        scene.run(f"mkdir -p bin && cp /bin/true bin/{name}", check=True)
    assert "a program that the command names has changed: bin/rm" in refused(scene, asked)
    scene.path("bin/rm").unlink()
    assert run(scene, asked).returncode == 0 and not scene.path("notes.md").exists()
