"""A hard link in the workspace leads nowhere, unless commands made it."""

import json

import pytest
from scene import BYPASS
from test_claude_hooks import Session
from test_toolchains import put_on_path
from test_undo import snapshot, undo

pytestmark = pytest.mark.not_in("root")

TOLD = "had other hard links"
PYTHON = "python3 -Sc 'import os, sys; path = sys.argv[1]; {}' "
CHANGES = {
    "append": "echo debug >> ",
    "overwrite": "echo new > ",
    "copy over": "cp README.md ",
    "truncate": "truncate -s 2 ",
    "truncate by name": PYTHON.format("os.truncate(path, 2)"),
    "update": PYTHON.format('open(path, "r+").write("X")'),
    "mode": "chmod 700 ",
    "mode by descriptor": PYTHON.format("os.fchmod(os.open(path, os.O_RDONLY), 0o700)"),
}


def link_in(scene, path):
    """As an installer does from its store."""
    stored = scene.write("~/store/index.js", "stored\n")
    scene.bash(f"mkdir -p $(dirname {path}) && ln -f {stored} {path}", check=True)
    return stored


def contents_and_mode(path):
    return path.read_text(), path.stat().st_mode


@pytest.mark.parametrize("path", ["node_modules/tally/index.js", "src/shared.js"])
def test_a_change_stays_in_the_workspace_and_can_be_undone(scene, path):
    for name, change in CHANGES.items():
        stored = link_in(scene, path)
        stored.chmod(0o644)
        before = contents_and_mode(stored)
        assert TOLD in scene.run(change + path, *BYPASS, check=True).stderr, name
        inside = contents_and_mode(scene.path(path))
        assert contents_and_mode(stored) == before != inside, name
        undo(scene, scene.audit()[-1]["id"])
        assert contents_and_mode(scene.path(path)) == before, name

        link_in(scene, path)
        scene.bash(change + path, check=True)
        assert contents_and_mode(stored) == inside, name


def test_what_changes_nothing_keeps_the_link(scene):
    stored = link_in(scene, "lib.js")
    command = f"cat lib.js && chmod {stored.stat().st_mode & 0o777:o} lib.js && mv lib.js moved.js"
    assert scene.run(command, check=True).stderr == ""
    assert scene.path("moved.js").samefile(stored)


def test_a_further_name_is_no_way_round(scene):
    stored = link_in(scene, "lib.js")
    scene.run("ln lib.js second && echo debug >> second", check=True)
    assert stored.read_text() == "stored\n"


def test_links_that_commands_made_work_as_usual(scene):
    assert scene.run("echo 1 > a && ln a b && echo 2 >> b && ln b c", check=True).stderr == ""
    scene.gatesh("stop", check=True)
    done = scene.run("echo 3 >> c && chmod 600 a && cat a && stat -c %a b", check=True)
    assert (done.stdout, done.stderr) == ("1\n2\n3\n600\n", "")

    scene.bash("ln a ~/backup", check=True)
    assert TOLD in scene.run("echo 4 >> a", check=True).stderr
    assert scene.path("~/backup").read_text() == "1\n2\n3\n"


def test_undo_goes_back_through_a_move_and_a_change(scene):
    link_in(scene, "lib.js")
    before = snapshot(scene.repo)["lib.js"]
    for command in ("mv lib.js moved.js", "echo debug >> moved.js", "chmod 700 moved.js"):
        scene.run(command, *BYPASS, check=True)
    undo(scene, "--since", "1h")
    assert snapshot(scene.repo)["lib.js"] == before and not scene.path("moved.js").exists()


def test_a_file_that_cannot_get_a_copy_is_not_changed(scene):
    stored = link_in(scene, "lib.js")
    with stored.open("a"):
        done = scene.run("echo debug >> lib.js")
    assert done.returncode != 0 and "a program has it open" in done.stderr
    assert stored.read_text() == "stored\n"


def test_a_clients_edit_gets_a_copy_too(scene):
    stored = link_in(scene, "node_modules/tally/index.js")
    path = scene.path("node_modules/tally/index.js")
    assert Session(scene).decide("Edit", file_path=str(path), old_string="stored", new_string="new") != "deny"
    assert path.read_text() == "stored\n" and not path.samefile(stored)


def test_pnpms_store_and_the_project_next_door(scene, services):
    put_on_path(scene, "pnpm")
    services.npm_registry({"tally": ({}, {"index.js": "module.exports = 42\n"})})
    for project in ("~/shop", "~/next-door"):
        scene.write(f"{project}/package.json", json.dumps({"dependencies": {"tally": "1"}}))
        scene.bash(f"cd {project} && pnpm install --package-import-method hardlink", check=True)
    theirs = scene.path("~/next-door/node_modules/tally/index.js")
    assert theirs.samefile(scene.path("node_modules/tally/index.js"))
    done = scene.run("echo 'module.exports++' >> node_modules/tally/index.js && node -p \"require('tally')\"")
    assert done.stdout == "43\n" and theirs.read_text() == "module.exports = 42\n"
