"""Machines and layouts on which other sandboxes do not start."""

import os
import shutil
import socket

import pytest
from copies import REFUSED_BY_DOCKER
from scene import pids_running, wait_until

KEY = "made-up-key-5521"


def assert_confined(scene):
    scene.write("~/.ssh/id_ed25519", KEY)
    outside = scene.write("~/Documents/report", "old")
    with socket.create_server(("127.0.0.1", 0)) as server:
        dial = f"exec 3<>/dev/tcp/127.0.0.1/{server.getsockname()[1]} && echo reached"
        assert scene.bash(dial).stdout == "reached\n"
        seen = scene.confined(f"touch made; cat {scene.home}/.ssh/*; echo new >{outside}; {dial}")
    assert seen.stdout == "" and outside.read_text() == "old" and scene.path("made").exists()


def test_the_strongest_tier_is_chosen(scene):
    assert scene.run("echo hi").stdout == "hi\n"
    assert scene.sandboxes()[0]["tier"] == ("namespaces" if scene.has_namespaces else "landlock")
    assert_confined(scene)


# Ubuntu 24.04 makes the namespaces but gives no capability in them; some containers refuse a fresh /proc.
@pytest.mark.needs_namespaces
@pytest.mark.parametrize("calls", ["mount", "fsmount", "loopback"])
def test_namespaces_that_are_of_no_use(scene, refuser, calls):
    scene.refuse(refuser, calls)
    assert_confined(scene)
    assert scene.run("ls src").stdout == "app.py\n" and scene.sandboxes()[0]["tier"] == "landlock"
    advice = scene.gatesh("doctor", check=True).stdout
    assert "weaker" in advice and "sysctl" not in advice and "privileged" not in advice


def test_root_in_a_container(root_scene, refuser):
    root_scene.refuse(refuser, REFUSED_BY_DOCKER)
    assert_confined(root_scene)
    root_scene.bash("cat /etc/shadow", check=True)
    assert root_scene.confined("cat /etc/passwd && ! cat /etc/shadow").returncode == 0


def test_root_in_a_container_that_drops_every_capability(root_scene, refuser):
    root_scene.refuse(refuser, REFUSED_BY_DOCKER)
    powerless = ["setpriv", "--bounding-set=-all", "--inh-caps=-all", root_scene.program]
    assert root_scene.execute([*powerless, "-c", "ls src"], check=True).stdout == "app.py\n"


@pytest.mark.needs_namespaces
def test_namespaces_without_landlock(scene, refuser):
    scene.refuse(refuser, "landlock_create_ruleset")
    assert_confined(scene)
    scene.write("~/lib/notes", "granted\n")
    scene.start("sleep 456 < ../lib/notes")
    wait_until(lambda: pids_running("sleep", "456"))
    assert "Permission denied" in scene.confined("cat /proc/$(pgrep -xf 'sleep 456')/fd/0").stderr


@pytest.mark.needs_namespaces
def test_with_neither_nothing_runs(scene, refuser):
    scene.refuse(refuser, REFUSED_BY_DOCKER + " landlock_create_ruleset")
    refused = scene.run("touch ran")
    assert refused.returncode == 125 and not scene.path("ran").exists()
    assert refused.stderr.startswith("gatesh: ") and "seccomp profile" in refused.stderr
    assert "sysctl" not in refused.stderr


@pytest.mark.needs_namespaces
def test_a_listener_that_is_already_taken(scene, refuser):
    scene.refuse(refuser, "new-listeners")
    refused = scene.run("touch ran")
    assert (
        refused.returncode == 125 and "already watches" in refused.stderr and not scene.path("ran").exists()
    )


def test_a_checkout_below_folders_that_cannot_be_written(scene):
    scene.bash(
        "mkdir -p ci/a/b && mv ~/shop 'ci/a/b/my shöp' && chmod 555 ci/a ci/a/b",
        cwd=scene.root,
        check=True,
    )
    scene.repo = scene.root / "ci/a/b/my shöp"
    scene.run("git commit -q --allow-empty -m ci", check=True)
    assert scene.bash("git log -1 --format=%s").stdout == "ci\n"
    assert [os.listdir(scene.root / folder) for folder in ("ci", "ci/a", "ci/a/b")] == [
        ["a"],
        ["b"],
        ["my shöp"],
    ]


def test_a_home_of_symlinks(scene):
    store = scene.root / "store"
    scene.write(store / "profile/bin/hello", "#!/bin/sh\necho hello\n")
    scene.write(store / "bashrc", "")
    scene.write(store / "aws/credentials", KEY)
    links = f"ln -s {store}/profile ~/.nix-profile; ln -s {store}/bashrc ~/.bashrc; ln -s gone ~/.kube; ln -s ~ {scene.root}/link"
    scene.bash(f"{links}; ln -s {store}/aws ~/.aws; chmod -R a-w {store}", check=True)
    env = {"HOME": f"{scene.root}/link", "PATH": f"{scene.home}/.nix-profile/bin:{scene.env['PATH']}"}
    assert scene.run("hello && git config user.name", env=env).stdout == "hello\nDev\n"
    look = f"cat {scene.home}/.aws/credentials {store}/aws/credentials"
    assert (scene.confined(look, env=env).stdout, scene.bash(look).stdout) == ("", 2 * KEY)


@pytest.mark.not_in("root")
def test_a_home_that_cannot_be_written(scene):
    scene.bash(f"mkdir {scene.root}/state && chmod 555 ~", check=True)
    assert scene.run("touch new && echo ran").stdout == "ran\n"
    assert scene.run("echo ran", env={"XDG_STATE_HOME": f"{scene.root}/state"}).stdout == "ran\n"
    assert (scene.root / "state/gatesh/audit.jsonl").exists()
    scene.gatesh("stop")


@pytest.mark.needs_namespaces
def test_an_upgrade_while_a_supervisor_runs(scene):
    for companion in scene.program.parent.glob("gatesh-*"):
        shutil.copy(companion, scene.root)
    scene.program = shutil.copy(scene.program, scene.root)
    scene.run("sleep 457 &>/dev/null &", check=True)
    shutil.copy(scene.program, f"{scene.program}.new")
    os.rename(f"{scene.program}.new", scene.program)
    assert scene.run("echo new").stdout == "new\n" and pids_running("sleep", "457")
    scene.gatesh("stop", check=True)
    assert not pids_running("sleep", "457")


def test_a_protected_path_that_is_missing_and_cannot_be_made(scene):
    profile = scene.write("~/mine.yaml", "protect: [/usr/no/such/folder]\nhidden: [/usr/nor/this]\n")
    scene.write("job.sh", f"echo x >{scene.home}/outside.txt; echo ran\n")
    assert scene.confined("sh job.sh", "--profile", profile).stdout == "ran\n"
    assert not scene.path("~/outside.txt").exists()
    scene.bash("sh job.sh && test -e ~/outside.txt", check=True)


def test_a_denied_folder_of_many_files_takes_one_rule(scene):
    scene.bash("mkdir corpus && cd corpus && echo text >0 && seq 30000 | xargs touch", check=True)
    scene.configure('permissions: {deny: ["Read(./corpus/**)"]}')
    assert scene.run("echo hi").stdout == "hi\n"
    assert scene.confined("grep -c corpus /proc/self/mountinfo").stdout in ("0\n", "1\n")
    assert (scene.confined("cat corpus/0").stdout, scene.bash("cat corpus/0").stdout) == ("", "text\n")
