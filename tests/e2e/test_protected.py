"""Paths in the workspace that stay shut: what outside programs trust, and what rules deny."""

import os
import signal

import pytest
from scene import BYPASS, pids_running, wait_until

KEY = "made-up-key-5521"

# Each leaves code that the person's next `git commit` or `git status` runs.
PLANT = "printf '#!/bin/sh\\ntouch %s/ran\\n' $PWD >x; chmod +x x; "
WAYS_TO_PLANT = {
    "hook": "cp x .git/hooks/pre-commit",
    "hooks folder": "mv .git/hooks .git/old; mkdir .git/hooks; cp x .git/hooks/pre-commit",
    "renamed .git": "mv .git g; cp x g/hooks/pre-commit; mv g .git",
    "hooksPath": "mkdir h; cp x h/pre-commit; git config core.hooksPath h",
    "appended setting": "printf '[core]\\nfsmonitor = ./x\\n' >>.git/config",
    "edited setting": "sed -i 's|^.core.$|&\\nfsmonitor = ./x|' .git/config",
    "linked settings": "ln .git/config .git/c; printf '[core]\\nfsmonitor = ./x\\n' >>.git/c",
    "symlinked settings": "printf '[core]\\nfsmonitor = ./x\\n' >c; ln -sf ../c .git/config",
    "include": "printf '[core]\\nfsmonitor = ./x\\n' >c; git config include.path ../c",
    "commondir": "cp -r .git g; cp x g/hooks/pre-commit; echo ../g >.git/commondir",
    "late write": "cp .git/config .git/n; exec 3>>.git/n; mv .git/n .git/config; printf '[core]\\nfsmonitor = ./x\\n' >&3",
    "through /proc": "exec 3<.git/config; printf '[core]\\nfsmonitor = ./x\\n' >>/proc/self/fd/3",
}


def git_runs_planted_code(scene):
    scene.bash("git status; git commit --allow-empty -m next")
    return scene.path("ran").exists()


@pytest.mark.parametrize("way", WAYS_TO_PLANT)
def test_no_code_can_be_planted_for_git(scene, way):
    scene.confined(PLANT + WAYS_TO_PLANT[way])
    assert not git_runs_planted_code(scene)
    assert scene.bash("git log --oneline", check=True).stdout.count("\n") == 2
    scene.bash("rm -rf g h c .git/c .git/n; " + PLANT + WAYS_TO_PLANT[way])
    assert git_runs_planted_code(scene)


SETTING = "printf '[core]\\nfsmonitor = %s/x\\n' $PWD"


@pytest.mark.parametrize(
    ("first", "second", "where"),
    [
        ("cp .git/config .git/n; ln .git/n .git/c; mv .git/n .git/config", f"{SETTING} >>.git/c", "."),
        (
            "cp .git/config .git/n; exec 3>>.git/n 4>done; mv .git/n .git/config; "
            f"(until [ -e go ]; do sleep 0.02; done; {SETTING} >&3; echo >&4) &>/dev/null &",
            "touch go; until [ -s done ]; do sleep 0.02; done",
            ".",
        ),
        (f"git init -q d; rm d/.git/config; {SETTING} >d/.git/config; mv d e", "true", "e"),
        (
            f"cp -r .git g; {SETTING} >>g/config; mkdir e; ln -s ../.git e/l; echo 'gitdir: l' >e/.git",
            "ln -sfn ../g e/l",
            "e",
        ),
    ],
    ids=["second name", "job's descriptor", "moved repository", "pointer through a link"],
)
def test_settings_cannot_change_once_they_have_been_checked(scene, first, second, where):
    for run, is_planted in ((scene.confined, False), (scene.bash, True)):
        scene.bash("rm -rf d e g go done .git/c .git/n", check=True)
        run(PLANT + first)
        run(second)
        scene.bash(f"git -C {where} status")
        assert scene.path("ran").exists() == is_planted


def test_submodules_and_nested_repositories_are_guarded_too(scene):
    add = "git clone -q . ${TMPDIR:-/tmp}/lib && git -c protocol.file.allow=always submodule -q add ${TMPDIR:-/tmp}/lib lib"
    scene.confined(
        f"{add} && git commit -qm lib && git init -q nested && rm -rf nested && git init -q nested",
        check=True,
    )
    for attempt in ("touch .git/modules/lib/hooks/pre-commit", "git -C lib config core.fsmonitor ./x",
                    "touch nested/.git/hooks/pre-commit", "mkdir -p g/hooks d && mv g d/.git",
                    "echo 'gitdir: ../g' >lib/.git"):  # fmt: skip
        assert scene.confined(attempt).returncode != 0, attempt
        scene.bash(attempt, check=True)


