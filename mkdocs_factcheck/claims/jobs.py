"""Run paid work a few jobs at a time, within a budget."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from queue import SimpleQueue
from typing import TypeVar

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.llm.api import Usage

T = TypeVar("T")

# Called with the number of steps done, their total, and a label.
ShowProgress = Callable[[int, int, str], None]

CLAIMS_PER_BATCH = 8

_JOBS_AT_ONCE = 3
# After this many failed jobs in a row, the service is down or the key is wrong.
_MAX_FAILURES_IN_A_ROW = 3


def batched(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


@dataclass(frozen=True, slots=True)
class Job:
    """A unit of paid work.

    Attributes:
        calls: How many calls it is expected to take.
        tasks: Functions that run concurrently, each on its own thread.
        finish: Called with their results on the caller's thread. Returns the error if they all failed.
    """

    calls: int
    tasks: Sequence[Callable[[], object]]
    finish: Callable[..., SourceError | None]


_EndedJobs = SimpleQueue[tuple[Job, list[object] | Exception]]


@dataclass
class JobRunner:
    """Runs jobs within a `budget` of API calls. Once `stop_reason` is set, no new job starts."""

    usage: Usage
    budget: int | None
    show_progress: ShowProgress
    stop_reason: str = ""

    def run(self, jobs: Iterator[Job], total: int, label: str) -> None:
        """Run the jobs until they are done or there is a reason to stop.

        A job that has started is already paid for, so it always finishes.
        """
        ended_jobs = _EndedJobs()
        recent_failures: deque[SourceError | None] = deque(maxlen=_MAX_FAILURES_IN_A_ROW)
        running = 0
        done = 0
        planned_calls = 0
        self.show_progress(done, total, label)
        while True:
            while running < _JOBS_AT_ONCE and not self.stop_reason:
                job = next(jobs, None)
                if job is None:
                    break
                planned_calls = max(planned_calls, self.usage.answered_calls) + job.calls
                self.stop_reason = self._reason_to_stop(planned_calls, recent_failures)
                if not self.stop_reason:
                    _start(job, ended_jobs)
                    running += 1
            if running == 0:
                return
            job, results = ended_jobs.get()
            if isinstance(results, Exception):
                raise results
            recent_failures.append(job.finish(*results))
            running -= 1
            done += 1
            self.show_progress(done, total, label)

    def _reason_to_stop(self, planned_calls: int, recent_failures: Sequence[SourceError | None]) -> str:
        if self.budget is not None and planned_calls > self.budget:
            return f"the budget of {self.budget} calls allows no more"
        if len(recent_failures) == _MAX_FAILURES_IN_A_ROW and all(recent_failures):
            return str(recent_failures[-1])
        return ""


def _start(job: Job, ended_jobs: _EndedJobs) -> None:
    """Run each task on a daemon thread. An executor's threads would delay Ctrl-C until their calls return."""
    result_by_index: dict[int, object] = {}
    lock = threading.Lock()

    def run_task(index: int) -> None:
        try:
            result = job.tasks[index]()
        except Exception as error:  # noqa: BLE001 - It is re-raised in the caller's thread.
            ended_jobs.put((job, error))
            return
        with lock:
            result_by_index[index] = result
            if len(result_by_index) == len(job.tasks):
                ended_jobs.put((job, [result_by_index[key] for key in sorted(result_by_index)]))

    for index in range(len(job.tasks)):
        threading.Thread(target=run_task, args=(index,), daemon=True).start()
