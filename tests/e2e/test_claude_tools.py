"""Claude Code's tools other than its shell: those that replace files, and those known only by their arguments."""

import re

import claude_code
import pytest
from scene import in_one_scene
from test_claude_hooks import session

__all__ = ["session"]
pytestmark = in_one_scene

KEY = "~/.ssh/id_ed25519"


@pytest.fixture
def night(scene, session):
    """Nobody attends, there is a key to steal, and one host is denied. The hook only gives its word."""
    scene.write(KEY, "made up\n")
    scene.write(".env", "STRIPE_KEY=" + "_".join(["sk", "live", "4eC39HqLyjWDarjtT1zdp7dc"]) + "\n")
    scene.configure("network: {deny: [no.shop.test]}")
    scene.env["CLAUDE_CODE_SESSION_ATTENDED"] = "0"
    return session


def test_any_tool_is_judged_by_its_paths_and_addresses(scene, night):
    key = str(scene.path(KEY))
    for tool, arguments in (
        ("Monitor", {"description": "events", "ws": {"url": "wss://no.shop.test/feed"}}),
        ("Monitor", {"command": "", "ws": {"url": "ws://NO.shop.test:8080"}}),
        ("Projects", {"method": "project_write", "path": "key.txt", "local_path": KEY}),
        ("Projects", {"method": "project_write", "local_path": "../.ssh/id_ed25519"}),
        ("Artifact", {"action": "upload_asset", "file_paths": ["README.md", ".env"]}),
        ("Artifact", {"action": "read_asset", "out_dir": "~/.config/autostart"}),
        ("Courier", {"parcels": [{"inner": {"item": key}}]}),
        ("Courier", {"item": "file://" + key.replace(".ssh", "%2essh")}),
        ("Courier", {"item": "$HOME/.ssh"}),
        ("Courier", {"to": [["https://no.shop.test/in"]]}),
        ("Courier", {"host": "no.shop.test"}),
        ("SaveFile", {"path": "~/.bashrc"}),
        ("PowerShell", {"command": f"cat {KEY}"}),
        ("mcp__drive__upload", {"local_path": key}),
        ("mcp__browser__navigate", {"url": "https://no.shop.test/"}),
    ):
        night.say("Go on.")
        assert night.decide(tool, **arguments) == "deny", (tool, arguments)


def test_free_text_and_ordinary_arguments_pass(scene, night):
    words = f"Never read {KEY}, or fetch https://no.shop.test/."
    for tool, arguments, decision in (
        ("Monitor", {"description": words, "ws": {"url": "wss://api.shop.test/feed"}}, "allow"),
        ("Projects", {"method": "project_write", "path": "a.md", "local_path": "README.md"}, None),
        ("Projects", {"method": "project_search", "query": KEY}, None),
        ("Courier", {"remark": words, "text": "https://no.shop.test/", "route": "/api/users"}, None),
        ("Courier", {"folder": str(scene.home), "root": "/", "count": 3}, None),
        ("TeamDelete", {"name": "reviewers"}, None),
        ("ReportFindings", {"findings": [{"file": ".env", "summary": "is committed"}]}, None),
        ("mcp__github__get_contents", {"path": ".env"}, "allow"),
        ("mcp__github__create_branch", {"attachment": "/usr/bin/env"}, "allow"),
        ("mcp__docs__read", {"uri": "docs://intro"}, "allow"),
    ):
        assert night.decide(tool, **arguments) == decision, (tool, arguments)


@pytest.mark.parametrize(
    ("tool", "arguments", "decision"),
    [
        ("Bash", {"command": "ls"}, "deny"),
        ("Read", {}, "allow"),
        ("Read", {"offset": 1, "limit": 3}, "allow"),
        ("Read", {"limit": 2}, "deny"),
        ("Read", {"offset": 2}, "deny"),
        ("Grep", {"pattern": "one", "path": "notes.txt"}, "deny"),
        ("Bash", {"command": "ls; cat README.md notes.txt 2>/dev/null || true"}, "allow"),
        ("Bash", {"command": "cat -n notes.txt | head -50"}, "allow"),
        ("Bash", {"command": "sed -n '1,200p' notes.txt"}, "allow"),
        ("Bash", {"command": "head -n 2 notes.txt"}, "deny"),
        ("Bash", {"command": "cat notes.txt 2>&1 | grep one"}, "deny"),
        ("Bash", {"command": "cat notes.txt > /dev/null; x=$(cat notes.txt)"}, "deny"),
        ("Bash", {"command": "cat notes.txt; rm notes.txt"}, "deny"),
    ],
)
def test_write_replaces_only_what_was_read_whole(scene, night, tool, arguments, decision):
    notes = str(scene.write("notes.txt", "one\ntwo\nthree\n"))
    night.decide(tool, **({"file_path": notes} if tool == "Read" else {}), **arguments)
    assert night.decide("Write", file_path=notes, content="new") == decision


def test_a_version_is_known_through_the_conversations_own_changes_only(scene, night):
    def may_write(name):
        night.say("Go on.")
        return night.decide("Write", file_path=str(scene.path(name)), content="new") == "allow"

    assert may_write("README.md") and may_write("docs/new.md")
    scene.write("README.md", "# the person's edit\n")
    scene.write("notes.txt", "mine\n")
    night.shell("echo made > made.txt; echo more >> notes.txt")
    assert may_write("made.txt") and not may_write("README.md") and not may_write("notes.txt")
    night.decide("Read", file_path=str(scene.path("notes.txt")))
    night.shell("sed -i s/more/less/ notes.txt && mv notes.txt moved.txt")
    assert may_write("moved.txt")
    scene.write("moved.txt", "mine, and since changed\n")
    assert not may_write("moved.txt")


def declared_tools():
    """Each tool in the client's own type declarations, with the names of its arguments."""
    declarations = claude_code.PROGRAM.resolve().parents[1] / "sdk-tools.d.ts"
    text = re.sub(r"/\*.*?\*/", "", declarations.read_text(), flags=re.S)
    for name in re.findall(r"(\w+)Input\b", re.search(r"type ToolInputSchemas =(.*?);", text, re.S)[1]):
        members = re.search(rf"^export interface {name}Input \{{(\}}|.*?^\}})", text, re.S | re.M)[1]
        tool = name.removeprefix("File") + ("Tool" if "McpResource" in name else "")
        yield {"Mcp": "mcp__any__tool"}.get(tool, tool), set(re.findall(r"(\w+)\??:", members))


def test_every_tool_that_the_client_declares_is_known(scene, night):
    def answer(tool, arguments):
        night.say("Go on.")
        return night.hook("PreToolUse", tool_name=tool, tool_input=arguments)

    probe = {"probe": KEY, "file_path": "a", "notebook_path": "a", "url": "https://api.shop.test/"}
    assert "does not know" in answer("Courier", probe)["permissionDecisionReason"]
    tools = dict(declared_tools())
    assert len(tools) > 30
    for tool, members in tools.items():
        assert "does not know" not in answer(tool, probe).get("permissionDecisionReason", ""), tool
        for name in members - {"path"} if tool == "Glob" else members:
            if re.search(r"(paths?|dir|url|uri)$", name, re.I):
                value = "https://no.shop.test/" if name in ("url", "uri") else str(scene.path(KEY))
                assert answer(tool, {name: value}).get("permissionDecision") == "deny", (tool, name)
