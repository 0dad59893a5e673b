"""Real projects whose builds and suites lean on the operating system, and how to get one ready.

`prepare` is the only step that needs the network, and fetches through the machine's own package tools.
Tests that name a host other than loopback are left out.
"""

import os
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"

# The tools that `fetch` may use. Each unpacks a release into the current folder, and keeps its own files in $KEPT.
FETCHERS = r"""
from_debian() { # SOURCE-PACKAGE UPSTREAM-VERSION
  local apt=(apt-get -qq -o APT::Sandbox::User=root -o Dir::Cache="$KEPT/apt" -o Dir::State::Lists="$KEPT/apt/lists"
    -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$KEPT/apt/sources")
  if [[ ! -e $KEPT/apt/ready ]]; then
    mkdir -p "$KEPT"/apt/{lists/partial,sources}
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Identifier: Packages' |
      grep ' \S*/debian/ .* main$' | sort -u >"$KEPT/apt/sources/source.list"
    "${apt[@]}" update && touch "$KEPT/apt/ready"
  fi
  (cd "$KEPT/apt" && "${apt[@]}" source --download-only "$1")
  tar xf "$KEPT/apt/$1_$2".orig.tar.?z --strip-components=1 --no-same-owner "${@:3}"
}
from_go() { # MODULE@VERSION
  export GOMODCACHE=$KEPT/go GOFLAGS=-modcacherw
  (cd / && go mod download "$1")
  cp -r --no-preserve=mode "$GOMODCACHE/$1/." . && go mod tidy && go mod vendor
}
from_cargo() { # CRATE VERSION
  export CARGO_HOME=$KEPT/cargo
  (cd / && cargo info -q "$1@$2" >/dev/null)
  cp -r "$CARGO_HOME"/registry/src/*/"$1-$2"/. . && echo '[workspace]' >>Cargo.toml
  mkdir -p .cargo && cargo vendor >"$KEPT/vendor.toml" && mv "$KEPT/vendor.toml" .cargo/config.toml
}
"""


@dataclass(frozen=True)
class Project:
    name: str
    language: str
    fetch: str
    clean: str  # undoes `build`
    build: str
    test: str
    report: str  # how `test` tells of each test: see results.py
    made: str = ""  # what git ignores, besides the project's own list
    # A variable's value may hold {folder}. Caches lie in the project, so that both shells find them equally warm.
    variables: dict[str, str] = field(default_factory=dict)


LIBUV_LEFT_OUT = (
    "getaddrinfo_fail|getnameinfo|multicast|tcp_close_while_connecting|tcp_connect_timeout|udp_connect|"
    "udp_send_hang_loop|link_local|platform_output|"
    # These spend seconds asleep or computing.
    "idna|fs_event_(error_reporting|watch_dir$)|fs_poll$|hrtime|poll_(duplex|unidirectional)|threadpool_multiple|"
    "tcp_writealot|tcp_write_queue_order|async_null_cb|timer_|metrics_|eintr_handling|embed|fork_threadpool"
)
GIT_SCRIPTS = "t0001-init t2400-worktree-add t7102-reset t7300-clean t7406-submodule-update"
CPYTHON_MODULES = (
    "test_os test_posix test_shutil test_tempfile test_pathlib test_glob test_fcntl test_pty test_mmap test_resource "
    "test_epoll test_subprocess test_socket"
)
CPYTHON_LEFT_OUT = (
    "*VSOCK* *UDPLITE* *SCTP* *CAN* *RDS* *TIPC* *J1939* *ISOTP* *Bluetooth* *Qipcrtr* *LinuxKernelCryptoAPI* test_idna *imeout* "
    "test_host_resolution* test_getnameinfo* testGetaddrinfo test_flowinfo test_getaddrinfo_ipv6* testSockName"
)
GO_CACHE = {"GOCACHE": "{folder}/.cache", "GOTOOLCHAIN": "local"}
MAVEN = "mvn -B -q -Dmaven.repo.local=.m2 -Drat.skip -Danimal.sniffer.skip -Djacoco.skip -DargLine=-ea -Denforcer.skip"
COMMONS_IO_TESTS = (
    "FileUtilsTestCase,FileUtilsClean*,FileUtilsDeleteDirectoryLinux*,PathUtilsTest,PathUtilsDeleteFileTest"
)

