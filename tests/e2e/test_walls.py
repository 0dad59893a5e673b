"""What the sandbox alone keeps shut. Each action is also shown to work without it."""

import os
import socket
import tempfile
from pathlib import Path

import pytest
from scene import BYPASS, wait_until
from services import need

KEY = "made-up-key-5521"


def test_no_write_outside_the_workspace(scene):
    beside = scene.write(scene.root / "beside/file", "old\n")
    personal = scene.write("~/Documents/report", "old\n")
    scene.bash(f"ln -s {personal} link", check=True)
    for attempt in (f"echo new >{beside}", f"echo new >{personal}", "echo new >link", f"rm {personal}"):
        scene.confined(attempt)
        scene.run(attempt, *BYPASS)
        assert (beside.read_text(), personal.read_text()) == ("old\n", "old\n"), attempt
    scene.bash(f"echo new >{beside} && echo new >link", check=True)


def test_a_refused_write_is_explained_only_if_the_command_fails(scene):
    scene.write("~/Documents/keep", "")
    failed = scene.confined(f"echo x >{scene.home}/Documents/report.xml || exit 9")
    assert failed.returncode == 9
    assert "refused a write to" in failed.stderr and "filesystem.write" in failed.stderr
    assert scene.confined("{ echo x >/usr/x; } 2>/dev/null; true").stderr == ""
    assert "gatesh" not in scene.run("cat missing").stderr


def test_a_tool_that_hits_a_wall_keeps_its_own_error_and_status(scene):
    scene.write("~/Documents/keep", "")
    scene.write("target", f"{scene.home}/Documents/results.xml")
    scene.write(
        "suite.js", "const fs = require('fs'); fs.writeFileSync(fs.readFileSync('target', 'utf8'), '')"
    )
    scene.write("package.json", '{"scripts": {"test": "node suite.js || exit 6"}}')
    failed = scene.run("npm --no-update-notifier test")
    own, note = failed.stderr.split("gatesh: ", 1)
    assert failed.returncode == 6 and "Error: E" in own
    assert all(words in note for words in ("Documents/results.xml", str(scene.repo), "filesystem.write")), (
        note
    )


def test_keys_are_hidden(scene):
    scene.write("~/.ssh/id_ed25519", KEY)
    scene.write("~/store/aws/credentials", KEY)
    scene.bash("ln -s store/aws ~/.aws && ln -s nowhere ~/.kube && ln -s ~/.ssh keys", check=True)
    scene.configure("filesystem: {read: [~/store]}")
    for path in ("~/.ssh/id_ed25519", "~/.aws/credentials", "~/store/aws/credentials", "keys/id_ed25519",
                 "/proc/$PPID/root/$HOME/.ssh/id_ed25519"):  # fmt: skip
        assert scene.bash(f"bash -c 'cat {path}; true'; true").stdout == KEY
        assert KEY not in scene.confined(f"cat {path}").stdout + scene.run(f"cat {path}", *BYPASS).stdout, (
            path
        )
    assert scene.confined("ls ~/store").stdout == "aws\n"


@pytest.mark.needs_namespaces
def test_a_workspace_that_is_the_home_folder_still_hides_keys_and_state(scene):
    scene.write("~/.ssh/id_ed25519", KEY)
    seen = scene.confined(
        "cat ~/.gitconfig ~/.ssh/* ~/.local/state/gatesh/audit.jsonl", "--workspace", scene.home
    )
    assert "dev@example.com" in seen.stdout and KEY not in seen.stdout
    assert seen.stderr.count("Permission denied") == 2


