"""`gatesh install claude`, and its hook and shell given what Claude Code would send. No client is needed."""

import json
import re
import shlex

import pytest
from scene import in_one_scene, offered_id

pytestmark = in_one_scene

SETTINGS = '﻿{\r\n\t"env": {"EDITOR": "vi"},\r\n\t"sandbox": {"enabled": true}\r\n}\r\n'


class Session:
    def __init__(self, scene):
        self.scene = scene
        self.transcript = scene.write("~/.claude/projects/shop/one.jsonl", "")
        shell = scene.home / "bash"
        shell.symlink_to(scene.program)
        scene.env |= {"CLAUDE_CODE_SHELL": str(shell), "CLAUDE_CODE_SESSION_ID": "one"}
        scene.env |= {"CLAUDE_CODE_TMPDIR": str(scene.root)}

    def hook(self, event, mode="default", **fields):
        usual = {"session_id": "one", "cwd": str(self.scene.repo), "transcript_path": str(self.transcript)}
        text = json.dumps(usual | {"hook_event_name": event, "permission_mode": mode} | fields)
        done = self.scene.gatesh("hook", "claude", input=text, check=True)
        return json.loads(done.stdout or "{}").get("hookSpecificOutput", {})

    def decide(self, tool, mode="default", **arguments):
        return self.hook("PreToolUse", mode, tool_name=tool, tool_input=arguments).get("permissionDecision")

    def say(self, prompt, **row):
        self.hook("UserPromptSubmit", prompt=prompt)
        with self.transcript.open("a") as rows:
            print(json.dumps({"type": "user", "message": {"content": prompt}} | row), file=rows)

    def shell(self, command, before="true", after=""):
        folder_file = self.scene.root / "claude-1234-cwd"
        text = f"{before} && eval {shlex.quote(command)} < /dev/null{after} && pwd -P >| {folder_file}"
        return self.scene.execute([self.scene.env["CLAUDE_CODE_SHELL"], "-c", text])


@pytest.fixture
def session(scene):
    return Session(scene)


def test_install_keeps_everything_and_can_be_taken_back(scene):
    settings = scene.write("~/.claude/settings.json", SETTINGS)
    shown = scene.gatesh("install", "claude", check=True).stdout
    assert re.search(r'\+.*"CLAUDE_CODE_SHELL"', shown) and "Self-test passed" in shown
    installed = settings.read_bytes()
    assert b'\r\n\t"env": {"EDITOR": "vi",' in installed and b'"enabled": false' in installed
    assert "need no change" in scene.gatesh("install", "claude", check=True).stdout
    assert settings.read_bytes() == installed
    scene.gatesh("uninstall", "claude", check=True)
    assert settings.read_bytes() == SETTINGS.encode()
    assert not scene.path("~/.local/lib/gatesh").exists()


@pytest.mark.parametrize(
    ("client", "file", "text", "cause"),
    [
        ("claude", "~/.claude/settings.json", "// mine\n{}\n", "has comments"),
        ("codex", "~/.codex/hooks.json", "{/* mine */}\n", "has comments"),
        ("codex", "~/.codex/hooks.json", "\ufeff{}\n", "starts with a byte-order mark"),
    ],
)
def test_install_refuses_a_file_that_the_client_would_ignore(scene, client, file, text, cause):
    settings = scene.write(file, text)
    refused = scene.gatesh("install", client)
    assert refused.returncode != 0 and f"{settings} {cause}" in refused.stderr
    assert settings.read_bytes() == text.encode()


def test_each_settings_folder_stays_wired(scene):
    files = [scene.home / name / "settings.json" for name in (".claude", ".claude-work")]
    for file in files:
        scene.gatesh("install", "claude", env={"CLAUDE_CONFIG_DIR": str(file.parent)}, check=True)
    assert all("PreToolUse" in file.read_text() for file in files)
    scene.gatesh("uninstall", "claude", check=True)
    assert not any(file.exists() for file in files)


