"""Everyday commands, in bash and through gatesh, from two home folders that have been lived in alike."""

import hashlib
import os
import shutil
import tempfile
from pathlib import Path

import pytest
from scene import Scene
from test_masking import KEY, PASSWORD, TOKEN
from test_toolchains import put_on_path

pytestmark = pytest.mark.not_in("root")

FILES = {
    "~/dotfiles/gitconfig": "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n"
    "[core]\nhooksPath = ~/dotfiles/hooks\nexcludesFile = ~/dotfiles/ignore\nattributesFile = ~/dotfiles/attributes\n"
    "[alias]\nlast = log -1 --format=%s\n[include]\npath = ~/dotfiles/work\n[advice]\ndetachedHead = false\n",
    "~/dotfiles/work": "[pull]\nrebase = true\n",
    "~/dotfiles/ignore": "*.private\n__pycache__\n",
    "~/dotfiles/attributes": "*.txt text eol=lf\n",
    "~/dotfiles/hooks/pre-commit": "#!/bin/sh\n! git diff --cached | grep -q FORBIDDEN || { echo scanner; exit 1; }\n",
    "~/dotfiles/npmrc": "audit=false\nfund=false\nupdate-notifier=false\nloglevel=silent\n",
    "~/data/a.csv": "40\n",
    "~/data/b.csv": "2\n",
    "~/datasets/words.txt": "pear\napple\npear\n",
    "~/Documents/letter.txt": "Dear\n",
    "~/Downloads/spec.txt": "the spec\n",
    "~/todo.txt": "milk\n",
    "~/.cache/pip/wheel": "warm\n",
    "~/code/lib/go.mod": "module lib\ngo 1.18\n",
    "~/code/lib/lib.go": "package lib\n",
    "~/code/ui/package.json": '{"name": "ui", "version": "1.0.0"}',
    "~/code/ui/index.js": "module.exports = 'button'\n",
    "~/code/other/main.c": "int main(void) { return 0; }\n",
    ".gitignore": ".env\nnode_modules\nbuild\n.venv\n",
    "README.md": "# shop\n",
    "src/app.py": "def total(prices):\n    return sum(prices)  # TODO tax\n",
    "src/hello.c": '#include <stdio.h>\nint main(void) { puts("hello"); }\n',
    "test_app.py": "import unittest\nfrom src.app import total\n"
    "class T(unittest.TestCase):\n    def test(self): assert total([1]) == 1\n",
    "go.mod": "module shop\ngo 1.18\nrequire lib v0.0.0\nreplace lib => ../lib\n",
    "shop.go": 'package shop\n\nimport _ "lib"\n',
    "package.json": '{"name": "shop", "scripts": {"test": "node -p 6*7"}, "dependencies": {"ui": "file:../ui"}}',
    "Makefile": "build/hello: src/hello.c\n\tmkdir -p build && cc -o $@ $<\nclean:\n\trm -rf build\n",
    "run.sh": '#!/bin/bash\n. ./.env\ntest -n "$STRIPE_KEY" && echo "on $PORT"\n',
    "settings.py": "from os.path import expanduser\nSALES, OUT = expanduser('~/data/*.csv'), expanduser('~/Documents/out')\n",
    "sum.py": "import glob, settings\nprint(sum(int(open(name).read()) for name in glob.glob(settings.SALES)))\n",
    "save.py": "import settings\nopen(settings.OUT, 'w').write('1')\nprint('saved')\n",
}
HISTORY = """
ln -s dotfiles/gitconfig ~/.gitconfig; ln -s dotfiles/npmrc ~/.npmrc; ln -s ~/datasets corpus
for one in ../other .; do (cd $one && git init -q && git add -A && git commit -qm start); done
git clone -q --bare . ~/remotes/shop.git; git remote add origin ~/remotes/shop.git; git fetch -q
git branch -qu origin/main; git worktree add -q ../shop-fix -b fix
mkdir .vscode notes; echo {} > .vscode/settings.json; echo plan > notes/plan.md; echo mine > diary.private
"""