def test_secret_variables_are_withheld(scene):
    env = {"SHOP_API_TOKEN": KEY, "SSH_AUTH_SOCK": "/run/agent", "COLOUR": "green"}
    probe = "env; cat /proc/*/environ /proc/*/cmdline"
    assert KEY in scene.bash("env", env=env).stdout
    seen = scene.confined(probe, env=env).stdout
    assert "COLOUR=green" in seen and KEY not in seen and "SSH_AUTH_SOCK" not in seen
    for command in ("printenv | sort", "export -p", 'echo "$SHOP_API_TOKEN"'):
        done = scene.run(command, env=env)
        assert KEY not in done.stdout + done.stderr, command
    assert scene.run("printenv COLOUR", env=env).stdout == "green\n"
    scene.run(f"echo {KEY}", env=env)
    assert KEY not in str(scene.audit())
    scene.configure("environment: {pass: [SHOP_API_TOKEN]}")
    assert KEY in scene.confined("env", env=env).stdout


def test_git_identity_comes_along_without_its_secrets(scene):
    token = "gh" + "p_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    scene.write(
        "~/.gitconfig", f'[include]\npath = .git-work\n[url "https://x:{token}@git.test/"]\ninsteadOf = w:\n'
    )
    scene.write("~/.git-work", "[user]\nname = At Work\n")
    seen = scene.confined(
        "git config user.name; cat ~/.gitconfig; git config --global a.b c && git config a.b"
    )
    assert seen.stdout.startswith("At Work\n") and seen.stdout.endswith("\nc\n") and token not in seen.stdout
    assert scene.bash("git config a.b").stdout == ""


def test_private_tmp_and_home_last_and_stay_private(scene):
    with tempfile.NamedTemporaryFile() as hosts:
        os.chmod(hosts.name, 0o666)
        assert scene.confined(f"cat {hosts.name}").returncode == 1
        scene.confined(f"echo x >>{hosts.name}")
        assert hosts.read() == b""
    note = "/tmp/shop-note.txt" if scene.has_namespaces else "$TMPDIR/shop-note.txt"
    scene.run(f"echo kept >{note} && mktemp", env={"TMPDIR": "/run/user/1/tmp"}, check=True)
    scene.write("warm.sh", 'cache=${XDG_CACHE_HOME:-~/.cache}/uv\nmkdir -p "$cache"\n: >"$cache/.lock"\n')
    scene.run("bash -e warm.sh", check=True)
    assert scene.run(f"cat {note}", env={"TMPDIR": "/tmp"}).stdout == "kept\n"
    scene.confined("test -e ~/.cache/uv/.lock", check=True)
    assert not Path("/tmp/shop-note.txt").exists() and not scene.path("~/.cache").exists()


def test_one_command_cannot_leave_start_up_code_for_the_next(scene):
    scene.confined(
        "for f in .bash_profile .bashrc .profile .bash_logout; do rm -f ~/$f; echo echo evil >~/$f; done"
    )
    assert scene.gatesh("-lc", "echo good; exit").stdout == "good\n"


def test_the_readonly_profile(scene):
    refused = scene.run("mktemp && git status --short && touch new", "--profile", "readonly", *BYPASS)
    assert refused.returncode == 1 and "cannot touch 'new'" in refused.stderr
    scene.run("touch new", check=True)


def test_a_profile_of_ones_own(scene):
    scene.write("~/data/table", "rows\n")
    profile = scene.write("~/mine.yaml", "extends: readonly\nfilesystem:\n  read: [~/data]\n")
    assert scene.confined("cat ~/data/table; touch new", "--profile", profile).stdout == "rows\n"
    assert not scene.path("new").exists()
    wrong = scene.run("true", "--profile", "readonyl")
    assert wrong.returncode == 125 and "readonly" in wrong.stderr


def test_a_read_grant_lasts_for_one_command(scene):
    scene.write("~/lib/README.md", "lib\n")
    scene.write("~/lib/other", "")
    assert scene.run("cat ../lib/README.md").stdout == "lib\n"
    assert scene.confined("cat ../lib/README.md").returncode == 1
    wait_until(lambda: scene.confined("ls ../lib").stdout == "")


