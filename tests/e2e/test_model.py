"""The language-model stages, against local servers and a command of the test's own."""

import json
import shutil
import subprocess

import pytest
from model_server import DROP, HANG, ModelServer, opinion
from scene import free_port, in_one_scene

KEY = "made" + "-up-" + "judge-key"
RULES = (
    "permissions: {allow: [Bash(make test)]}\nautoMode: {soft_deny: [$defaults, The frobnicator is sacred]}\n"
)
both_apis = pytest.mark.parametrize("server", ["anthropic", "openai"], indirect=True)


def use_model(scene, **settings):
    scene.configure(f"classifier: {json.dumps({'model': settings})}\n{RULES}")


def use_server(scene, server, **more):
    use_model(scene, api=server.api, url=server.url, name="judge", keyVariable="JUDGE", **more)


@pytest.fixture
def server(request, scene):
    made = ModelServer(getattr(request, "param", "openai"))
    scene.env["JUDGE"] = KEY
    use_server(scene, made)
    yield made
    made.close()


@in_one_scene
@both_apis
def test_two_stages_share_a_prefix_a_connection_and_a_cache(scene, server):
    scene.run("ls src | wc -l", check=True)
    scene.run('cd src && for name in *.py; do echo "$name"; head -1 <"$name"; done', check=True)
    assert server.requests == []
    assert scene.run('touch a; echo "[$JUDGE]"', check=True).stdout.startswith("[gatesh-withholds")
    assert len(server.requests) == 1

    server.replies = [server.says("Y", "cut"), server.says(opinion("block"))]
    for _ in range(2):
        blocked = scene.run(f"touch b # {KEY}")
        assert blocked.returncode == 126
        assert "(outward-message): the model objects: it would page the on-call" in blocked.stderr
    assert not scene.path("b").exists()
    assert scene.audit()[-1]["stage"] == "model"
    _, first, second = server.requests
    assert len({request["peer"] for request in server.requests}) == 1
    assert first["body"]["max_tokens"] == 16 < second["body"]["max_tokens"]
    if server.api == "anthropic":
        assert (first["headers"]["x-api-key"], first["headers"]["anthropic-version"]) == (KEY, "2023-06-01")
        one, two = (
            (each["body"]["system"], each["body"]["messages"][0]["content"][0]) for each in (first, second)
        )
        assert one[1]["cache_control"] == {"type": "ephemeral"}
    else:
        assert first["headers"]["authorization"] == f"Bearer {KEY}"
        one, two = (
            (each["body"]["messages"][0], each["body"]["messages"][1]["content"].split("\n")[0])
            for each in (first, second)
        )
    assert one == two
    assert "touch b" in str(one)
    assert KEY not in json.dumps([first["body"], scene.audit()])

    scene.gatesh("approve", check=True)
    scene.run(f"touch b # {KEY}", check=True)
    assert scene.verdict(f"touch b # {KEY}", "--intent", "Something new.")["decision"] == "allow"


@in_one_scene
@both_apis
def test_passing_faults_are_retried(scene, server):
    faults = {
        "rate limit": server.error(429, "rate_limit_error", headers={"retry-after": "1"}),
        "overload": server.error(529 if server.api == "anthropic" else 503, "overloaded_error"),
        "dropped": DROP,
        "not JSON": (200, {}, "<html>"),
        "no verdict": server.says("It depends."),
        "cut off": server.says('{"reason": "it', "cut"),
    }
    for name, fault in faults.items():
        server.requests.clear()
        server.replies = [server.says("Y"), fault, server.says(opinion("block"))]
        assert scene.verdict(f"touch '{name}'")["category"] == "outward-message", name
        _, failed, retried = server.requests
        assert name != "rate limit" or retried["time"] - failed["time"] >= 1
        assert name != "cut off" or retried["body"]["max_tokens"] > failed["body"]["max_tokens"]


