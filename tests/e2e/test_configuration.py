"""Trust, rules and prose rules, through the program itself."""

import json

from scene import wait_until


def test_a_repository_loosens_only_once_trusted(scene):
    scene.write("check.sh", "#!/bin/sh\ntouch checked\n")
    scene.write(".gatesh.yaml", "mode: manual\npermissions: {allow: [Bash(./check.sh), Bash(touch a)]}\n")
    assert "see gatesh trust --list" in scene.gatesh("check", "-c", "./check.sh").stdout
    assert "Bash(./check.sh)  (with check.sh as it is now)" in scene.gatesh("trust", "--list").stdout
    assert scene.run("./check.sh").returncode == 126

    scene.gatesh("trust", "Bash(./check.sh)", check=True)
    scene.run("./check.sh", check=True)
    assert scene.path("checked").exists()
    assert scene.verdict("touch a")["decision"] == "ask"

    scene.write("check.sh", "#!/bin/sh\ntouch other\n")
    assert scene.run("./check.sh").returncode == 126
    scene.gatesh("trust", check=True)
    assert scene.verdict("./check.sh && touch a")["decision"] == "allow"
    scene.gatesh("trust", "--revoke", check=True)
    assert scene.verdict("touch a")["decision"] == "ask"


def test_nothing_is_trusted_from_inside(scene, program):
    scene.write(".gatesh.yaml", "environment: {pass: [SHOP_TOKEN]}\n")
    scene.bash(f"cp {program} inner", check=True)
    assert "from inside the sandbox" in scene.confined("./inner trust").stderr
    assert "SHOP_TOKEN" in scene.gatesh("trust", "--list").stdout


def test_a_broken_file_stops_everything(scene):
    scene.write(".gatesh.yaml", "mode: auto\npermisions: {}\n")
    done = scene.run("touch made")
    assert done.returncode == 125
    assert ".gatesh.yaml:2: unknown key `permisions`; did you mean `permissions`?" in done.stderr
    assert not scene.path("made").exists()


def test_an_allow_rule_takes_nothing_out_of_the_sandbox(scene):
    scene.configure("permissions: {allow: [Bash(uname *), Bash(sh *)]}\n")
    scene.write("build.sh", 'echo x > "$(cat target)"\n')
    outside = scene.write("~/outside.txt", "mine")
    scene.write("target", str(outside))
    for mode in ("auto", "bypassPermissions"):
        scene.run("sh build.sh; uname -m", "--mode", mode)
    assert outside.read_text() == "mine"
    scene.bash("sh build.sh", check=True)
    assert outside.read_text() == "x\n"


def test_a_denial_names_its_rule_and_file_whatever_the_project_allows(scene):
    settings = scene.write("~/.claude/settings.json", '{"permissions": {"deny": ["Bash(gzip -k*)"]}}')
    scene.write(".gatesh.yaml", "permissions: {allow: ['Bash(gzip:*)']}")
    scene.gatesh("trust", check=True)
    assert scene.verdict("gzip -k README.md")["rule"] == {"text": "Bash(gzip -k*)", "file": f"{settings}:1"}
    denied = scene.run("touch ran && gzip -k README.md")
    assert "Bash(gzip -k*)" in denied.stderr and str(settings) in denied.stderr
    assert denied.returncode == 126 and not scene.path("ran").exists()


def test_a_denied_file_that_is_listed_loads_but_is_not_shown(scene):
    scene.write(".env", "A=1\n")
    scene.write("api/.env", "A=2\n")
    scene.configure("permissions: {deny: [Read(.env)]}\nfilesystem: {read: [./.env]}\n")
    assert scene.run("cat .env").returncode == 126
    assert scene.confined(". ./.env; echo $A").stdout == "1\n"
    assert "Permission denied" in scene.confined(". api/.env").stderr


def test_rules_shows_last_matches_and_stale_rules(scene):
    scene.configure(
        "permissions:\n  deny: [Bash(git stash *), Read(~/gone/**)]\n"
        "  allow: ['Bash(python:*)', Bash(git stash pop), Bash(touch a)]\n"
    )
    scene.write(".gatesh.yaml", 'permissions: {allow: ["Bash(echo \\e[2J)"]}\n')
    scene.run("git stash")
    scene.run("touch a", check=True)
    wait_until(lambda: len(scene.audit()) == 2)
    listed = json.loads(scene.gatesh("rules", "--json", check=True).stdout)
    assert [(rule["line"], bool(rule["last_match"]), *rule["marks"]) for rule in listed] == [
        (2, True),
        (2, False, "path-gone", "never-matched"),
        (3, False, "broad", "never-matched"),
        (3, False, "shadowed", "never-matched"),
        (3, True),
        (1, False, "not-in-force"),
    ]
    assert "\x1b" not in scene.gatesh("rules", check=True).stdout


def test_auto_mode_shows_what_is_in_force_and_how(scene):
    defaults = json.loads(scene.gatesh("auto-mode", "defaults", "--json", check=True).stdout)
    scene.configure(
        "autoMode: {soft_deny: [Never use yarn, $defaults], hard_deny: [The frobnicator is sacred]}\n"
    )
    scene.write("AGENTS.md", "Be brief.\nNever push to main.\n")
    config = json.loads(scene.gatesh("auto-mode", "config", "--json", check=True).stdout)
    assert config["soft_deny"] == ["Never use yarn", *defaults["soft_deny"]]
    text = scene.gatesh("auto-mode", "config", check=True).stdout
    for words in (
        "config.yaml:1; key terms, which ask: frobnicator, sacred",
        "AGENTS.md:2; forbids: push to main",
    ):
        assert words in text
    assert "rules are off: secrets-leaving" in scene.gatesh("auto-mode", "critique", check=True).stdout
    assert scene.run("git push origin main").returncode == 126
