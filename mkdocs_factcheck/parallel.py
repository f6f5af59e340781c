"""Share work among processes, where the site is large enough for that to pay.

A fork finds the pages in its memory, and starts in a fraction of the time that `multiprocessing` takes to
import. It is safe only on Linux, with no other thread running.
"""

import gc
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import BinaryIO, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_WORTHWHILE_CHARACTERS = 500_000
_MOST_PROCESSES = 4
_TICKETS = 256  # Each is a byte in a pipe, so no two processes can draw the same.


def share(work: Callable[[T], R], items: Sequence[T], *, characters: int) -> list[R]:
    """Like `map`. Only what `work` returns is sure to come back from it."""
    done: dict[int, R] = {}
    if sys.platform == "linux" and threading.active_count() == 1 and characters > _WORTHWHILE_CHARACTERS:
        done = _together(lambda index: work(items[index]), len(items))
    # What a fork did not bring back is done here, where any error in it can be raised.
    return [done[index] if index in done else work(item) for index, item in enumerate(items)]


def _together(work: Callable[[int], R], count: int) -> dict[int, R]:
    tickets, dispenser = os.pipe()
    os.write(dispenser, bytes(range(_TICKETS)))
    os.close(dispenser)

    def take_turns() -> dict[int, R]:
        drawn = iter(lambda: os.read(tickets, 1), b"")
        return {index: work(index) for [ticket] in drawn for index in range(ticket, count, _TICKETS)}

    with ExitStack() as stack:
        stack.callback(os.close, tickets)
        replies = []
        with suppress(OSError):  # A sandbox may have no processes to give.
            for _ in range(min(len(os.sched_getaffinity(0)), _MOST_PROCESSES, count) - 1):
                replies.append(stack.enter_context(_forked(take_turns)))
        done = take_turns()
        for reply in replies:
            with suppress(EOFError, pickle.UnpicklingError):
                done |= pickle.load(reply)
        return done


@contextmanager
def _forked(work: Callable[[], object]) -> Iterator[BinaryIO]:
    """The stream on which another process sends the result of `work`."""
    reading, writing = os.pipe()
    with open(reading, "rb") as reply, open(writing, "wb") as out:  # noqa: PTH123 - They are no paths.
        if not (child := os.fork()):
            try:
                reply.close()  # Or, with its parent killed, it would wait for itself to read.
                gc.freeze()  # Or a collection would touch, and so copy, all that was inherited.
                pickle.dump(work(), out)
                out.flush()
            finally:
                os._exit(0)
        out.close()
        try:
            yield reply
        finally:
            with suppress(OSError):  # The caller may have its children reaped for it.
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)
