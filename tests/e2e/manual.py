"""Reads the README, the pages under docs/ and the man pages: their examples, tables and links."""

import re
import textwrap
from dataclasses import dataclass

from scene import PROJECT

FENCED = r"^```(?P<language>\w*)\n(?P<fenced>(?s:.*?))^```$"
INDENTED = r"(?<=\n\n)(?P<indented>(?:    .*\n)+)"
IN_ROFF = r"^\.EX\n((?s:.*?))^\.EE$"


@dataclass
class Example:
    language: str
    text: str


class Page:
    def __init__(self, path):
        self.path = path
        self.name = path.name
        text = path.read_text()
        if path.suffix == ".md":
            blocks = re.compile(f"{FENCED}|{INDENTED}", re.M)
            self.prose = blocks.sub("", text)
            self.examples = [
                Example("sh", textwrap.dedent(found["indented"]))
                if found["indented"]
                else Example(found["language"], found["fenced"])
                for found in blocks.finditer(text)
            ]
        else:
            self.prose = ""
            self.examples = [
                Example(
                    "yaml" if "yaml" in self.name else "sh", block.replace("\\-", "-").replace("\\(aq", "'")
                )
                for block in re.findall(IN_ROFF, text, re.M)
            ]

    def spans(self):
        return spans_in(self.prose)

    def links(self):
        return re.findall(r"\]\(([^)\s]+)\)", self.prose)

    def anchors(self):
        headings = re.findall("^#+ (.*)", self.prose, re.M)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    def table(self, *headings):
        """The rows of the table with these headings."""
        body = self.prose.split(f"| {' | '.join(headings)} |\n")[1].split("\n\n")[0]
        rows = [
            [cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in body.splitlines()[1:]
        ]
        assert rows
        return rows


def spans_in(prose):
    """What stands in backticks."""
    found = re.findall(r"(?<!\\)`([^`]+)`", prose.replace("\\`", ""))
    return [span.replace("\\|", "|").replace("\n", " ") for span in found]


def commands_in(script):
    """One for each line, without comments."""
    lines = (re.sub(r"(^|\s)#.*", "", line).strip() for line in script.replace("\\\n", " ").splitlines())
    return [line for line in lines if line]


def exchanges_in(session):
    """Each command after a `$`, with what it prints."""
    before, *parts = re.split(r"^\$ ", session, flags=re.M)
    assert not before, "a console block starts with a command"
    return [part.split("\n", 1) for part in parts]


def masked(text):
    """Without what differs from run to run, or is only layout."""
    text = re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d|\b\d+ ms\b", "TIME", text)
    text = re.sub(r"\b[0-9a-f]{12}\b|(?i:(?<=approve\s)|(?<=approved\s))[0-9a-f]{4}\b", "ID", text)
    return "".join(text.split())


def agrees(shown, printed):
    """`…` stands for any text."""
    return re.fullmatch(".*".join(map(re.escape, masked(shown).split("…"))), masked(printed))


PAGES = {
    path.name: Page(path)
    for pattern in ("README.md", "CHANGELOG.md", "docs/*.md", "packaging/man/*")
    for path in sorted(PROJECT.glob(pattern))
}