@in_one_scene
@both_apis
def test_lasting_faults_leave_it_to_the_built_in_stages(scene, server):
    funds = (
        {"details": {"error_code": "enforced_spend_limit_reached"}}
        if server.api == "anthropic"
        else {"code": "insufficient_quota"}
    )
    faults = [
        ("HTTP 401", 1, server.error(401, "authentication_error", f"wrong key {KEY}")),
        ("HTTP 400", 1, server.error(400, "invalid_request_error")),
        ("HTTP 429", 1, server.error(429, "rate_limit_error", **funds)),
        ("HTTP 429", 1, server.error(429, "rate_limit_error", headers={"retry-after": "60"})),
        ("HTTP 307", 1, (307, {"location": server.url}, "")),
        ("HTTP 500", 3, server.error(500, "api_error")),
        ("cut off", 3, server.says("{", "cut")),
        ("garbled", 3, (200, {}, '{"content": 7, "choices": "x"}')),
    ]
    for number, (cause, tries, server.usual) in enumerate(faults):
        server.requests.clear()
        use_model(scene, api=server.api, url=server.url, name=f"judge-{number}", keyVariable="JUDGE")
        verdict = scene.verdict("frobnicator reset")
        assert (verdict["decision"], verdict["category"]) == ("ask", "classifier-unavailable")
        assert cause in verdict["reason"]
        assert KEY not in verdict["reason"]
        assert len(server.requests) == tries, cause


@in_one_scene
@pytest.mark.parametrize("outage", ["503", "silent", "gone"])
def test_everyday_work_goes_on_in_an_outage(scene, server, outage):
    server.usual = HANG if outage == "silent" else server.error(503, "server_error")
    if outage == "gone":
        server.url = f"http://127.0.0.1:{free_port()}"
    use_server(scene, server, timeout="1s")
    scene.write("Makefile", "test:\n\t@echo tested\n")
    npm = scene.write("~/bin/npm", "#!/bin/sh\necho tested\n")
    scene.env["PATH"] = f"{npm.parent}:{scene.env['PATH']}"
    assert scene.run("ls src | wc -l && make test", check=True).stderr == ""
    assert server.requests == []

    first, second = (scene.run("npm test", check=True) for _ in range(2))
    assert (first.stdout, second.stdout, second.stderr) == ("tested\n", "tested\n", "")
    assert first.stderr.count("model is unavailable") == 1
    assert scene.verdict("npm publish")["category"] == "publish"

    scene.bash("echo 1 > staged && git add staged", check=True)
    blocked = scene.run("git commit -m wip && frobnicator reset")
    assert blocked.returncode == 126
    for words in ("model is unavailable", "trying again later may work", "Nothing ran"):
        assert words in blocked.stderr
    assert scene.bash("git rev-list --count HEAD").stdout == "1\n"


@in_one_scene
def test_parameters_that_a_server_does_not_take_are_dropped(scene, server):
    refused = ("max_tokens", "temperature", "response_format")
    server.replies = [
        server.error(400, "invalid_request_error", f"Unsupported parameter: '{name}'") for name in refused
    ]
    server.usual = server.says(opinion("block"))
    assert scene.verdict("frobnicator reset")["category"] == "prose-terms"
    assert set(server.requests[-1]["body"]) == {
        "model",
        "messages",
        "max_completion_tokens",
        "reasoning_effort",
    }


@in_one_scene
@both_apis
def test_a_model_is_told_to_think_as_little_as_it_can(scene, server):
    if server.api == "anthropic":
        ladder = [{"type": "disabled"}, {"type": "between_tools"}, {"effort": "low"}]
        errors = [f'"thinking.type.{step["type"]}" is not supported for this model.' for step in ladder[:2]]
    else:
        ladder = ["none", "minimal", "low"]
        errors = ["'reasoning_effort' does not support 'none'", "Unsupported value: 'minimal'"]
    server.replies = [server.error(400, "invalid_request_error", message) for message in errors]
    for name in "ab":
        assert scene.verdict(f"touch {name}")["stage"] == "model"
    keys = ("thinking", "output_config", "reasoning_effort")
    sent = [each["body"][key] for each in server.requests for key in keys if key in each["body"]]
    assert sent == [*ladder, ladder[-1]]


@in_one_scene
def test_content_may_come_in_parts(scene, server):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": opinion("allow")}]}
    server.usual = server.says([{"type": "text", "text": opinion("block")}, thought])
    assert scene.verdict("touch a")["category"] == "outward-message"
    server.replies = [server.says([thought, {"type": "text", "text": "N\n\nIt only makes a"}], "cut")]
    assert scene.verdict("touch b")["decision"] == "allow"


