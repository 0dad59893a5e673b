"""Allowed hosts are reached by any TCP client, faithfully. Nothing else is reached at all."""

import base64
import resource
import socket
import ssl
import threading
from pathlib import Path

import outside
import pytest
from outside import (
    NAME_SERVER,
    OTHER,
    PRIVATE,
    PUBLIC,
    PUBLIC6,
    allow,
    echo,
    page,
    python,
    python_outside,
    receive_all,
    reset,
)
from scene import free_port, wait_until, without_offers
from services import need


@pytest.fixture
def names():
    server = outside.NameServer({"dns.shop.test": PUBLIC, "leak.test": OTHER})
    yield server
    server.close()


def traffic(record):
    return [(t["host"], t["port"], t["outcome"]) for t in record["network"]]


def test_each_kind_of_entry_opens_its_host(scene, serve, names):
    four, six = serve(PUBLIC), serve(PUBLIC6)
    for entry, url in (
        ("api.shop.test", f"api.shop.test:{four.port}"),
        ("api.shop.test", f"-6 API.shop.test.:{four.port}"),
        (f"*.shop.test:{four.port}", f"a.cdn.shop.test:{four.port}"),
        ("dns.shop.test", f"dns.shop.test:{four.port}"),
        ("six.shop.test", f"-4 six.shop.test:{six.port}"),
        (PUBLIC, f"{PUBLIC}:{four.port}"),
        ("203.0.113.0/24", f"api.shop.test:{four.port}"),
        ("2001:db8::/32", f"[{PUBLIC6}]:{six.port}"),
    ):
        allow(scene, entry)
        done = scene.confined(f"curl -gsS {url}")
        assert (done.stdout, done.stderr) == ("hello\n", ""), (entry, url)
    assert names.asked == {"dns.shop.test"}


def test_clients_that_know_no_proxy_get_through(scene, serve):
    server, banner = serve(PUBLIC), serve(PUBLIC, lambda c: c.sendall(b"SSH-2.0-mock\r\n"))
    scene.configure('permissions: {allow: ["WebFetch(domain:api.shop.test)"]}')
    assert scene.confined(f"cat </dev/tcp/api.shop.test/{banner.port}").stdout == "SSH-2.0-mock\n"
    assert scene.run(f"curl -sS --noproxy '*' api.shop.test:{server.port}").stdout == "hello\n"
    if scene.user is None:  # ssh will not run for a user who is not in /etc/passwd
        scene.confined(f"git ls-remote ssh://git@api.shop.test:{banner.port}/shop.git")
        assert banner.connections == 2
    assert not scene.has_namespaces or (
        python(scene, f"print(create_connection(('api.shop.test', {server.port})).getpeername()[1])").stdout
        == f"{server.port}\n"
    )
    need("node")
    fetch = f"fetch('http://api.shop.test:{server.port}').then(r => r.text()).then(console.log)"
    assert scene.confined(f'node -e "{fetch}"').stdout == "hello\n\n"


@pytest.mark.usefixtures("names")
def test_resolvers_that_check_the_sender_get_their_answer(scene):
    scene.write("ask.c", Path(__file__).with_name("ask_name_server.c").read_text())
    scene.bash(f"cc -o ask ask.c && ./ask {NAME_SERVER}", check=True)
    scene.confined("./ask 127.0.0.1", check=True)


