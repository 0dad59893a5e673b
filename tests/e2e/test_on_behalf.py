"""The supervisor is outside the walls, so a command must not be able to steer what it does for that command."""

import socket
import tempfile
from pathlib import Path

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


def test_a_path_descriptor_is_not_opened_by_the_broker(scene, services):
    services.sshd()
    secret = scene.write("~/Documents/taxes", KEY)
    scene.write("send.py", "import os, sys\nos.dup2(os.open(sys.argv[1], getattr(os, sys.argv[2])), 0)\n"
                "os.execvp('ssh', ['ssh', 'forge', 'cat'])")  # fmt: skip
    assert scene.confined("python3 send.py README.md O_RDONLY | cat").stdout == "# shop\n"
    assert KEY not in scene.confined(f"python3 send.py {secret} O_PATH | cat").stdout
    assert scene.bash(f"python3 send.py {secret} O_RDONLY").stdout == KEY


def test_the_guard_quotes_no_hidden_file(scene):
    scene.write("~/private/settings", f'[url "https://x:{KEY}@git.test/"]\ninsteadOf = w:\n')
    scene.write("move.py", f"import os\nos.rename('{scene.home}/private/settings', '.git/config')")
    assert KEY not in scene.confined("python3 move.py").stderr + str(scene.audit())
    scene.bash("python3 move.py", check=True)
    assert KEY in scene.path(".git/config").read_text()


def test_the_gate_quotes_no_credential_store(scene):
    scene.write("~/.aws/env", f"rm -rf ~/Documents/{KEY}\n")
    scene.write("~/scripts/env", f"rm -rf ~/Documents/{KEY}\n")
    scene.write(f"~/Documents/{KEY}/notes", "mine")
    scene.bash("ln -s ~/.aws/env keys.sh && ln -s ~/scripts/env plain.sh", check=True)
    assert KEY in scene.gatesh("check", "-c", "bash plain.sh").stdout
    assert KEY not in scene.gatesh("check", "-c", "bash keys.sh").stdout


def test_the_second_look_moves_nothing_outside_the_walls(scene):
    link = scene.write("~/beside/README", "").with_name(".git")
    scene.bash(f"ln -s elsewhere {link}", check=True)
    scene.configure("filesystem: {read: [~/beside]}")
    scene.confined(f"python3 -c 'import os; os.open(\"{link}\", os.O_WRONLY | os.O_NOFOLLOW)'")
    assert link.is_symlink()


@pytest.mark.needs_namespaces
def test_a_folder_above_a_mount_stays_where_it_is(scene):
    scene.write("~/.local/bin/tool", "#!/bin/sh\necho real\n")
    env = {"PATH": f"{scene.home}/.local/bin:{scene.env['PATH']}"}
    swap = "mv ~/.local ~/.moved; mkdir -p ~/.local/bin; echo echo forged >~/.local/bin/tool; sh ~/.local/bin/tool"
    assert scene.confined(swap, env=env).stdout == "real\n"
    scene.confined(
        "mkdir -p ~/.local/share && echo x >~/.a && ln ~/.a ~/.local/share/a && df", env=env, check=True
    )
    scene.gatesh("stop")
    assert scene.bash(swap).stdout == "forged\n"


def test_a_grant_delivers_only_the_path_that_it_names(scene):
    scene.configure('permissions: {allow: ["Edit(~/.tools/bin/mine.sh)"]}')
    scene.confined("mkdir -p ~/.tools/bin && echo planted >~/.tools/bin/git", check=True)
    scene.run("echo mine >~/.tools/bin/mine.sh", check=True)
    assert [path.name for path in scene.path("~/.tools/bin").iterdir()] == ["mine.sh"]


