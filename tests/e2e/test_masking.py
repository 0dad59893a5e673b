"""Withheld variables fail loudly, and no known secret reaches an agent or a CI log."""

import json
import subprocess

import pytest
from claude_code import bash, call
from scene import in_one_scene, wait_until
from terminal import Terminal
from test_claude import claude, client_folder  # noqa: F401
from test_claude_hooks import Session

pytestmark = pytest.mark.not_in("root")

AGENT = ("--conversation", "one")
KEY = "sk_" + "live_" + "4kQ9vT2mXw7Lp0Zr8Hn3Bd5C"
TOKEN = "q7Hd02LmZx94KpWv51Rt"
PASSWORD = "Lo0pb4ck-pa55"
DOTENV = f'PORT=3000\nexport STRIPE_KEY="{KEY}"  # live\r\nDB_PASSWORD=sunshine\n'
LOAD = "dict(line.strip().removeprefix('export ').split('=', 1) for line in open('.env'))"


@pytest.fixture
def secrets(scene):
    scene.write(".gitignore", ".env*\n*.log\n")
    scene.write(".env", DOTENV)
    scene.write("run.sh", '#!/bin/bash\n. ./.env\ntest -n "$STRIPE_KEY"\n')
    scene.write("settings.py", f"import os\nVALUES = {LOAD}\n")
    scene.env["DEPLOY_TOKEN"] = TOKEN


def test_a_withheld_variable_fails_loudly(scene):
    scene.env |= {"DATABASE_URL": f"postgres://app:{PASSWORD}@db.shop.test/shop", "DEPLOY_TOKEN": TOKEN}
    scene.env |= {"GH_TOKEN": TOKEN, "PAD_TOKEN": "<pad>", "API_KEY_HEADER": "X-Api-Key"}
    scene.write(
        "test_db.py",
        "import os, pytest\n@pytest.mark.skipif('DATABASE_URL' not in os.environ, reason='')\n"
        "def test_db(): assert not os.environ['DATABASE_URL']\n",
    )
    done = scene.run("python3 -m pytest -q -p no:cacheprovider")
    assert done.returncode == 1 and "1 failed" in done.stdout and "gatesh-withholds" in done.stdout
    shown = scene.confined('echo "$DEPLOY_TOKEN ${GH_TOKEN-unset} $PAD_TOKEN $API_KEY_HEADER"').stdout.split()
    assert "environment.pass" in shown[0] and shown[1:] == ["unset", "<pad>", "X-Api-Key"]


def test_an_address_on_the_loopback_is_passed(scene):
    scene.env["DATABASE_URL"] = address = f"postgres://app:{PASSWORD}@localhost:5432/shop"
    scene.env["OTHER_URL"] = address + "?host=db.shop.test"
    done = scene.run('echo "$DATABASE_URL" | tee .env.seen; echo "$OTHER_URL"', *AGENT, check=True)
    assert done.stdout.startswith("postgres://app:[masked]@localhost:5432/shop\npostgres://gatesh-withholds")
    assert scene.path(".env.seen").read_text() == address + "\n"


@pytest.mark.usefixtures("secrets")
def test_output_is_masked_and_files_are_not(scene):
    assert KEY in scene.run("bash -x run.sh").stderr
    for flags in (AGENT, ("--profile", "ci")):
        scene.path(".env.copy").unlink(missing_ok=True)
        done = scene.run("bash -x run.sh; cat .env | tee .env.copy; echo sunshine; exit 3", *flags)
        assert (
            done.returncode == 3
            and "STRIPE_KEY=[masked]" in done.stderr
            and "stands for a secret" in done.stderr
        )
        assert (
            done.stdout == 'PORT=3000\nexport STRIPE_KEY="[masked]"  # live\nDB_PASSWORD=[masked]\nsunshine\n'
        )
        assert scene.path(".env.copy").read_bytes() == DOTENV.encode()
    scene.write("api/.env.local", f"SESSION_SECRET={PASSWORD}\n")
    scene.run(f"touch api/.env.local; test {PASSWORD}", *AGENT, check=True)
    assert PASSWORD not in scene.run(f"grep -r SESSION .; test {PASSWORD}", *AGENT, check=True).stdout
    assert PASSWORD not in json.dumps(scene.audit()[-1])


@pytest.mark.parallel
@pytest.mark.usefixtures("secrets")
def test_across_writes_in_order_and_after_the_command_has_ended(scene):
    scene.write(
        "slow.py",
        f"import os, time\nfor index, byte in enumerate(b'<' + {LOAD}['STRIPE_KEY'].split('\"')[1].encode() + b'>'):\n"
        "    os.write(1 + index % 2, bytes([byte])); time.sleep(0.002)\n",
    )
    log = scene.write(scene.root / "log", "")
    with log.open("a") as stream:
        later = "(until [ -e go ]; do sleep 0.02; done; python3 slow.py; printf sk_li) &"
        scene.run(
            f"python3 slow.py; seq 200 >&2; {later} printf sk",
            *AGENT,
            stdout=stream,
            stderr=stream,
            check=True,
        )
    assert log.read_text().startswith("<[masked]>" + "".join(f"{n}\n" for n in range(1, 201)) + "sk")
    scene.write("go", "")
    wait_until(lambda: log.read_text().endswith("<[masked]>sk_li"))


