"""What the person reads in the morning."""

import json
import re

import pytest
from scene import BYPASS, in_one_scene, offered_id, wait_until
from test_undo_at_random import switch_to_reftable

CHAT = ("--conversation", "night")
TIDY = "import os, sys\nfor name in open('stale.txt').read().split():\n    os.remove(name)\n"
QUIET = {
    "Stuck": "The agent was never stuck.",
    "Lost": "Nothing of yours was lost.",
    "Waiting": "Nothing waits for you.",
    "Running": "No job is still running.",
    "Temporary": "Nothing was left in the private `/tmp`.",
}


def report(scene, *flags, **options):
    return scene.gatesh("report", *flags, check=True, **options).stdout


def outcomes(scene, *flags, **options):
    return json.loads(report(scene, "--json", *flags, **options))["outcomes"]


def column(outcome, *names):
    return [tuple(row[name] for name in names) if names[1:] else row[names[0]] for row in outcome["rows"]]


def lead(text):
    """The first lines of the text form."""
    return dict(line.split(maxsplit=1) for line in text.split("\n\n")[1].splitlines())


def work(scene, *commands):
    for command in commands:
        scene.run(command, *CHAT, check=True)


@pytest.fixture
def night(shop):
    shop.write("notes/plan.md", "the only copy\n")
    shop.write("ideas.md", "another\n")
    shop.write("README.md", "# shop\n\nMy own edit.\n")
    shop.write("tidy.py", TIDY)
    shop.write("stale.txt", "notes/plan.md\n")
    work(
        shop,
        "git switch -qc fix-cart",
        "printf 'def total(items):\\n\\treturn sum(items)  # <script>alert(1)</script>\\n' > src/cart.py",
        "git add src && git commit -qm 'Add up the <b>cart</b>' && git push -qu origin fix-cart",
        "sed -i s/shop/store/ src/app.py && git commit -qm 'Rename the shop' src",
        "echo DB_PASSWORD=canary-31 > .env; mkdir -p node_modules/pad && touch node_modules/pad/index.js",
        "python3 tidy.py",
        'mkdir "${TMPDIR:-/tmp}/profile" && seq 1000 > "${TMPDIR:-/tmp}/profile/cart.txt"',
        "sleep 470 >/dev/null 2>&1 &",
    )
    for command in ("git push --force origin HEAD:main", "git reset --hard", "git clean -fd"):
        offered_id(shop.run(command, *CHAT))
    return shop


def test_a_night_is_told_by_its_outcomes(night):
    found = outcomes(night)
    assert list(found) == ["stuck", "lost", "waiting", "sent", "commits", "changed", "running", "temporary"]
    assert column(found["stuck"], "state", "conversation", "command") == [
        ("fell back", "night", "git clean -fd")
    ]
    assert column(found["lost"], "state", "what") == [("restorable", ["notes/plan.md"])]
    assert column(found["waiting"], "kind") == ["git-remote", "git-loss", "git-loss"]
    assert column(found["sent"], "kind", "state", "to") == [("push", "sent", "origin/fix-cart, 1 commit")]
    assert column(found["commits"], "state", "branch", "subject") == [
        ("pushed", "fix-cart", "Add up the <b>cart</b>"),
        ("local", "fix-cart", "Rename the shop"),
    ]
    assert column(found["changed"], "change", "path")[:5] == [
        ("added", ".env"),
        ("modified", ".git/config"),
        ("deleted", "notes/plan.md"),
        ("modified", "src/app.py"),
        ("added", "src/cart.py"),
    ]
    assert column(found["running"], "command") == ["sleep 470 >/dev/null 2>&1 &"]
    assert column(found["temporary"], "name", "files", "size") == [("profile", 1, 3893)]

    text = report(night)
    assert list(lead(text).values()) == [one["summary"] for one in found.values()]
    assert re.match(r"The agent has been stuck since \d\d:\d\d:\d\d: it fell back", lead(text)["Stuck"])
    assert "- **Commits:** 2 commits, 1 of them not pushed." in report(night, "--markdown").split("##")[0]
    assert text.count("would discard uncommitted edits") == 1 and "3 blocks are under Waiting." in text
    assert len(json.loads(report(night, "--json"))["blocked"]["rows"]) == 3
    page = report(night, "--html")
    assert "<ins>+print(&#39;store&#39;)</ins>" in page and "alert(1)" in page
    assert "<script" not in page and "<b>cart" not in page and "canary-31" not in page

    # Its advice works as it stands.
    night.gatesh(*re.search(r"`gatesh (undo \w+)` brings it back", text)[1].split(), check=True)
    assert lead(report(night))["Lost"] == "What was lost is back."
    assert "src/cart.py" in night.gatesh(*re.search(r"`gatesh (diff .*?)`", text)[1].split()).stdout
    night.gatesh("approve", found["waiting"]["rows"][0]["id"], check=True)
    work(night, "touch more")
    assert column(outcomes(night)["stuck"], "state") == ["went on"]
    assert outcomes(night)["waiting"]["count"] == 2


