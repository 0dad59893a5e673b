"""What belongs to the repository is there, though it lies outside the workspace."""

import subprocess

import pytest
from faults import kill_together

pytestmark = pytest.mark.not_in("root")

SCANNER = "#!/bin/sh\necho found a key >&2\nexit 1\n"
COMMIT = "git commit -q --allow-empty -m more"


@pytest.mark.parametrize(
    "set_up",
    [
        "git config --global core.hooksPath '~/dotfiles/hooks'",
        "git config core.hooksPath ~/dotfiles/hooks",
        "ln -s dotfiles/hooks ~/.githooks && git config --global core.hooksPath '~/.githooks'",
        "mkdir ~/.githooks && ln -s ../dotfiles/hooks/pre-commit ~/.githooks && "
        "git config --global core.hooksPath ~/.githooks",
        "ln -s ~/dotfiles/hooks/pre-commit .git/hooks",
        "git config --global includeIf.gitdir:shop/.path .gitconfig-work && "
        "git config -f ~/.gitconfig-work core.hooksPath ~/dotfiles/hooks",
    ],
    ids=["global", "local", "linked folder", "linked hook", "linked into .git", "included"],
)
def test_the_persons_hooks_run_and_cannot_be_changed(scene, set_up):
    hook = scene.write("~/dotfiles/hooks/pre-commit", SCANNER)
    scene.run(COMMIT, check=True)
    scene.bash(set_up, check=True)
    for done in (scene.bash(COMMIT), scene.run(COMMIT)):
        assert (done.returncode, done.stderr) == (1, "found a key\n")
    scene.confined(f"echo > {hook}")
    assert hook.read_text() == SCANNER


def test_the_persons_ignored_files_and_attributes_count(scene):
    scene.write("~/dotfiles/ignore", "*.private\n")
    scene.write("~/dotfiles/attributes", "*.py -diff\n")
    scene.write("~/dotfiles/notes", "not git's\n")
    notes = scene.write("plans.private", "only copy\n")
    scene.bash("git config --global core.excludesFile '~/dotfiles/ignore'", check=True)
    scene.bash("git config --global core.attributesFile ~/dotfiles/attributes", check=True)
    command = "git add -A && git status -s && git clean -fd && git check-attr diff src/app.py"
    assert scene.run(command, check=True).stdout == scene.bash(command).stdout == "src/app.py: diff: unset\n"
    assert notes.exists() and scene.confined(f"cat {scene.home}/dotfiles/notes").returncode != 0


@pytest.mark.parametrize("path", [".ssh/id_ed25519", ".netrc", "Documents/diary.txt"])
def test_no_setting_or_link_opens_a_key_or_a_personal_file(scene, path):
    secret = scene.write(f"~/{path}", "made-up secret\n")
    scene.bash(f"ln -s {secret} ~/link && ln -s {secret} .git/hooks/pre-push", check=True)
    scene.bash(f"git config commit.template {secret} && git config mailmap.file ~/link", check=True)
    scene.bash("git config core.hooksPath ~", check=True)
    read = f"cat {secret} {scene.home}/link .git/hooks/pre-push"
    assert scene.bash(read).stdout.count("made-up") == 3 and scene.confined(read).stdout == ""


@pytest.mark.parametrize("place", ["~/shop-fix", "~/Documents/fix", "$ROOT/fix"])
def test_a_worktree_outside_is_not_pruned(scene, place):
    scene.env["ROOT"] = str(scene.root)
    scene.bash(f"git worktree add -q {place} && cd {place} && echo a > new && git add new", check=True)
    listed = scene.bash("git worktree list").stdout
    done = scene.confined(
        "git worktree prune && git -c gc.worktreePruneExpire=now gc -q && git worktree list"
    )
    assert (done.stdout, done.stderr) == (listed, "")
    assert scene.bash(f"git -C {place} status -s", check=True).stdout == "A  new\n"


def test_worktrees_can_be_read_from_each_other_and_not_written(scene):
    scene.bash("git worktree add -q ../fix", check=True)
    for here, there in (("shop", "fix"), ("fix", "shop")):
        readme = scene.home / there / "README.md"
        done = scene.confined(f"cat {readme}; echo more >> {readme}", cwd=scene.home / here)
        assert done.returncode != 0 and done.stdout == readme.read_text() == "# shop\n"


