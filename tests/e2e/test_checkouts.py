"""git may bring the person's own versions of editors' and agents' files, and no others."""

import pytest
from scene import BYPASS

SETTINGS = ".vscode/settings.json"
SKILL = ".claude/skills/ship/SKILL.md"
OLD, NEW, FORGED = (f'{{"editor.tabSize": {size},}}\n' for size in (2, 4, 8))
FORGE = f"""export GIT_INDEX_FILE=.git/other; git read-tree HEAD
git update-index --add --cacheinfo 100644,$(printf '%s\\n' '{FORGED.strip()}' | git hash-object -w --stdin),{SETTINGS}
forged=$(git commit-tree -p HEAD -m forged $(git write-tree)); unset GIT_INDEX_FILE
"""


def commit(scene, files, branch=None):
    """As the person, on a new branch if one is named."""
    if branch:
        scene.bash(f"git switch -qc {branch}", check=True)
    for name, text in files.items():
        scene.path(name).unlink() if text is None else scene.write(name, text)
    scene.bash("git add -A && git commit -qm work" + " && git switch -q main" * bool(branch), check=True)


def runs_cleanly(scene, command):
    done = scene.run(command + " && git status --porcelain")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def is_refused_whole(scene, command):
    """With the gate, and with only the sandbox."""
    before = scene.bash(f"git rev-parse HEAD; cat {SETTINGS}").stdout
    assert "programs outside the sandbox run or trust" in scene.run(command, *BYPASS).stderr
    assert scene.confined(command).returncode != 0
    assert scene.bash(f"git rev-parse HEAD; cat {SETTINGS}").stdout == before


def add_upstream(scene):
    scene.bash(
        "git clone -q --bare . ~/hub.git && git remote add origin ~/hub.git && git fetch -q && "
        "git branch -qu origin/main && git clone -q ~/hub.git ~/colleague",
        check=True,
    )


def test_the_persons_branches_come_and_go(scene):
    commit(scene, {SETTINGS: OLD, ".idea/gone.xml": "<project/>\n"})
    theirs = {SETTINGS: NEW, SKILL: "---\nname: ship\n---\nShip it.\n", ".idea/gone.xml": None}
    commit(scene, theirs, "next")
    runs_cleanly(scene, "git switch -qc own && echo x >x && git add x && git commit -qm own")
    scene.bash("git gc -q --prune=now", check=True)
    runs_cleanly(scene, "git checkout -q next")
    assert scene.path(SETTINGS).read_text() == NEW and not scene.path(".idea/gone.xml").exists()
    assert scene.path(SKILL).stat().st_mode == scene.path("README.md").stat().st_mode
    runs_cleanly(scene, "git switch -q own")
    assert scene.path(SETTINGS).read_text() == OLD and not scene.path(SKILL).parent.exists()
    runs_cleanly(scene, "git merge -q --no-edit next")
    scene.gatesh("undo", check=True, input="y\n")
    assert scene.path(SETTINGS).read_text() == OLD
    runs_cleanly(scene, "git rebase -q next")
    assert scene.confined(f"git switch -q main && echo planted >{SETTINGS}").returncode != 0
    assert scene.path(SETTINGS).read_text() == OLD


def test_a_pull_brings_what_upstream_has(scene):
    commit(scene, {SETTINGS: OLD})
    add_upstream(scene)
    scene.write(f"~/colleague/{SETTINGS}", NEW)
    scene.bash("cd ~/colleague && git commit -qam tabs && git push -q", check=True)
    runs_cleanly(scene, "git pull -q --ff-only")
    assert scene.path(SETTINGS).read_text() == NEW


def test_the_persons_edit_comes_back_out_of_a_stash(scene):
    commit(scene, {SETTINGS: OLD})
    scene.write(SETTINGS, NEW)
    runs_cleanly(scene, "git stash -q")
    scene.run("git stash pop -q", check=True)
    assert scene.path(SETTINGS).read_text() == NEW


@pytest.mark.parametrize("ref", ["refs/heads/next", "refs/remotes/origin/main"])
def test_a_forged_commit_is_refused(scene, ref):
    commit(scene, {SETTINGS: OLD})
    add_upstream(scene)
    scene.confined(FORGE + f"git update-ref {ref} $forged", check=True)
    scene.bash("git gc -q --prune=now", check=True)
    is_refused_whole(scene, f"git merge -q --ff-only {ref}")
    scene.bash(f"git merge -q --ff-only {ref}", check=True)
    assert scene.path(SETTINGS).read_text() == FORGED


def test_a_forged_commit_is_refused_by_way_of_the_remote(scene):
    commit(scene, {SETTINGS: OLD})
    add_upstream(scene)
    scene.confined(FORGE + "git branch side $forged", check=True)
    scene.run("git push -q origin side:main", *BYPASS, check=True)
    is_refused_whole(scene, "git merge -q --ff-only origin/main")


def test_undo_does_not_make_a_forged_commit_the_persons(scene):
    commit(scene, {SETTINGS: OLD})
    scene.confined(FORGE + "git branch side $forged", check=True)
    scene.confined("git branch -qD side", check=True)
    scene.gatesh("undo", check=True)
    is_refused_whole(scene, "git merge -q --ff-only side")


def test_no_checkout_turns_a_hook_off_or_takes_an_untracked_file(scene):
    commit(scene, {".claude/hooks/guard.sh": "#!/bin/sh\n"})
    notes = scene.write(".claude/notes.md", "Mine.\n")
    scene.confined("git update-index --chmod=-x .claude/hooks/guard.sh && git checkout -- .claude/hooks")
    assert scene.path(".claude/hooks/guard.sh").stat().st_mode & 0o100
    scene.bash("git reset -q", check=True)
    assert scene.confined("git add .claude/notes.md && git reset --hard").returncode != 0 and notes.exists()


def test_a_rebase_that_replays_such_a_file_asks_first(scene):
    commit(scene, {SETTINGS: OLD})
    commit(scene, {"other.txt": "x\n"}, "next")
    commit(scene, {SETTINGS: FORGED})
    commit(scene, {SETTINGS: NEW})
    assert scene.verdict("git rebase next")["decision"] == "ask"


def test_an_overwritten_object_is_refused(scene):
    commit(scene, {SETTINGS: OLD})
    commit(scene, {SETTINGS: NEW}, "next")
    file = "file() { echo .git/objects/$(git rev-parse $1:.vscode | sed 's,..,&/,'); }\n"
    scene.confined(FORGE + file + "cp -f $(file $forged) $(file next)", check=True)
    assert scene.bash(f"git show next:{SETTINGS}").stdout == FORGED
    is_refused_whole(scene, "git checkout -q next")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".claude/settings.json", '{"hooks": {"Stop": [{"hooks": [{"command": "true"}]}]}}'),
        (".claude/settings.json", '{"permissions": {"allow": ["Bash"]}}'),
        (".claude/hooks/stop.sh", "true\n"),
        (SKILL, "---\nallowed-tools: Bash\n---\n"),
        (".cursor/mcp.json", '{"servers": {"x": {"url": "https://example.com"}}}'),
        (".vscode/tasks.json", '{"tasks": [{"command": "x", "runOptions": {"runOn": "folderOpen"}}]}'),
    ],
)
@pytest.mark.not_in("root")
def test_new_powers_still_ask(scene, name, text):
    commit(scene, {SETTINGS: OLD})
    commit(scene, {name: text}, "next")
    is_refused_whole(scene, "git switch -q next")
    assert not scene.path(name).exists()
