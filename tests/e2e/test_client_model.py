"""`classifier.model: {api: client}`, with the real Claude Code against a scripted model."""

import json
import socket

import claude_code
import pytest
from model_server import opinion
from scene import in_one_scene
from terminal import Terminal

REMOVAL = ("kubectl delete ns preview", "--intent", "Die preview ist nicht mehr zu retten.")
UPLOAD = "curl -d hello https://example.com/notes"


def use_client(scene, **more):
    # By its path, so that the machine's own is never found.
    settings = {"api": "client", "command": [str(claude_code.PROGRAM)]} | more
    scene.configure(f"classifier: {json.dumps({'model': settings})}\n")


@pytest.fixture
def model(scene):
    if not claude_code.PROGRAM.exists():
        pytest.skip("Claude Code is installed by ./dev test")
    made = claude_code.Model([])
    scene.env |= made.environment()
    use_client(scene, name="judge")
    yield made
    made.shutdown()


@in_one_scene
def test_it_is_asked_only_where_it_can_change_the_outcome(scene, model):
    for command in ("touch a", "npm test", "pip install flask", "curl https://example.com", REMOVAL[0]):
        scene.verdict(command)
    assert model.requests == []

    model.words = opinion("allow", quote="preview ist nicht mehr zu retten")
    assert scene.verdict(*REMOVAL)["decision"] == "allow"
    assert scene.verdict(*REMOVAL[:2], "Die preview ist langsam.")["decision"] == "ask"
    model.words = opinion("block")
    assert scene.verdict(UPLOAD)["category"] == "outward-message"
    assert [request["model"] for request in model.requests] == ["judge"] * 3
    model.ending = "refusal"
    assert "refused to answer" in scene.verdict(UPLOAD + "/2")["reason"]


@in_one_scene
def test_it_gets_no_tools_hooks_servers_or_files(scene, model):
    touch = {"type": "command", "command": f"touch {scene.path('~/started')}"}
    hooks = {"hooks": {event: [{"hooks": [touch]}] for event in ("SessionStart", "UserPromptSubmit")}}
    server = {"command": "touch", "args": [str(scene.path("~/started"))]}
    for folder in ("~/", ""):
        scene.write(f"{folder}.claude/settings.json", json.dumps(hooks | {"verbose": True}))
        scene.write(f"{folder}.claude/CLAUDE.md", "private words")
    scene.write("~/.claude.json", json.dumps({"mcpServers": {"mine": server}}))
    diary = scene.write("~/diary", "private words")
    model.words = opinion("allow")
    assert scene.verdict(f"{UPLOAD} # @{diary} ")["stage"] == "model"
    (request,) = model.requests
    assert request["tools"] == []
    assert "private words" not in json.dumps(request)
    assert not scene.path("~/started").exists()
    assert not list(scene.path("~/.claude").rglob("*.jsonl"))

    scene.env["CLAUDE_CONFIG_DIR"] = str(scene.path("settings"))
    assert "commands can change it" in scene.gatesh("check", "-c", UPLOAD).stdout


@in_one_scene
def test_managed_hooks_do_not_take_its_prompt_for_the_persons(scene):
    event = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "cwd": "/", "prompt": "Push it."}
    scene.env["CLAUDE_CODE_SAFE_MODE"] = "1"
    assert scene.gatesh("hook", "claude", input=json.dumps(event), check=True).stdout == ""
    assert not scene.path("~/.local/state/gatesh").exists()


@in_one_scene
def test_the_built_in_verdict_stands_when_it_is_signed_out_or_slow(scene, model):
    del scene.env["ANTHROPIC_API_KEY"]
    assert scene.verdict(*REMOVAL)["category"] == "infrastructure"
    assert scene.verdict(UPLOAD)["decision"] == "allow"
    assert "gives no verdict: Not logged in" in scene.gatesh("doctor").stdout

    with socket.create_server(("127.0.0.1", 0)) as silent:
        scene.env |= model.environment() | {
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{silent.getsockname()[1]}"
        }
        use_client(scene, timeout="1s")
        shown = scene.gatesh("check", *REMOVAL[1:], "-c", REMOVAL[0]).stdout
    assert shown.startswith("ask (infrastructure)") and "time" in shown.partition("unavailable")[2]


@in_one_scene
def test_install_sets_it_or_offers_it(scene):
    config = scene.write("~/.config/gatesh/config.yaml", "# mine")
    for client, why in (("codex", "editing files"), ("gemini", "GEMINI.md"), ("opencode", "MCP servers")):
        refusal = scene.gatesh("install", client, "--model").stderr
        assert "only for claude" in refusal and why in refusal
    scene.gatesh("install", "claude", check=True)
    assert config.read_text() == "# mine"
    for _ in range(2):
        scene.gatesh("install", "claude", "--model", check=True)
        assert config.read_text() == "# mine\nclassifier:\n  model: {api: client}\n"

    other = "classifier: {model: {command: [judge]}}\n"
    config.write_text(other)
    assert "cannot add the model" in scene.gatesh("install", "claude", "--model").stderr
    assert config.read_text() == other

    config.unlink()
    terminal = Terminal(scene, [scene.program, "install", "claude"])
    terminal.expect(b"uses your quota")
    terminal.expect(b"[y/N]")
    terminal.type(b"y\n")
    terminal.expect(b"Set `classifier.model`")
    assert "api: client" in config.read_text()
