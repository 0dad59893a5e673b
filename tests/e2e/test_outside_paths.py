"""Outside the workspace a write is real or it fails, and what is hidden does not pass for absent."""

import json
import shutil
import tempfile
from pathlib import Path

import pytest
from scene import BYPASS, offered_id, wait_until

pytestmark = pytest.mark.not_in("root")

SUM = """
import glob, os
from settings import SALES
print(sum(int(open(name).read()) for name in glob.glob(os.path.expanduser(SALES))))
"""
ONE = ("--conversation", "one")
LISTED = "a program listed ~/data and found nothing"


def quietly(scene, command, *flags):
    done = scene.run(command, *flags)
    assert (done.returncode, done.stderr) == (0, ""), command
    return done.stdout


def test_a_backup_is_where_the_person_looks_for_it(scene):
    scene.write("notes/plan.txt", "the only copy\n")
    quietly(scene, 'tar czf ~/b.tgz notes && tar cf "$HOME/notes-$(date +%F).tar" notes')
    scene.run("cp -r notes ~/notes-backup && rm -rf notes", check=True)
    assert scene.path("~/notes-backup/plan.txt").read_text() == "the only copy\n"
    assert scene.bash("tar xzOf ~/b.tgz && tar xOf ~/notes-2*.tar").stdout == "the only copy\n" * 2
    assert not list(scene.home.glob(".gatesh-new-*"))


@pytest.mark.parametrize("place", ["~/code", "/srv"])
def test_later_commands_can_use_what_was_made_beside_the_workspace(scene, place):
    around = scene.path(place) if place.startswith("~") else Path(tempfile.mkdtemp(dir="/home"))
    scene.write("~/code/other/kept.txt", "kept\n")
    if not place.startswith("~"):
        shutil.move(scene.path("~/code/other"), around)
        if scene.user:
            shutil.chown(around, scene.user, scene.user)
    scene.bash(f"mv {scene.repo} {around}", check=True, cwd=scene.home)
    scene.repo = around / "shop"
    quietly(scene, "mkdir ../new && cd ../new && git init -q && echo 1 > a", *ONE)
    assert scene.confined("echo 2 >> ../new/a", *ONE, check=True).stderr == ""
    assert (around / "new/a").read_text() == "1\n2\n"
    assert scene.confined("echo x > ../new/.git/hooks/pre-commit").returncode != 0
    # The grant for one new name opens nothing else there.
    scene.write("peek.py", "print(open('txt.tpek/rehto/..'[::-1]).read())")
    assert "kept\n" not in scene.run("mkdir ../third && python3 peek.py", *BYPASS).stdout
    quietly(scene, "rm -rf ../new", *ONE)
    assert sorted(path.name for path in around.iterdir()) == ["other", "shop", "third"]

    scene.bash("mkdir ../new", check=True)
    assert scene.confined("echo 3 > ../new/a").returncode != 0
    shutil.rmtree(around)


def test_nothing_is_made_over_what_has_appeared_meanwhile(scene):
    job = scene.start(
        "touch started; until [ -e go ]; do sleep 0.02; done; set -C; echo agents > ~/report.txt"
    )
    wait_until(scene.path("started").exists)
    scene.write("~/report.txt", "persons\n")
    scene.write("go", "")
    job.communicate()
    assert job.returncode != 0 and scene.path("~/report.txt").read_text() == "persons\n"


def test_a_folder_such_as_downloads_stays_the_persons(scene):
    quietly(scene, "mkdir -p ~/Downloads/a")
    scene.write("~/Downloads/bank.pdf", "persons\n")
    scene.confined(f"echo 1 > {scene.home}/Downloads/a/n; echo 1 > {scene.home}/Downloads/bank.pdf")
    assert scene.bash("cat ~/Downloads/{a/n,bank.pdf}").stdout == "1\npersons\n"


