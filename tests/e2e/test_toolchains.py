"""Real toolchains do a day's work under the default profile, against registries that the tests start."""

import hashlib
import io
import json
import os
import re
import shutil
import tarfile
import urllib.request
from pathlib import Path

import pytest
from scene import PROJECT, free_port, wait_until
from services import TOKEN, is_listening, need, zipped

# Once each is enough, and as the user who would run them.
pytestmark = pytest.mark.parametrize("scene", ["user"], indirect=True)

PNPM = PROJECT / "build-checks/pnpm/node_modules"

# What husky's `prepare` does.
INSTALLS_HOOKS = """
const fs = require('fs')
if (!require('child_process').spawnSync('git', ['config', 'core.hooksPath', '.husky/_']).status) {
  fs.rmSync('.husky/_/husky.sh', {force: true})
  fs.mkdirSync('.husky/_', {recursive: true})
  fs.writeFileSync('.husky/_/pre-commit', 'true', {mode: 0o755})
}
"""


def put_on_path(scene, program):
    """For a toolchain that is installed elsewhere than in the system's folders."""
    if program == "pnpm" and PNPM.exists():
        # Not every user can read the checkout.
        scene.bash("mkdir -p ~/.local/lib", check=True)
        shutil.copytree(PNPM, scene.home / ".local/lib/node_modules", symlinks=True)
        found = scene.home / ".local/lib/node_modules/.bin/pnpm"
    else:
        found = shutil.which(program, path=scene.env["PATH"] + ":/usr/local/go/bin") or shutil.which(program)
    if not found or scene.execute(["test", "-x", found]).returncode != 0:
        pytest.skip(f"{program} is not installed for every user")
    scene.env["PATH"] += ":" + os.path.dirname(found)


def works(scene, command):
    done = scene.run(command)
    assert done.returncode == 0 and "gatesh:" not in done.stderr, (done.stdout, done.stderr)
    return done.stdout


@pytest.mark.parametrize("manager", ["npm", "pnpm"])
def test_install_from_a_private_registry_and_test(scene, services, manager):
    put_on_path(scene, manager)
    services.npm_registry({"tally": ({}, {"index.js": "module.exports = 42"})}, TOKEN)
    scripts = {"test": "node -p \"require('tally')\""}
    scene.write("package.json", json.dumps({"scripts": scripts, "dependencies": {"tally": "1"}}))
    assert "42" in works(scene, f"{manager} install && {manager} test")
    assert not scene.path("~/.npm").exists()
    scene.bash("git clean -qfdx node_modules && git init -q ~/second", check=True)
    # The download host is now known, everywhere.
    assert "files.shop.test" in scene.gatesh("check", "-c", "npm install", cwd=scene.home / "second").stdout
    works(scene, f"{manager} install --offline")


def test_pnpm_changes_what_the_person_installed(scene, services):
    put_on_path(scene, "pnpm")
    services.npm_registry({name: ({}, {"index.js": ""}) for name in ("tally", "pad")})
    scene.write("package.json", json.dumps({"dependencies": {"tally": "1"}}))
    scene.bash("pnpm install", check=True)
    works(scene, "pnpm add pad")
    scene.bash("pnpm remove tally && test -e node_modules/pad/index.js", check=True)


@pytest.mark.parametrize("hooks_are_set_up", [False, True])
def test_a_prepare_script_that_installs_hooks(scene, services, hooks_are_set_up):
    need("npm")
    services.npm_registry(
        {"husky": ({"bin": {"husky": "bin.js"}}, {"bin.js": "#!/usr/bin/env node" + INSTALLS_HOOKS})}
    )
    scene.write(
        "package.json", json.dumps({"scripts": {"prepare": "husky"}, "devDependencies": {"husky": "1"}})
    )
    if hooks_are_set_up:
        scene.write(".husky/_/pre-commit", "the person's")
        scene.bash("git config core.hooksPath .husky/_", check=True)
    settings = scene.path(".git/config").read_text()
    for _ in range(2):
        said = scene.run("npm install", check=True).stderr
        assert said.count("gatesh:") == said.count("were left as they are") == int(hooks_are_set_up), said
    assert scene.path(".git/config").read_text() == settings
    assert not hooks_are_set_up or scene.path(".husky/_/pre-commit").read_text() == "the person's"


