"""A home folder with a repository in it, and ways to run commands there with and without gatesh."""

import json
import os
import re
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest
import sanitizers
from copies import refusing_script

PROJECT = Path(__file__).resolve().parents[2]
SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"
ORDINARY_USER = 61234
BYPASS = ("--mode", "bypassPermissions")
OFFER = re.compile(r" If the person wants this, they can run: gatesh approve ([0-9a-f]{4})\b")

# For what does not depend on the tier, or on who runs it.
in_one_scene = pytest.mark.parametrize("scene", ["user"], indirect=True)


def without_offers(text):
    return OFFER.sub("", text)


def offered_id(done):
    """The id under which a command that failed can be approved."""
    found = OFFER.findall(done.stderr)
    assert done.returncode != 0 and found, done.stderr
    return found[-1]


def wait_until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.02)
    return result


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def pids_running(*words):
    """The processes, in the tests' own PID namespace, with exactly this command line."""
    wanted = "".join(word + "\0" for word in words).encode()
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if path.read_bytes() == wanted:
                found.append(int(path.parent.name))
        except OSError:
            continue
    return found


class Scene:
    """`home` is in /home. `root` is a temporary folder, for what lies elsewhere. The user owns both."""

    def __init__(self, root, home, program, user):
        self.root = root
        if user is not None:
            os.chown(root, user, user)
        self.program = program
        self.user = user
        self.home = home
        self.repo = self.home / "shop"
        self.env = {"HOME": str(self.home), "PATH": SYSTEM_PATH, "LANG": "C.UTF-8"}
        self.started = []
        self.has_namespaces = True
        self.write("~/.gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n")
        self.write("README.md", "# shop\n")
        self.write("src/app.py", "print('shop')\n")
        self.bash("git init -qb main && git add -A && git commit -qm start", check=True)

    def refuse(self, refuser, calls):
        """From now on, gatesh runs where these system calls fail."""
        self.program = self.write(
            self.root / "restricted/gatesh", refusing_script(refuser, self.program, calls)
        )
        self.has_namespaces = "new-namespaces" not in calls

    def path(self, name):
        return self.home / name[2:] if str(name).startswith("~/") else self.repo / name

    def write(self, name, text):
        path = self.path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        if text.startswith("#!"):
            path.chmod(0o755)
        if self.user is not None:
            for owned in (path, *path.parents):
                if owned.is_relative_to(self.root) or owned.is_relative_to(self.home):
                    os.chown(owned, self.user, self.user)
        return path

    def configure(self, text):
        self.write("~/.config/gatesh/config.yaml", text)

    def _options(self, options):
        identity = {} if self.user is None else {"user": self.user, "group": self.user, "extra_groups": []}
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        if "input" not in options:
            streams["stdin"] = subprocess.DEVNULL
        usual = {"cwd": self.repo, "text": True, "start_new_session": True} | streams | identity
        return usual | options | {"env": self.env | options.get("env", {})}

    def execute(self, argv, check=False, **options):
        done = subprocess.run([str(word) for word in argv], **self._options({"timeout": 45} | options))
        # A gatesh inside the sandbox cannot reach the file of reports.
        assert not sanitizers.SUMMARY.search(f"{done.stdout}{done.stderr}"), (done.stdout, done.stderr)
        assert not check or done.returncode == 0, (argv, done.returncode, done.stdout, done.stderr)
        return done

    def spawn(self, argv, **options):
        self.started.append(subprocess.Popen([str(word) for word in argv], **self._options(options)))
        return self.started[-1]

    def bash(self, command, **options):
        """Without gatesh."""
        return self.execute(["bash", "-c", command], **options)

    def gatesh(self, *words, **options):
        return self.execute([self.program, *words], **options)

    def run(self, command, *flags, **options):
        return self.gatesh(*flags, "-c", command, **options)

    def verdict(self, command, *flags, **options):
        """What the gate would say. Nothing runs."""
        return json.loads(self.gatesh("check", "--json", *flags, "-c", command, **options).stdout)

    def confined(self, command, *flags, **options):
        """With only the sandbox in the way: the gate is bypassed, and cannot see what would earn a grant."""
        hidden = {"HIDDEN_COMMAND": command.encode().hex()} | options.pop("env", {})
        reveal = 'eval "$(sed "s/../\\\\\\\\x&/g" <<<"$HIDDEN_COMMAND" | xargs -0 printf %b)"'
        done = self.run(reveal, *BYPASS, *flags, env=hidden, **options)
        assert "Nothing ran" not in (done.stderr or ""), done.stderr
        return done

    def start(self, command, *flags, **options):
        return self.spawn([self.program, *flags, "-c", command], **options)

    def sandboxes(self, **options):
        return json.loads(self.gatesh("ps", "--json", check=True, **options).stdout)

    def audit(self):
        lines = (self.home / ".local/state/gatesh/audit.jsonl").read_text().splitlines()
        return [json.loads(line) for line in lines]

    def close(self):
        for process in self.started:
            process.kill()
            process.communicate()
        # Supervisors have no parent to ask, but only this test's can be in our PID namespace.
        for pid in pids_running("gatesh-supervisor") + pids_running("gatesh-model"):
            try:
                os.kill(pid, signal.SIGKILL)
            except ProcessLookupError:
                continue
