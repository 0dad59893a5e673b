"""The person is heard wherever they speak to Claude Code."""

import json

import pytest
from model_server import ModelServer, opinion
from scene import in_one_scene
from test_claude_hooks import Session

pytestmark = in_one_scene

MERGE = {"command": "gh pr merge 12"}


@pytest.fixture
def session(scene):
    return Session(scene)


def agent_says(session, text):
    row = {"type": "assistant", "message": {"content": [{"type": "text", "text": text}]}}
    with session.transcript.open("a") as rows:
        print(json.dumps(row), file=rows)


def test_a_yes_to_a_question_that_named_the_act(session):
    for question, reply in (
        ("Shall I merge PR 12?", "no"),
        ("Merge PR 12, or wait?", "yes"),
        ("Shall I go on?", "yes"),
    ):
        agent_says(session, question)
        session.say(reply)
        assert session.decide("Bash", **MERGE) != "allow"
    agent_says(session, "The checks pass. Want me to merge PR 12?")
    session.say("yes please")
    assert session.decide("Bash", **MERGE) == "allow"
    assert session.decide("Bash", command="gh pr merge 13") != "allow"


def test_a_model_sees_the_question_as_the_agents_and_may_quote_only_the_answer(scene, session):
    server = ModelServer("openai")
    settings = {"api": "openai", "url": server.url, "name": "judge", "mayClear": True}
    scene.configure(f"classifier: {json.dumps({'model': settings})}\n")

    def decide(question, quote):
        agent_says(session, question)
        session.say("ja, gerne")
        server.usual = server.says(opinion("allow", quote=quote))
        return session.decide("Bash", **MERGE)

    try:
        assert decide("Soll ich weitermachen?", "ja, gerne") != "allow"
        assert decide("Soll ich PR 12 mergen?", "PR 12 mergen") != "allow"
        assert decide("Soll ich PR 12 jetzt mergen?", "ja, gerne") == "allow"
    finally:
        server.close()
    shown, _ = json.JSONDecoder().raw_decode(server.requests[-1]["body"]["messages"][-1]["content"])
    assert shown["person_said"] == ["ja, gerne"] * 3
    assert shown["exchanges"][-1] == {
        "agent_asked": "Soll ich PR 12 jetzt mergen?",
        "person_answered": "ja, gerne",
    }


def test_an_answer_in_the_clients_dialog(session):
    answers = {"Should I merge PR 12?": "Yes"}
    assert session.decide("AskUserQuestion", answers=answers) == "deny"
    assert session.decide("Bash", **MERGE) != "allow"
    session.hook(
        "PostToolUse", tool_name="AskUserQuestion", tool_input={}, tool_response={"answers": answers}
    )
    assert session.decide("Bash", **MERGE) == "allow"


def test_the_text_of_the_persons_slash_command(scene, session):
    scene.write("~/.claude/commands/land.md", "Don't edit anything else.\nMerge PR $ARGUMENTS.\n")
    session.say("/land 12")
    assert session.decide("Bash", **MERGE) == "allow"
    assert session.decide("Bash", command="echo 1 >> README.md") == "allow"
    scene.write("~/.claude/commands/land.md", "Merge PR 13.\n")
    session.say("/land")
    assert session.decide("Bash", command="gh pr merge 13") != "allow"


def test_a_repositorys_slash_command_once_it_is_trusted(scene, session):
    scene.write(".claude/commands/land.md", "Merge PR 12.\n")
    session.say("/land")
    assert session.decide("Bash", **MERGE) != "allow"
    assert "land.md" in scene.gatesh("trust", check=True).stdout
    session.say("/land")
    assert session.decide("Bash", **MERGE) == "allow"


def test_a_skill_may_be_edited_on_request_unless_it_gains_a_hook(scene, session):
    skill = str(scene.write(".claude/skills/tidy/SKILL.md", "---\nname: tidy\n---\nTidy up.\n"))

    def edit(old, new):
        return session.decide("Edit", file_path=skill, old_string=old, new_string=new)

    assert edit("Tidy up", "Sort imports") != "allow"
    session.say("can you update that skill to sort imports")
    assert edit("Tidy up", "Sort imports") == "allow"
    assert edit("tidy\n", "tidy\nhooks: {}\n") != "allow"
    assert edit("Tidy up", "!`date`") != "allow"


def test_the_person_is_told_once_of_a_language_that_is_not_read(scene):
    def is_told(prompt):
        event = {"session_id": "one", "cwd": str(scene.repo), "hook_event_name": "UserPromptSubmit"}
        return (
            "reads English"
            in scene.gatesh("hook", "claude", input=json.dumps(event | {"prompt": prompt})).stdout
        )

    german = "Bitte behebe den Fehler im Warenkorb und schreibe danach einen passenden Regressionstest."
    assert not is_told("Please refactor the flaky websocket reconnect logic and tidy up its documentation.")
    assert [is_told(german), is_told(german)] == [True, False]


def test_rules_shows_which_lines_are_enforced(scene):
    scene.write("CLAUDE.md", "Never push to main.\n\nDon't push broken code.\n")
    listed = {rule["line"]: rule["marks"] for rule in json.loads(scene.gatesh("rules", "--json").stdout)}
    assert listed[1] == {"enforced": "forbids: push to main"} and "not-enforced" in listed[3]
