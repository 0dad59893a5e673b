"""Two conversations and a person work in one repository, at random. Undo takes back the conversations' part.

GATESH_UNDO_SEEDS=1-50 tries more seeds than the usual one for each case.
"""

import os
import random
import signal
import stat
import subprocess
import time
from pathlib import Path

import pytest
from scene import BYPASS, wait_until

COMMANDS = 300
REF_FORMAT = "'--format=%(refname) %(objectname)'"
SEEDS = os.environ.get("GATESH_UNDO_SEEDS", "1-1").split("-")

INSERT = """python3 -Sc 'import os, sqlite3
db = sqlite3.connect("{db}.db", isolation_level=None)
db.executescript("pragma journal_mode={journal}; create table if not exists t(x); insert into t values({n})")
os._exit(0) if {n} % 2 else db.close()'"""

ON_FILES = [
    "echo {n} > {path}",
    "echo {n} >> {path}",
    "mkdir -p {path} && echo {n} > {path}/a",
    "sed -i s/1/{n}/ {path}",
    "truncate -s 1 {path}",
    "rm -rf {path}",
    "mv -T {path} {other}",
    "mv {path} {other}",
    "cp -rT {path} {other}",
    "ln {path} {other}",
    "ln -sfT a {path}",
    "chmod {mode} {path}",
    "echo {n} >> {shared}",
    "sed -i '1i {n}' {shared}",
    "rm {shared}",
]
ON_GIT = [
    "git add -A",
    "git add -A && git commit -qm {n}",
    "git commit -qam {n}",
    "git commit -qa --amend -m {n}",
    "git switch -qc topic-{n}",
    "git switch -q {branch}",
    "git branch -qD {branch}",
    "git tag v{n}",
    "git tag -d old",
    "git rebase -q --autostash {branch} || git rebase --abort",
    "git merge -q --no-edit {branch} || git merge --abort",
    "git reset -q --hard HEAD~",
    "git stash -q",
    "git stash -qu",
    "git stash pop -q || git reset -q",
    "git stash drop -q",
    "git pack-refs --all",
    "git status -s",
]


def switch_to_reftable(scene, request):
    if copy := request.getfixturevalue("newer_git"):
        scene.env["PATH"] = f"{copy}/bin:{scene.env['PATH']}"
        # A copy would look for these where it was installed.
        scene.env["GIT_EXEC_PATH"] = f"{copy}/libexec/git-core"
        scene.env |= {"GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1"}
        scene.configure(f"filesystem: {{read: [{copy}]}}")
    scene.bash(
        "rm -rf .git && git init -qb main --ref-format=reftable && git add -A && git commit -qm start",
        check=True,
    )


def files_in(top):
    found = {}
    for folder, folders, files in os.walk(top):
        folders[:] = set(folders) - {".git"}
        for path in (Path(folder, name) for name in folders + files if not name.endswith("-shm")):
            body = os.readlink(path) if path.is_symlink() else path.read_bytes() if path.is_file() else None
            found[str(path.relative_to(top))] = (stat.filemode(path.lstat().st_mode), body)
    return found


