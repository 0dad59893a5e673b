"""The many calls that act on another process or on a file's attributes stop at the sandbox's edge."""

import os
from pathlib import Path

import pytest
from scene import wait_until

PRELUDE = "import fcntl, os, resource, socket, struct, subprocess, sys\n"
# `a` signals its owner as soon as it has something to read.
BY_OWNER = (
    "a, b = socket.socketpair(); %s; fcntl.fcntl(a, fcntl.F_SETSIG, 9); "
    "fcntl.fcntl(a, fcntl.F_SETFL, os.O_ASYNC); b.send(b'x')"
)
WAYS_TO_HARM = {
    "F_SETOWN": BY_OWNER % "fcntl.fcntl(a, fcntl.F_SETOWN, pid)",
    "F_SETOWN_EX": BY_OWNER % "fcntl.fcntl(a, 15, struct.pack('ii', 1, pid))",
    "FIOSETOWN": BY_OWNER % "fcntl.ioctl(a, 0x8901, struct.pack('i', pid))",
    "prlimit": "resource.prlimit(pid, resource.RLIMIT_NOFILE, (7, 7))",
    "setpriority": "os.setpriority(os.PRIO_PROCESS, pid, 19)",
    "setpriority of a group": "os.setpriority(os.PRIO_PGRP, pid, 19)",
    "sched_setscheduler": "os.sched_setscheduler(pid, os.SCHED_BATCH, os.sched_param(0))",
}


def state_of(process):
    """Empty once it has been killed, or is about to be."""
    status = dict(line.split(":", 1) for line in Path(f"/proc/{process.pid}/status").read_text().splitlines())
    if "S" not in status["State"].split() or int(status["ShdPnd"], 16):
        return ()
    limits = Path(f"/proc/{process.pid}/limits").read_text()
    return limits, os.getpriority(os.PRIO_PROCESS, process.pid), os.sched_getscheduler(process.pid)


def test_no_call_reaches_a_process_outside(scene):
    for way, code in WAYS_TO_HARM.items():
        host = scene.spawn(["sleep", "446"])
        if os.geteuid() == 0:  # the tests themselves may run at the lowest priority
            os.setpriority(os.PRIO_PROCESS, host.pid, 0)
        before = wait_until(lambda host=host: state_of(host))
        scene.write("harm.py", f"{PRELUDE}pid = {host.pid}\n{code}")
        scene.confined("python3 harm.py")
        assert wait_until(lambda host=host: state_of(host), 2) == before, way
        scene.bash("python3 harm.py", check=True)
        assert state_of(host) != before, way


def test_those_calls_work_on_a_commands_own_processes(scene):
    ways = [
        WAYS_TO_HARM[way]
        for way in ("prlimit", "setpriority", "setpriority of a group", "sched_setscheduler", "F_SETOWN")
    ]
    start = "child = subprocess.Popen(['sleep', '447'], process_group=0); pid = child.pid"
    scene.write("own.py", "\n".join([PRELUDE, start, *ways, "print(child.wait())"]))
    assert scene.confined("python3 own.py && nice ionice -c3 true", check=True).stdout == "-9\n"


# An access list that lets everybody read: entries of a tag, permissions and an id.
OPEN_TO_ALL = "struct.pack('I' + 'HHi' * 3, 2, 1, 6, -1, 4, 4, -1, 32, 4, -1)"


@pytest.mark.parametrize(
    "code",
    [
        "os.chmod(path, 0o644)",
        f"os.setxattr(path, 'system.posix_acl_access', {OPEN_TO_ALL})",
        "import ctypes; ctypes.CDLL(None).syscall(452, -100, path.encode(), 0o644, 0)",
        f"import ctypes; acl = ctypes.create_string_buffer({OPEN_TO_ALL}); ctypes.CDLL(None).syscall(463, -100, "
        "path.encode(), 0, b'system.posix_acl_access', struct.pack('QII', ctypes.addressof(acl), 28, 0), ctypes.c_long(16))",
    ],
    ids=["chmod", "setxattr", "fchmodat2", "setxattrat"],
)
def test_a_hidden_file_keeps_its_mode(scene, code):
    key = scene.write("~/.ssh/id_ed25519", "made up")
    key.chmod(0o600)
    scene.write("open_up.py", f"{PRELUDE}path = '{key}'\n{code}")
    scene.confined("python3 open_up.py")
    assert key.stat().st_mode & 0o777 == 0o600
    scene.bash("python3 open_up.py")
    if key.stat().st_mode & 0o777 == 0o600:
        pytest.skip("this kernel or filesystem has no such call")
