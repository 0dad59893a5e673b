#!/usr/bin/env python3
"""Runs a short session in a throwaway home folder, and prints it as the README's picture.

packaging/draw_demo.py build/gatesh > docs/demo.svg
"""

import html
import re
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

SET_UP = """
git init -qb main && mkdir src notes && echo 'print(1)' >src/app.py
printf '%s\\n' 'import json, shutil' 'shutil.rmtree(json.load(open("tidy.json"))["cache"])' >tidy.py
echo '{"cache": "notes"}' >tidy.json
git add . && git -c user.name=Dev -c user.email=dev@example.com commit -qm start
echo 'print(2)' >src/app.py && echo 'the only copy' >notes/plan.md
"""
SESSION = [
    ("At night, the agent is stopped before it discards your work.", "gatesh -c 'git reset --hard'"),
    ("A script that looks harmless runs, and deletes your notes.", "gatesh -c 'python3 tidy.py'"),
    ("In the morning, you read what happened.", "gatesh report --since 12h"),
    ("You bring the notes back.", "gatesh undo"),
]
# So that the picture is the same each time that it is drawn.
STEADY_IDS = ["7f3a", "5c1e07a9b2d4", "91d0c3f7ae52"]
ID = r"\b[0-9a-f]{12}\b|(?<=approve )[0-9a-f]{4}\b"

COLUMNS, COLUMN_WIDTH, LINE_HEIGHT, MARGIN = 106, 8.5, 21, 22
COLOURS = {
    "remark": "#8b96a8",
    "command": "#ffffff",
    "block": "#f2b95e",
    "good": "#6fd6a0",
    "plain": "#c9d1dd",
}


def record(gatesh: Path) -> list[tuple[str, str]]:
    """Each line of the session, with its kind."""
    lines: list[tuple[str, str]] = []
    ids: dict[str, int] = {}
    with tempfile.TemporaryDirectory() as home:
        project = Path(home, "shop")
        project.mkdir()

        def run(command: str) -> str:
            return subprocess.run(
                ["bash", "-c", f"exec 2>&1\n{command}"],
                cwd=project,
                env={"HOME": home, "PATH": f"{gatesh.resolve().parent}:/usr/bin:/bin"},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                text=True,
            ).stdout

        run(SET_UP)
        for remark, command in SESSION:
            lines += [("remark", f"# {remark}"), ("command", f"$ {command}")]
            output = run(command)
            if " report " in command:
                output = output.split("\n\n")[1]  # the outcomes, without the heading and the details
            output = re.sub(ID, lambda found: STEADY_IDS[ids.setdefault(found[0], len(ids))], output)
            for line in output.splitlines():
                kind = (
                    "block"
                    if "blocked" in line or line.startswith("Lost")
                    else "good"
                    if "restored" in line
                    else "plain"
                )
                lines += [(kind, part) for part in textwrap.wrap(line, COLUMNS, subsequent_indent="  ")]
            lines.append(("plain", ""))
        run("gatesh stop")
    return lines[:-1]


def draw(lines: list[tuple[str, str]]) -> str:
    width = round(COLUMNS * COLUMN_WIDTH) + 2 * MARGIN
    height = len(lines) * LINE_HEIGHT + 2 * MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        ' font-family="ui-monospace, Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="14">',
        '<rect width="100%" height="100%" rx="10" fill="#161b24"/>',
    ]
    for row, (kind, text) in enumerate(lines):
        # Viewers run plain spaces together.
        shown = html.escape(text, quote=False).replace(" ", "\u00a0")
        place = f'x="{MARGIN}" y="{MARGIN + 15 + row * LINE_HEIGHT}"'
        parts += [f'<text {place} fill="{COLOURS[kind]}">{shown}</text>'] if text else []
    return "\n".join([*parts, "</svg>"])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(draw(record(Path(sys.argv[1]))))
