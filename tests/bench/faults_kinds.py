"""The faults that faults.py brings about. Each lasts for a stretch of commands, and is then mended."""

import contextlib
import os
import random
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

USER = 61234


@dataclass
class Site:
    """A home folder in which the workspace and the state folder each have a small disk of their own."""

    home: Path
    chance: random.Random
    limits: list[str] = field(default_factory=list)  # options of prlimit, for each caller

    @property
    def repo(self) -> Path:
        return self.home / "work/shop"

    @property
    def state(self) -> Path:
        return self.home / "state/gatesh"


def processes(*names: str) -> list[int]:
    found = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            text = path.read_text()
            if text[text.index("(") + 1 :].startswith(names) and ") Z " not in text:
                found.append(int(path.parent.name))
    return found


def supervisors() -> list[int]:
    found = []
    for pid in processes("gatesh)"):
        with contextlib.suppress(OSError):
            if Path(f"/proc/{pid}/cmdline").read_bytes() == b"gatesh-supervisor\0":
                found.append(pid)
    return found


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def nothing(_: Site) -> Iterator[None]:
    yield


def full_disk(site: Site) -> Iterator[None]:
    """The state folder's disk holds the undo store and the private /tmp too."""
    filler = site.chance.choice([site.repo, site.state]).parent / "filler"
    block = site.chance.choice([b"", b"x" * (1 << 20)])
    filler.mkdir()
    with contextlib.suppress(OSError):
        for number in range(1_000_000):
            (filler / str(number)).write_bytes(block)
    yield
    shutil.rmtree(filler)


def read_only_state(site: Site) -> Iterator[None]:
    """By a mount on top, since a disk with files open for writing cannot be made read-only."""
    subprocess.run(["mount", "-o", "bind,ro", site.state, site.state], check=True)
    yield
    subprocess.run(["umount", "--lazy", site.state], check=True)


def low_limit(site: Site) -> str:
    return site.chance.choice(
        [f"--nofile={site.chance.randint(5, 32)}", f"--nproc={site.chance.randint(1, 12)}"]
    )


def short_caller(site: Site) -> Iterator[None]:
    site.limits = [low_limit(site)]
    yield
    site.limits = []


def short_supervisor(site: Site) -> Iterator[None]:
    for pid in supervisors():
        limit = ["prlimit", f"--pid={pid}", low_limit(site)]
        subprocess.run(limit, check=False, capture_output=True, user=USER, group=USER)
    yield


def damaged_file(site: Site) -> Iterator[None]:
    """Each kind of file is as likely as any other, however many there are of it."""
    kinds: dict[str, list[Path]] = {}
    for folder, folders, files in os.walk(site.state):
        folders[:] = set(folders) - {"home", "tmp"}
        for path in (Path(folder, name) for name in files):
            kinds.setdefault(re.sub(r"[0-9a-f.-]{6,}|\d+", "", str(path)), []).append(path)
    if not kinds:
        yield
        return
    path = site.chance.choice(sorted(kinds[site.chance.choice(sorted(kinds))]))
    how = site.chance.choice(["cut", "garbage", "empty", "newer", "folder", "FIFO", "shut"])
    with contextlib.suppress(OSError):
        if how in ("folder", "FIFO"):
            path.unlink()
            (os.mkdir if how == "folder" else os.mkfifo)(path)
            os.chown(path, USER, USER)
        elif how == "shut":
            path.chmod(0)
        else:
            text = path.read_bytes()
            newer = re.sub(rb'("version": ?|gatesh-undo\t)1', rb"\g<1>2", text)
            changed = {"cut": text[: len(text) // 2], "garbage": site.chance.randbytes(200), "newer": newer}
            path.write_bytes(changed.get(how, b""))
    yield
    # As the message says to. The log and the lines that wait for it mend themselves, and hold the evidence.
    if not path.is_file() or (path.name != "audit.jsonl" and path.parent.name != "pending-1"):
        remove(path)
    elif how == "shut":
        path.chmod(0o600)


def lost_state(site: Site) -> Iterator[None]:
    moved = site.state.with_name("moved")
    site.state.rename(moved)
    if site.chance.random() < 0.5:
        remove(moved)
    yield
    remove(moved)


def replaced_workspace(site: Site) -> Iterator[None]:
    old = site.repo.rename(site.repo.with_name("old"))
    subprocess.run(["cp", "-a", old, site.repo], check=True)
    if site.chance.random() < 0.5:
        remove(old)
    yield
    remove(old)


FAULTS: list[Callable[[Site], Iterator[None]]] = [
    nothing,
    *[full_disk] * 2,
    read_only_state,
    short_caller,
    short_supervisor,
    *[damaged_file] * 4,
    lost_state,
    replaced_workspace,
]
