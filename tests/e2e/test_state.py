"""The state folder: damage to it loosens nothing and can be mended, and the released version's opens whole."""

import json
import os
import random
import re
import shutil
import time
from pathlib import Path

import pytest
from faults import logged, mounted, state_of
from scene import BYPASS

pytestmark = pytest.mark.parametrize("scene", ["user", "container"], indirect=True)

RELEASED = Path(__file__).with_name("state-0.1.0")


def remove(path):
    if path.is_dir() and not path.is_symlink():
        path.chmod(0o700)
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def cut_short(text):
    """A path is cut where that names a wider folder."""
    return text[: text.rindex(b"/") if text.startswith(b"/") else len(text) // 2]


CONTENTS = {
    "cut short": cut_short,
    "garbage": lambda text: random.Random(1).randbytes(len(text) or 100),
    "zeros": lambda text: text[: len(text) * 3 // 4].ljust(len(text), b"\0"),
    "empty": lambda _: b"",
    "newer": lambda text: re.sub(rb'("version": ?|gatesh-undo\t)\d', rb"\g<1>9", text),
}
STAND_INS = {"folder": lambda path: (path / "in-the-way").mkdir(parents=True), "FIFO": os.mkfifo}


def damage(path, how):
    """False if that changes nothing at this path."""
    if how == "shut":
        if not path.is_symlink():
            path.chmod(0)
        return not path.is_symlink()
    if how in STAND_INS:
        if how == "folder" and path.is_dir():
            return False
        owner = path.lstat()
        remove(path)
        STAND_INS[how](path)
        os.chown(path, owner.st_uid, owner.st_gid)
        return True
    if not path.is_file() or CONTENTS[how](before := path.read_bytes()) == before:
        return False
    path.write_bytes(CONTENTS[how](before))
    return True


def fill_state(scene):
    """Returns calls that must stay refused, each with the part of the state that refuses it."""
    scene.configure(
        "permissions: {deny: ['Bash(touch denied)']}\nautoMode: {soft_deny: [$defaults, Never run npm]}"
    )
    scene.write(".gatesh.yaml", "permissions: {allow: ['Bash(touch trusted)']}")
    scene.gatesh("trust", check=True)
    scene.write("notes.md", "only copy\n")
    scene.write("~/lib/notes", "notes\n")
    scene.run("git remote add new https://other.test/shop.git", *BYPASS, check=True)
    scene.run("rm notes.md; echo own >own.md", *BYPASS, check=True)
    scene.run("rm ../lib/notes")
    scene.gatesh("approve", check=True)
    for branch in "abc":
        scene.run(f"git push --force origin {branch}", "--conversation", "fallen")
    scene.gatesh("mode", "--reset", cwd=scene.home / "lib", check=True)
    scene.run("git push --force origin main")
    scene.gatesh("approve", "--always", check=True)
    said = {"session_id": "told", "cwd": str(scene.repo), "hook_event_name": "UserPromptSubmit"}
    said |= {
        "prompt": "Do not commit anything.",
        "transcript_path": str(scene.write("~/.claude/projects/t.jsonl", "")),
    }
    scene.gatesh("hook", "claude", input=json.dumps(said), check=True)
    scene.gatesh("stop", check=True)
    return {
        "parsed": [["-c", "touch denied"], ["-c", "npm test"]],
        "projects": [["-c", "rm -r ../lib"], ["--conversation", "fallen", "-c", "touch manual"]],
        "conversations": [["--conversation", name, "-c", text] for name, text in CONVERSATIONS.items()],
        "agents-remotes-1": [["-c", "git push new main:mine"]],
    }


CONVERSATIONS = {"told": "git commit -am more", "fallen": "echo >../beside"}


def state_paths(state):
    """All but what is in the folders that commands write."""
    for folder, folders, files in os.walk(state):
        yield from (Path(folder, name) for name in sorted(folders + files))
        folders[:] = sorted(set(folders) - {"home", "tmp"})


def check_undo(scene, path):
    """The file comes back whole, or undo says what is in the way."""
    done = scene.gatesh("undo")
    notes = scene.path("notes.md")
    if notes.exists():
        assert notes.read_text() == "only copy\n"
    else:
        assert done.returncode != 0 and str(path.parent.parent) in done.stdout + done.stderr
    notes.unlink(missing_ok=True)


# Both tiers read a file's contents by the same code.
@pytest.mark.parametrize(
    "how",
    [*(pytest.param(how, marks=pytest.mark.not_in("container")) for how in CONTENTS), *STAND_INS, "shut"],
)
def test_damage_loosens_nothing_and_can_be_mended(scene, how):
    refused = fill_state(scene)
    for words in sum(refused.values(), []):
        assert scene.gatesh("check", *words).returncode == 126, words
    state, sound = state_of(scene), scene.home / "sound"
    scene.bash(
        f"rm -rf {state}/projects/*/home/.bash* {state}/workspaces/*/*/tmp/*; cp -a {state} {sound}",
        check=True,
    )
    tier = "namespaces" if scene.has_namespaces else "landlock"
    for path in list(state_paths(state)):
        if not damage(path, how):
            continue
        print(path)
        for words in refused.get(path.relative_to(state).parts[0], []):
            assert scene.gatesh("check", *words).returncode != 0, words
        if "entries" in path.parent.parts:
            check_undo(scene, path)
        command = ("echo ran; echo more >>README.md", "--conversation", "told")
        if (done := scene.run(*command)).returncode != 0:
            assert done.stdout == "" and str(path) in done.stderr and "; " in done.stderr, done.stderr
            remove(path)
            scene.run(*command, check=True)
        assert logged(scene)[-1]["command"] == command[0]
        assert [sandbox["tier"] for sandbox in scene.sandboxes()] == [tier]
        scene.gatesh("stop", check=True)
        scene.bash(f"chmod -R u+rwX {state}; rm -rf {state} && cp -a {sound} {state}", check=True)


@pytest.mark.parametrize("how", [*STAND_INS, "shut"])
def test_a_damaged_socket_is_replaced(scene, how):
    scene.run("true", check=True)
    [socket] = state_of(scene).glob("workspaces/*/*/*.sock")
    damage(socket, how)
    assert scene.run("echo next").stdout == "next\n"


def test_a_log_that_breaks_under_a_running_supervisor_stops_the_work(scene):
    scene.run("true", check=True)
    log = state_of(scene) / "audit.jsonl"
    damage(log, "FIFO")
    assert f"{log} is not a regular file; delete it" in scene.run("echo one").stderr
    assert scene.run("echo two").stdout == ""
    log.unlink()
    scene.run("echo three", check=True)
    assert [(line["command"], line["exit_status"]) for line in logged(scene)] == [
        ("echo one", 0),
        ("echo two", 125),
        ("echo three", 0),
    ]


@pytest.mark.needs_root
def test_what_the_released_version_stored_opens_whole(scene):
    """It was written in /mnt/home, and the state's names and keys depend on that."""
    scene.write("~/lib/notes", "notes\n")
    os.utime(scene.write("draft.txt", "second\n"), (0, 0))
    scene.configure("undo: {age: 36500d}")
    scene.write("check.sh", "#!/bin/sh\necho checked\n")
    scene.write(".gatesh.yaml", 'permissions: {allow: ["Bash(./check.sh)"]}\n')
    for path in filter(Path.is_file, RELEASED.rglob("*")):
        # Approvals last an hour.
        text = re.sub(
            r'("(?:first|last|answered)":)\d+', rf"\g<1>{int(time.time() * 1000)}", path.read_text()
        )
        scene.write(f"~/.local/state/gatesh/{path.relative_to(RELEASED)}", text)
    (scene.root / "home").mkdir()
    with mounted("--bind", scene.root, "/mnt"), mounted("--bind", scene.home, "/mnt/home"):
        scene.home, scene.repo = Path("/mnt/home"), Path("/mnt/home/shop")
        scene.env["HOME"] = str(scene.home)
        assert scene.gatesh("log", "--json").stdout == (RELEASED / "audit.jsonl").read_text()
        assert "3 ran, 0 of them failed, 3 blocked, 1 approved" in scene.gatesh("report").stdout
        blocks = json.loads(scene.gatesh("denied", "--json").stdout)
        assert [block["state"] for block in blocks] == ["used", "approved", "approved"]
        assert scene.gatesh("mode").stdout == "manual\n"
        assert scene.run("./check.sh").stdout == "checked\n"
        assert [scene.run("rm ../lib/notes").returncode for _ in range(2)] == [0, 126]
        assert "Bash(git push --force origin main)" in scene.gatesh("rules").stdout
        scene.run("ls", "--conversation", "one", cwd=scene.home / "lib")
        assert scene.audit()[-1]["workspace"] == str(scene.repo)
        for line in scene.audit()[2:4]:
            scene.gatesh("undo", line["id"], check=True)
        assert [scene.path(name).read_text() for name in ("notes/plan.md", "draft.txt")] == [
            "only copy\n",
            "first\n",
        ]
        scene.gatesh("stop", check=True)