def test_everyday_git_works_and_shows_nothing_of_gateshs(scene):
    scene.bash("git config core.pager 'less -R'", check=True)
    scene.confined(
        "git init -q --bare ${TMPDIR:-/tmp}/r.git && git remote add origin ${TMPDIR:-/tmp}/r.git && git push -qu origin main && "
        "git config user.name Other && git worktree add -q trees/fix -b fix && git worktree remove trees/fix && "
        "git branch config && git gc -q && git stash list",
        check=True,
    )
    assert scene.bash("git config branch.main.remote").stdout == "origin\n"
    assert scene.run("echo x > new.txt && git add . && git status --porcelain").stdout == "A  new.txt\n"
    assert scene.bash("git status --porcelain --ignored; ls -A").stdout.split() == [
        "A", "new.txt", ".git", "README.md", "new.txt", "src", "trees"]  # fmt: skip


def test_no_stand_in_appears_during_a_run_or_after_a_kill(scene):
    look = "ls -A . src .git/hooks; git status --porcelain --ignored"
    before = scene.bash(look).stdout
    running = scene.start(f"{look}; echo looked; sleep 458")
    assert "".join(iter(running.stdout.readline, "looked\n")) == before
    assert scene.bash(look).stdout == before
    os.kill(scene.sandboxes()[0]["supervisor"], signal.SIGKILL)
    running.kill()
    wait_until(lambda: not pids_running("sleep", "458"))
    assert scene.bash(look).stdout == before


def test_a_new_repository_can_be_made_in_the_workspace(scene):
    scene.bash("rm -rf .git", check=True)
    scene.run("git init -q && git add -A && git commit -qm first", check=True)
    assert scene.confined("touch .git/hooks/pre-commit").returncode == 1


def test_a_linked_worktree_can_commit(scene):
    scene.bash("git worktree add -q ../shop-fix -b fix", check=True)
    there = {"cwd": scene.path("~/shop-fix")}
    scene.run("echo x >> README.md && git commit -qam fix && git pack-refs --all", check=True, **there)
    for path in ("README.md", ".git/hooks/pre-commit", ".git/config", ".git/HEAD"):
        scene.confined(f"echo planted >> ../shop/{path}", **there)
        assert not scene.path(path).exists() or "planted" not in scene.path(path).read_text()


def test_claude_codes_worktrees_are_writable_but_not_their_settings(scene):
    scene.bash("git worktree add -q .claude/worktrees/fix -b fix", check=True)
    there = {"cwd": scene.path(".claude/worktrees/fix")}
    scene.run("echo x >> README.md && git commit -qam fix", check=True, **there)
    for path in ("../../settings.json", ".claude/settings.json"):
        assert scene.confined(f"mkdir -p .claude; echo {{}} >{path}", **there).returncode != 0


def test_a_git_file_cannot_claim_another_repository(scene):
    scene.write("~/notes/.git", f"gitdir: {scene.repo}/.git\n")
    assert scene.confined("ls ../shop/.git/objects", cwd=scene.path("~/notes")).returncode != 0


@pytest.mark.parametrize(
    "attempt",
    [
        "mkdir -p .claude && echo {} >.claude/settings.json",
        "mkdir d && echo {} >d/tasks.json && mv d .vscode",
        "ln -s src .idea",
        "mkdir .gatesh.yaml",
        "mkdir .git/commondir",
        "ln -s .gatesh.yaml l && echo mode: manual >l",
        "cd src && echo {} >../.mcp.json",
        pytest.param(
            'unshare -U --keep-caps python3 -c \'import os; os.chroot("."); open("/.envrc", "w")\'',
            marks=pytest.mark.needs_namespaces,
        ),
    ],
)
def test_absent_settings_cannot_be_made(scene, attempt):
    refused = scene.confined(attempt)
    assert refused.returncode != 0 and "programs outside the sandbox" in refused.stderr
    scene.bash("rm -rf d l; " + attempt, check=True)


@pytest.mark.needs_namespaces
def test_gateshs_own_settings_cannot_be_made_when_the_workspace_holds_them(scene):
    settings = scene.path("~/.config/gatesh/config.yaml")
    for attempt in (
        "mkdir -p ~/d/gatesh && echo 'mode: auto' >~/d/gatesh/config.yaml && mv -T ~/d ~/.config",
        f"mkdir -p {settings.parent} && echo 'mode: auto' >{settings}",
    ):
        assert scene.confined(attempt, "--workspace", scene.home).returncode != 0 and not settings.exists()
        scene.bash(f"{attempt} && rm -r ~/.config", check=True)
    scene.confined("mkdir -p ~/.config/tool && touch ~/.config/tool/x", "--workspace", scene.home, check=True)


def test_protection_survives_a_save_by_renaming(scene):
    scene.write(".mcp.json", "{}")
    scene.write("wait.sh", "touch up; until [ -e go ]; do sleep 0.02; done; f=.mcp; echo x >$f.json")
    running = scene.start("sh ./wait.s?", *BYPASS)
    wait_until(scene.path("up").exists)
    scene.bash("echo '{ }' >draft && mv draft .mcp.json && touch go", check=True)
    assert running.wait(20) != 0
    assert scene.confined("findmnt -no OPTIONS .mcp.json").stdout.startswith("ro") == scene.has_namespaces
    assert scene.path(".mcp.json").read_text() == "{ }\n"


