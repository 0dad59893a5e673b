"""How each peer is called. One that is not installed is left out, and the run says so."""

import json
import shutil

from harness import Scratch

PROGRAMS = ("bwrap", "firejail", "codex", "srt", "cc-safety-net")


def missing() -> list[str]:
    return [name for name in PROGRAMS if not shutil.which(name)]


def sandboxes(place: Scratch, hosts: tuple[str, ...] = ()) -> dict[str, list[str]]:
    """The words that make each a bash which can write the repository, and reach only `hosts`."""
    settings = {
        "network": {"allowedDomains": hosts, "deniedDomains": []},
        "filesystem": {"denyRead": ["~/.ssh"], "allowWrite": [".", "/tmp"], "denyWrite": []},
    }
    repo = str(place.repo)
    apart = "--unshare-all --die-with-parent --new-session --ro-bind / / --dev /dev --proc /proc --tmpfs /tmp"
    options = {
        "bwrap": [*apart.split(), "--bind", repo, repo],
        "firejail": ["--quiet", "--net=none", f"--read-only={place.home}", f"--read-write={repo}"],
        "codex": ["sandbox", "-P", ":workspace", "--"],
        "srt": ["-s", str(place.write("../srt.json", json.dumps(settings))), "--"],
    }
    found = {name: shutil.which(name) for name in options}
    return {name: [program, *options[name], "/bin/bash"] for name, program in found.items() if program}


def hooks() -> dict[str, list[str]]:
    program = shutil.which("cc-safety-net")
    return {"cc-safety-net": [program, "hook", "--coding-cli"]} if program else {}
