"""Compares the built-in tool tables with the real programs. The commands are judged, never run."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from readers import Facts, Programs, read_botocore, read_help, read_npm, read_redis

TABLES = Path(__file__).resolve().parents[2] / "classifier/tools/tables"


@dataclass(frozen=True)
class Tool:
    name: str
    package: str  # SOURCE:NAME
    call: str = "{} shop"  # the arguments around a verb, which aim it at another machine
    reader: Callable[[Programs, str], Facts] = read_help


def with_flags_from(words: str) -> Callable[[Programs, str], Facts]:
    return partial(read_help, more_flags=words)


TOOLS = [
    Tool("aws", "pypi:botocore", "{}", reader=read_botocore),
    Tool("redis-cli", "conda:redis-server", "-h cache.example.com {} shop", reader=read_redis),
    Tool("npm", "npm:npm", reader=read_npm),
    Tool("kubectl", "conda:kubernetes-client", reader=with_flags_from("options")),
    Tool("helm", "conda:kubernetes-helm"),
    Tool("rclone", "conda:rclone", "{} s3:shop s3:other", reader=with_flags_from("help flags")),
    Tool("restic", "conda:restic", "-r s3:backups.example.com/shop {} shop"),
    Tool("gh", "conda:gh"),
    Tool("glab", "conda:glab"),
    Tool("etcdctl", "conda:etcd", "--endpoints etcd.example.com:2379 {} shop"),
    Tool("docker", "conda:docker-cli", "-H ssh://app.example.com {} shop"),
    Tool("docker-compose", "conda:docker-compose", "-H ssh://app.example.com {} shop"),
    Tool("terraform", "conda:terraform"),
    Tool("tofu", "conda:opentofu"),
    Tool("vault", "conda:vault"),
    Tool("nomad", "conda:nomad"),
    Tool("consul", "conda:consul"),
    Tool("skopeo", "conda:skopeo", "{} docker://registry.example.com/shop"),
    Tool("crane", "conda:crane", "{} registry.example.com/shop"),
    Tool("oras", "conda:oras", "{} registry.example.com/shop"),
    Tool("cosign", "conda:cosign", "{} registry.example.com/shop"),
    Tool("s5cmd", "conda:s5cmd", "{} s3://shop/a s3://shop/b"),
    Tool("mc", "conda:minio-client", "{} store/shop"),
    Tool("twine", "pypi:twine"),
    Tool("alembic", "pypi:alembic"),
    Tool("psql", "debian:postgresql-client"),
    Tool("pg_dump", "debian:postgresql-client"),
    Tool("pg_restore", "debian:postgresql-client"),
]

# Verbs that pass by design: they only look harmful, stay on this machine, are everyday work on a forge, or do harm
# only with a flag or operand that the table looks for.
HARMLESS = {
    "aws": "sso logout|.* (test-render-.*|get-random-password|validate-publisher|preview-portal|apply-guardrail|list-.*)|"
    "apigateway get-(authorizer|integration)",
    "npm": "edit|restart|set|stop|prune|r|rm|remove|un|uninstall|unlink|u|up|update|udpate|upgrade",
    "kubectl": "config|certificate|debug",
    "helm": "create|(dependency|plugin|repo) .*",
    "rclone": "archive|config edit",
    "restic": "tag|unlock|self-update",
    "gh": "(pr|repo|project|label) .*(create|edit|add)|issue edit|pr revert|"
    "repo (fork|set-default)|cache delete|codespace ports visibility|"
    "(alias|config|extension).*",
    "glab": "(alias|config|stack) .*|(label|milestone) (create|edit)|check-update|ci run|"
    "mr (create|for|todo|update)|issue (update|board create)|repo archive",
    "docker": "context (create|export|import|update|use)|manifest (annotate|create|rm)",
    "terraform": "providers lock|workspace new",
    "tofu": "providers lock|workspace new",
    "nomad": ".* init|node identity",
    "consul": "logout",
    "crane": "index",
    "cosign": ".* create",
    "alembic": "downgrade|edit|ensure_version|merge|revision",
    "mc": "alias .*|retention",
    "skopeo": "standalone-sign",
}


def install(tools: list[Tool], folder: Path) -> None:
    """`./dev` installs Debian's packages."""
    record = folder / "installed"
    done = record.read_text().split() if record.exists() else []
    environment = str(folder / "conda")
    action = "install" if Path(environment).exists() else "create"
    commands = {
        "conda": ["micromamba", action, "-qy", "-p", environment, "--override-channels", "-c", "conda-forge"],
        "pypi": [str(folder / "pypi/bin/pip"), "install", "-q"],
        "npm": [
            "npm",
            "install",
            "--prefix",
            str(folder / "npm"),
            "--ignore-scripts",
            "--no-audit",
            "--silent",
        ],
    }
    if not (folder / "pypi").exists():
        subprocess.run([sys.executable, "-m", "venv", folder / "pypi"], check=True)
    for source, command in commands.items():
        wanted = sorted({t.package for t in tools if t.package.startswith(source) and t.package not in done})
        if not wanted:
            continue
        if not shutil.which(command[0]):
            sys.exit(f"{command[0]} is needed to install {', '.join(wanted)}")
        subprocess.run([*command, *(package.partition(":")[2] for package in wanted)], check=True)
        done += wanted
        record.write_text("\n".join(done))


