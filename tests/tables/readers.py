"""What real programs say about their own verbs and flags. They are only ever asked for help and metadata."""

import gzip
import json
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

Kind = Literal["harm", "read", "other"]

HARMFUL_WORDS = re.compile(
    "delete|del|destroy|remove|rm|rb|purge|prune|drop|wipe|erase|flush|truncate|reset|clear|cleanup|forget|"
    "uninstall|unpublish|deprecate|revoke|terminate|kill|stop|cancel|abort|disable|drain|cordon|taint|seal|leave|"
    "restart|rollback|revert|restore|undo|failover|promote|demote|scale|rotate|rekey|unlock|defrag|compaction|"
    "publish|push|upload|deploy|apply|merge|approve|grant|transfer|move|mv|rename|archive|close|repair|"
    "create|add|set|put|write|update|edit|patch|replace|enable|import|change|modify|passwd|trigger|force"
)
READING_WORDS = re.compile(
    "list|ls|get|show|view|describe|status|info|inspect|logs|history|version|search|diff"
)
COMMAND_HEADING = re.compile(r"(?i)^(?!usage)\W*[\w ()/-]*(commands|positional arguments)\b[\w ()/-]*:?\s*$")
COMMAND_ROW = re.compile(
    r"^\s{0,8}([a-z][\w-]*(?: [a-z][\w-]*)??)(?:, [\w-]+)*[:*]?(?: [\[<{].*?)?\s{2,}(\S.*)"
)
VALUE_FLAG = re.compile(
    r"(?m)^\s+(?:(-\w)(?: \S+)?, *)?(--?\w[\w-]*)"
    r"(?:=(?!false|true|<?bool)\S| <| [A-Z_]{2,}\b| (?:string\w*|u?int\d*|[dD]uration|float\d*|list|SizeSuffix)\b)"
)


@dataclass
class Facts:
    verbs: dict[str, Kind] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)


@dataclass
class Programs:
    """Starts installed programs with no network and an empty home."""

    folder: Path
    home: Path

    @property
    def environment(self) -> dict[str, str]:
        folders = [self.folder / name for name in ("conda/bin", "pypi/bin", "npm/node_modules/.bin")]
        path = ":".join([*map(str, folders), "/usr/local/bin", "/usr/bin", "/bin"])
        return {
            "HOME": str(self.home),
            "PATH": path,
            "LANG": "C.UTF-8",
            "NO_COLOR": "1",
            "COLUMNS": "200",
            "GLAB_CHECK_UPDATE": "false",
            "CHECKPOINT_DISABLE": "1",
        }

    def start(self, *words: str) -> "subprocess.Popen[str]":
        return subprocess.Popen(
            ["unshare", "--map-current-user", "--net", *words],
            cwd=self.home,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )

    def output(self, *words: str) -> str:
        with self.start(*words) as process:
            try:
                return process.communicate(timeout=60)[0]
            except subprocess.TimeoutExpired:
                process.kill()
                raise


def kind_of(verb: str, summary: str = "") -> Kind:
    """A guess from the verb's last word, or else from the first word of its summary."""
    last = verb.split()[-1].split("-")
    opening = summary.lower().partition(" ")[0]
    if READING_WORDS.fullmatch(last[0]):
        return "read"
    if any(HARMFUL_WORDS.fullmatch(word) for word in [*last, opening, opening.removesuffix("s")]):
        return "harm"
    return "other"


def commands_in(text: str) -> dict[str, str]:
    found: dict[str, str] = {}
    is_listing = False
    for line in text.splitlines():
        if COMMAND_HEADING.match(line):
            is_listing = True
        elif is_listing and (row := COMMAND_ROW.match(line)):
            found[row[1]] = row[2]
        elif is_listing and (choices := re.match(r"\s+\{([\w,-]+)\}", line)):
            found |= dict.fromkeys(choices[1].split(","), "")
        elif re.match(r"\S|\s*[A-Z][A-Z ]{3,}:?\s*$", line):
            is_listing = False
    return found