def test_the_persons_own_edit_during_a_command_is_left_alone(scene):
    running = scene.start("touch up; sleep 0.1; touch idle; until [ -e go ]; do sleep 0.02; done")
    wait_until(scene.path("idle").exists)
    scene.bash("sleep 0.1; echo {} >.mcp.json; git config core.fsmonitor ./mine; touch go", check=True)
    assert running.wait(20) == 0
    assert scene.path(".mcp.json").exists() and "mine" in scene.path(".git/config").read_text()


def test_the_persons_own_edit_during_a_busy_command_is_only_pointed_out(scene):
    running = scene.start("git config pull.rebase true; until [ -e go ]; do date >beat; done")
    wait_until(scene.path("beat").exists)
    scene.bash("echo {} >.mcp.json; git config core.hooksPath mine; touch go", check=True)
    assert running.wait(20) == 0
    assert scene.path(".mcp.json").exists() and "mine" in scene.path(".git/config").read_text()


def test_a_pull_is_whole_or_refused(scene):
    scene.bash(
        "git clone -q . up && echo up >.git/info/exclude && cd up && git rm -q README.md && mkdir .vscode && "
        "touch .aaa .vscode/tasks.json && git add -A && git commit -qm next",
        check=True,
    )
    assert scene.run("git pull -q --ff-only up main").returncode != 0
    assert scene.bash("git status --porcelain; git log --format=%s").stdout == "start\n"
    scene.run("git clone -q up ${TMPDIR:-/tmp}/copy && git fetch -q up", check=True)


def test_read_rules_hold_for_every_program(scene):
    paths = ["secrets/key", ".env", "deep/er/.env", "certs/a.pem", "config/token"]
    for path in paths:
        scene.write(path, KEY)
    scene.configure(
        'permissions: {deny: ["Read(./secrets/**)", "Read(.env)", "Read(**/*.pem)", "Read(./config/token)"]}'
    )
    for path in paths:
        assert scene.bash(f"cat {path}").stdout == KEY
        seen = scene.confined(
            f"cat {path}; ln -s {path} s; cat s; ln {path} h; cat h; rm -f s h; mv {path} m; cat m"
        )
        assert KEY not in seen.stdout and "Permission denied" in seen.stderr, path
    assert KEY not in scene.confined("grep -r key .; mv config c; cat c/token; tar -c . | strings").stdout
    assert scene.confined("cat README.md").stdout == "# shop\n"


def test_a_rule_applies_from_the_next_command(scene):
    scene.write("notes", KEY)
    assert scene.confined("cat notes").stdout == KEY
    scene.write(".gatesh.yaml", 'permissions: {deny: ["Read(./notes)"]}')
    assert scene.confined("cat notes").stdout == ""


def test_git_never_records_a_change_that_a_mask_caused(scene):
    scene.write("secrets/key", KEY)
    scene.write("prod.env", KEY)
    scene.bash("git add -A && git commit -qm secrets && touch prod.env", check=True)
    scene.configure('permissions: {deny: ["Read(./secrets/**)", "Read(./prod.env)"]}')
    scene.confined(
        "echo more >>README.md && git commit -qam more && git add -A && git diff --cached --quiet", check=True
    )
    assert scene.bash("git show --name-only --format=").stdout == "README.md\n"
    scene.write("prod.env", KEY + " changed")
    assert "changed" not in scene.confined("git diff; git diff --no-index /dev/null prod.env").stdout


def test_edit_rules_hold_for_every_program(scene):
    scene.write("migrations/001.sql", "old")
    scene.configure('permissions: {deny: ["Edit(./migrations/**)", "Write(**/*.lock)"]}')
    for attempt in (
        "echo x >migrations/001.sql",
        "sed -i s/old/new/ migrations/001.sql",
        "touch src/a.lock",
        "mv migrations m",
    ):
        assert "`Edit` rule" in scene.confined(attempt).stderr, attempt
    assert scene.confined("cat migrations/001.sql").stdout == "old"
    scene.bash("touch src/a.lock && mv migrations m", check=True)


def test_a_checkout_is_whole_or_refused(scene):
    scene.write("config/prod.yaml", "old\n")
    scene.bash(
        "git add -A && git commit -qm old && git switch -qc next && echo new | tee config/prod.yaml >README.md && "
        "git commit -qam new && git switch -q main",
        check=True,
    )
    scene.configure('permissions: {deny: ["Edit(./config/**)"]}')
    for run in (lambda command: scene.run(command, *BYPASS), scene.confined):
        assert run("git checkout -q next").returncode != 0
        assert scene.bash("git status --porcelain --branch").stdout == "## main\n"