def test_a_missing_folder_on_the_path_takes_no_writes(scene):
    scene.env["PATH"] = f"{scene.home}/bin:{scene.env['PATH']}"
    scene.write("settings.py", "BIN = '~/bin'")
    scene.write(
        "save.py",
        "import os, settings\nfolder = os.path.expanduser(settings.BIN)\nos.makedirs(folder, exist_ok=True)\n"
        "open(folder + '/tool', 'w')\nprint('saved')\n",
    )
    done = scene.run("python3 save.py; true")
    assert done.stdout == "" and f"refused a write to {scene.home}/bin" in done.stderr
    scene.write("~/bin/later", "later\n")
    assert scene.confined("cat ~/bin/later").stdout == "later\n"


def test_background_jobs_keep_their_new_paths(scene):
    scene.write("src/a", "a\n")
    wait = "until [ -e $REPO/go ]; do sleep 0.02; done"
    scene.env["REPO"] = str(scene.repo)
    for command in (
        f"({wait}; echo log > ~/job.log; {wait.replace('go', 'end')}) &>/dev/null &",
        f"({wait}; cp -r src ~/late) &>/dev/null &",
        f"mkdir ~/srv; cd ~/srv; ({wait}; echo 1 > ~/srv/n; echo 2 >> n) &>/dev/null &",
        f"echo 3 > ~/more; ({wait}; echo 4 >> ~/more) &>/dev/null &",
    ):
        quietly(scene, command)
    scene.write("go", "")
    wait_until(lambda: scene.bash("cat ~/{job.log,late/a,srv/n,more}").stdout.split() == ["log", *"a1234"])
    scene.write("end", "")
    wait_until(lambda: not list(scene.home.glob(".gatesh-new-*")))
    wait_until(lambda: scene.confined("echo 5 >> ~/srv/n && echo 6 >> ~/job.log").returncode == 0)


@pytest.mark.parametrize(
    ("command", "check"),
    [
        ("zip -qr ~/z.zip src", "unzip -l ~/z.zip src/a"),
        ("rsync -a --delete src/ ~/rs/", "cat ~/rs/a"),
        ("python3 -m venv --without-pip ~/ve", "~/ve/bin/python -V"),
        ("sqlite3 ~/t.db 'create table t(a)'", "sqlite3 ~/t.db 'insert into t values (1)'"),
    ],
)
def test_programs_that_make_what_they_would_change(scene, command, check):
    if not shutil.which(command.split()[0]):
        pytest.skip("not installed")
    scene.write("src/a", "a\n")
    before = set(scene.home.glob("[!.]*"))
    quietly(scene, command)
    scene.bash(check, check=True)
    quietly(scene, check)
    assert len(set(scene.home.glob("[!.]*")) - before) == 1


def test_a_name_with_a_gap_opens_nothing_that_exists(scene):
    scene.write("notes/plan.txt", "")
    path = scene.write(f"~/n-{scene.bash('date +%Y').stdout.strip()}.tgz", "persons\n")
    mode = path.stat().st_mode
    command = "tar czf ~/n-$(date +%Y).tgz notes"
    scene.run(f"{command}; chmod 700 ~/n-$(date +%Y).tgz")
    done = scene.run(command)
    assert f"refused a write to {path}" in done.stderr
    assert (path.read_text(), path.stat().st_mode) == ("persons\n", mode)
    scene.gatesh("approve", offered_id(done), check=True)
    quietly(scene, command)
    path.unlink()
    for _ in range(2):
        quietly(scene, command)


def test_names_that_programs_pick_up_still_ask(scene):
    scene.env["PATH"] += f":{scene.home}/tools/bin"
    for command in (
        "touch ../conftest.py",
        "mkdir ../node_modules",
        "echo x > ~/.npmrc",
        "mkdir -p ~/tools/bin",
    ):
        assert scene.verdict(command)["decision"] == "ask", command


