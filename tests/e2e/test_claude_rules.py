"""Rules in Claude Code's files: whom they bind, and that gatesh reads them as the client does."""

import json
import re

import pytest
from claude_code import bash, call
from scene import in_one_scene, offered_id
from test_claude import Claude, claude, client_folder

__all__ = ["claude", "client_folder"]
SETTINGS = ".claude/settings.json"


def set_rules(scene, file=SETTINGS, **lists):
    scene.write(file, json.dumps({"permissions": lists}, indent=1))


def is_denied(done):
    return done.returncode != 0 and "meets the deny rule" in done.stderr


@in_one_scene
def test_a_command_rule_leaves_the_projects_own_steps_alone(scene):
    set_rules(scene, deny=["Bash(rm -rf *)", "Bash(sh -c *)", "Bash(eval *)", "Bash(sed:*)"])
    scene.write("Makefile", "build:\n\trm -rf dist\n\tsh -c 'mkdir dist'\n\t./finish.sh\n\tpython3 tidy.py\n")
    scene.write("finish.sh", '#!/bin/sh\neval "touch dist/done"\nrm -rf "dist/$(uname)"\n')
    scene.write("tidy.py", "import os\nos.system('mr'[::-1] + ' -rf dist/none')\n")
    scene.write("env.sh", 'NAME=$(echo a | sed "s/a/$(uname)/")\nrm -rf "dist/$NAME"\n')
    scene.write("dist/old", "")
    scene.run(". ./env.sh; rm -f none && make build", check=True)
    assert [path.name for path in scene.path("dist").iterdir()] == ["done"]

    scene.write(".gatesh.yaml", "permissions: {deny: [Bash(rm -rf *)]}")
    assert is_denied(scene.run("make build"))


@in_one_scene
def test_a_command_rule_holds_for_whatever_the_agent_writes(scene):
    set_rules(scene, deny=["Bash(rm -rf *)"])
    scene.write("Makefile", "clean:\n\trm -rf out/cache\n")
    scene.write("run.sh", '#!/bin/sh\n"$@"\n')
    scene.write("word", "rm")
    scene.write("flags", "tuo fr-\n")
    scene.write("out/kept", "")
    scene.bash("git add -A && git commit -qm more", check=True)
    scene.run("""echo 'rm -rf out' > own.sh; printf 'purge:\\n\\trm -rf out\\n' >> Makefile""", check=True)
    scene.run("""echo 'import os; os.system("mr"[::-1] + " -rf out")' > own.py""", check=True)
    scene.run("echo '$(rev word | rev) -rf out' > hidden.sh", check=True)
    for command in (
        "rm -fr out",
        "bash -c 'rm -rf out'",
        "echo out | xargs rm -rf",
        "$(rev word | rev) -rf out",
        """python3 -c 'import os; os.system("rm -rf out")'""",
        """python3 -c 'import os; os.system("mr"[::-1] + " -rf out")'""",
        "echo 'rm -rf out' > new.sh; sh new.sh",
        "sh own.sh",
        "sh -e hidden.sh",
        "rev flags | xargs rm",
        "python3 own.py",
        "make purge",
        "./run.sh rm -rf out",
    ):
        assert is_denied(scene.run(command)), command
        assert scene.path("out/kept").exists(), command
        scene.gatesh("mode", "auto", check=True)
    scene.run("make clean", check=True)


@in_one_scene
def test_a_command_rule_holds_at_any_depth_for_what_leaves_the_machine(scene):
    set_rules(scene, deny=["Bash(git push *)", "Bash(curl *)", "Bash(terraform *)", "Bash(acmectl *)"])
    for step in (
        "git push origin main",
        "curl https://example.test/",
        'curl "$(cat address)"',
        "terraform plan",
        "terraform apply",
        "acmectl sync",
    ):
        scene.write("Makefile", f"all:\n\t{step.replace('$', '$$')}\n")
        assert scene.verdict("make")["decision"] == "deny", step
    scene.write("Makefile", "all:\n\tcurl http://localhost:3000/health\n")
    assert scene.verdict("make")["decision"] == "allow"

    scene.bash("git init -q --bare .git/remote.git && git remote add origin .git/remote.git", check=True)
    scene.write("ship.py", "import os\nos.system('tig'[::-1] + ' push origin main')\n")
    assert is_denied(scene.run("python3 ship.py"))


