"""Measures the relay beside a direct connection and, if given, srt: `relay.py GATESH [SRT]`.

It runs in a network namespace of its own, against a server that it starts there.
"""

import json
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from base64 import b64encode
from pathlib import Path
from urllib.parse import unquote, urlsplit

ADDRESS = ("203.0.113.10", 8000)
BULK = 1 << 30
CONNECTIONS = 1000
ROUNDS = 3


def serve(server: socket.socket) -> None:
    block = bytes(1 << 20)
    while True:
        with server.accept()[0] as connection:
            if connection.recv(1) == b"b":
                for _ in range(BULK // len(block)):
                    connection.sendall(block)
            else:
                connection.send(b"!")


def dial() -> socket.socket:
    """srt can be passed only through the proxy that it names."""
    proxy = urlsplit(os.environ.get("HTTP_PROXY", ""))
    if not proxy.port:
        return socket.create_connection(ADDRESS)
    connection = socket.create_connection(("127.0.0.1", proxy.port))
    sign_in = b64encode(unquote(f"{proxy.username}:{proxy.password}").encode()).decode()
    place = f"{ADDRESS[0]}:{ADDRESS[1]}"
    connection.send(
        f"CONNECT {place} HTTP/1.1\r\nHost: {place}\r\nProxy-Authorization: Basic {sign_in}\r\n\r\n".encode()
    )
    if b" 200 " not in connection.recv(4096):
        sys.exit("the proxy refused")
    return connection


def measure() -> None:
    times = []
    for _ in range(CONNECTIONS):
        start = time.perf_counter()
        with dial() as connection:
            connection.send(b"p")
            if connection.recv(1) != b"!":
                sys.exit("no answer")
            times.append(time.perf_counter() - start)
    buffer, total, start = bytearray(1 << 20), 0, time.perf_counter()
    with dial() as connection:
        connection.send(b"b")
        while count := connection.recv_into(buffer):
            total += count
    if total != BULK:
        sys.exit(f"only {total} bytes came")
    print(json.dumps([total / (time.perf_counter() - start) / 1e9, statistics.median(times) * 1e3]))


def compare(gatesh: str, srt: str | None) -> None:
    subprocess.run(f"ip link set lo up && ip address add {ADDRESS[0]} dev lo", shell=True, check=True)
    threading.Thread(target=serve, args=(socket.create_server(ADDRESS),), daemon=True).start()
    with tempfile.TemporaryDirectory() as folder:
        home, work = Path(folder), Path(folder, "work")
        work.mkdir()
        (home / ".config/gatesh").mkdir(parents=True)
        (home / ".config/gatesh/config.yaml").write_text(f"network: {{allow: [{ADDRESS[0]}]}}")
        settings = {
            "network": {"allowedDomains": [ADDRESS[0]], "deniedDomains": []},
            "filesystem": {"denyRead": [], "allowWrite": ["."], "denyWrite": []},
        }
        (home / "srt.json").write_text(json.dumps(settings))
        (work / "relay.py").write_text(Path(__file__).read_text())
        shells = {"direct": ["bash"], "gatesh": [gatesh, "--mode", "bypassPermissions"]}
        if srt:
            shells["srt"] = [srt, "-s", str(home / "srt.json"), "--", "bash"]
        environment = {"HOME": folder, "PATH": "/usr/local/bin:/usr/bin:/bin"}
        results: dict[str, list[list[float]]] = {name: [] for name in shells}
        try:
            for _ in range(ROUNDS):
                for name, shell in shells.items():
                    command = [*shell, "-c", "python3 relay.py --measure"]
                    results[name].append(
                        json.loads(subprocess.check_output(command, cwd=work, env=environment))
                    )
        finally:
            subprocess.run([gatesh, "stop"], cwd=work, env=environment, check=False, capture_output=True)
    for name, rounds in results.items():
        speed, latency = (statistics.median(column) for column in zip(*rounds, strict=True))
        print(f"{name:8}{speed:6.2f} GB/s{latency:8.3f} ms to connect and exchange a byte")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    elif sys.argv[1] == "--measure":
        measure()
    elif sys.argv[1] == "--isolated":
        compare(sys.argv[2], sys.argv[3] if len(sys.argv) > 3 else None)
    else:
        as_user = ["--map-root-user"] if os.geteuid() else []
        programs = [os.path.abspath(program) for program in sys.argv[1:]]
        os.execvp(
            "unshare", ["unshare", "--net", *as_user, sys.executable, __file__, "--isolated", *programs]
        )
