"""What a conversation has made is the agent's to discard, and the person's things beside it are not."""

import json

import pytest
from scene import in_one_scene

pytestmark = in_one_scene

ONE = ("--conversation", "one")
TWO = ("--conversation", "two")


def decision(scene, command, *flags):
    return scene.verdict(command, *(flags or ONE))["decision"]


def test_its_commits_branches_and_stashes(scene):
    scene.run("git switch -qc try && echo 1 > try.txt", *ONE, check=True)
    scene.run("git add try.txt && git commit -qm try", *ONE, check=True)
    assert decision(scene, "git reset --hard HEAD~1") == "allow"
    assert decision(scene, "git reset --hard HEAD~1", *TWO) == "ask"
    scene.run("echo 2 >> try.txt", *ONE, check=True)
    scene.run("git stash -q && git switch -q -", *ONE, check=True)
    for command in "git stash drop", "git branch -D try":
        assert (decision(scene, command), decision(scene, command, *TWO)) == ("allow", "ask")


@pytest.mark.parametrize(
    ("save", "drop"), [("git stash -q", "git stash drop"), ("git commit -qam all", "git reset --hard HEAD~1")]
)
def test_not_those_that_took_in_the_persons_edits(scene, save, drop):
    scene.bash("echo mine >> README.md", check=True)
    assert decision(scene, f"{save}; {drop}") == "ask"
    scene.run(save, *ONE, check=True)
    assert decision(scene, drop) == "ask"


def test_not_the_persons_commits_once_rewritten_nor_their_stash_once_renumbered(scene):
    scene.bash(
        "git switch -qc theirs && git commit -q --allow-empty -m theirs && git switch -q -", check=True
    )
    scene.run("echo 1 > a.txt && git add a.txt && git commit -qm a", *ONE, check=True)
    scene.run("git switch -q theirs && git rebase -q main && git switch -q main", *ONE, check=True)
    assert decision(scene, "git branch -D theirs") == "ask"
    scene.bash("echo mine >> README.md && git stash -q", check=True)
    for command in "echo 2 >> a.txt", "git stash -q":
        scene.run(command, *ONE, check=True)
    assert (decision(scene, "git stash drop"), decision(scene, "git stash pop && git stash drop")) == (
        "allow",
        "ask",
    )


def test_a_lease_covers_only_its_own_commits(scene):
    scene.bash(
        "git init -q --bare ~/remote.git && git remote remove origin; git remote add origin ~/remote.git"
        " && git switch -qc topic && git push -qu origin topic",
        check=True,
    )
    push = "git push --force-with-lease"
    scene.run("echo 1 > a.txt && git add a.txt && git commit -qm a && git push -q", *ONE, check=True)
    scene.run("git commit -q --amend -m better", *ONE, check=True)
    assert decision(scene, push) == "allow"
    assert decision(scene, "git push --force") == decision(scene, f"git fetch && {push}") == "ask"
    scene.bash(
        f"{push} -q && git commit -q --allow-empty -m theirs && git push -q && git reset -q HEAD~1",
        check=True,
    )
    assert decision(scene, push) == "ask"


def test_pkill_of_its_own_job(scene):
    assert scene.run("pkill sleep", *ONE).returncode == 126
    scene.run("sleep 600 >/dev/null 2>&1 &", *ONE, check=True)
    assert scene.run("pkill sleep", *TWO).returncode == 126
    scene.run("pkill sleep", *ONE, check=True)


def test_reverting_its_edit_of_3000_files(scene):
    scene.bash(
        "mkdir many && for n in {1..3000}; do echo $n > many/$n; done; git add many; git commit -qm many",
        check=True,
    )
    scene.run("sed -i s/$/!/ many/*", *ONE, check=True)
    verdict = scene.verdict("git checkout -- many", *ONE)
    assert verdict["decision"] == "allow", verdict["reason"]
    scene.bash("echo mine >> many/7", check=True)
    assert "edits to many/7" in scene.verdict("git checkout -- many", *ONE)["reason"]


def test_a_request_for_a_loss_serves_once(scene):
    said = (*ONE, "--intent", "Discard the changes to README.md.")
    for status in 0, 126:
        scene.bash("echo mine >> README.md", check=True)
        assert scene.run("git checkout -- README.md", *said).returncode == status


def test_the_first_worktree_in_the_clients_folder(scene):
    scene.run("git worktree add -q .claude/worktrees/x", *ONE, check=True)
    scene.run("echo 1 > .claude/worktrees/x/new.txt", *ONE, check=True)
    assert scene.path(".claude/worktrees/x/README.md").exists()
    assert scene.run("echo {} > .claude/settings.json", *ONE).returncode == 126


def test_a_chain_of_workspace_builds_is_not_too_large(scene):
    chain = " && ".join(f"npm run build -w @shop/part{number}" for number in range(7))
    scene.write("package.json", json.dumps({"scripts": {"build": chain}}))
    assert decision(scene, "npm run build") == "allow"