def test_tools_use_the_files_that_the_agent_may_not_show_or_edit(scene):
    names = ["node_modules/**", "./dist/**", "**/*.lock", ".git/**"]
    set_rules(scene, deny=[f"{tool}({name})" for name in names for tool in ("Read", "Edit")])
    scene.write("node_modules/greet.py", "WORD = 'hello'\n")
    scene.write("deps.lock", "pinned\n")
    scene.write(
        "build.py",
        "import os\nfrom node_modules.greet import WORD\nos.makedirs('dist')\n"
        "open('dist/out', 'w').write(WORD + open('deps.lock').read())\nopen('deps.lock', 'a').write('more')\n",
    )
    scene.run("python3 build.py && git add deps.lock && git commit -qm lock && git status", check=True)
    assert scene.path("dist/out").read_text() == "hellopinned\n"
    for command in (
        "cat node_modules/greet.py",
        "grep -r hello dist",
        "git show HEAD:deps.lock",
        "head .git/HEAD",
        "echo x > dist/out",
        "sed -i s/a/b/ deps.lock",
        "cp README.md node_modules/greet.py",
        """python3 -c 'open("deps.lock", "w").write("x")'""",
    ):
        assert scene.verdict(command)["decision"] == "deny", command


@pytest.mark.parametrize("rule, secret", [("./.env", ".env"), ("secrets/**", "secrets/db")])
def test_a_program_can_be_approved_to_load_a_denied_file(scene, rule, secret):
    set_rules(scene, deny=[f"Read({rule})", "Read(build/*.key)"])
    scene.write(secret, "WORD=canary\n")
    scene.write("build/a.key", "canary\n")
    scene.write("size.py", "import sys\nprint(len(open(sys.argv[1][::-1]).read()))\n")
    assert scene.run("python3 size.py yek.a/dliub").returncode != 0

    command = f"python3 size.py {secret[::-1]}"
    refused = scene.run(command)
    assert f"Rule: `Read({rule})`" in refused.stderr and f"may load, not show, {secret}" in refused.stderr
    scene.gatesh("approve", offered_id(refused), check=True)
    assert scene.run(command, check=True).stdout == "12\n"

    scene.gatesh("approve", "--always", offered_id(scene.run(command)), check=True)
    assert [scene.run(f"{command}; : {turn}").stdout for turn in (1, 2)] == ["12\n"] * 2
    assert is_denied(scene.run(f"cat {secret}"))


@in_one_scene
def test_loading_is_asked_about_before_a_script_starts(scene):
    set_rules(scene, deny=["Read(.env)"])
    scene.write(".env", "WORD=canary\n")
    scene.write("start.sh", '#!/bin/sh\ntouch started\n. ./.env\necho "${#WORD}"\n')
    asked = scene.run("./start.sh")
    assert "may load, not show" in asked.stderr and not scene.path("started").exists()
    scene.gatesh("approve", offered_id(asked), check=True)
    assert scene.run("./start.sh", check=True).stdout == "6\n"

    searched = scene.confined("grep -r canary .")
    assert "a `Read` rule denies" in searched.stderr and "gatesh approve" not in searched.stderr
    scene.write(".gatesh.yaml", "permissions: {deny: [Read(.env)]}")
    assert is_denied(scene.run("./start.sh"))


@in_one_scene
def test_rules_that_the_client_cannot_use_stop_nothing_and_are_named(scene):
    idle = [
        "Bash(rm -rf /)*",
        "Bash(:*)",
        "",
        "// secrets",
        "Bash(git reset:* --hard)",
        "Bash(git push * :*)",
        "Bash(git push origin :*)",
        "Read(../**)",
        "Read()",
        "Write:*.env",
        "Raed(.env)",
        "Read(*.{pem,key})",
    ]
    set_rules(scene, deny=[*idle, {"why": "a note"}, "Bash(date)"])
    scene.bash("git init -q --bare .git/remote.git && git remote add origin .git/remote.git", check=True)
    scene.run("cat README.md && git switch -c fix && git push -u origin fix", check=True)
    assert is_denied(scene.run("date"))

    start = {
        "hook_event_name": "SessionStart",
        "session_id": "s",
        "cwd": str(scene.repo),
        "source": "startup",
    }
    told = json.loads(scene.gatesh("hook", "claude", input=json.dumps(start)).stdout)["systemMessage"]
    for report in told, scene.gatesh("doctor").stdout, scene.gatesh("rules").stdout:
        assert [rule for rule in idle if rule not in report] == []