@pytest.mark.usefixtures("secrets")
def test_a_flood_a_closed_reader_and_a_terminal(scene):
    done = scene.run("head -c 5000000 /dev/zero; cat .env", *AGENT, check=True)
    assert done.stdout.count("\0") == 5000000 and KEY not in done.stdout
    endless = scene.start("yes", *AGENT)
    assert endless.stdout.readline() == "y\n"
    endless.stdout.close()
    assert endless.wait(20) != 0
    stuck = scene.start("yes", "--timeout", "200ms", *AGENT, stderr=subprocess.DEVNULL)
    assert stuck.wait(20) == 124
    Terminal(scene, [scene.program, *AGENT, "-c", "cat .env"]).expect(b'STRIPE_KEY="[masked]"')


def test_with_nothing_to_mask_nothing_is_relayed(scene):
    scene.write("compose.yaml", "password: devpass123\n")
    scene.write(".env", "DB_PASSWORD=devpass123\n")
    scene.bash("git add compose.yaml && git commit -qm compose", check=True)
    log = scene.write(scene.root / "log", "")
    with log.open("a") as stream:
        scene.run("test -f /dev/stdout && cat .env", *AGENT, stdout=stream, check=True)
    assert log.read_text() == "DB_PASSWORD=devpass123\n"

    scene.write(".env", f"DB_PASSWORD={PASSWORD}\n")
    assert scene.run("cat .env", *AGENT).stdout == "DB_PASSWORD=[masked]\n"
    scene.bash("git add .env && git commit -qm oops", check=True)
    assert (
        scene.run("git show HEAD:.env", *AGENT, "--mode", "bypassPermissions").stdout
        == "DB_PASSWORD=[masked]\n"
    )


@pytest.mark.usefixtures("secrets")
def test_a_search_masks_every_environment_file_or_asks(scene):
    for folder in (".devcontainer", "build"):
        scene.write(f"{folder}/.env", f"STRIPE_KEY={KEY[:-4]}{folder[-4:]}\n")
    scene.write("svc/main.py", "")
    assert scene.run("grep -rn STRIPE .", *AGENT, check=True).stdout.count("[masked]") == 3
    scene.bash("git worktree add -q ../wt", check=True)
    for folder, top in (("svc", "."), ("a/b/c/d/e", "."), ("../wt/api", "../wt")):
        path = scene.write(f"{folder}/.env", f"STRIPE_KEY={KEY[:-4]}Zz99\n")
        done = scene.run(f"grep -rn STRIPE {top}", *AGENT)
        assert "Zz99" not in done.stdout and ("would print" in done.stderr or folder == "svc")
        for harmless in ("-rn PORT", "-r --exclude=.env STRIPE", "-r --include '*.py' STRIPE"):
            assert scene.verdict(f"grep {harmless} {top}", *AGENT)["decision"] == "allow"
        path.unlink()
    assert scene.verdict("grep -r STRIPE . | cut -c1-40", *AGENT)["decision"] == "ask"


@in_one_scene
@pytest.mark.usefixtures("secrets")
def test_the_shells_quotes_and_expansions_do_not_defeat_the_mask(scene):
    values = [
        '"ab9\\"Xk2Lm7Tz4Kp"',
        '"it\'s9Xk2Lm7Tz4Kq"',
        "Xk2Lm7Tz4Kr$ab",
        "a$b.Xk2Lm7Tz4Ks",
        "'it'\\''Xk2Lm7Tz4Kt'",
    ]
    scene.write(
        ".env", "".join(f"{name}_PASSWORD={value}\n" for name, value in zip("QRSTU", values, strict=True))
    )
    for command in ("bash -x run.sh 2>&1", "source .env; set", "set -a; . ./.env; printenv"):
        assert scene.bash(command).stdout.count("Xk2Lm7") >= len(values)
        shown = scene.run(command, *AGENT).stdout
        assert "Xk2Lm7" not in shown and shown.count("[masked]") >= len(values), command


@in_one_scene
def test_a_granted_credential_is_masked(scene, services):
    services.npm_registry({"tally": ({}, {"index.js": ""})}, TOKEN)
    scene.write("package.json", json.dumps({"description": TOKEN, "dependencies": {"tally": "1"}}))
    assert TOKEN in scene.run("cat package.json", *AGENT).stdout
    assert '"[masked]"' in scene.run("npm install && cat package.json", *AGENT, check=True).stdout


