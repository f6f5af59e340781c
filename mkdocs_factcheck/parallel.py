"""Share work among processes, where the site is large enough for that to pay."""

import gc
import os
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_WORTHWHILE_CHARACTERS = 500_000
_MOST_PROCESSES = 4

# A forked process finds its work here, so that neither the work nor the pages have to be pickled.
_work: list[Callable[[int], Any]] = []


def share(work: Callable[[T], R], items: Sequence[T], *, characters: int, batch: int = 1) -> list[R]:
    """Like `map`. Only what `work` returns is sure to come back from it."""
    # Only a fork starts quickly enough, and it is safe only on Linux, with no other thread running.
    if sys.platform == "linux" and threading.active_count() == 1 and characters > _WORTHWHILE_CHARACTERS:
        from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
        from multiprocessing import get_context

        gc.freeze()  # Or a collection in a child would touch, and so copy, all that it inherited.
        _work[:] = [lambda index: work(items[index])]
        processes = min(len(os.sched_getaffinity(0)), _MOST_PROCESSES)
        # A sandbox or a daemon may have no processes to give.
        failures = OSError, BrokenExecutor, NotImplementedError, AssertionError
        try:
            with suppress(*failures), ProcessPoolExecutor(processes, get_context("fork")) as pool:
                return list(pool.map(_do, range(len(items)), chunksize=batch))
        finally:
            _work.clear()
            gc.unfreeze()
    return list(map(work, items))


def _do(index: int) -> Any:
    return _work[0](index)
