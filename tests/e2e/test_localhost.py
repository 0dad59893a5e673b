"""Servers inside are published on the machine's loopback, and those outside open only by name."""

import os
import socket

import pytest
from outside import PUBLIC, allow, python, python_outside, receive_all
from scene import free_port, wait_until, without_offers

SERVER = """import os, socket, sys
family = socket.AF_INET6 if ":" in sys.argv[1] else socket.AF_INET
server = socket.create_server((sys.argv[1], int(sys.argv[2])), family=family)
open("pid", "w").write(str(os.getpid()))
while True:
    with server.accept()[0] as visitor:
        visitor.sendall(b"inside " + b"".join(iter(lambda: visitor.recv(99), b"")))
"""
VISIT = "s = create_connection({!r}); s.send(b'hi'); s.shutdown(SHUT_WR); print(s.recv(99).decode())"


def serve_inside(scene, address, port, *flags):
    scene.write("server.py", SERVER)
    scene.path("pid").unlink(missing_ok=True)
    command = f"python3 server.py {address} {port} &>/dev/null & until [ -s pid ]; do sleep 0.02; done"
    return scene.confined(command, *flags, check=True)


def visit(address, port):
    try:
        with socket.create_connection((address, port)) as connection:
            connection.sendall(b"hi")
            connection.shutdown(socket.SHUT_WR)
            return receive_all(connection)
    except ConnectionError as error:
        return type(error)


@pytest.mark.parametrize("address", ["127.0.0.1", "0.0.0.0", "::1"])
@pytest.mark.needs_namespaces
@pytest.mark.parallel
def test_a_server_inside_is_published_on_loopback_while_it_listens(scene, address):
    port = free_port()
    assert serve_inside(scene, address, port).stderr == ""
    assert visit("127.0.0.1", port) == visit("::1", port) == b"inside hi"
    assert visit(PUBLIC, port) is ConnectionRefusedError
    for name in ("localhost", "local.shop.test", "app.localhost"):
        again = python(scene, VISIT.format((name, port)))
        assert (again.stdout, again.stderr) == ("inside hi\n", ""), name

    scene.confined("kill $(<pid)", check=True)
    sequel = wait_until(lambda: [line for line in scene.audit() if line.get("sequel")])[0]
    assert [(t["outcome"], t["bytes_sent"], t["bytes_received"]) for t in sequel["network"]] == [
        ("published", 18, 4)
    ]
    told = scene.gatesh("report", check=True).stdout
    assert "local server" in told and "published" not in told.split("\nHosts\n")[1].split("\n\n")[0]
    wait_until(lambda: scene.bash(f"ss -Hltn sport = {port}", check=True).stdout == "")
    serve_inside(scene, address, port)
    assert visit("127.0.0.1", port) == b"inside hi"


@pytest.mark.parametrize("address", ["0.0.0.0", "::"])
def test_a_server_on_every_address_is_reached_on_the_loopback_alone(scene, address):
    port = free_port()
    serve_inside(scene, address, port)
    assert visit("127.0.0.1", port) == b"inside hi"
    assert visit(PUBLIC, port) is ConnectionRefusedError
    assert python(scene, VISIT.format(("localhost", port))).stdout == "inside hi\n"


@pytest.mark.needs_namespaces
def test_a_port_that_is_taken_outside_is_said_and_still_serves_inside(scene, serve):
    outside = serve("127.0.0.1")
    allow(scene, f"localhost:{outside.port}")
    said = serve_inside(scene, "127.0.0.1", outside.port).stderr
    assert f"port {outside.port} can be reached only from inside" in said
    assert python(scene, VISIT.format(("localhost", outside.port))).stdout == "inside hi\n"
    assert outside.connections == 0
    assert visit("::1", outside.port) is ConnectionRefusedError


@pytest.mark.needs_namespaces
def test_a_server_inside_does_not_hide_an_allowed_host_on_its_port(scene, serve):
    outside = serve(PUBLIC)
    allow(scene, "api.shop.test")
    serve_inside(scene, "0.0.0.0", outside.port)
    assert scene.confined(f"curl -sS api.shop.test:{outside.port}").stdout == "hello\n"


def test_a_server_outside_opens_by_its_port(scene, serve):
    listed, unlisted = serve("127.0.0.1"), serve("127.0.0.1")
    allow(scene, f"localhost:{listed.port}")
    for host in ("localhost", "127.0.0.1", "0.0.0.0"):
        done = scene.confined(f"curl -sS {host}:{listed.port}")
        assert (done.stdout, done.stderr) == ("hello\n", ""), host
    missed = scene.confined(f"curl -s localhost:{unlisted.port}")
    assert (missed.returncode, unlisted.connections) == (7, 0)
    assert without_offers(missed.stderr) == (
        f"gatesh: localhost:{unlisted.port} is a server outside the sandbox, and out of its reach. "
        f'The person can add "localhost:{unlisted.port}" to `network.allow` in gatesh\'s config.yaml; '
        "every command can then reach it.\n"
    )
    nobody = scene.confined(f"curl -s localhost:{free_port()}")
    assert (nobody.returncode, nobody.stderr) == (7, "")


def test_two_names_for_the_loopback_are_told_apart(scene, serve):
    server = serve("127.0.0.1")
    allow(scene, "local.shop.test")
    for host in ("twin.shop.test", "localhost"):
        assert scene.confined(f"curl -s {host}:{server.port}").returncode == 7
    assert server.connections == 0
    assert scene.confined(f"curl -sS local.shop.test:{server.port}").stdout == "hello\n"


def test_offline_publishes_and_reaches_nothing(scene, serve):
    local, remote, port = serve("127.0.0.1"), serve(PUBLIC), free_port()
    allow(scene, f"localhost:{local.port}", "api.shop.test")
    offline = ("--profile", "offline")
    serve_inside(scene, "127.0.0.1", port, *offline)
    assert (visit("127.0.0.1", port) is ConnectionRefusedError) == scene.has_namespaces
    assert python(scene, VISIT.format(("localhost", port)), *offline).stdout == "inside hi\n"
    for url in (f"localhost:{local.port}", f"api.shop.test:{remote.port}"):
        assert "This profile has no network" in scene.confined(f"curl -s {url}", *offline).stderr
    assert local.connections == remote.connections == 0


@pytest.mark.parametrize("place", ["db.sock", "~/run/db.sock"])
def test_a_host_socket_opens_by_name(scene, place):
    path = scene.write(place, "")
    neighbour = path.with_name("other.sock")
    dial = "socket(AF_UNIX).connect({!r})".format
    for _ in ("first start", "restart"):
        with socket.socket(socket.AF_UNIX) as one, socket.socket(socket.AF_UNIX) as other:
            for server, name in ((one, path), (other, neighbour)):
                name.unlink(missing_ok=True)
                server.bind(str(name))
                os.chmod(name, 0o777)
                server.listen()
            allow(scene, f"unix:{path}")
            python(scene, dial(str(path)), check=True)
            python_outside(scene, dial(str(neighbour)), check=True)
            assert f'add "unix:{neighbour}" to `network.allow`' in python(scene, dial(str(neighbour))).stderr
            assert python(scene, dial(str(path)), "--profile", "offline").returncode == 1
