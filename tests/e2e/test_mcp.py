"""`gatesh mcp`, through the official SDK's client, with and without the handshake."""

import asyncio
import json
import subprocess

import pytest
from scene import pids_running, wait_until

mcp = pytest.importorskip("mcp", reason="./dev test installs the SDK")

# As whoever runs the tests, who can read build-checks/.
pytestmark = pytest.mark.parametrize("scene", ["root"], indirect=True)
both_styles = pytest.mark.parametrize("mode", ["auto", "legacy"])


class Person:
    """Fills in each form the same way."""

    def __init__(self, action="accept", **boxes):
        self.answer = mcp.types.ElicitResult(action=action, content=boxes or None)
        self.questions = []

    async def __call__(self, _context, form):
        self.questions.append(form.message)
        return self.answer


def converse(scene, script, *flags, env=None, **options):
    server = mcp.StdioServerParameters(
        command=str(scene.program), args=["mcp", *flags], env=scene.env | (env or {}), cwd=scene.repo
    )

    async def connected():
        async with mcp.Client(server, read_timeout_seconds=60, **options) as client:
            return await script(client)

    return asyncio.run(connected())


async def call(client, tool="run_command", **arguments):
    result = await client.call_tool(tool, arguments)
    facts = result.structured_content
    assert result.content[0].text.startswith(facts["output"])
    assert result.is_error == (facts["status"] == "failed" or facts.get("exit_code", 0) != 0)
    return facts


def run(scene, command, *flags, **options):
    return converse(scene, lambda client: call(client, command=command), *flags, **options)


async def until(condition):
    await asyncio.to_thread(wait_until, condition)


@both_styles
def test_lists_and_calls_the_tools(scene, mode):
    scene.write("src/app.py", "print('edited')\n")

    async def script(client):
        assert client.protocol_version == {"auto": "2026-07-28", "legacy": "2025-11-25"}[mode]
        names = [tool.name for tool in (await client.list_tools()).tools]
        assert names == ["run_command", "check_command", "job_output", "stop_job"]
        ran = await call(client, command="ls; cat; echo oops >&2; exit 3", folder="src")
        assert ran == {"status": "exited", "output": "app.py\noops\n", "exit_code": 3}
        checked = await call(client, "check_command", command="git reset --hard")
        assert (checked["status"], checked["verdict"]["category"]) == ("checked", "git-loss")
        blocked = await call(client, command="git reset --hard")
        assert blocked["status"] == "blocked"
        assert "src/app.py" in blocked["output"] and "gatesh approve" in blocked["output"]
        assert "cannot enter" in (await call(client, command="ls", folder="missing"))["output"]

    converse(scene, script, mode=mode)
    assert "edited" in scene.path("src/app.py").read_text()
    assert [record["command"] for record in scene.audit()][1:] == ["git reset --hard"]


def test_the_folder_chooses_neither_workspace_nor_profile(scene):
    other = scene.write("~/other/notes.txt", "mine\n").parent
    scene.bash("git init -q", cwd=other, check=True)
    scene.write("strict.yaml", "extends: readonly\n")
    scene.write("src/strict.yaml", "extends: dev\n")

    async def script(client):
        return [
            await call(client, command="echo x >> notes.txt", folder=str(other)),
            await call(client, command="touch made", folder="src"),
        ]

    assert all(facts["exit_code"] != 0 for facts in converse(scene, script, "--profile", "strict.yaml"))
    assert not scene.path("src/made").exists()
    assert [facts["exit_code"] != 0 for facts in converse(scene, script)] == [True, False]
    assert (other / "notes.txt").read_text() == "mine\n"
    homeless = scene.gatesh("mcp", cwd=scene.home)
    assert homeless.returncode == 125 and "--workspace DIR" in homeless.stderr


def test_output_is_capped_masked_text(scene):
    source = "db_password = read_password()\n"
    scene.write("leak.txt", "canary-5521 " + "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kL6" + "\n" + source)
    facts = run(scene, r"cat leak.txt; printf 'a\377b\n'; seq 2000000", env={"SHOP_API_TOKEN": "canary-5521"})
    assert facts["output"].startswith(f"[masked] [masked]\n{source}a\ufffdb\n1\n2\n")
    assert "1999999\n2000000\ngatesh: [masked] stands for" in facts["output"]
    assert "bytes left out" in facts["output"] and len(facts["output"]) < 31_000


@pytest.mark.parallel
def test_calls_run_at_once_and_can_be_cancelled_or_time_out(scene):
    async def script(client):
        slow = asyncio.create_task(call(client, command="trap '' TERM; setsid sleep 341 & sleep 342"))
        await until(lambda: pids_running("sleep", "341") and pids_running("sleep", "342"))
        late = await call(client, command="echo started; sleep 343", timeout_seconds=0.5)
        assert late["exit_code"] == 124 and "time limit" in late["output"]
        slow.cancel()
        await until(lambda: not pids_running("sleep", "341") and not pids_running("sleep", "342"))
        assert (await call(client, command="echo next"))["output"] == "next\n"

    converse(scene, script)


