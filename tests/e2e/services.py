"""Servers that stand in for a forge and for registries, in the tests' own network and mount namespaces."""

import base64
import contextlib
import hashlib
import http.server
import io
import json
import os
import shutil
import socket
import ssl
import tarfile
import threading
import zipfile
from pathlib import Path

import isolated
import pytest
from scene import free_port, wait_until

NAMES = ["git.shop.test", "npm.shop.test", "pypi.shop.test", "files.shop.test", "other.shop.test"]
TOKEN = "made-up-" + "sesame-4417"


def need(*programs):
    for program in programs:
        if not shutil.which(program, path="/usr/local/bin:/usr/bin:/usr/sbin:/bin"):
            pytest.skip(f"{program} is not installed")


@contextlib.contextmanager
def covered(path, text):
    """Shows other contents at a system file that isolated.py has covered."""
    assert (
        os.environ.get(isolated.MARK)
        and os.path.realpath(path) in Path("/proc/self/mountinfo").read_text().split()
    )
    before = Path(path).read_text()
    Path(path).write_text(text)
    try:
        yield
    finally:
        Path(path).write_text(before)


class Web:
    """An HTTP or HTTPS server. `answer(request)` returns the status, the body and perhaps headers."""

    def __init__(self, answer, certificate=None, port=0):
        self.seen = seen = []

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                self.authorization = self.headers.get("Authorization", "")
                seen.append((self.path, self.authorization))
                status, body, *headers = answer(self)
                body = body if isinstance(body, bytes) else json.dumps(body).encode()
                self.send_response(status)
                for name, value in {"Content-Type": "application/json", **dict(*headers)}.items():
                    self.send_header(name, value)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                if self.command != "HEAD":
                    self.wfile.write(body)

            do_POST = do_HEAD = do_GET

            def log_message(self, *_):
                pass

        self.server = http.server.ThreadingHTTPServer(("127.0.0.1", port), Handler)
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*certificate)
            self.server.socket = context.wrap_socket(self.server.socket, server_side=True)
        self.port = self.server.server_port
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()


def basic(user):
    return "Basic " + base64.b64encode(f"{user}:{TOKEN}".encode()).decode()


