"""Runs each end-to-end test in namespaces of its own, with a scratch home folder in /home.

Every test runs as an ordinary user in both tiers, and also as root if we are root.
"""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import claude_code
import outside
import pytest
from scene import ORDINARY_USER, PROJECT, REFUSED_BY_DOCKER, Scene
from services import Services


def pytest_configure(config):
    """Starts pytest again in new PID and network namespaces: no test can see the machine's own."""
    config.addinivalue_line("markers", "needs_namespaces: what only the stronger tier promises")
    if os.environ.get("GATESH_TESTS_ISOLATED"):
        return
    config.pluginmanager.getplugin("capturemanager").stop_global_capturing()
    # An ordinary user needs capabilities for the set-up, and must not keep them.
    as_user = os.geteuid() != 0
    unshare = ["unshare", "--pid", "--fork", "--kill-child", "--mount-proc", "--net"]
    unshare += ["--map-current-user", "--keep-caps"] if as_user else []
    drop = "setpriv --ambient-caps=-all --inh-caps=-all" if as_user else ""
    # The shell stays as PID 1, to reap what the tests leave behind.
    needed = [PROJECT, ".", sys.prefix, sys.executable, os.environ.get("GATESH", "."), claude_code.PROGRAM]
    set_up = " && ".join(
        ["ip link set lo up", *outside.set_up_commands(), *outside.cover_homes_commands(needed)]
    )
    script = f"""set_up() {{ {set_up}; }}; PATH=$PATH:/usr/sbin:/sbin set_up && {drop} "$@"; exit"""
    start = ["bash", "-c", f"""trap 'rm -f "${{MADE[@]}}"' EXIT; {script}""", "tests"]
    command = [*unshare, *start, sys.executable, "-m", "pytest", *config.invocation_params.args]
    os.execvpe("unshare", command, os.environ | {"GATESH_TESTS_ISOLATED": "1"})


@pytest.fixture(scope="session")
def program():
    """A copy of gatesh that every user can run."""
    with tempfile.TemporaryDirectory(prefix="gatesh-program-") as folder:
        os.chmod(folder, 0o755)
        built = Path(os.environ.get("GATESH", PROJECT / "build/gatesh"))
        for service in (built.parent, built.parent.parent / "libexec/gatesh"):
            if (service / "gatesh-model").exists():
                shutil.copy(service / "gatesh-model", folder)
        yield Path(shutil.copy(built, folder))


@pytest.fixture(scope="session")
def refuser(program):
    """A program that runs another with some system calls refused."""
    built = program.with_name("refuse-calls")
    subprocess.run(["cc", "-o", built, Path(__file__).with_name("refuse_calls.c"), "-lseccomp"], check=True)
    return built


@pytest.fixture(params=["root", "user", "container"] if os.geteuid() == 0 else ["user", "container"])
def scene(request, program, refuser):
    """`container` is an ordinary user under Docker's default filter, and so the tier without namespaces."""
    if request.param == "container" and request.node.get_closest_marker("needs_namespaces"):
        pytest.skip("not promised without namespaces")
    user = ORDINARY_USER if os.geteuid() == 0 and request.param != "root" else None
    root = Path(tempfile.mkdtemp(prefix="gatesh-test-"))
    # Programs, agents' clients among them, behave otherwise when their home is in a temporary folder.
    home = Path(tempfile.mkdtemp(prefix="dev-", dir="/home")).resolve()
    made = Scene(root, home, program, user)
    if request.param == "container":
        made.refuse(refuser, REFUSED_BY_DOCKER)
    yield made
    made.close()
    for folder in (root, home):
        subprocess.run(["chmod", "-R", "u+rwX", folder], check=False, capture_output=True)
        shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def root_scene(scene):
    if scene.user is not None or os.geteuid() != 0:
        pytest.skip("about running as root")
    return scene


@pytest.fixture
def serve():
    """Starts servers outside the sandbox."""
    servers = []

    def start(*arguments, **options):
        servers.append(outside.Server(*arguments, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.close()


@pytest.fixture
def services(scene):
    with contextlib.ExitStack() as stack:
        yield Services(scene, stack)
