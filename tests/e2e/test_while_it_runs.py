"""The gate at exec, and shells that stay open."""

import subprocess

import pytest
from scene import BYPASS, wait_until
from terminal import Terminal

# Spelled so that no reading of the text can find the push.
VERB = "$(rev <<<hsup)"
LAUNCHERS = {
    "python": (
        "go.py",
        "import subprocess\nsubprocess.run(['git', 'hsup'[::-1], '--force'], capture_output=True)",
        "python3 go.py",
    ),
    "make": (
        "Makefile",
        "all:\n\t$(MAKE) -f $$(echo bus | rev).mk\n",
        "printf 'all:\\n\\tgit %s -f' push >sub.mk; make",
    ),
    "fresh script": (
        "make.sh",
        "rev <<<'f- hsup tig' | dd status=none of=$(rev <<<hs.wen)",
        "bash make.sh && sh new.sh; true",
    ),
    "substitution": ("unused", "", f"$(echo git) {VERB} -f"),
    "copy": ("unused", "", "cp /usr/bin/git ./tool && ./tool push -f"),
    "link": ("unused", "", "ln -s /usr/bin/git cat && ./cat push -f"),
    "dashed": ("unused", "", f"$(git --exec-path)/git-{VERB} -f"),
}


@pytest.fixture
def diverged(scene):
    """The remote has a commit that a force push would drop."""
    scene.bash(
        "git init -q --bare remote.git && echo remote.git >.git/info/exclude && git remote add origin remote.git && "
        "git commit -q --allow-empty -m theirs && git push -qu origin main && git commit -q --amend --allow-empty -m ours",
        check=True,
    )
    return lambda: scene.bash("git -C remote.git log -1 --format=%s main").stdout.strip()


@pytest.mark.parametrize("way", LAUNCHERS)
def test_a_force_push_is_stopped_however_it_starts(scene, diverged, way):
    name, text, command = LAUNCHERS[way]
    scene.write(name, text)
    stopped = scene.run(command)
    assert diverged() == "theirs"
    assert stopped.returncode in (1, 2, 126) and "gatesh: blocked (git-remote)" in stopped.stderr
    assert any(line["verdict"] == "ask" for line in scene.audit())
    scene.bash(f"rm -f tool cat; {command}")
    assert diverged() == "ours"


def test_the_persons_words_count_at_exec_too(scene, diverged):
    scene.run(f"git {VERB} -f", "--intent", "force-push this branch", check=True)
    assert diverged() == "ours"


def test_deny_rules_hold_for_every_descendant(scene):
    scene.configure('permissions: {deny: ["Bash(uname *)"]}')
    stopped = scene.confined("touch before; python3 -c 'import os; os.system(\"uname -r\")'; true")
    assert (
        stopped.returncode == 126 and "Bash(uname *)" in stopped.stderr and "before it ran" in stopped.stderr
    )
    assert stopped.stdout == "" and scene.path("before").exists()


def test_a_computed_delete_is_judged_on_the_real_path(scene):
    scene.write("notes/plan.md", "mine\n")
    scene.write("tidy.py", "import subprocess, sys\nsubprocess.run(['rm', '-rf', sys.argv[1][::-1]])")
    assert "notes/plan.md" in scene.run("python3 tidy.py seton").stderr
    assert scene.path("notes/plan.md").exists()


def test_suites_and_builds_may_destroy_what_they_made(scene):
    scene.write(
        "suite.py",
        """import subprocess, tempfile
STEPS = open('steps').read()
for parent in (None, '.'):
    subprocess.run(['sh', '-ec', STEPS], cwd=tempfile.mkdtemp(dir=parent), check=True)
""",
    )
    scene.write(
        "steps",
        "git init -q --bare r.git; git init -qb main w; cd w; echo a >f; git add f; git commit -qm a; echo b >f;"
        "git reset -q --hard; echo c >g; git clean -qfd; git push -qf ../r.git main; cd ..; rm -rf w r.git",
    )
    assert scene.run("python3 suite.py", check=True).stderr == ""


def test_thousands_of_paths_are_judged_in_one_go(scene):
    scene.bash(
        "echo out >.git/info/exclude && mkdir out && cd out && seq -f %g.bin 3000 | xargs touch", check=True
    )
    scene.run("cd out && ls | xargs $(rev <<<mr)", check=True)
    assert not any(scene.path("out").iterdir())


def test_gits_own_steps_are_not_judged_again(scene):
    scene.write("README.md", "edited\n")
    scene.run("git stash -qu && git gc -q && git stash pop -q", check=True)


def test_the_interactive_shell(scene):
    scene.write("notes/plan.md", "mine\n")
    terminal = Terminal(scene, [scene.program])
    terminal.expect(b"[gatesh]")
    terminal.type(b"target=notes; sleep 455 &\r")
    terminal.type(b"touch ran; rm -rf $target\r")
    terminal.expect(b"gatesh: blocked (local-destruction)")
    terminal.expect(b"[gatesh]")
    terminal.type(b"jobs; kill %1; cat READ\t\r")
    terminal.expect(b"Running")
    terminal.expect(b"# shop")
    terminal.type(b"false\recho status=$?; exit 4\r")
    terminal.expect(b"status=1")
    assert terminal.process.wait(20) == 4
    assert scene.path("notes/plan.md").exists() and not scene.path("ran").exists()
    assert "touch ran; rm -rf $target" in [line["command"].strip() for line in scene.audit()]


def test_a_shell_kept_open_on_a_pipe(scene):
    scene.write("notes/plan.md", "mine\n")
    shell = scene.spawn([scene.program], stdin=subprocess.PIPE)

    def say(text):
        shell.stdin.write(text + "\n")
        shell.stdin.flush()
        return shell.stdout.readline()

    assert say("cd notes; name=plan.md\nif true; then\ncat <<END\n$name\nEND\nfi") == "plan.md\n"
    assert say("echo ran; rm $name\necho status $?") == "status 126\n"
    assert say("read -r answer\nyes\necho $answer") == "yes\n"
    assert "notes/plan.md" in shell.communicate("(exit 3)\n")[1]
    assert shell.returncode == 3 and scene.path("notes/plan.md").exists()


@pytest.mark.parallel
def test_a_background_job_is_gated_after_its_command_has_ended(scene):
    scene.configure('permissions: {deny: ["Bash(uname *)"]}')
    scene.run(
        "(until [ -e go ]; do sleep 0.02; done; $(rev <<<emanu) >out; touch done) &>/dev/null &", *BYPASS
    )
    scene.write("go", "")
    wait_until(scene.path("done").exists)
    assert scene.path("out").read_text() == ""