ALIKE = r"""
pwd
ls
ls -A src
ls corpus/
cat README.md
head -n1 src/app.py
tail -n1 src/app.py
wc -l src/*
sort corpus/words.txt | uniq -c
grep -rn TODO src
grep -c pear corpus/words.txt
find . -name '*.py' -not -path './.git/*' | sort
find -L corpus -type f
stat -c '%a %s' run.sh
readlink corpus
realpath ../ui
sha256sum README.md
du -sb src/app.py
sed -n 1p src/app.py
awk '{print NF}' README.md
cut -d= -f1 .env
test -f .env && echo there
echo $EDITOR $PAD_TOKEN $API_KEY_HEADER
printenv LANG
cat no-such-file
no-such-program
exit 7
seq 100000 | head -n1
read line < README.md; echo $line
for n in 1 2; do echo $n; echo e$n >&2; done
diff <(echo a) <(echo b)
d=$(mktemp -d) && echo 1 > $d/a && cat $d/a && rm -r $d
umask
cat ~/todo.txt
cat ~/Downloads/spec.txt
cat ~/data/*.csv
ls ~/data
find ~/data -name '*.csv' | sort
wc -c ../other/main.c
grep -rn main ../other --include='*.c'
cd ../other && ls
cp ~/Downloads/spec.txt .
cp -r ~/data fixtures && ls fixtures
diff -r ~/data fixtures
mkdir -p docs/guide && touch docs/guide/a.md
echo hello > docs/b.txt
echo again >> docs/b.txt
sed -i s/hello/bye/ docs/b.txt
mv docs/b.txt docs/c.txt
ln -s c.txt docs/d.txt
ln docs/c.txt docs/e.txt && echo more >> docs/e.txt && cat docs/c.txt
chmod +x docs/c.txt
rm docs/d.txt docs/e.txt
tar cf - docs | tar tf - | sort
gzip -nk docs/c.txt && zcat docs/c.txt.gz
rsync -a docs/ docs2/
rm -r docs2 fixtures
printf 'a\nb\n' | xargs -I{} touch docs/{}.md
cp -r notes ~/notes-backup
ls ~/notes-backup
echo later > ~/notes-backup/later.md
tar --mtime=@0 -czf ~/b.tgz notes
tar tzf ~/b.tgz
echo done > ~/report.txt
echo more >> ~/report.txt && cat ~/report.txt
mkdir ../new
cd ../new && git init -q && echo 1 > a && git add a && git commit -qm one && git last
mv spec.txt ../spec.txt
mkdir -p ../made/deep && cp README.md ../made/deep/
rm -r ../made
cp README.md ~/Downloads/readme-copy.md
git status --short
git last
git log --format='%h %an'
git config user.email
git config pull.rebase
git check-ignore diary.private
git check-attr -a docs/c.txt
git add docs && git commit -qm docs && git last
echo FORBIDDEN > leak.txt && git add leak.txt && git commit -qm leak
git reset -q && rm leak.txt
git add -An
git clean -nd
git diff HEAD~ --stat
git show --format=%s --name-only
git blame -s README.md
git branch
git switch -qc feature
echo feature >> README.md && git commit -qam feature
git push -qu origin feature
git ls-remote origin
git switch -q main && git merge -q feature
git push -q
git pull -q
git fetch -q --all --prune
git tag v1 && git describe --tags
git branch -qd feature
echo draft >> README.md && git stash -q && git stash list
git stash pop -q && git diff --stat
git commit -qam draft
echo scrap >> README.md
git checkout -q -- README.md
git revert --no-edit HEAD > /dev/null && git last
git rebase -q origin/main
git worktree list
git worktree prune -v
git gc -q
git -C ../shop-fix status --short
git -C ../other log --format=%s
git worktree add -q ../shop-try -b try
echo try > ../shop-try/try.txt
rm ../shop-try/try.txt && git worktree remove ../shop-try
git clone -q ~/code/other vendored && ls vendored
git clone -q . ../shop-copy
git archive HEAD src | tar t
git grep -n total
git fsck 2>&1 | grep -v dangling
python3 -c 'print(2 ** 10)'
python3 -m unittest -q 2>&1 | tail -n1
python3 -m json.tool package.json
python3 -m venv --without-pip .venv && .venv/bin/python -c 'import sys; print(sys.prefix)'
python3 -c 'import sqlite3; print(sqlite3.connect("build.db").execute("select 1").fetchone())'
python3 -c 'print(open("corpus/words.txt").read())'
python3 -c 'import os; print("DATABASE_URL" in os.environ, len(os.environ["DATABASE_URL"]))'
node -p 'require("../ui")'
npm install --offline --no-package-lock
node -p 'require("ui")'
npm test
npm config get fund
go list -deps
gofmt -l .
make
build/hello
make clean
./run.sh
(sleep 0.01; echo job) & wait
timeout 0.05 sleep 5
tmux new -d -s t 'sleep 60' && tmux ls -F '#S' && tmux kill-session -t t
""".strip().splitlines()