def test_venv_pip_and_pytest(scene, services):
    services.python_index()
    scene.write("test_tally.py", "import tally\ndef test_total(): assert tally.TOTAL == 42\n")
    works(scene, "python3 -m venv --system-site-packages --without-pip .venv")
    if scene.bash(".venv/bin/python -m pip --version").returncode != 0:
        pytest.skip("pip is not installed")
    assert "1 passed" in works(
        scene, ". .venv/bin/activate && python -m pip install -q tally && python -m pytest -q"
    )


def test_a_private_index_goes_to_the_persons_pip_and_asks_for_any_other(scene, services):
    need("pip")
    services.python_index(password=True)
    works(scene, "pip download -q -d /tmp/wheels tally")
    assert TOKEN not in scene.confined("cat ~/.config/pip/pip.conf", check=True).stdout
    command = "python3 -m pip download -q -d /tmp/more tally"
    scene.gatesh(
        "approve", re.search(r"gatesh approve (\w+)", scene.run(command).stderr)[1], "--always", check=True
    )
    works(scene, command)
    works(scene, command)


def test_cargo_build(scene, services):
    put_on_path(scene, "cargo")
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, text in {
            "Cargo.toml": '[package]\nname="tally"\nversion="1.0.0"',
            "src/lib.rs": "",
        }.items():
            entry = tarfile.TarInfo("tally-1.0.0/" + name)
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    crate = packed.getvalue()
    files = services.web(lambda _: (200, crate))
    listing = {
        "name": "tally",
        "vers": "1.0.0",
        "deps": [],
        "features": {},
        "cksum": hashlib.sha256(crate).hexdigest(),
    }
    settings = {"dl": f"http://files.shop.test:{files.port}"}
    index = services.web(lambda request: (200, settings if "config" in request.path else listing))
    scene.write(
        "~/.cargo/config.toml", f'[registries.shop]\nindex = "sparse+http://other.shop.test:{index.port}/"\n'
    )
    scene.write(
        "Cargo.toml",
        '[package]\nname="shop"\nversion="0.1.0"\n[dependencies]\ntally={version="1",registry="shop"}',
    )
    scene.write("src/main.rs", 'extern crate tally; fn main() { println!("built"); }')
    assert works(scene, "cargo build -q && target/debug/shop") == "built\n"


def test_go_fetches_a_module(scene, services):
    put_on_path(scene, "go")
    module = "module shop.test/tally\n"
    answers = {
        "info": {"Version": "v1.0.0"},
        "mod": module.encode(),
        "zip": zipped(
            {"shop.test/tally@v1.0.0/go.mod": module, "shop.test/tally@v1.0.0/t.go": "package tally"}
        ),
    }
    proxy = services.web(lambda request: (200, answers[request.path.rpartition(".")[2]]))
    scene.write("~/.config/go/env", f"GOPROXY=http://other.shop.test:{proxy.port}\nGOSUMDB=off\n")
    scene.write("go.mod", "module shop\ngo 1.18\nrequire shop.test/tally v1.0.0\n")
    scene.write("shop.go", 'package shop\nimport _ "shop.test/tally"\n')
    works(scene, "go mod download shop.test/tally && go build")
    assert not scene.path("~/go").exists()


def test_a_version_managers_shim_runs_and_cannot_be_changed(scene):
    scene.write("~/.pyenv/versions/9/bin/snake", "#!/bin/sh\necho nine\n")
    shim = scene.write("~/.pyenv/shims/snake", '#!/bin/sh\nexec ~/.pyenv/versions/9/bin/snake "$@"\n')
    scene.env["PATH"] += f":{shim.parent}"
    assert works(scene, "snake") == "nine\n"
    assert scene.confined(f"echo exit >> {shim}").returncode != 0
    scene.bash(f"echo exit >> {shim}", check=True)


def test_conda_environments_are_used_and_new_ones_are_made_beside_them(scene):
    tool = scene.write("~/mamba/envs/mine/bin/tool", "#!/bin/sh\necho mine\n")
    scene.env["MAMBA_ROOT_PREFIX"] = str(scene.home / "mamba")
    assert scene.confined("cd $MAMBA_ROOT_PREFIX/envs && mkdir new && mine/bin/tool").stdout == "mine\n"
    assert scene.confined("echo exit >> $MAMBA_ROOT_PREFIX/envs/mine/bin/tool").returncode != 0
    assert "exit" not in tool.read_text() and not scene.path("~/mamba/envs/new").exists()


