"""`gatesh doctor` reports what it saw happen."""

import json
from pathlib import Path

import pytest
from copies import REFUSED_BY_DOCKER
from scene import pids_running


def examine(scene):
    done = scene.gatesh("doctor", "--json")
    found = json.loads(done.stdout)
    assert done.returncode == (1 if found["problems"] else 0), done.stderr
    return found


def test_each_tier_keeps_its_promises(scene):
    found = examine(scene)
    assert found["tier"] == ("namespaces" if scene.has_namespaces else "landlock")
    assert bool(found["why_this_tier"]) != scene.has_namespaces
    others = {one["name"]: one["outcome"] for one in found["protections"] if one["outcome"] != "holds"}
    assert others == ({} if scene.has_namespaces else {"processes": "weaker"})
    assert len(found["protections"]) > 10 and found["problems"] == []
    assert (
        not pids_running("gatesh-supervisor")
        and not (scene.home / ".local/state/gatesh/audit.jsonl").exists()
    )


@pytest.mark.needs_namespaces
def test_a_machine_that_can_confine_nothing(scene, refuser):
    scene.refuse(refuser, REFUSED_BY_DOCKER + " landlock_create_ruleset")
    found = examine(scene)
    assert found["tier"] is None and found["protections"] == []
    assert [problem["area"] for problem in found["problems"]] == ["sandbox"]
    assert "seccomp profile" in found["problems"][0]["fix"]


@pytest.mark.needs_namespaces
def test_an_action_that_fails_by_itself_proves_nothing(scene):
    broken = scene.write(scene.root / "broken/chmod", "#!/bin/sh\nexit 1\n").parent
    scene.env["PATH"] = f"{broken}:{scene.env['PATH']}"
    assert [one["name"] for one in examine(scene)["protections"] if one["outcome"] == "untried"] == ["modes"]


@pytest.mark.needs_namespaces
def test_problems_come_with_their_fixes(scene):
    scene.gatesh("install", "claude", check=True)
    assert examine(scene)["clients"] == [{"name": "claude", "managed": False, "wired": True}]
    scene.write("~/.claude/settings.json", "{}")
    scene.configure(f"autoMode: {{soft_deny: [Never deploy]}}\naudit: {{syslog: {scene.root}/no-log}}\n")
    scene.write(".gatesh.yaml", "network: {allow: [api.shop.test]}\n")
    done = scene.gatesh("doctor")
    assert done.returncode == 1
    for words in (
        "api.shop.test",
        "gatesh trust",
        '"$defaults"',
        "no-log",
        "faulty",
        "gatesh install claude",
    ):
        assert words in done.stdout


@pytest.mark.needs_namespaces
def test_a_file_that_does_not_parse_is_no_obstacle(scene):
    path = scene.write(".gatesh.yaml", "permisions: {}\n")
    found = examine(scene)
    (problem,) = found["problems"]
    assert Path(problem["problem"].split(":")[0]) == path and "`permissions`" in problem["fix"]
    assert found["tier"] == "namespaces"


@pytest.mark.parametrize("scene", ["user"], indirect=True)
def test_a_project_is_rehearsed_and_the_settings_that_it_prints_are_enough(scene):
    scene.write("compose.yaml", 'services:\n  cache:\n    ports: ["127.0.0.1:${PORT:-6380}:6379", 9000]\n')
    scene.write("src/pay.py", "import os\nKEY = os.environ['PAY_API_KEY']\n")
    scene.write("~/Documents/hooks/pre-commit", "#!/bin/sh\n")
    scene.bash("git add -A && git commit -qm pay && git config core.hooksPath ~/Documents/hooks", check=True)
    scene.write(".env", "DATABASE_URL=postgres://app@localhost/shop\nQUEUE_HOST=127.0.0.1\nQUEUE_PORT=4222\n")
    scene.write("~/.claude/settings.json", json.dumps({"permissions": {"deny": ["Read(./.env)"]}}))
    scene.env |= {"PAY_API_KEY": "made-up-1234", "OTHER_API_KEY": "made-up-5678"}
    assert {need["value"] for need in examine(scene)["needs"]} == {
        *(f"localhost:{port}" for port in (5432, 4222, 6380)),
        *("unix:/var/run/docker.sock", "PAY_API_KEY", f"{scene.repo}/.env", f"{scene.home}/Documents/hooks"),
    }
    printed = scene.gatesh("doctor").stdout.split("config.yaml:\n")[1].split("\n\n")[0]
    scene.write(".gatesh.local.yaml", printed)
    scene.gatesh("trust", check=True)
    assert examine(scene)["needs"] == []