@pytest.mark.needs_namespaces
def test_a_cleared_command_changes_a_worktree_and_prunes_none(scene):
    scene.bash("git worktree add -q ../fix", check=True)
    scene.run(
        "sed -i s/shop/store/ ../fix/README.md && echo a > ../fix/new && git worktree prune", check=True
    )
    scene.run("mkdir ../fix/docs && mv ../fix/new ../fix/docs/", check=True)
    assert scene.bash("git -C ../fix status -s").stdout == " M README.md\n?? docs/\n"


def test_a_worktrees_secrets_stay_guarded(scene):
    scene.bash("git worktree add -q ../fix", check=True)
    secret = scene.write("~/fix/.env", "STRIPE_KEY=made-up\n")
    assert scene.verdict("cat ../fix/.env")["decision"] == "ask"
    assert scene.confined(f"cat {secret} ../fix/README.md").stdout == "# shop\n"
    scene.configure("permissions: {deny: ['Read(.env)']}")
    assert scene.confined(f"cat {secret}; git worktree prune").stdout == ""
    assert scene.confined("git -C ../fix status").returncode != 0
    assert scene.bash(f"git -C ../fix status -s && cat {secret}").stdout == "?? .env\nSTRIPE_KEY=made-up\n"


def test_a_forged_record_of_a_worktree_opens_nothing(scene):
    notes = scene.write("~/other/notes", "theirs\n")
    scene.bash("git init -q ~/other", check=True)
    scene.write(".git/worktrees/forged/gitdir", f"{scene.home}/other/.git\n")
    assert scene.bash(f"cat {notes}").stdout == "theirs\n" and scene.confined(f"cat {notes}").stdout == ""


def test_a_worktree_that_has_gone_is_gone(scene):
    scene.bash("git worktree add -q ../fix && git worktree add -q ../side", check=True)
    scene.confined("test -e ../fix/README.md && test -e ../side/README.md", check=True)
    scene.run("git worktree remove ../fix && ! test -e ../fix", check=True)
    scene.gatesh("stop", check=True)
    scene.bash("rm -r ../side", check=True)
    scene.confined("! test -e ../fix && ! test -e ../side && git worktree prune", check=True)
    assert scene.bash("git worktree list").stdout.count("\n") == 1


@pytest.mark.parametrize("place", ["~/fix", "~/Documents/fix"])
@pytest.mark.parametrize("meanwhile", ["nothing", "a job runs", "stop", "crash"])
def test_a_worktree_that_the_person_removed_is_really_made_again(scene, place, meanwhile):
    scene.configure("permissions: {allow: ['Edit(~/Documents/**)']}")
    scene.bash(f"git worktree add -q {place}", check=True)
    scene.run("sleep 470 >/dev/null 2>&1 &" if meanwhile == "a job runs" else "true", check=True)
    if meanwhile == "stop":
        scene.gatesh("stop", check=True)
    if meanwhile == "crash":
        kill_together(scene.sandboxes()[0]["supervisor"])
    scene.bash(f"git worktree remove {place}", check=True)
    scene.run(f"git worktree add -q {scene.path(place)} fix", check=True)
    assert scene.path(f"{place}/README.md").read_text() == "# shop\n"
    assert scene.bash(f"git -C {place} status -s", check=True).stdout == ""


def test_one_worktrees_sandbox_takes_nothing_from_anothers(scene):
    scene.bash("git worktree add -q ../fix && git worktree add -q ../side", check=True)
    scene.run("true", check=True)
    command = f"echo ready; read -r; git worktree prune; cat {scene.home}/fix/README.md"
    running = scene.start(command, cwd=scene.path("~/fix"), stdin=subprocess.PIPE)
    assert running.stdout.readline() == "ready\n"
    scene.run("touch ../fix/new ../side/new", check=True)
    scene.gatesh("stop", check=True)
    assert running.communicate("\n", timeout=20) == ("# shop\n", "")
    assert scene.bash("git worktree list").stdout.count("\n") == 3
