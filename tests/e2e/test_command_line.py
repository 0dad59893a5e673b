"""Help that agrees with the program, and an error that names the cause for each mistake."""

import os
import re
import shlex
import signal

import pytest
from scene import in_one_scene
from terminal import Terminal

pytestmark = in_one_scene

MISTAKES = {
    "--profil ci -c true": "--profil is not an option; did you mean `--profile`?",
    "--profile= -c true": "--profile needs a value",
    "--workspace '' -c true": "--workspace needs a value",
    "--mode atuo -c true": "did you mean `auto`?",
    "--timeout soon -c true": "--timeout takes a number of seconds, not soon",
    "-c": "-c needs a command",
    "-c 'touch ran' --profile readonly": "--profile comes after the command; put it before -c",
    "check -c true --json": "--json comes after the command",
    "check 'git push'": "to check a command, put -c before it",
    "check --version": "--version goes with no subcommand",
    "denied --jsno": "`--jsno` is not an option of gatesh denied; did you mean `--json`?",
    "denied -xy": "`-x` is not an option of gatesh denied; see gatesh denied --help",
    "denied --json=yes": "--json takes no value",
    "approve ''": "the id is empty",
    "approve $'\x1b[2J'": "there is no block `$\\x1b[2j`",
    "approve one two": "unexpected word `two`",
    "help aprove": "there is no subcommand `aprove`; did you mean `approve`?",
    "watch": "watch needs a terminal",
    "mode manaul": "there is no mode `manaul`; did you mean `manual`?",
    "mode auto --reset": "--reset goes with no mode",
    "undo ''": "the id is empty",
    "undo --list --diff": "--diff and --list do not go together",
    "undo ../..": "nothing is kept under the id ../..",
    "log -n": "--lines needs a value",
    "log -n -1": "must be a whole number, not `-1`",
    "log --grep=": "--grep needs a value",
    "log --since yesterday": "write an age such as 30m",
    "log --category git-los": "did you mean `git-loss`?",
    "report --html --markdown": "--markdown and --html do not go together",
    "report --format pdf": "use one of: text, markdown, html",
    "report -o /dev/stdout": "/dev/stdout is a symlink",
    "report -o missing/page.html": "missing/page.html: No such file",
    "trust everything": "no entry `everything` awaits trust",
    "rules all": "unexpected word `all`",
    "auto-mode confg": "did you mean `config`?",
    "ps --workspace missing": "--workspace missing is not a folder",
    "stop 3": "unexpected word `3`",
    "job": "no action is named; use one of: policy, end",
    "job polcy": "did you mean `policy`?",
    "install": "no client is named",
    "install codex --managed": "Codex CLI cannot be wired up for the whole machine",
    "uninstall claude codex": "unexpected word `codex`",
    "launch gemnii": "did you mean `gemini`?",
    "mcp --mode fast": "`--mode` cannot be `fast`",
    "mcp --version": "mcp takes only",
}


@pytest.fixture
def subcommands(scene):
    return dict(re.findall(r"^  gatesh ([a-z-]+) ?(.*)", scene.gatesh("--help", check=True).stdout, re.M))


def test_each_mistake_is_named(scene):
    for words, cause in MISTAKES.items():
        done = scene.gatesh(*shlex.split(words))
        assert (done.returncode, done.stdout) == (125, ""), words
        assert done.stderr.startswith("gatesh: ") and cause in done.stderr, words
    assert not scene.path("ran").exists()


def test_a_misspelt_subcommand_is_not_just_a_missing_script(scene):
    for word, hint in (
        ("aprove", "did you mean `gatesh approve`?"),
        ("stauts", "did you mean `gatesh status`?"),
        ("frobnicate", "`gatesh help` lists"),
        ("a.sh", None),
    ):
        done = scene.gatesh(word)
        assert done.returncode == 127 and (hint in done.stderr if hint else done.stderr.count("\n") == 1)


def test_a_script_that_is_named_nearly_like_a_subcommand_runs(scene):
    scene.write("aprove", "echo ran\n")
    done = scene.gatesh("aprove")
    assert (done.stdout, done.stderr) == ("ran\n", "")
    scene.path("aprove").unlink()


@pytest.mark.parametrize("name", ["diff", "help", "status"])
def test_a_script_keeps_its_name_but_cannot_answer_for_gatesh(scene, name):
    scene.write(name, "echo ran\n")
    assert "ran" not in scene.gatesh(name, check=True).stdout.split()
    scene.write(name, "#!/bin/sh\necho ran\n")
    done = scene.gatesh(name)
    assert done.stdout == "ran\n" and "This is the script" in done.stderr
    assert scene.gatesh(f"./{name}", "--json").stdout == "ran\n"
    assert scene.gatesh(name, "--json").stdout != "ran\n"
    Terminal(scene, [scene.program, name]).expect(b"This is the subcommand")
    scene.path(name).unlink()


def test_help_speaks_to_the_user(scene, subcommands):
    assert scene.gatesh("help").stdout == scene.gatesh("--help").stdout
    for name in subcommands:
        assert not re.search(r"person|\bwalls?\b|sign-in|holder", scene.gatesh("help", name).stdout), name


def test_each_subcommand_has_help_and_refuses_what_it_does_not_list(scene, subcommands):
    assert len(subcommands) >= 20
    for name, usage in subcommands.items():
        text = scene.gatesh(name, "--help", check=True).stdout
        assert text.startswith(f"Usage: gatesh {name}") and scene.gatesh("help", name).stdout == text
        listed = re.findall(r"^  (?:-., )?(--[a-z-]+)(?: (\S+))?  ", text, re.M)
        assert set(re.findall("--[a-z-]+", usage)) <= {option for option, _ in listed}, name
        for option, value in listed:
            words = [option, "1"] if value else [option]
            assert scene.gatesh(name, *words, "--help", check=True).stdout == text
        refused = scene.gatesh(name, "--frobnicate")
        assert refused.returncode == (2 if name == "hook" else 125) and "--frobnicate" in refused.stderr, name


def test_a_lone_h_at_a_terminal_asks_for_help(scene):
    Terminal(scene, [scene.program, "-h"]).expect(b"Usage:")
    assert scene.gatesh("-h", input="echo ran").stdout == "ran\n"


def test_output_that_nobody_can_take(scene):
    scene.run("true", check=True)
    for words in ("--help", "check -c true", "log", "report", "rules", "denied", "ps", "undo --list"):
        reader, writer = os.pipe()
        os.close(reader)
        assert scene.gatesh(*words.split(), stdout=writer).returncode == -signal.SIGPIPE
        os.close(writer)
        with open("/dev/full", "w") as full:
            done = scene.gatesh(*words.split(), stdout=full)
        assert done.returncode == 125 and "cannot write to standard output: No space" in done.stderr, words


def test_a_sandboxs_own_state_is_not_passed_off_as_the_persons(scene, program):
    scene.bash(f"cp {program} inner", check=True)
    for name in ("log", "ps", "stop", "rules", "diff", "undo --force", "denied", "report", "status"):
        done = scene.confined(f"./inner {name}")
        assert done.returncode == 125 and "from inside the sandbox" in done.stderr, name
