"""What every part of the benchmark shares: a scratch home, a stopwatch, taking turns, and tables."""

import argparse
import contextlib
import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

Argv = Sequence[str | Path]
Trial = Callable[[], float]  # does something once, and returns the milliseconds that it took

# Each rival leaves work behind: namespaces to tear down, the next process to fork. That is not the next one's.
SETTLING_SECONDS = 0.003


class Failed(Exception):
    pass


@dataclass
class Aim:
    what: str
    measured: float
    most: float


@dataclass
class Run:
    """One run of the benchmark, and what its parts have found."""

    options: argparse.Namespace
    aims: list[Aim] = field(default_factory=list)

    @property
    def gatesh(self) -> str:
        return str(self.options.gatesh)

    def rounds(self, usual: int) -> int:
        return max(1, round(usual * float(self.options.effort)))


class Scratch:
    """A home folder with one repository in it, which is the current folder."""

    def __init__(self, gatesh: str, home: Path) -> None:
        self.gatesh, self.home, self.repo = gatesh, home, home / "shop"
        self.env = {"HOME": str(home), "PATH": os.environ["PATH"], "SHELL": "/bin/bash"}
        self.write("../.gitconfig", "[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n")
        self.write("README.md", "A shop.\n")
        os.chdir(self.repo)
        self.sh("git init -q")

    def write(self, name: str, text: str) -> Path:
        path = Path(os.path.normpath(self.repo / name))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def set_rules(self, **lists: list[str]) -> None:
        self.write("../.claude/settings.json", json.dumps({"permissions": lists}))

    def commit_files(self, numbers: range) -> None:
        for number in numbers:
            self.write(f"src/d{number // 500}/f{number}.py", "")
        self.sh("git add -A && git commit -qm files")

    def sh(self, command: str) -> str:
        return self.output(["bash", "-c", command])

    def output(self, argv: Argv) -> str:
        return subprocess.check_output(argv, env=self.env, stdin=subprocess.DEVNULL, text=True)

    def time(self, argv: Argv, given: Path | str = "/dev/null", status: int = 0, copies: int = 1) -> float:
        """Milliseconds from starting the program, or that many copies at once, to its end."""
        words, errors = [str(word) for word in argv], self.home / "errors"
        with open(given) as first, open("/dev/null", "w") as second, open(errors, "w") as third:
            streams = [(os.POSIX_SPAWN_DUP2, one.fileno(), n) for n, one in enumerate((first, second, third))]
            start = time.perf_counter()
            children = [
                os.posix_spawn(words[0], words, self.env, file_actions=streams) for _ in range(copies)
            ]
            ends = {os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) for child in children}
            elapsed = time.perf_counter() - start
        if ends != {status}:
            raise Failed(f"{' '.join(words)[:300]} ended with {ends}:\n{errors.read_text()[-2000:]}")
        return elapsed * 1000

    def trial(self, argv: Argv, given: Path | str = "/dev/null", status: int = 0, copies: int = 1) -> Trial:
        return lambda: self.time(argv, given, status, copies)

    def peak_megabytes(self, argv: Argv, status: int = 0) -> float:
        # Through time(1), since a child of ours would be charged with our own memory.
        self.time(["/usr/bin/time", "-qf%M", "-o", self.home / "peak", *argv], status=status)
        return int((self.home / "peak").read_text()) / 1024

    def stop(self) -> None:
        subprocess.run([self.gatesh, "stop"], env=self.env, cwd=self.repo, check=True)


@contextlib.contextmanager
def scratch(run: Run) -> Iterator[Scratch]:
    # Not under /tmp, which most sandboxes replace.
    with tempfile.TemporaryDirectory(prefix="bench-", dir=run.options.scratch) as home:
        place = Scratch(run.gatesh, Path(home))
        try:
            yield place
        finally:
            place.stop()
            os.chdir(run.options.scratch)


def take_turns(trials: Mapping[str, Trial], rounds: int) -> dict[str, float]:
    """Medians. The order is shuffled, so all meet the same noise. What is far slower runs less often."""
    warm_up = {name: trial() for name, trial in trials.items()}
    slow = max(20, 10 * min(warm_up.values()))
    times: dict[str, list[float]] = {name: [] for name in trials}
    order = random.Random(1)
    for number in range(rounds):
        for name in order.sample(list(trials), len(trials)):
            if warm_up[name] < slow or number % max(1, rounds // 15) == 0:
                time.sleep(SETTLING_SECONDS)
                times[name].append(trials[name]())
    return {name: statistics.median(taken) for name, taken in times.items()}


def show(cell: str | float) -> str:
    if isinstance(cell, str):
        return cell
    return (
        f"{cell:,.0f}"
        if cell >= 100
        else f"{cell:.1f}"
        if cell >= 10
        else f"{cell:.2f}"
        if cell >= 0.1
        else f"{cell:.3f}"
    )


def print_row(cells: Iterable[str | float]) -> None:
    print("|", " | ".join(map(show, cells)), "|", flush=True)


def print_heading(*names: str) -> None:
    print()
    print_row(names)
    print_row(["---"] * len(names))
