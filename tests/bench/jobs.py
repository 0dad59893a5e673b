"""Whole jobs that are made to lean on what gatesh watches: files changed, programs started, undo."""

import json
import os
import subprocess
from pathlib import Path

from commands import END_TO_END
from harness import Aim, Run, Scratch, Trial, print_heading, print_row, scratch, take_turns

FILL = "rm -rf data && mkdir data && cd data && seq 20000 | split -l1 -a4"
UNPACK = "mkdir {0} && tar xf thousand.tar -C {0} && rm -rf {0}"
RENAME = "git grep -l old_name lib | xargs sed -i s/old_name/new_name/ && git commit -qam rename"
REBASE = """for n in {1..20}; do echo "# $n" >> lib/m$n.py; git add lib; git commit -qm "step $n"; done
git rebase -q --force-rebase start && git log --stat start.. >/dev/null"""

# The title, what prepares each run, what is timed, and the most that it may take of bash's time.
JOBS = [
    ("a C++ build", "rm -rf out; mkdir out", "cd out && c++ -c ../src/*.cc && c++ ./*.o", 1.05),
    ("a pytest run", "rm -rf tests/__pycache__", "/usr/bin/python3 -m pytest -q tests", 1.05),
    (
        "`npm install` of 1,800 local files",
        "rm -rf node_modules package-lock.json",
        "npm install --offline --no-audit --no-fund --no-update-notifier",
        1.12,
    ),
    ("unpacking 1,000 files and removing them", "true", UNPACK.format("unpacked"), 1.4),
    ("the same in `/tmp`", "true", UNPACK.format("/tmp/bench-$$"), 1.4),
    ("a Python environment with pip", "rm -rf .venv", "/usr/bin/python3 -m venv .venv", 1.10),
    ("a rename across 300 files, committed", "git reset -q --hard start", RENAME, 1.10),
    ("20 commits on a branch, rebased", "git switch -qfC topic start", REBASE, 1.10),
    ("1,000 short programs", "true", "for i in {1..1000}; do /bin/true; done", 1.10),
    ("deleting 20,000 files, which are kept", FILL, "rm -rf data", 3.5),
]


def make_project(place: Scratch) -> None:
    place.write("src/main.cc", "int main() {}\n")
    for n in range(5):
        place.write(f"src/part{n}.cc", f"#include <string>\nauto f{n}() {{ return std::to_string({n}); }}\n")
    for n in range(20):
        cases = (f"def test_{k}(tmp_path):\n    (tmp_path / 'f').write_text('x')\n" for k in range(10))
        place.write(f"tests/test_{n}.py", "".join(cases))
    for n in range(30):
        place.write("package/package.json", json.dumps({"name": f"part{n}", "version": "1.0.0"}))
        for k in range(60):
            place.write(f"package/lib{k % 6}/file{k}.js", f"exports.value = {n * k};\n" * 50)
        place.sh(f"tar czf part{n}.tgz package")
    needs = {f"part{n}": f"file:part{n}.tgz" for n in range(30)}
    place.write("package.json", json.dumps({"name": "shop", "dependencies": needs}))
    for n in range(1000):
        place.write(f"../thousand/d{n // 50}/f{n}.txt", f"line {n}\n" * 100)
    for n in range(300):
        place.write(f"lib/m{n}.py", f"def old_name_{n}():\n    return {n}\n" * 20)
    place.sh("tar cf thousand.tar -C ../thousand . && git add lib && git commit -qm lib && git tag start")
    place.output(["cc", "-O2", END_TO_END / "signal_storm.c", "-o", "storm"])


def count_interrupted(run: Run, place: Scratch, hogs: int) -> tuple[int, int]:
    script = place.write("children.py", Path(__file__).with_name("children.py").read_text())
    busy = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(hogs)]
    try:
        counts = [
            place.output([run.gatesh, "-c", f"/usr/bin/python3 {script}"]).split()
            for _ in range(run.rounds(10))
        ]
    finally:
        for hog in busy:
            hog.kill()
            hog.wait()
    return sum(int(calls) for calls, _ in counts), sum(int(failed) for _, failed in counts)


def measure(run: Run) -> None:
    with scratch(run) as place:
        make_project(place)
        # The gate would ask about the delete. It still judges everything, and undo still keeps everything.
        shells = {"bash": ["/bin/bash"], "gatesh": [run.gatesh, "--mode", "bypassPermissions"]}

        def trial(shell: list[str], before: str, command: str) -> Trial:
            def prepare_and_time() -> float:
                place.sh(before)
                return place.time([*shell, "-c", command])

            return prepare_and_time

        print_heading("job, ms", "bash", "gatesh", "ratio")
        for title, before, command, most in JOBS:
            trials = {name: trial(shell, before, command) for name, shell in shells.items()}
            taken = take_turns(trials, run.rounds(3 if before == FILL else 11))
            print_row([title, *taken.values(), taken["gatesh"] / taken["bash"]])
            run.aims.append(Aim(f"{title}, over bash", taken["gatesh"] / taken["bash"], most))
        trial(shells["gatesh"], FILL, "rm -rf data")()
        print_row(["`gatesh undo` of that", "", place.time([run.gatesh, "undo"]), ""])

        print_heading("file calls among 300 children, with a `SIGCHLD` handler", "calls", "calls that failed")
        for title, hogs in ("idle cores", 0), ("busy cores", os.cpu_count() or 1):
            calls, failed = count_interrupted(run, place, hogs)
            print_row([title, str(calls), str(failed)])
            if not hogs:
                run.aims.append(Aim("file calls that a signal fails, in 2,000", 2000 * failed / calls, 1))

        print_heading("file calls under a 1 ms timer", "calls", "signals", "calls that failed")
        for handlers, title in ("restart", "with `SA_RESTART`"), ("interrupt", "without"):
            print_row([title, *place.output([run.gatesh, "-c", f"./storm {handlers} 10000 1000"]).split()])
