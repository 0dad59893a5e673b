"""Runs each end-to-end test in namespaces of its own, with a scratch home folder in /home.

Every test runs as an ordinary user in both tiers, and also as root if we are root.
"""

import contextlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import isolated
import outside
import pytest
import sanitizers
from copies import REFUSED_BY_DOCKER, build_refuser, copy_programs
from scene import ORDINARY_USER, PROJECT, Scene
from services import Services

MARKERS = (
    "needs_namespaces: what only the stronger tier promises",
    "needs_root: it mounts, which only root can do among the tests",
    "needs_sanitizers: it is about a sanitized build",
    "not_in(*scenes): it does not apply to these",
    "not_sanitized(reason): by its nature it cannot pass with a sanitized build",
    "parallel: gatesh serves several commands or connections at once, so ThreadSanitizer runs it",
    "other_clients: it drives a client that only ./dev test-clients installs",
)


def pytest_configure(config):
    """Starts pytest again in namespaces of its own, or with -n has each worker start so."""
    for marker in MARKERS:
        config.addinivalue_line("markers", marker)
    if os.environ.get(isolated.MARK):
        return
    if workers := config.getoption("tx", None):
        workers[:] = ["popen//python=" + shlex.join([sys.executable, isolated.__file__])] * len(workers)
        return
    config.pluginmanager.getplugin("capturemanager").stop_global_capturing()
    isolated.become_python(["-m", "pytest", *config.invocation_params.args])


def scene_of(test):
    return test.callspec.params.get("scene") if hasattr(test, "callspec") else None


def applies(test):
    scene = scene_of(test)
    if test.get_closest_marker("needs_sanitizers") and not sanitizers.ARE_ON:
        return False
    if scene == "container" and test.get_closest_marker("needs_namespaces"):
        return False
    if any(scene in marker.args for marker in test.iter_markers("not_in")):
        return False
    if "root_scene" in test.fixturenames:
        return scene == "root" and os.geteuid() == 0
    return os.geteuid() == 0 or not test.get_closest_marker("needs_root")


def pytest_collection_modifyitems(config, items):
    kept = list(filter(applies, items))
    if sanitizers.ARE_ON:
        # It is slow, so root does not repeat what the ordinary user does.
        as_user = {test.function for test in kept if scene_of(test) == "user"}
        kept = [test for test in kept if scene_of(test) != "root" or test.function not in as_user]
        for test in kept:
            if marker := test.get_closest_marker("not_sanitized"):
                test.add_marker(pytest.mark.skip(*marker.args))
    config.hook.pytest_deselected(items=list(set(items) - set(kept)))
    items[:] = kept


def pytest_terminal_summary(terminalreporter):
    if os.geteuid() != 0:
        terminalreporter.line("Tests that mount or are about root were left out: they need root.")


def fail_if_skipped(report):
    """Under CI, only what the kernel lacks is a reason to skip: all else can be installed."""
    if os.environ.get("GATESH_TESTS_MUST_RUN") and report.skipped and not hasattr(report, "wasxfail"):
        reason = report.longrepr[2].removeprefix("Skipped: ")
        if not reason.startswith("this kernel"):
            report.outcome, report.longrepr = "failed", f"it would have been skipped: {reason}"


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    fail_if_skipped((yield).get_result())


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report():
    fail_if_skipped((yield).get_result())


@pytest.fixture(autouse=sanitizers.ARE_ON)
def no_sanitizer_reports():
    if not sanitizers.REPORTS.exists():
        sanitizers.make_file()
    yield
    if reports := sanitizers.take_reports():
        pytest.fail(reports, pytrace=False)


@pytest.fixture(scope="session")
def program():
    """A copy of gatesh that every user can run."""
    with tempfile.TemporaryDirectory(prefix="gatesh-program-") as folder:
        os.chmod(folder, 0o755)
        yield copy_programs(Path(os.environ.get("GATESH", PROJECT / "build/gatesh")), Path(folder))


@pytest.fixture(scope="session")
def refuser(program):
    return build_refuser(program.parent)


@pytest.fixture(params=["root", "user", "container"] if os.geteuid() == 0 else ["user", "container"])
def scene(request, program, refuser):
    """`container` is an ordinary user under Docker's default filter, and so the tier without namespaces."""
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
    """For what is about running as root. The test is left out of the other scenes."""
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


@pytest.fixture
def shop(scene, services):
    """The scene, with a remote `origin` that is served over HTTPS."""
    services.bare("acme/shop")
    url = f"https://git.shop.test:{services.https_git().port}/acme/shop.git"
    scene.bash(f"git remote add origin {url} && git fetch -q", check=True)
    return scene


@pytest.fixture(scope="session")
def newer_git(program):
    """A copy of a git that has reftable, which every user can run. None if the system's has it."""
    version = re.findall(r"\d+", subprocess.check_output(["git", "--version"], text=True))
    if tuple(map(int, version[:2])) >= (2, 45):
        return None
    installed = PROJECT / "build-checks/git"
    if not (installed / "bin/git").exists():
        pytest.skip("reftable needs git 2.45, which ./dev test installs if micromamba is there")
    copy = program.parent / "git"
    programs = ["bin/git", "libexec/git-core/git-remote-https", "libexec/git-core/git-http-backend"]
    linked = subprocess.check_output(["ldd", *programs], cwd=installed, text=True)
    for name in {*programs, *(f"lib/{name}" for name in re.findall(r"(\S+) => \S+/\.\./lib/", linked))}:
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(installed / name, copy / name)
    for name in "git", "git-upload-pack", "git-receive-pack":
        (copy / "libexec/git-core" / name).symlink_to(copy / "bin/git")
    return copy
