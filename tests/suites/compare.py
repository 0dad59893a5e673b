#!/usr/bin/env python3
"""Builds and tests real projects in bash and through gatesh, taking turns, and compares them test by test.

Run it as root: it needs namespaces of its own, and runs the projects as an ordinary user unless told otherwise.
It fails if there is a difference that no wall explains.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from projects import PROJECTS, Prepared, prepare
from results import junit_files, read_results
from walls import wall_behind

TESTS = Path(__file__).resolve().parents[1]
sys.path.append(str(TESTS / "e2e"))
from copies import install  # type: ignore[import-not-found]  # noqa: E402
from scene import ORDINARY_USER  # type: ignore[import-not-found]  # noqa: E402

LONGEST_RUN = 600  # seconds
EXTRA_TURNS = 1  # after a fault, which on a busy machine may be a test that races
MOST_FAULTS_SHOWN = 40
STATUS = "(exit status)"
NOTES = "(notes from gatesh)"


@dataclass(frozen=True)
class Run:
    seconds: float
    results: dict[str, str]


@dataclass(frozen=True)
class Trial:
    prepared: Prepared
    user: int
    gatesh: Path
    logs: Path

    def execute(self, argv: list[str], log: Path) -> int:
        with log.open("w") as output:
            os.fchown(output.fileno(), self.user, self.user)
            return subprocess.run(
                argv,
                cwd=self.prepared.folder,
                env=self.prepared.environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                user=self.user,
                group=self.user,
                extra_groups=[],
                start_new_session=True,
                timeout=LONGEST_RUN,
            ).returncode

    def run(self, part: str, shell: Path) -> Run:
        project, folder = self.prepared.project, self.prepared.folder
        log = self.logs / f"{project.name}-{part}-{shell.name}.log"
        # What an earlier run left behind must not decide this one.
        self.execute(["bash", "-c", "git clean -qffd; " + (project.clean if part == "build" else "")], log)
        for stale in junit_files(folder):
            stale.unlink()
        started = time.perf_counter()
        status = self.execute([str(shell), "-c", project.build if part == "build" else project.test], log)
        seconds = time.perf_counter() - started
        output = log.read_text(errors="replace")
        results = read_results(project.report, output, folder) if part == "test" else {}
        if not (results if part == "test" else status == 0) and shell != self.gatesh:
            sys.exit(f"{project.name} does not {part} in bash: see {log}")
        return Run(
            seconds, results | {STATUS: str(status), NOTES: "some" if "gatesh: " in output else "none"}
        )

    def compare(self, part: str, runs: int, circumstances: set[str]) -> bool:
        """Prints a line and the differences. Whether walls explain them all."""
        name = self.prepared.project.name
        outside, inside = [], []
        for turn in range(1, runs + EXTRA_TURNS + 1):
            outside.append(self.run(part, Path("/bin/bash")))
            inside.append(self.run(part, self.gatesh))
            different = differences(outside, inside)
            behind = {
                test: wall_behind(name, test, circumstances)
                for test in different
                if test not in (STATUS, NOTES)
            }
            walls = Counter(behind.values())
            # A suite that meets a wall fails, and is rightly told why.
            faults = [test for test in different if not behind.get(test, any(walls))]
            if turn >= runs and not faults:
                break
        before, after = (statistics.median(run.seconds for run in side) for side in (outside, inside))
        count = len(outside[0].results.keys() - {STATUS, NOTES})
        print(
            f"{name:<11}{part:<6}{count or '':>6}{walls.total():>8}{before:>9.2f}{after:>9.2f}{after / before:>7.2f}"
        )
        for wall, tests in walls.items():
            if wall:
                print(f"    {tests} at the wall: {wall}")
        for test in faults[:MOST_FAULTS_SHOWN]:
            print(f"    FAULT {test}: {different[test]}")
        if faults[MOST_FAULTS_SHOWN:]:
            print(f"    and {len(faults) - MOST_FAULTS_SHOWN} more")
        return not faults


def differences(outside: list[Run], inside: list[Run]) -> dict[str, str]:
    """A test that is unsteady differs only if the two sides never agree."""
    found = {}
    for test in dict.fromkeys(test for run in outside + inside for test in run.results):
        before, after = ({run.results.get(test, "not run") for run in side} for side in (outside, inside))
        if not before & after:
            found[test] = f"{'/'.join(sorted(before))} in bash, {'/'.join(sorted(after))} in gatesh"
    return found


def add_account(user: int, home: Path) -> None:
    """To our own copy of the list. Some programs want a name, and Java takes the home folder from there."""
    accounts = Path("/tmp/passwd")
    others = [line for line in accounts.read_text().splitlines() if line.split(":")[2] != str(user)]
    ours = f"{'dev' if user else 'root'}:x:{user}:{user}::{home}:/bin/bash"
    accounts.write_text("\n".join([*others, ours, ""]))


def isolate(root: Path) -> None:
    """Starts again with only loopback, no other processes, and an empty /tmp on the projects' own disk."""
    if os.environ.get("GATESH_TESTS_ISOLATED"):
        return
    script = """
        temporary=$(mktemp -d "$0/.tmp.XXXXXX") && trap 'umount -l /tmp; rm -rf "$temporary"' EXIT
        chmod 1777 "$temporary" && mount --bind "$temporary" /tmp && mount -t tmpfs shm /dev/shm &&
        cp /etc/passwd /tmp && mount --bind /tmp/passwd /etc/passwd &&
        ip link set lo up && GATESH_TESTS_ISOLATED=1 "$@" """
    unshare = ["unshare", "--pid", "--fork", "--kill-child", "--mount-proc", "--net", "--ipc"]
    os.execvp("unshare", [*unshare, "bash", "-c", script, str(root), sys.executable, "-u", *sys.argv])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gatesh", type=Path, default=TESTS.parent / "build/gatesh")
    parser.add_argument(
        "--folder", type=Path, default=TESTS.parent / "build/suites", help="keeps the projects"
    )
    parser.add_argument("--only", action="append", choices=[project.name for project in PROJECTS])
    parser.add_argument("--part", action="append", choices=["build", "test"], help="default: both")
    parser.add_argument("--runs", type=int, default=1, help="in each shell; 0 only prepares")
    parser.add_argument("--tier", choices=["namespaces", "landlock"], default="namespaces")
    parser.add_argument("--user", choices=["ordinary", "root"], default="ordinary")
    options = parser.parse_args()
    root = options.folder.resolve()
    if os.geteuid() != 0:
        parser.error("run this as root")
    if root.is_relative_to("/tmp") or any(
        not above.stat().st_mode & 1 for above in root.parents if above.exists()
    ):
        parser.error(f"{root} is under /tmp or shut to other users; name another with --folder")

    chosen = [prepare(one, root) for one in PROJECTS if one.name in (options.only or [one.name])]
    if options.runs == 0:
        return 0
    isolate(root)
    gatesh = install(options.gatesh, Path("/tmp/program"), options.tier)
    logs = root / f".logs/{options.tier}-{options.user}"
    logs.mkdir(parents=True, exist_ok=True)
    print(f"{'':<17}{'tests':>6}{'differ':>8}{'bash, s':>9}{'gatesh':>9}{'ratio':>7}    (output: {logs})")
    verdicts = []
    for prepared in chosen:
        trial = Trial(prepared, 0 if options.user == "root" else ORDINARY_USER, gatesh, logs)
        shutil.rmtree(prepared.home / ".local/state/gatesh", ignore_errors=True)
        prepared.give_to(trial.user)
        add_account(trial.user, prepared.home)
        for part in options.part or ["build", "test"]:
            verdicts.append(trial.compare(part, options.runs, {options.tier, options.user}))
        trial.execute([str(gatesh), "stop"], logs / "stop.log")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