def npm_tarball(manifest, files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, text in {"package.json": json.dumps(manifest), **files}.items():
            entry = tarfile.TarInfo("package/" + name)
            entry.size, entry.mode = len(text), 0o755
            archive.addfile(entry, io.BytesIO(text.encode()))
    return packed.getvalue()


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return packed.getvalue()


class Services:
    def __init__(self, scene, stack):
        self.scene = scene
        self.stack = stack
        self.uid = os.geteuid() if scene.user is None else scene.user
        stack.enter_context(covered("/etc/hosts", f"127.0.0.1 localhost {' '.join(NAMES)}\n"))
        # ssh wants an account, and looks in its home folder whatever HOME says.
        accounts = (
            f"dev:*:{self.uid}:{self.uid}::{scene.home}:/bin/sh\nsshd:*:105:65534::/run/sshd:/bin/false\n"
        )
        stack.enter_context(covered("/etc/passwd", accounts))

    def web(self, answer, secure=False, port=0):
        made = Web(answer, self.certificate() if secure else None, port)
        self.stack.callback(made.close)
        return made

    def certificate(self):
        need("openssl")
        pair = self.scene.path("~/certs/shop.pem"), self.scene.path("~/certs/shop.key")
        if not pair[0].exists():
            names = ",".join("DNS:" + name for name in NAMES)
            self.scene.bash(
                "mkdir ~/certs && cd ~/certs && openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256"
                f" -nodes -subj /CN=shop -addext subjectAltName={names} -out shop.pem -keyout shop.key",
                check=True,
            )
            self.scene.env |= dict.fromkeys(["SSL_CERT_FILE", "GIT_SSL_CAINFO"], str(pair[0]))
        return pair

    def bare(self, name):
        """A copy of the scene's repository, on the server's side."""
        self.scene.bash(f"git clone -q --bare . ~/forge/{name}.git", check=True)
        return self.scene.path(f"~/forge/{name}.git")

    def sshd(self):
        """Returns the port. The person has a key, knows the host, and calls it `forge`."""
        need("ssh", "sshd")
        scene, port = self.scene, free_port()
        scene.write("~/.ssh/config", f"Host forge\n  HostName git.shop.test\n  Port {port}\n")
        scene.bash(
            "mkdir -p ~/forge && cd && ssh-keygen -qt ed25519 -N '' -f forge/key"
            " && ssh-keygen -qt ed25519 -N ''"
            f' -f .ssh/id_ed25519 && echo "[git.shop.test]:{port} $(cat forge/key.pub)" > .ssh/known_hosts'
            " && cp .ssh/id_ed25519.pub forge/authorized",
            check=True,
        )
        if self.uid == 0:
            os.makedirs("/run/sshd", exist_ok=True)
        settings = [f"ListenAddress=127.0.0.1:{port}", f"HostKey={scene.home}/forge/key", "StrictModes=no"]
        settings += [f"AuthorizedKeysFile={scene.home}/forge/authorized", "PidFile=none"]
        scene.spawn(["/usr/sbin/sshd", "-D", "-f", "/dev/null", *("-o" + one for one in settings)])
        wait_until(lambda: is_listening(port))
        return port

    def https_git(self):
        """Serves ~/forge to whoever has the password, which the person's git has stored."""

        def answer(request):
            if request.authorization != basic("dev"):
                return 401, b"", {"WWW-Authenticate": "Basic"}
            path, _, query = request.path.partition("?")
            variables = {
                "GIT_PROJECT_ROOT": str(self.scene.home / "forge"),
                "GIT_HTTP_EXPORT_ALL": "1",
                "REMOTE_USER": "dev",
                "PATH_INFO": path,
                "QUERY_STRING": query,
                "REQUEST_METHOD": request.command,
                "CONTENT_TYPE": request.headers.get("Content-Type", ""),
            }
            done = self.scene.execute(["git", "http-backend"], env=variables, input=request.body, text=False)
            head, _, body = done.stdout.partition(b"\r\n\r\n")
            return 200, body, dict(line.split(": ", 1) for line in head.decode().splitlines())

        server = self.web(answer, secure=True)
        self.scene.write("~/.git-credentials", f"https://dev:{TOKEN}@git.shop.test:{server.port}\n")
        self.scene.bash("git config --global credential.helper store", check=True)
        return server

    def npm_registry(self, packages, token=None):
        """`packages` maps a name to more of its manifest, and its files. Downloads go to another host."""
        tarballs = {
            name: npm_tarball({"name": name, "version": "1.0.0"} | more, files)
            for name, (more, files) in packages.items()
        }
        files = self.web(lambda request: (200, tarballs[request.path[1:]]))

        def answer(request):
            name, _, tarball = request.path[1:].partition("/-/")
            if token and request.authorization != "Bearer " + token:
                return 401, {}
            if name not in packages:
                return 404, {}
            if tarball:
                return 302, b"", {"Location": f"http://files.shop.test:{files.port}/{name}"}
            dist = {
                "tarball": f"{url}{name}/-/{name}.tgz",
                "shasum": hashlib.sha1(tarballs[name]).hexdigest(),
            }
            version = {"name": name, "version": "1.0.0", "dist": dist} | packages[name][0]
            return 200, {"name": name, "dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0": version}}

        server = self.web(answer)
        url = f"http://npm.shop.test:{server.port}/"
        quiet = "audit=false\nfund=false\nupdate-notifier=false\nfetch-retries=0\n"
        sign_in = f"{url[5:]}:_authToken={token}\n" if token else ""
        self.scene.write("~/.npmrc", f"registry={url}\n{quiet}{sign_in}")
        return server

    def python_index(self, password=False):
        """Has one package, `tally`, whose file is on another host."""
        information = "tally-1.0.dist-info/"
        wheel = zipped(
            {
                "tally.py": "TOTAL = 42\n",
                information + "METADATA": "Metadata-Version: 2.1\nName: tally\nVersion: 1.0\n",
                information + "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
                information + "RECORD": "",
            }
        )
        files = self.web(lambda _: (200, wheel))
        link = f'<a href="http://files.shop.test:{files.port}/tally-1.0-py3-none-any.whl">tally</a>'

        def answer(request):
            if password and request.authorization != basic("dev"):
                return 401, b"", {"WWW-Authenticate": "Basic"}
            return (
                (200, link.encode(), {"Content-Type": "text/html"}) if "tally" in request.path else (404, b"")
            )

        server = self.web(answer)
        url = f"http://{f'dev:{TOKEN}@' if password else ''}pypi.shop.test:{server.port}/simple"
        self.scene.write(
            "~/.config/pip/pip.conf",
            f"[global]\nindex-url = {url}\ntrusted-host = pypi.shop.test files.shop.test\n"
            "disable-pip-version-check = true\nretries = 0\n",
        )
        return server


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