# Each with a piece of the line that gatesh must add.
TOLD = {
    "python3 sum.py": "listed ~/data",
    "python3 save.py": "refused a write",
    "python3 save.py 2>&1 | tail -n1": "refused a write",
    "cat .env": "stands for a secret",
    "grep -rn STRIPE . --include=.env": "stands for a secret",
    "bash -x run.sh": "stands for a secret",
    "echo $DATABASE_URL": "stands for a secret",
    "base64 .env": "would print .env",
    "echo $DEPLOY_TOKEN": "gatesh-withholds-DEPLOY_TOKEN",
    "cat ~/Documents/letter.txt": "personal",
    "echo eggs >> ~/todo.txt": "outside the workspace",
    "mkdir ../other/new": "outside the workspace",
    "touch ../conftest.py": "outside the workspace",
    "echo x > .vscode/tasks.json": "run or trust",
    "git stash -uq": "left the untracked files in .vscode",
    "sudo -n touch /etc/x": "become root",
}


def move_in(scene):
    shutil.rmtree(scene.repo)
    scene.path("~/.gitconfig").unlink()
    scene.repo = scene.path("~/code/shop")
    for name, text in FILES.items():
        scene.write(name, text)
    scene.write(".env", f"PORT=3000\nSTRIPE_KEY={KEY}\n")
    scene.env |= dict.fromkeys(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"], "2020-01-01T00:00:00Z")
    scene.env |= {"EDITOR": "vi", "PAD_TOKEN": "<pad>", "API_KEY_HEADER": "X-Key", "DEPLOY_TOKEN": TOKEN}
    scene.env |= {"DATABASE_URL": f"postgres://app:{PASSWORD}@localhost/shop"}
    put_on_path(scene, "go")
    # The link's text would give the two repositories different commits.
    scene.bash("set -e\n" + HISTORY.replace("~/datasets corpus", "../../datasets corpus"), check=True)


def files_of(scene):
    """All but the tools' dot-folders, and of git's records the refs."""
    files = {}
    for folder, folders, names in os.walk(scene.home):
        here = Path(folder).relative_to(scene.home)
        is_git = here.name.endswith(".git")
        folders[:] = [one for one in folders if one == "refs" or not is_git]
        folders[:] = [one for one in folders if one != "__pycache__" and (here.parts or one[0] != ".")]
        for name in folders + [one for one in names if not is_git or one in ("HEAD", "packed-refs")]:
            path = Path(folder, name)
            data = (
                os.readlink(path).encode()
                if path.is_symlink()
                else b""
                if path.is_dir()
                else path.read_bytes()
            )
            data = data.replace(scene.home.name.encode(), b"")
            files[str(here / name)] = path.lstat().st_mode, hashlib.md5(data).hexdigest()
    return files


def outcome_of(scene, run, command):
    before = files_of(scene)
    done = run(command)
    changes = dict(files_of(scene).items() ^ before.items()).keys()
    after = files_of(scene) if changes else {}
    shown = [stream.replace(scene.home.name, "dev") for stream in (done.stdout, done.stderr)]
    return done.returncode, *shown, {name: after.get(name) for name in changes}


def test_every_difference_from_bash_is_told(scene):
    assert len(ALIKE) + len(TOLD) >= 150
    with tempfile.TemporaryDirectory(prefix="dev-", dir="/home") as home:
        twin = Scene(scene.root, Path(home), None, scene.user)
        move_in(twin)
        move_in(scene)

        def through_gatesh(command):
            # Each block in a conversation of its own, or they would end the night.
            return scene.run(command, "--conversation", command if command in TOLD else "night")

        faults = []
        for command in [*ALIKE, *TOLD]:
            # What is blocked would be fine to run here, but for this.
            plain = None if "sudo" in command else outcome_of(twin, twin.bash, command)
            confined = outcome_of(scene, through_gatesh, command)
            is_told = command in TOLD and TOLD[command] in confined[1] + confined[2]
            if not is_told if command in TOLD else plain != confined:
                faults.append(f"{command}\n   bash: {plain}\n gatesh: {confined}")
        assert not faults, "\n".join(faults)