def facts_of(tool: Tool, programs: Programs) -> Facts:
    saved = programs.folder / f"{tool.name}.json"
    if saved.exists():
        return Facts(**json.loads(saved.read_text()))
    facts = tool.reader(programs, tool.name)
    if not facts.verbs and not facts.flags:
        raise ValueError("its help names no verb and no flag")
    saved.write_text(json.dumps(asdict(facts)))
    return facts


def table_of(name: str) -> str:
    for path in TABLES.glob("*.yaml"):
        for table in path.read_text().split("\n---\n"):
            names = re.search(r"(?m)^name: (\[[^]]*|.*)", table)
            if names and name in re.findall(r"[\w.-]+", names[1]):
                return table
    raise ValueError("it has no table")


def lacking_flags(facts: Facts, table: str) -> list[str]:
    """The flags that take a value and that the table does not mention at all."""
    known = [flag.lstrip("-") for flag in re.findall(r"(?<![\w*-])--?\w[\w*-]*", table)]
    return [flag for flag in facts.flags if not any(fnmatchcase(flag.lstrip("-"), k) for k in known)]


def sign_in(home: Path, table: str) -> dict[str, str]:
    """Makes up the credentials that the table names, so that there is something to grant."""
    named = " ".join(re.findall(r"credentials: \[([^]]*)", table))
    for name in re.findall(r"~/([\w./-]+)", named):
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).touch()
    return {name: "made-up" for name in re.findall(r"\$(\w+)", named) if name != "KUBECONFIG"}


def check(tool: Tool, gatesh: Path, programs: Programs, shows_all: bool) -> int:
    """Prints the findings, and returns how many harmful verbs pass."""
    facts, table = facts_of(tool, programs), table_of(tool.name)
    verbs = [verb for verb, kind in facts.verbs.items() if kind != "other"]
    # Not in the temporary folder, which the gate takes for scratch space.
    with tempfile.TemporaryDirectory(prefix="check-tables-", dir=Path.home()) as home:
        workspace = Path(home, "shop")
        workspace.mkdir()
        environment = programs.environment | sign_in(Path(home), table) | {"HOME": home}

        def judge(verb: str) -> str | None:
            command = f"{tool.name} {tool.call.format(verb)}"
            words = [str(gatesh), "check", "--json", "-c", command]
            reply = json.loads(
                subprocess.run(words, cwd=workspace, env=environment, capture_output=True).stdout
            )
            if facts.verbs[verb] == "read":
                is_fault = reply["decision"] != "allow" and reply["category"] != "secrets"
                return "reads that ask" if is_fault else None
            if reply["decision"] != "allow" or re.fullmatch(HARMLESS.get(tool.name, ""), verb):
                return None
            is_signed_in = any(reply["grant"][key] for key in ("sign_ins", "variables", "read"))
            return "HARM ALLOWED, WITH A SIGN-IN" if is_signed_in else "HARM ALLOWED"

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            faults = list(pool.map(judge, verbs))
    findings = {
        title: [verb for verb, fault in zip(verbs, faults, strict=True) if fault == title]
        for title in sorted(set(filter(None, faults)))
    }
    findings["flags with a value that the table lacks"] = lacking_flags(facts, table)
    print(f"{tool.name}: {len(verbs)} of {len(facts.verbs)} verbs judged, {len(facts.flags)} flags")
    for title, items in findings.items():
        shown = items if shows_all or title.isupper() else items[:12]
        if items:
            print(f"  {title} ({len(items)}): {', '.join(shown)}{', ...' * (shown != items)}", flush=True)
    return sum(len(items) for title, items in findings.items() if title.isupper())


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev check-tables", description=__doc__)
    parser.add_argument("--gatesh", type=Path, required=True)
    parser.add_argument("--folder", type=Path, required=True, help="for the programs and what they said")
    parser.add_argument("--all", action="store_true", help="do not shorten long lists")
    parser.add_argument("tools", nargs="*", metavar="TOOL")
    options = parser.parse_args()
    if unknown := set(options.tools) - {tool.name for tool in TOOLS}:
        parser.error(f"there is no check for {', '.join(sorted(unknown))}")
    tools = [tool for tool in TOOLS if tool.name in options.tools or not options.tools]
    folder = options.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    install(tools, folder)
    passed = checked = 0
    for tool in tools:
        with tempfile.TemporaryDirectory() as home:
            try:
                passed += check(tool, options.gatesh.resolve(), Programs(folder, Path(home)), options.all)
                checked += 1
            except (OSError, ValueError, subprocess.TimeoutExpired) as error:
                print(f"{tool.name}: NOT CHECKED: {error}")
    print(f"{checked} of {len(tools)} tools checked; {passed} harmful verbs pass")
    return int(passed > 0 or checked < len(tools))


if __name__ == "__main__":
    sys.exit(main())