def test_a_night_that_lost_nothing_says_so(shop):
    shop.write("draft.md", "mine\n")
    shop.bash("git branch merged", check=True)
    work(
        shop,
        "git switch -qc fix && sed -i s/shop/store/ src/app.py && echo more >> draft.md",
        "git stash -q && git stash pop -q && git commit -qam first",
        "git commit -q --amend -m second",
        "echo scratch > out.txt",
        "rm out.txt && git rm -q README.md && mv draft.md moved.md && git commit -qm third",
        "git branch -qd merged && git gc -q",
    )
    text = report(shop)
    assert lead(text).items() >= QUIET.items() and "destroyed" not in text
    assert column(outcomes(shop)["commits"], "subject") == ["second", "third"]


@in_one_scene
@pytest.mark.parametrize("form", ["files", "reftable"])
def test_only_the_commands_own_commits_and_pushes_count(scene, form, request):
    if form == "reftable":
        switch_to_reftable(scene, request)
    shop = request.getfixturevalue("shop")
    commit = "git commit -q --allow-empty -m"
    work(shop, f"git switch -qc fix && {commit} one")
    shop.bash(f"{commit} persons && git push -q origin fix:saved", check=True)
    shop.bash(
        f"git clone -q ~/forge/acme/shop.git ~/b && cd ~/b && {commit} theirs && git push -q", check=True
    )
    work(shop, "git pull -q --no-rebase --no-edit origin main && git push -q origin fix")
    found = outcomes(shop)
    assert [one[:5] for one in column(found["commits"], "subject")] == ["one", "Merge"]
    assert column(found["sent"], "to") == ["origin/fix, 1 commit"]


@in_one_scene
def test_the_persons_commits_and_stashes_can_be_lost_too(scene):
    scene.bash("git switch -qc idea && git commit -q --allow-empty -m idea && git switch -q main", check=True)
    scene.bash("echo mine >> README.md && git stash -q", check=True)
    scene.run("git branch -qD idea && git stash drop -q", *BYPASS, check=True)
    (row,) = outcomes(scene)["lost"]["rows"]
    assert [what.split(" (")[0] for what in row["what"]] == ["1 commit of branch idea", "stash"]
    scene.gatesh("undo", row["id"], check=True)
    assert outcomes(scene)["lost"]["count"] == 0


@in_one_scene
def test_it_does_not_vouch_for_what_it_cannot_see(scene):
    scene.write("notes.md", "only copy\n")
    scene.run("rm notes.md", *BYPASS, check=True)
    (entry,) = scene.home.glob(".local/state/gatesh/workspaces/*/undo/entries/*")
    scene.bash(f"find {entry} -type f ! -name journal -delete", check=True)
    assert lead(report(scene))["Lost"] == "Gone or emptied: `notes.md`. No copy is kept."
    scene.bash(f"rm -r {entry}", check=True)
    assert "does not tell what 1 older command deleted" in lead(report(scene))["Lost"]


