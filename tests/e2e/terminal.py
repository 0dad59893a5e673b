"""A program on a terminal of its own, and a person at the keyboard."""

import fcntl
import os
import select
import struct
import termios
import time


class Terminal:
    def __init__(self, scene, argv):
        self.master, self.slave = os.openpty()
        self.seen = b""
        self.resize(24, 80)
        streams = {"stdin": self.slave, "stdout": self.slave, "stderr": self.slave}
        self.process = scene.spawn(argv, preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0), **streams)

    def resize(self, rows, columns):
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    def type(self, text):
        os.write(self.master, text)

    def expect(self, text):
        while text not in self.seen:
            assert select.select([self.master], [], [], 20)[0], self.seen
            self.seen += os.read(self.master, 4096)
        self.seen = self.seen.split(text, 1)[1]

    def skip(self, seconds):
        """Takes in whatever is shown for this long, so that the program is never held up."""
        deadline = time.monotonic() + seconds
        while select.select([self.master], [], [], max(deadline - time.monotonic(), 0))[0]:
            self.seen += os.read(self.master, 4096)
