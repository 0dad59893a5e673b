"""Reads what a test runner reported into an outcome for each test: passed, failed or skipped."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from xml.etree import ElementTree

Outcomes = Iterator[tuple[str, str]]
PRIVATE_TMP = re.compile(r"/tmp/gatesh-\w+")  # where TMPDIR leads without namespaces
JUNIT_FILES = ("TEST-*.xml", "target/surefire-reports/TEST-*.xml")


def junit_files(folder: Path) -> list[Path]:
    return sorted(path for pattern in JUNIT_FILES for path in folder.glob(pattern))


def read_tap(output: str, _: Path) -> Outcomes:
    file = ""
    for line in output.splitlines():
        if line.startswith("# file "):
            file = line.removeprefix("# file ") + ": "
        elif found := re.fullmatch(
            r"(not )?ok \d+ (?:- )?(.*?)(?: ?# (?i:(skip)) ?(.*?)(?: \(missing .*)?)?", line
        ):
            yield file + (found[2] or found[4]), "skipped" if found[3] else "failed" if found[1] else "passed"


def read_go(output: str, _: Path) -> Outcomes:
    words = {"PASS": "passed", "FAIL": "failed", "SKIP": "skipped"}
    for word, name in re.findall(r"^ *--- (PASS|FAIL|SKIP): (\S+)", output, re.MULTILINE):
        yield name, words[word]


def read_cargo(output: str, _: Path) -> Outcomes:
    words = {"ok": "passed", "FAILED": "failed", "ignored": "skipped"}
    for name, word in re.findall(r"^test (.+) \.\.\. (ok|FAILED|ignored)", output, re.MULTILINE):
        yield name, words[word]


def read_junit(_: str, folder: Path) -> Outcomes:
    for path in junit_files(folder):
        for case in ElementTree.parse(path).iterfind(".//testcase[@name]"):
            marks = {child.tag for child in case}
            name = ".".join(filter(None, [case.get("classname"), case.get("name")]))
            yield (
                name,
                "failed" if marks & {"failure", "error"} else "skipped" if "skipped" in marks else "passed",
            )


READERS: dict[str, Callable[[str, Path], Outcomes]] = {
    "tap": read_tap,
    "go": read_go,
    "cargo": read_cargo,
    "junit": read_junit,
}


def read_results(report: str, output: str, folder: Path) -> dict[str, str]:
    """Tests that share a name are told apart by their order."""
    seen: Counter[str] = Counter()
    results = {}
    for name, outcome in READERS[report](output, folder):
        name = PRIVATE_TMP.sub("/tmp", name)
        seen[name] += 1
        results[name if seen[name] == 1 else f"{name} ({seen[name]})"] = outcome
    return results
