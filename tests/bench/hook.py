#!/usr/bin/env python3
"""Times Claude Code's PreToolUse hook beside cc-safety-net's, taking turns, with two transcripts."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

MESSAGE = "The cart total is wrong when a coupon is applied twice. Find out why, fix it and add a test. " * 2


def milliseconds_for(argv: list[str], env: dict[str, str], given: Path) -> float:
    streams = [
        (os.POSIX_SPAWN_OPEN, 0, str(given), os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 1, "/dev/null", os.O_WRONLY, 0),
    ]
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawn(argv[0], argv, env, file_actions=streams), 0)
    elapsed = time.perf_counter() - start
    if status != 0:
        raise SystemExit(f"failed: {argv}")
    return elapsed * 1000


def measure(gatesh: str, rival: str, home: Path, runs: int) -> None:
    repo, transcript, given = home / "shop", home / "transcript.jsonl", home / "input.json"
    env = {"HOME": str(home), "PATH": os.environ["PATH"], "TMPDIR": str(home)}
    subprocess.run(["git", "init", "-q", repo], env=env, check=True)
    (repo / "app.py").write_text("print('shop')\n" * 300)
    subprocess.run([gatesh, "install", "claude"], env=env, cwd=repo, check=True, capture_output=True)
    env["CLAUDE_CODE_SHELL"] = str(home / ".local/lib/gatesh/bin/bash")
    hooks = [[gatesh, "hook", "claude"], [rival, "hook", "--coding-cli"]]
    usual = {
        "session_id": "s",
        "cwd": str(repo),
        "transcript_path": str(transcript),
        "permission_mode": "default",
    }
    given.write_text(json.dumps(usual | {"hook_event_name": "UserPromptSubmit", "prompt": MESSAGE}))
    for _ in range(10):
        milliseconds_for(hooks[0], env, given)

    calls = {
        "Bash": {"command": "git status"},
        "Read": {"file_path": str(repo / "app.py")},
        "Edit": {"file_path": str(repo / "app.py"), "old_string": "shop", "new_string": "cart"},
    }
    row = json.dumps({"type": "user", "message": {"content": MESSAGE * 5}}) + "\n"
    print("| transcript | tool | gatesh, least | gatesh, median | cc-safety-net, median | ratio |")
    print("| --- " * 6 + "|")
    for label, size in (("10 kB", 10_000), ("50 MB", 50_000_000)):
        transcript.write_text(row * (size // len(row)))
        for tool, arguments in calls.items():
            call = {"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": arguments}
            given.write_text(json.dumps(usual | call))
            turns = [[milliseconds_for(hook, env, given) for hook in hooks] for _ in range(runs)]
            ours, theirs = zip(*turns, strict=True)
            middle, rivals = statistics.median(ours), statistics.median(theirs)
            print(
                f"| {label} | {tool} | {min(ours):.2f} | {middle:.2f} | {rivals:.0f} | 1/{rivals / middle:.0f} |"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gatesh", type=os.path.abspath)
    parser.add_argument("cc_safety_net", type=os.path.abspath)
    parser.add_argument("--runs", type=int, default=30)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        measure(arguments.gatesh, arguments.cc_safety_net, Path(home), arguments.runs)


if __name__ == "__main__":
    main()
