"""Runs paid work a few jobs at a time, within a budget."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from queue import SimpleQueue
from typing import TypeVar

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.llm.claude import Usage

T = TypeVar("T")
Progress = Callable[[int, int, str], None]

BATCH = 8
_AT_ONCE = 3
# After this many failed jobs in a row, the service is down or the key is wrong.
_PATIENCE = 3


def batched(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


@dataclass(frozen=True, slots=True)
class Job:
    """The parts of `work` run side by side on other threads.

    `finish` gets their results on the caller's thread, and returns the cause if nothing came of them.
    """

    calls: int
    work: Sequence[Callable[[], object]]
    finish: Callable[..., SourceError | None]


_Ended = SimpleQueue[tuple[Job, list[object] | Exception]]


@dataclass
class Schedule:
    """`budget` is in calls. `stopped` says why work was left undone."""

    usage: Usage
    budget: int | None
    progress: Progress
    stopped: str = ""

    def run(self, jobs: Iterator[Job], total: int, what: str) -> None:
        """A job that was started is paid for, so it is finished even when no more may start."""
        ended = _Ended()
        recent: deque[SourceError | None] = deque(maxlen=_PATIENCE)
        running = done = committed = 0
        self.progress(done, total, what)
        while True:
            while running < _AT_ONCE and not self.stopped and (job := next(jobs, None)):
                committed = max(committed, self.usage.calls) + job.calls
                if self.budget is not None and committed > self.budget:
                    self.stopped = f"the budget of {self.budget} calls allows no more"
                elif len(recent) == _PATIENCE and all(recent):
                    self.stopped = str(recent[-1])
                else:
                    _start(job, ended)
                    running += 1
            if not running:
                return
            job, results = ended.get()
            if isinstance(results, Exception):
                raise results
            recent.append(job.finish(*results))
            running, done = running - 1, done + 1
            self.progress(done, total, what)


def _start(job: Job, ended: _Ended) -> None:
    """The threads are daemons: those of an executor would hold up Ctrl-C until their calls return."""
    results: dict[int, object] = {}
    lock = threading.Lock()

    def run(index: int) -> None:
        try:
            result = job.work[index]()
        except Exception as error:  # noqa: BLE001 - It is raised again in the caller's thread.
            ended.put((job, error))
            return
        with lock:
            results[index] = result
            if len(results) == len(job.work):
                ended.put((job, [results[index] for index in sorted(results)]))

    for index in range(len(job.work)):
        threading.Thread(target=run, args=(index,), daemon=True).start()