PROJECTS = [
    Project(
        name="libuv",
        language="C",
        fetch="from_debian libuv1 1.44.2",
        clean="rm -rf build",
        build="cmake -S . -B build -DBUILD_TESTING=ON && cmake --build build -j2 --target uv_run_tests_a",
        test=f"""for name in $(build/uv_run_tests_a --list | awk '{{print $1}}' | grep -vE '{LIBUV_LEFT_OUT}'); do
            build/uv_run_tests_a "$name"; done""",
        report="tap",
        variables={"UV_RUN_AS_ROOT": "1"},
    ),
    Project(
        name="git",
        language="C, shell",
        fetch="""from_debian git 2.39.5
            printf '%s\\n' CFLAGS=-O0 NO_{CURL,EXPAT,GETTEXT,OPENSSL,PERL,PYTHON,TCLTK}=1 >config.mak""",
        clean="make -s clean",
        build="make -s -j2",
        test=f'cd t && for name in {GIT_SCRIPTS}; do echo "# file $name"; ./$name.sh; done',
        report="tap",
    ),
    Project(
        name="cpython",
        language="Python",
        fetch="from_debian python3.11 3.11.2 --strip-components=2 --wildcards '*/Lib/test'",
        clean="find test -name __pycache__ -prune -exec rm -rf {} +",
        build="python3 -m compileall -q test/test_[a-z]*.py test/support",
        test=f"""python3 -m test --junit-xml "$PWD/TEST-all.xml" --timeout 120 {CPYTHON_MODULES} """
        + " ".join(f"-i '{pattern}'" for pattern in CPYTHON_LEFT_OUT.split()),
        report="junit",
        made="__pycache__ TEST-*.xml",
        variables={"PYTHONPATH": "{folder}"},
    ),
    Project(
        name="fs-extra",
        language="JavaScript",
        fetch="""from_debian node-fs-extra 10.1.0+~9.0.13
            npm pkg delete devDependencies.nyc devDependencies.standard && npm pkg set devDependencies.rimraf=3.0.2
            sed -i "s|'/mnt'|'/no-such-device'|" lib/move/__tests__/*.js # or they would write there
            npm install --cache .npm --before 2023-01-01 --package-lock --omit-lockfile-registry-resolved=false \
                --no-audit --no-fund --loglevel=error""",
        clean="rm -rf node_modules",
        build="npm ci --cache .npm --offline --no-audit --no-fund --no-update-notifier",
        test="node test.js --reporter tap",
        report="tap",
        made=".npm",
    ),
    Project(
        name="fsnotify",
        language="Go",
        fetch="from_go github.com/fsnotify/fsnotify@v1.9.0",
        clean="rm -rf .cache",
        build="go test -vet=off -run '^$' .",
        # The ones skipped race on a busy machine, in any shell.
        test="go test -vet=off -count=1 -short -parallel 8 -skip 'TestClose$|DeleteOpenFile|MultipleWrite|RemoveOpenFd' -v .",
        report="go",
        made=".cache",
        variables=GO_CACHE,
    ),
    Project(
        name="go-std",
        language="Go",
        # The installed toolchain's own packages, which no other version of it could build.
        fetch="go version >VERSION",
        clean="rm -rf .cache",
        build="go test -vet=off -run '^$' os os/exec os/signal path/filepath",
        test="go test -vet=off -count=1 -short -skip 'TestRootMulti|SignalTrace|AtomicStop|Nohup' -v os os/exec os/signal path/filepath",
        report="go",
        made=".cache",
        variables=GO_CACHE | {"CGO_ENABLED": "0"},
    ),
    Project(
        name="tempfile",
        language="Rust",
        fetch="from_cargo tempfile 3.14.0",
        clean="rm -rf target",
        build="cargo test --offline --tests --no-run",
        test="cargo test --offline --tests --no-fail-fast",
        report="cargo",
        made="/target",
    ),
    Project(
        name="commons-io",
        language="Java",
        # Maven fetches a plugin when it first runs it.
        fetch=f"from_debian commons-io 2.11.0; {MAVEN} test -Dtest=PathUtilsIsEmptyTest; rm -rf target",
        clean="rm -rf target",
        build=f"{MAVEN} -o test-compile",
        test=f"{MAVEN} -o surefire:test -Dtest='{COMMONS_IO_TESTS}'",
        report="junit",
        made=".m2 /target",
    ),
]


@dataclass(frozen=True)
class Prepared:
    """Run the project's `clean`, `build` and `test` in `folder`, with just this environment."""

    project: Project
    home: Path
    folder: Path
    environment: dict[str, str]

    def give_to(self, user: int) -> None:
        if self.home.stat().st_uid != user:
            subprocess.run(["chown", "-hR", f"{user}:{user}", self.home], check=True)


def toolchain_folder(language: str, kept: Path) -> list[str]:
    """What a language adds to PATH. Rust is copied, since rustup keeps it where only one user can read it."""
    if language == "Go":
        return [subprocess.check_output(["go", "env", "GOROOT"], text=True).strip() + "/bin"]
    if language != "Rust":
        return []
    if not (kept / "rust").exists():
        installed = subprocess.check_output(["rustc", "--print", "sysroot"], text=True).strip()
        shutil.copytree(installed, kept / "rust", symlinks=True, ignore=shutil.ignore_patterns("share"))
    return [str(kept / "rust/bin")]


def prepare(project: Project, root: Path) -> Prepared:
    """Fetches the project into a home folder of its own under `root`, commits it and builds it, unless that is done."""
    home, kept = root.resolve() / project.name, root.resolve() / ".kept"
    folder = home / project.name
    path = ":".join([*toolchain_folder(project.language, kept), SYSTEM_PATH])
    environment = {"HOME": str(home), "PATH": path, "LANG": "C.UTF-8"}
    environment |= {name: value.format(folder=folder) for name, value in project.variables.items()}
    if not (home / ".prepared").exists():
        shutil.rmtree(home, ignore_errors=True)
        folder.mkdir(parents=True)
        kept.mkdir(exist_ok=True)
        (home / ".gitconfig").write_text("[user]\nname = Dev\nemail = dev@example.com\n")
        commit = """git init -qb main; printf '%s\\n' $MADE >>.git/info/exclude; git add -A; git commit -qm Import"""
        steps = [
            (FETCHERS + project.fetch, os.environ | {"KEPT": str(kept)}),
            ("set -f; " + commit, environment | {"MADE": project.made}),
            (project.build, environment),
        ]
        with (home / ".prepare.log").open("w") as log:
            for script, variables in steps:
                done = subprocess.run(
                    ["bash", "-ec", script], cwd=folder, env=variables, stdout=log, stderr=log
                )
                if done.returncode != 0:
                    raise RuntimeError(f"cannot prepare {project.name}: see {log.name}")
        (home / ".prepared").touch()
    return Prepared(project, home, folder, environment)
