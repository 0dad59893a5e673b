"""`status`, and that it, `denied` and `report` speak of the same blocks."""

import json

from scene import offered_id


def read(scene, *words, **options):
    return json.loads(scene.gatesh(*words, "--json", check=True, **options).stdout)


def test_denied_and_report_cover_the_same_blocks(scene):
    scene.bash("git worktree add -q ../shop-fix -b fix && git init -q ../other", check=True)
    folders = (scene.repo, scene.repo, scene.path("~/shop-fix"), scene.path("~/other"))
    ids = [
        offered_id(scene.run(f"echo {number}; echo hi >> ~/.bashrc", cwd=folder))
        for number, folder in enumerate(folders)
    ]
    for words, folder, expected in (
        ([], scene.repo, ids[:3]),
        (["--all"], scene.repo, ids),
        ([], scene.home, ids),
        (["--since", "2999-01-01T00:00"], scene.repo, []),
    ):
        denied = scene.gatesh("denied", *words, cwd=folder, check=True).stdout
        report = scene.gatesh("report", *words, cwd=folder, check=True).stdout
        for text in (denied, report):
            assert [one for one in ids if one in text] == expected, text
            assert not expected or f"{len(expected)} blocks wait for your answer." in text
            assert (f"{scene.path('~/shop-fix')}" in text) == bool(expected)
    assert scene.gatesh("denied").stdout.startswith(f"Blocked in {scene.repo} in the last 7 days.")
    assert [block["id"] for block in read(scene, "status")["waiting"]] == ids[:3]


def test_status_before_anything_has_run(scene):
    text = scene.gatesh("status", check=True).stdout
    assert text.startswith(f"Workspace  {scene.repo}\nMode       auto\nProfile    dev\n")
    assert "Clients    none" in text and text.endswith("No job is running.\n\nNothing waits for you.\n")
    tier = read(scene, "status")["tier"]
    assert scene.sandboxes() == []
    scene.run("true", check=True)
    assert scene.sandboxes()[0]["tier"] == tier
    assert read(scene, "status", cwd=scene.home)["workspace"] is None


def test_status_shows_what_is_in_force_runs_and_waits(scene):
    scene.write(".gatesh.yaml", "network: {allow: [api.shop.test]}\n")
    scene.gatesh("install", "claude", check=True)
    scene.run("sleep 600 >/dev/null 2>&1 &", check=True)
    files = (".bashrc", ".profile", ".zshrc")
    ids = [offered_id(scene.run(f"echo hi >> ~/{name}", "--conversation", "night")) for name in files]
    status = read(scene, "status")
    assert status["clients"] == [{"name": "claude", "managed": False, "wired": True}]
    assert str(scene.path(".gatesh.yaml")) in status["settings_files"] and status["awaiting_trust"] == 1
    assert status["fallen_back"] == ["night"] and status["problems"] == []
    assert "sleep 600" in status["jobs"][0]["command"]
    text = scene.gatesh("status").stdout
    for part in (
        "Claude Code",
        "1 entry awaits",
        "manual in conversation night",
        "1 job is",
        "3 blocks wait",
        *ids,
    ):
        assert part in text

    scene.gatesh("trust", check=True)
    scene.gatesh("approve", ids[0], check=True)
    scene.gatesh("mode", "acceptEdits", check=True)
    status = read(scene, "status")
    assert (status["mode"], status["awaiting_trust"], len(status["waiting"])) == ("acceptEdits", 0, 2)


def test_status_goes_on_past_settings_that_cannot_be_read(scene):
    waiting = offered_id(scene.run("echo hi >> ~/.bashrc"))
    scene.configure("mode: atuo")
    text = scene.gatesh("status", check=True).stdout
    assert "no command runs" in text and "did you mean `auto`?" in text and waiting in text
    assert read(scene, "status")["mode"] is None
    scene.configure("")