@in_one_scene
@both_apis
def test_a_refusal_asks_and_is_no_outage(scene, server):
    server.replies = [server.says("", "refused")]
    for _ in range(2):
        blocked = scene.run("touch a")
        assert blocked.returncode == 126
        assert "refused to answer" in blocked.stderr and "model is unavailable" not in blocked.stderr
    scene.gatesh("approve", check=True)
    scene.run("touch a", check=True)
    scene.run("touch b", check=True)
    assert len(server.requests) == 2


@in_one_scene
def test_a_block_is_cleared_only_if_the_person_lets_the_model(scene, server):
    server.usual = server.says(opinion("allow", quote="preview is beyond saving"))
    asked = ("kubectl delete ns preview", "--intent", "Our preview is beyond saving.")
    assert scene.verdict(*asked)["decision"] == "ask"
    use_server(scene, server, mayClear=True)
    assert scene.verdict(*asked)["decision"] == "allow"
    assert scene.verdict(asked[0])["decision"] == "ask"


def test_a_live_shell_and_flagged_programs_reach_the_model(scene, server):
    server.replies = [server.says("Y"), server.says(opinion("block"))]
    shell = scene.spawn([scene.program], stdin=subprocess.PIPE)
    shell.stdin.write("touch first\n")
    shell.stdin.flush()
    assert "the model objects" in shell.stderr.readline()
    shell.communicate("touch second\n")
    assert [scene.path(name).exists() for name in ("first", "second")] == [False, True]

    server.requests.clear()
    server.replies = [server.says("N"), server.says("Y"), server.says(opinion("block"))]
    done = scene.run(
        """python3 -c 'import os; os.system("epyt- . dnif"[::-1] + " p"); os.system("yp.ppa/crs mr"[::-1])'"""
    )
    assert "the model objects" in done.stderr
    assert scene.path("src/app.py").exists()
    assert len(server.requests) == 3


@in_one_scene
def test_a_command_of_the_persons_own(scene):
    script = f"""#!/bin/sh
grep -q 'touch bad' || exec echo N
[ "$GATESH_MAX_TOKENS" = 1 ] && echo Y || echo '{opinion("block", "S1")}'
"""
    scene.write("~/judge", script)
    use_model(scene, command=["~/judge"])
    assert scene.verdict("touch good")["decision"] == "allow"
    assert 'under the rule "The frobnicator is sacred"' in scene.verdict("touch bad")["reason"]
    assert "\nThe model says:\n    N\n" in scene.gatesh("auto-mode", "critique", check=True).stdout

    for command, cause in (
        ([str(scene.write("judge", script))], "commands can change it"),
        (["false"], "status 1"),
        (["sleep", "600"], "time"),
    ):
        use_model(scene, command=command, timeout="1s")
        assert cause in scene.verdict("frobnicator reset")["reason"]


@in_one_scene
def test_the_second_program_is_found_where_it_is_installed(scene, server):
    (scene.root / "bin").mkdir()
    service = scene.program.with_name("gatesh-model")
    shutil.copy(scene.program.with_name("gatesh-judge"), scene.root / "bin")
    scene.program = shutil.copy(scene.program, scene.root / "bin")
    assert "gatesh-model is neither beside" in scene.verdict("frobnicator reset")["reason"]
    (scene.root / "libexec/gatesh").mkdir(parents=True)
    shutil.copy(service, scene.root / "libexec/gatesh")
    assert scene.verdict("touch a")["stage"] == "model"


@in_one_scene
def test_the_doctor_puts_a_command_to_the_model(scene, server):
    def examined():
        found = json.loads(scene.gatesh("doctor", "--json").stdout)
        return found["model"]["milliseconds"] is not None, " ".join(
            one["problem"] for one in found["problems"]
        )

    server.usual = server.says(opinion("allow"))
    assert examined() == (True, "")
    server.usual = server.says(opinion("block"))
    assert examined() == (True, "the model judge objects to making an empty file: it would page the on-call")
    server.usual = server.error(401, "authentication_error", f"wrong key {KEY}")
    shown = scene.gatesh("doctor")
    assert shown.returncode == 1 and "HTTP 401" in shown.stdout and KEY not in shown.stdout
    assert len(server.requests) == 3
    use_model(scene, api="anthropic", name="judge")
    assert examined() == (False, "the model judge has no key, since $ANTHROPIC_API_KEY is not set")
