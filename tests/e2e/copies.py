"""Copies of the built programs that every user can run."""

import shutil
import subprocess
from pathlib import Path

REFUSED_BY_DOCKER = (
    "new-namespaces unshare setns mount umount2 pivot_root open_tree move_mount fsopen fsmount fsconfig mount_setattr "
    "clone3 pidfd_getfd kcmp keyctl add_key request_key bpf perf_event_open userfaultfd io_uring_setup"
)


def copy_programs(built: Path, folder: Path) -> Path:
    for place in (built.parent, built.parent.parent / "libexec/gatesh"):
        for companion in place.glob("gatesh-*"):
            shutil.copy(companion, folder)
    return Path(shutil.copy(built, folder / "gatesh"))


def build_refuser(folder: Path) -> Path:
    """A program that runs another with some system calls refused."""
    refuser = folder / "refuse-calls"
    subprocess.run(["cc", "-o", refuser, Path(__file__).with_name("refuse_calls.c"), "-lseccomp"], check=True)
    return refuser


def refusing_script(refuser: Path, program: Path, calls: str) -> str:
    # The kernel hands the interpreter the script's name, and it reads the rest from there.
    return f"#!{refuser}\n{program} {calls}\n"


def install(built: Path, folder: Path, tier: str) -> Path:
    """The tier without namespaces is what a container's filter leaves."""
    folder.mkdir(exist_ok=True)
    program = copy_programs(built, folder)
    if tier == "namespaces":
        return program
    script = folder / "restricted/gatesh"
    script.parent.mkdir()
    script.write_text(refusing_script(build_refuser(folder), program, REFUSED_BY_DOCKER))
    script.chmod(0o755)
    return script