@in_one_scene
def test_a_report_keeps_to_its_period_conversation_and_workspace(scene):
    scene.bash("git init -q ~/lib", check=True)
    scene.run("touch a", "--conversation", "day", check=True)
    work(scene, "touch b")
    offered_id(scene.run("rm -rf .git", *CHAT))
    scene.run("touch c", cwd=scene.path("~/lib"), check=True)
    wait_until(lambda: len(scene.audit()) == 4)

    def changed(*flags):
        return column(outcomes(scene, *flags)["changed"], "path")

    assert changed() == ["a", "b"]
    assert changed(*CHAT) == changed("--since", scene.audit()[1]["time"]) == ["b"]
    assert changed("--all") == [str(scene.path(name)) for name in ("~/lib/c", "a", "b")]
    assert changed("--since", "2999-01-01") == []
    assert column(outcomes(scene)["stuck"], "state") == ["stopped"]
    assert lead(report(scene, "--conversation", "day")).items() >= QUIET.items()
    assert json.loads(report(scene, "--json", "--since", "00:00"))["version"] == 1


@in_one_scene
@pytest.mark.parametrize(
    ("command", "what"),
    [
        ("git reset -q --hard", "edits to README.md"),
        ("git checkout -q -- .", "edits to README.md"),
        ("rm -rf out dist", "out/thesis.tex"),
        ("rm -rf lib/.git", "lib/.git"),
    ],
)
def test_a_loss_that_the_agent_is_not_told_of_is_reported(scene, command, what):
    scene.write(".gitignore", "dist/\n")
    for name in "README.md", "out/thesis.tex", "out/main.o", "dist/bundle.js":
        scene.write(name, "the person's\n")
    scene.bash("git init -q lib && git -C lib commit -q --allow-empty -m one", check=True)
    work(scene, "echo own >> src/app.py")
    assert scene.run(command, *CHAT, *BYPASS, check=True).stderr == ""
    (row,) = outcomes(scene)["lost"]["rows"]
    assert (row["state"], row["what"]) == ("restorable", [what])
    scene.gatesh("undo", row["id"], check=True)
    assert outcomes(scene)["lost"]["count"] == 0


@in_one_scene
def test_a_file_is_back_only_once_it_has_been_brought_back(scene):
    scene.write("notes.md", "only copy\n")
    for command in "rm notes.md", "gatesh undo", "echo more >> notes.md":
        scene.run(command, *BYPASS, check=True)
    assert lead(report(scene))["Lost"] == "What was lost is back."
    scene.run("rm notes.md", *BYPASS, check=True)
    scene.write("notes.md", "written again from memory\n")
    assert scene.gatesh("undo").returncode == 1
    assert column(outcomes(scene)["lost"], "state") == ["back", "restorable"]


def links(*names, **layout):
    return json.dumps([{"url": f"https://{one}.example.com/", "title": one} for one in names], **layout)


MINE = ("recipes", "mortgage", "holiday", "thesis")
SEEDED = links("alpha", "beta", "gamma")


def rewrite(scene, files, how="cat $from > $to"):
    """By a script, so that the command names no file."""
    for number, text in enumerate(files.values()):
        scene.write(f"next/{number}", text)
    lines = (f"from=next/{number} to={name}; {how}\n" for number, name in enumerate(files))
    scene.write("seed.sh", "".join(lines))
    scene.run("sh seed.sh", *CHAT, *BYPASS, check=True)


@in_one_scene
@pytest.mark.parametrize("how", ["cat $from > $to", "cp $from new; mv new $to", "rm $to; cp $from $to"])
def test_a_file_that_is_replaced_wholesale_is_lost(scene, how):
    scene.write(".gitignore", "data/\n")
    scene.write("data/links.json", links(*MINE))
    scene.write("notes.md", "only copy\n")
    rewrite(scene, {"data/links.json": SEEDED}, how)
    scene.run("rm notes.md", *CHAT, *BYPASS, check=True)
    assert "Gone or emptied: `notes.md`. Overwritten: `data/links.json`." in lead(report(scene))["Lost"]
    scene.gatesh("undo", check=True)
    advice = re.fullmatch(
        r"Overwritten: `data/links.json`. `gatesh (undo \w+)` brings it back.", lead(report(scene))["Lost"]
    )
    scene.gatesh(*advice[1].split(), check=True)
    assert scene.path("data/links.json").read_text() == links(*MINE)
    assert lead(report(scene))["Lost"] == "What was lost is back."


@in_one_scene
def test_a_table_that_is_cut_to_its_heading_is_lost(scene):
    for name in "cut.csv", "trimmed.csv":
        scene.write(name, "date,amount\n1,42\n2,17\n")
    rewrite(scene, {"cut.csv": "date,amount", "trimmed.csv": "date,amount\n1,42\n"})
    assert lead(report(scene))["Lost"].startswith("Overwritten: `cut.csv`. ")


