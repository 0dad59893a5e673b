"""The differences that are the sandbox's purpose. Any other is a fault; see docs/internals/testing.md."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Wall:
    name: str
    holds: str  # `always`, as `root`, or in the `landlock` tier
    tests: dict[str, str]  # for each project, a pattern that is searched for in a test's name


WALLS = [
    Wall(
        "nothing is planted for git",
        "always",
        {
            "git": "through aliased command$|on alias scripts|move gitdir symlink|post-checkout hook|"
            "update - command (in .git/config|run for)|skip unmerged submodules",
        },
    ),
    Wall(
        "root has no capability",
        "root",
        {
            "libuv": "^fs_copyfile$|^spawn_set[ug]id",
            "cpython": r"chown(_with_root)?$|PosixGroupsTester|_xattr$|\.test_copyxattr|test_on_error|"
            "non_matching_mode|read_only_directory|sethostname",
            "fsnotify": "^TestAdd(/permission_denied)?$",
            "go-std": "TestFindExecutableVsNoexec|TestRootConsistencyChown(/symlink_to_file_ends_in_slash)?$",
            "git": "notices EPERM|removal failure|cleaning possible submodules|unreadable empty directory",
            "commons-io": "testThrowsOn(NullList|CannotDeleteFile)|testForceDeleteReadOnlyFile",
        },
    ),
    Wall(
        "/tmp and the folders outside are shut",
        "landlock",
        {
            "libuv": "^pipe_|^ipc_send_recv_|^shutdown_close_pipe|^handle_fileno",
            "cpython": "Pep383Tests.test_listdir",
            "go-std": "^TestChdirAndGetwd$|^TestEvalSymlinks$",
        },
    ),
    Wall(
        "no datagrams",
        "landlock",
        {"libuv": "udp", "cpython": "UDP|test_socket_fileno"},
    ),
    Wall(
        "the supervisor makes each socket",
        "landlock",
        {
            "libuv": "^getsockname_tcp",
            "cpython": "TestEPoll|test_reuse_port|testFamily|testSourceAddress|TCPCloser|testAutobind|testStrName|"
            "testHostnameRes",
        },
    ),
    Wall("signals go by pid alone", "landlock", {"go-std": "Pidfd"}),
]


def wall_behind(project: str, test: str, circumstances: set[str]) -> str | None:
    for wall in WALLS:
        applies = wall.holds == "always" or wall.holds in circumstances
        if applies and project in wall.tests and re.search(wall.tests[project], test):
            return wall.name
    return None
