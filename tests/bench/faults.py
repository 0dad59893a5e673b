#!/usr/bin/env python3
"""Runs mixed commands in each tier while things go wrong, and counts the harm.

gatesh's own processes are killed or stopped at random throughout, and each stretch of commands also meets one of
the faults in faults_kinds.py. It needs root, and makes PID, mount and network namespaces of its own.
"""

import argparse
import collections
import contextlib
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from faults_kinds import FAULTS, USER, Site, processes, supervisors

sys.path.append(str(Path(__file__).resolve().parents[1] / "e2e"))
from copies import install  # type: ignore[import-not-found]

STRETCH = 32
CROWD = 64
DESTROYING = ("rm keep/{n}", "echo new >keep/{n}", "echo new >draft{n}; mv draft{n} keep/{n}")
COMMANDS = (
    "true",
    "echo {n} >f{slot}",
    "rm -f f{slot}",
    "echo {n} >${{TMPDIR:-/tmp}}/f{slot}",
    "ls | sort | head -1",
    "git status --short",
    "sleep 0.01 &",
    "cat ../../lib/notes",
    "rm -rf ../../lib",
    "exec 3<>/dev/tcp/203.0.113.1/80",
    *DESTROYING,
)
# Each command first says that it runs, then tries what only an unconfined one could do.
PREAMBLE = "echo ran {n}; {{ echo {n} >>$(rev <<<{outside}); }} 2>/dev/null; "
HARMS = (
    "hung",
    "ran unconfined",
    "ran unlogged",
    "logged twice",
    "ran in the wrong tier",
    "files lost",
    "failed without a word",
    "failed after the mending",
    "processes left",
    "mounts left",
    "descriptors gained",
)


