"""What a command may leave in the settings that the person's own git reads."""

import pytest
from scene import in_one_scene

ELSEWHERE = "${TMPDIR:-/tmp}"


def test_no_setting_adds_a_step_to_the_persons_next_rebase(scene):
    scene.bash("git branch base && git commit -q --allow-empty -m more", check=True)
    plant = "git config rebase.instructionFormat '%s%nexec touch ran'"
    rebase = "git -c sequence.editor=true rebase -qi --force-rebase base"
    assert scene.verdict(plant)["decision"] == "ask"
    assert "refused to set `rebase.instructionformat`" in scene.confined(plant).stderr
    scene.bash(rebase, check=True)
    assert not scene.path("ran").exists()
    scene.bash(f"{plant} && {rebase}", check=True)
    assert scene.path("ran").exists()


@in_one_scene
@pytest.mark.parametrize(
    "work",
    [
        "git config pull.rebase true && git config rebase.autoStash true && git config core.autocrlf input",
        "git remote add --no-tags -t main up https://git.test/a.git && git remote rename up base && "
        "git remote set-url --push base git@git.test:a.git && git remote remove base",
        "git branch -m trunk && git branch -c copy && git branch --set-upstream-to trunk copy",
        "git sparse-checkout set --sparse-index src && git sparse-checkout disable",
        "git worktree add -q trees/a && git -C trees/a sparse-checkout set src",
        "git clone -q --depth 1 --filter=blob:none --sparse --no-tags file://$PWD part",
        f"git clone -q . {ELSEWHERE}/lib && git -c protocol.file.allow=always submodule -q add -b main "
        f"{ELSEWHERE}/lib && git commit -qm lib && git submodule -q sync && "
        "git -c protocol.file.allow=always clone -q --recurse-submodules . whole && git submodule deinit lib",
    ],
    ids=["config", "remotes", "branches", "sparse", "worktrees", "partial clone", "submodules"],
)
def test_everyday_git_meets_no_refusal(scene, work):
    scene.bash("git config branch.main.another-tools-note x", check=True)
    assert "gatesh:" not in scene.confined(work, check=True).stderr