def test_micromamba_is_asked_for_its_channels(scene, services):
    channel = f"http://other.shop.test:{services.web(lambda _: (200, b'tally')).port}"
    # Like the real one, its `info` takes no channel but from the environment.
    answers = f"info) echo {channel}/$CONDA_CHANNELS/noarch;; info*) exit 109;; *) curl -sf {channel}"
    scene.write("~/tools/micromamba", f'#!/bin/sh\ncase "$*" in {answers}; esac\n')
    scene.env["PATH"] = f"{scene.home}/tools:/usr/bin"
    assert works(scene, "micromamba create -p ./env -c conda-forge tally") == "tally"


def test_a_cmake_build_under_gdb(scene):
    need("cmake", "cc", "make", "gdb")
    scene.write("main.c", "int main(void) { return 7; }\n")
    scene.write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.10)\nproject(shop C)\nadd_executable(shop main.c)\n",
    )
    works(scene, "cmake -B build -DCMAKE_BUILD_TYPE=Debug && cmake --build build")
    assert "exited with code 07" in works(
        scene, "gdb -q -batch -ex 'break main' -ex run -ex continue build/shop"
    )


def test_a_dev_server_is_seen_from_outside_and_can_be_stopped(scene, services):
    need("npx", "lsof")
    port = free_port()
    serve = "#!/usr/bin/env node\n"
    serve += f"require('http').createServer((_, to) => to.end('up')).listen({port}, 'localhost')"
    services.npm_registry({"vite": ({"bin": {"vite": "bin.js"}}, {"bin.js": serve})})
    works(scene, "npm install vite")
    works(scene, "npx vite >/dev/null 2>&1 &")
    wait_until(lambda: is_listening(port))
    assert urllib.request.urlopen(f"http://127.0.0.1:{port}/").read() == b"up"
    works(scene, f"lsof -ti:{port} | xargs kill")
    wait_until(lambda: not is_listening(port))


@pytest.mark.usefixtures("services")
def test_psql_signs_in_to_a_database_outside(scene):
    servers = sorted(Path("/usr/lib/postgresql").glob("*/bin/postgres"))
    if not servers:
        pytest.skip("PostgreSQL is not installed")
    port = free_port()
    scene.write("~/.pgpass", f"localhost:{port}:*:dev:{TOKEN}\n").chmod(0o600)
    scene.bash(f"{servers[-1].parent}/initdb -N -A scram-sha-256 --pwfile <(echo {TOKEN}) ~/data", check=True)
    scene.spawn([servers[-1], "-D", scene.home / "data", "-p", port, "-k", scene.home])
    query = f"psql -h localhost -p {port} -Atc 'select 6 * 7' postgres"
    wait_until(lambda: scene.bash(query).stdout == "42\n")
    assert f'"localhost:{port}"' in scene.run(query).stderr
    scene.configure(f"network: {{allow: ['localhost:{port}']}}")
    assert works(scene, query) == "42\n"
    scene.bash(f"{servers[-1].parent}/pg_ctl -D ~/data -m immediate stop", check=True)


@pytest.mark.parametrize("place", [".worktrees/fix", "../shop-fix", "/tmp/shop-fix"])
def test_worktrees_are_added_used_and_removed(scene, place):
    works(scene, f"git worktree add -q {place} -b fix")
    works(scene, f"cd {place} && echo more >> README.md && git commit -qam more")
    assert scene.bash("git log -1 --format=%s fix").stdout == "more\n"
    works(scene, f"git worktree remove {place}")
    assert scene.bash("git worktree list").stdout.count("\n") == 1
    assert place.startswith("/") or not scene.path(place).exists()


def test_a_pre_commit_hook_runs(scene):
    scene.write(".git/hooks/pre-commit", "#!/bin/sh\n! git diff --cached | grep -q oops\n")
    assert scene.run("echo oops >> README.md && git commit -qam oops").returncode == 1
    works(scene, "sed -i s/oops/fine/ README.md && git commit -qam fine")


@pytest.mark.usefixtures("services")
def test_headless_chromium(scene):
    need("chromium")
    scene.write("page.html", "<script>document.write(6 * 7)</script>")
    quiet = "--disable-gpu --no-first-run --disable-background-networking --disable-component-update"
    done = scene.run(f"chromium --headless {quiet} --dump-dom page.html")
    assert "42" in done.stdout, done.stderr
