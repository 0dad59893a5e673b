#!/usr/bin/env python3
"""Times gatesh beside bash and its peers in one run, and prints Markdown tables. `./dev bench` calls this."""

import argparse
import os

import agents
import commands
import history
import jobs
import masking
import peers
import real_projects
import relay
import scale
from harness import Run

PARTS = {
    "commands": commands.measure,
    "agents": agents.measure,
    "scale": scale.measure,
    "jobs": jobs.measure,
    "history": history.measure,
    "masking": masking.measure,
    "projects": real_projects.measure,
    "relay": relay.measure,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gatesh", type=os.path.abspath)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--effort", type=float, default=1, help="scales the rounds; below 1, the inputs too")
    parser.add_argument("--scratch", type=os.path.abspath, default="/var/tmp", help="where its files go")
    parser.add_argument(
        "--projects", type=os.path.abspath, default="/var/tmp/gatesh-suites", help="keeps them"
    )
    run = Run(parser.parse_args())
    print(f"{os.cpu_count()} cores, Linux {os.uname().release}, as {'a user' if os.geteuid() else 'root'}.")
    if absent := peers.missing():
        print("Not on PATH, so left out:", ", ".join(absent))
    for name, measure in PARTS.items():
        if name in run.options.only:
            measure(run)
    missed = [aim for aim in run.aims if aim.measured > aim.most]
    print(f"\n{len(run.aims) - len(missed)} of {len(run.aims)} aims were met.")
    for aim in missed:
        print(f"- {aim.what}: {aim.measured:.3f}, where the aim is {aim.most}")


if __name__ == "__main__":
    main()
