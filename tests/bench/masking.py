"""What masking secrets costs: for one command, and for a flood of output."""

import hashlib
import subprocess
import time
from functools import partial

from harness import Aim, Run, print_heading, print_row, scratch, take_turns

FLOOD = 2 << 30


def measure(run: Run) -> None:
    with scratch(run) as place:
        place.commit_files(range(100))
        log = place.write("../output", "")
        text = subprocess.check_output("cat /usr/include/*.h", shell=True)
        place.write("text", "").write_bytes((text * (1 + (64 << 20) // len(text)))[: 64 << 20])
        secrets = [f"KEY_{n}_TOKEN={hashlib.sha1(bytes([n])).hexdigest()[: 12 + n]}\n" for n in range(20)]
        shell = [run.gatesh, "--conversation", "bench", "-c"]
        ways = {"nothing to mask": "", "1 secret": secrets[-1], "20 secrets": "".join(secrets)}

        def time_with(dotenv: str, command: str, is_flood: bool) -> float:
            place.write(".env", dotenv)
            place.time([*shell, "true"])
            time.sleep(0.003)
            # One append-mode file for both streams, as Claude Code has it; a pipe for the flood.
            reader = (
                subprocess.Popen(["wc", "-c"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
                if is_flood
                else None
            )
            with log.open("a") as file:
                output = reader.stdin if reader else file
                start = time.perf_counter()
                subprocess.run([*shell, command], env=place.env, stdout=output, stderr=output, check=True)
                elapsed = time.perf_counter() - start
            if reader:
                reader.communicate()
            return elapsed * 1000

        def compare(command: str, rounds: int, is_flood: bool = False) -> dict[str, float]:
            trials = {name: partial(time_with, dotenv, command, is_flood) for name, dotenv in ways.items()}
            return take_turns(trials, run.rounds(rounds))

        short = compare("echo hello", 300)
        flood = compare("cat" + " text" * (FLOOD >> 26), 3, is_flood=True)
    print_heading("output", "`echo hello`, ms", "added, ms", "a flood of source code, GB/s")
    for name in ways:
        print_row([name, short[name], short[name] - short["nothing to mask"], FLOOD / flood[name] / 1e6])
    run.aims.append(Aim("masking, ms for a command", short["20 secrets"] - short["nothing to mask"], 0.2))
    run.aims.append(Aim("masking, seconds for a GB", flood["20 secrets"] * 1e6 / FLOOD, 1))