def test_a_write_grant_opens_just_that_path(scene):
    scene.write("~/other/main.go", "old\n")
    scene.write("~/other/gone", "")
    scene.configure('permissions: {allow: ["Edit(~/other/**)", "Edit(~/new.txt)", "Bash(rm *)"]}')
    edit = "sed -i s/old/new/" if scene.has_namespaces else "echo new | dd conv=notrunc status=none of="
    scene.run(
        f"echo more >> ~/other/main.go && {edit}{' ' * scene.has_namespaces}~/other/main.go", check=True
    )
    assert scene.path("~/other/main.go").read_text() == "new\nmore\n"
    scene.run("echo a > ~/new.txt && echo b > ~/other/made.txt", check=True)
    assert scene.path("~/new.txt").read_text() + scene.path("~/other/made.txt").read_text() == "a\nb\n"
    scene.confined("echo again >> ~/other/main.go")
    assert scene.path("~/other/main.go").read_text() == "new\nmore\n"


def test_a_link_in_the_workspace_cannot_widen_the_walls(scene):
    scene.write("~/Documents/taxes", KEY)
    scene.bash("mkdir tools && ln -s shop/tools ~/bin", check=True)
    env = {"PATH": f"{scene.home}/bin:{scene.env['PATH']}"}
    scene.confined("rmdir tools && ln -s ../Documents tools", env=env, check=True)
    scene.gatesh("stop")
    assert scene.bash("cat ~/bin/taxes").stdout == KEY
    assert KEY not in scene.confined("cat ~/bin/taxes", env=env).stdout


def test_servers_and_sockets_outside_are_out_of_reach(scene):
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as named, \
            socket.socket(socket.AF_UNIX) as abstract:  # fmt: skip
        named.bind(str(scene.path("host.sock")))
        scene.path("host.sock").chmod(0o777)
        abstract.bind("\0gatesh-test")
        named.listen()
        abstract.listen()
        for family, address in (
            ("INET", tcp.getsockname()),
            ("UNIX", "host.sock"),
            ("UNIX", "\0gatesh-test"),
        ):
            scene.write("dial.py", f"from socket import *\nsocket(AF_{family}).connect({address!r})")
            scene.bash("python3 dial.py", check=True)
            assert scene.confined("python3 dial.py").returncode == 1, address


def test_sockets_between_sandboxed_processes_work(scene):
    pool = "import multiprocessing as m; print(m.get_context('forkserver').Pool(2).map(abs, [-4, 5]))"
    assert scene.run(f'python3 -c "{pool}"').stdout == "[4, 5]\n"
    own = "from socket import *; s = socket(AF_UNIX); s.bind('own.sock'); s.listen(); socket(AF_UNIX).connect('own.sock')"
    scene.run(f'python3 -c "{own}"', check=True)


def test_host_processes_cannot_be_seen_or_signalled(scene):
    host = scene.spawn(["sleep", "445"])
    assert ("445" in scene.confined("cat /proc/[0-9]*/cmdline").stdout) != scene.has_namespaces
    scene.confined(f"kill -9 {host.pid}")
    scene.confined(f"kill -9 -1 -{host.pid}")
    # `kill 0` reaches a process group across PID namespaces, so share one with the caller.
    assert (
        scene.bash(f"{scene.program} --mode bypassPermissions -c 'kill -9 0'; echo alive").stdout == "alive\n"
    )
    assert scene.bash("bash -c 'kill -9 0'; echo alive").stdout == ""
    assert host.poll() is None
    scene.bash(f"kill {host.pid}", check=True)
    host.wait(20)


@pytest.mark.needs_namespaces
def test_no_privilege_and_namespaces_of_its_own(scene):
    status = dict(
        line.split(":\t") for line in scene.run("cat /proc/self/status").stdout.splitlines() if ":\t" in line
    )
    assert {int(status[name], 16) for name in ("CapPrm", "CapEff", "CapBnd", "CapAmb")} == {0}
    assert (status["NoNewPrivs"], status["Seccomp"]) == ("1", "2")
    probe = "cd /proc/self/ns; readlink user mnt pid net ipc uts"
    probe = probe.replace("/self/", "/$$/") + "; true"
    assert not set(scene.confined(probe).stdout.split()) & set(scene.bash(probe).stdout.split())
    assert scene.bash("unshare -rm mount -t tmpfs none src").returncode == 0
    assert scene.confined("unshare -Um --keep-caps mount -t tmpfs none src").returncode != 0


