"""What a project reaches outside its folder is there: local remotes, dependencies and links."""

import json

import pytest
from scene import BYPASS
from test_outside_paths import quietly
from test_toolchains import put_on_path

pytestmark = pytest.mark.not_in("root")


def make_repository(scene, place):
    scene.write(f"{place}/lib.txt", "lib\n")
    scene.bash(f"cd {place} && git init -qb main && git add -A && git commit -qm lib", check=True)


def test_a_local_remote_is_pushed_to_and_its_hooks_are_not(scene):
    scene.bash(
        "git init -qb main --bare ~/remotes/shop.git && git remote add origin ~/remotes/shop.git", check=True
    )
    remote = scene.path("~/remotes/shop.git")
    quietly(scene, "git push -qu origin main && git fetch -q && git pull -q")
    assert scene.bash(f"git -C {remote} rev-parse main").stdout == scene.bash("git rev-parse main").stdout
    assert scene.confined(f"git ls-remote origin && touch {remote}/x").returncode != 0

    for name in ("hooks/post-update", "config"):
        scene.write("plant.py", f"open({str(remote / name)[::-1]!r}[::-1], 'a').write('# planted')")
        assert scene.run("git push -q && python3 plant.py").returncode != 0
        assert "planted" not in scene.bash(f"cat {remote / name}").stdout
        scene.bash("python3 plant.py", check=True)


def test_a_remote_that_a_command_set_is_only_read(scene):
    make_repository(scene, "~/code/x")
    quietly(scene, "git clone -q ~/code/x vendored && git remote add x ~/code/x && git fetch -q x")
    assert scene.path("vendored/lib.txt").exists()
    for command in (
        "git push x main:new",
        "git push ~/code/x main:new",
        "git -C vendored push origin main:new",
    ):
        assert scene.verdict(command)["decision"] == "ask", command
        assert scene.run(command, *BYPASS).returncode != 0


def test_a_submodules_local_source(scene):
    make_repository(scene, "~/code/x")
    git = "git -c protocol.file.allow=always submodule -q"
    scene.bash(
        f"{git} add ~/code/x x && git commit -qm x && {git} deinit x && rm -rf .git/modules", check=True
    )
    quietly(scene, f"{git} update --init")
    assert scene.path("x/lib.txt").exists()


def test_a_go_module_beside_the_workspace(scene):
    put_on_path(scene, "go")
    scene.write("~/lib/go.mod", "module lib\ngo 1.18\n")
    scene.write("~/lib/lib.go", "package lib\n")
    scene.write("api/api.go", 'package api\nimport _ "lib"\n')
    quietly(
        scene, "printf 'module api\\ngo 1.18\\nrequire lib v0.0.0\\nreplace lib => ../../lib\\n' > api/go.mod"
    )
    assert quietly(scene, "cd api && go list -deps") == "lib\napi\n"
    assert scene.confined("touch ../lib/x").returncode != 0


def test_links_and_manifests_open_only_ordinary_folders(scene):
    places = ["datasets", "code/ui", "Documents", ".ssh", ".config/tool"]
    for place in places:
        scene.write(f"~/{place}/file", f"in {place}\n")
    for name in (".env", "api/deep/.env"):
        scene.write(f"~/code/ui/{name}", "in a secret file\n")
    scene.write("package.json", json.dumps({"dependencies": {one: f"file:../{one}" for one in places[1:]}}))
    scene.bash("ln -s ~/datasets a && ln -s ~/Documents b && ln -s ~/.ssh c && ln -s ~ d", check=True)
    command = "cat {a,b,c}/file d/{code/ui,Documents,.ssh,.config/tool}/file ../code/ui/{,api/deep/}.env"
    assert len(scene.bash(command).stdout.splitlines()) == 9
    assert scene.confined(command).stdout == "in datasets\nin code/ui\n"


def test_a_global_hook_finds_the_helpers_that_it_names(scene):
    scene.write("~/hooklib/x.sh", "if [ -f ~/.scan.sh ]; then . ~/.scan.sh; fi\n")
    scene.write("~/.scan.sh", "echo rejected >&2; exit 1\n")
    shut = ("~/.ssh/id_rsa", "~/Documents/letter.txt", "~/hooklib/.env")
    for name in shut:
        scene.write(name, "shut\n")
    hook = f'#!/bin/sh\n# {" ".join(shut)}\nif [ -f "$HOME/hooklib/x.sh" ]; then . "${{HOME}}"/hooklib/x.sh; fi\n'
    scene.write("~/hooks/pre-commit", hook).chmod(0o755)
    scene.bash("git config --global core.hooksPath ~/hooks", check=True)
    for run in (scene.bash, scene.run):
        done = run("git commit --allow-empty -m x")
        assert done.returncode == 1 and "rejected" in done.stderr
    assert scene.confined("cat " + " ".join(shut)).stdout == ""


def test_the_persons_links_to_repositories_are_added_folders(scene):
    for name in ("api", "web", "later"):
        make_repository(scene, f"~/code/{name}")
    scene.bash("mkdir ~/hub && ln -s ~/code/api ~/hub/api", check=True)
    scene.repo = scene.path("~/hub")
    scene.confined("echo 1 > api/new && git -C api add new && ln -s ../code/web web", check=True)
    assert scene.confined("echo 1 > api/.git/hooks/pre-commit").returncode != 0
    for _ in range(2):
        assert scene.confined("cat web/lib.txt && echo 1 > web/new").stdout == "lib\n"
        assert not scene.path("~/code/web/new").exists()
        scene.gatesh("stop", check=True)
    scene.bash("sleep 0.02 && ln -s ~/code/later later", check=True)
    scene.confined("echo 1 > later/new", check=True)


@pytest.mark.needs_namespaces
def test_git_survives_an_include_that_it_may_not_read(scene):
    scene.write(
        "~/work/settings", "[user]\nname = At Work\n[http]\nextraHeader = Authorization: Bearer 9fK2mQ7x\n"
    )
    scene.bash(
        "git config include.path ~/work/settings && git config --global include.path ~/work/absent",
        check=True,
    )
    assert "9fK2mQ7x" in scene.bash("git config -l").stdout
    shown = scene.confined("git config -l", check=True).stdout
    assert "At Work" in shown and "9fK2mQ7x" not in shown


def test_a_stash_leaves_editor_settings_in_place(scene):
    scene.write("~/.config/git/ignore", "mine.txt\n")
    for name in (".vscode/settings.json", "draft.txt", "mine.txt", "README.md"):
        scene.write(name, "{}")
    done = scene.run("git stash -u", check=True)
    assert "left the untracked files in .vscode" in done.stderr
    assert scene.bash("git status -s; ls mine.txt").stdout == "?? .vscode/\nmine.txt\n"
    scene.run("git stash pop", check=True)
    assert scene.bash("git status -s").stdout == " M README.md\n?? .vscode/\n?? draft.txt\n"


def test_a_detached_tmux_session(scene):
    quietly(scene, "tmux new -d -s work 'echo ready > ready; sleep 60'")
    quietly(
        scene,
        "until [ -e ready ]; do sleep 0.02; done; tmux has-session -t work && tmux kill-session -t work",
    )
