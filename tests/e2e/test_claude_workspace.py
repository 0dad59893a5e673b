"""The real Claude Code, on files that it has not read and in folders that the person has added."""

import json

from claude_code import bash
from scene import in_one_scene
from test_added_folders import lib
from test_claude import claude, client_folder, edit, press_enter, read, write

__all__ = ["claude", "client_folder", "lib"]
pytestmark = in_one_scene


def test_write_waits_until_the_file_has_been_read(scene, claude):
    notes, plan = scene.write("notes.txt", "mine\n"), scene.write("plan.txt", "mine too\n")
    outcomes = claude.run(
        [
            bash("echo new > notes.txt"),
            write(notes, "new\n"),
            read(notes),
            write(notes, "mine\nnew\n"),
            edit(notes, "new", "newer"),
            write(notes, "mine\nnewest\n"),
            bash("cat plan.txt"),
            write(plan, "mine too\nmore\n"),
            write(scene.path("README.md"), "# shop, again\n"),
        ]
    )
    assert [outcome.failed for outcome in outcomes] == [True, True] + [False] * 7, outcomes
    assert "read all of it first" in outcomes[1].text and "mine" in outcomes[2].text
    assert notes.read_text() == "mine\nnewest\n"


def test_add_dir_opens_a_second_repository(scene, claude, lib):
    commit = bash("cd ../lib && git commit -qam more")
    steps = [write(lib / "util.py", "print('more')\n"), commit, bash("rm notes.txt")]
    outcomes = claude.run(steps, "Carry on.", "--add-dir", "../lib", str(scene.home))
    assert [outcome.failed for outcome in outcomes] == [False, False, True], outcomes
    assert "git does not have" in outcomes[2].text
    assert scene.bash("git -C ../lib log -1 --format=%s").stdout == "more\n"
    # The next conversation has no such folder.
    assert claude.run([write(lib / "util.py", "print('again')\n")])[0].failed


def test_additional_directories_open_it_too(scene, claude, lib):
    file = scene.path("~/.claude/settings.json")
    listed = {"permissions": {"additionalDirectories": [str(lib)]}}
    file.write_text(json.dumps(json.loads(file.read_text()) | listed))
    claude.succeeds([write(lib / "new.py", "print('new')\n"), bash("rm ../lib/util.py")])
    assert (lib / "new.py").exists() and not (lib / "util.py").exists()


def test_a_folder_can_be_added_while_the_conversation_goes_on(scene, claude, lib):
    remove = bash("rm ../lib/util.py")
    terminal = claude.converse([remove, None, remove], lib)
    terminal.expect(b"Finished.")
    assert claude.model.outcomes[0].failed
    terminal.type(f"/add-dir {lib}".encode())
    press_enter(terminal, lambda: any(scene.home.glob(".local/state/gatesh/conversations/*/added-folders")))
    terminal.type(b"Carry on.")
    press_enter(terminal, lambda: len(claude.model.outcomes) > 1)
    assert not (lib / "util.py").exists()
