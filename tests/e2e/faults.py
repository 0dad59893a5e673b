"""Small disks, and gatesh's own processes, for the tests that go wrong on purpose."""

import contextlib
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from scene import wait_until


@contextlib.contextmanager
def mounted(*arguments):
    """In the tests' own mount namespace. The test must be marked `needs_root`."""
    subprocess.run(["mount", *arguments], check=True)
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", arguments[-1]], check=True)


def small_disk(scene, folder):
    scene.execute(["mkdir", "-p", folder], check=True)
    return mounted(
        "-t", "tmpfs", "-o", f"size=2m,nr_inodes=300,mode=700,uid={scene.user or 0}", "tmpfs", folder
    )


def use_up(what, folder):
    """Takes all the `blocks` or `inodes` that are left. Returns the folder to delete to get them back."""
    filler = folder / "filler"
    filler.mkdir()
    with pytest.raises(OSError, match="No space left"):
        for number in range(1000):
            (filler / str(number)).write_bytes(b"x" * (1 << 20 if what == "blocks" else 0))
    return filler


def state_of(scene):
    return scene.home / ".local/state/gatesh"


def logged(scene):
    return [json.loads(line) for line in scene.gatesh("log", "--json", check=True).stdout.splitlines()]


def named(name):
    """The live processes of this name, in the tests' own PID namespace."""
    found = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            if f"({name}) " in (text := path.read_text()) and ") Z " not in text:
                found.append(int(path.parent.name))
    return found


def kill_together(*pids):
    """So that none can act on another's end."""
    for number in (signal.SIGSTOP, signal.SIGKILL):
        for pid in pids:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, number)


def expect_nothing_left():
    wait_until(lambda: not any(named(f"gatesh{part}") for part in ("", "-init", "-launcher", "-keeper")))
