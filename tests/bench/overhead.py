#!/usr/bin/env python3
"""Times gatesh, plain bash and bubblewrap in one run, taking turns so that all meet the same noise."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

USUAL_SETTINGS = {
    "permissions": {
        "allow": [f"Bash(npm run task{n}:*)" for n in range(40)],
        "deny": ["Bash(terraform destroy *)", "Edit(./migrations/**)"],
    }
}


def milliseconds_for(argv: list[str], env: dict[str, str]) -> float:
    quiet = [(os.POSIX_SPAWN_OPEN, fd, "/dev/null", os.O_RDWR, 0) for fd in (0, 1)]
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawn(argv[0], argv, env, file_actions=quiet), 0)
    elapsed = time.perf_counter() - start
    if status != 0:
        raise SystemExit(f"failed: {argv}")
    return elapsed * 1000


def medians(rivals: dict[str, list[str]], env: dict[str, str], runs: int, pause: float) -> dict[str, float]:
    times: dict[str, list[float]] = {name: [] for name in rivals}
    for _ in range(runs):
        for name, argv in rivals.items():
            times[name].append(milliseconds_for(argv, env))
            time.sleep(pause)
    return {name: statistics.median(taken) for name, taken in times.items()}


def make_repository(repo: Path, files: int, env: dict[str, str]) -> None:
    repo.mkdir()
    for n in range(files):
        folder = repo / f"d{n // 500}"
        folder.mkdir(exist_ok=True)
        (folder / f"f{n}").touch()
    start = "git init -q && git add -A && git -c user.name=x -c user.email=x@example.com commit -qm start"
    subprocess.run(start, shell=True, cwd=repo, env=env, check=True)


def report(title: str, gatesh: str, command: str, env: dict[str, str], options: argparse.Namespace) -> None:
    here = os.getcwd()
    bubblewrap = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--die-with-parent", "--new-session"]
    bubblewrap += [
        "--ro-bind",
        "/",
        "/",
        "--dev",
        "/dev",
        "--proc",
        "/proc",
        "--tmpfs",
        "/tmp",
        "--bind",
        here,
        here,
    ]
    first = []
    for _ in range(11):
        subprocess.run([gatesh, "stop"], env=env, check=True)
        time.sleep(0.05)
        first.append(milliseconds_for([gatesh, "-c", command], env))
    rivals = {
        "bash": ["/bin/bash", "-c", command],
        "bwrap": [*bubblewrap, "/bin/bash", "-c", command],
        "gatesh": [gatesh, "-c", command],
        "check": [gatesh, "check", "-c", command],
    }
    taken = medians(rivals, env, options.runs, options.pause / 1000)
    subprocess.run([gatesh, "stop"], env=env, check=True)
    ratio = (taken["gatesh"] - taken["bash"]) / (taken["bwrap"] - taken["bash"])
    cells = " | ".join(f"{value:.2f}" for value in (*taken.values(), statistics.median(first), ratio))
    print(f"| {title} | {cells} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gatesh", type=Path)
    parser.add_argument("--runs", type=int, default=300)
    parser.add_argument("--pause", type=float, default=0, help="milliseconds between commands")
    parser.add_argument("--files", type=int, default=200_000, help="in the large repository; 0 skips it")
    options = parser.parse_args()
    gatesh = str(options.gatesh.resolve())
    print("| medians, ms | bash | bwrap | gatesh -c | gatesh check | first command | added, over bwrap's |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory(prefix="gatesh-bench-") as folder:
        home = Path(folder)
        env = {"HOME": folder, "PATH": "/usr/local/bin:/usr/bin:/bin"}
        make_repository(home / "small", 20, env)
        os.chdir(home / "small")
        report("`true`", gatesh, "true", env, options)
        report("a pipeline", gatesh, "ls d0 | sort | head -3 && cat d0/f1", env, options)
        if options.files:
            make_repository(home / "large", options.files, env)
            os.chdir(home / "large")
            report(f"`true`, {options.files:,} files", gatesh, "true", env, options)
            os.chdir(home / "small")
        (home / ".claude").mkdir()
        (home / ".claude/settings.json").write_text(json.dumps(USUAL_SETTINGS))
        report("`true`, 42 rules", gatesh, "true", env, options)


if __name__ == "__main__":
    main()
