"""The tests' end of base/sanitizers.h: a file that every process of a sanitized gatesh writes its reports to."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

BUILT = Path(os.environ.get("GATESH", Path(__file__).resolve().parents[2] / "build/gatesh"))
ARE_ON = BUILT.exists() and b"__sanitizer_on_print" in BUILT.read_bytes()

REPORTS = Path("/home/.sanitizer-reports")
SIZE = 1 << 20
# How a report ends.
SUMMARY = re.compile(r"SUMMARY: \w+Sanitizer")


def make_file():
    REPORTS.write_bytes(bytes(SIZE))
    REPORTS.chmod(0o666)


def with_source_lines(frame):
    program = BUILT.with_name(Path(frame["program"]).name)
    symbolizer = shutil.which("llvm-symbolizer-19")
    if not symbolizer or not program.exists():
        return frame[0]
    words = [symbolizer, "--pretty-print", "--basenames", "--obj", program, frame["offset"]]
    return subprocess.run(words, capture_output=True, text=True, check=False).stdout.strip()


def take_reports():
    """What has been reported since the last call."""
    with REPORTS.open("r+b") as file:
        text = file.read(int.from_bytes(file.read(4), sys.byteorder)).decode(errors="replace")
        file.seek(0)
        file.write(bytes(4))
    return re.sub(r"\((?P<program>\S+)\+(?P<offset>0x\w+)\)( \(BuildId: \w+\))?", with_source_lines, text)