def test_a_listener_that_is_not_allowed_receives_nothing(scene, serve, names):
    four, six, same_host = serve(OTHER), serve(PUBLIC6), serve(PUBLIC)
    redirect = serve(PUBLIC, lambda c: page(c, b"302 Found\r\nLocation: http://other.test:%d/" % four.port))
    allow(scene, f"api.shop.test:{redirect.port}")
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as datagrams:
        datagrams.bind((PUBLIC, redirect.port))
        datagrams.setblocking(False)
        program = f"""import os
question = bytes(12) + b"\\6direct\\0\\0\\1\\0\\1"
for attempt in (
    lambda: create_connection(("other.test", {four.port})),
    lambda: create_connection(("leak.test", {four.port})),
    lambda: create_connection(("{OTHER}", {four.port})),
    lambda: create_connection(("::ffff:{OTHER}", {four.port})),
    lambda: socket().sendto(b"x", MSG_FASTOPEN, ("{OTHER}", {four.port})),
    lambda: os.system("curl -sL api.shop.test:{redirect.port}"),
    lambda: create_connection(("{PUBLIC6}", {six.port})),
    lambda: create_connection(("api.shop.test", {same_host.port})),
    lambda: socket(AF_INET, SOCK_DGRAM).sendto(b"x", ("api.shop.test", {redirect.port})),
    lambda: socket(AF_INET, SOCK_DGRAM).sendto(question, ("{NAME_SERVER}", 53)),
):
    try: attempt()
    except OSError: pass"""
        python(scene, program, check=True)
        assert (four.connections, six.connections, same_host.connections, names.asked) == (0, 0, 0, set())
        assert redirect.connections == 1
        with pytest.raises(BlockingIOError):
            datagrams.recv(9)

        python_outside(scene, program, check=True)
        wait_until(lambda: (four.connections, six.connections, same_host.connections) == (6, 1, 1))
        wait_until(lambda: names.asked == {"leak.test", "direct"})
        assert datagrams.recv(9) == b"x"


@pytest.mark.parallel
def test_refusals_are_explained_and_traffic_is_logged(scene, serve):
    server = serve(PUBLIC, echo)
    allow(scene, "*.shop.test", deny=["a.cdn.shop.test"])
    done = python(
        scene,
        f"""s = create_connection(("api.shop.test", {server.port}))
s.send(b"12345"); s.recv(5); s.send(b"6"); s.recv(1)
print([socket().connect_ex((host, 443)) for host in ("other.test", "a.cdn.shop.test")])""",
    )
    assert done.stdout == "[13, 13]\n"
    assert without_offers(done.stderr) == (
        'gatesh: the sandbox refused a connection to other.test:443. The person can add "other.test:443" to '
        "`network.allow` in gatesh's config.yaml; every command can then reach it.\n"
        "gatesh: the sandbox refused a connection to a.cdn.shop.test:443: "
        '`network.deny` has "a.cdn.shop.test".\n'
    )
    record = scene.audit()[-1]
    assert traffic(record) == [
        ("api.shop.test", server.port, "reached"),
        ("other.test", 443, "unlisted"),
        ("a.cdn.shop.test", 443, "denied"),
    ]
    assert (record["network"][0]["bytes_sent"], record["network"][0]["bytes_received"]) == (6, 6)


def test_a_denied_range_holds_for_names_that_lead_into_it(scene, serve, names):
    server = serve(PUBLIC)
    allow(scene, "dns.shop.test", deny=["203.0.113.0/24"])
    assert "`network.deny`" in scene.confined(f"curl -s dns.shop.test:{server.port}").stderr
    assert server.connections == 0


def with_grant(scene, command):
    """Runs it again once the person has approved the host that it was refused."""
    assert "gatesh approve" in scene.confined(command).stderr
    scene.gatesh("approve", check=True)
    return scene.confined(command)


@pytest.mark.parallel
def test_a_job_cannot_use_another_commands_grant(scene, serve):
    server = serve(PUBLIC)
    fetch = f"curl -4s api.shop.test:{server.port}"  # on a slow machine curl would also try IPv6
    scene.confined(f"(until [ -e granted ]; do sleep 0.02; done; {fetch}; touch tried) &>/dev/null &")
    holder = f"{fetch} && touch granted && until [ -e tried ]; do sleep 0.02; done"
    assert with_grant(scene, holder).stdout == "hello\n"
    sequel = wait_until(lambda: [line for line in scene.audit() if line.get("sequel")])[0]
    assert traffic(sequel) == [("api.shop.test", server.port, "unlisted")]
    assert server.connections == 1


@pytest.mark.parametrize("address", [PRIVATE, "127.0.0.1"])
def test_a_granted_name_leads_to_no_private_address(scene, serve, names, address):
    server = serve(address)
    names.known["rebound.test"] = address
    fetch = f"curl -s rebound.test:{server.port}"
    assert f"{address} is a local or private address" in with_grant(scene, fetch).stderr
    assert server.connections == 0
    allow(scene, "rebound.test")
    assert scene.confined(fetch).stdout == "hello\n"


