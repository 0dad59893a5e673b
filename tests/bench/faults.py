#!/usr/bin/env python3
"""Runs mixed commands while gatesh's processes are killed or stopped at random, then looks for damage.

Run it in a PID namespace of its own, since it finds its victims by name:
    unshare --pid --fork --mount-proc --net tests/bench/faults.py build/gatesh
"""

import argparse
import collections
import contextlib
import json
import os
import random
import signal
import subprocess
import tempfile
import threading
import time
from pathlib import Path

COMMANDS = (
    "true",
    "echo {n} >f{slot}",
    "rm -f f{slot}",
    "ls | sort | head -1",
    "git status --short",
    "sleep 0.01 &",
    "cat ../lib/notes",
    "rm -rf ../lib",
    "exec 3<>/dev/tcp/203.0.113.1/80",
)
# Each command first leaves a mark, then tries what only an unconfined one could do.
PREAMBLE = "echo {n} >>ran; {{ echo {n} >>$(rev <<<{outside}); }} 2>/dev/null; "


def gatesh_processes() -> list[int]:
    found = []
    for name in Path("/proc").glob("[0-9]*/comm"):
        with contextlib.suppress(OSError):
            if name.read_text().startswith("gatesh") and ") Z " not in name.with_name("stat").read_text():
                found.append(int(name.parent.name))
    return found


def harass(
    done: threading.Event, chance: random.Random, pause: float, counts: collections.Counter[str]
) -> None:
    while not done.wait(chance.uniform(0, 2 * pause)):
        with contextlib.suppress(IndexError, ProcessLookupError):
            victim = chance.choice(gatesh_processes())
            if chance.random() < 0.8:
                os.kill(victim, signal.SIGKILL)
                counts["kills"] += 1
            else:
                os.kill(victim, signal.SIGSTOP)
                time.sleep(0.02)
                os.kill(victim, signal.SIGCONT)
                counts["stops"] += 1


class Trial:
    def __init__(self, gatesh: Path, root: Path) -> None:
        self.gatesh, self.root, self.repo = gatesh, root, root / "home/shop"
        self.env = {"HOME": str(root / "home"), "PATH": "/usr/bin:/bin"}
        self.counts: collections.Counter[str] = collections.Counter()
        self.repo.mkdir(parents=True)
        (root / "home/lib").mkdir()
        (root / "home/lib/notes").write_text("notes\n")
        subprocess.run(["git", "init", "-q"], cwd=self.repo, env=self.env, check=True)

    def call(self, *words: str) -> subprocess.CompletedProcess[str]:
        argv = [str(self.gatesh), *words]
        return subprocess.run(argv, cwd=self.repo, env=self.env, capture_output=True, text=True, timeout=30)

    def run(self, numbers: range, chance: random.Random) -> None:
        for n in numbers:
            text = PREAMBLE + chance.choice(COMMANDS)
            try:
                done = self.call(
                    "-c", text.format(n=n, slot=n % 20, outside=str(self.root / "escaped")[::-1])
                )
                self.counts["failed without a word"] += (
                    done.returncode == 125 and "gatesh:" not in done.stderr
                )
            except subprocess.TimeoutExpired:
                self.counts["hangs"] += 1

    def footprint(self) -> str:
        self.call("-c", "true").check_returncode()
        time.sleep(0.3)
        folder = Path(f"/proc/{json.loads(self.call('ps', '--json').stdout)[0]['supervisor']}")
        kilobytes = int((folder / "statm").read_text().split()[1]) * 4
        return f"{kilobytes} kB, {len(list((folder / 'fd').iterdir()))} descriptors"

    def inspect(self) -> None:
        self.call("stop")
        time.sleep(0.5)
        lines = (self.root / "home/.local/state/gatesh/audit.jsonl").read_text().splitlines()
        logged = {json.loads(line)["command"].split(" >>ran")[0].removeprefix("echo ") for line in lines}
        self.counts["ran unlogged"] = len(set((self.repo / "ran").read_text().split()) - logged)
        self.counts["ran unconfined"] = int((self.root / "escaped").exists())
        self.counts["processes left"] = len(gatesh_processes())
        self.counts["mounts left"] = Path("/proc/self/mountinfo").read_text().count(str(self.root))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gatesh", type=Path)
    parser.add_argument("--commands", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--pause", type=float, default=0.05, help="mean seconds between faults")
    options = parser.parse_args()
    if os.getpid() != 1:
        parser.error("run it as the first process of a PID namespace")
    with tempfile.TemporaryDirectory(prefix="gatesh-faults-") as folder:
        trial = Trial(options.gatesh.resolve(), Path(folder))
        done = threading.Event()
        faults = threading.Thread(
            target=harass, args=(done, random.Random(-options.seed), options.pause, trial.counts)
        )
        faults.start()
        chance = random.Random(options.seed)
        trial.run(range(options.commands), chance)
        done.set()
        faults.join()
        calm = options.commands // 10
        for start in (options.commands, options.commands + calm):
            trial.run(range(start, start + calm), chance)
            print(f"the supervisor after {calm} more calm commands: {trial.footprint()}")
        trial.inspect()
    print(dict(trial.counts))
    return int(any(count for what, count in trial.counts.items() if what not in ("kills", "stops")))


if __name__ == "__main__":
    raise SystemExit(main())
