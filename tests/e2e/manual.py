"""Reads the pages at the top and under docs/, and the man pages: their examples, tables and links."""

import re
import textwrap
from dataclasses import dataclass

from scene import PROJECT

FENCED = r"^```(?P<language>\w*)\n(?P<fenced>(?s:.*?))^```$"
INDENTED = r"(?<=\n\n)(?P<indented>(?:    .*\n)+)"
IN_ROFF = r"^\.EX\n((?s:.*?))^\.EE$"
# An id in a page needs both a digit and a letter, to be told from a number or a word.
ID = r"\b(?=[0-9a-f]*\d)(?=\d*[a-f])[0-9a-f]{4,12}\b"
TIME = r"\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d"


@dataclass
class Example:
    language: str
    text: str


class Page:
    def __init__(self, path):
        self.path = path
        self.name = str(path.relative_to(PROJECT)).removeprefix("docs/")
        self.text = text = path.read_text()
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
        """The file and the anchor of each link within the project."""
        links = (link.partition("#") for link in re.findall(r"\]\(([^)\s]+)\)", self.prose))
        return [
            ((self.path.parent / file).resolve() if file else self.path, anchor)
            for file, _, anchor in links
            if "://" not in file
        ]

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


def pattern_for(word, ids):
    if word == "…":
        return ".*"
    if re.fullmatch(TIME, word):
        return re.sub(r"\d", r"\\d", word)
    if re.fullmatch(ID, word):
        return ids.get(word) or f"[0-9a-f]{{{len(word)}}}"
    return re.escape("".join(word.split()))


def agrees(shown, printed, ids=None):
    """`…` stands for any text, and layout and times may differ. `ids` learns what each id that is shown really is."""
    ids = {} if ids is None else ids
    words = re.split(f"(…|{TIME}|{ID})", shown)
    found = re.fullmatch("".join(f"({pattern_for(word, ids)})" for word in words), "".join(printed.split()))
    pairs = zip(words, found.groups(), strict=True) if found else ()
    return bool(found) and all(
        ids.setdefault(word, real) == real for word, real in pairs if re.fullmatch(ID, word)
    )


PAGES = {
    page.name: page
    for pattern in ("*.md", "docs/**/*.md", "packaging/man/*")
    for page in map(Page, sorted(PROJECT.glob(pattern)))
}