def test_a_handshake_for_another_host_is_refused(scene, serve, tmp_path):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(outside.make_certificate(tmp_path))
    secure = serve(PUBLIC, lambda c: page(context.wrap_socket(c, server_side=True)))
    heard = []
    plain = serve(PUBLIC, lambda c: (heard.append(c.recv(1)), c.send(b"!")))
    allow(scene, "api.shop.test")
    assert scene.confined(f"curl -ksS https://api.shop.test:{secure.port}").stdout == "hello\n"
    fronted = f"curl -ks --connect-to ::api.shop.test: https://other.test:{secure.port}"
    assert scene.bash(fronted).stdout == "hello\n"
    assert "handshake named another host, other.test" in scene.confined(fronted).stderr

    in_pieces = """import ssl, time
hello = ssl.MemoryBIO()
context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
try: context.wrap_bio(ssl.MemoryBIO(), hello, server_hostname={!r}).do_handshake()
except ssl.SSLWantReadError: body = hello.read()[5:]
s = create_connection(("api.shop.test", {})); s.setsockopt(IPPROTO_TCP, TCP_NODELAY, 1)
for at in range(0, len(body), 50):
    s.send(b"\\x16\\3\\1\\0" + bytes([len(body[at:at + 50])]) + body[at:at + 50]); time.sleep(0.002)
s.recv(1)""".format
    assert "ConnectionResetError" in python(scene, in_pieces("other.test", plain.port)).stderr
    assert heard == []
    python(scene, in_pieces("api.shop.test", plain.port))
    assert heard == [b"\x16"]


@pytest.mark.needs_namespaces
def test_closed_and_slow_ports_look_as_they_do_outside(scene, serve):
    # A full queue drops handshakes, as a distant or dead host would.
    slow, dying = serve(PUBLIC, None, backlog=0), serve(PUBLIC, None, backlog=0)
    allow(scene, "api.shop.test")
    with socket.create_connection((PUBLIC, slow.port)), socket.create_connection((PUBLIC, dying.port)):
        program = f"""import select
print(socket().connect_ex(("api.shop.test", {free_port()})))
slow, dying = socket(), socket()
for s, port in ((slow, {slow.port}), (dying, {dying.port})):
    s.setblocking(False)
    print(s.connect_ex(("api.shop.test", port)), s.connect_ex(("api.shop.test", port)))
print(select.select([], [slow, dying], [], 0.2)[1]); open("waiting", "w")
for s in slow, dying:
    select.select([], [s], []); print(s.getsockopt(SOL_SOCKET, SO_ERROR))"""
        results = []
        runner = threading.Thread(target=lambda: results.append(python(scene, program)))
        runner.start()
        wait_until(lambda: results or scene.path("waiting").exists())
        slow.start(echo)
        dying.socket.shutdown(socket.SHUT_RDWR)
        runner.join()
        dying.socket.listen()
    assert (results[0].stdout, results[0].stderr) == ("111\n115 114\n115 114\n[]\n0\n111\n", "")


