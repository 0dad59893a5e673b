"""What real projects' suites noticed about the sandbox. tests/suites/ runs those suites themselves."""

import socket
import subprocess

import pytest
from scene import free_port, wait_until
from services import need

ERROR_OF = """
import errno, os, socket
try:
    {}
except OSError as error:
    print(errno.errorcode[error.errno])
else:
    print("done")
"""

# A call, and how it ends for an ordinary user.
CALLS = [
    ("os.chown('README.md', 0, -1)", "EPERM"),
    ("os.lchown('README.md', -1, 0)", "EPERM"),
    ("os.fchown(os.open('README.md', os.O_RDONLY), 1, 1)", "EPERM"),
    ("os.chown('app.py', 1, 1, dir_fd=os.open('src', os.O_RDONLY))", "EPERM"),
    ("os.chown('absent', 0, 0)", "ENOENT"),
    ("os.chown('README.md', os.getuid(), os.getgid())", "done"),
    ("os.setuid(0)", "EPERM"),
    ("os.setgid(0)", "EPERM"),
    ("os.setreuid(1, 1)", "EPERM"),
    ("os.setregid(-1, 1)", "EPERM"),
    ("os.setresuid(1, 1, 1)", "EPERM"),
    ("os.setresgid(1, 1, 1)", "EPERM"),
    ("os.setresuid(*os.getresuid())", "done"),
    ("socket.socket().bind(('192.0.2.77', 0))", "EADDRNOTAVAIL"),
    ("socket.socket().bind(('127.0.0.1', 0))", "done"),
    ("socket.socket().bind(('', 0))", "done"),
    ("s = socket.socket(); s.bind(('', 0)); s.bind(('', 0))", "EINVAL"),
    ("s = socket.create_server(('', 0)); s.listen(9); socket.create_connection(s.getsockname())", "done"),
    ("s = socket.socket(); s.listen(); socket.create_connection(s.getsockname())", "done"),
    ("socket.socket(socket.AF_UNIX).listen()", "EINVAL"),
]


def same_as_bash(scene, command):
    outside, inside = scene.bash(command), scene.run(command)
    assert (inside.returncode, inside.stdout, inside.stderr) == (0, outside.stdout, outside.stderr)
    return inside.stdout


@pytest.mark.parametrize("scene", ["user", "container"], indirect=True)
def test_calls_fail_with_the_errors_that_they_would_outside(scene):
    scene.write("calls.py", "".join(ERROR_OF.format(call) for call, _ in CALLS))
    assert same_as_bash(scene, "python3 calls.py").split() == [end for _, end in CALLS]


def test_root_cannot_give_away_a_file_that_is_not_there(root_scene):
    calls = [
        "os.chown('absent', 1, 1)",
        "os.chown('README.md/', 1, 1)",
        "os.fchown(99, 1, 1)",
        "os.lchown('src', 0, 0)",
    ]
    root_scene.write("calls.py", "".join(ERROR_OF.format(call) for call in calls))
    assert same_as_bash(root_scene, "python3 calls.py").split() == ["ENOENT", "ENOTDIR", "EBADF", "done"]


@pytest.mark.needs_namespaces
def test_a_server_on_any_port_is_not_told_that_the_machine_has_it(scene):
    serve = """import socket, sys
with socket.socket() as server:
    server.bind(('127.0.0.1', int(sys.argv[1])))
    print(server.getsockname()[1], flush=True)
    input()
    server.listen()
"""
    scene.write("serve.py", serve)
    for asked, is_told in [(0, False), (free_port(), True)]:
        inside = scene.start(f"python3 serve.py {asked}", stdin=subprocess.PIPE)
        with socket.create_server(("127.0.0.1", int(inside.stdout.readline()))):
            assert ("only from inside" in inside.communicate("\n")[1]) == is_told


@pytest.mark.needs_namespaces
@pytest.mark.not_in("root")  # it has no capability to map its id with
def test_a_namespace_of_the_programs_own_keeps_its_ids(scene):
    assert same_as_bash(scene, "unshare -r sh -c 'chown 0:0 README.md && id -u'") == "0\n"


def test_the_c_librarys_temporary_file(scene):
    source = 'int main() { FILE* f = tmpfile(); fputs("A", f); rewind(f); putchar(fgetc(f)); }'
    scene.write("keep.c", f"#include <stdio.h>\n{source}\n")
    assert same_as_bash(scene, "cc keep.c && ./a.out") == "A"


@pytest.mark.parametrize("scene", ["container"], indirect=True)
def test_java_has_a_temporary_folder_and_a_home(scene):
    need("java")
    body = """java.io.File.createTempFile("shop", "");
        new java.io.File(System.getProperty("user.home"), ".m2").createNewFile();
        System.out.print(System.getProperty("own"));"""
    scene.write(
        "Keep.java", f"class Keep {{ public static void main(String[] a) throws Exception {{ {body} }} }}"
    )
    done = scene.run("java Keep.java && test -e ~/.m2", env={"JAVA_TOOL_OPTIONS": "-Down=kept"}, check=True)
    assert done.stdout == "kept"


def test_a_suite_may_remove_a_hook_that_it_never_made(scene):
    scene.write("suite", "git init -q trash && $(rev <<<mr) -f trash/.git/hooks/post-checkout")
    same_as_bash(scene, "bash suite")
    hook = scene.write("trash/.git/hooks/post-checkout", "#!/bin/sh\n")
    assert scene.run("bash suite").returncode == 126 and hook.exists()


