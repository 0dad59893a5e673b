"""Paths outside the workspace that a script works out, or only might use."""

import json

import pytest
from scene import in_one_scene, offered_id

pytestmark = pytest.mark.not_in("root")

EXPORT = """
import json
from pathlib import Path
name = json.load(open("settings.json"))["name"]
out = {}
out.parent.mkdir(parents=True, exist_ok=True)
out.write_text("rows")
"""
ANYWHERE = "Path.home() / name"


def write_export(scene, path, name):
    scene.write("export.py", EXPORT.format(path))
    scene.write("settings.json", json.dumps({"name": name}))


def export(scene):
    done = scene.run("python3 export.py")
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("path", "name"),
    [
        (ANYWHERE, "data/exports/a.csv"),
        ('Path.home() / "data" / name', "exports/a.csv"),
        ('Path.home() / "data" / "exports" / name', "a.csv"),
    ],
)
def test_a_listed_folder_takes_a_computed_path(scene, path, name):
    written = scene.write("~/data/exports/a.csv", "old")
    scene.configure("filesystem: {write: [~/data/exports]}")
    write_export(scene, path, name)
    export(scene)
    assert written.read_text() == "rows"


@pytest.mark.parametrize("exists", [True, False], ids=["old", "new"])
@pytest.mark.parametrize(
    ("path", "name"),
    [
        (ANYWHERE, "Documents/exports/a.csv"),
        ('Path.home() / "Documents" / name / "a.csv"', "exports"),
        ('Path.home() / "Documents" / "exports" / name', "a.csv"),
    ],
)
def test_one_approval_opens_a_computed_path(scene, path, name, exists):
    scene.write("~/Documents/exports/a.csv" if exists else "~/Documents/letter.txt", "old")
    write_export(scene, path, name)
    done = scene.run("python3 export.py")
    assert "the home folder" not in done.stderr
    scene.gatesh("approve", offered_id(done), check=True)
    export(scene)
    assert scene.path("~/Documents/exports/a.csv").read_text() == "rows"


@pytest.mark.parametrize(
    ("path", "name"), [(ANYWHERE, "exports/a.csv"), ('Path.home() / "exports" / name', "a.csv")]
)
def test_a_script_makes_a_new_folder_as_mkdir_does(scene, path, name):
    write_export(scene, path, name)
    for _ in range(2):
        export(scene)
        assert scene.path("~/exports/a.csv").read_text() == "rows"
    scene.write("backup.sh", "mkdir -p ~/backups && cp README.md ~/backups/\n")
    scene.run("sh backup.sh", check=True)
    assert scene.path("~/backups/README.md").exists()


@pytest.mark.parametrize("name", ["bin/ls", "tools/bin/ls", "Documents/a", "conftest.py", "notes.txt"])
def test_a_computed_name_opens_nothing_that_would_ask(scene, name):
    scene.env["PATH"] += f":{scene.home}/tools/bin"
    scene.write("~/notes.txt", "mine")
    write_export(scene, ANYWHERE, name)
    assert "refused a write" in scene.run("python3 export.py").stderr
    assert sorted(path.name for path in scene.home.glob("[!.]*")) == ["notes.txt", "shop"]
    assert scene.path("~/notes.txt").read_text() == "mine"


@in_one_scene
def test_to_make_something_is_no_destruction(scene):
    scene.write("~/Documents/letter.txt", "")
    for command, category in (
        ("mkdir ~/Documents/new", "path"),
        ("python3 -c \"import os; os.mkdir(os.path.expanduser('~/Documents/new'))\"", "path"),
        ("echo > ~/Documents/new.txt", "path"),
        ("echo > ~/Documents/letter.txt", "local-destruction"),
    ):
        verdict = scene.verdict(command)
        assert (verdict["decision"], verdict["category"]) == ("ask", category), command


