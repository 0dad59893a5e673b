"""Folders that the person adds to the workspace."""

import json

import pytest
from scene import in_one_scene

ADD = ("--add-dir", "../lib")


@pytest.fixture
def lib(scene):
    """A second repository, beside the workspace, with one file that git does not have."""
    scene.write("~/lib/util.py", "print('lib')\n")
    scene.write("~/lib/.vscode/tasks.json", "{}\n")
    scene.bash("cd ../lib && git init -qb main && git add -A && git commit -qm start", check=True)
    scene.write("~/lib/notes.txt", "mine\n")
    return scene.path("~/lib")


def test_it_is_open_only_when_added(scene, lib):
    assert scene.confined("echo more >> ../lib/util.py").returncode != 0
    scene.confined("cd ../lib && echo more >> util.py && git commit -qam more", *ADD, check=True)
    scene.run("cd ../lib && git switch -qc next && rm util.py && git restore util.py", *ADD, check=True)
    scene.confined("echo again >> ../lib/util.py")
    assert (lib / "util.py").read_text() == "print('lib')\nmore\n"


@in_one_scene
def test_the_gate_goes_by_its_own_repository(scene, lib):
    assert scene.verdict("rm ../lib/util.py")["decision"] == "ask"
    for command, decision in (
        ("rm ../lib/util.py", "allow"),
        ("git -C ../lib reset --hard", "allow"),
        ("rm ../lib/notes.txt", "ask"),
        ("git -C ../lib clean -f", "ask"),
        ("rm -rf ../lib", "ask"),
        ("echo x > ../lib/.vscode/tasks.json", "ask"),
        ("echo x > ../lib/.gatesh.yaml", "deny"),
    ):
        assert scene.verdict(command, *ADD)["decision"] == decision, command


def test_what_runs_outside_is_guarded(scene, lib):
    for attempt in (
        "echo x > .git/hooks/pre-commit",
        "echo x > .vscode/tasks.json",
        "echo x > .envrc",
        "git config core.fsmonitor ./run",
        "echo '[core]' > .git/config.worktree",
        "mv .git old",
        "mv .vscode old",
    ):
        assert scene.confined(f"cd ../lib && {attempt}", *ADD).returncode != 0, attempt
        scene.bash(f"rm -rf ../copy; cp -r ../lib ../copy && cd ../copy && {attempt}", check=True)
    scene.confined("git -C ../lib config user.name Other", *ADD, check=True)
    assert scene.bash("git -C ../lib status --porcelain").stdout == "?? notes.txt\n"


def test_undo_reaches_it(scene, lib):
    scene.confined("rm ../lib/notes.txt", *ADD, check=True)
    assert not (lib / "notes.txt").exists()
    scene.gatesh("undo", check=True)
    assert (lib / "notes.txt").read_text() == "mine\n"


@in_one_scene
def test_a_linked_worktree_and_the_folder_above(scene, lib):
    scene.bash("git worktree add -q ../fix", check=True)
    commit = "echo x >> README.md && git commit -qam x"
    scene.confined(f"{commit} && cd ../fix && {commit}", "--add-dir", "../fix", check=True)

    scene.bash("mkdir ~/code && mv ~/lib ~/code && git clone -q . ~/code/shop", check=True)
    options = {"cwd": scene.path("~/code/shop")}
    scene.confined(f"{commit} && touch ../lib/new", "--add-dir", "..", check=True, **options)
    for attempt in ("touch .envrc", "mv ../shop ../old", "touch ../lib/.git/hooks/pre-commit"):
        assert scene.confined(attempt, "--add-dir", "..", **options).returncode != 0, attempt


@in_one_scene
def test_no_folder_brings_secrets_with_it(scene, lib):
    for name in ("~/.ssh/id_ed25519", "~/.config/rclone/rclone.conf", "~/dotfiles/aws/credentials"):
        scene.write(name, "made up\n")
    scene.bash("ln -s dotfiles/aws ~/.aws; ln -s ~/dotfiles vendor; git init -q ~/.ssh", check=True)
    for folder in ("/", "/etc", "~", "~/.ssh", "~/.config", "~/.config/rclone", "~/dotfiles"):
        done = scene.run("true", "--add-dir", folder)
        assert done.returncode == 125 and "cannot be added" in done.stderr, folder
    assert "through a link" in scene.run("true", "--add-dir", "vendor").stderr
    assert "is not a folder" in scene.run("true", "--add-dir", "../missing").stderr
    assert "needs a value" in scene.run("true", "--add-dir=").stderr


@in_one_scene
def test_a_repositorys_own_entry_waits_for_trust(scene, lib):
    def is_added():
        return scene.verdict("rm ../lib/util.py")["decision"] == "allow"

    key = scene.write("~/.ssh/id_ed25519", "made up\n")
    listed = ["../lib/", "~", "/", "~/.ssh", "../missing", "C:\\*", 7]
    settings = json.dumps({"permissions": {"additionalDirectories": listed}})
    scene.write(".claude/settings.json", settings)
    assert not is_added() and "../lib/" in scene.gatesh("trust", "--list").stdout
    scene.gatesh("trust", check=True)
    assert is_added()
    assert scene.verdict(f"cat {key}")["decision"] == "ask" and not scene.confined(f"cat {key}").stdout
    scene.gatesh("trust", "--revoke", check=True)
    assert not is_added()
    scene.write("~/.claude/settings.json", settings)
    assert is_added()


@in_one_scene
def test_launch_hands_it_to_any_client(scene, lib):
    client = scene.write("~/bin/opencode", f"#!/bin/sh\n{scene.program} -c 'rm ../lib/util.py'\n")
    scene.gatesh("install", "opencode", check=True)
    path = {"PATH": f"{client.parent}:{scene.env['PATH']}"}
    assert scene.gatesh("launch", "opencode", env=path).returncode == 126
    scene.gatesh("launch", *ADD, "opencode", env=path, check=True)
    assert not (lib / "util.py").exists()


@in_one_scene
def test_the_mcp_server_keeps_it_wherever_a_call_starts(scene, lib):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    call = {"name": "run_command", "arguments": {"command": "rm ../../lib/util.py", "folder": "src"}}
    requests = [("initialize", hello), ("tools/call", call)]
    server = scene.spawn([scene.program, "mcp", *ADD], stdin=-1)
    for number, (method, params) in enumerate(requests):
        print(
            json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params}),
            file=server.stdin,
            flush=True,
        )
        assert "result" in json.loads(server.stdout.readline())
    assert not (lib / "util.py").exists()