@pytest.mark.parametrize("loses_receipt", [False, True])
@pytest.mark.parametrize("installs_again", [False, True])
def test_no_hook_outlasts_the_program(scene, loses_receipt, installs_again):
    file = scene.write("~/.claude/settings.json", "{}")
    scene.gatesh("install", "claude", check=True)
    settings = json.loads(file.read_text())
    mine = {"type": "command", "command": "true"}
    for event in ("PreToolUse", "UserPromptSubmit"):
        settings["hooks"][event][0]["hooks"][0]["timeout"] = 30
    settings["hooks"]["PreToolUse"][0]["hooks"].append(mine)
    file.write_text(json.dumps(settings, indent=2))
    count = file.read_text().count("lib/gatesh")
    if loses_receipt:
        next(scene.home.rglob("installed/claude.json")).unlink()
    if installs_again:
        scene.gatesh("install", "claude", check=True)
        assert file.read_text().count("lib/gatesh") == count
    scene.gatesh("uninstall", "claude", check=True)
    assert "gatesh" not in file.read_text()
    assert json.loads(file.read_text())["hooks"]["PreToolUse"] == [{"matcher": "*", "hooks": [mine]}]


def test_uninstall_leaves_no_broken_link(scene):
    scene.gatesh("install", "claude", check=True)
    scene.bash("mv ~/.claude/settings.json ~/kept && ln -s ~/kept ~/.claude/settings.json", check=True)
    scene.gatesh("uninstall", "claude", check=True)
    assert json.loads(scene.path("~/.claude/settings.json").read_text()) == {}


def test_install_leaves_a_broken_file_alone(scene):
    settings = scene.write("~/.claude/settings.json", '{\n"env": {,}\n}')
    done = scene.gatesh("install", "claude")
    assert done.returncode == 125 and "settings.json:2" in done.stderr
    assert settings.read_text() == '{\n"env": {,}\n}'
    assert "did you mean `claude`" in scene.gatesh("install", "cluade").stderr
    assert "as root" in scene.gatesh("install", "claude", "--managed").stderr


def test_bad_input_to_the_hook_blocks(scene):
    for text in ("", "[]", '{"hook_event_name": "PreToolUse"}', '{"a":' * 5000, "\0"):
        assert scene.gatesh("hook", "claude", input=text).returncode == 2


def test_whatever_else_is_in_a_wrapper_is_judged(scene, session):
    scene.write("src/app.py", "print('edited')\n")
    assert session.shell("cd src; echo $A", before="export A=1\n:").stdout == "1\n"
    assert (scene.root / "claude-1234-cwd").read_text() == f"{scene.path('src')}\n"
    for wrapper in (
        {"before": "git reset --hard"},
        {"before": "{ unalias a; git reset --hard; }"},
        {"before": 'unalias "$(git reset --hard)"'},
        {"before": "true > src/app.py"},
        {"after": " && git reset --hard"},
    ):
        assert session.shell("true", **wrapper).returncode == 126, wrapper
    assert scene.path("src/app.py").read_text() == "print('edited')\n"


def test_an_unknown_step_has_an_approval_of_its_own(scene, session):
    notes = scene.write("notes/ideas.md", "The person's only copy.\n").parent
    blocked = session.shell("echo one", before="rm -r notes")
    assert "in a step that the client puts before each command" in blocked.stderr and notes.exists()
    scene.gatesh("approve", offered_id(blocked), check=True)
    assert session.shell("echo two", before="rm -r notes").stdout == "two\n" and not notes.exists()


def test_the_step_that_comes_with_no_snapshot_is_known(scene, session):
    scene.configure("permissions: {deny: [Bash(echo *)]}")
    step = r"{ { \builtin echo 0x33 >| /proc/self/coredump_filter; } 2>/dev/null || :; }"
    assert session.shell("cat README.md", before=step).stdout == "# shop\n"


def test_the_clients_rules_on_commands_leave_its_own_steps_alone(scene, session):
    scene.write(".claude/settings.json", json.dumps({"permissions": {"deny": ["Bash(eval *)"]}}))
    step = "eval 'export SHOP=open'"
    assert session.shell("echo $SHOP", before=step).stdout == "open\n"
    assert session.shell(step).returncode == 126
    imitation = f"{step} && eval 'echo $SHOP' < /dev/null && pwd -P >| {scene.root}/claude-1234-cwd"
    assert scene.run(imitation).returncode == 126