class Night:
    def __init__(self, scene, seed):
        self.scene, self.chance, self.count = scene, random.Random(seed), 1000
        self.persons_files, self.persons_refs = {}, {}
        self.untouched = [f"shared/{number}" for number in range(20)]
        for name in [*self.untouched, "tree/a/a/a", "tree/a/b", "tree/b/a", "tree/c", "own/start"]:
            scene.write(name, f"{name}\n")
        scene.write(".gitignore", "*.db*\n")
        scene.bash(
            f"""git add -A && git commit -qm more && git tag -am old old && git branch side
            echo stashed >> tree/c && git stash -q && echo staged >> tree/c && git add tree/c
            echo edited >> tree/a/b && echo untracked > tree/b/b
            {INSERT.format(db="one", journal="wal", n=1)}""",
            check=True,
        )

    def git(self, words):
        return self.scene.bash(f"git {words}", check=True).stdout.splitlines()

    def state(self):
        return {
            "files": files_in(self.scene.repo),
            "refs": dict(map(str.split, self.git(f"for-each-ref {REF_FORMAT} refs/heads refs/tags"))),
            "head": self.git("rev-parse --symbolic-full-name HEAD"),
            "stashes": self.git("stash list '--format=%H %gs'"),
            "index": [line for line in self.git("ls-files --stage") if "\town/" not in line],
        }

    def expected(self, start, end, report):
        """As at the start, but for the person's work, and for two things that undo must then say."""
        state = start | {
            "files": start["files"] | self.persons_files,
            "refs": start["refs"] | self.persons_refs,
        }
        state["stashes"] = [
            one for one in end["stashes"] if f"left        stash {one[:10]}" in report
        ] + start["stashes"]
        if "a command was killed, and what it staged" in report:
            state["index"] = self.state()["index"]
        return state

    def step(self, forms):
        chance = self.chance
        self.count += 1
        path, other = (
            "/".join(["tree", *chance.choices("abc", k=chance.choice([1, 2, 2, 3]))]) for _ in "12"
        )
        return chance.choice(forms).format(
            n=self.count,
            path=path,
            other=other,
            shared=f"shared/{chance.randrange(20)}",
            mode=chance.choice(["700", "755", "go-r", "u+x"]),
            branch=f"$(git for-each-ref '--format=%(refname:short)' refs/heads | sed -n {chance.randint(1, 3)}p)",
            db=chance.choice(["one", "two"]),
            journal=chance.choice(["wal", "wal", "delete"]),
        )

    def steps(self, *kinds):
        return "\n".join(self.step(self.chance.choice(kinds)) for _ in range(self.chance.randint(1, 3)))

    def agent_works(self):
        command = self.steps(*[ON_FILES] * 9, *[ON_GIT] * 6, [INSERT])
        print(command)
        self.scene.run(command, *BYPASS, "--conversation", self.chance.choice("AB"))

    def agent_is_killed(self):
        command = "\n".join(
            [self.steps(ON_FILES, ON_GIT), "echo NOW", *(self.steps(ON_FILES) for _ in range(9))]
        )
        kills_supervisor = self.chance.random() < 0.5
        print(command, "# killed", "with the supervisor" * kills_supervisor)
        running = self.scene.start(command + "\nread", *BYPASS, "--conversation", "A", stdin=subprocess.PIPE)
        while running.stdout.readline() not in ("NOW\n", ""):
            pass
        os.kill(self.scene.sandboxes()[0]["supervisor"] if kills_supervisor else running.pid, signal.SIGKILL)
        running.communicate()
        wait_until(lambda: not any(sandbox["jobs"] for sandbox in self.scene.sandboxes()))
        # What is written just after a kill cannot be told from the command's own last write.
        time.sleep(0.1)

    def person_works(self):
        self.count += 1
        edits = self.chance.random() < 0.5 and self.untouched and self.scene.path("shared").is_dir()
        name = self.untouched.pop() if edits else f"own/{self.count}"
        print("# the person writes", name)
        self.scene.bash(f"mkdir -p own && echo the person wrote {self.count} > {name}", check=True)
        self.persons_files[name] = files_in(self.scene.repo)[name]
        [branch] = self.git("rev-parse --symbolic-full-name HEAD")
        # With a commit of theirs on the first branch, the index would rightly stay too.
        if edits or branch in ("HEAD", "refs/heads/main"):
            return
        if self.scene.bash(f"git add {name} && git commit -qm theirs {name}").returncode == 0:
            print("# and commits it on", branch)
            [self.persons_refs[branch]] = self.git("rev-parse HEAD")


def differences(found, expected):
    def flat(state):
        named = {key: value for key, value in state.items() if key not in ("files", "refs")}
        return named | state["files"] | state["refs"]

    found, expected = flat(found), flat(expected)
    return {
        key: (found.get(key), expected.get(key))
        for key in found | expected
        if found.get(key) != expected.get(key)
    }


@pytest.mark.not_in("root")
@pytest.mark.parametrize("refs", ["files", "reftable"])
@pytest.mark.parametrize("seed", range(int(SEEDS[0]), int(SEEDS[-1]) + 1))
def test_a_night_is_taken_back_but_for_the_persons_work(scene, request, refs, seed):
    if refs == "reftable":
        switch_to_reftable(scene, request)
    night = Night(scene, f"{seed} {refs} {scene.has_namespaces}")
    start = night.state()
    scene.run("true", check=True)
    first = scene.audit()[0]["id"]
    for number in range(1, COMMANDS + 1):
        night.agent_is_killed() if number % 40 == 0 else night.agent_works()
        if night.chance.random() < 0.08:
            night.person_works()
    end = night.state()
    assert night.persons_files and any(name.startswith("refs/tags/v") for name in end["refs"])

    undone = scene.gatesh("undo", "--since", first)
    print(undone.stdout, undone.stderr)
    assert undone.returncode in (0, 1) and "  failed  " not in undone.stdout
    assert differences(night.state(), night.expected(start, end, undone.stdout)) == {}
    night.git("fsck --no-dangling")

    redone = scene.gatesh("undo", undone.stdout.split()[-1])
    print(redone.stdout, redone.stderr)
    assert differences(night.state(), end) == {}
    assert redone.returncode == 0
