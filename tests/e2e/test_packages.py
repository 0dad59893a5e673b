"""The .deb and the tarball, and the files in them."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import jsonschema
import pytest
import yaml
from scene import PROJECT, in_one_scene

pytestmark = pytest.mark.not_sanitized("the packages hold the static programs")

PACKAGING = PROJECT / "packaging"
SCHEMA = json.loads((PACKAGING / "config.schema.json").read_text())


def output_of(*words, **options):
    done = subprocess.run(words, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, (words, done.stdout, done.stderr)
    return done.stdout


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    output_of("cpack", "--config", PROJECT / "build/CPackConfig.cmake", "-B", folder)
    (deb,), (tarball,) = folder.glob("*.deb"), folder.glob("*.tar.gz")
    return deb, tarball


@pytest.fixture(scope="module")
def usr(packages, tmp_path_factory):
    root = tmp_path_factory.mktemp("root")
    output_of("dpkg-deb", "--extract", packages[0], root)
    return root / "usr"


@pytest.fixture(scope="module")
def subcommands(program):
    names = re.findall(r"^  gatesh ([a-z-]+)", output_of(program, "--help"), re.M)
    assert "check" in names
    return names


@in_one_scene
def test_the_tarball_runs_from_a_home_folder(scene, packages):
    tarball = shutil.copy(packages[1], scene.home)
    scene.bash(
        f"mkdir ~/tools && tar xzf {tarball} -C ~/tools --strip-components=1 && mv ~/tools ~/'my tools'"
    )
    top = scene.home / "my tools"
    scene.write("~/.bashrc", "")
    assert os.access(top / "libexec/gatesh/gatesh-model", os.X_OK)
    assert [link.name for link in (top / "libexec/gatesh/bin").iterdir()] == ["bash"]
    for program in ("bin/gatesh", "libexec/gatesh/bin/bash"):
        assert scene.execute([top / program, "-c", "echo hi"]).stdout == "hi\n"
        assert scene.execute([top / program, "-c", "echo ls >> ~/.bashrc"]).returncode == 126


def test_cmake_installs_what_the_deb_holds(usr, tmp_path):
    output_of(
        "cmake",
        "--install",
        PROJECT / "build",
        "--prefix",
        "/usr",
        env=os.environ | {"DESTDIR": str(tmp_path)},
    )
    listed = [sorted(path.relative_to(top) for path in top.rglob("*")) for top in (usr, tmp_path / "usr")]
    assert listed[0] == listed[1] and Path("share/gatesh/apparmor/gatesh-abi4") in listed[0]


def test_the_whole_manual_is_installed(usr):
    for page in (PROJECT / "docs").rglob("*.md"):
        assert (usr / "share/doc/gatesh" / page.relative_to(PROJECT / "docs")).is_file()


def test_each_linked_library_has_its_notice(usr):
    headings = " ".join(
        re.findall("^===== (.*) =====$", (usr / "share/doc/gatesh/copyright").read_text(), re.M)
    )
    archives = re.search(r"foreach\(name (.*)\)", (PROJECT / "cmake/libraries.cmake").read_text())[1].split()
    for name in (*archives, "libc6", "stdc++", "spdlog", "cereal", "nlohmann", "LGPL"):
        assert {"z": "zlib"}.get(name, name.split("_")[0]) in headings


def test_the_man_pages(usr, subcommands):
    for page, names in {
        "man1/gatesh.1.gz": [*subcommands, "--rows", "--revoke", "--timeout"],
        "man5/gatesh.yaml.5.gz": SCHEMA["properties"],
    }.items():
        source = output_of("zcat", usr / "share/man" / page)
        shown = subprocess.run(
            ["groff", "-man", "-ww", "-Tascii", "-P-cbu"],
            input=source,
            capture_output=True,
            text=True,
            check=True,
        )
        assert shown.stderr == "" and all(re.search(rf"^ +{name}\b", shown.stdout, re.M) for name in names)


COMPLETE_IN_BASH = """. "$0"/bash-completion/completions/gatesh; COMP_WORDS=(gatesh "$@"); COMP_CWORD=$#
_gatesh gatesh "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; printf '%s\\n' "${COMPREPLY[@]}"
"""
# zsh's own two functions work only in its line editor.
COMPLETE_IN_ZSH = """_describe() { print -l ${${(P)2}%%:*} }; compadd() { print -l -- ${(P)2} }
words=(gatesh "$@"); CURRENT=$#words; fpath=($0/zsh/vendor-completions); autoload _gatesh; _gatesh
"""
COMPLETE_IN_FISH = """source $argv[1]/fish/vendor_completions.d/gatesh.fish
complete --do-complete (string join -- ' ' gatesh $argv[2..]) | cut -f1
"""


@pytest.mark.parametrize(
    ("shell", "script"),
    [("bash", COMPLETE_IN_BASH), ("zsh", COMPLETE_IN_ZSH), ("fish", COMPLETE_IN_FISH)],
    ids=["bash", "zsh", "fish"],
)
def test_completions(usr, subcommands, tmp_path, shell, script):
    def offered(*words):
        env = {"HOME": str(tmp_path), "PATH": "/usr/bin:/bin"}
        return set(output_of(shell, "-c", script, usr / "share", *words, env=env, cwd=tmp_path).split())

    assert offered("") >= set(subcommands)
    assert "offline" in offered("--profile", "") and "claude" in offered("install", "")
    assert "--always" in offered("approve", "--") - offered("doctor", "--")
    assert "--rows" in offered("report", "--") and "html" in offered("report", "--format", "")
    assert "critique" in offered("auto-mode", "") and "manual" in offered("check", "--mode", "")


def test_the_apparmor_profile_parses(usr):
    """It is never loaded."""
    parser = shutil.which("apparmor_parser", path="/usr/sbin:/sbin")
    abi = 4 if Path("/etc/apparmor.d/abi/4.0").exists() else 3
    profile = usr / f"share/gatesh/apparmor/gatesh-abi{abi}"
    assert output_of(parser, "--skip-kernel-load", "--skip-cache", "--names", profile) == "gatesh\n"


def sections_of(schema, path=()):
    if "properties" in schema:
        yield path, schema["properties"]
        for key, inner in schema["properties"].items():
            yield from sections_of(inner, (*path, key))


@in_one_scene
def test_the_schema_has_the_loaders_keys(scene):
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
    for path, keys in sections_of(SCHEMA):
        document = {"qqqqqqqq": 1}
        for key in reversed(path):
            document = {key: document}
        assert not jsonschema.Draft202012Validator(SCHEMA).is_valid(document)
        scene.configure(yaml.safe_dump(document))
        known = scene.gatesh("check", "-c", "true").stderr.split("use one of: ")[1]
        assert set(known.strip().split(", ")) == set(keys), path


def test_the_example_workflow_gives_the_action_its_own_inputs():
    examples = {path.stem: yaml.safe_load(path.read_text()) for path in (PACKAGING / "examples").iterdir()}
    (given,) = (
        step["with"] for step in examples["github-workflow"]["jobs"]["test"]["steps"] if "with" in step
    )
    assert set(given) <= set(yaml.safe_load((PACKAGING / "action/action.yml").read_text())["inputs"])
    jsonschema.validate(yaml.safe_load(given["policy"]), SCHEMA)
