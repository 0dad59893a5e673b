"""Large inputs at a tenth of their size and in full: time and memory may grow no faster than the input."""

import json
from collections.abc import Callable

from commands import EVERYDAY, here_document
from harness import Aim, Argv, Run, Scratch, print_heading, print_row, scratch, take_turns

# Sets the scene for one size, and names the arguments to time in it.
Scene = Callable[[Scratch, int], dict[str, Argv]]


def long_script(place: Scratch, kilobytes: int) -> dict[str, Argv]:
    return {"run as a script": [place.write("long.sh", here_document(kilobytes))]}


def many_rules(place: Scratch, count: int) -> dict[str, Argv]:
    tenth = range(count // 10)
    place.set_rules(
        allow=[f"Bash(npm run task{n}:*)" for n in range(count * 7 // 10)],
        ask=[f"Bash(deploy{n} *)" for n in tenth],
        deny=[rule for n in tenth for rule in (f"Bash(tool{n} drop *)", f"Edit(./config/part{n}/**)")],
    )
    return {"`check`": ["check", "-c", EVERYDAY], "`-c`": ["-c", EVERYDAY]}


def many_files(place: Scratch, count: int) -> dict[str, Argv]:
    place.commit_files(range(count))
    return {
        "`-c true`": ["-c", "true"],
        "`check` of `rm` on one": ["check", "-c", "rm src/d0/f1.py"],
        "`check` of `git reset --hard`": ["check", "-c", "git reset --hard"],
    }


def long_log(place: Scratch, lines: int) -> dict[str, Argv]:
    place.output([place.gatesh, "-c", EVERYDAY])
    record = json.loads(place.output([place.gatesh, "log", "--json", "-n", "1"]))
    line = json.dumps(record | {"id": "@"}, separators=(",", ":")) + "\n"
    with open(place.home / ".local/state/gatesh/audit.jsonl", "w") as log:
        log.writelines(line.replace('"@"', f'"{n:012x}"') for n in range(lines))
    return {
        "`log -n 20`": ["log", "-n", "20"],
        "`log --blocked`": ["log", "--blocked"],
        "`report`": ["report"],
        "`-c true`": ["-c", "true"],
    }


SCENES: list[tuple[str, int, Scene]] = [
    ("KB of here-document", 1000, long_script),
    ("rules", 5000, many_rules),
    ("files", 200_000, many_files),
    ("lines of audit log", 1_000_000, long_log),
]


def measure(run: Run) -> None:
    print_heading("input", "call", "ms at a tenth", "ms", "MB at a tenth", "MB")
    for unit, usual_size, set_scene in SCENES:
        size = max(100, int(usual_size * min(1, run.options.effort)))
        times: dict[str, list[float]] = {}
        peaks: dict[str, list[float]] = {}
        with scratch(run) as place:
            for part in size // 10, size:
                for title, words in set_scene(place, part).items():
                    argv = [run.gatesh, *words]
                    rounds = 1 if place.time(argv) > 500 else run.rounds(21)
                    times.setdefault(title, []).extend(take_turns({"": place.trial(argv)}, rounds).values())
                    peaks.setdefault(title, []).append(place.peak_megabytes(argv))
        for title, (small, large) in times.items():
            print_row([f"{size:,} {unit}", title, small, large, *peaks[title]])
            # Ten, and room for the processor's caches.
            run.aims.append(Aim(f"growth of {title} with ten times the {unit}", large / small, 12))
