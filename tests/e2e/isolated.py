"""Runs Python in new PID, network and mount namespaces, where no test can see the machine's own.

usage: isolated.py ARGUMENT...
"""

import os
import shlex
import signal
import sys
from pathlib import Path

import claude_code
import outside
from scene import PROJECT, SYSTEM_PATH

MARK = "GATESH_TESTS_ISOLATED"


def network_commands():
    commands = ["ip link set lo up", "echo 0 >/proc/sys/net/ipv4/ip_unprivileged_port_start"]
    return commands + [f"ip address add {one} dev lo" + " nodad" * (":" in one) for one in outside.ADDRESSES]


def system_file_commands():
    """Covers some of the system's files with ones that the tests may write."""
    texts = {
        "/etc/hosts": outside.HOSTS,
        "/etc/resolv.conf": f"nameserver {outside.NAME_SERVER}\n",
        "/etc/passwd": Path("/etc/passwd").read_text(),
    }
    return [
        f"f=$(mktemp) && MADE+=($f) && printf %s {shlex.quote(text)} >$f && chmod 644 $f && mount --bind $f {path}"
        for path, text in texts.items()
    ]


def home_commands():
    """Puts an empty /home over the machine's. Only homes that hold something that the tests need show."""
    homes = Path("/home").resolve()
    needed = [PROJECT, ".", sys.prefix, sys.executable, os.environ.get("GATESH", "."), claude_code.PROGRAM]
    paths = [form(Path(path)) for path in needed for form in (Path.absolute, Path.resolve)]
    commands = ["new=$(mktemp -d)", "mount -n -t tmpfs -o mode=755 homes $new"]
    for name in {path.relative_to(homes).parts[0] for path in paths if homes in path.parents}:
        name = shlex.quote(name)
        commands += [f"mkdir $new/{name}", f"mount -n --rbind /home/{name} $new/{name}"]
    return [*commands, "mount -n --move $new /home", "rmdir $new"]


def client_commands():
    """`install` and `doctor` drive the client on PATH, which must never be the machine's own."""
    found = {
        path.resolve()
        for path in (Path(folder, "claude") for folder in SYSTEM_PATH.split(":"))
        if path.is_file()
    }
    return [f"mount -n --bind /dev/null {shlex.quote(str(path))}" for path in found]


def become_python(arguments):
    # An ordinary user needs capabilities for the set-up, and must not keep them.
    as_user = os.geteuid() != 0
    unshare = ["unshare", "--pid", "--fork", "--kill-child", "--mount-proc", "--net"]
    unshare += ["--map-current-user", "--keep-caps"] if as_user else []
    drop = "setpriv --ambient-caps=-all --inh-caps=-all" if as_user else ""
    set_up = " && ".join(network_commands() + system_file_commands() + client_commands() + home_commands())
    # The shell stays as PID 1, to reap what the tests leave behind.
    script = f"""trap 'rm -f "${{MADE[@]}}"' EXIT
        set_up() {{ {set_up}; }}; PATH=$PATH:/usr/sbin:/sbin set_up && {drop} "$@"; exit"""
    command = [*unshare, "bash", "-c", script, "tests", sys.executable, *arguments]
    # Under nohup or in the background these are ignored, and gatesh passes that on to its commands.
    for number in signal.SIGHUP, signal.SIGINT, signal.SIGQUIT:
        signal.signal(number, signal.SIG_DFL)
    os.execvpe("unshare", command, os.environ | {MARK: "1"})


if __name__ == "__main__":
    become_python(sys.argv[1:])