@pytest.mark.parametrize(
    ("file", "folder", "status"),
    [
        ("target/debug/acmectl", ".", 0),
        ("node_modules/acme/acmectl", ".", 126),
        (".venv/bin/acmectl", ".", 126),
        (".venv/bin/acmectl", "$(mktemp -d)", 0),
        ("~/tools/acmectl", "$(mktemp -d)", 126),
    ],
)
def test_a_suite_may_try_every_verb_of_the_projects_own_program(scene, file, folder, status):
    scene.write(".venv/pyvenv.cfg", "")
    scene.env["PATH"] += f":{scene.write(file, '#!/bin/true').parent}"
    assert (
        scene.run(f"cd {folder} && $(rev <<<ltcemca) $(rev <<<'sey-- yortsed retsulc')").returncode == status
    )


@pytest.mark.parametrize("scene", ["user"], indirect=True)
def test_many_intricate_scripts_run_and_hide_nothing_that_follows(scene):
    for number in range(8):
        scene.write(f"t{number}.sh", f"a=({{1..999}}); for b in x{{1..999}}; do : {number} ${{a[@]}}; done\n")
    scene.write("tidy.sh", "rm -rf notes\n")
    scene.write("notes/plan.md", "mine\n")
    suite = "for name in t[0-9].sh; do bash $name; done"
    scene.gatesh("check", "-c", suite, check=True)
    assert "notes/plan.md" in scene.gatesh("check", "-c", suite + "; bash tidy.sh").stdout


def test_submodules_are_updated_at_any_depth(scene):
    git = "git -c protocol.file.allow=always"
    scene.bash("git init -q lib && git -C lib commit -q --allow-empty -m start", check=True)
    scene.bash(
        f"{git} submodule -q add ./lib part && git commit -qm part && git submodule -q deinit part",
        check=True,
    )
    scene.run(f"{git} submodule update --init --recursive && test -e part/.git", check=True)


def test_git_has_its_settings_beside_a_granted_folder_in_the_home(scene):
    done = scene.run(
        "git worktree add -q ../side && git -C ../side commit -q --allow-empty -m more", check=True
    )
    assert done.stderr == "" and scene.bash("git log -1 --format=%an side").stdout == "Dev\n"


def test_a_shared_repository_can_be_made(scene):
    same_as_bash(scene, "d=$(mktemp -dp .) && git init -q --shared $d && stat -c %a $d/.git/hooks")


def test_a_new_submodule_has_its_symlinks(scene):
    scene.bash("git init -q lib && cd lib && ln -s x link && git add . && git commit -qm start", check=True)
    scene.run("git -c protocol.file.allow=always submodule -q add ./lib part", check=True)
    assert scene.path("part/link").is_symlink()
    scene.run("git config submodule.fetchJobs 8", check=True)
    assert scene.confined("ln -s ../../../lib .git/modules/tQ1w2e3").returncode != 0


def test_what_a_server_wrote_after_its_command_ended_is_the_agents_own(scene):
    scene.bash("mkfifo go", check=True)
    scene.run("exec >data.txt 2>&1; echo up; (read <go; echo served) &", check=True)
    scene.path("go").write_text("\n")
    wait_until(lambda: "served" in scene.path("data.txt").read_text())
    wait_until(lambda: scene.gatesh("check", "-c", "rm data.txt").returncode == 0)
    scene.write("data.txt", "the person's\n")
    assert scene.run("rm data.txt").returncode == 126


def test_what_a_tool_tries_unasked_is_logged_but_not_told(scene):
    dial = "python3 -c \"import socket; socket.socket().connect_ex(('.'.join(['{}', 'shop', 'test']), 80))\""
    assert "refused a connection to api.shop.test" in scene.run(dial.format("api")).stderr
    assert scene.run(dial.format("telemetry")).stderr == ""
    assert "telemetry.shop.test" in scene.gatesh("log", "--json", "-n", "1").stdout
    assert "telemetry.shop.test" in scene.run(dial.format("telemetry") + "; false").stderr
    assert "telemetry.shop.test" in scene.run(dial.format("telemetry") + " # telemetry.shop.test").stderr


def test_gits_inner_verbs_are_judged_unless_git_itself_runs_them(scene):
    scene.bash("git init -q lib && cd lib && echo 1 >a && git add a && git commit -qm start", check=True)
    scene.bash(
        "git -c protocol.file.allow=always submodule -q add ./lib part && git commit -qm part", check=True
    )
    edits = [scene.write(name, "unsaved\n") for name in ("part/a", "README.md")]
    scene.bash("git add README.md", check=True)
    for words in "submodule--helper deinit -f part", "--namespace=a--helper reset --hard":
        done = scene.run(f"$(echo git) $(rev <<<'{words[::-1]}')")
        assert done.returncode == 126 and all(edit.read_text() == "unsaved\n" for edit in edits), done.stderr


def test_an_approved_change_to_gits_settings_is_never_lost_silently(scene):
    done = scene.run(
        "git config --global user.name Other", "--intent", "set my global git user.name to Other"
    )
    assert done.returncode != 126
    assert (done.returncode == 0) == ("Other" in scene.path("~/.gitconfig").read_text()), done.stderr


def test_npm_does_not_look_for_an_update_of_itself(scene):
    need("npm")
    scene.write(".npmrc", "registry=http://packages.shop.test\nfetch-retries=0\n")
    scene.write("package.json", '{"scripts": {"test": "node -e 0"}}')
    assert scene.run("npm test", check=True).stderr == ""
    assert not scene.audit()[0].get("network")
