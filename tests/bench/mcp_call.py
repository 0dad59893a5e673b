#!/usr/bin/env python3
"""Times calls to `gatesh mcp` beside `gatesh -c`, taking turns so that all meet the same noise."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from overhead import make_repository, milliseconds_for


def milliseconds_for_call(server: "subprocess.Popen[bytes]", method: str, **params: object) -> float:
    assert server.stdin and server.stdout
    line = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode() + b"\n"
    start = time.perf_counter()
    server.stdin.write(line)
    server.stdin.flush()
    reply = server.stdout.readline()
    elapsed = time.perf_counter() - start
    if json.loads(reply)["result"].get("isError"):
        raise SystemExit(f"failed: {reply!r}")
    return elapsed * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gatesh", type=Path)
    parser.add_argument("--runs", type=int, default=300)
    options = parser.parse_args()
    gatesh = str(options.gatesh.resolve())
    with tempfile.TemporaryDirectory(prefix="gatesh-bench-") as home:
        env = {"HOME": home, "PATH": "/usr/local/bin:/usr/bin:/bin"}
        make_repository(Path(home, "small"), 20, env)
        os.chdir(Path(home, "small"))
        with subprocess.Popen(
            [gatesh, "mcp"], env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as server:

            def call(tool: str) -> float:
                return milliseconds_for_call(server, "tools/call", name=tool, arguments={"command": "true"})

            milliseconds_for_call(server, "initialize", protocolVersion="2025-11-25", capabilities={})
            rivals: dict[str, Callable[[], float]] = {
                "`ping`": lambda: milliseconds_for_call(server, "ping"),
                "`check_command`": lambda: call("check_command"),
                "`run_command`": lambda: call("run_command"),
                "`gatesh -c`": lambda: milliseconds_for([gatesh, "-c", "true"], env),
            }
            rounds = [[measure() for measure in rivals.values()] for _ in range(options.runs)]
        subprocess.run([gatesh, "stop"], env=env, check=True)
    print("| median, ms |", " | ".join(rivals), "|")
    print("| --- " * (len(rivals) + 1) + "|")
    print(
        "| `true` |",
        " | ".join(f"{statistics.median(taken):.2f}" for taken in zip(*rounds, strict=True)),
        "|",
    )


if __name__ == "__main__":
    main()
