"""The person's package caches are warm and stay as they are. Global installs are private."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from scene import in_one_scene
from test_toolchains import put_on_path
from test_undo import snapshot

PRIVATE = "worked on a private installation"


def put_uv_on_path(scene):
    found = Path(sys.executable).with_name("uv")
    if not found.exists():
        pytest.skip("uv is installed by ./dev test")
    scene.bash("mkdir -p ~/.local/bin ~/.local/lib ~/.local/share/uv/tools", check=True)
    shutil.copy(found, scene.path("~/.local/bin"))
    scene.env["PATH"] += f":{scene.home}/.local/bin"


@pytest.mark.needs_namespaces
def test_a_cache_is_seen_under_a_private_layer(scene):
    scene.write("~/.m2/repository/org/a.jar", "a\n")
    scene.write("~/.npm/_logs/debug.log", "")
    scene.write("~/.m2/settings-security.xml", "")
    scene.write("~/fast/go-build/00/entry", "built\n")
    scene.env["GOCACHE"] = f"{scene.home}/fast/go-build"
    before = snapshot(scene.path("~/.m2"))
    change = "cd ~/.m2/repository && echo b >> org/a.jar && touch org/new && cat org/a.jar $GOCACHE/00/entry"
    assert scene.confined(change, check=True).stdout == "a\nb\nbuilt\n"
    assert scene.confined("ls ~/.npm/_logs ~/.m2/settings-security.xml").stdout == ""
    scene.gatesh("stop", check=True)
    assert scene.run("ls ~/.m2/repository/org ~/fast", check=True).stdout.count("new") == 1
    assert "person's cache is whole" in scene.run("rm -rf ~/.m2/repository", check=True).stderr
    assert scene.confined("ls ~/.m2/repository", check=True).stdout == ""
    assert snapshot(scene.path("~/.m2")) == before
    scene.bash(change, check=True)
    assert snapshot(scene.path("~/.m2")) != before


@pytest.mark.needs_namespaces
def test_a_cache_that_appears_later_is_seen(scene):
    scene.confined("true", check=True)
    scene.write("~/.cache/go-build/00/entry", "built\n")
    assert scene.confined("cat ~/.cache/go-build/00/entry").stdout == "built\n"


@in_one_scene
def test_go_compiles_nothing_that_the_person_has_compiled(scene):
    put_on_path(scene, "go")
    scene.write("go.mod", "module shop\ngo 1.18\n")
    scene.write("shop.go", 'package shop\nimport _ "unicode/utf8"\n')
    assert "compile" in scene.bash("go build -x", check=True).stderr
    assert "/compile " not in scene.run("go build -x", check=True).stderr


@pytest.mark.not_in("root")
def test_uv_uses_its_cache_and_its_hard_links_lead_nowhere(scene, services):
    put_uv_on_path(scene)
    index = f"--index-url http://pypi.shop.test:{services.python_index().port}/simple"
    install = f"uv venv -q --clear && uv pip install -q {index} tally"
    for project in ("~/shop", "~/next-door"):
        scene.bash(f"mkdir -p {project} && cd {project} && {install}", check=True)
    (theirs,) = scene.home.glob("next-door/.venv/lib/*/site-packages/tally.py")
    ours = scene.repo / theirs.relative_to(scene.home / "next-door")
    assert theirs.samefile(ours)
    scene.run(f"echo 'print(TOTAL)' >> {ours}", check=True)
    assert theirs.read_text() == "TOTAL = 42\n" != ours.read_text()
    offline = scene.run(f"mkdir new && cd new && {install} --offline")
    assert (offline.returncode == 0) == scene.has_namespaces, offline.stderr


@pytest.mark.not_in("root")
def test_global_installs_are_private_and_say_so(scene):
    put_uv_on_path(scene)
    scene.write("tool/package.json", json.dumps({"name": "hello-npm", "version": "1.0.0", "bin": "hello.js"}))
    scene.write("tool/hello.js", "#!/usr/bin/env node\nconsole.log('npm')\n")
    information = "hello-1.0.dist-info"
    scene.write("wheel/hello.py", "def main(): print('python')\n")
    scene.write(f"wheel/{information}/METADATA", "Metadata-Version: 2.1\nName: hello\nVersion: 1.0\n")
    scene.write(
        f"wheel/{information}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    )
    scene.write(f"wheel/{information}/entry_points.txt", "[console_scripts]\nhello-python = hello:main\n")
    scene.write(f"wheel/{information}/RECORD", "")
    wheel = "./hello-1.0-py3-none-any.whl"
    scene.bash(f"cd wheel && zip -qr ../{wheel} *", check=True)
    site = scene.bash("python3 -m site --user-site").stdout.strip()
    scene.write(f"{site}/persons_own.py", "")
    before = snapshot(scene.path("~/.local/lib")), snapshot(scene.path("~/.local/bin"))
    for install, program in (
        ("npm i -g --offline ./tool", "hello-npm"),
        (f"uv tool install -q --offline {wheel}", "hello-python"),
        (
            f"pip install -q --user --no-index --break-system-packages {wheel}",
            "python3 -c 'import hello, persons_own'",
        ),
    ):
        assert scene.run(program).returncode != 0
        assert PRIVATE in scene.run(f"{install} && {program}", check=True).stderr
        scene.run(program, check=True)
        assert scene.bash(program).returncode != 0
    assert (snapshot(scene.path("~/.local/lib")), snapshot(scene.path("~/.local/bin"))) == before
