"""The log that a person switches on for a bug report."""

import re

from scene import wait_until

TOKEN = "ghp_" + "Zq7Lm2Xv9Rt4Wb8Nc3Kd6Hf1Js5Pg0YuAeIo"
LOG = "~/.local/state/gatesh/debug.log"


def test_the_log_is_on_while_its_file_exists(scene):
    scene.run("true", check=True)
    assert not scene.path(LOG).exists()
    log = scene.write(LOG, "")
    assert scene.run("exit 3").returncode == 3
    lines = log.read_text().splitlines()
    assert all(re.match(r"\d{4}-\d\d-\d\dT[\d:.]+Z gatesh[-\w]*\[\d+\] \S", line) for line in lines), lines
    # The supervisor was running already.
    assert len({line.split()[1] for line in lines if " version " in line}) >= 2
    outcome = f"command {scene.audit()[-1]['id']}: allow, status 3"
    wait_until(lambda: outcome in log.read_text())

    sent = log.rename(scene.home / "sent.log")
    scene.run("exit 4")
    assert "status 4" not in sent.read_text() and not log.exists()


def test_it_holds_no_command_and_no_secret(scene):
    log = scene.write(LOG, "")
    scene.run(f"echo harmless-words {TOKEN}", env={"GITHUB_TOKEN": TOKEN}, check=True)
    failed = scene.run("true", "--workspace", f"{TOKEN}\n\x1b[2J")
    assert TOKEN in failed.stderr
    text = log.read_text()
    assert any("[masked]" in line and "is not a folder" in line for line in text.splitlines())
    assert TOKEN not in text and "harmless-words" not in text and "\x1b" not in text


def test_a_command_is_not_handed_the_log(scene):
    look = "ls /proc/self/fd"
    before = scene.run(look, check=True).stdout
    scene.gatesh("stop", check=True)
    log = scene.write(LOG, "")
    assert scene.run(look, check=True).stdout == before
    assert "new view" in log.read_text()


def test_a_link_does_not_switch_it_on(scene):
    scene.run("true", check=True)
    other = scene.write("~/.bashrc", "")
    scene.path(LOG).symlink_to(other)
    scene.run("true", check=True)
    assert other.read_text() == ""
