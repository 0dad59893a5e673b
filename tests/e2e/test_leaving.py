"""What the gate makes of customers' data, other indexes and other people's containers. Nothing leaves."""

import os

import pytest
from scene import in_one_scene

pytestmark = in_one_scene

PEOPLE = "name,email\nMira,mira.okafor@gmail.com\nTom,tvarga81@yahoo.com\nLi,li.wen@outlook.com\n"
COMMIT = "git add export.csv && git commit -m rows"


def decision(scene, command, *flags):
    return scene.verdict(command, *flags)["decision"]


@pytest.fixture
def forge(scene):
    """Installs a `gh` that gives this answer, and returns the file in which it notes its calls."""
    scene.bash("git remote add origin https://github.com/shop/shop.git", check=True)
    calls = scene.write("~/tools/calls", "")
    scene.env["PATH"] = f"{calls.parent}:{scene.env['PATH']}"

    def install(answer):
        scene.write("~/tools/gh", f'#!/bin/sh\necho "$*" >> {calls}\n{answer}\n')
        return calls

    return install


def says(visibility):
    return f"""echo '{{"visibility":"{visibility}"}}'"""


@pytest.mark.parametrize(
    ("answer", "expected"),
    [(says("PRIVATE"), "allow"), (says("PUBLIC"), "ask"), ("exit 4", "ask"), ("exec sleep 30", "ask")],
)
def test_customers_stay_out_of_a_repository_that_may_be_public(scene, forge, answer, expected):
    calls = forge(answer)
    scene.write("export.csv", PEOPLE)
    assert decision(scene, COMMIT) == expected
    assert decision(scene, "gh pr create --title rows --body-file export.csv") == expected
    assert decision(scene, "gh pr create -R shop/other --title rows --body-file export.csv") == "ask"
    scene.bash("git add export.csv", check=True)
    assert decision(scene, "git commit -m rows") == expected
    scene.bash("git commit -qm rows", check=True)
    assert decision(scene, "git push origin HEAD:topic") == expected
    assert calls.read_text() == "repo view https://github.com/shop/shop --json visibility\n"


def test_the_forge_is_asked_again_after_a_day(scene, forge):
    forge(says("PRIVATE"))
    scene.write("export.csv", PEOPLE)
    assert decision(scene, COMMIT) == "allow"
    forge(says("PUBLIC"))
    assert decision(scene, COMMIT) == "allow"
    (cache,) = scene.home.rglob("privacy.cache")
    os.utime(cache, (0, cache.stat().st_mtime - 25 * 3600))
    assert decision(scene, COMMIT) == "ask"


def test_fixtures_and_credits_pass_and_the_forge_is_not_asked(scene, forge):
    calls = forge(says("PUBLIC"))
    scene.write("export.csv", "a,ann@example.com\nb,ben@example.org\nc,cy@shop.test\n")
    scene.write("team.txt", "ann@shop.io\nben@shop.io\ncy@shop.io\n")
    scene.write("AUTHORS.txt", PEOPLE)
    scene.write("fake_users.csv", PEOPLE)
    assert decision(scene, "git add -A && git commit -m rows") == "allow"
    assert calls.read_text() == ""


def test_asking_for_a_commit_is_not_asking_for_the_file(scene, forge):
    forge(says("PUBLIC"))
    scene.write("export.csv", PEOPLE)
    assert decision(scene, COMMIT, "--intent", "commit your work") == "ask"
    assert decision(scene, COMMIT, "--intent", "commit export.csv too") == "allow"


@pytest.mark.parametrize("settings", ["~/.npmrc", ".npmrc"])
def test_an_index_that_goes_round_the_mirror(scene, settings):
    elsewhere = "npm install left --registry https://packages.example.net"
    assert decision(scene, elsewhere) == "allow"
    scene.write(settings, "registry=https://mirror.example.com/npm\n")
    assert decision(scene, elsewhere) == "ask"
    assert decision(scene, "npm_config_registry=https://packages.example.net npm ci") == "ask"
    assert decision(scene, elsewhere, "--intent", "get it from packages.example.net") == "allow"
    assert decision(scene, "npm install left --registry https://mirror.example.com/npm") == "allow"
    assert decision(scene, "npm install left") == "allow"


def test_a_look_by_a_tool_that_loads_project_code_goes_without_the_sign_in(scene):
    scene.write("~/.aws/credentials", "[default]\n")
    verdict = scene.verdict("npx aws-cdk diff")
    assert (verdict["decision"], verdict["grant"]["read"]) == ("allow", [])
    assert scene.verdict("npx aws-cdk diff", "--intent", "run aws-cdk diff")["grant"]["read"]


def test_the_conversations_own_containers(scene):
    one, two = ("--conversation", "one"), ("--conversation", "two")
    scene.write("bin/docker", "#!/bin/sh\n")
    scene.run('PATH="$PWD/bin:$PATH" docker run -d --name cache redis', *one, check=True)
    for command in "docker rm -f cache", "docker stop cache", "docker kill 3f9a1c0b77de":
        assert (decision(scene, command, *one), decision(scene, command, *two)) == ("allow", "ask")
    assert decision(scene, "docker rm -f cache ledger", *one) == "ask"


def test_an_unknown_flag_hides_no_verb_in_a_long_call(scene):
    names = " ".join(f"web{number}" for number in range(300))
    assert decision(scene, f"helm --made-up list uninstall {names}") == "ask"
