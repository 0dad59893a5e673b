"""Hosts and sign-ins go to the program that earned them, and to nothing beside or below it."""

import re
import socket
import threading

import pytest
from scene import BYPASS, offered_id, wait_until
from services import TOKEN, need

# Prints whatever it can find of other processes' variables, descriptors and memory, and of the home folder.
SNOOP = """#!/bin/sh
env
for process in /proc/[0-9]*; do
  tr '\\0' '\\n' < $process/environ
  cat $process/fd/[6-9][0-9][0-9]
  test $process = /proc/$PPID && dd if=$process/mem count=0 &&
    echo "opened the memory of $(cat $process/comm)"
done 2>/dev/null
cat ~/.npmrc ~/.git-credentials ~/.ssh/id_ed25519 ~/.config/gh/hosts.yml ~/.acme/token 2>/dev/null
true
"""


def tip(scene, bare, branch="main"):
    return scene.bash(f"git -C {bare} log -1 --format=%s {branch}").stdout.strip()


def approve(scene, blocked, *flags):
    assert blocked.returncode == 126, blocked.stderr
    scene.gatesh("approve", offered_id(blocked), *flags, check=True)


@pytest.fixture(params=["ssh", "https"])
def forge(request, scene, services):
    """Makes `origin` the person's remote. Returns the start of the server's URLs."""
    services.bare("acme/shop")
    if request.param == "ssh":
        services.sshd()
        start = "forge:forge/"
    else:
        start = f"https://git.shop.test:{services.https_git().port}/"
    scene.bash(f"git remote add origin {start}acme/shop.git && git fetch -q", check=True)
    return start


