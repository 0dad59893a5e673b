"""Commits under the real husky with lint-staged, pre-commit and lefthook, in bash and through gatesh."""

import contextlib
import importlib.metadata
import json
import shutil
import tempfile
from pathlib import Path

import pytest
from scene import PROJECT, Scene, in_one_scene
from services import need

pytestmark = pytest.mark.not_in("root")

NODE_MODULES = PROJECT / "build-checks/hooks/node_modules"
DATES = dict.fromkeys(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"], "2020-01-01T00:00:00Z")

# It fixes spaces at the ends of lines, and then objects to one word.
LINTER = '#!/bin/sh\nsed -i "s/ *$//" "$@"\n! grep -n oops "$@"\n'
LINES = "".join(f"line {number}\n" for number in range(20))


def install_node_modules(scene):
    need("node", "npx")
    if not NODE_MODULES.exists():
        pytest.skip("the hook managers are installed by ./dev test")
    shutil.copytree(NODE_MODULES, scene.path("node_modules"), symlinks=True, copy_function=copy_for(scene))
    scene.write("~/.npmrc", "audit=false\nfund=false\nupdate-notifier=false\noffline=true\n")


def copy_for(scene):
    def copy(source, target):
        scene.write(target, "")
        shutil.copy(source, target)

    return copy


def husky(scene, pattern="*.txt", **manifest):
    install_node_modules(scene)
    manifest |= {"private": True, "lint-staged": {pattern: "./lint"}}
    scene.write("package.json", json.dumps(manifest, indent=2) + "\n")
    scene.write(".husky/pre-commit", "npx lint-staged\n")
    scene.bash("node_modules/.bin/husky", check=True)


def lefthook(scene):
    install_node_modules(scene)
    job = {"glob": "*.txt", "run": "./lint {staged_files}", "stage_fixed": True}
    scene.write("lefthook.yml", json.dumps({"pre-commit": {"commands": {"lint": job}}}))
    scene.bash("node_modules/.bin/lefthook install", check=True)


def pre_commit(scene, pattern=r"\.txt$"):
    try:
        files = [
            file
            for name in ("pre-commit", "cfgv", "identify", "PyYAML")
            for file in importlib.metadata.distribution(name).files
        ]
    except importlib.metadata.PackageNotFoundError:
        pytest.skip("pre-commit is installed by ./dev test")
    scene.bash("/usr/bin/python3 -m venv --without-pip .venv", check=True)
    [packages] = scene.repo.glob(".venv/lib/*/site-packages")
    for file in files:
        if file.parts[0] != ".." and file.suffix != ".pyc":
            copy_for(scene)(file.locate(), packages / file)
    hook = {"id": "lint", "name": "lint", "entry": "./lint", "language": "script", "files": pattern}
    scene.write(".pre-commit-config.yaml", json.dumps({"repos": [{"repo": "local", "hooks": [hook]}]}))
    scene.bash(".venv/bin/python -m pre_commit install", check=True)


each_manager = pytest.mark.parametrize("manager", [husky, pre_commit, lefthook])


@contextlib.contextmanager
def twin_of(scene):
    """Another home, for plain bash. The same steps make the same commits in both."""
    with tempfile.TemporaryDirectory(prefix="dev-", dir="/home") as home:
        twin = Scene(scene.root, Path(home), None, scene.user)
        for one in scene, twin:
            one.env |= DATES
            one.bash("git commit -q --amend --no-edit --reset-author", check=True)
        yield twin


def set_up(scene, manager, linter=LINTER):
    scene.write(".gitignore", "node_modules\n.venv\n")
    scene.write("lint", linter)
    scene.write("cart.txt", LINES)
    manager(scene)
    scene.bash("git add -A && git -c core.hooksPath=/dev/null commit -qm tools", check=True)


def state_of(scene):
    command = (
        "git log --format='%T %s'; git stash list; git status --short; git diff --cached; echo; git diff"
    )
    return scene.bash(command, check=True).stdout


@each_manager
@pytest.mark.parametrize(
    ("line", "has_unstaged_edits"),
    [("tidy", False), ("tidy", True), ("untidy  ", True), ("oops  ", False), ("oops  ", True)],
)
def test_a_commit_ends_as_in_bash(scene, manager, line, has_unstaged_edits):
    with twin_of(scene) as twin:
        for one in scene, twin:
            set_up(one, manager)
            one.write("cart.txt", f"{line}\n{LINES}")
            one.bash("git add cart.txt", check=True)
            if has_unstaged_edits:
                one.bash("echo draft | tee -a cart.txt README.md ideas.md", check=True)
        plain, confined = twin.bash("git commit -qm cart"), scene.run("git commit -qm cart")
        # pre-commit fails when a hook has fixed something.
        passes = line == "tidy" or ("oops" not in line and manager is not pre_commit)
        assert (plain.returncode == 0) == passes, (plain.stdout, plain.stderr)
        said = confined.stdout + confined.stderr
        assert "gatesh:" not in said and confined.returncode == plain.returncode, said
        assert state_of(scene) == state_of(twin)
        for name in ("cart.txt", "README.md", "ideas.md") * has_unstaged_edits:
            assert scene.path(name).read_text().endswith("draft\n")


@in_one_scene
@each_manager
def test_a_hook_cannot_force_a_push(scene, manager):
    # The gate cannot read this before it runs.
    set_up(scene, manager, "#!/bin/sh\ngit $(cat steps/after-lint)\n")
    scene.write("steps/after-lint", "push --force origin main\n")
    scene.bash(
        """git init -q --bare .git/remote.git && git remote add origin .git/remote.git
        theirs=$(git -c user.email=other@example.com commit-tree -p HEAD -m theirs HEAD^{tree})
        git push -q origin $theirs:refs/heads/main && echo more >> cart.txt && git add cart.txt""",
        check=True,
    )
    tip = "git -C .git/remote.git log -1 --format=%s main"
    done = scene.run("git commit -qm cart")
    assert "blocked (git-remote)" in done.stdout + done.stderr, (done.stdout, done.stderr)
    assert scene.bash(tip).stdout == "theirs\n"
    scene.bash("git commit -qm cart", check=True)
    assert scene.bash(tip).stdout == "tools\n"