def read_help(programs: Programs, name: str, more_flags: str = "") -> Facts:
    """Walks `--help` through the groups of verbs. A verb that looks harmful is not started even for its help."""
    facts = Facts()
    texts = [programs.output(name, *more_flags.split())] if more_flags else []

    def walk(path: list[str]) -> None:
        text = programs.output(name, *path, "--help")
        commands = {} if text in texts else commands_in(text)
        texts.append(text)
        if path and commands:
            facts.verbs.pop(" ".join(path))
        for words, summary in commands.items():
            if words in ("help", "completion"):
                continue
            verb = " ".join([*path, words])
            facts.verbs[verb] = kind_of(verb, summary)
            if facts.verbs[verb] == "other" and len(path) < 2 and " " not in words:
                walk([*path, words])

    walk([])
    # The flags of the first pages are those that may stand before a verb, where they do most damage.
    pages = "\n".join(texts[: 2 if more_flags else 1])
    facts.flags = sorted({flag for pair in VALUE_FLAG.findall(pages) for flag in pair if flag})
    return facts


def read_redis(programs: Programs, name: str) -> Facts:
    with tempfile.TemporaryDirectory() as folder:
        socket = Path(folder, "socket")
        with programs.start(
            "redis-server", "--port", "0", "--unixsocket", str(socket), "--save", ""
        ) as server:
            try:
                deadline = time.monotonic() + 20
                while not socket.exists():
                    if time.monotonic() > deadline or server.poll() is not None:
                        raise OSError("redis-server did not start")
                    time.sleep(0.05)
                reads, writes, admin = (
                    programs.output(name, "-s", str(socket), "acl", "cat", category).split()
                    for category in ("read", "write", "admin")
                )
            finally:
                server.kill()
    facts = Facts(flags=read_help(programs, name).flags)
    for verb in admin:
        is_look = re.search(
            r"\|(get|list|len|log|users|getuser|dryrun)$|^(latency|role|lastsave|monitor)", verb
        )
        facts.verbs[verb.replace("|", " ")] = "other" if is_look else "harm"
    facts.verbs.update({verb.replace("|", " "): "read" for verb in reads})
    facts.verbs.update({verb.replace("|", " "): "harm" for verb in writes})
    return facts


def read_botocore(programs: Programs, _name: str) -> Facts:
    """There are too many operations to judge each, so a first word that many share is tried on a few."""
    facts = Facts()
    seen: dict[tuple[str, Kind], int] = {}
    secret = re.compile(
        r"(?i)(password|secretaccesskey|privatekey|(access|auth\w*|session)token|credentials)$"
    )
    data = next(programs.folder.glob("pypi/lib/*/site-packages/botocore/data"))
    models = {path.parts[-3]: path for path in sorted(data.glob("*/*/service-2.json*"))}
    for service, path in models.items():
        model = json.loads(gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes())
        for title, operation in model["operations"].items():
            verb = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", "-", title).lower()
            first = verb.split("-")[0]
            members = model["shapes"].get(operation.get("output", {}).get("shape"), {}).get("members", {})
            reveals = any(map(secret.search, members))
            summary = re.sub("<.*?>", "", operation.get("documentation", ""))
            kind = kind_of(first, summary)
            if reveals or (first == "test" and "failover" in verb):
                kind = "harm"
            count = seen[first, kind] = seen.get((first, kind), 0) + 1
            if kind != "other" and (count <= 4 or reveals):
                facts.verbs[f"{'s3api' if service == 's3' else service} {verb}"] = kind
    return facts


def read_npm(programs: Programs, _name: str) -> Facts:
    script = """
      const root = process.argv[1], {commands, aliases} = require(root + '/lib/utils/cmd-list.js');
      const {definitions} = require(root + '/node_modules/@npmcli/config/lib/definitions');
      const flags = Object.values(definitions).filter(d => ![].concat(d.type).includes(Boolean)).map(d => '--' + d.key);
      console.log(JSON.stringify({commands, aliases, flags}));"""
    root = programs.folder / "npm/node_modules/npm"
    listed = json.loads(programs.output("node", "-e", script, str(root)))
    facts = Facts(flags=listed["flags"])
    for word, command in ({name: name for name in listed["commands"]} | listed["aliases"]).items():
        # A command's own verbs, with their aliases, are only in its source.
        files = [*root.glob(f"lib/commands/{command}.js"), *root.glob(f"lib/commands/{command}/index.js")]
        source = "".join(path.read_text() for path in files)
        inner = re.findall(r"case '([a-z][a-z0-9-]*)':|(\w+): require\(", source)
        inner += [
            (word, "")
            for line in re.findall(r"\[(.*)\]\.includes\(cmd", source)
            for word in re.findall(r"\w+", line)
        ]
        facts.verbs[word] = kind_of(command)
        if command in ("access", "dist-tag", "org", "owner", "profile", "stage", "team", "token", "trust"):
            facts.verbs.update({f"{word} {a or b}": kind_of(a or b) for a, b in inner})
    return facts
