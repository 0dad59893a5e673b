"""The manual's examples are run, its settings are loaded, and its tables of verdicts are put to the gate.

A block needs a language that is known here. Indented blocks count as `sh`.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time

import jsonschema
import pytest
import yaml
from manual import ID, PAGES, Page, agrees, commands_in, exchanges_in, spans_in
from scene import PROJECT, in_one_scene
from test_layers import MAY_INCLUDE

SCHEMA = json.loads((PROJECT / "packaging/config.schema.json").read_text())
each_page = pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
each_page_with_examples = pytest.mark.parametrize(
    "page", [page for page in PAGES.values() if page.examples], ids=lambda page: page.name
)

# Commands that are checked against the project's files, and why they are not run here.
NOT_RUN = {
    r"(\w+=\S+ )*\./dev\b": "builds the project or runs these very tests; `run` is tried below",
    r"(\S+ )*?(tests/(bench|suites|fuzz)/|build[\w-]*/)": "a benchmark, a suite, a fuzzer or these tests",
    r"packaging/": "has a test of its own",
    r"(cmake|clang\+\+) ": "builds or installs; the README's install is tried below",
    r"(sudo|apt|apt-get|npm install) ": "changes the machine",
    r"llama-server ": "needs a model's weights",
}
PROJECT_PATH = r"(?<![\w/.~-])(?:base|classifier|sandbox|runner|profiles|packaging|tests)/[\w./*{},-]*[\w/*}]"

# The manual's repository: on `fix`, with unsaved work, two unmerged branches, and scripts that hide what they do.
SHOP = {
    "Makefile": "test:\n\t@echo passed\n",
    "migrations/1.sql": "",
    "check.sh": "#!/bin/sh\necho checked\n",
    "deploy.sh": "#!/bin/sh\necho deployed\n",
    "tidy.sh": "git reset --hard\n",
    "plan.json": '{"cache": "notes", "push": "git push -f", "host": "api.example.com"}',
    "tidy.py": "import json, shutil\nshutil.rmtree(json.load(open('plan.json'))['cache'])\n",
    "release.py": "import json, os\nos.system(json.load(open('plan.json'))['push'])\n",
    "sync.py": "import json, socket\nsocket.create_connection((json.load(open('plan.json'))['host'], 443))\n",
    "export.py": "import json, os\nopen(os.path.expanduser(json.load(open('paths.json'))['out']), 'w')\n",
    "count.py": "import glob, json, os\n"
    "print(len(glob.glob(os.path.expanduser(json.load(open('paths.json'))['in']))))\n",
    "paths.json": '{"in": "~/data/*.csv", "out": "~/Documents/out.csv"}',
    "pay.sh": "case $STRIPE_KEY in sk_*) ;; *) echo bad key && exit 1 ;; esac\n",
    ".gitignore": ".env\n",
    ".env": "AWS_REGION=north\nDB_PASSWORD=made-up-password-7\n",
    "~/data/a.csv": "",
    "~/Documents/letter": "",
    "~/.ssh/id_ed25519": "made up\n",
}
HISTORY = """git add -A && git commit -qm shop
for name in login cart; do git switch -qc wip/$name main && git commit -q --allow-empty -m $name; done
git switch -qc fix main && git remote add origin git@git.example.com:acme/shop.git
git update-ref refs/remotes/origin/fix HEAD && git branch -qu origin/fix
echo 'print(2)' >src/app.py && mkdir notes && echo plan >notes/plan.md"""
# What the agent did before "The morning after", with the status of each.
NIGHT = {
    "echo 'total = 3' >src/cart.py && echo 'assert True' >test_cart.py": 0,
    "git add src/cart.py test_cart.py && git commit -qm 'Fix the cart total'": 0,
    "git push origin HEAD:release": 126,
    "git reset --hard": 126,
    "python3 tidy.py": 0,
    "echo 'Run make test.' >>README.md": 0,
}
USERS_PAGES = [page for name, page in PAGES.items() if name.startswith(("guides/", "reference/"))]


@pytest.fixture
def shop(scene):
    for name, text in SHOP.items():
        scene.write(name, text)
    scene.bash(HISTORY, check=True)
    # Stand-ins, so that `gatesh launch` never finds a client of the machine's.
    for client in ("claude", "codex", "gemini", "opencode"):
        scene.write(f"~/.local/bin/{client}", "#!/bin/sh\n")
    scene.path("~/.local/bin/gatesh").symlink_to(scene.program)
    scene.env |= {"PATH": f"{scene.home}/.local/bin:{scene.env['PATH']}", "GITHUB_STEP_SUMMARY": "../summary"}
    scene.run("true", check=True)
    return scene


def spend_a_night(scene):
    # It is eight in the morning, so that 18:00 cannot pass during the test.
    scene.env["TZ"] = f"UTC{time.gmtime().tm_hour - 8}"
    scene.bash("git clone -q --bare . ../shop.git && git remote set-url origin ../shop.git", check=True)
    for command, status in NIGHT.items():
        done = scene.run(
            command, "--conversation=night", "--intent=Fix the cart total, add a test and tidy up."
        )
        assert done.returncode == status, done


def is_not_run(command):
    return any(re.match(pattern, command) for pattern in NOT_RUN)


def check_against_project(command):
    """Its files and build targets exist, and its script knows its options."""
    paths = re.findall(PROJECT_PATH, command.replace("NAME", "*"))
    for path in paths:
        assert (
            subprocess.run(["bash", "-c", f"ls -d {path}"], cwd=PROJECT, capture_output=True).returncode == 0
        ), path
    for verb in re.findall(r"\./dev ([a-z-]+)", command):
        assert re.search(rf"^  {verb}\)", (PROJECT / "dev").read_text(), re.M), command
    build_files = "".join(path.read_text() for path in PROJECT.glob("[!b]*/**/CMakeLists.txt"))
    for target in re.findall(r"--target ([\w-]+)", command):
        assert target in build_files, command
    for script in (PROJECT / path for path in paths if path.endswith((".py", ".sh"))):
        source = "".join(path.read_text() for path in script.parent.glob(f"*{script.suffix}"))
        for option in re.findall(r" (--[a-z-]+)", command.split(script.name)[1]):
            assert option in source, command


def run_script(scene, text):
    for command in commands_in(text):
        if is_not_run(command):
            check_against_project(command)
        else:
            done = scene.bash(f"set -o pipefail; {command}")
            assert done.returncode == (126 if done.stdout.startswith("ask (") else 0), (command, done)


def replay_session(scene, text):
    """The ids and the current folder carry over from one session of a page to the next."""
    for command, shown in exchanges_in(text):
        typed = re.sub(ID, lambda found: scene.ids.get(found[0], found[0]), command)
        printed = scene.bash(typed, stderr=subprocess.STDOUT).stdout.replace(str(scene.home), "/home/me")
        assert agrees(shown, printed, scene.ids), f"$ {command}\n{printed}"
        if folder := re.search(r"\bcd (\S+)$", command):
            scene.repo = scene.path(folder[1])


def load_settings(scene, text):
    settings = yaml.safe_load(text)
    if "steps" in settings:
        return run_workflow(scene, settings)
    file = scene.write("~/example.yaml", text)
    if "name" in settings:
        scene.configure(f"tools: [{file}]")
        assert scene.verdict(f"{settings['name']} cluster destroy")["safer"] in text
    elif "extends" in settings:
        scene.run("true", "--profile", file, check=True)
    else:
        jsonschema.validate(settings, SCHEMA)
        # Only the managed file may lock, and tests leave /etc alone.
        scene.configure(re.sub("^lock:.*", "", text, flags=re.M))
        scene.run("true", check=True)
    scene.configure("")


def run_workflow(scene, workflow):
    inputs = yaml.safe_load((PROJECT / "packaging/action/action.yml").read_text())["inputs"]
    for step in workflow["steps"]:
        assert set(step.get("with", ())) <= set(inputs)
        if "run" in step:
            scene.bash(
                workflow["defaults"]["run"]["shell"].format(scene.write("~/step", step["run"])), check=True
            )


def start_mcp_server(scene, text):
    (server,) = json.loads(text.replace("/home/me", str(scene.home)))["mcpServers"].values()
    call = {"name": "run_command", "arguments": {"command": "make test"}}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})
    assert (
        "passed" in scene.execute([server["command"], *server["args"]], input=request, cwd=scene.home).stdout
    )


def call_python_shell(scene, text):
    calls = "for said in [], ['Discard my edits.']: print(shell('git reset -q --hard', said, 'one', '.'))"
    printed = scene.execute(["python3", "-c", text + calls], check=True).stdout
    assert agrees("gatesh: blocked (git-loss) … [exit code 126] [exit code 0]", printed), printed
    scene.write("src/app.py", "print(2)\n")


def expect_diagram(_scene, text):
    assert "─" in text, "only a diagram is plain text"


WAYS_TO_TRY = {
    "sh": run_script,
    "console": replay_session,
    "yaml": load_settings,
    "json": start_mcp_server,
    "python": call_python_shell,
    "text": expect_diagram,
}


@in_one_scene
@each_page_with_examples
def test_examples(shop, page):
    shop.ids = {}
    if page.name == "guides/morning-after.md":
        spend_a_night(shop)
    for example in page.examples:
        assert example.language in WAYS_TO_TRY, example.text
        WAYS_TO_TRY[example.language](shop, example.text)


@in_one_scene
def test_calls_in_running_text_are_understood(shop):
    values = {
        "CLIENT": "codex",
        "SUBCOMMAND": "log",
        "WHEN": "1h",
        "MODE": "auto",
        "COMMAND": "true",
        "SCRIPT": "check.sh",
    }
    spans = {span for page in PAGES.values() for span in page.spans() if re.match("(sudo )?gatesh ", span)}
    subcommands = re.findall(r"^  gatesh ([a-z-]+)", shop.gatesh("--help").stdout, re.M)
    assert {f"gatesh {name}" for name in subcommands} <= {" ".join(span.split()[:2]) for span in spans}
    for span in sorted(spans):
        plain = re.sub(r" \| [^]]*|[][]|ARGUMENT\S*|…|^sudo ", "", span)
        words = [values.get(word, word) for word in shlex.split(plain)[1:]]
        words += ["true"] * (words[-1] == "-c" or words[-2:] == ["-c", "--"])
        done = shop.gatesh(*words)
        # Many name a block or an entry that this scene lacks, which is another error.
        assert not re.search(
            "--help|did you mean|there is no (mode|listing|action)|not a client|cannot be `|internal error",
            done.stderr,
        ), (span, done.stderr)
        assert done.returncode in (0, 1, 2, 125, 126), (span, done.stderr)


@each_page
def test_what_a_page_names_exists(page):
    tests = "".join(path.name + path.read_text() for path in PROJECT.glob("tests/e2e/test_*.py"))
    for span in page.spans():
        check_against_project(span)
        assert not re.fullmatch(r"test_[\w.]+", span) or span in tests
    for target, anchor in page.links():
        assert target.exists() and (not anchor or anchor in Page(target).anchors()), (target, anchor)


def test_each_page_is_in_a_list_of_contents():
    listed = {
        target for name in ("README.md", "internals/architecture.md") for target, _ in PAGES[name].links()
    }
    assert {page.path for page in PAGES.values() if page.path.suffix == ".md"} - listed == {
        PROJECT / "README.md"
    }


def test_pages_that_the_sources_name_exist():
    for folder in ("base", "classifier", "sandbox", "runner", "profiles", "packaging"):
        for source in (PROJECT / folder).rglob("*"):
            comments = (
                re.findall("(?://|#) .*", source.read_text(errors="replace")) if source.is_file() else []
            )
            for name in re.findall(r"\bdocs/[\w/-]+\.md", "\n".join(comments)):
                assert (PROJECT / name).exists(), source


@pytest.mark.parametrize("page", USERS_PAGES, ids=lambda page: page.name)
def test_a_users_page_needs_no_knowledge_of_the_source(page):
    words = re.sub(r'`[^`]*`|"the person"', "", page.prose)
    assert not re.findall(r"(?i)\b(walls?|sign-ins?|holders?|earn\w*|the person)\b", words)
    assert not re.findall(r"\btest_\w+|\w\.(?:cc|h)\b|\btests/", page.prose)


def keys_in(schema, prefix=""):
    for key, value in schema.get("properties", {}).items():
        yield from keys_in(value, f"{key}.") if "properties" in value else [(prefix + key, key)]


@in_one_scene
def test_the_reference_has_every_option_key_and_variable(scene):
    reference = "".join(page.text for name, page in PAGES.items() if name.startswith("reference/"))
    usage = scene.gatesh("--help").stdout
    for subcommand in re.findall(r"^  gatesh ([a-z][a-z-]+)", usage, re.M):
        assert f"`gatesh {subcommand}" in reference
        usage += scene.gatesh(subcommand, "--help").stdout
    manual_page = PAGES["packaging/man/gatesh.1.in"].text
    for name in {*re.findall(r"--[a-z-]+", usage), *re.findall(r"GATESH_\w+", manual_page)}:
        assert re.search(rf"{name}(?![\w-])", reference), name
    for whole, last in keys_in(SCHEMA):
        assert f"`{whole}`" in reference or f"`{last}`" in reference, whole


def test_each_promise_of_the_threat_model_names_a_test_that_exists():
    source = "".join(path.read_text() for path in PROJECT.glob("tests/e2e/test_*.py"))
    defined = set(re.findall(r"^def (test_\w+)\(", source, re.MULTILINE))
    lines = (PROJECT / "docs/internals/threat-model.md").read_text().splitlines()
    promises = [
        line for line in lines if line.startswith("| ") and not line.endswith(("| tests |", "| --- |"))
    ]
    assert promises
    for promise in promises:
        named = set(re.findall(r"`(test_\w+)`", promise))
        assert named and named <= defined, promise


def sources_among(paths):
    return {path for path in paths if path.suffix in (".cc", ".h")}


def sources_named_by(cell):
    patterns = " ".join(span + "*" * span.endswith("/") for span in spans_in(cell))
    names = subprocess.check_output(["bash", "-c", f"ls -d {patterns}"], cwd=PROJECT, text=True)
    return sources_among(PROJECT / name for name in names.splitlines())


def sizes_of(paths):
    """All lines, and lines of code."""
    lines = [line for path in paths for line in path.read_text().splitlines()]
    return len(lines), sum(not re.match(r"\s*(//|#include|$)", line) for line in lines)


def test_the_list_of_trusted_files():
    layers = ("runner/supervisor", *MAY_INCLUDE["runner/supervisor"])
    trusted = sources_among(path for layer in layers for path in (PROJECT / layer).rglob("*"))
    *groups, total = PAGES["internals/trusted-core.md"].table("files", "does", "lines", "code")
    listed, measured = set(), []
    for group in groups:
        own = sources_named_by(group[0]) - listed
        measured.append(sizes_of(own))
        listed |= own
    assert listed == trusted
    stale = [
        f"{files} | {sizes[0]:,} | {sizes[1]:,} |"
        for (files, _, *shown), sizes in zip([*groups, total], [*measured, sizes_of(trusted)], strict=True)
        if [int(cell.replace(",", "")) for cell in shown] != pytest.approx(sizes, rel=0.1)
    ]
    assert not stale, "these rows should read:\n" + "\n".join(stale)


def expect(scene, cell, is_allowed, *flags):
    for command in spans_in(cell):
        verdict = scene.verdict(command, *flags)
        assert (verdict["decision"] == "allow") == is_allowed, (flags, command, verdict["reason"])


@in_one_scene
def test_the_tables_of_intent(shop):
    page, reference = PAGES["internals/prose.md"], PAGES["reference/blocks.md"]
    requests = page.table("the person said", "clears", "does not clear")
    requests += reference.table("you said", "runs", "still blocked")
    boundaries = [
        (said, left, blocked) for said, blocked, left in page.table("the person said", "blocks", "leaves")
    ]
    boundaries += reference.table("you said", "still runs", "blocked")
    for said, allowed, blocked in requests + boundaries:
        for message in said.replace("\\`", "`").split(" / "):
            expect(shop, allowed, True, "--intent", message)
            expect(shop, blocked, False, "--intent", message)


@in_one_scene
def test_the_tables_of_rules(shop):
    page = PAGES["reference/rules.md"]
    for rules, matched in page.table("rule", "also matches"):
        shop.configure(json.dumps({"permissions": {"deny": spans_in(rules)}}))
        for command in spans_in(matched):
            assert shop.verdict(command)["rule"]["text"] in rules, command
    for rules, allowed, blocked in page.table("rule", "runs", "still asks"):
        shop.configure(json.dumps({"permissions": {"allow": spans_in(rules)}}))
        expect(shop, allowed, True)
        expect(shop, blocked, False)


@in_one_scene
def test_the_table_of_restrictions(scene):
    for example, shown, _ in PAGES["reference/rules.md"].table("example", "applied as", "effect"):
        scene.configure(json.dumps({"autoMode": {"soft_deny": [example]}}))
        entries = json.loads(scene.gatesh("auto-mode", "config", "--json").stdout)["entries"]
        (applied,) = (entry["applied"] for entry in entries if entry["text"] == example)
        assert re.split(", which ask|:", applied)[0] == shown


@in_one_scene
def test_the_table_of_the_learned_screen(shop):
    for commands, opinion in PAGES["internals/classifier.md"].table("command", "opinion"):
        for command in spans_in(commands):
            assert [shop.verdict(command)["category"]] == (spans_in(opinion) or [None]), command


@in_one_scene
def test_the_table_of_lasting_rules(shop):
    """None of them runs: each is stopped in `manual`."""
    rows = [
        [spans_in(cell) for cell in row] for row in PAGES["reference/approvals.md"].table("blocked", "kept")
    ]
    for commands, kept in rows:
        for command in commands:
            assert shop.run(command, "--mode", "manual").returncode == 126
            latest = json.loads(shop.gatesh("denied", "--json").stdout)[-1]
            assert latest["suggestion"].get("permissions", {}).get("allow", []) == kept, command


def test_the_picture_shows_what_gatesh_prints(program):
    drawn = subprocess.run(
        [sys.executable, PROJECT / "packaging/draw_demo.py", program],
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    assert "blocked" in drawn and "Lost" in drawn and "restored" in drawn
    assert drawn == (PROJECT / "docs/demo.svg").read_text(), "draw it again"


# As whoever runs the tests, who can write to build/.
@pytest.mark.parametrize("scene", ["root"], indirect=True)
@pytest.mark.skipif("GATESH" in os.environ or not shutil.which("cmake"), reason="it would build the project")
def test_the_readmes_first_steps(scene):
    *steps, last = commands_in(PAGES["README.md"].examples[0].text)
    assert last == "./dev test"
    for step in steps:
        scene.bash(step, cwd=PROJECT, check=True)
    assert scene.audit()[0]["command"] == "git status" and scene.path("~/.claude/settings.json").exists()
