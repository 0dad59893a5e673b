"""Makes file calls while 300 short children end. Prints how many it made, and how many a signal failed."""

import os
import signal
from collections.abc import Callable

calls = failures = 0


def counted(call: Callable[..., None], *paths: str) -> None:
    global calls, failures
    calls += 1
    while True:
        try:
            return call(*paths)
        except InterruptedError:
            failures += 1


signal.signal(signal.SIGCHLD, lambda *_: None)
for _ in range(300):
    os.posix_spawn("/bin/true", ["true"], {})
    for _ in range(10):
        counted(os.mkdir, "child.a")
        counted(os.rename, "child.a", "child.b")
        counted(os.rmdir, "child.b")
print(calls, failures)
