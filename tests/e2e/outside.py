"""The world outside a sandbox, made up inside the tests' own network namespace."""

import socket
import struct
import subprocess
import threading
from pathlib import Path

# Documentation addresses stand for the internet. isolated.py puts them all on the namespace's loopback.
PUBLIC, OTHER, PUBLIC6, PRIVATE = "203.0.113.10", "203.0.113.11", "2001:db8::10", "10.77.0.1"
NAME_SERVER = "203.0.113.53"
ADDRESSES = (PUBLIC, OTHER, PUBLIC6, PRIVATE, NAME_SERVER)
HOSTS = f"""127.0.0.1 localhost
::1 localhost
{PUBLIC} api.shop.test a.cdn.shop.test # a comment
{OTHER}\tOther.Test
{PUBLIC6} six.shop.test
{PRIVATE} intranet.test
127.0.0.1 local.shop.test twin.shop.test
"""


def receive_all(connection):
    return b"".join(iter(lambda: connection.recv(1 << 16), b""))


def reset(connection):
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    connection.close()


def echo(connection):
    while data := connection.recv(1 << 16):
        connection.sendall(data)


def page(connection, head=b"200 OK"):
    connection.recv(1 << 16)
    connection.sendall(b"HTTP/1.1 %s\r\nContent-Length: 6\r\nConnection: close\r\n\r\nhello\n" % head)


class Server:
    """Serves each connection on a thread, and counts them."""

    def __init__(self, address, serve=page, port=0, backlog=4096):
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        self.socket = socket.create_server((address, port), family=family, backlog=backlog)
        self.port = self.socket.getsockname()[1]
        self.connections = 0
        if serve:
            self.start(serve)

    def start(self, serve):
        threading.Thread(target=self._accept, args=(serve,), daemon=True).start()

    def _accept(self, serve):
        while True:
            try:
                connection, _ = self.socket.accept()
            except OSError:
                return
            self.connections += 1
            threading.Thread(target=self._serve, args=(serve, connection), daemon=True).start()

    @staticmethod
    def _serve(serve, connection):
        with connection:
            try:
                serve(connection)
            except OSError:
                return

    def close(self):
        self.socket.shutdown(socket.SHUT_RDWR)
        self.socket.close()


class NameServer:
    """The machine's name server. It knows a few names, and remembers each that it is asked."""

    def __init__(self, known):
        self.known = known
        self.asked = set()
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.bind((NAME_SERVER, 53))
        self.thread = threading.Thread(target=self._serve, daemon=True)
        self.thread.start()

    def _serve(self):
        while (received := self.socket.recvfrom(512))[0]:
            query, asker = received
            labels, at = [], 12
            while query[at]:
                labels.append(query[at + 1 : at + 1 + query[at]].decode())
                at += 1 + query[at]
            name = ".".join(labels)
            self.asked.add(name)
            record = b""
            if name in self.known and query[at + 2] == 1:
                record = struct.pack("!3HIH", 0xC00C, 1, 1, 60, 4) + socket.inet_aton(self.known[name])
            header = struct.pack("!5H", 0x8180 if name in self.known else 0x8183, 1, bool(record), 0, 0)
            self.socket.sendto(query[:2] + header + query[12 : at + 5] + record, asker)

    def close(self):
        self.socket.sendto(b"", (NAME_SERVER, 53))
        self.thread.join()
        self.socket.close()


def make_certificate(folder: Path):
    subprocess.run(
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=api.shop.test "
        "-keyout tls.pem -out tls.pem",
        shell=True,
        cwd=folder,
        check=True,
        capture_output=True,
    )
    return folder / "tls.pem"


def python(scene, program, *flags, **options):
    """Runs a Python program in the sandbox, where the gate cannot read it."""
    return scene.confined('python3 -c "$PROGRAM"', *flags, **with_program(program, options))


def python_outside(scene, program, **options):
    return scene.bash('python3 -c "$PROGRAM"', **with_program(program, options))


def with_program(program, options):
    return options | {"env": options.get("env", {}) | {"PROGRAM": "from socket import *\n" + program}}


def allow(scene, *entries, deny=()):
    scene.configure(f"network: {{allow: {list(entries)}, deny: {list(deny)}}}\n")
