#!/usr/bin/env python3
"""What watching a running command costs: times whole jobs under gatesh and plain bash, taking turns."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

STORM_SOURCE = Path(__file__).resolve().parents[1] / "e2e/signal_storm.c"

# Name: what prepares each run, and what is timed.
JOBS = {
    "delete": ("mkdir data && cd data && seq 20000 | split -l1 -a4", "rm -rf data"),
    "build": (
        "rm -rf out && mkdir out",
        "for f in src/*.cc; do c++ -c $f -o out/${f#*/}.o; done; c++ out/*.o",
    ),
    "pytest": ("rm -rf tests/__pycache__", "/usr/bin/python3 -m pytest -q tests"),
    "npm": ("rm -rf node_modules package-lock.json", "npm install --offline --no-audit --no-fund"),
    "execs": ("true", "for i in {1..1000}; do /bin/true; done"),
}


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def make_project(repo: Path) -> None:
    write(repo / "src/main.cc", "int main() {}\n")
    for n in range(5):
        write(
            repo / f"src/part{n}.cc",
            f"#include <string>\nstd::string f{n}() {{ return std::to_string({n}); }}\n",
        )
    for n in range(20):
        cases = (f"def test_{k}(tmp_path):\n    (tmp_path / 'f').write_text('x')\n" for k in range(10))
        write(repo / f"tests/test_{n}.py", "".join(cases))
    for n in range(30):
        package = repo / "package"
        write(package / "package.json", json.dumps({"name": f"part{n}", "version": "1.0.0"}))
        for k in range(60):
            write(package / f"lib{k % 6}/file{k}.js", f"exports.value = {n * k};\n" * 50)
        subprocess.run(["tar", "czf", f"part{n}.tgz", "package"], cwd=repo, check=True)
    needs = {f"part{n}": f"file:part{n}.tgz" for n in range(30)}
    write(repo / "package.json", json.dumps({"name": "shop", "dependencies": needs}))
    subprocess.run(["cc", "-O2", STORM_SOURCE, "-o", repo / "storm"], check=True)
    subprocess.run(["git", "init", "-q"], cwd=repo, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gatesh", type=Path)
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--only", nargs="+", choices=[*JOBS, "storm"], default=[*JOBS, "storm"])
    options = parser.parse_args()
    gatesh = str(options.gatesh.resolve())
    shells = {"bash": ["bash"], "gatesh": [gatesh, "--mode", "bypassPermissions"]}
    with tempfile.TemporaryDirectory(prefix="gatesh-bench-") as home:
        repo = Path(home, "shop")
        make_project(repo)
        env = {"HOME": home, "PATH": os.environ["PATH"]}

        def run(*argv: str) -> str:
            done = subprocess.run(
                argv, cwd=repo, env=env, stdin=subprocess.DEVNULL, capture_output=True, check=False
            )
            if done.returncode != 0:
                raise SystemExit(f"failed: {argv}\n{done.stderr.decode()}")
            return done.stdout.decode()

        try:
            run(gatesh, "-c", "true")
            for job in (name for name in JOBS if name in options.only):
                times: dict[str, list[float]] = {name: [] for name in shells}
                for _ in range(options.runs):
                    for name, shell in shells.items():
                        run("bash", "-c", JOBS[job][0])
                        start = time.perf_counter()
                        run(*shell, "-c", JOBS[job][1])
                        times[name].append(1000 * (time.perf_counter() - start))
                plain, watched = (statistics.median(taken) for taken in times.values())
                best = min(times["gatesh"]) / min(times["bash"])
                ratios = f"x{watched / plain:.2f}  best x{best:.2f}"
                print(f"{job:7} bash {plain:7.0f} ms  gatesh {watched:7.0f} ms  {ratios}")
            for handlers in ("restart", "interrupt") if "storm" in options.only else ():
                for name, shell in shells.items():
                    calls, signals, errors = run(*shell, "-c", f"./storm {handlers} 10000 1000").split()
                    print(f"storm   {name:6} {handlers:9} {calls} calls, {signals} signals, {errors} errors")
        finally:
            run(gatesh, "stop")


if __name__ == "__main__":
    main()
