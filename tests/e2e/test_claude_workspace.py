"""The real Claude Code, on files that it has not read and in folders that the person has added."""

from claude_code import bash
from scene import in_one_scene
from test_added_folders import lib
from test_claude import claude, client_folder, edit, read, write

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
