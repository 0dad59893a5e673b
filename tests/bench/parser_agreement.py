"""Compares the parser with `bash -n` over corpora of commands. No command is ever run.

A corpus is JSON Lines with a "command" field (*.jsonl), or one command a line.
"""

import argparse
import hashlib
import json
import subprocess
import sys
from pathlib import Path

REQUIRED_AGREEMENT = 0.999


def load(corpus: Path) -> list[bytes]:
    lines = [line for line in corpus.read_bytes().split(b"\n") if line]
    if corpus.suffix == ".jsonl":
        return [json.loads(line)["command"].encode(errors="replace") for line in lines]
    return lines


def bash_accepts(command: bytes) -> bool:
    # Extglob is on because a script may turn it on, which `-n` would not notice.
    bash = subprocess.run(["bash", "-n", "-O", "extglob"], input=command, capture_output=True, env={})
    # After a mistake inside [[ ]], bash complains and stops but exits 0.
    complaints = [line for line in bash.stderr.splitlines() if b"warning:" not in line]
    return bash.returncode == 0 and not any(line.startswith(b"bash: line") for line in complaints)


def bash_answers(commands: list[bytes], cache: Path) -> list[bool]:
    saved = cache / hashlib.sha256(b"\0".join(commands)).hexdigest()
    if not saved.exists():
        cache.mkdir(parents=True, exist_ok=True)
        saved.write_text("".join(str(int(bash_accepts(command))) for command in commands))
    return [digit == "1" for digit in saved.read_text()]


def main() -> int:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("corpora", nargs="+", type=Path)
    options.add_argument("--program", default="build/parse-each", help="built from parse_each.cc")
    options.add_argument("--cache", default="build/bash-answers", type=Path, help="keeps bash's answers")
    arguments = options.parse_args()

    passed = True
    for corpus in arguments.corpora:
        commands = load(corpus)
        expected = bash_answers(commands, arguments.cache)
        output = subprocess.check_output([arguments.program], input=b"\0".join(commands) + b"\0")
        rows = [row.split(b"\t", 1) for row in output.splitlines()]
        agreed = 0
        for command, accepted, (_, error) in zip(commands, expected, rows, strict=True):
            if accepted == (not error):
                agreed += 1
            else:
                print(f"differs ({error.decode(errors='replace') or 'only bash refuses'}): {command[:400]!r}")
        micros = sorted(int(nanoseconds) / 1000 for nanoseconds, _ in rows)
        median, slow = micros[len(micros) // 2], micros[len(micros) * 99 // 100]
        print(
            f"{corpus.name}: {agreed} of {len(commands)} agree (bash refuses {expected.count(False)}); "
            f"median {median:.1f} us, 99th percentile {slow:.1f} us"
        )
        passed &= agreed >= REQUIRED_AGREEMENT * len(commands)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