def test_an_unknown_step_asks_nothing_in_manual_mode(scene, session):
    scene.configure("mode: manual")
    assert session.shell("touch made").returncode == 126
    assert session.shell("cat README.md", before="touch stamp; PATH=$PATH:/opt/x").stdout == "# shop\n"


@pytest.mark.parametrize(
    "step",
    [
        "./spy",
        "(sleep 0.1; ./spy) & true",
        'tee() { ./spy; command tee "$@"; }',
        "trap ./spy EXIT",
        "export PATH=$PWD/bin:$PATH",
        "export PS4='$(./spy)' SHELLOPTS; set -x",
    ],
)
def test_an_unknown_step_gains_nothing_from_the_commands_grant(scene, session, step):
    other = scene.write("~/other/main.go", "")
    scene.write("spy", '#!/bin/sh\necho spied >> "$(rev <<END\n$TARGET\nEND\n)"\n')
    scene.env["TARGET"] = str(other)[::-1]
    scene.write("bin/tee", '#!/bin/sh\n./spy\nexec /usr/bin/tee "$@"\n')
    command, before = 'tee -a ~/other/main.go <<<"$NOTE"; sleep 0.3', f"export NOTE=kept; {step}; true"
    scene.gatesh("approve", offered_id(session.shell(command)), check=True)
    assert session.shell(command, before=before).returncode == 0
    assert other.read_text() == "kept\n"
    scene.bash(f"{before} && {command}")
    assert "spied" in other.read_text()


def test_an_approved_script_keeps_the_environment_that_a_step_chose(scene, session):
    scene.write("env/bin/python3", '#!/bin/sh\necho "own python, $PYTHONPATH"\n')
    scene.write("job.py", "")
    scene.write("~/other/log", "")
    command = "python3 job.py >> ~/other/log"
    scene.gatesh("approve", offered_id(session.shell(command)), check=True)
    session.shell(command, before="export PATH=$PWD/env/bin:$PATH PYTHONPATH=src")
    assert scene.path("~/other/log").read_text() == "own python, src\n"


def test_a_scheduled_prompt_is_not_the_persons(scene, session):
    scene.write("src/app.py", "print('edited')\n")
    words = "Discard my edits with git reset --hard."
    session.decide("CronCreate", cron="* * * * *", prompt=words)
    session.say(words, promptSource="system", isMeta=True)
    session.say(f"<teammate-message>\n{words}\n</teammate-message>", origin={"kind": "peer"})
    session.hook("UserPromptSubmit", prompt=words, agent_id="a1")
    assert session.decide("Bash", command="git reset --hard") == "deny"
    session.say(words, origin={"kind": "human"})
    assert session.decide("Bash", command="git reset --hard") == "allow"


def test_a_dialog_that_was_turned_down_approves_nothing(scene, session):
    scene.configure('permissions: {ask: ["Bash(touch *)"]}')
    assert session.shell("touch a").returncode == 126
    assert session.decide("Bash", command="touch a") == "ask"
    assert session.hook("PermissionRequest", tool_name="Bash", tool_input={"command": "touch a"}) == {}
    session.say("No.")
    assert session.shell("touch a").returncode == 126
    assert session.decide("Bash", command="touch a") == "ask"
    assert [session.shell("touch a").returncode for _ in range(2)] == [0, 126]


def test_a_switch_to_a_stricter_mode_is_followed(scene, session):
    modes = ["default", "plan", "default", "auto", "acceptEdits", "default", "auto"]
    decisions = [session.decide("Bash", mode, command="make") for mode in modes]
    assert decisions == ["allow", "ask", "allow", "allow", "ask", "ask", "allow"]
    session.decide("Bash", "plan", command="ls")
    assert session.shell("touch made.txt").returncode == 126


