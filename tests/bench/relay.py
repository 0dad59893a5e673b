"""The relay beside a direct connection and srt's proxy, against a server in a network namespace of our own."""

import ctypes
import json
import os
import socket
import statistics
import subprocess
import threading
from pathlib import Path

import peers
from harness import Run, print_heading, print_row, scratch
from relay_client import ADDRESS, BULK

CLONE_NEWUSER, CLONE_NEWNET = 0x10000000, 0x40000000


def leave_the_network() -> None:
    """For good, so this part comes last."""
    user, group = os.geteuid(), os.getegid()
    if ctypes.CDLL(None, use_errno=True).unshare(CLONE_NEWNET | (CLONE_NEWUSER if user else 0)) != 0:
        raise OSError(ctypes.get_errno(), "cannot make a network namespace")
    if user:
        for name, text in ("setgroups", "deny"), ("uid_map", f"0 {user} 1"), ("gid_map", f"0 {group} 1"):
            Path("/proc/self", name).write_text(text)
    set_up = f"PATH=$PATH:/usr/sbin:/sbin; ip link set lo up && ip address add {ADDRESS[0]} dev lo"
    subprocess.run(set_up, shell=True, check=True)


def serve(server: socket.socket) -> None:
    block = bytes(1 << 20)
    while True:
        with server.accept()[0] as connection:
            if connection.recv(1) == b"b":
                for _ in range(BULK // len(block)):
                    connection.sendall(block)
                connection.recv(1)  # until the client has it all
            else:
                connection.send(b"!")


def measure(run: Run) -> None:
    leave_the_network()
    threading.Thread(target=serve, args=(socket.create_server(ADDRESS),), daemon=True).start()
    with scratch(run) as place:
        place.write("../.config/gatesh/config.yaml", f"network: {{allow: [{ADDRESS[0]}]}}")
        place.write("client.py", Path(__file__).with_name("relay_client.py").read_text())
        shells = {"no sandbox": ["bash"], "gatesh": [run.gatesh, "--mode", "bypassPermissions"]}
        if srt := peers.sandboxes(place, hosts=ADDRESS[:1]).get("srt"):
            shells["srt, through its proxy"] = srt
        rounds = [
            [
                json.loads(place.output([*shell, "-c", "/usr/bin/python3 client.py"]))
                for shell in shells.values()
            ]
            for _ in range(run.rounds(3))
        ]
    print_heading("relay", "GB/s", "ms to connect and exchange a byte")
    for name, results in zip(shells, zip(*rounds, strict=True), strict=True):
        print_row([name, *(statistics.median(column) for column in zip(*results, strict=True))])
