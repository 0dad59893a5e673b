"""Other people's builds and test suites, which tests/suites fetches, runs and compares."""

import os
import re
import subprocess
import sys
from pathlib import Path

from harness import Aim, Run, print_heading, print_row

COMPARE = Path(__file__).resolve().parents[1] / "suites/compare.py"


def measure(run: Run) -> None:
    if os.geteuid() != 0:
        print("\nThe real projects are left out: their namespaces and account take root.")
        return
    options = ["--gatesh", run.gatesh, "--folder", run.options.projects, "--runs", str(run.rounds(3))]
    done = subprocess.run([sys.executable, COMPARE, *options], stdout=subprocess.PIPE, text=True, check=False)
    print_heading("real project, seconds", "bash", "gatesh", "ratio")
    for name, part, *figures in re.findall(
        r"^(\S+) +(build|test) .* (\S+) +(\S+) +(\S+)$", done.stdout, re.M
    ):
        print_row([f"{name}, {part}", *figures])
        run.aims.append(Aim(f"{name}, {part}, over bash", float(figures[-1]), 1.05))
    if done.returncode != 0:
        print("\nThe results were not the same in both:\n" + done.stdout)
