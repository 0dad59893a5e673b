"""Whole jobs that are made to lean on what gatesh watches: files changed, programs started, undo."""

import json

from commands import END_TO_END
from harness import Aim, Run, Scratch, Trial, print_heading, print_row, scratch, take_turns

FILL = "rm -rf data && mkdir data && cd data && seq 20000 | split -l1 -a4"

# The title, what prepares each run, what is timed, and the most that it may take of bash's time.
JOBS = [
    ("a C++ build", "rm -rf out; mkdir out", "cd out && c++ -c ../src/*.cc && c++ ./*.o", 1.05),
    ("a pytest run", "rm -rf tests/__pycache__", "/usr/bin/python3 -m pytest -q tests", 1.05),
    (
        "`npm install` of 1,800 local files",
        "rm -rf node_modules package-lock.json",
        "npm install --offline --no-audit --no-fund --no-update-notifier",
        1.05,
    ),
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
    place.output(["cc", "-O2", END_TO_END / "signal_storm.c", "-o", "storm"])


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

        print_heading("file calls under a 1 ms timer", "calls", "signals", "calls that failed")
        for handlers, title in ("restart", "with `SA_RESTART`"), ("interrupt", "without"):
            print_row([title, *place.output([run.gatesh, "-c", f"./storm {handlers} 10000 1000"]).split()])
