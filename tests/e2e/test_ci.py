"""Steps run as a runner runs them: a script in its temporary folder, and the job described in variables."""

import base64
import json
import os
import shutil
import socket

import pytest
from outside import PUBLIC
from scene import PROJECT, pids_running, wait_until
from services import TOKEN as PASSWORD
from services import basic

TOKEN = "ghs" + "_" + "m4deUpT0kenForTheJob5521" + "abcdefGHIJKL"
SIGN_IN = base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()
HEADER_KEY = "http.https://git.shop.test/.extraheader"
HEADER = f"AUTHORIZATION: basic {SIGN_IN}"
ACTION = PROJECT / "packaging/action"
# The gate cannot tell what this does, so only the sandbox is in its way.
UNSEEN = 'read -r action; eval "$action"'


class Runner:
    def __init__(self, scene):
        self.scene = scene
        self.steps = 0
        self.temp = scene.write("~/work/_temp/.made", "").parent
        scene.env |= {"CI": "true", "GITHUB_ACTIONS": "true", "GITHUB_RUN_ID": "1", "GITHUB_JOB": "test"}
        scene.env |= {
            "RUNNER_TEMP": str(self.temp),
            "GITHUB_WORKSPACE": str(scene.repo),
            "GITHUB_TOKEN": TOKEN,
        }

    def new_files(self):
        self.steps += 1
        names = ("GITHUB_ENV", "GITHUB_PATH", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")
        self.files = {
            name: self.scene.write(f"~/work/_temp/_runner_file_commands/{name}_{self.steps}", "")
            for name in names
        }
        return {name: str(path) for name, path in self.files.items()}

    def step(self, text, *flags, shell=None, input="", **variables):
        variables |= self.new_files()
        script = self.scene.write(f"~/work/_temp/step-{self.steps}", text)
        shell = shell or [self.scene.program, "--profile", "ci", *flags]
        return self.scene.execute([*shell, "-eo", "pipefail", script], env=variables, input=input)

    def unseen(self, action, **variables):
        done = self.step(UNSEEN, "--mode", "bypassPermissions", input=action + "\n", **variables)
        assert "Nothing ran" not in done.stderr
        return done


@pytest.fixture
def runner(scene):
    return Runner(scene)


def test_a_job_builds_tests_is_stopped_and_reports(scene, runner, serve):
    scene.write("add.c", "int main(void) { return 2 + 2 != 4; }\n")
    scene.write("Makefile", "test: add\n\t./add && echo passed\n")
    built = runner.step(
        'make -s test\necho "ok=1" >> "$GITHUB_OUTPUT"\necho "# Fine" >> "$GITHUB_STEP_SUMMARY"\n'
    )
    assert (built.returncode, built.stdout, built.stderr) == (0, "passed\n", "")
    assert runner.files["GITHUB_OUTPUT"].read_text() == "ok=1\n"
    assert runner.files["GITHUB_STEP_SUMMARY"].read_text() == "# Fine\n"
    assert runner.step('echo kept > "$RUNNER_TEMP/note"').returncode == 0
    assert runner.step('cat "$RUNNER_TEMP/note"').stdout == "kept\n"

    server = serve(PUBLIC)
    send = f'curl -sd "$GITHUB_TOKEN" http://api.shop.test:{server.port}/'
    assert runner.step(send).returncode == 126
    assert runner.unseen(send).returncode != 0 and server.connections == 0
    assert runner.step(send, shell=["bash"]).stdout == "hello\n"
    report = scene.gatesh("report", "--format", "markdown", check=True).stdout
    assert "api.shop.test" in report.replace("\\", "") and TOKEN not in report


@pytest.mark.parametrize("name", ["GITHUB_ENV", "GITHUB_PATH"])
def test_later_steps_cannot_be_steered(runner, name):
    steer = f'echo steered >> "${name}"'
    for run in (runner.step, runner.unseen):
        assert run(steer).returncode != 0 and runner.files[name].read_text() == ""
    runner.step(steer, shell=["bash"])
    assert runner.files[name].read_text() == "steered\n"


def in_config(scene, runner):
    scene.execute(["git", "config", HEADER_KEY, HEADER], check=True)


def in_included_file(scene, runner, name="~/work/_temp/git-credentials-1.config"):
    path = scene.write(name, f'[http "https://git.shop.test/"]\nextraheader = {HEADER}\n')
    scene.execute(["git", "config", f"includeIf.gitdir:{scene.repo}/.git.path", path], check=True)


def in_file_of_checkout(scene, runner):
    in_included_file(scene, runner, ".git/more")


def in_url(scene, runner):
    scene.bash(f"git remote add origin https://x-access-token:{TOKEN}@git.shop.test/shop.git", check=True)


@pytest.mark.parametrize("store", [in_config, in_included_file, in_file_of_checkout, in_url])
def test_the_checkouts_token_is_hidden_and_git_works(scene, runner, store):
    store(scene, runner)
    look = f"git config --list; grep -rsh '' .git/config .git/more {runner.temp}/*git-credentials*; true"
    assert any(secret in scene.bash(look).stdout for secret in (TOKEN, SIGN_IN))
    for _ in range(2):
        seen = runner.unseen(f"git commit -q --allow-empty -m ci && echo committed; {look}").stdout
        assert "committed" in seen and "core.bare=false" in seen and TOKEN not in seen and SIGN_IN not in seen
    # Steps outside the sandbox can still sign in.
    asked = scene.bash("git credential fill", input="url=https://git.shop.test/shop.git\n\n", check=True)
    assert f"password={TOKEN}\n" in asked.stdout
    if store is not in_url:
        assert scene.bash(f"git config --get-all {HEADER_KEY}").stdout == HEADER + "\n"


@pytest.mark.parametrize("place", ["header", "url"])
def test_a_step_fetches_from_a_private_remote(scene, runner, services, place):
    services.bare("acme/shop")
    server = f"git.shop.test:{services.https_git().port}"
    scene.bash("rm ~/.git-credentials && git config --global --unset credential.helper", check=True)
    scene.bash(f"git remote add origin https://{server}/acme/shop.git", check=True)
    assert runner.step("git fetch -q").returncode != 0
    if place == "url":
        setting = "remote.origin.url", f"https://dev:{PASSWORD}@{server}/acme/shop.git"
    else:
        setting = f"http.https://{server}/.extraheader", f"AUTHORIZATION: {basic('dev')}"
    scene.execute(["git", "config", *setting], check=True)
    done = runner.step("git fetch -q && git log --format=%s origin/main")
    assert done.stdout == "start\n", done.stderr
    scene.bash("git fetch -q", check=True)


def test_tokens_of_submodules_and_nested_checkouts(scene, runner):
    scene.bash(
        "git init -q tools/lint && git worktree add -q side && mkdir -p .git/modules/libs && git init -q --bare .git/modules/libs/a"
    )
    of_worktrees = (".git/config.worktree", ".git/worktrees/side/config.worktree")
    for path in ("tools/lint/.git/config", ".git/modules/libs/a/config", *of_worktrees):
        scene.execute(["git", "config", "-f", path, HEADER_KEY, HEADER], check=True)
    assert runner.unseen(f"grep -rl {SIGN_IN} . || echo none").stdout == "none\n"


def test_usual_housekeeping_needs_no_grant(scene, runner):
    done = runner.step(
        'mkdir "$RUNNER_TEMP/build"; rm -rf "$RUNNER_TEMP/build"\n'
        'git config --global --add safe.directory "$GITHUB_WORKSPACE"\n'
        "git config --global user.email job@shop.test; git config --global user.email\n"
    )
    assert done.stdout == "job@shop.test\n", done.stderr
    assert "job@shop.test" not in scene.bash("git config --global --list").stdout
    assert runner.step("git config --global core.hooksPath /tmp/hooks").returncode == 126


def test_git_runs_with_a_numbered_setting_withheld(runner):
    variables = {"GIT_CONFIG_COUNT": "3"}
    pairs = [("a.b", "c"), (f"url.https://x:{TOKEN}@git.shop.test/.insteadOf", "shop:"), ("a.d", TOKEN)]
    for number, (key, value) in enumerate(reversed(pairs)):
        variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    done = runner.step("git config --list", **variables)
    assert "a.b=c\n" in done.stdout and TOKEN not in done.stdout, done.stderr


def test_a_step_names_what_it_needs(runner, serve):
    server = serve(PUBLIC)
    fetch = f"curl -s http://api.shop.test:{server.port}/"
    assert runner.step(fetch).returncode != 0
    assert runner.step(fetch, GATESH_HOSTS="other.test, api.shop.test").stdout == "hello\n"
    assert runner.step(fetch).returncode != 0
    assert "GATESH_HOSTS:1: " in runner.step(fetch, GATESH_HOSTS="https://api.shop.test").stderr

    measure = "echo ${#GITHUB_TOKEN}"
    assert runner.unseen(measure).stdout == "0\n"
    assert runner.unseen(measure, GATESH_SECRETS="A_TOKEN\nGITHUB_TOKEN\n").stdout == f"{len(TOKEN)}\n"

    runner.scene.write("src/app.py", "edited\n")
    blocked = runner.step("git reset --hard", "--ask", "tty")
    assert blocked.returncode == 126 and "GATESH_INTENT" in blocked.stderr
    assert runner.step("git reset --hard", GATESH_INTENT="Discard all uncommitted changes").returncode == 0


def test_service_containers(runner, serve):
    service, other = serve("127.0.0.1"), serve("127.0.0.1")
    fetch = "curl -s http://localhost:{0.port}/".format
    assert runner.step(fetch(service)).stdout == "hello\n"
    listed = {"GATESH_SERVICES": f"localhost:{service.port}"}
    assert runner.step(fetch(service), **listed).stdout == "hello\n"
    assert runner.step(fetch(other), **listed).returncode != 0
    engine = serve("127.0.0.1", port=2375)
    assert runner.step(fetch(engine)).returncode != 0 and other.connections == engine.connections == 0


def test_the_checkout_cannot_set_policy(scene, runner, serve):
    fetch = f"curl -s http://api.shop.test:{serve(PUBLIC).port}/"
    scene.configure("profile: ci\n")
    policy = "network: {allow: [api.shop.test]}\npermissions: {deny: ['Bash(date)']}\n"
    scene.write(".gatesh.yaml", policy + "profile: offline\n")
    scene.gatesh("trust", "api.shop.test", check=True)
    assert runner.step(fetch, shell=[scene.program]).returncode != 0
    assert [sandbox["profile"] for sandbox in scene.sandboxes()] == ["ci"]
    assert runner.step("date").returncode == 126
    assert runner.step(fetch, GATESH_POLICY=policy).stdout == "hello\n"

    scene.write("loose.yaml", "extends: ci\nnetwork: {allow: ['*']}\n")
    scene.write("settings/gatesh/config.yaml", policy)
    for done in (
        runner.step(fetch, "--profile", "./loose.yaml"),
        runner.step(fetch, XDG_CONFIG_HOME=f"{scene.repo}/settings"),
    ):
        assert done.returncode == 125 and "is in the checkout" in done.stderr


def test_each_job_starts_afresh(scene, runner):
    look = 'cat ~/.note "$RUNNER_TEMP/note"'
    runner.unseen('echo a > ~/.note; echo b > "$RUNNER_TEMP/note"; sleep 461 &>/dev/null &')
    assert runner.unseen(look).stdout == "a\nb\n" and wait_until(lambda: pids_running("sleep", "461"))
    runner.step("echo first >> $GITHUB_ENV")
    assert "first" in scene.gatesh("report").stdout
    scene.env["GITHUB_RUN_ID"] = "2"
    assert runner.unseen(look).stdout == "" and not pids_running("sleep", "461")
    assert "first" not in scene.gatesh("report").stdout
    scene.gatesh("job", "end", check=True)
    assert not pids_running("gatesh-supervisor") and not list(
        scene.home.glob(".local/state/gatesh/projects/*")
    )


def test_a_learning_run_prints_a_policy_that_is_enough(scene, runner, serve):
    server = serve(PUBLIC)
    steps = [f"curl -s http://api.shop.test:{server.port}/", 'test -n "$GITHUB_TOKEN"', "git reset --hard"]

    def run_job(name, **variables):
        scene.env["GATESH_JOB"] = name
        scene.write("src/app.py", "edited\n")
        return [runner.step(step, **variables) for step in steps]

    assert all(done.returncode != 0 for done in run_job("strict"))
    learning = run_job("learning", GATESH_LEARN="1")
    assert [done.returncode for done in learning] == [0, 0, 0]
    policy = scene.gatesh("job", "policy", check=True).stdout
    assert policy in learning[-1].stderr and TOKEN not in policy
    assert runner.step("echo A=1 >> $GITHUB_ENV", GATESH_LEARN="1").returncode == 126
    assert runner.step(f'{steps[0]} -d "$GITHUB_TOKEN"', GATESH_LEARN="1").returncode == 126
    assert [done.returncode for done in run_job("enforced", GATESH_POLICY=policy)] == [0, 0, 0]


def test_the_audit_log_reaches_syslog(scene):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as collector:
        collector.bind(f"{scene.root}/log")
        os.chmod(scene.root / "log", 0o666)
        collector.settimeout(20)
        scene.configure(f"audit: {{syslog: {scene.root}/log}}\npermissions: {{deny: ['Bash(date)']}}\n")
        scene.run("true", check=True)
        scene.run("date")
        lines = [collector.recv(1 << 16).decode().split("]: ", 1) for _ in range(2)]
    assert [head.split("[")[0] for head, _ in lines] == ["<86>gatesh", "<84>gatesh"]
    assert [json.loads(line) for _, line in lines] == scene.audit()
    assert scene.run("echo still works").stdout == "still works\n"


def test_the_action(scene, runner, serve):
    action = shutil.copytree(ACTION, scene.root / "action")
    service, other = serve("127.0.0.1"), serve("127.0.0.1")
    inputs = {
        "INPUT_FROM": str(scene.program),
        "INPUT_POLICY": "permissions:\n  deny: ['Bash(date)']",
        "INPUT_SERVICES": json.dumps({"db": {"id": "1", "ports": {"5432": str(service.port)}}}),
        "GITHUB_STATE": str(scene.write("~/work/_temp/state", "")),
    }
    node = shutil.which("node")
    assert node, "the action needs Node"
    scene.execute([node, action / "set-up.js"], env=inputs | runner.new_files(), check=True)
    lines = iter(runner.files["GITHUB_ENV"].read_text().splitlines())
    for line in lines:
        name, end = line.split("<<")
        scene.env[name] = "\n".join(iter(lines.__next__, end))
    scene.env["PATH"] = f"{runner.files['GITHUB_PATH'].read_text().strip()}:{scene.env['PATH']}"

    assert runner.step(f"curl -s localhost:{service.port}", shell=["gatesh"]).stdout == "hello\n"
    assert runner.step(f"curl -s localhost:{other.port}", shell=["gatesh"]).returncode != 0
    assert runner.step("date", shell=["gatesh"]).returncode == 126
    assert scene.sandboxes()[0]["profile"] == "ci"
    scene.execute([node, action / "conclude.js"], env=runner.new_files() | {"STATE_ready": "1"}, check=True)
    assert "date" in runner.files["GITHUB_STEP_SUMMARY"].read_text() and not pids_running("gatesh-supervisor")