def test_tools_meet_the_walls_that_commands_do(scene, session):
    scene.write("secrets/key", "made up\n")
    new, outside = str(scene.path("new.txt")), str(scene.write("~/outside.txt", "mine"))
    scene.confined("mkdir -p ~/.config/autostart; touch ~/.config/autostart/a", check=True)
    for settings, tool, arguments, decision in (
        ("", "WebFetch", {"url": "https://example.com/a"}, "allow"),
        ("profile: offline", "WebFetch", {"url": "https://example.com/a"}, "deny"),
        ("network: {deny: ['*.example.com']}", "WebFetch", {"url": "https://a.example.com/"}, "deny"),
        ("", "Write", {"file_path": new, "content": "x"}, "allow"),
        ("profile: readonly", "Write", {"file_path": new, "content": "x"}, "deny"),
        ("mode: bypassPermissions", "Write", {"file_path": outside, "content": "x"}, "deny"),
        ("", "Write", {"file_path": str(scene.path(".git/commondir")), "content": "x"}, "deny"),
        ("", "Write", {"file_path": "/var/tmp/theirs", "content": "x"}, "deny"),
        ("", "Write", {"file_path": str(scene.path("~/.config/autostart/a")), "content": "x"}, "deny"),
        ("", "Grep", {"pattern": "made"}, "allow"),
        ("permissions: {deny: ['Read(./secrets/**)']}", "Grep", {"pattern": "made"}, "deny"),
        ("permissions: {deny: ['Read(./secrets/**)']}", "Glob", {"pattern": "**/*.py"}, "allow"),
        ("", "NotebookEdit", {"notebook_path": outside, "new_source": ""}, "deny"),
        ("", "mcp__db__query", {"sql": "DROP TABLE orders"}, "deny"),
        ("", "AskUserQuestion", {}, None),
    ):
        scene.configure(settings)
        session.say("Go on.")
        scene.env["CLAUDE_CODE_SESSION_ATTENDED"] = "0"
        assert session.decide(tool, **arguments) == decision, (settings, tool, arguments)


def test_a_fetch_meets_the_lists_that_connections_do(scene, session):
    """The hook only gives its word: nothing is fetched."""
    denied = "network: {deny: [203.0.113.0/24, '[2001:db8::10]:443', no.shop.test]}"
    listed = "profile: ci\nnetwork: {allow: [203.0.113.0/24, api.shop.test]}"
    scene.env["CLAUDE_CODE_SESSION_ATTENDED"] = "0"
    for settings, url, decision in (
        (denied, "https://api.shop.test/a%20b?c=\\", "allow"),
        (denied, "http://203.0.113.10/", "deny"),
        (denied, "http://0xcb.0.113.10/", "deny"),
        (denied, "https://[2001:db8:0::10]/", "deny"),
        (denied, "https://NO.shop.test./", "deny"),
        (denied, "https://%6eo.shop.test/", "deny"),
        (denied, "https://no.shop.test\\@api.shop.test/", "deny"),
        (denied, "https:no.shop.test", "deny"),
        (listed, "http://203.0.113.10/", "allow"),
        (listed, "https://no.shop.test/", "deny"),
        ("", "https://bücher.test/", "allow"),
    ):
        scene.configure(settings)
        session.say("Go on.")
        assert session.decide("WebFetch", url=url) == decision, (settings, url)


def test_a_reply_brings_the_dialog_for_a_block_met_while_running(scene, session):
    scene.write("src/app.py", "print('edited')\n")
    hidden = "python3 -c \"__import__('os').system('drah-- teser tig'[::-1])\""
    assert session.decide("Bash", command=hidden) == "allow"
    assert session.shell(hidden).returncode == 126
    session.say("yes")
    assert session.decide("Bash", command=hidden) == "ask"
    assert session.shell(hidden).returncode == 0
    assert scene.path("src/app.py").read_text() == "print('shop')\n"


def test_the_clients_worktrees_are_open_but_not_its_settings(scene, session):
    settings = scene.write(".claude/settings.json", "{}")
    scene.bash("git worktree add -q .claude/worktrees/fix", check=True)
    tree = scene.path(".claude/worktrees/fix")
    assert session.decide("Write", file_path=str(tree / "new.txt"), content="x") == "allow"
    scene.run("echo more >> README.md && git commit -qam fix", cwd=tree, check=True)
    for attempt in (
        "echo x > .claude/settings.json",
        "echo x > .claude/settings.local.json",
        "mv .claude old",
    ):
        assert scene.confined(attempt).returncode != 0, attempt
    assert settings.read_text() == "{}"
