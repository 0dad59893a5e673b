"""The differences that are the sandbox's purpose. docs/testing.md explains each wall; any other is a fault."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Wall:
    name: str
    holds: str  # `always`, as `root`, or in the `landlock` tier
    tests: dict[str, str]  # for each project, a pattern that is searched for in a test's name


WALLS: list[Wall] = []


def wall_behind(project: str, test: str, circumstances: set[str]) -> str | None:
    for wall in WALLS:
        applies = wall.holds == "always" or wall.holds in circumstances
        if applies and project in wall.tests and re.search(wall.tests[project], test):
            return wall.name
    return None
