"""Each case runs in a process of its own, since one with other threads does not fork."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="the work would not be shared"
)

PRELUDE = """
import os, time
from mkdocs_factcheck.parallel import share

parent = os.getpid()

def shared(in_fork):
    '''The parent waits with its first item until a fork has drawn one.'''
    waiting, drawn = os.pipe()
    def work(number):
        if os.getpid() != parent:
            os.write(drawn, b".")
            return in_fork(number)
        os.write(drawn, os.read(waiting, 1))
        return number
    return share(work, range(600), characters=10**9)
"""


def run(code):
    done = subprocess.run([sys.executable, "-c", PRELUDE + code], capture_output=True, text=True, timeout=60)
    return done.stdout.strip() + done.stderr


def test_results_come_back_in_order():
    code = "got = shared(lambda n: n + 0.0); print(got == [*range(600)], float in map(type, got))"
    assert run(code) == "True True"


@pytest.mark.parametrize("fate", ["os._exit(9)", "1 / 0", "(lambda: 'no pickle takes this')"])
def test_what_a_fork_fails_to_bring_back_is_done_again(fate):
    assert run(f"print(shared(lambda n: {fate}) == [*range(600)])") == "True"


def test_an_error_is_raised_and_no_process_is_left():
    code = """
try:
    share(lambda n: 1 / 0 if os.getpid() == parent else time.sleep(600), range(9), characters=10**9)
except ZeroDivisionError:
    os.wait()
"""
    assert run(code).endswith("No child processes\n")


def test_a_fork_ends_though_its_parent_was_killed():
    """`run` returns only when no process holds the output open. The alarm ends a fork that hangs."""
    code = """
import signal

def orphaned(number):
    signal.signal(signal.SIGALRM, lambda *_: (os.write(1, b"hung"), os._exit(0)))
    signal.alarm(20)
    if os.getppid() == parent:
        os.kill(parent, signal.SIGKILL)
    return str(number) * 10**4

share(lambda n: time.sleep(20) if os.getpid() == parent else orphaned(n), range(600), characters=10**9)
"""
    assert run(code) == ""
