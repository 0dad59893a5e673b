"""A sanitized run can fail: a fault in a process with no standard error is reported all the same."""

import os
import signal

import pytest
import sanitizers
from scene import pids_running, wait_until


@pytest.mark.parallel
@pytest.mark.needs_sanitizers
@pytest.mark.parametrize("name", ["gatesh-supervisor", "gatesh-judge"])
def test_a_fault_is_reported(scene, name):
    scene.run("ls", check=True)
    pid = scene.sandboxes()[0]["supervisor"] if name == "gatesh-supervisor" else pids_running(name)[0]
    assert sanitizers.take_reports() == ""
    os.kill(pid, signal.SIGSEGV)
    wait_until(lambda: pid not in pids_running(name))
    report = sanitizers.take_reports()
    assert sanitizers.SUMMARY.search(report) and "SEGV" in report