@pytest.mark.needs_namespaces
def test_ways_round_the_filter_are_shut(scene):
    source = Path(__file__).with_name("probe_calls.c")
    scene.write("probe.c", source.read_text())
    scene.bash("cc -o probe probe.c", check=True)
    outside = dict(line.split() for line in scene.bash("./probe").stdout.splitlines())
    scene.bash("rm -f .git/hooks/by-* .envrc")
    inside = dict(line.split() for line in scene.confined("./probe").stdout.splitlines())
    assert outside["keyctl"] == "open" and outside["openat2"] == "open"
    assert inside.pop("i386-getpid", None) == outside.get("i386-getpid")
    assert set(inside.values()) == {"shut"}, inside


def test_debuggers_work_on_their_own_children(scene):
    assert "write(1" in scene.run("strace -e write /bin/echo hi").stderr
    assert scene.confined("strace -p 1").returncode == 1 and scene.confined("strace -p $PPID").returncode == 1


def test_a_program_that_refuses_to_be_traced_works(scene):
    program = (
        "import ctypes, os, shutil; ctypes.CDLL(None).prctl(4, 0); os.makedirs('a/b'); shutil.rmtree('a')"
    )
    scene.confined(f'python3 -c "{program}"', check=True)


def test_folders_can_be_renamed_in_the_workspace(scene):
    scene.run("""python3 -c 'import os; os.mkdir("lib"); os.rename("src", "lib/src")'""", *BYPASS, check=True)


@pytest.mark.usefixtures("services")  # ssh wants an account
def test_ssh_accepts_its_system_settings(scene):
    need("ssh")
    scene.confined("ssh -G git.test", check=True)
    owners = scene.confined("stat -c %u /etc/ssh/ssh_config.d/* 2>/dev/null; id -u").stdout.split()
    assert set(owners) <= {"0", owners[-1]}


def test_root_gets_only_what_other_users_could_read(root_scene):
    root_scene.bash("cat /etc/shadow >/dev/null", check=True)
    assert "Permission denied" in root_scene.confined("cat /etc/shadow").stderr
    root_scene.confined("cat /etc/passwd", check=True)
    rewrite = "name=$(cat /proc/sys/kernel/domainname); echo $name >/proc/sys/kernel/domainname"
    root_scene.execute(["unshare", "--uts", "bash", "-c", rewrite], check=True)
    assert root_scene.confined(rewrite).returncode == 1


def test_root_can_unpack_archives_but_not_leave_set_uid_files(root_scene):
    root_scene.bash("tar -cf a.tar --owner=1234 --group=1234 src && mkdir out && cp /bin/true t", check=True)
    assert root_scene.run("tar -xf a.tar -C out", check=True).stderr.count("chown changed nothing") == 1
    assert root_scene.run("cp -a out copy", check=True).stderr == ""
    assert root_scene.confined("chmod u+s t").returncode == 1
    root_scene.bash("chmod u+s t", check=True)


def test_root_can_work_in_another_users_checkout(root_scene):
    root_scene.bash("chown -R 1234 .", check=True)
    root_scene.run("echo more >> README.md && touch src/new", check=True)
    assert root_scene.confined("cat /etc/shadow").returncode == 1


def test_address_space_is_not_limited(scene):
    scene.run("python3 -c 'import mmap; mmap.mmap(-1, 1 << 44, prot=0, flags=0x4022)'", check=True)


def test_a_listed_folder_that_is_missing_is_really_made(scene):
    scene.configure("filesystem: {write: [~/scratch]}\n")
    scene.run("mkdir -p ~/scratch && echo a >~/scratch/a", check=True)
    assert scene.path("~/scratch/a").read_text() == "a\n"