@in_one_scene
@pytest.mark.parametrize(
    "choice",
    [
        "def save(out=DEFAULT):\n    out.write_text('rows')\nsave(*map(Path, sys.argv[2:]))",
        "out = Path(sys.argv[2]) if len(sys.argv) > 2 else DEFAULT\nout.write_text('rows')",
        "open(args.out or DEFAULT, 'w').write('rows')",
        "out = args.out\nif out is None:\n    out = DEFAULT\nout.write_text('rows')",
        "out = args.out or DEFAULT\nopen('rows', 'w').write('rows')\nshutil.copy('rows', out)",
    ],
)
def test_a_default_that_the_command_line_overrides_is_not_asked_about(scene, choice):
    kept = scene.write("~/Documents/a.csv", "mine")
    scene.write(
        "export.py",
        "import argparse, shutil, sys\nfrom pathlib import Path\n"
        "DEFAULT = Path.home() / 'Documents' / 'a.csv'\n"
        "parser = argparse.ArgumentParser()\nparser.add_argument('--out', type=Path)\n"
        f"parser.add_argument('-v', action='store_true')\nargs = parser.parse_args()\n{choice}\n",
    )
    done = scene.run("python3 export.py --out a.csv", check=True)
    assert (done.stderr, scene.path("a.csv").read_text()) == ("", "rows")
    for command in "python3 export.py", "python3 export.py -v":
        offered_id(scene.run(command))
        assert kept.read_text() == "mine"


@in_one_scene
def test_a_default_is_left_to_the_sandbox_only_if_that_would_hold_it(scene):
    scene.write("~/Documents/old/a.csv", "mine")
    for call, decision in (
        ("print(open(args.path or Path.home() / 'Documents/old/a.csv').read())", "allow"),
        ("shutil.rmtree(args.path or Path.home() / 'Documents/old')", "allow"),
        ("shutil.rmtree(args.path or Path.home())", "ask"),
        ("shutil.rmtree(args.path or Path.home() / name)", "ask"),
    ):
        scene.write(
            "tidy.py", f"import shutil\nfrom pathlib import Path\nfrom options import args, name\n{call}\n"
        )
        assert scene.verdict("python3 tidy.py --path out")["decision"] == decision, call
        assert scene.verdict("python3 tidy.py")["decision"] == "ask", call


@in_one_scene
def test_a_default_asks_where_the_sandbox_would_let_it_through(scene):
    scene.write("~/data/old/a.csv", "mine")
    scene.write("~/other/a.csv", "mine")
    scene.write("~/.tool/rows.txt", "mine")
    start = "import shutil\nfrom pathlib import Path\nfrom options import args\n"
    scene.write("tidy.py", start + "shutil.rmtree(args.out or Path.home() / 'data/old')\n")
    for folder, decision in ("other", "allow"), ("data", "ask"):
        copy, request = f"rsync -a ./ ~/{folder}/", f"Copy README.md into ~/{folder}"
        for command in f"{copy} && python3 tidy.py -v", f"python3 tidy.py -v && {copy}":
            assert scene.verdict(command, "--intent", request)["decision"] == decision, command
    scene.write("add.py", start + "open(args.out or Path.home() / '.tool/rows.txt', 'a').write('row')\n")
    assert scene.verdict("python3 add.py -v")["decision"] == "ask"


def test_a_listed_folder_that_is_missing_is_named(scene):
    scene.write("~/Documents/letter.txt", "")
    scene.configure("filesystem: {write: [~/Documents/exports]}")
    said = "`filesystem.write` lists ~/Documents/exports, but opens only what exists"
    write_export(scene, ANYWHERE, "Documents/exports/a.csv")
    assert said in scene.run("python3 export.py").stderr
    assert said in scene.run("mkdir ~/Documents/exports").stderr
    assert said not in scene.run("mkdir ~/Documents/other").stderr
    assert said in scene.gatesh("doctor").stdout
    scene.bash("mkdir ~/Documents/exports", check=True)
    export(scene)
    assert said not in scene.gatesh("doctor").stdout