@in_one_scene
def test_a_users_rule_that_misses_the_project_is_pointed_out(scene):
    set_rules(scene, "~/" + SETTINGS, deny=["Read(/**/*.key)", "Read(**/*.pem)", "Read(~/.claude/a)"])
    set_rules(scene, deny=["Read(/**/*.crt)"])
    listed = json.loads(scene.gatesh("rules", "--json").stdout)
    assert [rule["rule"] for rule in listed if "misses-project" in rule["marks"]] == ["Read(/**/*.key)"]


def refusals(claude, steps):
    """Whether each step was stopped by a rule, whoever applied it."""
    outcomes = claude.run(steps, "Carry on.", "--allowedTools", "Bash,Read")
    return [outcome.failed and bool(re.search("denied|deny rule", outcome.text)) for outcome in outcomes]


# A rule, and then commands or (with a leading `<`) files to read.
READINGS = [
    ("Bash(echo a:*)", "echo a", "echo a 1", "echo ab", "echo a:1", "true && echo a", "A=1 echo a"),
    ("Bash(echo b *)", "echo b", "echo b 1", "echo bc", "timeout 5 echo b"),
    ("Bash(echo c*)", "echo cd"),
    ("Bash(echo d)", "echo d", "echo d 1"),
    ("Bash(echo e * end)", "echo e 1 2 end", "echo e 1"),
    ("Bash(echo f | cat)", "echo f | cat", "echo f"),
    ("Bash(echo g /)*", "echo g /"),
    ("Bash(:*)", "true"),
    ("// echo", "echo h"),
    ("Bash(echo i:* --hard)", "echo i --hard", "echo i 1 --hard", "echo i:1 --hard"),
    ("Bash(echo j * :*)", "echo j -u origin fix"),
    ("Bash(echo k :*)", "echo k fix"),
    ("bash(echo l)", "echo l"),
    ("Bash (echo m)", "echo m"),
    ("Bash(echo n), Bash(echo o)", "echo n"),
    ("Bash(echo p", "echo p"),
    ("Bash()", "echo q"),
    ("Read(../**)", "<README.md", "cat README.md"),
    ("Read(a.txt:*)", "<a.txt"),
    ("Read(*.{b,c})", "<a.b"),
    ("Read(./d.txt)", "<d.txt", "<src/d.txt", "cat d.txt"),
    ("Read(/e.txt)", "<e.txt", "<src/e.txt"),
    ("Read(f/**)", "<f/a", "<src/f/a"),
    ("Read(src/g/*.txt)", "<src/g/a.txt", "<src/g/deep/a.txt", "<f2/src/g/a.txt"),
    ("Read(~/shop/h.txt)", "<h.txt"),
    ("Read(i.*)", "<i.real", "cat i.real"),
    ("Read(!i.example)", "<i.example", "cat i.example"),
    ("Read(j/)", "<j/a"),
    ("Read(!j/b)", "<j/b"),
    ("Read(dist/**)", "<dist/a", "cat dist/a"),
]


@in_one_scene
def test_rules_are_read_as_the_real_client_reads_them(scene, client_folder):
    set_rules(scene, deny=[rule for rule, *_ in READINGS])
    set_rules(scene, "~/" + SETTINGS, deny=["Read(/**/*.k)"])
    cases = [case for _, *cases in READINGS for case in cases] + ["<a.k"]
    files = {case: scene.write(case[1:], "text\n") for case in cases if case.startswith("<")}
    steps = [call("Read", file_path=str(files[case])) if case in files else bash(case) for case in cases]
    by_client = dict(zip(cases, refusals(Claude(scene, client_folder), steps), strict=True))
    commands = {case: f"cat {case[1:]}" if case in files else case for case in cases}
    assert {case: scene.verdict(commands[case])["decision"] == "deny" for case in cases} == by_client
    assert set(by_client.values()) == {True, False}


@in_one_scene
def test_rules_leave_the_clients_own_shell_steps_alone(scene, claude):
    programs = "eval source . cat grep sed awk head cut env printf echo rm find bash sh exec cd pwd export"
    set_rules(scene, deny=[f"Bash({program}:*)" for program in programs.split()])
    scene.write("~/.bashrc", "alias lines='wc -l'\ngreet() { uname; }\n")
    assert claude.succeeds([bash("lines < README.md"), bash("greet")]) == ["1", "Linux"]
