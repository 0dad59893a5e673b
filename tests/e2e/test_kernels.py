"""Kernels that lack something, or are set against us. `./dev test-systems` tries the real ones too."""

import shutil
import socket
import subprocess

import pytest
from copies import REFUSED_BY_DOCKER
from scene import PROJECT, in_one_scene

OWN_SOCKETS = """import os, socket
for kind in (socket.SOCK_STREAM, socket.SOCK_DGRAM):
    server = socket.socket(socket.AF_UNIX, kind)
    server.bind("new.sock")
    if kind == socket.SOCK_STREAM:
        server.listen()
    os.rename("new.sock", "own.sock")
    socket.socket(socket.AF_UNIX, kind).connect("own.sock")
"""


def refusal(scene, *before):
    done = scene.execute([*before, scene.program, "-c", "touch ran"])
    assert done.returncode == 125 and not scene.path("ran").exists(), done.stderr
    assert "AppArmor" not in done.stderr
    return done.stderr


def with_no_more(kind):
    """Words that run a program where none of these namespaces can be made. The limit is that one process tree's."""
    limit = f'echo 0 >/proc/sys/user/max_{kind}_namespaces && exec setpriv --ambient-caps=-all "$@"'
    return ["unshare", "--map-current-user", "--keep-caps", "bash", "-c", limit, "limited"]


@in_one_scene
def test_an_old_kernel_is_named(scene):
    assert "takes Linux 5.14 or later, and this is 2.6" in refusal(scene, "setarch", "--uname-2.6")


@in_one_scene
@pytest.mark.parametrize("kind", ["user", "net"])
def test_a_limit_on_namespaces_is_named(scene, refuser, kind):
    setting = f"user.max_{kind}_namespaces is 0"
    advice = scene.execute([*with_no_more(kind), scene.program, "doctor"]).stdout
    assert setting in advice and "AppArmor" not in advice
    scene.refuse(refuser, "landlock_create_ruleset")
    assert setting in refusal(scene, *with_no_more(kind))


@in_one_scene
@pytest.mark.parametrize("others", ["", REFUSED_BY_DOCKER], ids=["namespaces", "container"])
def test_memory_that_cannot_be_read(scene, refuser, others):
    scene.refuse(refuser, f"process_vm_readv {others}")
    assert "`process_vm_readv` is refused" in refusal(scene)


@pytest.mark.needs_namespaces
def test_own_sockets_without_diagnostics(scene, refuser):
    scene.refuse(refuser, "socket-diagnostics")
    scene.write("own.py", OWN_SOCKETS)
    scene.run("python3 own.py", check=True)

    # An outside program takes over the name of a socket that the command still holds.
    scene.write("dial.py", "from socket import *\nsocket(AF_UNIX).connect('own.sock')")
    holder = scene.start(
        "python3 -c \"exec(open('own.py').read()); print(flush=True); input()\"", stdin=subprocess.PIPE
    )
    holder.stdout.readline()
    with socket.socket(socket.AF_UNIX) as outside:
        scene.path("own.sock").unlink()
        outside.bind(str(scene.path("own.sock")))
        scene.path("own.sock").chmod(0o777)
        outside.listen()
        scene.bash("python3 dial.py", check=True)
        assert 'add "unix:' in scene.run("python3 dial.py").stderr


@in_one_scene
def test_the_filters_do_not_depend_on_the_kernel_that_builds_them(scene, refuser):
    scene.program = shutil.copy(PROJECT / "build/compile-filters", scene.root)
    scene.gatesh("here.cc", check=True)
    scene.refuse(refuser, "seccomp")  # as under an emulator
    scene.gatesh("emulated.cc", check=True)
    assert scene.path("emulated.cc").read_text() == scene.path("here.cc").read_text() != ""