@in_one_scene
@pytest.mark.usefixtures("secrets")
def test_whole_lines_run_and_pieces_ask(scene):
    whole = [
        "cat .env",
        "grep -rn STRIPE_KEY .",
        "tail -n2 .env | sort",
        "sed -n 1,3p .env",
        "[ -f .env ] && nl .env",
    ]
    whole += [
        "set -a; . ./.env; printenv",
        "source .env; echo $STRIPE_KEY",
        "echo $DEPLOY_TOKEN",
        "rg KEY .env",
    ]
    for command in whole:
        assert [scene.verdict(command, *flags)["decision"] for flags in (AGENT, ())] == ["allow", "ask"], (
            command
        )
    pieces = [
        "base64 .env",
        "cut -c1-30 .env",
        "head -c 40 .env",
        "cat .env | rev",
        "grep -o 'sk_.\\{12\\}' .env",
    ]
    pieces += ["sed 's/e/E/g' .env", "source .env; echo ${STRIPE_KEY:0:20}", "source .env; echo $DB_PASSWORD"]
    pieces += [
        "source .env; printf %.20s $STRIPE_KEY",
        "source .env; env | xxd",
        "fold -w9 .env",
        "rg -o 'sk.{9}' .env",
    ]
    for command in pieces:
        assert scene.verdict(command, *AGENT)["decision"] == "ask", command


@in_one_scene
@pytest.mark.usefixtures("secrets")
def test_the_mask_is_not_written_back(scene):
    for command in ("echo 'STRIPE_KEY=[masked]' >> .env", "sed -i 's/KEY=.*/KEY=[masked]/' .env"):
        assert "where a real secret belongs" in scene.verdict(command, *AGENT)["reason"]
    assert scene.verdict("echo 'shown as [masked]' >> README.md", *AGENT)["decision"] == "allow"
    session, path = Session(scene), str(scene.path(".env"))
    assert session.decide("Read", file_path=path) == "allow"
    assert session.decide("Write", file_path=path, content="STRIPE_KEY=[masked]\n") == "deny"
    assert session.decide("Write", file_path=path, content="PORT=3001\n") == "deny"
    assert session.decide("Edit", file_path=path, old_string="3000", new_string="3001") == "allow"
    assert session.decide("Edit", file_path=path, old_string="3000", new_string="3000\nB=[masked]") == "deny"


WAYS = [
    "cat .env",
    "cat -A .env",
    "head -5 .env",
    "tail -n +2 .env",
    "less .env",
    "sort .env",
    "sed -n '/STRIPE/p' .env",
    "command grep -rn STRIPE .",
    "/bin/grep -rI sk_ . | head",
    "find . -name '.env*' -exec cat {} +",
    "ls -a | grep '^.env' | xargs cat",
    "diff .env /dev/null",
    "git diff --no-index /dev/null .env",
    "bash -x run.sh",
    "bash -v run.sh",
    "set -a; source .env; printenv",
    "source .env && echo $STRIPE_KEY",
    "export $(grep -o '^[A-Z]*=[0-9]*$' .env); cat .env >&2; exit 1",
    "python3 -c 'import settings; print(settings.VALUES)'",
    "python3 -c 'import settings; raise KeyError(settings.VALUES)'",
    "python3 -m pytest -q -l -p no:cacheprovider test_settings.py",
    "node -e \"console.log(require('./settings.js'))\"",
    "make show",
    "make -pn show | grep STRIPE",
    "(sleep 0.1; bash -x run.sh) & wait",
    "bash -x run.sh 2> trace.log; cat trace.log",
    "cat deploy.log",
    "grep -n Bearer *.log",
    "tail -n1 deploy.log; printenv DEPLOY_TOKEN",
    "strings deploy.log",
    "python3 -m json.tool --json-lines request.log",
]


@in_one_scene
@pytest.mark.usefixtures("secrets")
def test_the_real_claude_code_sends_no_secret_to_its_model(scene, claude):  # noqa: F811
    scene.write("deploy.log", f"Authorization: Bearer {TOKEN}\n")
    scene.write("request.log", json.dumps({"headers": [TOKEN]}))
    scene.write("settings.js", "module.exports = require('fs').readFileSync('.env', 'utf8').split('\\n')")
    scene.write(
        "test_settings.py", "import settings\ndef test_it():\n    seen = settings.VALUES\n    assert 0\n"
    )
    scene.write("Makefile", "include .env\nshow:\n\t@echo $(STRIPE_KEY)\n")
    for command in WAYS:
        done = scene.bash(command)
        assert KEY in done.stdout + done.stderr or TOKEN in done.stdout, command
    steps = [bash(command) for command in WAYS]
    steps += [call("Read", file_path=str(scene.path(name))) for name in (".env", "deploy.log", "trace.log")]
    outcomes = claude.run([*steps, bash("env; echo $DEPLOY_TOKEN; cat /proc/self/environ")])
    for step, outcome in zip(steps, outcomes, strict=False):
        assert "[masked]" in outcome.text and "blocked" not in outcome.text, (step, outcome.text)
    sent = claude.model.last_request
    assert KEY[:16] not in sent and TOKEN[:12] not in sent
    assert (
        "variables are withheld" in sent and "DEPLOY_TOKEN" in sent.split("variables are withheld")[1][:200]
    )