@in_one_scene
def test_only_the_first_replacement_is_a_loss_whatever_follows(scene):
    scene.write("links.json", links(*MINE))
    for text in links(*MINE, "more"), SEEDED, links("delta", "epsilon", "lambda"):
        rewrite(scene, {"links.json": text})
    scene.write("links.json", links("delta", "epsilon", "lambda", "later"))
    (row,) = outcomes(scene)["lost"]["rows"]
    assert (row["state"], row["what"]) == ("restorable", ["old contents of links.json"])
    scene.gatesh("undo", "--force", row["id"], check=True)
    assert scene.path("links.json").read_text() == links(*MINE, "more")


@in_one_scene
def test_ordinary_rewriting_is_no_loss(scene):
    changes = {
        "edited.json": links(*MINE[:2], "news"),
        "formatted.json": links(*reversed(MINE), indent=2, sort_keys=True).upper(),
        "redone.json": links(*MINE[1:]),
    }
    replaced = ["server.log", "package-lock.json", "dist/app.js", "coverage/index.html", "tracked", "copied"]
    changes |= dict.fromkeys(replaced, SEEDED)
    for name in changes:
        scene.write(name, links(*MINE) + " " * len(name))
    scene.write("tracked", "Committed long ago.\n")
    scene.write("count", "41\n")
    scene.write("program", "\0an old build")
    sql = """python3 -c 'import sqlite3; sqlite3.connect("app.db").executescript("{}")'""".format
    scene.bash(sql("create table recipes(mortgage, holiday, thesis)"), check=True)
    scene.bash("git add tracked && git commit -qm one", check=True)
    work(scene, "echo a draft of mine > own", "cp copied backup", "echo more >> tracked")
    rewrite(scene, changes | {"own": SEEDED, "count": "42\n", "program": "\0something else"})
    work(scene, "git commit -qam two")
    scene.run(sql("drop table recipes; vacuum"), *CHAT, *BYPASS, check=True)
    scene.write("redone.json", "The person has since written something else.\n")
    scene.write("asked.txt", "the only copy\n")
    scene.gatesh("approve", offered_id(scene.run("echo gone > asked.txt", *CHAT)), check=True)
    work(scene, "echo gone > asked.txt")
    assert outcomes(scene)["lost"]["rows"] == []


def test_the_persons_work_that_a_commit_took_along_is_named(shop):
    shop.bash("echo old > old.txt && git add old.txt && git commit -qm old", check=True)
    work(shop, "git reset -q --soft HEAD~ && git mv src lib && git commit -qm squashed")
    assert lead(report(shop))["Commits"] == "1 commit, not pushed."
    shop.bash("echo mine >> README.md && echo staged > new.txt && git add new.txt", check=True)
    work(shop, "echo own > own.txt", "git add -A && git commit -qm all && git push -q origin HEAD:fix")
    assert lead(report(shop))["Commits"].endswith("went in too, and was pushed: `README.md, new.txt`.")


@in_one_scene
def test_to_end_on_a_queued_push_is_not_to_be_stuck(shop):
    assert "queued" in shop.run("git push --force origin HEAD:main", *CHAT).stderr
    found = outcomes(shop)
    assert (found["stuck"]["count"], found["waiting"]["count"]) == (0, 1)


@in_one_scene
def test_an_agent_that_goes_on_is_not_called_stuck(scene):
    def sentence():
        return lead(report(scene))["Stuck"]

    for name in "abc":
        scene.write(name, "the only copy\n")
    offered_id(scene.run("rm a", *CHAT))
    assert sentence().startswith("The agent stopped at ")
    for name in "bc":
        offered_id(scene.run(f"rm {name}", *CHAT))
    assert sentence().startswith("The agent has been stuck since ")
    scene.run("touch more", *CHAT, env={"GATESH_ATTENDED": "0"}, check=True)
    assert re.match(r"The agent went on with other work .*: it fell back after 3 blocks", sentence())
    scene.gatesh("mode", "auto", check=True)
    assert re.match(r"The agent went on with other work .*: 3 commands in a row were blocked", sentence())