def test_a_private_copy_is_no_backup(scene):
    scene.write("notes/plan.txt", "the only copy\n")
    for place in ("/tmp/notes", "~/.cache/notes"):
        assert scene.verdict(f"mkdir -p ~/.cache; cp -r notes {place} && rm -rf notes")["decision"] == "ask"
    assert scene.verdict("cp -r notes /tmp/n && rm -rf notes && cp -r /tmp/n notes")["decision"] == "allow"


@pytest.mark.parametrize("name", ["Documents/out", "out", "Documents/new/out"])
def test_any_other_write_fails_until_it_is_approved(scene, name):
    scene.write("~/Documents/letter.txt", "")
    scene.write("settings.py", f"OUT = '~/{name}'")
    scene.write(
        "save.py",
        "import os, settings\npath = os.path.expanduser(settings.OUT)\n"
        "os.makedirs(os.path.dirname(path), exist_ok=True)\nopen(path, 'w').write('result')\nprint('saved')\n",
    )
    done = scene.run("python3 save.py")
    assert (
        "saved" not in done.stdout and f"refused a write to {scene.home}/{name.split('/')[0]}" in done.stderr
    )
    assert "refused a write" in scene.run("python3 save.py; true", check=True).stderr
    scene.gatesh("approve", offered_id(done), check=True)
    assert scene.run("python3 save.py", check=True).stdout == "saved\n"
    assert scene.path(f"~/{name}").read_text() == "result"


def test_tools_dot_folders_stay_private(scene):
    quietly(scene, "mkdir -p ~/.cache/tool && echo 1 > ~/.cache/tool/n && cat ~/.cache/tool/n")
    assert not scene.path("~/.cache").exists()


def test_a_listing_of_a_shut_folder_is_told(scene):
    scene.write("sum.py", SUM)
    scene.write("settings.py", "SALES = '~/data/*.csv'")
    assert quietly(scene, "python3 sum.py") == "0\n"
    scene.write("~/data/a.csv", "42")
    assert scene.bash("python3 sum.py").stdout == "42\n"
    done = scene.run("python3 sum.py", check=True)
    assert done.stdout == "0\n" and LISTED in done.stderr
    assert quietly(scene, "true") == ""
    assert quietly(scene, "ls ~/data && python3 sum.py") == "a.csv\n42\n"
    assert quietly(scene, "cat ~/data/a.csv") == "42"
    wait_until(lambda: "Permission denied" in scene.confined("cat ~/data/a.csv").stderr)
    assert LISTED in scene.run("python3 sum.py").stderr

    shutil.rmtree(scene.path("~/data"))
    assert scene.confined("test -e ~/data").returncode == 1


def test_hidden_files_are_refused_and_optional_settings_stay_absent(scene):
    scene.write("~/budget.txt", "")
    scene.write("~/package.json", "{}")
    assert "Permission denied" in scene.confined("cat ~/budget.txt").stderr
    assert "No such file" in scene.confined("cat ~/package.json").stderr
    with tempfile.TemporaryDirectory(dir="/home") as elsewhere:
        Path(elsewhere).chmod(0o755)
        Path(elsewhere, "a.csv").touch()
        scene.bash(f"cat {elsewhere}/a.csv", check=True)
        scene.gatesh("stop", check=True)
        done = scene.confined(f"echo {elsewhere}/*; cat {elsewhere}/a.csv")
        assert "Permission denied" in done.stderr
        assert (f"listed {elsewhere}" in done.stderr) == scene.has_namespaces


def test_doctor_names_what_an_earlier_version_left_in_the_private_home(scene):
    scene.write("~/data/a.csv", "1")
    quietly(scene, "true")
    (private,) = scene.home.glob(".local/state/gatesh/projects/*/home")
    scene.write(private / "notes-backup/plan.txt", "stranded\n")
    scene.write(private / ".cache/tool/n", "1")
    found = json.loads(scene.gatesh("doctor", "--json").stdout)
    assert found["stranded_files"] == [str(private / "notes-backup/plan.txt")]
    assert (
        scene.confined("cat ~/notes-backup/plan.txt && rm -r ~/notes-backup", check=True).stdout
        == "stranded\n"
    )