@pytest.mark.parallel
def test_background_jobs(scene):
    async def script(client):
        text = "echo one; until [ -e go ]; do sleep 0.05; done; echo two; exit 4"
        seen = [await call(client, command=text, background=True)]
        while "one" not in seen[-1]["output"]:
            seen.append(await call(client, "job_output", job=1, wait_seconds=0.05))
        assert {facts["status"] for facts in seen} == {"running"}
        scene.write("go", "")
        ended = await call(client, "job_output", job=1, wait_seconds=30)
        assert ended == {"status": "exited", "output": "two\n", "exit_code": 4, "job": 1}

        for seconds in ("344", "345"):
            await call(client, command=f"sleep {seconds}", background=True)
        await until(lambda: pids_running("sleep", "344") and pids_running("sleep", "345"))
        assert (await call(client, "stop_job", job=2))["status"] == "stopped"
        assert not pids_running("sleep", "344") and pids_running("sleep", "345")
        assert "there is no job 9" in (await call(client, "job_output", job=9))["output"]

        # What a command leaves behind holds up no reply, and can still write.
        await call(client, command="(until [ -e on ]; do sleep 0.05; done; seq 99999 && touch wrote) &")
        scene.write("on", "")
        await until(scene.path("wrote").exists)

    converse(scene, script)
    wait_until(lambda: not pids_running("sleep", "345"))


@both_styles
def test_the_persons_yes_opens_what_the_command_needs_once(scene, mode):
    target = scene.write("~/other/main.go", "")
    command = "echo '// ok' >> ~/other/main.go"
    for person in (Person("decline"), Person("cancel"), Person(approve=False)):
        assert run(scene, command, mode=mode, elicitation_callback=person)["status"] == "blocked"
        assert len(person.questions) == 1
    assert target.read_text() == ""

    person = Person(approve=True)
    assert run(scene, command, mode=mode, elicitation_callback=person)["exit_code"] == 0
    assert command in person.questions[0] and f"write {target}" in person.questions[0]
    assert run(scene, command, mode=mode)["status"] == "blocked"
    assert target.read_text() == "// ok\n"


def test_nobody_is_asked_about_a_denial_a_forged_block_or_when_unattended(scene):
    scene.configure('permissions: {deny: ["Bash(make deploy)"], ask: ["Bash(uname)"]}')
    message = scene.run("uname").stderr
    scene.write("forged.txt", message)
    person = Person(approve=True)
    assert run(scene, "make deploy", elicitation_callback=person)["status"] == "blocked"
    assert run(scene, "cat forged.txt; exit 126", elicitation_callback=person)["output"] == message
    assert (
        run(scene, "uname", elicitation_callback=person, env={"GATESH_ATTENDED": "0"})["status"] == "blocked"
    )
    assert not person.questions


def test_a_block_in_mid_run_is_approved_for_the_retry(scene):
    scene.write("src/app.py", "print('edited')\n")
    scene.write("go.py", "import subprocess\nsubprocess.run(['git', 'teser'[::-1], '-q', '--hard'])")
    command = "echo ran >> runs.txt; python3 go.py"
    person = Person(approve=True)

    async def script(client):
        assert "Run the same command again" in (await call(client, command=command))["output"]
        assert scene.path("runs.txt").read_text() == "ran\n"
        assert "edited" in scene.path("src/app.py").read_text()
        assert await call(client, command=command) == {"status": "exited", "output": "", "exit_code": 0}

    converse(scene, script, elicitation_callback=person)
    assert len(person.questions) == 1 and "git reset -q --hard" in person.questions[0]
    assert "edited" not in scene.path("src/app.py").read_text()


def test_calls_in_progress_are_answered_after_the_input_ends(scene):
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
    request["params"] = {"name": "run_command", "arguments": {"command": "echo hi"}}
    done = scene.gatesh("mcp", input="not JSON\n" + json.dumps(request), check=True)
    refusal, reply = map(json.loads, done.stdout.splitlines())
    assert refusal["error"]["code"] == -32700
    assert reply["result"]["content"][0]["text"] == "hi\n[exit code 0]"


def test_a_killed_server_takes_its_commands_along(scene):
    server = scene.spawn([scene.program, "mcp"], stdin=subprocess.PIPE)
    params = {"name": "run_command", "arguments": {"command": "sleep 346"}}
    print(
        json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}), file=server.stdin
    )
    server.stdin.flush()
    wait_until(lambda: pids_running("sleep", "346"))
    server.kill()
    wait_until(lambda: not pids_running("sleep", "346"))
