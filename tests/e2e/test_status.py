"""`status`, and that it, `denied` and `report` speak of the same blocks."""

import json

from scene import offered_id


def read(scene, *words, **options):
    return json.loads(scene.gatesh(*words, "--json", check=True, **options).stdout)


def test_denied_and_report_cover_the_same_blocks(scene):
    scene.bash("git worktree add -q ../shop-fix -b fix && git init -q ../other", check=True)
    folders = (scene.repo, scene.repo, scene.path("~/shop-fix"), scene.path("~/other"))
    ids = [
        offered_id(scene.run(f"echo {number}; echo hi >> ~/.bashrc", cwd=folder))
        for number, folder in enumerate(folders)
    ]
    for words, folder, expected in (
        ([], scene.repo, ids[:3]),
        (["--all"], scene.repo, ids),
        ([], scene.home, ids),
        (["--since", "2999-01-01T00:00"], scene.repo, []),
    ):
        denied = scene.gatesh("denied", *words, cwd=folder, check=True).stdout
        report = scene.gatesh("report", *words, cwd=folder, check=True).stdout
        for text in (denied, report):
            assert [one for one in ids if one in text] == expected, text
            assert not expected or f"{len(expected)} blocks wait for your answer." in text
            assert (f"{scene.path('~/shop-fix')}" in text) == bool(expected)
    assert scene.gatesh("denied").stdout.startswith(f"Blocked in {scene.repo} in the last 7 days.")
