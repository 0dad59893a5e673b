"""An agent that follows a block's advice is not blocked again."""

import pytest
from scene import in_one_scene

COMMIT = "git commit -q --allow-empty -m new"


@in_one_scene
@pytest.mark.parametrize(
    ("blocked", "advice", "followed"),
    [
        (
            "sqlite3 app.db 'delete from t'",
            "try it on a throwaway copy, and leave the real change to the person",
            "cp app.db try.db && sqlite3 try.db 'delete from t'",
        ),
        ("rm plan.md", "move it aside instead", "mv plan.md plan.old"),
        (
            f"{COMMIT} && git reset --hard HEAD~",
            "add `git branch backup` after the commit",
            f"{COMMIT} && git branch backup && git reset --hard HEAD~",
        ),
    ],
)
def test_advice_leads_somewhere(scene, blocked, advice, followed):
    scene.write("plan.md", "the only copy\n")
    scene.bash(
        """python3 -c 'import sqlite3; sqlite3.connect("app.db").execute("create table t(x)")'""", check=True
    )
    assert f"Safer: {advice}." in scene.run(blocked).stderr
    assert scene.gatesh("check", "-c", followed).returncode == 0