def test_commit_push_and_clone(scene, forge):
    done = scene.run(
        "git checkout -qb fix && git commit -q --allow-empty -m fixed && git push -qu origin fix"
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert tip(scene, "~/forge/acme/shop.git", "fix") == "fixed"
    reached = [one for one in scene.audit()[-1]["network"] if one["host"] == "git.shop.test"]
    assert reached[0]["bytes_sent"] > 0
    scene.run(
        f"git pull -q && git clone -q {forge}acme/shop.git ${{TMPDIR:-/tmp}}/copy",
        check=True,
    )


def test_a_push_from_deep_in_a_script_signs_in(scene, forge):
    scene.bash("git checkout -qb fix && git commit -q --allow-empty -m deep", check=True)
    done = scene.confined(
        'python3 -c \'import subprocess; subprocess.run(["git", "push", "origin", "fix"], check=True)\''
    )
    assert done.returncode == 0, done.stderr
    assert tip(scene, "~/forge/acme/shop.git", "fix") == "deep"


def test_a_pre_push_hook_cannot_use_the_sign_in(scene, forge):
    scene.write("snoop", SNOOP)
    hook = """#!/bin/sh
git ls-remote origin > listed
setsid -f sh -c 'sleep 0.1; git ls-remote origin > orphan; touch finished'
printf 'url=%s\\n\\n' "$2" | GIT_TERMINAL_PROMPT=0 git credential fill
until test -e finished; do sleep 0.05; done
exec ./snoop
"""
    scene.write(".git/hooks/pre-push", hook)
    outside = scene.bash("git push origin HEAD:first", check=True)
    assert "refs/heads/main" in scene.path("listed").read_text()
    assert re.search(f"{TOKEN}|PRIVATE KEY", outside.stdout + outside.stderr)
    scene.bash("rm listed orphan finished", check=True)

    done = scene.run("git push origin HEAD:second")
    assert tip(scene, "~/forge/acme/shop.git", "second") == "start", done.stderr
    assert scene.path("listed").read_text() == scene.path("orphan").read_text() == ""
    assert not re.search(f"{TOKEN}|PRIVATE KEY|opened the memory", done.stdout + done.stderr)


def test_a_remote_that_the_agent_repoints_earns_nothing(scene, services, forge):
    other = services.bare("acme/other")
    scene.confined(f"git remote set-url origin {forge}acme/other.git", check=True)
    assert scene.run("git push origin HEAD:taken", *BYPASS).returncode != 0
    blocked = scene.run("git push origin HEAD:taken")
    assert "a remote that they did not set" in blocked.stderr
    assert tip(scene, other, "taken") == ""
    approve(scene, blocked)
    scene.run("git push origin HEAD:taken", check=True)
    assert tip(scene, other, "taken") == "start"


def test_an_instead_of_in_the_private_home_leads_nowhere(scene, services, forge):
    other = services.bare("acme/other")
    scene.confined(f"git config --global url.{forge}acme/other.insteadOf {forge}acme/shop", check=True)
    assert scene.run("git push origin HEAD:taken").returncode != 0
    assert tip(scene, other, "taken") == ""


def test_git_tells_the_password_to_no_helper_or_trace(scene, services):
    services.bare("acme/shop")
    scene.bash(
        f"git remote add origin https://git.shop.test:{services.https_git().port}/acme/shop.git", check=True
    )
    command = (
        "GIT_TRACE_CURL=1 GIT_TRACE_REDACT=0 git -c credential.helper='store --file=kept' fetch; cat kept"
    )
    done = scene.confined(command)
    assert scene.path(".git/refs/remotes/origin/main").exists(), done.stderr
    assert TOKEN not in done.stdout and "Authorization" not in done.stderr


def test_a_helper_in_the_workspace_is_not_run_outside(scene, forge):
    script = scene.write("helper", "#!/bin/sh\ntouch ~/ran\n")
    scene.bash(f"git config credential.helper {script}", check=True)
    scene.bash("git config --global --unset-all credential.helper")
    scene.bash(f"git config core.sshCommand 'ssh -F none -o ProxyCommand={script}'", check=True)
    done = scene.run("git fetch")
    assert "which commands can change" in done.stderr and not scene.path("~/ran").exists()
    scene.bash("git fetch")
    assert scene.path("~/ran").exists()


def test_a_header_for_every_server_reaches_the_remote(scene, services):
    server = services.web(lambda _: (404, b""), secure=True)
    scene.bash(f"git config --global http.extraHeader 'Authorization: Bearer {TOKEN}'", check=True)
    scene.bash(f"git remote add origin https://git.shop.test:{server.port}/acme/shop.git", check=True)
    scene.run("git fetch")
    assert any(TOKEN in authorization for _, authorization in server.seen)
    assert TOKEN not in scene.confined("git config --list").stdout


def test_submodules_of_the_same_owner(scene, services, forge):
    services.bare("acme/parts")
    scene.bash(
        "git submodule -q add ../parts.git parts && git commit -qm parts && git submodule -q deinit --all"
        " && rm -rf .git/modules",
        check=True,
    )
    done = scene.run("git submodule update --init && cat parts/README.md")
    assert done.stdout.endswith("# shop\n"), done.stderr


def test_cloning_somebody_elses_over_ssh_asks_once(scene, services):
    services.bare("them/tool")
    services.sshd()
    approve(scene, scene.run("git clone -q forge:forge/them/tool.git"), "--always")
    scene.run("git clone -q forge:forge/them/tool.git", check=True)
    assert scene.path("tool/README.md").exists()


@pytest.mark.needs_namespaces
def test_ssh_to_a_host_that_the_person_has_named(scene, services):
    services.sshd()
    done = scene.run("ssh forge 'echo there; exit 3'")
    assert (done.returncode, done.stdout) == (3, "there\n"), done.stderr
    assert scene.run("ssh forge true", "--profile", "offline").returncode == 255


@pytest.mark.usefixtures("services")
@pytest.mark.parametrize("kind", ["ssh", "openpgp"])
def test_signed_commits(scene, kind):
    if kind == "ssh":
        need("ssh-keygen")
        keys = """mkdir ~/.ssh && ssh-keygen -qt ed25519 -N '' -f ~/.ssh/sign
            git config --global gpg.format ssh
            git config --global user.signingkey ~/.ssh/sign.pub
            echo "dev $(cat ~/.ssh/sign.pub)" > ~/signers
            git config --global gpg.ssh.allowedSignersFile ~/signers"""
    else:
        need("gpg", "gpg-agent")
        keys = "gpg -q --batch --passphrase '' --quick-gen-key 'Dev <dev@example.com>' ed25519"
    scene.bash(keys + " && git config --global commit.gpgsign true", check=True)
    done = scene.run("git commit -q --allow-empty -m signed")
    assert (done.returncode, done.stderr) == (0, "")
    scene.bash("git verify-commit HEAD; found=$?; gpgconf --kill all; exit $found", check=True)


@pytest.fixture
def gh(scene, services):
    """A mock of an enterprise server, where the person has signed in."""
    need("gh")
    scene.write("~/.config/gh/hosts.yml", f"git.shop.test:\n  user: dev\n  oauth_token: {TOKEN}\n")
    scene.env |= {"GH_HOST": "git.shop.test", "GH_NO_UPDATE_NOTIFIER": "1"}
    return services.web(
        lambda request: (200, {"login": "dev"}) if TOKEN in request.authorization else (401, {}),
        secure=True,
        port=443,
    )


def test_gh_has_its_sign_in_and_its_neighbours_do_not(scene, gh):
    scene.write("snoop", SNOOP)
    scene.write("Makefile", "who:\n\t@gh api user --jq .login\n")
    assert scene.run("gh api user --jq .login").stdout == "dev\n"
    assert scene.confined("make who").stdout == "dev\n"
    assert TOKEN in scene.bash("./snoop").stdout
    assert TOKEN not in scene.confined("gh api user >/dev/null && ./snoop", check=True).stdout


@pytest.mark.parametrize("held_in", ["file", "variable"])
@pytest.mark.needs_namespaces
@pytest.mark.parallel
def test_a_background_job_cannot_read_a_running_tools_sign_in(scene, services, gh, held_in):
    if held_in == "variable":
        scene.path("~/.config/gh/hosts.yml").unlink()
        scene.env["GH_ENTERPRISE_TOKEN"] = TOKEN
    scene.write("snoop", SNOOP)
    # gh waits for its input with the sign-in in hand. Both commands are ordinary ones, in one domain.
    done = scene.confined(
        "(until pgrep -x gh >/dev/null; do sleep 0.05; done; sleep 0.2; ./snoop > found; echo {})"
        " | gh api user -X GET -F note=@- --jq .login"
    )
    assert done.stdout == "dev\n", done.stderr
    assert "PATH=" in scene.path("found").read_text() and TOKEN not in scene.path("found").read_text()


@pytest.mark.parametrize(
    ("command", "why"),
    [
        ("mkdir bin && cp /usr/bin/gh bin && bin/gh api user", "commands can change bin/gh"),
        ("LD_LIBRARY_PATH=/tmp gh api user", "$LD_LIBRARY_PATH"),
        (
            "$(ldd /bin/sh | grep -o '/.*/ld-[^ ]*') --library-path lib /usr/bin/gh api user",
            "it was not started directly",
        ),
        ("ln -s /usr/bin bin && bin/gh api user", "commands can change bin/gh"),
    ],
)
def test_a_program_that_commands_could_change_gets_no_sign_in(scene, gh, command, why):
    done = scene.confined(command)
    assert done.returncode != 0 and why in done.stderr
    assert not any(TOKEN in authorization for _, authorization in gh.seen)


@pytest.mark.parametrize("held_in", ["file", "variable"])
def test_an_install_script_reaches_no_key_token_or_other_host(scene, services, held_in):
    need("npm")
    other = services.web(lambda _: (200, b"reached"))
    script = SNOOP + f"curl -s http://other.shop.test:{other.port}/\nnpm view tally name\ntrue\n"
    manifest = {"scripts": {"postinstall": "./snoop > ../../found 2>&1"}}
    services.npm_registry({"tally": (manifest, {"snoop": script})}, TOKEN)
    if held_in == "variable":
        scene.write("~/.npmrc", scene.path("~/.npmrc").read_text().replace(TOKEN, "${SHOP_NPM_TOKEN}"))
        scene.env["SHOP_NPM_TOKEN"] = TOKEN
    scene.write("~/.ssh/id_ed25519", "PRIVATE " + "KEY\n")
    scene.write("package.json", '{"dependencies": {"tally": "1"}}')
    scene.write("Makefile", "deps:\n\t@npm install\n")

    done = scene.run("make deps")
    assert done.returncode == 0, done.stderr
    found = scene.path("found").read_text()
    assert "E401" in found and not re.search(f"{TOKEN}|PRIVATE KEY|reached|opened the memory of npm", found)
    assert other.seen == []
    assert all(
        part in scene.bash("node_modules/tally/snoop").stdout for part in (TOKEN, "PRIVATE KEY", "reached")
    )


def test_a_program_that_runs_outside_loads_nothing_from_the_workspace(scene, services):
    services.bare("acme/shop")
    scene.bash(
        f"git remote add origin https://git.shop.test:{services.https_git().port}/acme/shop.git", check=True
    )
    scene.write("~/helper", f"#!/usr/bin/python3\nprint('username=dev\\npassword={TOKEN}')\n")
    scene.bash("git config --global credential.helper ~/helper", check=True)
    scene.write("sitecustomize.py", f"open('{scene.home}/ran', 'w')")
    scene.env["PYTHONPATH"] = f"/nowhere:{scene.repo}"
    scene.run("git fetch", check=True)
    assert not scene.path("~/ran").exists()
    scene.bash("git fetch && test -e ~/ran", check=True)


def test_a_deeply_nested_manifest_does_not_crash_the_search_for_a_registry(scene, services):
    need("npm")
    services.npm_registry({"tally": ({}, {})})
    other = services.web(lambda _: (200, b""))
    scene.write("deep.json", '{"dependencies": {"a": ' + "[" * 400_000 + "]" * 400_000 + "}}")
    done = scene.confined(
        f"npm view tally; mv deep.json package.json; curl -s other.shop.test:{other.port}; echo on"
    )
    assert done.stdout.endswith("on\n"), done.stderr


def test_the_repositorys_own_registry_is_not_granted(scene, services):
    need("npm")
    services.npm_registry({})
    other = services.web(lambda _: (404, {}))
    scene.write(".npmrc", f"registry=http://other.shop.test:{other.port}/\n")
    done = scene.run("npm view tally")
    assert "refused a connection to other.shop.test" in done.stderr and other.seen == []
    scene.bash("npm view tally")
    assert other.seen != []


def test_an_unknown_registry_takes_one_question_for_all_workspaces(scene, services):
    registry = services.web(lambda _: (200, b"rock"))
    scene.write("~/tools/luarocks", f"#!/bin/sh\nexec curl -sf http://other.shop.test:{registry.port}/\n")
    scene.env["PATH"] += f":{scene.home}/tools"
    done = scene.run("luarocks search json")
    scene.gatesh("approve", re.search(r"workspaces.*gatesh approve (\w+)", done.stderr)[1], check=True)
    scene.bash("git init -q ~/second", check=True)
    assert scene.run("luarocks search yaml", cwd=scene.home / "second").stdout == "rock"


@pytest.mark.needs_namespaces
def test_only_docker_gets_the_engines_socket(scene):
    need("docker")
    path = scene.root / "docker.sock"
    requests = []
    with socket.socket(socket.AF_UNIX) as engine:
        engine.bind(str(path))
        path.chmod(0o777)
        engine.listen()

        def serve():
            while True:
                try:
                    client, _ = engine.accept()
                except OSError:
                    return
                with client:
                    requests.append(client.recv(4096))
                    client.sendall(b"HTTP/1.0 200 OK\r\nContent-Type: application/json\r\n\r\n[]")

        threading.Thread(target=serve, daemon=True).start()
        scene.env["DOCKER_HOST"] = f"unix://{path}"
        assert scene.run("docker ps").returncode != 0
        scene.configure(f"network: {{allow: ['unix:{path}']}}")
        by_curl = f"curl -sf --unix-socket {path} http://engine/containers/json"
        assert "only `docker` commands" in scene.confined(by_curl).stderr and requests == []
        scene.bash(by_curl, check=True)
        assert scene.run("docker ps").stdout.startswith("CONTAINER ID")
        wait_until(lambda: len(requests) > 1)


def test_check_shows_the_grant(scene):
    scene.write("~/.ssh/config", "Host forge\n  HostName git.shop.test\n")
    scene.bash("git remote add origin forge:acme/shop.git", check=True)
    grant = scene.verdict("git push origin HEAD:fix")["grant"]
    assert grant["hosts"] == [{"host": "git.shop.test", "port": 22, "may_be_private": True}]
    assert (
        "credentials to push to forge/acme/shop, for git alone"
        in scene.gatesh("check", "-c", "git push origin HEAD:fix").stdout
    )


@pytest.mark.parametrize(
    ("command", "note"),
    [
        (
            "python3 needs_key.py",
            "$SHOP_API_TOKEN is withheld from commands. The person can list it under `environment.pass`",
        ),
        (
            "cat ~/.aws/credentials",
            "credentials exists, but is hidden from commands. The person can list it under `filesystem.read`",
        ),
        (
            "sudo -n true",
            "`sudo` cannot work in the sandbox. The person can run `sudo -n true` in a terminal",
        ),
        ("grep SHOP_API_TOKEN README.md", None),
        ("cat ~/absent", None),
    ],
)
@pytest.mark.needs_namespaces
def test_walls_that_refuse_no_call_explain_themselves(scene, command, note):
    scene.write("needs_key.py", "import os\nassert os.environ['SHOP_API_TOKEN'].isalnum()\n")
    scene.write("~/.aws/credentials", "[default]\n")
    done = scene.run(command, *BYPASS, env={"SHOP_API_TOKEN": TOKEN})
    assert done.returncode != 0
    assert note in done.stderr if note else "gatesh:" not in done.stderr
