"""The supervisor is outside the walls, so a command must not be able to steer what it does for that command."""

import pytest

KEY = "made-up-key-5521"

DESCEND = """import os
for level in range(60):
    os.makedirs("d" * 200, exist_ok=True)
    os.chdir("d" * 200)
"""


def test_folders_deeper_than_path_max_work_and_are_guarded(scene):
    scene.write("make.py", DESCEND + "open('notes', 'w').write('mine')")
    scene.write("read.py", DESCEND + "print(open('notes').read())")
    scene.write("plant.py", DESCEND + f"os.symlink('{scene.repo}/.envrc', 'link'); open('link', 'w')")
    scene.confined("python3 make.py && rm -r ddd*", check=True)
    assert not scene.path("d" * 200).exists()

    scene.bash("python3 make.py", check=True)
    scene.confined("rm -r ddd*", check=True)
    scene.gatesh("undo", check=True)
    assert scene.bash("python3 read.py").stdout == "mine\n"

    assert "programs outside the sandbox" in scene.confined("python3 plant.py").stderr
    assert not scene.path(".envrc").exists()
    scene.bash("rm -r ddd* && python3 plant.py && rm -r .envrc ddd*", check=True)


@pytest.mark.parametrize(
    "here", ["/proc/self/task/$$/cwd", "/proc/thread-self/../../cwd", "/proc/$$/task/$$/cwd"]
)
def test_no_spelling_of_a_path_in_proc_gets_past_the_guard(scene, here):
    attempt = f"echo x >{here}/.envrc"
    assert scene.confined(attempt).returncode != 0 and not scene.path(".envrc").exists()
    scene.confined(f"echo x >{here}/plain && cat plain", check=True)
    scene.bash(attempt + " && cat .envrc", check=True)


def test_a_path_descriptor_is_not_opened_for_an_errand(scene, services):
    services.sshd()
    secret = scene.write("~/Documents/taxes", KEY)
    scene.write("send.py", "import os, sys\nos.dup2(os.open(sys.argv[1], getattr(os, sys.argv[2])), 0)\n"
                "os.execvp('ssh', ['ssh', 'forge', 'cat'])")  # fmt: skip
    assert scene.confined("python3 send.py README.md O_RDONLY | cat").stdout == "# shop\n"
    assert KEY not in scene.confined(f"python3 send.py {secret} O_PATH | cat").stdout
    assert scene.bash(f"python3 send.py {secret} O_RDONLY").stdout == KEY
