"""Spread work over a pool of processes, where the site is large enough for that to be faster.

The workers are forked, so they find the parsed pages in their memory. Forking is safe only on Linux, and
with no other thread running.
"""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_MIN_CHARACTERS = 500_000
_MAX_WORKERS = 4
_CHUNKS_PER_WORKER = 16

# Set in each worker. A fork inherits the function and its items, so neither has to be pickled.
_work_on_index: Callable[[int], Any]


def map_in_processes(work: Callable[[T], R], items: Sequence[T], *, characters: int) -> list[R]:
    """Return `work(item)` for each item. Side effects of `work` may be lost.

    `characters` is the amount of text to work on, which decides whether a pool is worth starting.
    """
    if len(items) > 1 and pays_for(characters):
        workers = min(_usable_processors(), _MAX_WORKERS, len(items))
        try:
            return _map_in_pool(lambda index: work(items[index]), len(items), workers)
        except (BrokenExecutor, OSError, NotImplementedError):
            pass  # A worker was killed, or a sandbox forbids processes or semaphores.
    return [work(item) for item in items]


def pays_for(characters: int) -> bool:
    """Whether a pool can be started here, and is worth it for this much text."""
    return characters > _MIN_CHARACTERS and _usable_processors() > 1


def _usable_processors() -> int:
    if sys.platform == "linux" and threading.active_count() == 1:
        return len(os.sched_getaffinity(0))
    return 1


def _map_in_pool(work: Callable[[int], R], count: int, workers: int) -> list[R]:
    chunk_size = max(count // (workers * _CHUNKS_PER_WORKER), 1)
    fork = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(workers, fork, initializer=_start_worker, initargs=(work,)) as pool:
        return list(pool.map(_run_in_worker, range(count), chunksize=chunk_size))


def _start_worker(work: Callable[[int], Any]) -> None:
    global _work_on_index
    _work_on_index = work
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _run_in_worker(index: int) -> Any:
    return _work_on_index(index)


def _exit_with_parent() -> None:
    """End this worker when its parent is killed. The pool alone would leave it waiting for ever."""
    parent = multiprocessing.parent_process()
    if parent:
        parent.join()
        os._exit(1)
