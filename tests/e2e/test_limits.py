"""A runaway command is stopped, with the limit's name, and nothing else is harmed."""

import pytest
from scene import pids_running, wait_until

ALLOCATE = "python3 -c 'import time; b = b\"x\" * (600 << 20); time.sleep(1)'"


def test_memory(scene):
    scene.run(ALLOCATE, check=True)
    scene.configure("limits: {memory: 256MB}")
    scene.run("sleep 451 >/dev/null 2>&1 &", check=True)
    stopped = scene.run(ALLOCATE)
    assert stopped.returncode != 0 and "memory limit of 256 MB" in stopped.stderr
    assert scene.run("echo next").stdout == "next\n" and pids_running("sleep", "451")


def test_memory_that_is_taken_in_one_go(scene):
    scene.configure("limits: {memory: 200MB}")
    stopped = scene.run("python3 -c 'bytes(1) * (900 << 20)'")
    assert stopped.returncode != 0 and "memory limit of 200 MB" in stopped.stderr


def test_memory_that_forks_share_counts_once(scene):
    scene.configure("limits: {memory: 256MB}")
    scene.run(
        "python3 -c 'import os, time; b = b\"x\" * (100 << 20); os.fork(); os.fork(); time.sleep(0.5)'",
        check=True,
    )


def test_processes(scene):
    scene.configure("limits: {processes: 50}")
    scene.run("for i in {1..30}; do sleep 0.2 & done; wait", check=True)
    stopped = scene.run("for i in {1..400}; do setsid sleep 452 & done; wait")
    assert stopped.returncode != 0 and "limit of 50 processes" in stopped.stderr
    assert not pids_running("sleep", "452")
    assert scene.run("echo next").stdout == "next\n"


@pytest.mark.parallel
def test_a_background_job_is_held_to_the_limits_too(scene):
    scene.configure("limits: {processes: 50}")
    scene.run("(for i in {1..400}; do sleep 453 & done; wait) >log 2>&1 &", check=True)
    wait_until(lambda: "limit of 50 processes" in scene.path("log").read_text())
    wait_until(lambda: not pids_running("sleep", "453"))


def test_file_size_and_time(scene):
    scene.configure("limits: {file_size: 1MiB, time: 500ms}")
    assert "file size limit of 1 MiB" in scene.run("head -c 2M /dev/zero >big").stderr
    assert scene.path("big").stat().st_size == 1 << 20
    assert scene.run("sleep 454").returncode == 124