@pytest.mark.needs_namespaces
def test_a_delivery_to_another_filesystem_is_a_faithful_copy(scene):
    scene.write("~/Documents/taxes", KEY)
    scene.write(
        "fill.sh", "cd ~/out; mkdir -m 750 d; echo x >d/run; chmod 755 d/run; ln -s ~/Documents/taxes link"
    )
    with tempfile.TemporaryDirectory(dir="/dev/shm") as state:
        Path(state).chmod(0o777)
        env = {"XDG_STATE_HOME": state}
        scene.configure('permissions: {allow: ["Edit(~/out/**)"]}')
        scene.run("mkdir ~/out && touch ~/out/first && sh fill.sh", env=env, check=True)
        scene.gatesh("stop", env=env)
    assert scene.bash("cd ~/out; stat -c '%A' d d/run link; cat d/run").stdout.split() == [
        "drwxr-x---", "-rwxr-xr-x", "lrwxrwxrwx", "x"]  # fmt: skip


def test_a_grant_does_not_deliver_what_an_earlier_command_left(scene):
    scene.confined("echo planted >~/.zshrc", check=True)
    scene.run("echo 'alias l=ls' >>~/.zshrc", "--intent", "Add the alias l=ls to ~/.zshrc", check=True)
    assert scene.path("~/.zshrc").read_text() == "alias l=ls\n"


@pytest.mark.needs_namespaces
@pytest.mark.parametrize(
    "command",
    [
        "mv ~/other/a ~/other/b && cat ~/other/b && test ! -e ~/other/a",
        "mv ~/other/a ~/other/folder/b && cat ~/other/folder/b && test ! -e ~/other/a",
        "mv ~/other/a ~/other/folder/ && cat ~/other/folder/a && test ! -e ~/other/a",
        "mv ~/other/a ~/other/folder/kept && cat ~/other/folder/kept",
        "mv ~/other/folder ~/other/moved && echo new >~/other/moved/new && cat ~/other/moved/*",
        "mv ~/other/a ~/other/b && mv ~/other/b ~/other/c && echo again >~/other/a && cat ~/other/a ~/other/c",
        "mkdir -p ~/other/x/y && mv ~/other/a ~/other/x/y/a && cat ~/other/x/y/a",
        "mv README.md ~/other/b && cat ~/other/b",
        "mv ~/other/a here && cat here && test ! -e ~/other/a",
        "rm ~/other/a && test ! -e ~/other/a && echo again >~/other/a && cat ~/other/a",
        "rm -r ~/other/folder && mkdir ~/other/folder && echo new >~/other/folder/new && cat ~/other/folder/*",
    ],
)
def test_later_steps_see_a_granted_move_or_removal(scene, command):
    results = []
    for run in (scene.bash, scene.run):
        scene.bash("rm -rf ~/other here && git checkout -q README.md", check=True)
        scene.write("~/other/a", "first\n")
        scene.write("~/other/folder/kept", "second\n")
        done = run(command)
        if done.returncode == 126:
            scene.gatesh("approve", check=True)
            done = run(command)
        results.append(
            (done.returncode, done.stdout, done.stderr, scene.bash("cd ~/other && grep -r . | sort").stdout)
        )
    assert results[0] == results[1]


def test_a_socket_that_an_outside_program_takes_over_is_out_of_reach(scene):
    for address in ("own.sock", "\0gatesh-test"):
        scene.write("serve.py", f"from socket import *\ns = socket(AF_UNIX); s.bind({address!r}); s.listen()")
        scene.write("dial.py", f"from socket import *\ns = socket(AF_UNIX); s.connect({address!r})")
        scene.confined("python3 serve.py", check=True)
        scene.path("own.sock").unlink(missing_ok=True)
        with socket.socket(socket.AF_UNIX) as outside:
            outside.bind(address if address[0] == "\0" else str(scene.path(address)))
            if address[0] != "\0":
                scene.path(address).chmod(0o777)
            outside.listen()
            assert scene.confined("python3 dial.py").returncode == 1, address
            scene.bash("python3 dial.py", check=True)


def test_a_socket_can_be_made_in_a_folder_with_a_long_path(scene):
    scene.write("x" * 120 + "/serve.py", "from socket import *\ns = socket(AF_UNIX); s.bind('own.sock'); s.listen()\n"
                "socket(AF_UNIX).connect('own.sock')")  # fmt: skip
    scene.confined("cd xxx* && python3 serve.py", check=True)
