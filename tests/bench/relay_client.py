"""Runs inside a sandbox, and prints its throughput in GB/s and its time to connect in milliseconds."""

import json
import os
import socket
import statistics
import sys
import time
from base64 import b64encode
from urllib.parse import unquote, urlsplit

ADDRESS = ("203.0.113.10", 8000)
BULK = 1 << 30
CONNECTIONS = 1000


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
        while total < BULK and (count := connection.recv_into(buffer)):
            total += count
    if total != BULK:
        sys.exit(f"only {total} bytes came")
    print(json.dumps([total / (time.perf_counter() - start) / 1e9, statistics.median(times) * 1e3]))


if __name__ == "__main__":
    measure()
