"""Reading and taking back a long night, and what large files cost the undo store."""

import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

from harness import Aim, Failed, Run, Scratch, print_heading, print_row, scratch, take_turns

MEGABYTE = 1_000_000


def report(run: Run, title: str, measured: float, most: float) -> None:
    print_row([title, measured, most])
    run.aims.append(Aim(title, measured, most))


def measure_night(run: Run, place: Scratch) -> None:
    """Each command edits five files. One in ten also makes and moves one, and one in 50 commits."""
    commands = run.rounds(1000)
    names = [f"src/d{number // 100}/f{number}.py" for number in range(5 * commands)]
    for name in names:
        place.write(name, "".join(f"value_{line} = {line}\n" for line in range(40)))
    place.sh("git add -A && git commit -qm files")
    start = place.sh("git rev-parse HEAD")
    for number in range(commands):
        command = f"sed -i 's/= 7$/= {number}0/' " + " ".join(names[number::commands])
        command += f"; echo > new; mv new src/new{number}.py" * (number % 10 == 0)
        command += "; git add -A; git commit -qm work" * (number % 50 == 0)
        place.time([run.gatesh, "-c", command])
    night = f"{commands:,} commands over {len(names):,} files"
    report(run, f"`gatesh diff` of {night}, ms", place.time([run.gatesh, "diff"]), 1000)
    report(run, "`gatesh undo --since` of them, ms", place.time([run.gatesh, "undo", "--since", "1h"]), 3000)
    if place.sh("git rev-parse HEAD; git status -s") != start:
        raise Failed("undo did not bring the tree back")


def added_by_size(run: Run, place: Scratch, command: str) -> float:
    """What the command takes longer on the large file than on the small one."""
    time.sleep(0.1)
    trials = {size: place.trial([run.gatesh, "-c", command.format(size)]) for size in ("large", "small")}
    for trial in trials.values():
        trial()
    taken = take_turns(trials, run.rounds(40))
    return max(0, taken["large"] - taken["small"])


def measure_large_files(run: Run, place: Scratch) -> None:
    megabytes = run.rounds(200)
    for size, count in ("large", megabytes), ("small", 0):
        place.write(f"{size}.log", "").write_bytes(random.randbytes(MEGABYTE) * count)
        with closing(sqlite3.connect(f"{size}.db")) as database, database:
            database.execute("create table t(x)")
            database.executemany("insert into t values(randomblob(1000))", [()] * (count * 977))
    code = 'import sqlite3; sqlite3.connect("{}.db", isolation_level=None).execute("%s")'
    query = f"{sys.executable} -Sc '{code}'"
    for _ in range(100):
        place.time([run.gatesh, "-c", query.format("large") % "insert into t values(1)"])
    [store] = place.home.glob(".local/state/gatesh/workspaces/*/undo")
    stored = int(subprocess.check_output(["du", "-sB1", store]).split()[0]) / MEGABYTE
    report(run, f"the store after 100 inserts into a {megabytes} MB database, MB", stored, 500)
    again = added_by_size(run, place, query % "select 1 from t limit 1")
    report(run, "querying it again, ms more than a small one", again, 5)
    appending = added_by_size(run, place, "echo line >> {}.log")
    report(run, f"appending to a {megabytes} MB file, ms more than to a small one", appending, 5)


def measure(run: Run) -> None:
    print_heading("history and undo", "measured", "aim")
    for part in measure_night, measure_large_files:
        with scratch(run) as place:
            part(run, place)