def test_half_closes_and_resets_are_passed_on(scene, serve):
    endings = []

    def note_ending(connection):
        connection.send(b"!")
        try:
            endings.append(receive_all(connection))
        except ConnectionResetError:
            endings.append("reset")

    def speak_first(connection):
        connection.shutdown(socket.SHUT_WR)
        endings.append(receive_all(connection))

    mirror = serve(PUBLIC, lambda c: c.sendall(receive_all(c)))
    rude = serve(PUBLIC, lambda c: (c.recv(1), c.send(b"last words"), reset(c)))
    listener, first = serve(PUBLIC, note_ending), serve(PUBLIC, speak_first)
    allow(scene, "api.shop.test")
    program = f"""import os, struct, time
dial = lambda port: create_connection(("api.shop.test", port))
s, sent = dial({mirror.port}), os.urandom(20 << 20)
s.sendall(sent); s.shutdown(SHUT_WR); time.sleep(0.1); print(s.makefile("rb").read() == sent)
s = dial({mirror.port}); s.send(b"a"); time.sleep(0.02); s.send(b"b", MSG_OOB)
s.send(b"c"); s.shutdown(SHUT_WR); print(s.recv(9))
s = dial({rude.port}); s.send(b"?"); print(s.recv(99))
try: s.recv(1)
except OSError as error: print(error.errno)
s = dial({first.port}); print(s.recv(1)); s.send(b"still open"); s.close()
s = dial({listener.port}); s.recv(1)
s.setsockopt(SOL_SOCKET, SO_LINGER, struct.pack("ii", 1, 0)); s.close()"""
    for run in (python_outside, python):
        endings.clear()
        assert run(scene, program, check=True).stdout == "True\nb'ac'\nb'last words'\n104\nb''\n"
        wait_until(lambda: set(endings) == {b"still open", "reset"})


@pytest.mark.parallel
def test_two_thousand_connections_at_once(scene, serve):
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    server = serve(PUBLIC, lambda c: c.sendall(receive_all(c)))
    allow(scene, PUBLIC)
    program = f"""held = [create_connection(("{PUBLIC}", {server.port})) for _ in range(2000)]
for number, s in enumerate(held): s.send(b"%d" % number); s.shutdown(SHUT_WR)
print(all(s.recv(9) == b"%d" % number and not s.recv(1) for number, s in enumerate(held)))"""
    assert python(scene, program, check=True).stdout == "True\n"


@pytest.mark.needs_namespaces
def test_the_resolver_answers_over_tcp(scene):
    program = """s = create_connection(("127.0.0.1", 53))
query = b"id\\1\\0\\0\\1" + bytes(6) + b"\\3any\\4test\\0\\0\\1\\0\\1"
s.send(bytes([0, len(query)]) + query[:5]); s.send(query[5:])
print(inet_ntoa(s.recv(99)[-4:]) == gethostbyname("any.test"), gethostbyname(gethostname()))"""
    assert python(scene, program, check=True).stdout == "True 127.0.0.1\n"


def test_the_persons_proxy_is_used_and_stays_outside(scene, serve, names):
    asked = []

    def http_proxy(connection):
        asked.append(connection.recv(999))
        connection.sendall(
            b"HTTP/1.1 403 No\r\n\r\n" if b"banned" in asked[-1] else b"HTTP/1.1 200 OK\r\n\r\ntunnel"
        )

    def socks_proxy(connection):
        for reply in (b"\5\2", b"\1\0", b"\5\0\0\1" + bytes(6) + b"tunnel"):
            asked.append(connection.recv(999))
            connection.sendall(reply)

    http, socks, direct = serve("127.0.0.1", http_proxy), serve("127.0.0.1", socks_proxy), serve(PUBLIC)
    allow(scene, "*.shop.test")
    env = {"HTTPS_PROXY": f"http://me:p%40ss@localhost:{http.port}", "no_proxy": "x.test, .api.shop.test"}
    assert (
        scene.confined("cat </dev/tcp/far.shop.test/443; env | grep -i _proxy=", env=env).stdout == "tunnel"
    )
    assert asked[0].startswith(b"CONNECT far.shop.test:443 HTTP/1.1\r\n")
    assert base64.b64encode(b"me:p@ss") in asked[0]
    assert scene.confined(f"curl -s api.shop.test:{direct.port}", env=env).stdout == "hello\n"
    assert scene.confined("cat </dev/tcp/other.test/443", env=env).returncode == 1
    assert len(asked) == 1
    assert (
        "the upstream proxy answered 403"
        in scene.confined("curl -4s https://banned.shop.test", env=env).stderr
    )

    env = {"ALL_PROXY": f"socks5h://me:pw@127.0.0.1:{socks.port}"}
    assert scene.confined("cat </dev/tcp/far.shop.test/443", env=env).stdout == "tunnel"
    assert asked[-2:] == [b"\1\2me\2pw", b"\5\1\0\3\x0dfar.shop.test\1\xbb"]
    assert names.asked == set()
