"""What `gatesh log` and `gatesh report` tell of the commands that were given."""

import json

from scene import offered_id, wait_until

RESET = "git reset --hard"


def test_the_log_filters_and_masks(scene):
    scene.configure("permissions: {deny: [Bash(date *)]}\n")
    assert scene.gatesh("log", check=True).stdout == ""
    scene.run("DB_PASSWORD=" + "canary-31 true; exit 3")
    scene.run("date \x1b[2J")
    wait_until(lambda: len(scene.audit()) == 2)

    text = scene.gatesh("log", check=True).stdout
    assert "exit 3" in text and "DB_PASSWORD=[masked]" in text and "\x1b" not in text
    for options in (["--blocked"], ["--verdict", "deny", "--here"], ["--grep", "date", "--since", "1h"]):
        (line,) = scene.gatesh("log", "--json", *options, check=True).stdout.splitlines()
        assert json.loads(line)["rule"] == "Bash(date *)"
    assert scene.gatesh("log", "--verdict", "dney").returncode == 125


def test_the_log_follows(scene):
    scene.run("echo first", check=True)
    follower = scene.spawn([scene.program, "log", "--json", "--follow", "-n", "1"])
    assert json.loads(follower.stdout.readline())["command"] == "echo first"
    scene.run("echo second", check=True)
    assert json.loads(follower.stdout.readline())["command"] == "echo second"


def test_the_report_tells_what_happened(scene):
    scene.write("src/app.py", "print('edited')\n")
    scene.run("echo '<script>alert(1)</script>'", check=True)
    scene.gatesh("approve", offered_id(scene.run(RESET)), check=True)
    scene.run(RESET, check=True)
    scene.run("false")
    text = scene.gatesh("report", check=True).stdout
    assert "3 ran, 1 of them failed, 1 blocked, 1 approved" in text
    assert "would discard uncommitted edits to src/app.py" in text
    scene.gatesh("report", "-o", "../report.html", check=True)
    page = scene.path("~/report.html").read_text()
    assert "alert(1)" in page
    assert "<script" not in page
    assert f"| `{RESET}` |" in scene.gatesh("report", "--format", "markdown", check=True).stdout