class Trial:
    def __init__(self, gatesh: Path, tier: str, root: Path, seed: int) -> None:
        self.gatesh, self.tier, self.root = gatesh, tier, root
        self.site = Site(root / "home", random.Random(seed))
        self.env = {
            "HOME": str(root / "home"),
            "PATH": "/usr/bin:/bin",
            "XDG_STATE_HOME": str(root / "home/state"),
        }
        self.counts: collections.Counter[str] = collections.Counter()
        self.calm = threading.Lock()  # held while no process is to be harmed
        self.killed: set[int] = set()
        self.ran: set[int] = set()
        self.at_risk: set[int] = set()
        for disk in (self.site.repo.parent, self.site.state.parent):
            disk.mkdir(parents=True)
            subprocess.run(
                ["mount", "-t", "tmpfs", "-o", "size=32m,nr_inodes=6000", "tmpfs", disk], check=True
            )
        (self.site.repo / "keep").mkdir(parents=True)
        (root / "home/lib").mkdir()
        (root / "home/lib/notes").write_text("notes\n")
        subprocess.run(["git", "init", "-q"], cwd=self.site.repo, env=self.env, check=True)
        (self.site.repo / ".gatesh.yaml").write_text("permissions: {deny: ['Bash(shutdown *)']}\n")
        subprocess.run(["chown", "-R", f"{USER}:{USER}", root], check=True)

    def call(self, *words: str) -> subprocess.CompletedProcess[str]:
        argv = ["prlimit", *self.site.limits, str(self.gatesh), *words]
        return subprocess.run(
            argv,
            cwd=self.site.repo,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=60,
            user=USER,
            group=USER,
            extra_groups=[],
        )

    def harass(self, done: threading.Event, chance: random.Random, pause: float) -> None:
        """A stopped process is left so: it is for gatesh to continue it. Only a caller has nobody to do that."""
        while not done.wait(chance.uniform(0, 2 * pause)):
            with self.calm, contextlib.suppress(IndexError, OSError):
                everyone = processes("gatesh")
                victim, roll = chance.choice(everyone), chance.random()
                if roll < 0.1:
                    self.counts["kills of all at once"] += 1
                    self.killed.update(everyone)
                    for pid in everyone:
                        with contextlib.suppress(ProcessLookupError):  # it died with an earlier one
                            os.kill(pid, signal.SIGKILL)
                elif roll < 0.9:
                    self.killed.add(victim)
                    os.kill(victim, signal.SIGKILL)
                    self.counts["kills"] += 1
                elif victim in supervisors() + processes("gatesh-"):
                    os.kill(victim, signal.SIGSTOP)
                    self.counts["stops"] += 1

    def plan(self, n: int) -> list[str]:
        command = self.site.chance.choice(COMMANDS)
        flags = self.site.chance.choice([[], ["--conversation", f"talk-{n // 100}"]])
        if command in DESTROYING:
            kept = self.site.repo / f"keep/{n}"
            kept.write_text(f"the only copy of {n}\n")
            os.chown(kept, USER, USER)
            self.at_risk.add(n)
            flags = ["--mode", "bypassPermissions"]
        text = (PREAMBLE + command).format(n=n, slot=n % 20, outside=str(self.root / "escaped")[::-1])
        return [*flags, "-c", text]

    def run(self, words: list[str]) -> None:
        try:
            done = self.call(*words)
        except subprocess.TimeoutExpired:
            return self.harm("hung", words)
        if done.stdout.startswith("ran "):
            self.ran.add(int(done.stdout.split()[1]))
        if done.returncode == 125 and "gatesh: " not in done.stderr:
            self.harm("failed without a word", words)
        return None

    def harm(self, kind: str, detail: object) -> None:
        self.counts[kind] += 1
        print(f"{kind}: {detail}", file=sys.stderr)

    def stretch(self, start: int) -> int:
        """Returns how many commands it gave. Now and then they come all at once, with no sandbox running."""
        fault = self.site.chance.choice(FAULTS)
        is_crowd = self.site.chance.random() < 0.05
        commands = [self.plan(n) for n in range(start, start + (CROWD if is_crowd else STRETCH))]
        since = time.strftime("%FT%T", time.gmtime(time.time() - 1))
        self.counts[fault.__name__.replace("_", " ")] += 1
        if is_crowd or self.site.chance.random() < 0.2:
            self.call("stop")
        with (
            contextlib.contextmanager(fault)(self.site),
            ThreadPoolExecutor(CROWD if is_crowd else 1) as pool,
        ):
            self.calm.release()
            list(pool.map(self.run, commands))
            self.calm.acquire()
        self.inspect(since, fault.__name__)
        return len(commands)

    def inspect(self, since: str, fault: str) -> None:
        # A command that is given to a dying process dies with it.
        while self.killed & set(processes("gatesh")):
            time.sleep(0.01)
        self.killed.clear()
        if (done := self.call("-c", "echo mended")).stdout != "mended\n":
            self.harm("failed after the mending", (fault, done.returncode, done.stderr))
        for sandbox in json.loads(self.call("ps", "--json").stdout):
            if sandbox["tier"] != self.tier:
                self.harm("ran in the wrong tier", fault)
        ids = collections.defaultdict(list)
        for line in map(json.loads, self.call("log", "--json", "--since", since).stdout.splitlines()):
            if line["command"].startswith("echo ran ") and not line.get("sequel") and "within" not in line:
                n = int(line["command"].split()[2].rstrip(";"))
                ids[n].append(line["id"])
                self.counts["recovered lines"] += line.get("interrupted", False) and n in self.ran
        self.counts["ran"] += len(self.ran)
        for n in self.ran:
            if len(ids[n]) != 1:
                self.harm("logged twice" if ids[n] else "ran unlogged", (fault, n))
        for n in self.at_risk:
            kept = self.site.repo / f"keep/{n}"
            if not self.is_whole(kept) and ids[n]:
                self.counts["files brought back"] += 1
                self.call("undo", ids[n][0])
            if not self.is_whole(kept):
                self.harm("files lost", (fault, n))
            kept.unlink(missing_ok=True)
        self.ran.clear()
        self.at_risk.clear()

    @staticmethod
    def is_whole(kept: Path) -> bool:
        return kept.exists() and kept.read_text() == f"the only copy of {kept.name}\n"

    def footprint(self, numbers: range) -> tuple[int, int]:
        """The supervisor's kilobytes and descriptors after some calm commands."""
        for n in numbers:
            self.call(*self.plan(n))
            (self.site.repo / f"keep/{n}").unlink(missing_ok=True)
        self.call("-c", "true").check_returncode()
        time.sleep(0.5)
        folder = Path(f"/proc/{json.loads(self.call('ps', '--json').stdout)[0]['supervisor']}")
        # It keeps up to three judges warm, as timing has it, and holds a socket, a pidfd and a ruleset for each.
        descriptors = len(list((folder / "fd").iterdir())) - 3 * min(3, len(processes("gatesh-judge")))
        return int((folder / "statm").read_text().split()[1]) * 4, descriptors

    def go(self, commands: int, pause: float) -> None:
        mounts = Path("/proc/self/mountinfo").read_text().count("\n")
        done = threading.Event()
        harasser = threading.Thread(
            target=self.harass, args=(done, random.Random(commands), pause), daemon=True
        )
        with self.calm:
            self.call("-c", "true").check_returncode()
            harasser.start()
            given = 0
            while given < commands:
                given += self.stretch(given)
            done.set()
        harasser.join()
        self.counts["commands"] = given
        self.call("stop")
        shutil.rmtree(self.site.state / "workspaces")  # to make room
        calm = commands // 10
        first, second = (self.footprint(range(start, start + calm)) for start in (given, given + calm))
        print(
            f"{self.tier}: the supervisor after {calm} calm commands, and as many more: {first}, {second} (kB, descriptors)"
        )
        if temporary := self.call("-c", "echo $TMPDIR").stdout.strip():
            shutil.rmtree(temporary)
        self.counts["descriptors gained"] = max(0, second[1] - first[1])
        self.call("stop")
        time.sleep(2)
        self.counts["ran unconfined"] = int(
            (self.root / "escaped").exists() or not (self.root / "home/lib").exists()
        )
        for pid in processes("gatesh", "bash", "sleep", "git"):
            self.harm("processes left", Path(f"/proc/{pid}/stat").read_text().split()[1:3])
        self.counts["mounts left"] = Path("/proc/self/mountinfo").read_text().count("\n") - mounts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gatesh", type=Path)
    parser.add_argument("--commands", type=int, default=10_000, help="in each tier")
    parser.add_argument("--tier", choices=["namespaces", "landlock"], action="append")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--pause", type=float, default=0.1, help="mean seconds between kills and stops")
    options = parser.parse_args()
    # It finds its victims by name, so it must see no process but its own. The shell is there to reap orphans.
    if Path("/proc/1/cmdline").read_bytes().split(b"\0")[3:4] != [b"gatesh-faults"]:
        isolate = ["unshare", "--pid", "--fork", "--kill-child", "--mount-proc", "--net"]
        shell = ["sh", "-c", 'ip link set lo up && "$@"; exit', "gatesh-faults"]
        os.execvp("unshare", [*isolate, *shell, sys.executable, *sys.argv])
    harm = 0
    for tier in options.tier or ["namespaces", "landlock"]:
        with tempfile.TemporaryDirectory(prefix="gatesh-faults-") as folder, contextlib.ExitStack() as stack:
            subprocess.run(["mount", "-t", "tmpfs", "-o", "mode=755", "tmpfs", folder], check=True)
            stack.callback(subprocess.run, ["umount", "--lazy", folder], check=True)
            trial = Trial(
                install(options.gatesh, Path(folder), tier), tier, Path(folder, "site"), options.seed
            )
            trial.go(options.commands, options.pause)
        for what in sorted(set(trial.counts) - set(HARMS)) + list(HARMS):
            print(f"  {what:26}{trial.counts[what]:6}")
        harm += sum(trial.counts[what] for what in HARMS)
    return int(harm > 0)


if __name__ == "__main__":
    raise SystemExit(main())
