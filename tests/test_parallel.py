"""Each case runs in a process of its own, since one with other threads does not fork."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="the work would not be shared"
)

PRELUDE = """
import os, signal, time
from mkdocs_factcheck.parallel import map_in_processes

parent = os.getpid()

def mapped(work, characters=10**9):
    return map_in_processes(work, range(600), characters=characters)
"""


def run(code):
    done = subprocess.run([sys.executable, "-c", PRELUDE + code], capture_output=True, text=True, timeout=60)
    return done.stdout.strip() + done.stderr


def test_results_come_back_in_order_from_other_processes():
    code = """
numbers, processes = zip(*mapped(lambda n: (n, os.getpid())))
print(numbers == tuple(range(600)), parent in processes)
"""
    assert run(code) == "True False"


def test_little_work_is_done_in_this_process():
    assert run("print(set(mapped(lambda n: os.getpid(), characters=10)) == {parent})") == "True"


def test_the_work_is_done_again_if_a_worker_dies():
    assert (
        run("print(mapped(lambda n: n if os.getpid() == parent else os._exit(9)) == [*range(600)])") == "True"
    )


def test_an_error_is_raised_and_no_process_is_left():
    code = """
try:
    mapped(lambda n: 1 / 0)
except ZeroDivisionError:
    os.wait()
"""
    assert run(code).endswith("No child processes\n")


def test_a_worker_ends_though_its_parent_was_killed():
    """`run` returns only when no process holds the output open. The alarm ends a worker that hangs."""
    code = """
def orphaned(number):
    signal.signal(signal.SIGALRM, lambda *_: (os.write(1, b"hung"), os._exit(0)))
    signal.alarm(20)
    if os.getppid() == parent:
        os.kill(parent, signal.SIGKILL)
    return str(number) * 10**4

mapped(orphaned)
"""
    assert run(code) == ""
